package term

import "github.com/rulegen/rulegen/ir"

// This file expresses the other functions of [ir.Num] by the operations, so that searches and solvers can analyze them.

// Bit returns bit i of the integer x.
func (b *Builder) Bit(x *Term, i int) *Term { return b.Extract(x, i, 1) }

// Extract returns count bits of the integer x, starting at bit low.
func (b *Builder) Extract(x *Term, low, count int) *Term {
	x = b.ZExtOrTrunc(x, x.Bits) // low may not fit in a parametric width
	return b.ZExtOrTrunc(b.Apply(LShr, x, b.Int(x.Sort, low)), count)
}

// Concat returns the bits of high followed by the bits of low. Both must have fixed sorts.
func (b *Builder) Concat(high, low *Term) *Term {
	if high.IsParametric() || low.IsParametric() {
		panic("term: concatenation of parametric sorts")
	}
	s := Int(high.Bits + low.Bits)
	return b.Or(b.Apply(Shl, b.ZExtOrTrunc(high, s.Bits), b.Int(s, low.Bits)), b.ZExtOrTrunc(low, s.Bits))
}

// ZExtOrTrunc zero-extends or truncates x to the given number of bits.
func (b *Builder) ZExtOrTrunc(x *Term, bits int) *Term { return b.Make(ZExtOrTrunc, Int(bits), x) }

// SExtOrTrunc sign-extends or truncates x to the given number of bits.
func (b *Builder) SExtOrTrunc(x *Term, bits int) *Term { return b.Make(SExtOrTrunc, Int(bits), x) }

// ZExtOrTruncTo zero-extends or truncates x to the integer sort s, which may be parametric.
func (b *Builder) ZExtOrTruncTo(x *Term, s Sort) *Term { return b.Make(ZExtOrTrunc, s, x) }

// SExtOrTruncTo sign-extends or truncates x to the integer sort s, which may be parametric.
func (b *Builder) SExtOrTruncTo(x *Term, s Sort) *Term { return b.Make(SExtOrTrunc, s, x) }

// Bits reinterprets x as an integer.
func (b *Builder) Bits(x *Term) *Term { return b.Make(Bitcast, Sort{Bits: x.Bits, Width: x.Width}, x) }

// SignBit returns the integer of sort s in which only the most significant bit is set.
func (b *Builder) SignBit(s Sort) *Term {
	if s.IsParametric() {
		return b.Not(b.Apply(LShr, b.Int(s, -1), b.Int(s, 1)))
	}
	return b.Const(ir.SignBit(s.Bits))
}

// IsNegative returns the sign bit of the integer or float x.
func (b *Builder) IsNegative(x *Term) *Term {
	bits := b.Bits(x)
	return b.Apply(SLT, bits, b.Int(bits.Sort, 0))
}

// Neg returns 0 - x.
func (b *Builder) Neg(x *Term) *Term { return b.Apply(Sub, b.Int(x.Sort, 0), x) }

// Compare compares x with y by p, a 4-bit term that encodes an integer [ir.Pred].
func (b *Builder) Compare(p, x, y *Term) *Term {
	if p.IsConst() {
		return b.CompareBy(ir.PredOf(p.Num), x, y)
	}
	less := b.Ite(b.Bit(p, 3), b.Apply(SLT, x, y), b.Apply(ULT, x, y))
	return b.Ite(b.Eq(x, y), b.Bit(p, 0), b.Ite(less, b.Bit(p, 2), b.Bit(p, 1)))
}

// CompareBy compares x with y by the integer predicate p.
func (b *Builder) CompareBy(p ir.Pred, x, y *Term) *Term {
	less := ULT
	if p&ir.Signed != 0 {
		less = SLT
	}
	switch p &^ ir.Signed {
	case 0:
		return b.Bool(false)
	case ir.Equal:
		return b.Eq(x, y)
	case ir.Less:
		return b.Apply(less, x, y)
	case ir.Greater:
		return b.Apply(less, y, x)
	default:
		return b.Not(b.CompareBy(p.Inverse(), x, y))
	}
}

// SwapPredicate returns the predicate that is equivalent to p with the operands swapped.
func (b *Builder) SwapPredicate(p *Term) *Term {
	return b.Ite(b.Eq(b.Bit(p, 1), b.Bit(p, 2)), p, b.Apply(Xor, p, b.Const(ir.NE.Num())))
}

// MinMax returns x if the predicate p holds for x and y, and y otherwise.
func (b *Builder) MinMax(p ir.Pred, x, y *Term) *Term { return b.Ite(b.CompareBy(p, x, y), x, y) }

// UAddOverflows returns the condition that x + y overflows as unsigned.
func (b *Builder) UAddOverflows(x, y *Term) *Term { return b.Apply(ULT, b.Not(y), x) }

