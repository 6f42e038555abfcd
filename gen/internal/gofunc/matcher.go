package gofunc

import (
	"github.com/rulegen/rulegen/gen/plan"
	"github.com/rulegen/rulegen/gen/types"
	"github.com/rulegen/rulegen/runtime/match"
)

// This declaration compiles only if the runtime can hold as many variants as a planned matcher has.
const _ = uint(match.MaxVariants - plan.MaxVariants)

var runtimeDemands = map[types.Demand]match.Demand{
	types.DemandAll:     match.DemandAll,
	types.DemandedBits:  match.DemandBits,
	types.DemandedLanes: match.DemandLanes,
}

// ConvertMatcher returns the runtime's data for m. The caller supplies the Find and Apply functions.
func ConvertMatcher(m *plan.Matcher) *match.Matcher {
	converted := &match.Matcher{Code: m.Code, Demand: runtimeDemands[m.Demand]}
	for _, c := range m.Cases {
		converted.Cases = append(converted.Cases, match.Case{
			Rule:    c.Source.Rule.Name,
			Traits:  convertTraits(c.Traits),
			Dialect: uint8(c.Source.Root.Dialect),
		})
	}
	for _, v := range m.Variants {
		converted.Variants = append(converted.Variants, match.Variant{Case: uint16(v.Case), Swap: v.Swap})
	}
	return converted
}

func convertTraits(t plan.Traits) (traits match.Traits) {
	addIf := func(isSet bool, trait match.Traits) {
		if isSet {
			traits |= trait
		}
	}
	addIf(t.IsFold, match.IsFold)
	addIf(t.Shrinks, match.Shrinks)
	addIf(t.CreatesOps, match.CreatesOps)
	addIf(t.ReducesOpCount, match.ReducesOpCount)
	addIf(t.DialectSpecific, match.DialectSpecific)
	addIf(t.UsesFloats, match.UsesFloats)
	addIf(t.NeedsDominanceCheck, match.NeedsDominanceCheck)
	addIf(t.MatchesThroughPhi, match.MatchesThroughPhi)
	return traits
}

// GetFailureOutcome returns the outcome of a case that fails at the test step.
func GetFailureOutcome(step plan.Step) match.Outcome {
	switch {
	case step.Expr.Form == types.InDomain:
		return match.Declined
	case step.Guard != nil && step.Guard.Condition > 0:
		return match.Outcome(step.Guard.Condition)
	}
	return match.Mismatch
}
