package ir

import (
	"math"
	"math/big"
	"math/bits"
)

// This file holds the arithmetic on floats. Each result is rounded once, to nearest with ties to even. A NaN result is
// the first NaN operand made quiet, or else the positive default NaN.
//
// The formats below Double compute in float64: with more than twice their precision, rounding twice is the same as
// rounding once for every operation but FMA.

// intermediatePrecision is the precision of intermediate results in X87 and Quad, which are truncated, not rounded.
const intermediatePrecision = 128

// propagateNaN returns the first NaN among operands, quieted, or the default NaN if there is none.
func propagateNaN(operands ...Num) Num {
	for _, n := range operands {
		if n.IsNaN() {
			return n.convertNaN(n.format)
		}
	}
	return operands[0].format.encodeDefaultNaN()
}

// approximateFloat64 returns the exact value of a if its format fits a float64. Otherwise it preserves only the class
// (zero, infinity, NaN or signed finite), which determines whether the result of an operation is a NaN.
func (a Num) approximateFloat64() float64 {
	if a.format.fitsFloat64() {
		return a.Float64()
	}
	inf := math.Inf(1)
	return [ClassBits]float64{math.NaN(), math.NaN(), -inf, -1, -1, 0, 0, 1, 1, inf}[bits.TrailingZeros64(a.classBit())]
}

// roundArithmetic returns the rounded result of a binary operation on a and b. approximation is its result on their
// approximateFloat64 values, and wide computes it for the formats that do not fit a float64.
func (a Num) roundArithmetic(b Num, approximation float64, wide func(z, x, y *big.Float) *big.Float) Num {
	switch {
	case math.IsNaN(approximation):
		return propagateNaN(a, b)
	case a.format.fitsFloat64():
		return FloatOf(a.format, approximation)
	}
	return a.format.computeWide(wide, a.toBigFloat(), b.toBigFloat())
}

func (f Format) computeWide(op func(z, x, y *big.Float) *big.Float, x, y *big.Float) Num {
	z := op(new(big.Float).SetPrec(intermediatePrecision).SetMode(big.ToZero), x, y)
	return f.roundBigFloat(z, z.Acc() != big.Exact)
}

// FAdd is the sum of floats.
func (a Num) FAdd(b Num) Num {
	return a.roundArithmetic(b, a.approximateFloat64()+b.approximateFloat64(), (*big.Float).Add)
}

// FSub is the difference of floats.
func (a Num) FSub(b Num) Num {
	return a.roundArithmetic(b, a.approximateFloat64()-b.approximateFloat64(), (*big.Float).Sub)
}

// FMul is the product of floats.
func (a Num) FMul(b Num) Num {
	return a.roundArithmetic(b, a.approximateFloat64()*b.approximateFloat64(), (*big.Float).Mul)
}

// FDiv is the quotient of floats.
func (a Num) FDiv(b Num) Num {
	return a.roundArithmetic(b, a.approximateFloat64()/b.approximateFloat64(), (*big.Float).Quo)
}

// FRem is the remainder of a quotient rounded toward zero. It has a's sign.
func (a Num) FRem(b Num) Num {
	return a.roundArithmetic(b, math.Mod(a.approximateFloat64(), b.approximateFloat64()), computeRemainder)
}

func computeRemainder(z, x, y *big.Float) *big.Float {
	if y.IsInf() {
		return z.Set(x)
	}
	unit := min(x.MantExp(nil), y.MantExp(nil)) - intermediatePrecision
	n, _ := new(big.Float).SetMantExp(x, -unit).Int(nil)
	d, _ := new(big.Float).SetMantExp(y, -unit).Int(nil)
	z.SetInt(n.Mod(n.Abs(n), d))
	if x.Signbit() {
		z.Neg(z)
	}
	return z.SetMantExp(z, unit)
}

// FMA is a*b + c.
func (a Num) FMA(b, c Num) Num {
	x := a.approximateFloat64()
	y := b.approximateFloat64()
	z := c.approximateFloat64()
	sum := math.FMA(x, y, z)
	switch {
	case math.IsNaN(sum):
		return propagateNaN(a, b, c)
	case !a.format.fitsFloat64():
		product := new(big.Float).SetPrec(2*intermediatePrecision).Mul(a.toBigFloat(), b.toBigFloat())
		return a.format.computeWide((*big.Float).Add, product, c.toBigFloat())
	case a.format != Double && !math.IsInf(sum, 0) && math.Float64bits(sum)&1 == 0:
		// The product is exact, so Knuth's two-sum gives the rounding error. Rounding to odd keeps it as a sticky bit.
		roundedAddend := sum - x*y
		if roundingError := (x*y - (sum - roundedAddend)) + (z - roundedAddend); roundingError != 0 {
			sum = math.Nextafter(sum, math.Copysign(math.Inf(1), roundingError))
		}
	}
	return FloatOf(a.format, sum)
}

// Sqrt is the square root of a float.
func (a Num) Sqrt() Num {
	root := math.Sqrt(a.approximateFloat64())
	switch {
	case math.IsNaN(root):
		return propagateNaN(a)
	case a.format.fitsFloat64():
		return FloatOf(a.format, root)
	case root != 1:
		return a // a zero or infinity
	}
	x := a.toBigFloat()
	unit := x.MantExp(nil)/2 - intermediatePrecision
	square, _ := x.SetMantExp(x, -2*unit).Int(nil)
	n := new(big.Int).Sqrt(square)
	z := new(big.Float).SetInt(n)
	return a.format.roundBigFloat(z.SetMantExp(z, unit), n.Mul(n, n).Cmp(square) != 0)
}

// FNeg flips the sign of a float.
func (a Num) FNeg() Num { return a.withSign(!a.IsNegative()) }

