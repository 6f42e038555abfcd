package search

import (
	"github.com/rulegen/rulegen/gen/verify/term"
	"github.com/rulegen/rulegen/ir"
)

// propagateTarget changes one variable in row so that t moves toward the value target. From each operation it descends
// to one operand, with the value that would give the target if the other operands were unchanged.
func (s *Searcher) propagateTarget(t *term.Term, target ir.Num, row int) {
	for t.Op != term.Var {
		next, first := (*term.Term)(nil), s.IntN(len(t.Args))
		for k := range t.Args {
			i := (first + k) % len(t.Args)
			if a := t.Args[i]; !a.IsConst() {
				if v := s.invertOperand(t, i, target, row); !v.Eq(s.batch.Get(a, row)) {
					next, target = a, v.WithFormat(a.Format)
					break
				}
			}
		}
		if next == nil {
			s.mutateVariable(row)
			return
		}
		t = next
	}
	s.batch.Set(t, row, target)
}

// invertOperand proposes a value for operand i of t. It returns the current value if changing it would not help.
func (s *Searcher) invertOperand(t *term.Term, i int, target ir.Num, row int) ir.Num {
	x := s.batch.Get(t.Args[i], row)
	if t.Op == term.Ite {
		selected := 2
		if s.batch.Holds(t.Args[0], row) {
			selected = 1
		}
		switch {
		case i == selected:
			return target
		case i == 0 && (t.Args[selected].IsConst() || s.batch.Get(t.Args[3-selected], row).Eq(target) || s.OneIn(4)):
			return x.Not()
		}
		return x
	}
	other := x
	if len(t.Args) > 1 {
		other = s.batch.Get(t.Args[min(1, i)^1], row)
	}
	if t.Op.IsFloatOp() {
		return s.invertFloat(t.Op, i, x, other, target)
	}
	return s.invertInt(t.Op, i, x, other, target)
}

func (s *Searcher) invertInt(op term.Op, i int, x, other, target ir.Num) ir.Num {
	w := x.Width()
	switch op {
	case term.Not:
		return target.Not()
	case term.And:
		return target.Or(x.And(other.Not()))
	case term.Or:
		return target.And(x.Or(other.Not()))
	case term.Xor:
		return target.Xor(other)
	case term.Add:
		return target.Sub(other)
	case term.Sub:
		if i == 0 {
			return target.Add(other)
		}
		return other.Sub(target)
	case term.Eq:
		if !target.IsZero() {
			return other
		}
		if w == 1 {
			return other.Not()
		}
		if s.OneIn(2) {
			return s.sampleRelated(other)
		}
	case term.ULT:
		return s.sampleRelativeTo(other, (i == 0) != target.IsZero(), !target.IsZero())
	case term.SLT:
		sign := ir.SignBit(w)
		if s.OneIn(3) {
			return x.Xor(sign)
		}
		return s.sampleRelativeTo(other.Xor(sign), (i == 0) != target.IsZero(), !target.IsZero()).Xor(sign)
	case term.Mul:
		if !other.IsZero() && !s.OneIn(4) {
			return solveProduct(target, other)
		}
	case term.UDiv, term.SDiv, term.URem, term.SRem:
		return s.invertDivision(op, i, x, other, target)
	case term.Shl, term.LShr, term.AShr:
		return s.invertShift(op, i, x, other, target)
	case term.ZExtOrTrunc, term.SExtOrTrunc:
		return target.ZExtOrTrunc(w).Or(x.And(ir.LowBits(w, target.Width()).Not()))
	case term.Bitcast:
		return target
	case term.ByteSwap:
		return target.ByteSwap()
	case term.BitReverse:
		return target.BitReverse()
	case term.PopCount:
		return ir.LowBits(w, target.LimitedValue(w)).ShiftLeft(s.IntN(w - target.LimitedValue(w) + 1))
	case term.Clz:
		return s.SampleValue(term.Int(w)).Or(ir.SignBit(w)).LShr(target)
	case term.Ctz:
		return s.SampleValue(term.Int(w)).Or(ir.Uint(w, 1)).Shl(target)
	case term.UMulOverflows, term.SMulOverflows:
		limit := ir.LowBits(w, w)
		if op == term.SMulOverflows {
			limit = limit.ShiftRight(1)
			other = other.Abs()
		}
		return s.sampleRelativeTo(limit.UDiv(other), target.IsZero(), !target.IsZero())
	default:
	}
	return s.SampleValue(term.SortOf(x))
}

