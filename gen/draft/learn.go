package draft

import (
	"slices"

	"github.com/rulegen/rulegen/gen/draft/internal/candidate"
	"github.com/rulegen/rulegen/gen/draft/internal/expr"
	"github.com/rulegen/rulegen/gen/draft/internal/synth"
	"github.com/rulegen/rulegen/ir"
)

// The limits and thresholds of the search for a rule.
const (
	maxSymbolCount = 5
	// minGrowthFactor is how many times as many valid assignments another symbol must bring. It is above 2, since a
	// special constant often has one accidental counterpart, as -1 has signMax.
	minGrowthFactor = 2.2
	// resultCandidateCount is the number of results for which a guard is learned, if they could gain minScoreGain.
	resultCandidateCount = 3
	minScoreGain         = 0.12
	sufficientShare      = 0.9
	// A rule with additional symbols must reach minExtendedShare, and its guard may cost maxExtendedGuardCost more.
	minExtendedShare     = 0.5
	maxExtendedGuardCost = 10
)

// inexactFlags are the fast-math flags that the evaluator does not model.
const inexactFlags = ir.ARcp | ir.Contract | ir.AFn | ir.Reassoc

// isEvaluable reports whether the evaluator models the flags and the facts of rule.
func isEvaluable(rule *candidate.Rule) bool {
	hasFloatClassFact := slices.ContainsFunc(rule.Facts, func(fact candidate.Fact) bool { return fact.ExcludesClasses })
	return !hasFloatClassFact && !slices.ContainsFunc(rule.ListPattern(), func(id candidate.NodeID) bool {
		return rule.Nodes[id].Flags&inexactFlags != 0
	})
}

// learnProposals returns the rules with symbolic constants and a learned guard that generalize concrete, best first.
func (j *job) learnProposals(concrete *candidate.Rule) (proposals []proposal) {
	if !isEvaluable(concrete) {
		return nil
	}
	base := relateSymbols(abstractConstants(concrete))
	special := j.learnRule(base)
	if extended := j.addSymbols(base); extended != base {
		general := j.learnRule(extended)
		if general != nil && (special == nil || j.isWorthExtending(special, general)) {
			proposals = append(proposals, general.proposal)
		}
	}
	if special != nil {
		proposals = append(proposals, special.proposal)
	}
	for i := range proposals {
		proposals[i].rule = inlineEqualities(proposals[i].rule)
		proposals[i] = j.replaceSubtermsByFacts(proposals[i])
		j.search.AddMinimumWidth(proposals[i].rule)
	}
	return proposals
}

// isWorthExtending reports whether general, which has more symbols than special, accepts all that special does with a
// guard that is not much longer and has no alternatives.
func (j *job) isWorthExtending(special, general *learnedRule) bool {
	hasAlternatives := slices.ContainsFunc(
		general.rule.Guard,
		func(t *expr.Term) bool { return t.Operator == expr.EitherHolds },
	)
	return general.share >= minExtendedShare && general.guardCost <= special.guardCost+maxExtendedGuardCost &&
		!hasAlternatives && j.search.Subsumes(general.rule, special.rule)
}

// learnedRule is a proposal with the share of the feasible constants that it accepts, and a score that adds its cost.
type learnedRule struct {
	proposal
	share, score float64
	guardCost    int
}

// learnRule finds the constants of the result and the guard of rule, or returns nil.
func (j *job) learnRule(rule *candidate.Rule) *learnedRule {
	rule = stripResultFlags(rule)
	best := j.learnBestResult(rule)
	if condition, holds := synth.FindDoublingCondition(rule); holds && (best == nil || best.share < 0.5) {
		rule.WidthConditions = append(rule.WidthConditions, condition)
		if doubled := j.learnBestResult(rule); doubled != nil && (best == nil || doubled.share >= sufficientShare) {
			return doubled
		}
	}
	return best
}

func (j *job) learnBestResult(rule *candidate.Rule) (best *learnedRule) {
	for _, result := range j.search.FindResults(rule, resultCandidateCount) {
		if best != nil && result.Score < best.score+minScoreGain {
			continue
		}
		guard := j.search.FindGuard(result.Rule, false)
		if guard == nil {
			continue
		}
		result.Rule.Guard = guard.Conditions
		learned := &learnedRule{
			proposal: proposal{rule: result.Rule, coverage: &guard.Coverage},
			share:    result.Share * guard.Share, guardCost: guard.Cost,
		}
		learned.score = learned.share - (result.Share - result.Score) - 2*(guard.Share-guard.Score)
		if best == nil {
			best = learned
		} else if learned.score > best.score+minScoreGain {
			// A result that loses some constants is a different rule. It is preferred only if the simpler one may
			// equal the example's constants by coincidence.
			isLikelier := hasOnlySmallResults(rule) && learned.share > minGrowthFactor*best.share
			if isLikelier || j.search.Subsumes(learned.rule, best.rule) {
				best = learned
			}
		}
	}
	return best
}

// hasOnlySmallResults reports whether the constants of the result are so small that many terms equal them.
func hasOnlySmallResults(rule *candidate.Rule) bool {
	const maxSmallMagnitude = 128
	return !slices.ContainsFunc(rule.FilterNumbers(rule.ListCreated()), func(id candidate.NodeID) bool {
		return rule.Nodes[id].Lanes[0].WithFormat(ir.NotFloat).
			Abs().
			LimitedValue(maxSmallMagnitude) ==
			maxSmallMagnitude
	})
}

// inlineEqualities moves into the pattern each condition that equates a symbol with another or with a special constant.
func inlineEqualities(rule *candidate.Rule) *candidate.Rule {
	rule = rule.Clone()
	isInPattern := func(t *expr.Term) bool {
		return t.Kind == expr.Symbol &&
			slices.ContainsFunc(rule.FilterNumbers(rule.ListPattern()), func(id candidate.NodeID) bool {
				return rule.Nodes[id].Term.Equal(t)
			})
	}
	for i, condition := range slices.Backward(rule.Guard) {
		if condition.Operator != expr.Eq {
			continue
		}
		replacement, symbol := condition.Args[0], condition.Args[1]
		if !symbol.HasSymbol {
			replacement, symbol = symbol, replacement
		}
		if isInPattern(symbol) && (isInPattern(replacement) || !replacement.HasSymbol) {
			rule.Guard = slices.Delete(rule.Guard, i, i+1)
			rule.SubstituteSymbol(symbol, replacement)
			return inlineEqualities(rule)
		}
	}
	return rule
}
