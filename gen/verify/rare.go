package verify

import (
	"slices"

	"github.com/rulegen/rulegen/gen/verify/term"
)

// The budgets of the search for rare values, in nominal nanoseconds, for one problem and for one rule.
const (
	rareProblemBudget = 2_000_000
	rareRuleBudget    = 40_000_000
)

// searchRareValues tests loop, which is not proved, at the inputs where nonlinear arithmetic fails first. It sets
// c.counterexample if it finds one.
func (c *caseChecker) searchRareValues(loop *cegisLoop, proof *ruleProof) {
	if proof.rareSearchWork >= rareRuleBudget || !slices.ContainsFunc(term.Subterms(loop.Refines), isNonlinear) {
		return
	}
	b := loop.Terms
	premise, definitions := b.EliminateVars(b.And(loop.premise, b.Not(loop.Licensed)), loop.BestAnswers)
	for proof.rareSearchWork < rareRuleBudget {
		goal := definitions.Apply(b, b.Not(loop.refinedByCandidates))
		result := c.searcher.FindRareModel(premise, goal, rareProblemBudget)
		proof.rareSearchWork += max(result.Spent, rareProblemBudget)
		if result.Model == nil {
			return
		}
		model := definitions.ExtendModel(result.Model)
		assignment := loop.synthesizeAssignment(model)
		if assignment == nil {
			c.counterexample = &counterexample{loop, model}
			return
		}
		loop.addAssignment(assignment)
	}
}

func isNonlinear(t *term.Term) bool { return t.Op == term.Mul || t.Op.IsDivision() || t.Op.Rounds() }

// listResidueEqualities returns the conditions in loop that a remainder of a product equals a constant. No search
// solves those reliably, so trials in which one is always false say nothing about it.
func listResidueEqualities(loop *cegisLoop) []*term.Term {
	isProduct := func(t *term.Term) bool { return t.Op == term.Mul && !t.Args[0].IsLiteral() && !t.Args[1].IsLiteral() }
	isResidue := func(t *term.Term) bool {
		return (t.Op == term.URem || t.Op == term.SRem) && slices.ContainsFunc(term.Subterms(t.Args[0]), isProduct)
	}
	return slices.DeleteFunc(term.Subterms(loop.Refines), func(t *term.Term) bool {
		return t.Op != term.Eq || !slices.ContainsFunc(t.Args, (*term.Term).IsLiteral) ||
			!slices.ContainsFunc(term.Subterms(t), isResidue)
	})
}
