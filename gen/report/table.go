package report

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// WriteTable writes the report for a terminal. Each list of rules or guards has at most top rows, or all if that is 0.
func (r *Report) WriteTable(w io.Writer, top int) error {
	files := table{header: []string{"File", "Rules", "Covered", "Share", "Fired", "Saved"}, numericColumns: 5}
	for _, f := range r.Files {
		files.addRow(
			f.Name,
			strconv.Itoa(f.Sum.Rules),
			strconv.Itoa(f.Sum.Covered),
			f.Sum.FormatPercent(),
			strconv.Itoa(f.Sum.Fired),
			strconv.Itoa(f.Sum.Saved),
		)
	}
	fired := table{
		header:         []string{"Rule", "Matched", "Refused", "Declined", "Fired", "Saved", "First at"},
		numericColumns: 5,
		maxRows:        top,
	}
	neverFired := table{header: []string{"NEVER FIRED", "Matched", "Source", "Why"}, numericColumns: 1, maxRows: top}
	unfailedGuards := table{
		header:         []string{"GUARD NEVER FAILED", "Passed", "Source", "Guard"},
		numericColumns: 1,
		maxRows:        top,
	}
	unknown := table{
		header:         []string{"NOT IN THESE FILES", "Matched", "Fired", "Saved"},
		numericColumns: 3,
		maxRows:        top,
	}
	for _, rule := range sortByFiredCount(r.Rules()) {
		source := fmt.Sprintf("%s:%d", rule.File, rule.Line)
		if rule.Fired == 0 {
			neverFired.addRow(rule.Name, strconv.Itoa(rule.Matched), source, rule.ExplainNeverFired())
		} else {
			fired.addRow(
				rule.Name,
				strconv.Itoa(rule.Matched),
				strconv.Itoa(rule.Refused),
				strconv.Itoa(rule.Declined),
				strconv.Itoa(rule.Fired),
				strconv.Itoa(rule.Saved),
				rule.formatFirstLocation(),
			)
		}
		for _, g := range rule.Guards {
			if g.NeverFailed() {
				unfailedGuards.addRow(rule.Name, strconv.Itoa(g.Passed), source, g.Text)
			}
		}
	}
	steps := table{header: []string{"Step", "Fired", "Saved"}, numericColumns: 2, maxRows: top}
	for _, step := range sortByFiredCount(r.Steps) {
		steps.addRow(step.Name, strconv.Itoa(step.Fired), strconv.Itoa(step.Saved))
	}
	for _, rule := range sortByFiredCount(r.Unknown) {
		unknown.addRow(rule.Name, strconv.Itoa(rule.Matched), strconv.Itoa(rule.Fired), strconv.Itoa(rule.Saved))
	}
	_, err := fmt.Fprintf(
		w,
		"%s%s%s%s%s%s%d of %s fired (%s), and %s never failed.\n%s went from %d to %s.\n",
		files,
		fired,
		steps,
		neverFired,
		unfailedGuards,
		unknown,
		r.Sum.Covered,
		formatCount(r.Sum.Rules, "rule"),
		r.Sum.FormatPercent(),
		formatCount(r.Sum.UnfailedGuards, "guard"),
		formatCount(r.Functions, "function"),
		r.Before,
		formatCount(r.After, "instruction"),
	)
	if err == nil && r.OtherFiles.Fired > 0 {
		_, err = fmt.Fprintf(
			w,
			"Rules in other files fired %s, and saved %d.\n",
			formatCount(r.OtherFiles.Fired, "time"),
			r.OtherFiles.Saved,
		)
	}
	return err
}

// Warnings lists the mismatches between the profile and the rule files, and the inputs that the run failed to read.
func (r *Report) Warnings() (warnings []string) {
	var unknown, changed []string
	for _, rule := range sortByFiredCount(r.Unknown) {
		unknown = append(unknown, rule.Name)
	}
	for _, rule := range r.Rules() {
		if rule.Changed {
			changed = append(changed, rule.Name)
		}
	}
	addWarning := func(format, noun string, names []string) {
		const maxNames = 5
		n := len(names)
		if n > maxNames {
			names = append(names[:maxNames:maxNames], "…")
		}
		if n > 0 {
			warnings = append(
				warnings,
				fmt.Sprintf(format, formatCount(n, noun))+": "+escapeControls(strings.Join(names, ", ")),
			)
		}
	}
	addWarning("the profile has %s that the rule files lack", "rule", unknown)
	addWarning("%s had more guards when the profile was made", "rule", changed)
	addWarning("the profile leaves out %s that failed", "file", r.Unread)
	return warnings
}

// FormatPercent formats [Sum.Percent], rounded down so that it is 100.0% only if every rule fired.
func (s Sum) FormatPercent() string { return fmt.Sprintf("%.1f%%", math.Floor(s.Percent()*10+1e-9)/10) }

// ExplainNeverFired returns the most frequent reason why r did not fire.
func (r *Rule) ExplainNeverFired() string {
	switch {
	case r.NotRun:
		return "it was not part of the run"
	case r.Matched == 0:
		return "its pattern never matched"
	case r.Declined >= r.Refused:
		return "its result could not be built, or was not profitable"
	case len(r.Guards) == 0:
		return "a guard failed"
	}
	return "failed: " + slices.MaxFunc(r.Guards, func(a, b Guard) int { return a.Refused - b.Refused }).Text
}

func (r *Rule) formatFirstLocation() string {
	if len(r.Places) == 0 {
		return ""
	}
	return fmt.Sprintf("%s:%d", r.Places[0].File, r.Places[0].Line)
}

func sortByFiredCount(rules []*Rule) []*Rule {
	return slices.SortedStableFunc(
		slices.Values(rules),
		func(a, b *Rule) int { return cmp.Or(b.Fired-a.Fired, b.Matched-a.Matched) },
	)
}

// formatCount returns n followed by noun, in the plural unless n is 1.
func formatCount(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}

// escapeControls replaces the control characters in s, which could move a terminal's cursor or break a line.
func escapeControls(s string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return unicode.ReplacementChar
		}
		return r
	}, s)
}

// table has a name column, numericColumns right-aligned columns, and then text columns. text/tabwriter has one
// alignment for all columns.
type table struct {
	header         []string
	numericColumns int
	// maxRows is the maximum number of rows printed, or 0 for all.
	maxRows int
	rows    [][]string
}

func (t *table) addRow(cells ...string) { t.rows = append(t.rows, cells) }

// String ends with a blank line. It is "" if there are no rows.
func (t table) String() string {
	if len(t.rows) == 0 {
		return ""
	}
	shown := append([][]string{t.header}, t.rows[:min(len(t.rows), cmp.Or(t.maxRows, len(t.rows)))]...)
	widths := make([]int, len(t.header))
	for _, row := range shown {
		for i, cell := range row {
			widths[i] = max(widths[i], utf8.RuneCountInString(cell))
		}
	}
	var text strings.Builder
	for _, row := range shown {
		line := ""
		for i, cell := range row {
			width := widths[i]
			if i == 0 || i > t.numericColumns {
				width = -width
			}
			line += fmt.Sprintf("%*s  ", width, escapeControls(cell))
		}
		text.WriteString(strings.TrimRight(line, " ") + "\n")
	}
	if hiddenCount := len(t.rows) + 1 - len(shown); hiddenCount > 0 {
		fmt.Fprintf(&text, "… and %d more (--top 0 lists all)\n", hiddenCount)
	}
	return text.String() + "\n"
}
