// Package condition finds the branch conditions, assumptions and memory accesses that dominate a context op, and
// decomposes boolean conditions.
package condition

import "github.com/rulegen/rulegen/ir"

// Literal states that the i1 Value is IsTrue.
type Literal struct {
	Value  *ir.Value
	IsTrue bool
}

// Negate returns the literal of the opposite polarity.
func (l Literal) Negate() Literal { return Literal{l.Value, !l.IsTrue} }

// IntPredicate returns the predicate that holds between the operands of l.Value, which is an icmp.
func (l Literal) IntPredicate() ir.Pred {
	if l.IsTrue {
		return l.Value.Op.Pred
	}
	return l.Value.Op.Pred.Inverse()
}

// MatchNot returns x if v is xor x, -1, or else nil.
func MatchNot(v *ir.Value) *ir.Value {
	if v.OpKind() == ir.Xor {
		for i, operand := range v.Op.Args {
			if operand.Is(-1) {
				return v.Arg(1 - i)
			}
		}
	}
	return nil
}

// StripNots returns an equivalent literal with up to MaxLogicDepth negations removed.
func (l Literal) StripNots() Literal {
	for range MaxLogicDepth {
		operand := MatchNot(l.Value)
		if operand == nil {
			break
		}
		l = Literal{operand, !l.IsTrue}
	}
	return l
}

// Decompose splits a literal about an and, an or, or a select with a constant arm into the conjunction or the
// disjunction of p and q.
func (l Literal) Decompose() (p, q Literal, isConjunction, ok bool) {
	switch v := l.Value; v.OpKind() {
	case ir.And, ir.Or:
		return Literal{v.Arg(0), l.IsTrue}, Literal{v.Arg(1), l.IsTrue}, l.IsTrue == (v.OpKind() == ir.And), true
	case ir.Select:
		for i, arm := range v.Op.Args[1:] {
			if n, isSplat := arm.SplatValue(); isSplat && v.Arg(0).Type == v.Type {
				// If the constant arm contradicts l, the other arm is selected and satisfies l.
				isConjunction = n.IsZero() == l.IsTrue
				p = Literal{v.Arg(0), (i == 0) != isConjunction}
				return p, Literal{v.Arg(2 - i), l.IsTrue}, isConjunction, true
			}
		}
	}
	return p, q, false, false
}

// Deduce refines known by l. It applies refine to l and to its parts down to depth, and merges the two cases of a
// disjunction with union.
func Deduce[T any](l Literal, depth int, known T, refine func(Literal, T) T, union func(T, T) T) T {
	known = refine(l, known)
	if stripped := l.StripNots(); stripped != l {
		l = stripped
		known = refine(l, known)
	}
	p, q, isConjunction, ok := l.Decompose()
	switch {
	case !ok || depth == 0:
		return known
	case isConjunction:
		return Deduce(q, depth-1, Deduce(p, depth-1, known, refine, union), refine, union)
	}
	return union(Deduce(p, depth-1, known, refine, union), Deduce(q, depth-1, known, refine, union))
}

// Prove reports whether proveAtom proves l, or enough of its parts down to depth.
func Prove(l Literal, depth int, proveAtom func(Literal) bool) bool {
	l = l.StripNots()
	if proveAtom(l) {
		return true
	}
	p, q, isConjunction, ok := l.Decompose()
	switch {
	case !ok || depth == 0:
		return false
	case isConjunction:
		return Prove(p, depth-1, proveAtom) && Prove(q, depth-1, proveAtom)
	}
	return Prove(p, depth-1, proveAtom) || Prove(q, depth-1, proveAtom)
}
