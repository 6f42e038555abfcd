package reals

import (
	"math/big"

	"github.com/rulegen/rulegen/gen/verify/term"
	"github.com/rulegen/rulegen/ir"
)

const (
	// sqrtPrecision is the number of bits to which an irrational square root is approximated.
	sqrtPrecision = 256
	// The fields of fp128, to which every other format converts exactly.
	quadFractionBits = 112
	quadBias         = 16383
)

// value is a bit pattern, or a nonzero rational number that need not be a float.
type value struct {
	// bits is the value if rational is nil. An integer, a zero, an infinity and a NaN are always bits.
	bits     ir.Num
	rational *big.Rat
	// radius bounds the absolute error of rational, and is nil if there is none.
	radius *big.Rat
}

func (v value) isSpecial() bool {
	const finiteNonZero = ir.NegNormal | ir.NegSubnormal | ir.PosSubnormal | ir.PosNormal
	return v.rational == nil && v.bits.Class().Uint64()&finiteNonZero == 0
}

func (v value) isZero() bool { return v.rational == nil && v.bits.FAbs().IsZero() }

func (v value) isNaN() bool { return v.rational == nil && v.bits.IsNaN() }

func (v value) getRadius() *big.Rat {
	if v.radius == nil {
		return new(big.Rat)
	}
	return v.radius
}

func scaleByPowerOfTwo(x *big.Rat, exponent int) *big.Rat {
	power := new(big.Rat).SetInt(new(big.Int).Lsh(big.NewInt(1), uint(max(exponent, -exponent))))
	if exponent < 0 {
		power.Inv(power)
	}
	return power.Mul(power, x)
}

// decodeFloat returns the integers for which the finite float n is significand * 2^exponent.
func decodeFloat(n ir.Num) (significand *big.Int, exponent int) {
	quad := n.Convert(ir.Quad)
	biased := int(quad.FAbs().ShiftRight(quadFractionBits).Uint64())
	significand = new(big.Int).Set(quad.ZExtOrTrunc(quadFractionBits).Big())
	significand.SetBit(significand, quadFractionBits, uint(min(biased, 1)))
	trailingZeros := significand.TrailingZeroBits()
	significand.Rsh(significand, trailingZeros)
	if n.IsNegative() {
		significand.Neg(significand)
	}
	return significand, max(biased, 1) - quadBias - quadFractionBits + int(trailingZeros)
}

// toRational returns the finite value v.
func (v value) toRational() *big.Rat {
	if v.rational != nil {
		return v.rational
	}
	significand, exponent := decodeFloat(v.bits)
	if significand.Sign() == 0 {
		return new(big.Rat)
	}
	return scaleByPowerOfTwo(new(big.Rat).SetInt(significand), exponent)
}

// toBits returns v, rounded to format if it is a rational number.
func (v value) toBits(format ir.Format) ir.Num {
	if v.rational == nil {
		return v.bits
	}
	mantissa := new(big.Float).SetPrec(quadFractionBits + 1).SetRat(new(big.Rat).Abs(v.rational))
	biased := mantissa.MantExp(mantissa) - 1 + quadBias
	significand, _ := mantissa.SetMantExp(mantissa, quadFractionBits+1-max(0, 1-biased)).Int(nil)
	quad := term.Infinity(ir.Quad)
	if biased <= 2*quadBias {
		// The leading bit of a normal significand adds 1 to the exponent field.
		exponentField := ir.Int(quad.Width(), max(biased, 1)-1).ShiftLeft(quadFractionBits)
		quad = ir.FromBig(quad.Width(), significand).Add(exponentField).WithFormat(ir.Quad)
	}
	if v.rational.Sign() < 0 {
		quad = quad.FNeg()
	}
	return quad.Convert(format)
}

// toRepresentative returns v if it is a zero, an infinity or a NaN, and otherwise 1 with the sign of v. An operation
// with a special operand gives the same result for a value and its representative, unless it adds a zero.
func (v value) toRepresentative(format ir.Format) ir.Num {
	switch {
	case v.isSpecial():
		return v.bits
	case v.rational == nil:
		return ir.FloatOf(format, 1).CopySign(v.bits)
	}
	return ir.FloatOf(format, float64(v.rational.Sign()))
}

