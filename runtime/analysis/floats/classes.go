package floats

import (
	"math/bits"

	"github.com/rulegen/rulegen/ir"
)

// classSet is a set of the float classes of llvm.is.fpclass, extended by the possible signs of a NaN.
type classSet uint16

const (
	negativeNaN classSet = 1 << (ir.ClassBits + iota)
	positiveNaN

	nanSigns            = negativeNaN | positiveNaN
	nans       classSet = ir.SignalingNaN | ir.QuietNaN | nanSigns
	zeros      classSet = ir.NegZero | ir.PosZero
	subnormals classSet = ir.NegSubnormal | ir.PosSubnormal
	normals    classSet = ir.NegNormal | ir.PosNormal
	infinities classSet = ir.NegInf | ir.PosInf

	finiteNonZero = subnormals | normals
	nonNaNs       = zeros | finiteNonZero | infinities
	allClasses    = nonNaNs | nans

	belowZero classSet = ir.NegInf | ir.NegNormal | ir.NegSubnormal
	aboveZero classSet = ir.PosInf | ir.PosNormal | ir.PosSubnormal
	negative           = belowZero | ir.NegZero | negativeNaN
	positive           = aboveZero | ir.PosZero | positiveNaN
)

func (c classSet) intersects(other classSet) bool { return c&other != 0 }

// onlyIf returns c if condition is true, or else the empty set.
func (c classSet) onlyIf(condition bool) classSet {
	if condition {
		return c
	}
	return 0
}

// flipSign returns the classes of the negated members of c.
func (c classSet) flipSign() classSet {
	// Bits 2 to 9 run from negative to positive infinity.
	numbers := classSet(bits.Reverse8(uint8(c>>2))) << 2
	return numbers | c&(nans&^nanSigns) | c&negativeNaN<<1 | c&positiveNaN>>1
}

func (c classSet) withBothSigns() classSet { return c | c.flipSign() }

// withAllMagnitudes returns every class other than NaN whose sign occurs among such classes of c.
func (c classSet) withAllMagnitudes() classSet {
	c &= nonNaNs
	return nonNaNs & (negative.onlyIf(c.intersects(negative)) | positive.onlyIf(c.intersects(positive)))
}

// removeClasses returns c without removed, and without the NaN signs if no NaN class remains.
func (c classSet) removeClasses(removed classSet) classSet {
	c &^= removed
	return c &^ nanSigns.onlyIf(!c.intersects(nans&^nanSigns))
}

// applyFastMath returns the classes that an operand or result in c may have under the fast-math flags.
func (c classSet) applyFastMath(flags ir.Flags) classSet {
	excluded := nans.onlyIf(flags&ir.NNaN != 0) | infinities.onlyIf(flags&ir.NInf != 0)
	return c&^excluded | zeros.onlyIf(flags&ir.NSZ != 0 && c.intersects(zeros))
}

func classifyNumber(n ir.Num) classSet {
	c := classSet(n.Class().Uint64())
	switch {
	case !c.intersects(nans):
		return c
	case n.IsNegative():
		return c | negativeNaN
	}
	return c | positiveNaN
}

func classifyConstant(v *ir.Value) (c classSet) {
	switch constant := v.Const; constant.Kind {
	case ir.NumberConst:
		return classifyNumber(constant.Num)
	case ir.PoisonConst, ir.SplatConst, ir.ListConst:
		for _, lane := range constant.Elems {
			c |= classifyConstant(lane)
		}
		return c
	}
	return allClasses
}
