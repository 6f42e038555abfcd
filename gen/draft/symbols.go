package draft

import (
	"slices"

	"github.com/rulegen/rulegen/gen/draft/internal/candidate"
	"github.com/rulegen/rulegen/gen/draft/internal/expr"
	"github.com/rulegen/rulegen/ir"
)

// findSpecialTerm returns the width-independent term for the constant id, or nil. A constant counts as the width, or
// the width less one, only in a rule that shifts or counts bits.
func findSpecialTerm(rule *candidate.Rule, id candidate.NodeID) *expr.Term {
	term := rule.FindSpecialTerm(id)
	widthKinds := []ir.OpKind{ir.Shl, ir.LShr, ir.AShr, ir.FunnelLeft, ir.FunnelRight, ir.Clz, ir.Ctz, ir.PopCount}
	usesWidth := slices.ContainsFunc(rule.ListReachable(rule.Source, rule.Target), func(other candidate.NodeID) bool {
		return slices.Contains(widthKinds, rule.GetKind(other))
	})
	if term != nil && !usesWidth && term.Contains(func(t *expr.Term) bool { return t.Kind == expr.Width }) {
		return nil
	}
	return term
}

// replaceSpecialLiterals returns rule with terms such as signMin and width(x) - 1 for the literals that equal them.
func replaceSpecialLiterals(rule *candidate.Rule) *candidate.Rule {
	rule = rule.Clone()
	for _, id := range rule.FilterNumbers(append(rule.ListMatched(), rule.ListCreated()...)) {
		if term := findSpecialTerm(rule, id); term != nil {
			rule.Nodes[id].Term = term
		}
	}
	return rule
}

// withNewSymbol returns rule with one new symbol for the constants ids, which are equal in the example.
func withNewSymbol(rule *candidate.Rule, ids ...candidate.NodeID) *candidate.Rule {
	rule = rule.Clone()
	symbol := rule.AddSymbol(candidate.Symbol{Class: rule.Nodes[ids[0]].Class, Lanes: rule.Nodes[ids[0]].Lanes})
	for _, id := range ids {
		rule.Nodes[id].Term = symbol
	}
	return rule
}

// groupConstants groups the matched constants that are equal in the example. A constant that a query binds is alone.
func groupConstants(rule *candidate.Rule) (groups [][]candidate.NodeID) {
	isQueried := func(id candidate.NodeID) bool {
		return slices.ContainsFunc(rule.Facts, func(fact candidate.Fact) bool {
			return fact.Query != "" && fact.Operands[1] == id
		})
	}
	bindable := rule.ListPattern()
	for _, fact := range rule.Facts {
		bindable = append(bindable, rule.ListReachable(fact.Operands...)...)
	}
	for _, id := range rule.FilterNumbers(rule.ListMatched()) {
		index := slices.IndexFunc(groups, func(group []candidate.NodeID) bool {
			return rule.AreEqualNumbers(id, group[0]) && !isQueried(id) && !isQueried(group[0])
		})
		switch {
		case !slices.Contains(bindable, id):
		case index >= 0:
			groups[index] = append(groups[index], id)
		default:
			groups = append(groups, []candidate.NodeID{id})
		}
	}
	return groups
}

// abstractConstants returns concrete with a symbol for each group of equal constants that are not special.
func abstractConstants(concrete *candidate.Rule) *candidate.Rule {
	rule := replaceSpecialLiterals(concrete)
	for _, group := range groupConstants(rule) {
		if findSpecialTerm(rule, group[0]) == nil {
			rule = withNewSymbol(rule, group...)
		}
	}
	return rule
}

// listRelatedTerms returns the terms by which one constant of a pattern commonly depends on another, the symbol c.
func listRelatedTerms(c *expr.Term, sort expr.Sort) []*expr.Term {
	if sort.IsFloat() {
		return []*expr.Term{expr.Apply(expr.FNeg, c)}
	}
	one, allOnes := expr.NewInt(c.Class, 1), expr.NewInt(c.Class, -1)
	return []*expr.Term{
		expr.Apply(expr.Neg, c), expr.Apply(expr.Not, c), expr.Apply(expr.Add, c, one), expr.Apply(expr.Sub, c, one),
		expr.Apply(expr.Sub, expr.NewWidth(c.Class, c.Class), c), expr.Apply(expr.Shl, one, c),
		expr.Apply(expr.LowBits, c), expr.Apply(expr.Shl, allOnes, c), expr.Apply(expr.LShr, allOnes, c),
	}
}

