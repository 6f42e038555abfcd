package solver

import (
	"slices"

	"github.com/rulegen/rulegen/gen/verify/term"
)

const (
	// maxKeptBits is the width up to which a skeleton keeps variables, such as predicates and the lanes of masks.
	maxKeptBits = 4
	// maxComparedPairs bounds the pairs of wide terms that one skeleton compares.
	maxComparedPairs = 20_000
	// maxAtoms bounds the atoms of one skeleton, each of which is compared with all earlier ones.
	maxAtoms = 400
)

// skeletonBuilder abstracts every wide operation as an uninterpreted function, without a variable for its value.
type skeletonBuilder struct {
	*term.Builder
	// isDropped has the wide variables and the wide terms computed from them. abstracted maps the other terms.
	isDropped  map[*term.Term]bool
	abstracted map[*term.Term]*term.Term
	equalities map[[2]*term.Term]*term.Term
	// atoms are the narrow terms with dropped operands that have been abstracted so far.
	atoms []*term.Term
}

// buildSkeleton returns an over-approximation of query in which wide values are equal only if they apply the same
// operations to the same variables. That suffices for a rule that moves ops through selects, phis and shuffles, and its
// cost does not depend on the width. It returns query if no wide value is an if-then-else, or if query is too large.
func buildSkeleton(b *term.Builder, query *term.Term) *term.Term {
	terms := term.Subterms(query)
	s := skeletonBuilder{
		Builder:    b,
		isDropped:  map[*term.Term]bool{},
		abstracted: map[*term.Term]*term.Term{},
		equalities: map[[2]*term.Term]*term.Term{},
	}
	hasWideIte := false
	for _, t := range terms {
		s.isDropped[t] = t.Bits > maxKeptBits && (t.Op == term.Var && !t.IsWidth() || s.hasDroppedOperand(t))
		hasWideIte = hasWideIte || t.Op == term.Ite && s.isDropped[t]
		// Comparisons of an index with constants are kept, so that they still exclude each other.
		isComparison := t.Op == term.Eq || t.Op == term.ULT
		if isComparison && s.hasDroppedOperand(t) && t.Args[0].Op == term.Var && t.Args[1].IsConst() {
			s.abstracted[t] = t
			s.atoms = append(s.atoms, t)
		}
	}
	if !hasWideIte {
		return query
	}
	for _, t := range terms {
		switch {
		case s.isDropped[t] || s.abstracted[t] != nil:
		case len(s.atoms) > maxAtoms:
			return query
		case s.hasDroppedOperand(t):
			s.abstracted[t] = s.abstractAtom(t)
			s.atoms = append(s.atoms, t)
		default:
			b.Substitute(t, s.abstracted)
		}
	}
	return s.abstracted[query]
}

func (s *skeletonBuilder) hasDroppedOperand(t *term.Term) bool {
	return slices.ContainsFunc(t.Args, func(arg *term.Term) bool { return s.isDropped[arg] })
}

// abstractAtom returns a new variable for t, constrained where t is congruent to an earlier atom or is a true equality.
func (s *skeletonBuilder) abstractAtom(t *term.Term) *term.Term {
	result := s.Var(t.Sort)
	if t.Op == term.Eq {
		result = s.Or(s.isProvablyEqual(t.Args[0], t.Args[1]), result)
	}
	for _, earlier := range s.atoms {
		if isCongruent := s.isCongruent(t, earlier); !isCongruent.Is(0) {
			result = s.Ite(isCongruent, s.abstracted[earlier], result)
		}
	}
	return result
}

// isProvablyEqual returns a sufficient condition for x and y to be equal.
func (s *skeletonBuilder) isProvablyEqual(x, y *term.Term) *term.Term {
	key := [2]*term.Term{x, y}
	switch {
	case x == y || x.Sort != y.Sort:
		return s.Bool(x == y)
	case s.equalities[key] != nil:
	case len(s.equalities) > maxComparedPairs:
		return s.Bool(false)
	case !s.isDropped[x] && !s.isDropped[y]:
		s.equalities[key] = s.Eq(s.Substitute(x, s.abstracted), s.Substitute(y, s.abstracted))
	case x.Op == term.Ite:
		condition := s.abstracted[x.Args[0]]
		s.equalities[key] = s.Ite(condition, s.isProvablyEqual(x.Args[1], y), s.isProvablyEqual(x.Args[2], y))
	case y.Op == term.Ite:
		return s.isProvablyEqual(y, x)
	default:
		s.equalities[key] = s.isCongruent(x, y)
	}
	return s.equalities[key]
}

// isCongruent returns a sufficient condition for x and y to be the same operation on equal operands.
func (s *skeletonBuilder) isCongruent(x, y *term.Term) *term.Term {
	if x.Op != y.Op || x.Sort != y.Sort || len(x.Args) == 0 {
		return s.Bool(false)
	}
	return haveEqualOperands(s.Builder, x, y, s.isProvablyEqual)
}
