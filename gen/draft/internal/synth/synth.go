// Package synth searches for the constants of a rule's result and for its guard, by evaluating the rule at up to 8
// bits. What it finds is likely to be valid at every width, but only the checker decides that.
package synth

import (
	"cmp"
	"context"
	"slices"

	"github.com/rulegen/rulegen/gen/draft/internal/candidate"
	"github.com/rulegen/rulegen/gen/draft/internal/eval"
	"github.com/rulegen/rulegen/gen/draft/internal/expr"
	"github.com/rulegen/rulegen/ir"
)

// Search holds what the searches for one rule share. Every search is deterministic.
type Search struct {
	// Context cancels a search, which then returns what it has.
	Context   context.Context
	Semantics *eval.Semantics
	// BudgetPercent scales the sample counts and the enumeration limits.
	BudgetPercent int
}

func (s *Search) scaleLimit(limit int) int { return max(1, limit*s.BudgetPercent/100) }

func (s *Search) isCanceled() bool { return s.Context.Err() != nil }

// integerWidths has, for each number of integer classes, the widths to try for them from the narrowest up. The first
// entries have the fewest points. Two classes are tried at ratios below, at and above 2.
var integerWidths = [][][]int{
	{{}, {}},
	{{4}, {5}, {6}, {8}},
	{{3, 6}, {4, 6}, {3, 4}, {4, 8}, {5, 6}, {3, 8}},
	{{3, 4, 6}, {2, 4, 8}, {4, 5, 6}, {3, 6, 8}},
}

// floatFormats is like integerWidths for float classes. Its entries repeat as often as those of integerWidths need.
var floatFormats = [][][]ir.Format{{{}}, {{ir.Micro}, {ir.Mini}}, {{ir.Micro, ir.Mini}}}

// listClasses returns the integer classes other than Bool, and the float classes, that rule uses, narrowest first.
func listClasses(rule *candidate.Rule) (integers, floats []expr.Class) {
	for _, id := range append(rule.ListMatched(), rule.ListCreated()...) {
		switch class := rule.Nodes[id].Class; {
		case class == candidate.NoClass || class == expr.Bool:
		case slices.Contains(integers, class) || slices.Contains(floats, class):
		case rule.Sorts[class].IsFloat():
			floats = append(floats, class)
		default:
			integers = append(integers, class)
		}
	}
	compareWidths := func(a, b expr.Class) int { return cmp.Compare(rule.Sorts[a].Bits, rule.Sorts[b].Bits) }
	slices.SortStableFunc(integers, compareWidths)
	slices.SortStableFunc(floats, compareWidths)
	return integers, floats
}

// listSmallSorts returns the assignments of small sorts at which rule is evaluated.
func listSmallSorts(rule *candidate.Rule) (assignments [][]expr.Sort) {
	integers, floats := listClasses(rule)
	if len(integers) >= len(integerWidths) || len(floats) >= len(floatFormats) || len(rule.Symbols) > expr.MaxSymbols {
		return nil
	}
	for i, widths := range integerWidths[len(integers)] {
		sorts := slices.Repeat([]expr.Sort{{Bits: 1}}, len(rule.Sorts))
		for k, class := range integers {
			sorts[class].Bits = widths[k]
		}
		formats := floatFormats[len(floats)]
		for k, class := range floats {
			format := formats[i%len(formats)][k]
			sorts[class] = expr.Sort{Bits: format.Bits(), Format: format}
		}
		if satisfiesWidthConditions(rule, sorts) {
			assignments = append(assignments, sorts)
		}
	}
	return assignments
}

func satisfiesWidthConditions(rule *candidate.Rule, sorts []expr.Sort) bool {
	return !slices.ContainsFunc(rule.WidthConditions, func(c candidate.WidthCondition) bool { return !c.Holds(sorts) })
}

// compile returns the program of rule with the features of its example, or nil if rule cannot be evaluated.
func (s *Search) compile(rule *candidate.Rule) *eval.Program {
	program := s.Semantics.Compile(rule)
	if program != nil {
		program.RunExample()
	}
	return program
}

// newMachines returns up to maxCount machines for rule. All but the first evaluate every input.
func (s *Search) newMachines(rule *candidate.Rule, maxCount int) (machines []*eval.Machine) {
	program := s.compile(rule)
	if program == nil {
		return nil
	}
	for _, sorts := range listSmallSorts(rule) {
		_, isExhaustive := program.CountRows(sorts)
		if len(machines) == maxCount || len(machines) > 0 && !isExhaustive {
			continue
		}
		if machine := program.NewMachine(sorts); machine != nil {
			machines = append(machines, machine)
		}
	}
	return machines
}

// TestRule evaluates rule under its guard at two small assignments of sorts. It reports whether no point refutes the
// rule and some point is not vacuous. isEvaluated is false if the rule cannot be evaluated.
func (s *Search) TestRule(rule *candidate.Rule) (isValid, isEvaluated bool) {
	machines := s.newMachines(rule, 2)
	sampled := s.newSampler(machines, true)
	return sampled.countPoints(eval.Invalid) == 0 && sampled.countValidPoints() > 0, machines != nil
}

