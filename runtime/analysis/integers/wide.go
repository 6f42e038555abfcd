package integers

import (
	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/runtime/analysis/internal/query"
)

// Integers of more than 64 bits are rare, and usually hold a pair or a full product of narrower ones. Only their known
// bits are computed, for the ops that such code uses, so that rangeInfo can consist of machine words.

func isWide(t *ir.Type) bool { return t.Scalar.Kind == ir.Integer && t.Bits > 64 && !t.IsUnsupported() }

// knownBits has the bits of an integer of any width that are known to be 0 and known to be 1.
type knownBits struct{ zero, one ir.Num }

func newUnknownBits(width int) knownBits { return knownBits{ir.Uint(width, 0), ir.Uint(width, 0)} }

// newKnownZeros returns the known bits of an integer with the given numbers of leading and trailing zeros.
func newKnownZeros(width, leading, trailing int) knownBits {
	return knownBits{ir.LowBits(width, width-leading).Not().Or(ir.LowBits(width, trailing)), ir.Uint(width, 0)}
}

func (k knownBits) countLeadingZeros() int  { return k.zero.Not().LeadingZeros() }
func (k knownBits) countTrailingZeros() int { return k.zero.Not().TrailingZeros() }
func (k knownBits) getSignedMin() ir.Num {
	return k.one.Or(ir.SignBit(k.one.Width()).And(k.zero.Not()))
}
func (k knownBits) getSignedMax() ir.Num { return knownBits{k.one, k.zero}.getSignedMin().Not() }

// computeWideBits returns the known bits of an integer of any type.
func (an *Analysis) computeWideBits(v *ir.Value, depth int) knownBits {
	width := v.Type.Bits
	if getTrackedWidth(v.Type) > 0 {
		r := an.computeRange(v, depth)
		return knownBits{ir.Uint(r.bitWidth(), r.zero), ir.Uint(r.bitWidth(), r.one)}
	}
	if n, ok := v.SplatValue(); ok && isWide(v.Type) {
		return knownBits{n.Not(), n}
	}
	if v.Op == nil || depth <= 0 || !isWide(v.Type) {
		return newUnknownBits(width)
	}
	operand := func(i int) knownBits { return an.computeWideBits(v.Arg(i), depth-1) }
	switch kind := v.OpKind(); kind {
	case ir.ZExt, ir.Trunc:
		if !v.Arg(0).Type.Index {
			a := operand(0)
			return knownBits{a.zero.Not().ZExtOrTrunc(width).Not(), a.one.ZExtOrTrunc(width)}
		}
	case ir.SExt:
		a := operand(0)
		return knownBits{a.zero.SExtOrTrunc(width), a.one.SExtOrTrunc(width)}
	case ir.Select:
		a, b := operand(1), operand(2)
		return knownBits{a.zero.And(b.zero), a.one.And(b.one)}
	case ir.Shl, ir.LShr, ir.AShr:
		return computeWideShift(kind, operand(0), v.Arg(1))
	case ir.And, ir.Or, ir.Xor, ir.Add, ir.Sub, ir.Mul, ir.UDiv, ir.URem:
		return computeWideBinary(kind, operand(0), operand(1))
	case ir.PopCount, ir.Clz, ir.Ctz:
		return newKnownZeros(width, ir.Int(width, width).LeadingZeros(), 0)
	}
	return newUnknownBits(width)
}

func computeWideShift(kind ir.OpKind, a knownBits, amount *ir.Value) knownBits {
	n, isConstant := amount.SplatValue()
	switch {
	case !isConstant && kind == ir.Shl:
		return newKnownZeros(a.one.Width(), 0, a.countTrailingZeros())
	case !isConstant:
		return newKnownZeros(a.one.Width(), a.countLeadingZeros(), 0)
	case kind == ir.Shl:
		return knownBits{a.zero.Not().Shl(n).Not(), a.one.Shl(n)}
	case kind == ir.LShr:
		return knownBits{a.zero.Not().LShr(n).Not(), a.one.LShr(n)}
	}
	return knownBits{a.zero.AShr(n), a.one.AShr(n)}
}

func computeWideBinary(kind ir.OpKind, a, b knownBits) knownBits {
	switch kind {
	case ir.And:
		return knownBits{a.zero.Or(b.zero), a.one.And(b.one)}
	case ir.Or:
		return knownBits{a.zero.And(b.zero), a.one.Or(b.one)}
	case ir.Xor:
		return knownBits{a.zero.And(b.zero).Or(a.one.And(b.one)), a.zero.And(b.one).Or(a.one.And(b.zero))}
	}
	width := a.one.Width()
	leadingA, leadingB := a.countLeadingZeros(), b.countLeadingZeros()
	trailingA, trailingB := a.countTrailingZeros(), b.countTrailingZeros()
	switch kind {
	case ir.Add:
		return newKnownZeros(width, min(leadingA, leadingB)-1, min(trailingA, trailingB))
	case ir.Sub:
		return newKnownZeros(width, 0, min(trailingA, trailingB))
	case ir.Mul:
		return newKnownZeros(width, leadingA+leadingB-width, trailingA+trailingB)
	case ir.UDiv:
		return newKnownZeros(width, leadingA, 0)
	case ir.URem:
		return newKnownZeros(width, max(leadingA, leadingB), 0)
	}
	return newUnknownBits(width)
}

// countWideSignBits returns how many leading bits of v equal its sign bit, for a type that is not tracked.
func (an *Analysis) countWideSignBits(v *ir.Value) int {
	known := an.computeWideBits(v, query.MaxDepth)
	count := max(known.countLeadingZeros(), known.one.Not().LeadingZeros(), 1)
	if v.OpKind() == ir.SExt && isWide(v.Type) && getTrackedWidth(v.Arg(0).Type) > 0 {
		source := an.computeRange(v.Arg(0), query.MaxDepth-1)
		return max(count, v.Type.Bits-source.bitWidth()+source.countSignBits())
	}
	return count
}

// computeWideSignedLimit returns the greatest integer with as many sign bits as v.
func (an *Analysis) computeWideSignedLimit(v *ir.Value) ir.Num {
	return ir.LowBits(v.Type.Bits, v.Type.Bits-an.countWideSignBits(v))
}

// compareWide returns the orderings of a to b that their known bits allow.
func (an *Analysis) compareWide(a, b *ir.Value) orderingSet {
	x, y := an.computeWideBits(a, query.MaxDepth), an.computeWideBits(b, query.MaxDepth)
	possible := allOrderings
	for range 2 {
		if x.zero.Not().ULE(y.one) {
			possible &= getOrderings(ir.ULE)
		}
		if x.getSignedMax().SLE(y.getSignedMin()) {
			possible &= getOrderings(ir.SLE)
		}
		if !x.zero.And(y.one).IsZero() {
			possible &^= equal
		}
		x, y = y, x
		possible = possible.swapOperands()
	}
	return possible
}
