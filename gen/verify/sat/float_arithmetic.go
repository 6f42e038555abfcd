package sat

import (
	"math/bits"
	"slices"

	"github.com/rulegen/rulegen/gen/verify/term"
	"github.com/rulegen/rulegen/ir"
)

// exponentBits is the width of a signed exponent, which holds the sum of any two exponents of fp128.
const exponentBits = 18

// unpackedFloat is a NaN, an infinity, or the number significand * 2^exponent. The significand need not be normalized.
type unpackedFloat struct {
	isNaN, isInfinite, isNegative literal
	significand, exponent         vector
}

func getBias(format ir.Format) int { return 1<<(format.ExponentBits()-1) - 1 }

func (c *circuit) addInt(x vector, n int) vector { return c.add(x, intVector(len(x), n)) }

func (c *circuit) unpackFloat(format ir.Format, x vector) unpackedFloat {
	exponent, fraction := c.splitFloat(format, x)
	isNormal, isNaN := c.isNonZero(exponent), c.isNaN(format, x)
	biased := slices.Concat(vector{c.or(exponent[0], isNormal.not())}, exponent[1:])
	return unpackedFloat{
		isNaN:       isNaN,
		isInfinite:  c.and(c.isNonZero(exponent.not()).not(), isNaN.not()),
		isNegative:  x.signBit(),
		significand: slices.Concat(fraction, vector{isNormal}),
		exponent:    c.addInt(biased.resize(exponentBits, falseLiteral), -getBias(format)-len(fraction)),
	}
}

// shiftRightSticky shifts x right by the unsigned amount, and ors the bits that it shifts out into bit 0.
func (c *circuit) shiftRightSticky(x, amount vector) vector {
	stageCount := min(bits.Len(uint(len(x)-1)), len(amount))
	shiftBy := func(count int) vector {
		return slices.Concat(vector{c.isNonZero(x[:count+1])}, x[count+1:]).resize(len(x), falseLiteral)
	}
	for stage := range stageCount {
		x = c.muxVectors(amount[stage], shiftBy(1<<stage), x)
	}
	return c.muxVectors(c.isNonZero(amount[stageCount:]), shiftBy(len(x)-1), x)
}

// packFloat rounds x to the nearest float of format, with ties to even. A NaN becomes the default NaN.
func (c *circuit) packFloat(format ir.Format, x unpackedFloat) vector {
	precision, isNonZero := format.Precision(), c.isNonZero(x.significand)
	significand := slices.Concat(make(vector, max(0, precision+2-len(x.significand))), x.significand)
	leadingZeros := intVector(exponentBits, 0)
	for stage := bits.Len(uint(len(x.significand)-1)) - 1; stage >= 0; stage-- {
		kept := len(significand) - 1<<stage
		leadingZeros[stage] = c.isNonZero(significand[kept:]).not()
		significand = c.muxVectors(
			leadingZeros[stage],
			slices.Concat(make(vector, 1<<stage), significand[:kept]),
			significand,
		)
	}
	// The leading bit of a normal significand adds 1 to the exponent field.
	field := c.subtract(c.addInt(x.exponent, len(x.significand)-2+getBias(format)), leadingZeros)
	isSubnormal := field.signBit()
	significand = c.shiftRightSticky(
		significand,
		c.muxVectors(isSubnormal, c.negateIf(trueLiteral, field), intVector(len(field), 0)),
	)
	field = c.muxVectors(c.or(isSubnormal, isNonZero.not()), intVector(len(field), 0), field)

	dropped := len(significand) - precision
	roundsUp := c.and(significand[dropped-1], c.or(c.isNonZero(significand[:dropped-1]), significand[dropped]))
	magnitude := slices.Concat(make(vector, precision-1), field[:format.ExponentBits()])
	magnitude = c.addWithCarry(magnitude, significand[dropped:].resize(len(magnitude), falseLiteral), roundsUp)
	overflows := c.isUnsignedLess(intVector(len(field), 2*getBias(format)-1), field)
	infinity := make(vector, precision-1).resize(len(magnitude), trueLiteral)
	magnitude = c.muxVectors(c.or(x.isInfinite, overflows), infinity, magnitude)

	fraction, exponent := magnitude[:precision-1], magnitude[precision-1:]
	if format == ir.X87 {
		fraction = slices.Concat(fraction, vector{c.isNonZero(exponent)})
	}
	return c.muxVectors(
		x.isNaN,
		constVector(term.DefaultNaN(format)),
		slices.Concat(fraction, exponent, vector{x.isNegative}),
	)
}

