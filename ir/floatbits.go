package ir

import (
	"math"
	"math/big"
)

// This file implements the encodings of floats: classification, decoding and rounding.

// The classes of float, as the bits of [Num.Class] and of llvm.is.fpclass.
const (
	SignalingNaN = 1 << iota
	QuietNaN
	NegInf
	NegNormal
	NegSubnormal
	NegZero
	PosZero
	PosSubnormal
	PosNormal
	PosInf

	// ClassBits is the width of a set of classes.
	ClassBits = iota
)

// fitsFloat64 reports whether a float64 holds every number of the format.
func (f Format) fitsFloat64() bool { return f != X87 && f != Quad }

// fractionBits is the width of the field below the exponent, which in X87 includes the leading one.
func (f Format) fractionBits() int { return f.Bits() - 1 - f.ExponentBits() }

// maxExponentField is the exponent field of infinities and NaNs.
func (f Format) maxExponentField() int { return 1<<f.ExponentBits() - 1 }

// minSubnormalExponent is the base-2 logarithm of the least positive number.
func (f Format) minSubnormalExponent() int { return 2 - f.maxExponentField()/2 - f.Precision() }

// encodeFloat encodes a float from its exponent field and its significand, with or without the leading one.
func (f Format) encodeFloat(negative bool, exponent int, significand Num) Num {
	w := f.Bits()
	n := significand.ZExtOrTrunc(w).And(LowBits(w, f.Precision()-1)).Or(Int(w, exponent).ShiftLeft(f.fractionBits()))
	if f == X87 && exponent != 0 {
		n = n.Or(Uint(w, 1<<63))
	}
	return n.WithFormat(f).withSign(negative)
}

func (f Format) encodeInfinity(negative bool) Num {
	return f.encodeFloat(negative, f.maxExponentField(), Num{})
}

func (f Format) encodeQuietNaN(negative bool, payload Num) Num {
	return f.encodeFloat(
		negative,
		f.maxExponentField(),
		payload.ZExtOrTrunc(f.Bits()).Or(Uint(f.Bits(), 1).ShiftLeft(f.Precision()-2)),
	)
}

func (f Format) encodeDefaultNaN() Num { return f.encodeQuietNaN(false, Num{}) }

func (a Num) withSign(negative bool) Num {
	if a.IsNegative() == negative {
		return a
	}
	return a.Xor(SignBit(a.Width())).WithFormat(a.format)
}

func (a Num) exponentField() int {
	return int(a.ShiftRight(a.format.fractionBits()).Uint64()) & a.format.maxExponentField()
}

// fractionField is the significand without its leading digit.
func (a Num) fractionField() Num { return a.ZExtOrTrunc(a.format.Precision() - 1) }

func (a Num) classBit() uint64 {
	f, exponent := a.format, a.exponentField()
	steps := 2 // the distance in class bits from the zero of the same sign
	switch {
	case f == X87 && a.Bit(63) != (exponent != 0):
		if exponent != 0 {
			return a.classifyNaN() // the hardware rejects an unnormal number as it does a NaN
		}
	case exponent == f.maxExponentField() && !a.fractionField().IsZero():
		return a.classifyNaN()
	case exponent == f.maxExponentField():
		steps = 3
	case exponent == 0 && a.fractionField().IsZero():
		steps = 0
	case exponent == 0:
		steps = 1
	}
	if a.IsNegative() {
		return NegZero >> steps
	}
	return PosZero << steps
}

func (a Num) classifyNaN() uint64 {
	if a.Bit(a.format.Precision() - 2) {
		return QuietNaN
	}
	return SignalingNaN
}

// Class is the one bit of [ClassBits] that llvm.is.fpclass tests for the float.
func (a Num) Class() Num { return Uint(ClassBits, a.classBit()) }

// IsNaN reports whether the float is a NaN.
func (a Num) IsNaN() bool {
	if f := a.format; a.big == nil {
		return a.lo&lowMask(f.Bits()-1) > uint64(f.maxExponentField())<<f.fractionBits()
	}
	return a.classBit()&(SignalingNaN|QuietNaN) != 0
}

// convertNaN quiets a NaN and keeps its sign and the top of its payload.
func (a Num) convertNaN(to Format) Num {
	payload := a.fractionField().ZExtOrTrunc(max(a.Width(), to.Bits()))
	by := to.Precision() - a.format.Precision()
	return to.encodeQuietNaN(a.IsNegative(), payload.ShiftLeft(max(by, 0)).ShiftRight(max(-by, 0)))
}

