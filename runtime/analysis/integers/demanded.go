package integers

import "github.com/rulegen/rulegen/ir"

// DemandedBits returns the bits of the integer operand i that can affect the demanded bits of op's result, make it
// poison or cause undefined behavior. It assumes that op loses its [ir.PoisonFlags] and that no other operand changes.
func (an *Analysis) DemandedBits(op *ir.Op, i int, demanded ir.Num) ir.Num {
	t := op.Args[i].Type
	width := t.Bits
	all := ir.Int(width, -1)
	if t.Index || op.Type.Index || t.IsUnsupported() || op.Type.IsUnsupported() || op.Type.Scalar.Kind != ir.Integer {
		return all
	}
	switch kind := op.Def.Kind; kind {
	case ir.And:
		return demanded.And(an.KnownZero(op.Args[1-i]).Not())
	case ir.Or:
		return demanded.And(an.KnownOne(op.Args[1-i]).Not())
	case ir.Xor, ir.Phi, ir.Freeze, ir.ShuffleVector, ir.Broadcast:
		return demanded
	case ir.Select:
		if i > 0 {
			return demanded
		}
	case ir.ExtractElement, ir.InsertElement:
		if i < len(op.Args)-1 {
			return demanded
		}
	case ir.Add, ir.Sub:
		// No carry originates below the lowest set bit of the other operand.
		carryFreeBits := 0
		if kind == ir.Add || i == 0 {
			carryFreeBits = an.countTrailingZeros(op.Args[1-i])
		}
		return fillBelowHighestBit(demanded).And(ir.LowBits(width, carryFreeBits).Not()).Or(demanded)
	case ir.Mul:
		return fillBelowHighestBit(demanded).ShiftRight(an.countTrailingZeros(op.Args[1-i]))
	case ir.Shl, ir.LShr, ir.AShr:
		// Later passes gain more from nsw than ignoring the high bits gains here.
		if i == 0 && op.Flags&ir.NSW == 0 {
			return an.computeDemandedByShift(op, demanded)
		}
	case ir.UDiv, ir.URem:
		if i == 0 {
			return an.computeDemandedDividend(op, demanded)
		}
	case ir.SRem:
		if divisor, ok := op.Args[1].SplatValue(); i == 0 && ok && divisor.OnesCount() == 1 && !divisor.IsAllOnes() {
			if preserved := ir.LowBits(width, divisor.TrailingZeros()); !demanded.ULE(preserved) {
				return preserved.Or(ir.SignBit(width))
			}
			return demanded
		}
	case ir.Trunc, ir.ZExt:
		return demanded.ZExtOrTrunc(width)
	case ir.SExt:
		if demanded.ShiftRight(width).IsZero() {
			return demanded.ZExtOrTrunc(width)
		}
		return demanded.ZExtOrTrunc(width).Or(ir.SignBit(width))
	case ir.ByteSwap:
		return demanded.ByteSwap()
	case ir.BitReverse:
		return demanded.BitReverse()
	case ir.FunnelLeft, ir.FunnelRight:
		return computeDemandedByFunnelShift(op, i, demanded)
	case ir.UMin, ir.UMax, ir.SMin, ir.SMax:
		// Operands that differ only below the lowest demanded bit are interchangeable.
		return ir.LowBits(width, demanded.TrailingZeros()).Not()
	case ir.ICmp:
		return an.computeDemandedByCompare(op, i)
	}
	return all
}

// fillBelowHighestBit returns n with all bits below its highest set bit set too.
func fillBelowHighestBit(n ir.Num) ir.Num { return ir.LowBits(n.Width(), n.Width()-n.LeadingZeros()) }

func (an *Analysis) countTrailingZeros(v *ir.Value) int { return an.KnownZero(v).Not().TrailingZeros() }

func (an *Analysis) computeDemandedByShift(op *ir.Op, demanded ir.Num) ir.Num {
	width := demanded.Width()
	maxShift := an.UnsignedMax(op.Args[1]).LimitedValue(width - 1)
	minShift := an.UnsignedMin(op.Args[1]).LimitedValue(maxShift)
	undoShift := func(mask ir.Num, amount int) ir.Num {
		if op.Def.Kind == ir.Shl {
			return mask.ShiftRight(amount)
		}
		return mask.ShiftLeft(amount)
	}
	result := undoShift(demanded, minShift)
	// Each iteration doubles the number of shift amounts that result covers.
	amountCount := maxShift - minShift + 1
	for covered := 1; covered < amountCount; covered *= 2 {
		result = result.Or(undoShift(result, min(covered, amountCount-covered)))
	}
	if op.Def.Kind == ir.AShr && demanded.LeadingZeros() < maxShift {
		return result.Or(ir.SignBit(width))
	}
	return result
}

func (an *Analysis) computeDemandedDividend(op *ir.Op, demanded ir.Num) ir.Num {
	// The bits below the lowest set bit of the divisor are copied to the remainder, and affect nothing else.
	copied := ir.LowBits(demanded.Width(), an.countTrailingZeros(op.Args[1]))
	if op.Def.Kind == ir.UDiv {
		return copied.Not()
	}
	if demanded.ULE(copied) {
		return demanded
	}
	return copied.Not().Or(demanded)
}

func computeDemandedByFunnelShift(op *ir.Op, i int, demanded ir.Num) ir.Num {
	width := demanded.Width()
	amount, isConstant := op.Args[2].SplatValue()
	switch {
	case i == 2 && width&(width-1) == 0:
		return ir.Int(width, width-1)
	case i == 2 || !isConstant:
		return ir.Int(width, -1)
	}
	left := amount.URem(ir.Int(width, width)).LimitedValue(width)
	if op.Def.Kind == ir.FunnelRight {
		left = width - left
	}
	if i == 0 {
		return demanded.ShiftRight(left)
	}
	return demanded.ShiftLeft(width - left)
}

func (an *Analysis) computeDemandedByCompare(op *ir.Op, i int) ir.Num {
	p := op.Pred
	if i == 1 {
		p = p.Swap()
	}
	// Whether x is less than a multiple of 2^k does not depend on the low k bits of x.
	ignoredBits := 0
	switch other := op.Args[1-i]; p &^ ir.Signed {
	case ir.ULT, ir.UGE:
		ignoredBits = an.countTrailingZeros(other)
	case ir.ULE, ir.UGT:
		ignoredBits = an.KnownOne(other).Not().TrailingZeros()
	}
	width := op.Args[i].Type.Bits
	return ir.LowBits(width, min(ignoredBits, width-1)).Not()
}