// SAddOverflows returns the condition that x + y overflows as signed.
func (b *Builder) SAddOverflows(x, y *Term) *Term {
	return b.Apply(Xor, b.IsNegative(y), b.Apply(SLT, b.Apply(Add, x, y), x))
}

// SSubOverflows returns the condition that x - y overflows as signed.
func (b *Builder) SSubOverflows(x, y *Term) *Term {
	return b.Apply(Xor, b.IsNegative(b.Apply(Sub, x, y)), b.Apply(SLT, x, y))
}

// SignedLimit returns the minimum signed value if x is negative, and the maximum signed value otherwise.
func (b *Builder) SignedLimit(x *Term) *Term {
	minimum := b.SignBit(x.Sort)
	return b.Ite(b.IsNegative(x), minimum, b.Not(minimum))
}

// FunnelShift shifts the concatenation of x and y by n modulo the width. It returns the upper half of a left shift, or
// the lower half of a right shift.
func (b *Builder) FunnelShift(left bool, x, y, n *Term) *Term {
	width := b.WidthOf(x.Sort, x.Sort)
	leftAmount := b.Apply(URem, n, width)
	if !x.IsParametric() && x.Bits&(x.Bits-1) == 0 {
		leftAmount = b.And(n, b.Int(x.Sort, x.Bits-1))
	}
	rightAmount := b.Apply(Sub, width, leftAmount)
	if !left {
		leftAmount, rightAmount = rightAmount, leftAmount
	}
	return b.Or(b.Apply(Shl, x, leftAmount), b.Apply(LShr, y, rightAmount))
}

// FCompare compares the floats x and y by p, a 4-bit term that encodes a floating-point [ir.Pred].
func (b *Builder) FCompare(p, x, y *Term) *Term {
	return b.Or(
		b.And(b.Bit(p, 0), b.Apply(FEqual, x, y)), b.And(b.Bit(p, 1), b.Apply(FLess, y, x)),
		b.And(b.Bit(p, 2), b.Apply(FLess, x, y)), b.And(b.Bit(p, 3), b.Or(b.IsNaN(x), b.IsNaN(y))))
}

// IsNaN returns the condition that the float x is a NaN.
func (b *Builder) IsNaN(x *Term) *Term { return b.Apply(IsNaN, x) }

// IsFloatZero returns the condition that the float x is a zero of either sign.
func (b *Builder) IsFloatZero(x *Term) *Term { return b.Apply(FEqual, x, b.Int(x.Sort, 0)) }

// WithSign returns the float x with its sign bit set to the Boolean negative.
func (b *Builder) WithSign(x, negative *Term) *Term {
	magnitude := b.Apply(FAbs, x)
	return b.Ite(negative, b.Apply(FNeg, magnitude), magnitude)
}

// QuietNaN converts the NaN x to sort s and sets its quiet bit.
func (b *Builder) QuietNaN(x *Term, s Sort) *Term {
	return b.Make(Bitcast, s, b.Or(b.Bits(b.ConvertNaN(x, s)), b.Const(QuietBit(s.Format))))
}

// ConvertNaN converts the NaN x to sort s, keeping its sign and the high bits of its payload.
func (b *Builder) ConvertNaN(x *Term, s Sort) *Term {
	if x.Sort == s {
		return x
	}
	from, to := x.Format.Precision()-1, s.Format.Precision()-1
	payload := b.ZExtOrTrunc(b.Extract(b.Bits(x), max(0, from-to), min(from, to)), s.Bits)
	payload = b.Apply(Shl, payload, b.Int(payload.Sort, max(0, to-from)))
	return b.WithSign(b.Make(Bitcast, s, b.Or(payload, b.Bits(b.Const(Infinity(s.Format))))), b.IsNegative(x))
}

// PropagateNaN returns x or, if x is a NaN, the first NaN among operands with its quiet bit set, as [ir.Num] does.
func (b *Builder) PropagateNaN(x *Term, operands ...*Term) *Term {
	nan := b.Const(DefaultNaN(x.Format))
	for i := len(operands) - 1; i >= 0; i-- {
		nan = b.Ite(b.IsNaN(operands[i]), b.QuietNaN(operands[i], x.Sort), nan)
	}
	return b.Apply(ReplaceNaN, x, nan)
}

// FMinMax returns the minimum or maximum of x and y, with -0 less than +0, or the default NaN if either is a NaN.
func (b *Builder) FMinMax(isMin bool, x, y *Term) *Term {
	selectsX := b.Or(b.Apply(FLess, x, y), b.And(b.Apply(FEqual, x, y), b.IsNegative(x)))
	if !isMin {
		selectsX = b.Not(selectsX)
	}
	return b.Ite(b.Or(b.IsNaN(x), b.IsNaN(y)), b.Const(DefaultNaN(x.Format)), b.Ite(selectsX, x, y))
}
