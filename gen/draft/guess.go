package draft

import (
	"slices"

	"github.com/rulegen/rulegen/gen/draft/internal/candidate"
	"github.com/rulegen/rulegen/ir"
)

// guessRules generalizes concrete with the checker alone, for a rule that the evaluator does not support or for which
// it finds no guard. It makes symbols of the element types and of as many constants as need no guard.
func (j *job) guessRules(concrete *candidate.Rule) (rules []*candidate.Rule) {
	base := concrete
	if bound := bindElementTypes(concrete); bound != nil {
		if guessed := j.guessResult(bound); guessed != nil {
			base = j.pruneFacts(guessed)
			rules = append(rules, base)
		}
	}
	groups := groupConstants(base)
	general := base
	for _, group := range groups {
		if findSpecialTerm(base, group[0]) == nil {
			general = withNewSymbol(general, group...)
		}
	}
	if general != base {
		if guessed := j.guessResult(general); guessed != nil {
			base = guessed
			rules = append(rules, guessed)
		}
	}
	for _, group := range groups[:min(len(groups), maxSymbolCount)] {
		// A lone special constant, such as the index 0, is usually part of the idiom.
		isIdiom := len(group) == 1 && findSpecialTerm(base, group[0]) != nil
		if isIdiom || base.Nodes[group[0]].Term.HasSymbol {
			continue
		}
		if guessed := j.guessResult(withNewSymbol(base, group...)); guessed != nil {
			base = guessed
			rules = append(rules, guessed)
		}
	}
	slices.Reverse(rules)
	return rules
}

// guessResult returns rule with the cheapest result constants that pass the check at the example's types, or nil.
func (j *job) guessResult(rule *candidate.Rule) *candidate.Rule {
	for _, result := range j.search.GuessResults(rule, resultCandidateCount) {
		if j.passesCheck(stripResultFlags(result.Rule)) {
			return result.Rule
		}
	}
	return nil
}

// bindElementTypes returns rule with a variable for the element type of each getelementptr, and a symbol for its size.
// It returns nil if there is no such type.
func bindElementTypes(rule *candidate.Rule) *candidate.Rule {
	rule = rule.Clone()
	for _, id := range rule.ListPattern() {
		node := &rule.Nodes[id]
		if rule.GetKind(id) != ir.GEP || candidate.IsByteType(node.Attrs.Elem) || len(node.Args) < 2 {
			continue
		}
		rule.BindsElementTypes = true
		index, element := &rule.Nodes[node.Args[1]], node.Attrs.Elem
		if element.Size() > 0 {
			size := []ir.Num{ir.Int(index.Type.Bits, element.Size())}
			rule.AddSymbol(candidate.Symbol{Class: index.Class, Lanes: size, ElementType: element})
		}
	}
	if !rule.BindsElementTypes {
		return nil
	}
	return rule
}