// makeValue returns rational with the error radius, or positive zero if that is within the radius.
func makeValue(format ir.Format, rational, radius *big.Rat) value {
	switch {
	case new(big.Rat).Abs(rational).Cmp(radius) <= 0:
		return value{bits: term.Float(format).Num(0)}
	case radius.Sign() == 0:
		return value{rational: rational}
	}
	return value{rational: rational, radius: radius}
}

func negate(x value) value {
	if x.rational == nil {
		return value{bits: x.bits.FNeg()}
	}
	return value{rational: new(big.Rat).Neg(x.rational), radius: x.radius}
}

func add(format ir.Format, x, y value) value {
	switch {
	case x.isZero() && !y.isSpecial():
		return y
	case y.isZero() && !x.isSpecial():
		return x
	case x.isSpecial() || y.isSpecial():
		return value{bits: x.toRepresentative(format).FAdd(y.toRepresentative(format))}
	}
	radius := new(big.Rat).Add(x.getRadius(), y.getRadius())
	return makeValue(format, new(big.Rat).Add(x.toRational(), y.toRational()), radius)
}

// getRelativeRadius returns the relative error of the finite nonzero value v.
func (v value) getRelativeRadius() *big.Rat {
	if v.radius == nil {
		return new(big.Rat)
	}
	return new(big.Rat).Quo(v.radius, new(big.Rat).Abs(v.rational))
}

// withRelativeRadius returns the nonzero rational with the sum of the given relative errors.
func withRelativeRadius(rational, first, second *big.Rat) value {
	radius := new(big.Rat).Add(first, second)
	if radius.Sign() == 0 {
		return value{rational: rational}
	}
	return value{rational: rational, radius: radius.Abs(radius.Mul(radius, rational))}
}

func multiply(format ir.Format, x, y value) value {
	if x.isSpecial() || y.isSpecial() {
		return value{bits: x.toRepresentative(format).FMul(y.toRepresentative(format))}
	}
	product := new(big.Rat).Mul(x.toRational(), y.toRational())
	return withRelativeRadius(product, x.getRelativeRadius(), y.getRelativeRadius())
}

func divide(format ir.Format, x, y value) value {
	if x.isSpecial() || y.isSpecial() {
		return value{bits: x.toRepresentative(format).FDiv(y.toRepresentative(format))}
	}
	quotient := new(big.Rat).Quo(x.toRational(), y.toRational())
	return withRelativeRadius(quotient, x.getRelativeRadius(), y.getRelativeRadius())
}

func squareRoot(format ir.Format, x value) value {
	if sign := x.toRepresentative(format); x.isSpecial() || sign.IsNegative() {
		return value{bits: sign.Sqrt()}
	}
	root := new(big.Float).SetPrec(sqrtPrecision).SetRat(x.toRational())
	rational, _ := root.Sqrt(root).Rat(nil)
	return withRelativeRadius(rational, x.getRelativeRadius(), scaleByPowerOfTwo(big.NewRat(1, 1), 8-sqrtPrecision))
}

// compare returns a float that is negative, zero or positive as x is less than, equal to or greater than y, or a NaN.
func compare(format ir.Format, x, y value) ir.Num {
	if x.isSpecial() && y.isSpecial() && !x.isNaN() && x.bits.Eq(y.bits) {
		return term.Float(format).Num(0) // the difference of equal infinities would be a NaN
	}
	return add(format, x, negate(y)).toRepresentative(format)
}

// isIdentical reports whether x and y are both NaNs, or are equal and have the same sign.
func isIdentical(format ir.Format, x, y value) bool {
	if x.rational == nil && y.rational == nil {
		return x.bits.Eq(y.bits) || x.isNaN() && y.isNaN()
	}
	return compare(format, x, y).FAbs().IsZero()
}