func (c *circuit) addFloats(x, y unpackedFloat) unpackedFloat {
	const guardBits = 3
	magnitude := func(f unpackedFloat) vector { return slices.Concat(f.significand, f.exponent) }
	isSwapped := c.isSignedLess(magnitude(x), magnitude(y))
	widen := func(first, second unpackedFloat) vector {
		significand := c.muxVectors(isSwapped, second.significand, first.significand)
		return slices.Concat(make(vector, guardBits), significand, vector{falseLiteral})
	}
	exponent := c.muxVectors(isSwapped, y.exponent, x.exponent)
	smaller := c.shiftRightSticky(widen(y, x), c.subtract(exponent, c.muxVectors(isSwapped, x.exponent, y.exponent)))
	subtracts := c.xor(x.isNegative, y.isNegative)
	sum := c.addWithCarry(widen(x, y), c.muxVectors(subtracts, smaller.not(), smaller), subtracts)
	cancels := c.and(subtracts, c.isNonZero(sum).not())
	return unpackedFloat{
		isNaN:       c.or(c.or(x.isNaN, y.isNaN), c.and(subtracts, c.and(x.isInfinite, y.isInfinite))),
		isInfinite:  c.or(x.isInfinite, y.isInfinite),
		isNegative:  c.and(cancels.not(), c.mux(isSwapped, y.isNegative, x.isNegative)),
		significand: sum,
		exponent:    c.addInt(exponent, -guardBits),
	}
}

func (c *circuit) multiplyFloats(x, y unpackedFloat) unpackedFloat {
	width := 2 * len(x.significand)
	product := c.multiply(x.significand.resize(width, falseLiteral), y.significand.resize(width, falseLiteral))
	isInfinite := c.or(x.isInfinite, y.isInfinite)
	isZero := c.and(c.isNonZero(x.significand), c.isNonZero(y.significand)).not()
	return unpackedFloat{
		isNaN:       c.or(c.or(x.isNaN, y.isNaN), c.and(isInfinite, isZero)),
		isInfinite:  isInfinite,
		isNegative:  c.xor(x.isNegative, y.isNegative),
		significand: product,
		exponent:    c.add(x.exponent, y.exponent),
	}
}

// roundToInteger applies op, which is Floor, Ceil, FTrunc, Round or RoundEven. The result has an exponent of at least
// 0.
func (c *circuit) roundToInteger(op term.Op, x unpackedFloat) unpackedFloat {
	hasFraction, zero := x.exponent.signBit(), intVector(exponentBits, 0)
	amount := c.muxVectors(hasFraction, c.negateIf(trueLiteral, x.exponent), zero)
	shifted := c.shiftRightSticky(slices.Concat(make(vector, 2), x.significand), amount)
	sticky := shifted[0]
	half := shifted[1]
	whole := shifted[2:]
	roundsUp := falseLiteral
	switch op {
	case term.Floor:
		roundsUp = c.and(x.isNegative, c.or(half, sticky))
	case term.Ceil:
		roundsUp = c.and(x.isNegative.not(), c.or(half, sticky))
	case term.Round:
		roundsUp = half
	case term.RoundEven:
		roundsUp = c.and(half, c.or(sticky, whole[0]))
	default:
	}
	x.significand = c.addWithCarry(whole, intVector(len(whole), 0), roundsUp)
	x.exponent = c.muxVectors(hasFraction, zero, x.exponent)
	return x
}

// convertToInt truncates x to an integer of the given width. value is 0 unless it fits.
func (c *circuit) convertToInt(x unpackedFloat, width int, isSigned bool) (value vector, fits literal) {
	x = c.roundToInteger(term.FTrunc, x)
	magnitude := c.shiftLeft(x.significand.resize(len(x.significand)+width+1, falseLiteral), x.exponent)
	exact := c.negateIf(x.isNegative, magnitude)
	fill := falseLiteral
	if isSigned {
		fill = exact[width-1]
	}
	isTooLarge := c.or(c.or(x.isNaN, x.isInfinite), c.isUnsignedLess(intVector(exponentBits, width), x.exponent))
	fits = c.and(isTooLarge.not(), c.isEqual(exact, exact[:width].resize(len(exact), fill)))
	return c.muxVectors(fits, exact[:width], intVector(width, 0)), fits
}

// blastFloatArithmetic translates t, which rounds or converts, given its operands x and y.
func (c *circuit) blastFloatArithmetic(t *term.Term, x, y vector) vector {
	if t.Op == term.SignedToFloat || t.Op == term.UnsignedToFloat {
		isNegative := c.and(constLiteral(t.Op == term.SignedToFloat), x.signBit())
		return c.packFloat(t.Format, unpackedFloat{
			isNegative: isNegative, significand: c.negateIf(isNegative, x), exponent: intVector(exponentBits, 0),
		})
	}
	format := t.Args[0].Format
	result := c.unpackFloat(format, x)
	switch t.Op {
	case term.ToSigned, term.ToUnsigned:
		value, _ := c.convertToInt(result, t.Bits, t.Op == term.ToSigned)
		return value
	case term.FitsSigned, term.FitsUnsigned:
		_, fits := c.convertToInt(result, int(t.Args[1].Num.Int64()), t.Op == term.FitsSigned)
		return vector{fits}
	case term.FAdd, term.FSub:
		addend := c.unpackFloat(format, y)
		addend.isNegative ^= constLiteral(t.Op == term.FSub)
		result = c.addFloats(result, addend)
	case term.FMul:
		result = c.multiplyFloats(result, c.unpackFloat(format, y))
	case term.Convert:
	default:
		result = c.roundToInteger(t.Op, result)
	}
	return c.packFloat(t.Format, result)
}
