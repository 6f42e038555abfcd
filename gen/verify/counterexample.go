package verify

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rulegen/rulegen/gen/builtin"
	"github.com/rulegen/rulegen/gen/types"
	"github.com/rulegen/rulegen/gen/verify/symbolic"
	"github.com/rulegen/rulegen/gen/verify/term"
	"github.com/rulegen/rulegen/ir"
)

// This file turns a counterexample into a verdict: it simplifies the counterexample and suggests a repair.

// simplificationBudget is the search budget for each attempt at a simpler counterexample.
const simplificationBudget = 1_000_000

// reproductionFactor multiplies the budgets for finding a counterexample again at concrete shapes.
const reproductionFactor = 4

// makeRefutation returns the verdict for found, a counterexample to the case c.
func (w *worker) makeRefutation(c *types.Case, found *counterexample) Verdict {
	if found.UninterpretedOp != "" {
		return Verdict{Status: Unmodelled, Why: "the result of " + found.UninterpretedOp}
	}
	if w.opts.SkipExplanations {
		return Verdict{Status: Refuted, Why: "it has a counterexample"}
	}
	if !found.isOverReals() {
		found = w.simplifyCounterexample(c, found)
	}
	v := Verdict{Status: Refuted}
	v.Why, v.detail = found.Explain(found.model)
	if found.isOverReals() {
		v.Why += ", even over the reals"
	}
	comment := strings.TrimSpace(c.Rule.Name + ": " + v.Why + "\n" + v.detail)
	v.pair = "; " + strings.ReplaceAll(comment, "\n", "\n; ") + "\n\n" + found.FormatPair(found.model)
	v.Repair = w.findRepair(c, found)
	if hint := v.Repair.formatHint(found.Undef); hint != "" {
		v.detail += "  hint: " + hint + "\n"
	}
	return v
}

// isOverReals reports whether found is a counterexample to the check over the reals.
func (found *counterexample) isOverReals() bool {
	return found.overReals && found.model.Holds(found.Licensed)
}

// simplifyCounterexample returns a counterexample to c with scalars or short vectors, narrow widths and simple values.
func (w *worker) simplifyCounterexample(c *types.Case, found *counterexample) *counterexample {
	found.model = found.minimizeModel(found.model)
	found.narrowTypes()
	if region, hasAbstractVector := found.FixAbstractVectors(found.model); hasAbstractVector {
		checker := w.newCaseChecker(c, symbolic.Repair{})
		checker.explorer = found.GetExplorer() // region refers to its types
		checker.searchFactor = reproductionFactor
		if checker.testRegions(region) == nil && checker.counterexample != nil &&
			!checker.counterexample.isOverReals() {
			found = checker.counterexample
			found.narrowTypes()
		}
	}
	found.model = found.minimizeModel(found.model)
	return found
}

// narrowTypes replaces the model by one with scalar types and narrower widths, if it finds one.
func (found *counterexample) narrowTypes() {
	b, condition := found.Terms, found.Terms.Bool(true)
	tryCondition := func(extra *term.Term) bool {
		if !found.model.Holds(extra) {
			model := found.findCounterexample(b.And(condition, extra), simplificationBudget)
			if model == nil {
				return false
			}
			found.model = model
		}
		condition = b.And(condition, extra)
		return true
	}
	for _, simplification := range found.ListSimplifications() {
		tryCondition(simplification)
	}
	for _, maxWidth := range []int{1, 2, 3, 4, 5, 6, 7, 8, 16, 32} {
		isNarrow := b.Bool(true)
		for _, width := range found.Widths {
			isNarrow = b.And(isNarrow, b.CompareBy(ir.ULE, width.Var, b.Int(term.WidthSort(), maxWidth)))
		}
		if tryCondition(isNarrow) {
			return
		}
	}
}

// findRepair returns one change to the result of c after which it passes the tests, or the zero value.
func (w *worker) findRepair(c *types.Case, found *counterexample) (repair Repair) {
	passesWith := func(repair symbolic.Repair) bool {
		checker := w.newCaseChecker(c, repair)
		err := checker.testRegions(checker.explorer.InitialRegion())
		return err == nil && checker.counterexample == nil && len(checker.regions) > 0
	}
	written := found.NewFlags(found.model)
	var read []*types.Var
	c.Result.Walk(func(e *types.Expr) {
		if e.Form == types.Ref && e.Kind == builtin.Value && !e.Var.Constant && e.Var.Name != "" &&
			e.Var != c.Pattern.Var {
			read = append(read, e.Var)
		}
	})
	// If only the solver finds the counterexample, the tests would accept every repair.
	if written == 0 && len(read) == 0 || passesWith(symbolic.Repair{}) {
		return Repair{}
	}
	for flag := ir.Flags(1); flag != 0; flag <<= 1 {
		if written&flag == 0 {
			continue
		}
		if passesWith(symbolic.Repair{Drop: flag}) {
			return Repair{DropFlags: []string{found.FormatFlag(flag)}}
		}
		repair.DropFlags = append(repair.DropFlags, found.FormatFlag(flag))
	}
	if len(repair.DropFlags) > 1 && passesWith(symbolic.Repair{Drop: ^ir.Flags(0)}) {
		return repair
	}
	if i := slices.IndexFunc(read, func(v *types.Var) bool { return passesWith(symbolic.Repair{Freeze: v}) }); i >= 0 {
		return Repair{FreezeVariable: read[i].Name}
	}
	return Repair{}
}

// formatHint describes r, or returns "" if it is zero. isAboutUndef means that the counterexample has an undef input.
func (r Repair) formatHint(isAboutUndef bool) string {
	guard := "notPoison"
	if isAboutUndef {
		guard = "notUndef"
	}
	switch {
	case len(r.DropFlags) == 1:
		return fmt.Sprintf("it passes without %s in the result", r.DropFlags[0])
	case len(r.DropFlags) > 1:
		return "it passes with no flags in the result"
	case r.FreezeVariable != "":
		return fmt.Sprintf(
			"it passes with freeze(%s) in place of %[1]s in the result; a guard %s(%[1]s) may do instead",
			r.FreezeVariable,
			guard,
		)
	}
	return ""
}