// Float64 is the nearest float64, which is exact for the formats up to Double.
func (a Num) Float64() float64 {
	f := a.format
	switch {
	case f == Double:
		return math.Float64frombits(a.lo)
	case !f.fitsFloat64() || a.IsNaN():
		return a.Convert(Double).Float64()
	case f == Single:
		return float64(math.Float32frombits(uint32(a.lo)))
	}
	fractionBits := f.fractionBits()
	exponent, significand := int(a.lo>>fractionBits)&f.maxExponentField(), a.lo&lowMask(fractionBits)
	v := math.Inf(1)
	if exponent != f.maxExponentField() {
		if exponent != 0 {
			exponent, significand = exponent-1, significand|1<<fractionBits
		}
		v = float64(int64(significand)) * math.Float64frombits(uint64(1023+exponent+f.minSubnormalExponent())<<52)
	}
	if a.IsNegative() {
		return -v
	}
	return v
}

// FloatOf rounds v to a format.
func FloatOf(f Format, v float64) Num {
	switch {
	case f == Double:
		return Num{lo: math.Float64bits(v), width: 64, format: f}
	case math.IsNaN(v):
		return FloatOf(Double, v).convertNaN(f)
	case !f.fitsFloat64():
		return f.roundBigFloat(big.NewFloat(v), false)
	}
	raw, fractionBits := math.Float64bits(v), f.fractionBits()
	last := int(raw>>52&0x7ff) - 1075 // the exponent of the least significant bit of v
	unit := max(last+52-fractionBits, f.minSubnormalExponent())
	// A significand that is shifted out completely, as for float64 zeros and subnormals, rounds to zero.
	significand, drop := raw&lowMask(52)|1<<52, uint(min(unit-last, 55))
	significand = (significand + 1<<(drop-1) - 1 + significand>>drop&1) >> drop
	// The leading one, and any carry out of it, add to the exponent field.
	magnitude := min(
		uint64(unit-f.minSubnormalExponent())<<fractionBits+significand,
		uint64(f.maxExponentField())<<fractionBits,
	)
	return Num{lo: raw>>63<<(f.Bits()-1) | magnitude, width: int32(f.Bits()), format: f}
}

// toBigFloat returns the exact value of a, which must not be a NaN.
func (a Num) toBigFloat() *big.Float {
	f, exponent := a.format, a.exponentField()
	if exponent == f.maxExponentField() {
		return new(big.Float).SetInf(a.IsNegative())
	}
	significand := a.ZExtOrTrunc(f.fractionBits()).Big()
	if exponent != 0 {
		exponent, significand = exponent-1, new(big.Int).SetBit(significand, f.Precision()-1, 1)
	}
	x := new(big.Float).SetInt(significand)
	if a.IsNegative() {
		x.Neg(x)
	}
	return x.SetMantExp(x, exponent+f.minSubnormalExponent())
}

// roundBigFloat rounds x to format f. If inexact is set, the true magnitude exceeds |x| by less than one ulp of x,
// which is smaller than one ulp of f.
func (f Format) roundBigFloat(x *big.Float, inexact bool) Num {
	switch {
	case x.IsInf():
		return f.encodeInfinity(x.Signbit())
	case x.Sign() == 0:
		return f.encodeFloat(x.Signbit(), 0, Num{})
	}
	unit := max(x.MantExp(nil)-f.Precision(), f.minSubnormalExponent())
	significand := roundMagnitude(new(big.Float).SetMantExp(x, -unit), inexact, math.RoundToEven)
	exponent := unit - f.minSubnormalExponent() + int(new(big.Int).Rsh(significand, uint(f.Precision()-1)).Int64())
	if exponent >= f.maxExponentField() {
		return f.encodeInfinity(x.Signbit())
	}
	return f.encodeFloat(x.Signbit(), exponent, FromBig(f.Bits(), significand))
}

// roundMagnitude returns the magnitude of the finite x after rounding to an integer. round is applied to a small
// float64 with the same sign and parity as x, and a fraction on the same side of one half.
func roundMagnitude(x *big.Float, inexact bool, round func(float64) float64) *big.Int {
	magnitude := new(big.Float).Abs(x)
	integral, _ := magnitude.Int(nil)
	magnitude.Sub(magnitude, new(big.Float).SetInt(integral))
	parity, rest := float64(integral.Bit(0)), 0.0
	switch side := magnitude.Cmp(big.NewFloat(0.5)); {
	case side == 0 && inexact:
		rest = 0.75
	case magnitude.Sign() != 0:
		rest = 0.5 + 0.25*float64(side)
	}
	step := math.Abs(round(float64(x.Sign())*(parity+rest))) - parity
	return integral.Add(integral, big.NewInt(int64(step)))
}
