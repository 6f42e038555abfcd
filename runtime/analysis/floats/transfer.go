package floats

import (
	"math/bits"

	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/runtime/analysis/internal/query"
)

// This file has the transfer functions, which map the classes of an op's operands to the classes of its result.

// propagateNaNs returns the NaNs that arithmetic on operands may produce: a quiet NaN of either sign, or an unchanged
// signaling operand. mayBeInvalid means that the op may create a NaN from numbers.
func propagateNaNs(operands classSet, mayBeInvalid bool) classSet {
	return (ir.QuietNaN | nanSigns).onlyIf(mayBeInvalid || operands.intersects(nans)) | operands&ir.SignalingNaN
}

func classifySum(a, b classSet) classSet {
	either := a | b
	both := a & b
	opposed := a & b.flipSign()
	// A nonzero sum needs an operand of its sign. An infinite sum needs an infinite operand or two normal ones.
	c := (either &^ zeros).withAllMagnitudes() & finiteNonZero
	c |= either & infinities
	c |= classSet(ir.PosInf).onlyIf(both.intersects(ir.PosNormal))
	c |= classSet(ir.NegInf).onlyIf(both.intersects(ir.NegNormal))
	c |= both&zeros | classSet(ir.PosZero).onlyIf(opposed.intersects(zeros|finiteNonZero))
	return c | propagateNaNs(either, opposed.intersects(infinities))
}

func classifyProduct(a, b classSet) classSet {
	magnitudes := nonNaNs.onlyIf(a.intersects(finiteNonZero) && b.intersects(finiteNonZero))
	magnitudes |= (a | b).withBothSigns() & (zeros | infinities)
	x, y := a.withAllMagnitudes(), b.withAllMagnitudes()
	signs := positive.onlyIf(x.intersects(y)) | negative.onlyIf(x.intersects(y.flipSign()))
	mayBeInvalid := a.intersects(zeros) && b.intersects(infinities) || a.intersects(infinities) && b.intersects(zeros)
	return magnitudes&signs&nonNaNs | propagateNaNs(a|b, mayBeInvalid)
}

// classifyFusedSum returns the classes of an fma, whose product is not rounded.
func classifyFusedSum(product, addend classSet) classSet {
	// A product that underflows still gives its sign to a zero sum, and one that overflows may have a finite sum.
	mayHaveOverflowed := product.intersects(infinities) && product.intersects(normals)
	finiteSums := (finiteNonZero | zeros).onlyIf(mayHaveOverflowed) & (product | addend).withAllMagnitudes()
	return classifySum(product, addend) | product&ir.NegZero | finiteSums
}

func classifyQuotient(a, b classSet) classSet {
	magnitudes := infinities.onlyIf(b.intersects(zeros)) | zeros.onlyIf(b.intersects(infinities)) |
		normals.onlyIf(b.intersects(finiteNonZero))
	reciprocal := b&nans | b.withAllMagnitudes()&magnitudes
	return classifyProduct(a, reciprocal)
}

func classifyRemainder(a, b classSet) classSet {
	return a.withAllMagnitudes()&^infinities | propagateNaNs(a|b, a.intersects(infinities) || b.intersects(zeros))
}

func classifySquareRoot(a classSet) classSet {
	// In the smallest formats, the root of a subnormal may be subnormal too.
	c := a&(zeros|aboveZero) | classSet(ir.PosNormal).onlyIf(a.intersects(ir.PosSubnormal))
	return c | propagateNaNs(a, a.intersects(belowZero))
}

func classifyRounded(a classSet) classSet {
	return a&(zeros|infinities) | (a&finiteNonZero).withAllMagnitudes()&(zeros|normals) | propagateNaNs(a, false)
}

// classifyMinimum returns the classes of minnum if ignoresNaN is set, or else of minimum.
func classifyMinimum(a, b classSet, ignoresNaN bool) classSet {
	// Either zero may be the minimum of two zeros, since targets differ.
	getClassesNotAbove := func(c classSet) classSet {
		if ignoresNaN && c.intersects(nans) {
			return nonNaNs
		}
		notAbove := classSet(query.LowBits(bits.Len16(uint16(c & nonNaNs))))
		return nonNaNs & (notAbove | zeros.onlyIf(c.intersects(zeros)))
	}
	c := a&getClassesNotAbove(b) | b&getClassesNotAbove(a)
	if ignoresNaN && !(a | b).intersects(ir.SignalingNaN) && (!a.intersects(nans) || !b.intersects(nans)) {
		return c
	}
	return c | propagateNaNs(a|b, false)
}

func classifyFormatConversion(a classSet, from, to ir.Format) classSet {
	c := a&(zeros|infinities) | propagateNaNs(a, false)
	if to.ExponentBits() < from.ExponentBits() || to.Precision() < from.Precision() {
		return c | (a & finiteNonZero).withAllMagnitudes()
	}
	return c | a&finiteNonZero | (a&subnormals).withAllMagnitudes()&normals
}