// relateSymbols returns rule with a term in place of each symbol of the pattern that is a simple function of another
// in the example. Such a relation is rarely a coincidence, and a search would seldom sample constants that satisfy it.
func relateSymbols(rule *candidate.Rule) *candidate.Rule {
	rule = rule.Clone()
	var symbols []*expr.Term
	for _, id := range rule.FilterNumbers(rule.ListPattern()) {
		if term := rule.Nodes[id].Term; term.Kind == expr.Symbol && !slices.ContainsFunc(symbols, term.Equal) {
			symbols = append(symbols, term)
		}
	}
	isEqualInExample := func(a, b *expr.Term) bool {
		for lane := range rule.CountExampleLanes() {
			values := rule.GetExampleValues(lane)
			if !a.Eval(rule.Sorts, values).Eq(b.Eval(rule.Sorts, values)) {
				return false
			}
		}
		return true
	}
	// A symbol that the result repeats stays a symbol, so that the result is simple.
	isRepeated := func(symbol *expr.Term) bool {
		return slices.ContainsFunc(rule.FilterNumbers(rule.ListCreated()), func(id candidate.NodeID) bool {
			return rule.Nodes[id].Class == symbol.Class &&
				rule.Nodes[id].Lanes[0].Eq(rule.Symbols[symbol.Index].Lanes[0])
		})
	}
	dependents := slices.Concat(symbols, slices.DeleteFunc(slices.Clone(symbols), isRepeated))
	for _, dependent := range slices.Backward(dependents) {
		for _, other := range symbols {
			if other == dependent || other.Class != dependent.Class {
				continue
			}
			for _, term := range listRelatedTerms(other, rule.Sorts[other.Class]) {
				if isEqualInExample(term, dependent) {
					rule.SubstituteSymbol(dependent, term)
					return relateSymbols(rule)
				}
			}
		}
	}
	return rule
}

func isShiftAmount(rule *candidate.Rule, id candidate.NodeID) bool {
	return slices.ContainsFunc(rule.ListPattern(), func(user candidate.NodeID) bool {
		kind := rule.GetKind(user)
		return (kind == ir.Shl || kind == ir.LShr || kind == ir.AShr) && rule.Nodes[user].Args[1] == id
	})
}

// addSymbols returns base with more symbols, for special constants and for constants that are equal or related by
// coincidence, wherever that makes the rule valid for many more constants. Without such a symbol it returns base.
func (j *job) addSymbols(base *candidate.Rule) *candidate.Rule {
	var options [][]candidate.NodeID
	for _, group := range groupConstants(base) {
		// nonZero(x) has more sources than a comparison that dominatingOperand could bind.
		isNonZeroFact := len(group) == 1 && base.IsLiteral(group[0], 0) &&
			!slices.Contains(base.ListPattern(), group[0])
		if base.Nodes[group[0]].Term.Kind != expr.Symbol && !isNonZeroFact {
			options = append(options, group)
		}
		if len(group) > 1 {
			options = slices.AppendSeq(options, slices.Chunk(group, 1))
		}
	}
	if options == nil {
		return base
	}
	rule, count := base, j.search.EstimateFeasibleCount(base)
	for _, ids := range options {
		extended := withNewSymbol(rule, ids...)
		extended.RemoveUnusedSymbols()
		if len(extended.Symbols) == len(rule.Symbols) || len(extended.Symbols) > maxSymbolCount {
			continue
		}
		// A shift amount has too few values at a small width to show any growth.
		isFixedShift := isShiftAmount(rule, ids[0]) && !rule.Nodes[ids[0]].Term.HasSymbol
		extendedCount := j.search.EstimateFeasibleCount(extended)
		if isFixedShift || extendedCount > minGrowthFactor*count {
			rule, count = extended, extendedCount
		}
	}
	return rule
}
