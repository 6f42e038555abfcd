package solver

import (
	"slices"

	"github.com/rulegen/rulegen/gen/verify/term"
)

// component is a set of Boolean terms, with the variables that occur in them.
type component struct {
	terms []*term.Term
	// sharedVars are the flags and widths, which all lanes may have in common. dataVars are the other variables.
	dataVars, sharedVars []*term.Term
}

func newComponent(t *term.Term) component {
	c := component{terms: []*term.Term{t}}
	for _, v := range term.Variables(t) {
		if v.Bits == 1 || v.IsWidth() {
			c.sharedVars = append(c.sharedVars, v)
		} else {
			c.dataVars = append(c.dataVars, v)
		}
	}
	return c
}

// isConnectedTo reports whether c has a data variable of other or, if c has no data variable, a shared one.
func (c *component) isConnectedTo(other *component) bool {
	own, others := c.dataVars, other.dataVars
	if own == nil {
		own, others = c.sharedVars, other.sharedVars
	}
	return slices.ContainsFunc(own, func(v *term.Term) bool { return slices.Contains(others, v) })
}

// mergeConnected moves into c the candidates that are transitively connected to it, and returns the others.
func (c *component) mergeConnected(candidates []component) []component {
	for previousCount := -1; previousCount != len(candidates); {
		previousCount = len(candidates)
		candidates = slices.DeleteFunc(candidates, func(next component) bool {
			if !next.isConnectedTo(c) {
				return false
			}
			c.terms = append(c.terms, next.terms...)
			c.dataVars = append(c.dataVars, next.dataVars...)
			c.sharedVars = append(c.sharedVars, next.sharedVars...)
			return true
		})
	}
	return candidates
}

// groupDisjuncts returns the connected components of disjuncts. Those without a data variable join the first.
func groupDisjuncts(disjuncts []*term.Term) (groups []component) {
	var rest []component
	for _, disjunct := range disjuncts {
		rest = append(rest, newComponent(disjunct))
	}
	slices.SortStableFunc(rest, func(x, y component) int { return min(1, len(y.dataVars)) - min(1, len(x.dataVars)) })
	for len(rest) > 0 {
		group := rest[0]
		rest = group.mergeConnected(rest[1:])
		if group.dataVars == nil && groups != nil {
			groups[0].terms = append(groups[0].terms, group.terms...)
		} else {
			groups = append(groups, group)
		}
	}
	return groups
}

// splitIntoLanes returns smaller queries whose disjunction query implies, or nil. It finds them where a conjunct has
// disjuncts over different variables, as it has for the lanes of a vector. Each part keeps only the conjuncts that are
// connected to it, so it may be satisfiable although query is not.
func splitIntoLanes(b *term.Builder, query *term.Term) (parts []*term.Term) {
	conjuncts := b.Conjuncts(query)
	var groups, conditions []component
	var disjunction *term.Term
	for _, conjunct := range conjuncts {
		if disjuncts := b.Disjuncts(conjunct); len(disjuncts) > max(1, len(groups)) {
			if found := groupDisjuncts(disjuncts); len(found) > max(1, len(groups)) {
				disjunction, groups = conjunct, found
			}
		}
	}
	if disjunction == nil {
		return nil
	}
	for _, conjunct := range conjuncts {
		if conjunct != disjunction {
			conditions = append(conditions, newComponent(conjunct))
		}
	}
	var covered component
	for _, group := range groups {
		group.terms = []*term.Term{b.Or(group.terms...)}
		group.mergeConnected(slices.Clone(conditions))
		if group.isConnectedTo(&covered) {
			return nil // each part would be about as large as query
		}
		covered.dataVars = append(covered.dataVars, group.dataVars...)
		parts = append(parts, b.And(group.terms...))
	}
	return parts
}
