package verify

import (
	"fmt"
	"iter"
	"maps"
	"slices"
	"time"

	"github.com/rulegen/rulegen/gen/verify/symbolic"
	"github.com/rulegen/rulegen/gen/verify/term"
)

// This file proves the regions that passed the tests. A proof never changes the domain: it either refutes the rule or
// raises its status.

const (
	// minProvedWidth is the width up to which a rule must be proved to count as proved.
	minProvedWidth = 8
	// queryOverhead is the least work that a query at fixed widths is charged.
	queryOverhead = 100 * time.Microsecond
	// retestBudget is the search budget for an essential problem that the solver could not decide.
	retestBudget = 10_000_000
)

// ruleProof holds the state of proving the cases of one rule.
type ruleProof struct {
	// queryBudget limits each query at all widths, and essentialBudget all those of the rule.
	queryBudget, essentialBudget time.Duration
	// fallbackBudget is what remains for queries at fixed widths above minProvedWidth, and spareBudget for the regions
	// that are not essential.
	fallbackBudget, spareBudget time.Duration
	// narrowPointerBudget is for the regions of 16-bit pointers, once an essential problem is undecided.
	narrowPointerBudget time.Duration
	// provedWidth is the width up to which every essential problem so far is proved.
	provedWidth int
	// failure is the reason why the rule does not count as proved, or "".
	failure string
	// rareSearchWork is the nominal nanoseconds that searchRareValues has spent.
	rareSearchWork int
	// isInterrupted means that the result depends on the solver's health, and must not be cached.
	isInterrupted bool
}

func newRuleProof(opts Options) *ruleProof {
	return &ruleProof{
		queryBudget: opts.Timeout, essentialBudget: 4 * opts.Timeout, fallbackBudget: opts.Timeout / 4,
		spareBudget: opts.Timeout / 32, narrowPointerBudget: opts.Timeout, provedWidth: term.MaxParametricWidth,
	}
}

// isEssential reports whether the status of a rule depends on the proof of region. first is the most common region of
// the case. The essential regions are that one and those that differ from it in integer widths up to 64.
func isEssential(region, first symbolic.Region) bool {
	return region.HasSameStructure(first) && region.HasOnlyNarrowIntegers() && first.HasOnlyNarrowIntegers()
}

// proveRegions proves the regions of the case within the budgets of proof, and returns the parts that it proved. It
// sets c.counterexample if it finds one.
func (c *caseChecker) proveRegions(proof *ruleProof) (proved []symbolic.CheckedRegion, err error) {
	for i, region := range c.regions {
		isRequired := i == 0 || isEssential(region.Region, c.regions[0].Region)
		provedWidth := term.MaxParametricWidth
		for _, loop := range region.loops {
			width := 0
			if isRequired {
				width, err = c.proveEssential(loop, region.Region, proof)
			} else if provedWidth > 0 || region.HasOnlyNarrowPointers() {
				width, err = c.proveOptional(loop, region.Region, proof)
			}
			if err == nil && c.counterexample == nil && width < term.MaxParametricWidth {
				c.searchRareValues(loop, proof)
			}
			if err != nil || c.counterexample != nil {
				return nil, err
			}
			provedWidth = min(provedWidth, width)
		}
		if provedWidth > 0 {
			proved = append(proved, restrictWidths(region, provedWidth))
		}
	}
	return proved, nil
}

// restrictWidths returns region without the widths above maxWidth.
func restrictWidths(region testedRegion, maxWidth int) symbolic.CheckedRegion {
	restricted := region.CheckedRegion
	restricted.UncheckedWidths = maps.Clone(region.UncheckedWidths)
	for _, loop := range region.loops {
		for _, width := range loop.Widths {
			for _, dimension := range width.Dimensions {
				restricted.UncheckedWidths[dimension] |= ^uint64(0) << maxWidth
			}
		}
	}
	return restricted
}

// proveGoal reports whether it proved goal for loop. It subtracts its work from budget, of which it spends up to limit.
func (c *caseChecker) proveGoal(
	loop *cegisLoop,
	region symbolic.Region,
	goal proofGoal,
	proof *ruleProof,
	budget *time.Duration,
	limit time.Duration,
) (bool, error) {
	limit = min(limit, *budget)
	if limit <= 0 || proof.isInterrupted {
		return false, nil
	}
	result, err := loop.prove(c.ctx, c.solver, goal, limit)
	*budget -= max(result.Spent, queryOverhead)
	proof.isInterrupted = result.Status == term.Interrupted
	if result.Status == term.Sat && result.Model.Holds(loop.Licensed) {
		result.Model = c.switchToReals(loop, result.Model, floatRegionBudget, region)
		c.needsReals = true
	}
	if result.Status == term.Sat && result.Model != nil {
		c.counterexample = &counterexample{loop, result.Model}
	}
	return result.Status == term.Unsat, err
}

