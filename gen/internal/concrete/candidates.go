package concrete

import (
	"math"
	"slices"

	"github.com/rulegen/rulegen/gen/types"
	"github.com/rulegen/rulegen/ir"
)

// ListElementTypes returns types that satisfy constraint, in order of preference.
func (e *Environment) ListElementTypes(constraint types.Elem) (candidates []*ir.Type) {
	c := e.Context
	switch {
	case constraint.Format != ir.NotFloat:
		return []*ir.Type{c.Float(constraint.Format)}
	case constraint.Bits > 0:
		return []*ir.Type{c.Int(constraint.Bits)}
	}
	if constraint.Class&types.Int != 0 {
		for _, bits := range []int{8, 16, 32, 64, 1, 4, 2, 24, 33, 128} {
			candidates = append(candidates, c.Int(bits))
		}
	}
	if constraint.Class&types.Float != 0 {
		candidates = append(candidates, c.Float(ir.Single), c.Float(ir.Double), c.Float(ir.Half))
	}
	if constraint.Class&types.Ptr != 0 {
		candidates = append(candidates, c.Pointer(0), c.Pointer(1))
	}
	if constraint.Class&types.Aggregate != 0 {
		pair := c.Struct(false, c.Int(8), c.Int(8))
		candidates = append(candidates, pair, c.Struct(false, pair, pair), c.Array(4, c.Int(8)))
	}
	return candidates
}

// ListPredicates returns the predicates of a parameter of kind [ir.IntPred] or [ir.FloatPred], in order of preference.
func ListPredicates(kind ir.ParamKind) []ir.Pred {
	if kind == ir.IntPred {
		return integerPredicates
	}
	return floatPredicates
}

var (
	integerPredicates = []ir.Pred{ir.ULT, ir.EQ, ir.SLT, ir.NE, ir.UGT, ir.SGT, ir.ULE, ir.SLE, ir.UGE, ir.SGE}
	floatPredicates   = []ir.Pred{4, 1, 2, 3, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 0, 15}
)

// ListNumbers returns distinct values for a lane of the integer or float type t: readable ones first, then boundary
// values. Up to 8 bits it returns all values.
func (e *Environment) ListNumbers(t *ir.Type) []ir.Num {
	cached, ok := e.numberLists.Load(t.Scalar)
	if ok {
		return cached.([]ir.Num)
	}
	var numbers []ir.Num
	if t.Format != ir.NotFloat {
		numbers = listFloats(t.Format)
	} else {
		numbers = listIntegers(t.Bits)
	}
	e.numberLists.Store(t.Scalar, numbers)
	return numbers
}

func listFloats(format ir.Format) (numbers []ir.Num) {
	for _, v := range []float64{
		3, 5, 2, 4, 0.5, -3, -2, 2.5, 42, 1, -1, 0, math.Copysign(0, -1), math.Inf(1), math.Inf(-1), math.NaN(),
		127, 128, -128, -129, 255, 256, 0.25, -0.5, 1e-40, 1e30,
	} {
		numbers = append(numbers, ir.FloatOf(format, v))
	}
	return numbers
}

func listIntegers(width int) (numbers []ir.Num) {
	appendNumbers := func(candidates ...ir.Num) {
		for _, n := range candidates {
			if !slices.ContainsFunc(numbers, n.Eq) {
				numbers = append(numbers, n)
			}
		}
	}
	for _, v := range []int{3, 5, 2, 6, 4, 7, 12, 15, 8, 16, -4, -8, -16, -3, 31, -2, 1, width - 1, width / 2} {
		appendNumbers(ir.Int(width, v))
	}
	appendNumbers(ir.SignBit(width), ir.SignBit(width).Not(), ir.Int(width, -1), ir.Int(width, 0))
	maxMagnitude := 48
	if width <= 8 {
		maxMagnitude = 128
	}
	for v := range maxMagnitude {
		appendNumbers(ir.Int(width, v), ir.Int(width, -v))
	}
	one := ir.Int(width, 1)
	for i := range min(width, 65) {
		bit := one.ShiftLeft(i)
		appendNumbers(ir.Int(width, i), bit, bit.Sub(one), bit.Neg())
		if i%8 == 0 {
			appendNumbers(ir.Int(width, 255).ShiftLeft(i), bit.Not(), bit.Add(one))
		}
	}
	return numbers
}
