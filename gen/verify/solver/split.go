package solver

import (
	"slices"
	"time"

	"github.com/rulegen/rulegen/gen/verify/term"
)

const (
	// maxEnumeratedBits is the width up to which the values of a variable, such as a predicate, are enumerated.
	maxEnumeratedBits = 4
	// maxEnumeratedVariables is the number of such variables above which none is enumerated.
	maxEnumeratedVariables = 3
)

// solveCases solves query under each of cases, which must be exhaustive, until one is not unsatisfiable.
func (r *request) solveCases(query *term.Term, cases []*term.Term, deadline time.Duration) term.Result {
	for _, assumption := range cases {
		if result := r.solveQuery(r.And(query, assumption), deadline, false); result.Status != term.Unsat {
			return result
		}
	}
	return term.Result{Status: term.Unsat}
}

// splitOnNarrowVariable returns a case for each value of a narrow variable in terms, or nil.
func (r *request) splitOnNarrowVariable(terms []*term.Term) (cases []*term.Term) {
	vars := slices.DeleteFunc(slices.Clone(terms), func(t *term.Term) bool {
		return t.Op != term.Var || t.Bits == 1 || t.Bits > maxEnumeratedBits || t.IsFloat()
	})
	if len(vars) == 0 || len(vars) > maxEnumeratedVariables {
		return nil
	}
	for value := range 1 << vars[0].Bits {
		cases = append(cases, r.EqInt(vars[0], value))
	}
	return cases
}

// splitOnWidth returns a case for each value that query allows for one of widths, widest first. It takes the width with
// the fewest values, and returns nil if that has more than maxCount.
func (r *request) splitOnWidth(query *term.Term, widths []*term.Term, maxCount int) (best []*term.Term) {
	conjuncts := r.Conjuncts(query)
	for _, width := range widths {
		if width.Op != term.Var {
			continue
		}
		constraint := r.And(slices.DeleteFunc(slices.Clone(conjuncts), func(conjunct *term.Term) bool {
			return !slices.Equal(term.Variables(conjunct), []*term.Term{width})
		})...)
		cases := []*term.Term{}
		for value := term.MaxParametricWidth; value > 0; value-- {
			if (term.Model{width: width.Sort.Num(value)}).Holds(constraint) {
				cases = append(cases, r.EqInt(width, value))
			}
		}
		if len(cases) <= maxCount {
			best, maxCount = cases, len(cases)
		}
	}
	return best
}

// splitOnDisjunction returns a case for each disjunct of the largest conjunct of query, or nil if that is no
// disjunction. It is normally the negated goal: the target is undefined, or poison, or has another value.
func (r *request) splitOnDisjunction(query *term.Term) (cases []*term.Term) {
	var largest *term.Term
	largestSize := 0
	for _, conjunct := range r.Conjuncts(query) {
		if size := len(term.Subterms(conjunct)); size > largestSize {
			largest, largestSize = conjunct, size
		}
	}
	disjuncts := r.Disjuncts(largest)
	if len(disjuncts) < 2 {
		return nil
	}
	return disjuncts
}

// splitOnCondition returns the two cases of the condition that most often selects between wide values in terms, or nil.
func (r *request) splitOnCondition(terms []*term.Term) []*term.Term {
	var best *term.Term
	counts := map[*term.Term]int{}
	for _, t := range terms {
		var condition *term.Term
		switch {
		case t.Bits == 1 || len(t.Args) == 0:
			continue
		case t.Args[0].Bits == 1 && (t.Op == term.Ite || t.Op == term.ZExtOrTrunc || t.Op == term.SExtOrTrunc):
			condition = t.Args[0]
		default:
			continue
		}
		for condition.IsConnective() {
			condition = condition.Args[0]
		}
		counts[condition]++
		if counts[condition] > counts[best] {
			best = condition
		}
	}
	if best == nil {
		return nil
	}
	return []*term.Term{best, r.Not(best)}
}