// proveOptional returns the width up to which it proved loop within the spare budget: all widths, or 0.
func (c *caseChecker) proveOptional(loop *cegisLoop, region symbolic.Region, proof *ruleProof) (int, error) {
	if proof.spareBudget > 0 {
		loop.addZeroSignAssignments()
	}
	budget, limit := &proof.spareBudget, proof.queryBudget/64
	if proof.failure != "" && region.HasOnlyNarrowPointers() {
		// The solver may find at 16 bits the counterexample that it missed at 64.
		budget, limit = &proof.narrowPointerBudget, proof.queryBudget
	}
	isProved, err := c.proveGoal(loop, region, proofGoal{}, proof, budget, limit)
	if isProved {
		return term.MaxParametricWidth, err
	}
	return 0, err
}

// proveEssential returns the width up to which it proved loop, or 0. If the query for all widths is too hard, it
// proves one combination of widths at a time, from the narrowest.
func (c *caseChecker) proveEssential(loop *cegisLoop, region symbolic.Region, proof *ruleProof) (int, error) {
	loop.addZeroSignAssignments()
	limit := proof.queryBudget
	if proof.provedWidth < term.MaxParametricWidth {
		limit /= 16 // the rule can no longer be proved at every width
	}
	isProved, err := c.proveGoal(loop, region, proofGoal{}, proof, &proof.essentialBudget, limit)
	if isProved {
		return term.MaxParametricWidth, err
	}
	provedWidth := 0
	for err == nil && c.counterexample == nil && provedWidth < proof.provedWidth && len(loop.Widths) > 0 {
		isProved, err = c.proveAtMaxWidth(loop, region, provedWidth+1, proof)
		if !isProved {
			break
		}
		provedWidth++
	}
	if err == nil && c.counterexample == nil && provedWidth < term.MaxParametricWidth {
		if model := c.searchProblem(
			loop,
			loop.Terms.Bool(true),
			retestBudget/len(c.explorer.Case.Rule.Cases),
			region,
		); model != nil {
			c.counterexample = &counterexample{loop, model}
		}
	}
	proof.provedWidth = min(proof.provedWidth, provedWidth)
	if provedWidth < minProvedWidth && proof.failure == "" {
		proof.failure = "the solver exhausted its budget"
		if len(loop.Widths) > 0 {
			proof.failure += fmt.Sprint(" at width ", provedWidth+1)
		} else if region.HasFloat() && c.opts.Solver == "" {
			proof.failure += ", and Z3 is not on PATH"
		}
	}
	return provedWidth, err
}

// proveAtMaxWidth reports whether it proved loop at every combination of widths whose greatest is maxWidth.
func (c *caseChecker) proveAtMaxWidth(
	loop *cegisLoop,
	region symbolic.Region,
	maxWidth int,
	proof *ruleProof,
) (bool, error) {
	budget := &proof.fallbackBudget
	if maxWidth <= minProvedWidth {
		budget = &proof.essentialBudget
	}
	widthClauses := loop.SelectWidthClauses(loop.Premise)
	for widths := range enumerateWidths(len(loop.Widths), maxWidth) {
		model := term.Model{}
		for i, width := range loop.Widths {
			model[width.Var] = term.WidthSort().Num(widths[i])
		}
		*budget -= queryOverhead / 32
		if !model.Holds(widthClauses) && *budget > 0 {
			continue
		}
		isProved, err := c.proveGoal(loop, region, proofGoal{widths: widths}, proof, budget, proof.queryBudget/2)
		if !isProved {
			return false, err
		}
	}
	return true, nil
}

// enumerateWidths yields every list of count widths whose greatest is maxWidth. It reuses the slice.
func enumerateWidths(count, maxWidth int) iter.Seq[[]int] {
	return func(yield func([]int) bool) {
		widths := slices.Repeat([]int{1}, count)
		for {
			if slices.Contains(widths, maxWidth) && !yield(widths) {
				return
			}
			i := slices.IndexFunc(widths, func(width int) bool { return width < maxWidth })
			if i < 0 {
				return
			}
			widths[i]++
			for lower := range i {
				widths[lower] = 1
			}
		}
	}
}