// FAbs clears the sign of a float.
func (a Num) FAbs() Num { return a.withSign(false) }

// CopySign is the float a with the sign of b.
func (a Num) CopySign(b Num) Num { return a.withSign(b.IsNegative()) }

// FCompare evaluates the float predicate p, encoded by [Pred.Num], on a and b.
func FCompare(p, a, b Num) bool { return PredOf(p)&a.compareFloat(b) != 0 }

func (a Num) compareFloat(b Num) Pred {
	x, y := a.approximateFloat64(), b.approximateFloat64()
	if x == y && !a.format.fitsFloat64() {
		x, y = float64(a.toBigFloat().Cmp(b.toBigFloat())), 0
	}
	switch {
	case x < y:
		return Less
	case x > y:
		return Greater
	case x == y:
		return Equal
	}
	return Unordered
}

// Minimum is the lesser float, with -0 below +0, or a NaN if either is one.
func (a Num) Minimum(b Num) Num { return a.selectMinOrMax(b, Less) }

// Maximum is the greater float, with -0 below +0, or a NaN if either is one.
func (a Num) Maximum(b Num) Num { return a.selectMinOrMax(b, Greater) }

// MinNum is Minimum, but prefers a number to a quiet NaN.
func (a Num) MinNum(b Num) Num { return a.replaceQuietNaN(b).Minimum(b.replaceQuietNaN(a)) }

// MaxNum is Maximum, but prefers a number to a quiet NaN.
func (a Num) MaxNum(b Num) Num { return a.replaceQuietNaN(b).Maximum(b.replaceQuietNaN(a)) }

func (a Num) replaceQuietNaN(b Num) Num {
	return selectNum(a.IsNaN() && a.classBit() == QuietNaN && !b.IsNaN(), b, a)
}

func (a Num) selectMinOrMax(b Num, expected Pred) Num {
	order := a.compareFloat(b)
	if order == Unordered {
		return propagateNaN(a, b)
	}
	return selectNum(order == expected || order == Equal && a.IsNegative() == (expected == Less), a, b)
}

// Floor rounds a toward negative infinity, to an integral value.
func (a Num) Floor() Num { return a.roundToIntegral(math.Floor) }

// Ceil rounds a toward positive infinity, to an integral value.
func (a Num) Ceil() Num { return a.roundToIntegral(math.Ceil) }

// FTrunc rounds a toward zero, to an integral value.
func (a Num) FTrunc() Num { return a.roundToIntegral(math.Trunc) }

// Round rounds a to the nearest integral value, with ties away from zero.
func (a Num) Round() Num { return a.roundToIntegral(math.Round) }

// RoundEven rounds a to the nearest integral value, with ties to even.
func (a Num) RoundEven() Num { return a.roundToIntegral(math.RoundToEven) }

func (a Num) roundToIntegral(round func(float64) float64) Num {
	switch v := a.approximateFloat64(); {
	case math.IsNaN(v):
		return propagateNaN(a)
	case a.format.fitsFloat64():
		return FloatOf(a.format, round(v))
	case math.IsInf(v, 0):
		return a
	}
	return a.format.roundBigFloat(new(big.Float).SetInt(roundMagnitude(a.toBigFloat(), false, round)), false).
		CopySign(a)
}

// Convert rounds a float to another format.
func (a Num) Convert(to Format) Num {
	switch {
	case a.IsNaN():
		return a.convertNaN(to)
	case a.format.fitsFloat64():
		return FloatOf(to, a.Float64())
	}
	return to.roundBigFloat(a.toBigFloat(), false)
}

// truncateMagnitude returns the integer part of |a| at a sufficient width. ok is false for a NaN or infinity.
func (a Num) truncateMagnitude() (magnitude Num, ok bool) {
	switch v := math.Abs(a.approximateFloat64()); {
	case math.IsNaN(v) || math.IsInf(v, 0):
		return Num{}, false
	case a.format.fitsFloat64() && v < 1<<64:
		return Uint(64, uint64(v)), true
	}
	integral, _ := a.FAbs().toBigFloat().Int(nil)
	return FromBig(integral.BitLen()+1, integral), true
}

// ToInt truncates the float a toward zero, modulo 2^width. It returns 0 for a NaN or infinity.
func (a Num) ToInt(width int) Num {
	magnitude, _ := a.truncateMagnitude()
	return selectNum(a.IsNegative(), magnitude.ZExtOrTrunc(width).Neg(), magnitude.ZExtOrTrunc(width))
}

// FitsSigned reports whether the integer part of the float a fits a signed integer of width bits.
func (a Num) FitsSigned(width int) bool {
	magnitude, ok := a.truncateMagnitude()
	length := magnitude.Width() - magnitude.LeadingZeros()
	return ok && (length < width || length == width && a.IsNegative() && magnitude.OnesCount() == 1)
}

// FitsUnsigned reports whether the integer part of the float a fits an unsigned integer of width bits.
func (a Num) FitsUnsigned(width int) bool {
	magnitude, ok := a.truncateMagnitude()
	return ok && (magnitude.IsZero() || !a.IsNegative() && magnitude.Width()-magnitude.LeadingZeros() <= width)
}

// SignedToFloat rounds a signed integer to a format.
func (a Num) SignedToFloat(f Format) Num { return a.Abs().UnsignedToFloat(f).withSign(a.IsNegative()) }

// UnsignedToFloat rounds an unsigned integer to a format.
func (a Num) UnsignedToFloat(f Format) Num {
	if a.big == nil && (f == Double || a.lo < 1<<53) {
		return FloatOf(f, float64(a.lo))
	}
	return f.roundBigFloat(new(big.Float).SetInt(a.Big()), false)
}