// sampleRelativeTo returns a number below or above the unsigned bound, often the nearest one.
func (s *Searcher) sampleRelativeTo(bound ir.Num, below, strictly bool) ir.Num {
	w := bound.Width()
	if !below {
		return s.sampleRelativeTo(bound.Not(), true, strictly).Not()
	}
	if strictly {
		if bound.IsZero() {
			return s.SampleValue(term.Int(w))
		}
		bound = bound.Sub(ir.Uint(w, 1))
	}
	if s.OneIn(3) {
		return bound
	}
	n := s.SampleValue(term.Int(w))
	if bound.ULT(n) {
		n = n.URem(bound.Add(ir.Uint(w, 1)))
	}
	return n
}

// solveProduct returns an x with x * factor = product, if one exists.
func solveProduct(product, factor ir.Num) ir.Num {
	zeros := factor.TrailingZeros()
	return product.ShiftRight(zeros).Mul(term.InvertOdd(factor.ShiftRight(zeros)))
}

func (s *Searcher) invertDivision(op term.Op, i int, x, other, target ir.Num) ir.Num {
	divide, random := ir.Num.UDiv, s.SampleValue(term.SortOf(x))
	if op == term.SDiv || op == term.SRem {
		divide = ir.Num.SDiv
	}
	switch isQuotient := op == term.UDiv || op == term.SDiv; {
	case s.OneIn(5):
		return random
	case isQuotient && i == 0:
		return target.Mul(other).Add(s.sampleRelativeTo(other, true, true).Mul(ir.Int(x.Width(), s.IntN(2))))
	case isQuotient:
		return divide(other, target)
	case i == 0:
		return divide(random, other).Mul(other).Add(target)
	}
	return divide(other.Sub(target), ir.Int(x.Width(), 1+s.IntN(3)))
}

func (s *Searcher) invertShift(op term.Op, i int, x, other, target ir.Num) ir.Num {
	w := x.Width()
	ones := ir.Int(w, -1)
	switch {
	case i == 0 && op == term.Shl:
		return target.LShr(other).Or(x.And(ones.LShr(other).Not()))
	case i == 0:
		return target.Shl(other).Or(x.And(ones.Shl(other).Not()))
	case s.OneIn(3):
		return ir.Int(w, s.IntN(w))
	case op == term.Shl:
		return ir.Int(w, max(0, target.TrailingZeros()-other.TrailingZeros()))
	case op == term.AShr && other.IsNegative():
		target, other = target.Not(), other.Not()
	}
	return ir.Int(w, max(0, target.LeadingZeros()-other.LeadingZeros()))
}

func (s *Searcher) invertFloat(op term.Op, i int, x, other, target ir.Num) ir.Num {
	from := term.SortOf(x)
	if s.OneIn(5) {
		return s.SampleValue(from)
	}
	switch op {
	case term.FNeg:
		return target.FNeg()
	case term.FAbs:
		return target.CopySign(x)
	case term.FEqual, term.FLess:
		if op == term.FEqual && !target.IsZero() {
			return other
		}
		if s.OneIn(2) {
			return s.sampleRelated(other)
		}
	case term.IsNaN:
		if !target.IsZero() {
			return s.sampleFloatOfClass(from.Format, s.IntN(2))
		}
	case term.Class:
		return s.sampleFloatOfClass(from.Format, target.TrailingZeros()%ir.ClassBits)
	case term.ReplaceNaN:
		if i == 1 && !other.IsNaN() {
			return x
		}
		return target
	case term.Floor, term.Ceil, term.FTrunc, term.Round, term.RoundEven:
		return s.sampleNeighbor(target)
	case term.FAdd:
		return target.FSub(other)
	case term.FMul:
		return target.FDiv(other)
	case term.FSub:
		if i == 0 {
			return target.FAdd(other)
		}
		return other.FSub(target)
	case term.FDiv:
		if i == 0 {
			return target.FMul(other)
		}
		return other.FDiv(target)
	case term.Sqrt:
		return target.FMul(target)
	case term.Convert:
		return s.sampleNeighbor(target.Convert(from.Format))
	case term.SignedToFloat, term.UnsignedToFloat:
		return s.sampleNeighbor(target.ToInt(from.Bits))
	case term.ToSigned:
		return s.sampleNeighbor(target.SignedToFloat(from.Format))
	case term.ToUnsigned:
		return s.sampleNeighbor(target.UnsignedToFloat(from.Format))
	default:
	}
	return s.SampleValue(from)
}