// TestSibling is like [Search.TestRule] for a variant of original with the same node IDs. It also requires a point at
// which the sibling is as typical as the example of original.
func (s *Search) TestSibling(sibling, original *candidate.Rule) (isValid, isEvaluated bool) {
	machines, reference := s.newMachines(sibling, 2), s.compile(original)
	if machines == nil || reference == nil {
		return false, false
	}
	machines[0].CopyFeatures(reference)
	sampled := s.newSampler(machines, true)
	return sampled.countPoints(eval.Invalid) == 0 && sampled.countPoints(eval.Typical) > 0, true
}

// AddMinimumWidth adds to rule the width condition that it needs to be valid below the widths of the search.
func (s *Search) AddMinimumWidth(rule *candidate.Rule) {
	program, assignments := s.compile(rule), listSmallSorts(rule)
	integers, _ := listClasses(rule)
	if program == nil || assignments == nil || integers == nil {
		return
	}
	narrowest := integers[0]
	for width := assignments[0][narrowest].Bits - 1; width > 0; width-- {
		var machines []*eval.Machine
		for _, step := range []int{1, 2} {
			sorts := slices.Clone(assignments[0])
			for i, class := range integers {
				sorts[class].Bits = width + i*step
			}
			machine := program.NewMachine(sorts)
			if machine != nil && satisfiesWidthConditions(rule, sorts) {
				machines = append(machines, machine)
			}
		}
		if s.newSampler(machines, true).countPoints(eval.Invalid) > 0 {
			condition := candidate.WidthCondition{Class: narrowest, Offset: width + 1}
			rule.WidthConditions = append(rule.WidthConditions, condition)
			return
		}
	}
}

// ListMinimumWidthVariants returns rule with increasing lower bounds on the width of its narrowest integer class, which
// its example satisfies. The last is the width of the example itself.
func ListMinimumWidthVariants(rule *candidate.Rule) (variants []*candidate.Rule) {
	integers, _ := listClasses(rule)
	if integers == nil {
		return nil
	}
	for _, minimum := range slices.Compact([]int{2, 4, 8, max(8, rule.Sorts[integers[0]].Bits)}) {
		condition := candidate.WidthCondition{Class: integers[0], Offset: minimum}
		variant := rule.Clone()
		isLowerBound := func(c candidate.WidthCondition) bool { return c.Factor == 0 }
		index := slices.IndexFunc(rule.WidthConditions, isLowerBound)
		variant.WidthConditions = append(slices.DeleteFunc(variant.WidthConditions, isLowerBound), condition)
		if condition.Holds(rule.Sorts) && (index < 0 || rule.WidthConditions[index].Offset < minimum) {
			variants = append(variants, variant)
		}
	}
	return variants
}

// FindDoublingCondition returns the condition that the widest integer class of rule is at least twice as wide as the
// narrowest, and whether the example satisfies it.
func FindDoublingCondition(rule *candidate.Rule) (condition candidate.WidthCondition, holds bool) {
	integers, _ := listClasses(rule)
	if len(integers) < 2 {
		return condition, false
	}
	condition = candidate.WidthCondition{Class: integers[len(integers)-1], Other: integers[0], Factor: 2}
	return condition, condition.Holds(rule.Sorts)
}

// Subsumes reports whether general accepts the constants that special accepts at small sorts. The two rules must have
// the same nodes.
func (s *Search) Subsumes(general, special *candidate.Rule) bool {
	numbers := special.FilterNumbers(special.ListMatched())
	for _, pool := range s.newSampler(s.newMachines(special, 2), false).pools {
		accepts := compileConjunction(general.Guard, pool.Sorts)
		for _, point := range pool.points[eval.Typical] {
			var translated expr.Point
			for _, id := range numbers {
				if term := general.Nodes[id].Term; term != nil && term.Kind == expr.Symbol {
					translated[term.Index] = special.Nodes[id].Term.Compile(pool.Sorts)(&point)
				}
			}
			if !accepts(&translated) {
				return false
			}
		}
	}
	return true
}

// IsValidAtTypicalPoints reports whether claim, which has the symbols of rule, is valid at the typical points that the
// guard of rule accepts.
func (s *Search) IsValidAtTypicalPoints(claim, rule *candidate.Rule) bool {
	program := s.compile(claim)
	if program == nil {
		return false
	}
	for _, pool := range s.newSampler(s.newMachines(rule, 2), false).pools {
		machine := program.NewMachine(pool.Sorts)
		isInvalid := func(point expr.Point) bool { return machine.Classify(&point) == eval.Invalid }
		if machine == nil || slices.ContainsFunc(pool.points[eval.Typical], isInvalid) {
			return false
		}
	}
	return true
}

// compileConjunction returns a function that reports whether all conditions hold at a point of the small sorts.
func compileConjunction(conditions []*expr.Term, sorts []expr.Sort) func(*expr.Point) bool {
	compiled := make([]func(*expr.Point) uint8, len(conditions))
	for i, condition := range conditions {
		compiled[i] = condition.Compile(sorts)
	}
	return func(point *expr.Point) bool {
		for _, holds := range compiled {
			if holds(point) == 0 {
				return false
			}
		}
		return true
	}
}
