package report

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/rulegen/rulegen/runtime/coverage"
)

// Diff is the difference between two runs over the same inputs.
type Diff struct {
	Old, New *coverage.Profile
	// Rules lists the rules whose counts differ or that only one run has, largest change in Saved first.
	Rules []RuleChange
	// Functions lists the functions whose text differs: those that grew, and then by decreasing size reduction.
	Functions []FunctionChange
	// Unpaired is the number of functions whose text only one run has.
	Unpaired int
}

// RuleChange holds the new counts of a rule minus the old.
type RuleChange struct {
	Name         string
	Fired, Saved int
	// Note is "new", "removed" or "".
	Note string
}

// FunctionChange is one function after each run.
type FunctionChange struct{ Old, New coverage.Text }

func (c FunctionChange) getSizeDelta() int { return c.New.Size - c.Old.Size }

// Compare finds the differences between two profiles.
func Compare(older, newer *coverage.Profile) *Diff {
	d := &Diff{Old: older, New: newer}
	for _, name := range slices.Sorted(maps.Keys(coverage.Merge(older, newer).Rules)) {
		before, after := older.Rules[name], newer.Rules[name]
		note := ""
		if before == nil {
			before = new(coverage.Rule)
			note = "new"
		} else if after == nil {
			after = new(coverage.Rule)
			note = "removed"
		}
		change := RuleChange{name, after.Fired - before.Fired, after.Saved - before.Saved, note}
		if change != (RuleChange{Name: name}) {
			d.Rules = append(d.Rules, change)
		}
	}
	abs := func(n int) int { return max(n, -n) }
	slices.SortStableFunc(
		d.Rules,
		func(a, b RuleChange) int { return cmp.Or(abs(b.Saved)-abs(a.Saved), abs(b.Fired)-abs(a.Fired)) },
	)

	unpaired := map[coverage.Origin]coverage.Text{}
	for _, text := range older.Texts {
		unpaired[text.Origin] = text
	}
	for _, text := range newer.Texts {
		oldText, isPaired := unpaired[text.Origin]
		delete(unpaired, text.Origin)
		if !isPaired {
			d.Unpaired++
		} else if oldText.Body != text.Body {
			d.Functions = append(d.Functions, FunctionChange{oldText, text})
		}
	}
	d.Unpaired += len(unpaired)
	slices.SortStableFunc(d.Functions, func(a, b FunctionChange) int {
		return cmp.Or(max(b.getSizeDelta(), 0)-max(a.getSizeDelta(), 0), a.getSizeDelta()-b.getSizeDelta())
	})
	return d
}

// InstructionDelta is the instruction count after the new run minus that after the old run.
func (d *Diff) InstructionDelta() int { return d.New.After - d.Old.After }

func (d *Diff) hasTexts() bool { return len(d.Old.Texts) > 0 && len(d.New.Texts) > 0 }

// Warnings lists the differences in input that make the runs incomparable.
func (d *Diff) Warnings() (warnings []string) {
	if d.Old.Functions != d.New.Functions || d.Old.Before != d.New.Before {
		warnings = append(warnings, fmt.Sprintf(
			"the runs read different inputs: %s of %s, and %d of %d",
			formatCount(
				d.Old.Functions,
				"function",
			),
			formatCount(d.Old.Before, "instruction"),
			d.New.Functions,
			d.New.Before,
		))
	}
	if d.hasTexts() && d.Unpaired > 0 {
		warnings = append(
			warnings,
			fmt.Sprintf(
				"only one run has %s; they are paired by path, name and line",
				formatCount(d.Unpaired, "function"),
			),
		)
	}
	return warnings
}

// Write prints the functions as unified diffs, the rules and the totals: at most top of each, or all if that is 0.
func (d *Diff) Write(w io.Writer, top int) error {
	var text strings.Builder
	shorter, longer := 0, 0
	for i, c := range d.Functions {
		if c.getSizeDelta() < 0 {
			shorter++
		} else if c.getSizeDelta() > 0 {
			longer++
		}
		if label := escapeControls(c.New.String()); top == 0 || i < top {
			fmt.Fprintln(
				&text,
				udiff.Unified(label, fmt.Sprintf("%s (%+d)", label, c.getSizeDelta()), c.Old.Body, c.New.Body),
			)
		} else if i == top {
			fmt.Fprintf(&text, "… and %d more (--top 0 lists all)\n\n", len(d.Functions)-top)
		}
	}
	rules := table{header: []string{"Rule", "Fired", "Saved", ""}, numericColumns: 2, maxRows: top}
	for _, c := range d.Rules {
		rules.addRow(c.Name, fmt.Sprintf("%+d", c.Fired), fmt.Sprintf("%+d", c.Saved), c.Note)
	}
	fmt.Fprintf(
		&text,
		"%sNet instructions: %+d, from %d to %d. %s changed.\n",
		rules,
		d.InstructionDelta(),
		d.Old.After,
		d.New.After,
		formatCount(len(d.Rules), "rule"),
	)
	if d.hasTexts() {
		fmt.Fprintf(
			&text,
			"%s changed: %d shorter, %d longer.\n",
			formatCount(len(d.Functions), "function"),
			shorter,
			longer,
		)
	} else {
		text.WriteString("To see the functions, make both profiles with --keep-functions.\n")
	}
	_, err := io.WriteString(w, text.String())
	return err
}
