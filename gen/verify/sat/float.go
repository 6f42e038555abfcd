package sat

import (
	"math/bits"
	"slices"

	"github.com/rulegen/rulegen/gen/verify/term"
	"github.com/rulegen/rulegen/ir"
)

// blastFloat translates a floating-point operation that only manipulates or compares bits.
func (c *circuit) blastFloat(op term.Op, format ir.Format, x, y vector) vector {
	magnitude := x[:len(x)-1]
	switch op {
	case term.FNeg:
		return slices.Concat(magnitude, vector{x.signBit().not()})
	case term.FAbs:
		return magnitude.resize(len(x), falseLiteral)
	case term.IsNaN:
		return vector{c.isNaN(format, x)}
	case term.Class:
		return c.classifyFloat(format, x)
	case term.ReplaceNaN:
		return c.muxVectors(c.and(c.isNaN(format, x), c.isNaN(format, y)), y, x)
	default:
		return c.compareFloats(op, format, x, y)
	}
}

// compareFloats translates op, which is FEqual or FLess.
func (c *circuit) compareFloats(op term.Op, format ir.Format, x, y vector) vector {
	isOrdered := c.or(c.isNaN(format, x), c.isNaN(format, y)).not()
	xExponent, xFraction := c.splitFloat(format, x)
	yExponent, yFraction := c.splitFloat(format, y)
	magnitude, otherMagnitude := slices.Concat(xFraction, xExponent), slices.Concat(yFraction, yExponent)
	areZeros := c.or(c.isNonZero(magnitude), c.isNonZero(otherMagnitude)).not()
	if op == term.FEqual {
		isSameSign := c.xor(x.signBit(), y.signBit()).not()
		return vector{c.and(isOrdered, c.or(areZeros, c.and(isSameSign, c.isEqual(magnitude, otherMagnitude))))}
	}
	isLess := c.mux(x.signBit(),
		c.or(y.signBit().not(), c.isUnsignedLess(otherMagnitude, magnitude)),
		c.and(y.signBit().not(), c.isUnsignedLess(magnitude, otherMagnitude)))
	return vector{c.and(isOrdered, c.and(areZeros.not(), isLess))}
}

// splitFloat returns the exponent and fraction fields of x, as they would be in an IEEE interchange format.
func (c *circuit) splitFloat(format ir.Format, x vector) (exponent, fraction vector) {
	fraction, exponent = x[:format.Precision()-1], x[len(x)-1-format.ExponentBits():len(x)-1]
	if format != ir.X87 {
		return exponent, fraction
	}
	// If the explicit integer bit contradicts the exponent, x is a NaN (unnormal) or has exponent 1 (pseudo-denormal).
	integerBit, hasExponent := x[len(fraction)], c.isNonZero(exponent)
	isUnnormal := c.and(hasExponent, integerBit.not())
	exponent = c.muxVectors(isUnnormal, intVector(len(exponent), -1), exponent)
	exponent[0] = c.or(exponent[0], c.and(hasExponent.not(), integerBit))
	return exponent, slices.Concat(vector{c.or(fraction[0], isUnnormal)}, fraction[1:])
}

func (c *circuit) isNaN(format ir.Format, x vector) literal {
	exponent, fraction := c.splitFloat(format, x)
	return c.and(c.isNonZero(exponent.not()).not(), c.isNonZero(fraction))
}

// classifyFloat returns the one-hot class of x, as [ir.Num.Class] does.
func (c *circuit) classifyFloat(format ir.Format, x vector) vector {
	exponent, fraction := c.splitFloat(format, x)
	isMaxExponent, isMinExponent := c.isNonZero(exponent.not()).not(), c.isNonZero(exponent).not()
	hasFraction := c.isNonZero(fraction)
	result := make(vector, ir.ClassBits)
	setClasses := func(condition, selector literal, ifSet, ifClear uint) {
		result[bits.TrailingZeros(ifSet)] = c.and(condition, selector)
		result[bits.TrailingZeros(ifClear)] = c.and(condition, selector.not())
	}
	setClasses(c.isNaN(format, x), fraction.signBit(), ir.QuietNaN, ir.SignalingNaN)
	setClasses(c.and(isMaxExponent, hasFraction.not()), x.signBit(), ir.NegInf, ir.PosInf)
	setClasses(c.or(isMaxExponent, isMinExponent).not(), x.signBit(), ir.NegNormal, ir.PosNormal)
	setClasses(c.and(isMinExponent, hasFraction), x.signBit(), ir.NegSubnormal, ir.PosSubnormal)
	setClasses(c.and(isMinExponent, hasFraction.not()), x.signBit(), ir.NegZero, ir.PosZero)
	return result
}
