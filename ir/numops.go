package ir

// This file holds the integer operations that are derived from those of num.go.

// ULE is unsigned a <= b.
func (a Num) ULE(b Num) bool { return !b.ULT(a) }

// SLE is signed a <= b.
func (a Num) SLE(b Num) bool { return !b.SLT(a) }

// Abs returns the absolute value of a. The minimum signed integer maps to itself.
func (a Num) Abs() Num { return selectNum(a.IsNegative(), a.Neg(), a) }

// UMin is the unsigned minimum.
func (a Num) UMin(b Num) Num { return selectNum(a.ULT(b), a, b) }

// UMax is the unsigned maximum.
func (a Num) UMax(b Num) Num { return selectNum(a.ULT(b), b, a) }

// SMin is the signed minimum.
func (a Num) SMin(b Num) Num { return selectNum(a.SLT(b), a, b) }

// SMax is the signed maximum.
func (a Num) SMax(b Num) Num { return selectNum(a.SLT(b), b, a) }

func selectNum(c bool, a, b Num) Num {
	if c {
		return a
	}
	return b
}

// PopCount is OnesCount at a's width.
func (a Num) PopCount() Num { return Int(a.Width(), a.OnesCount()) }

// Clz is LeadingZeros at a's width.
func (a Num) Clz() Num { return Int(a.Width(), a.LeadingZeros()) }

// Ctz is TrailingZeros at a's width.
func (a Num) Ctz() Num { return Int(a.Width(), a.TrailingZeros()) }

// ByteSwap reverses the bytes of a. It returns a unchanged if the width is not a multiple of 8.
func (a Num) ByteSwap() Num {
	if a.width%8 != 0 {
		return a
	}
	return a.reverseChunks(8)
}

// BitReverse reverses the bits.
func (a Num) BitReverse() Num { return a.reverseChunks(1) }

func (a Num) reverseChunks(step int) Num {
	out, mask := Uint(a.Width(), 0), LowBits(a.Width(), step)
	for at := 0; at < a.Width(); at += step {
		out = out.ShiftLeft(step).Or(a.ShiftRight(at).And(mask))
	}
	return out
}

// FunnelLeft is the upper half of a:b shifted left by n modulo the width.
func (a Num) FunnelLeft(b, n Num) Num {
	k := n.URem(Int(a.Width(), a.Width())).LimitedValue(a.Width())
	return a.ShiftLeft(k).Or(b.ShiftRight(a.Width() - k))
}

// FunnelRight is the lower half of a:b shifted right by n modulo the width.
func (a Num) FunnelRight(b, n Num) Num {
	k := n.URem(Int(a.Width(), a.Width())).LimitedValue(a.Width())
	return a.ShiftLeft(a.Width() - k).Or(b.ShiftRight(k))
}

// UAddOverflows reports whether the unsigned sum wraps.
func (a Num) UAddOverflows(b Num) bool { return a.Add(b).ULT(a) }

// SAddOverflows reports whether the signed sum wraps.
func (a Num) SAddOverflows(b Num) bool {
	return a.IsNegative() == b.IsNegative() && a.Add(b).IsNegative() != a.IsNegative()
}

// SSubOverflows reports whether the signed difference wraps.
func (a Num) SSubOverflows(b Num) bool {
	return a.IsNegative() != b.IsNegative() && a.Sub(b).IsNegative() != a.IsNegative()
}

// UMulOverflows reports whether the unsigned product wraps.
func (a Num) UMulOverflows(b Num) bool {
	return a.LeadingZeros()+b.LeadingZeros() < a.Width() && !a.Mul(b).UDiv(a).Eq(b)
}

// SMulOverflows reports whether the signed product wraps.
func (a Num) SMulOverflows(b Num) bool {
	if a.Abs().UMulOverflows(b.Abs()) {
		return true
	}
	size := a.Abs().Mul(b.Abs())
	return size.IsNegative() && (a.IsNegative() == b.IsNegative() || size.OnesCount() != 1)
}

// UAddSat is the unsigned sum, clamped.
func (a Num) UAddSat(b Num) Num { return a.UMin(b.Not()).Add(b) }

// USubSat is the unsigned difference, clamped.
func (a Num) USubSat(b Num) Num { return a.UMax(b).Sub(b) }

// SAddSat is the signed sum, clamped.
func (a Num) SAddSat(b Num) Num { return selectNum(a.SAddOverflows(b), a.saturationLimit(), a.Add(b)) }

// SSubSat is the signed difference, clamped.
func (a Num) SSubSat(b Num) Num { return selectNum(a.SSubOverflows(b), a.saturationLimit(), a.Sub(b)) }

// saturationLimit returns the minimum signed integer if a is negative, and the maximum otherwise.
func (a Num) saturationLimit() Num {
	least := SignBit(a.Width())
	return selectNum(a.IsNegative(), least, least.Not())
}
