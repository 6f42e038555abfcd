package report

import (
	"fmt"
	"io"
	"strconv"
	"strings"
)

// WriteLCOV writes a tracefile. A rule is a function, its lines count its firings, and a guard is two branches: passed
// and refused. The instances of a foreach share their lines.
func (r *Report) WriteLCOV(w io.Writer) error {
	var text strings.Builder
	for _, f := range r.Files {
		fmt.Fprintf(&text, "TN:\nSF:%s\n", escapeControls(f.Name))
		fired := map[int]int{} // by line
		for _, rule := range f.Rules {
			fmt.Fprintf(&text, "FN:%d,%s\nFNDA:%d,%[2]s\n", rule.Line, rule.Name, rule.Fired)
			for line := rule.Line; line <= rule.EndLine; line++ {
				fired[line] += rule.Fired
			}
		}
		fmt.Fprintf(&text, "FNF:%d\nFNH:%d\n", f.Sum.Rules, f.Sum.Covered)
		f.writeBranches(&text, fired)
		hit := 0
		for line, remaining := 1, len(fired); remaining > 0; line++ {
			if n, ok := fired[line]; ok {
				fmt.Fprintf(&text, "DA:%d,%d\n", line, n)
				hit += min(n, 1)
				remaining--
			}
		}
		fmt.Fprintf(&text, "LF:%d\nLH:%d\nend_of_record\n", len(fired), hit)
	}
	_, err := io.WriteString(w, text.String())
	return err
}

// writeBranches writes the BRDA records of f. genhtml requires that a line has a taken branch exactly if it was hit.
func (f *File) writeBranches(text *strings.Builder, fired map[int]int) {
	isEvaluated := map[int]bool{}
	for _, rule := range f.Rules {
		isEvaluated[rule.Line] = isEvaluated[rule.Line] || len(rule.Guards) > 0 && rule.Matched > 0
	}
	blocks := map[int]int{}
	var found, hit int
	for _, rule := range f.Rules {
		if fired[rule.Line] > 0 && !isEvaluated[rule.Line] {
			continue
		}
		for _, g := range rule.Guards {
			for branch, n := range []int{g.Passed, g.Refused} {
				taken := "-"
				found++
				if fired[rule.Line] > 0 {
					taken = strconv.Itoa(n)
					hit += min(n, 1)
				}
				fmt.Fprintf(text, "BRDA:%d,%d,%d,%s\n", rule.Line, blocks[rule.Line], branch, taken)
			}
			blocks[rule.Line]++
		}
	}
	fmt.Fprintf(text, "BRF:%d\nBRH:%d\n", found, hit)
}
