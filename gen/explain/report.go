package explain

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/rulegen/rulegen/ir"
)

// maxReportedOps is the number of firings, and of failures, that a report lists.
const maxReportedOps = 3

// Report lists where the rule fired, and the other ops at which it progressed furthest.
func (p *Probe) Report() string {
	var out strings.Builder
	fmt.Fprintf(&out, "%s fired %s.\n", p.ruleName, formatCount(len(p.firings), "time"))
	for _, firing := range p.firings[:min(len(p.firings), maxReportedOps)] {
		fmt.Fprintf(&out, "  %s\n", firing)
	}
	failures := slices.SortedFunc(maps.Values(p.failures), func(a, b *matchFailure) int {
		return cmp.Or(b.rank-a.rank, a.order-b.order, cmp.Compare(a.location, b.location))
	})
	if len(failures) == 0 && len(p.firings) == 0 && p.rootNames != nil {
		fmt.Fprintf(&out, "Its root is %s, and no such op was tried: "+
			"there is none, or it was dead, constant or in an optnone function.\n",
			strings.Join(slices.Compact(p.rootNames), " or "))
	}
	for _, failure := range failures[:min(len(failures), maxReportedOps)] {
		failure.writeReport(&out)
	}
	return out.String()
}

func (f *matchFailure) writeReport(out *strings.Builder) {
	reason, details := f.reason, slices.Clip(f.details)
	switch {
	case f.firedRule == "":
	case f.rank == rankWouldFire:
		reason = "it would fire, but " + f.firedRule + " comes first"
	default:
		details = append(details, "then "+f.firedRule+" fired there")
	}
	fmt.Fprintf(out, "\n%s: %s\n%s: %s\n%s\n", f.location, f.op, f.pos, reason, f.pos.Excerpt())
	for _, detail := range details {
		fmt.Fprintf(out, "  %s\n", detail)
	}
}

// formatCount returns n followed by noun, in the plural unless n is 1.
func formatCount(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}

// FormatLocation returns the file name, the line number and the function of op.
func FormatLocation(fileName string, op *ir.Op) string {
	f := op.Block.Func
	if f.Source != nil && f.Source.Line(op) > 0 {
		fileName = fmt.Sprintf("%s:%d", fileName, f.Source.Line(op))
	}
	return fileName + ": in @" + f.Name
}
