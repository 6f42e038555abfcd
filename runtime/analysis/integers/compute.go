package integers

import (
	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/runtime/analysis/internal/condition"
	"github.com/rulegen/rulegen/runtime/analysis/internal/query"
	"github.com/rulegen/rulegen/runtime/analysis/vectors"
)

// minGuardDepth is the smallest remaining depth at which the guards of a value are searched. The search dominates the
// cost of a query, and rarely helps deeper in the recursion.
const minGuardDepth = query.MaxDepth - 2

// getTrackedWidth returns the width of the rangeInfo for values of type t, or 0 if t is not tracked. A pointer that is
// wider than 64 bits or of unknown size is tracked at 64 bits, since only its alignment and ordering are inferred.
func getTrackedWidth(t *ir.Type) int {
	switch t.Scalar.Kind {
	case ir.Integer:
		if t.Bits <= 64 && !t.Index {
			return t.Bits
		}
	case ir.Pointer:
		if width := t.PointerLayout().Bits; width > 0 && width < 64 {
			return width
		}
		return 64
	}
	return 0
}

// computeRange returns a range that contains every lane of v, whose type is tracked.
func (an *Analysis) computeRange(v *ir.Value, depth int) (r rangeInfo) {
	an.computeRangeInto(&r, v, depth)
	return r
}

// computeRangeInto stores the result of computeRange in r.
func (an *Analysis) computeRangeInto(r *rangeInfo, v *ir.Value, depth int) {
	if c := v.Const; c != nil && c.IsSplat {
		r.setConstant(v.Type.Bits, c.Num.Uint64())
	} else if c != nil {
		*r = an.computeConstantRange(v)
	} else if cached := an.cache.Lookup(an.context, v, depth); cached != nil {
		r.copyFrom(&cached.guarded)
	} else {
		an.computeAndCacheRange(r, v, depth)
	}
}

// computeRangeOrFull is computeRange, except that at a negative depth only constants are analyzed.
func (an *Analysis) computeRangeOrFull(v *ir.Value, depth int) rangeInfo {
	if depth < 0 && v.Const == nil {
		return newFullRange(getTrackedWidth(v.Type))
	}
	return an.computeRange(v, depth)
}

func (an *Analysis) computeAndCacheRange(r *rangeInfo, v *ir.Value, depth int) {
	outer := an.context.BeginComputation()
	var unguarded rangeInfo
	var unguardedDepth int8
	if entry := an.cache.FindEntry(v); entry != nil && int(entry.Result.unguardedDepth) >= max(depth, 1) {
		r.copyFrom(&entry.Result.unguarded)
	} else {
		r.setFull(getTrackedWidth(v.Type))
		if v.Op != nil && depth > 0 {
			an.constrainToResult(r, v.Op, depth)
		}
		if v.Op == nil || v.Op.Flags&ir.Annotated != 0 {
			an.applyAttributes(r, v)
		}
		r.tightenBounds()
		if an.context.Scope == query.FunctionScope {
			unguarded.copyFrom(r)
			unguardedDepth = int8(depth)
		}
	}
	if depth >= minGuardDepth || v.Type.Bits == 1 {
		condition.VisitGuards(an.context, v, func(guard condition.Guard) { an.applyGuard(r, v, guard, depth/2-1) })
	}
	if r.isEmpty() {
		// v is poison or unreachable, so any result is valid. A constant keeps the results consistent with each other.
		r.setConstant(r.bitWidth(), 0)
	}
	cached := an.cache.EndComputation(an.context, outer, v, depth)
	cached.guarded.copyFrom(r)
	if unguardedDepth > cached.unguardedDepth {
		cached.unguarded.copyFrom(&unguarded)
		cached.unguardedDepth = unguardedDepth
	}
}

func (an *Analysis) computeConstantRange(v *ir.Value) rangeInfo {
	width := getTrackedWidth(v.Type)
	r := newFullRange(width)
	switch c := v.Const; c.Kind {
	case ir.NumberConst:
		return newConstantRange(width, c.Num.Uint64())
	case ir.ZeroConst:
		return newConstantRange(width, 0)
	case ir.SplatConst, ir.ListConst:
		r = newEmptyRange(width)
		for _, lane := range c.Elems {
			if !lane.IsPoison() {
				r = unionRanges(r, an.computeConstantRange(lane))
			}
		}
	case ir.GlobalConst:
		an.applyAttributes(&r, v)
	case ir.OffsetConst:
		base := an.computeConstantRange(c.Elems[0])
		r.zero = lowBits(min(base.countTrailingZeros(), c.Num.TrailingZeros()))
		if base.umin > 0 && an.preservesNonNull(v.Type, c.Flags) {
			r.excludeZero()
		}
	case ir.CastConst:
		if isIntegralCast(v.Type, c.Elems[0].Type) {
			source := an.computeConstantRange(c.Elems[0])
			r = source.zextOrTrunc(width)
		}
	}
	r.tightenBounds()
	return r
}

// applyAttributes narrows r by the range, nonnull, dereferenceable and align attributes of v.
func (an *Analysis) applyAttributes(r *rangeInfo, v *ir.Value) {
	facts := an.context.AttributeFacts(v)
	if facts.HasRange && facts.Low.Width() == r.bitWidth() {
		r.clampWrapping(facts.Low.Uint64(), facts.High.Uint64()-1)
	}
	if facts.NonNull || facts.Dereferenceable > 0 && an.context.IsNullInvalid(v.Type) {
		r.excludeZero()
	}
	r.requireAlignment(facts.Align)
}

// constrainToResult narrows r, which is the full range, to the results of op.
func (an *Analysis) constrainToResult(r *rangeInfo, op *ir.Op, depth int) {
	switch kind := op.Def.Kind; kind {
	case ir.Add, ir.Sub, ir.Mul, ir.UDiv, ir.SDiv, ir.URem, ir.SRem, ir.Shl, ir.LShr, ir.AShr, ir.And, ir.Or, ir.Xor,
		ir.UMin, ir.UMax, ir.SMin, ir.SMax, ir.UAddSat, ir.USubSat, ir.SAddSat, ir.SSubSat:
		if op.Args[1].Type == op.Type {
			var a, b rangeInfo
			an.computeRangeInto(&a, op.Args[0], depth-1)
			an.computeRangeInto(&b, op.Args[1], depth-1)
			r.setBinary(kind, op.Flags, &a, &b)
			if op.Args[1].Const == nil {
				an.applyOperandRelation(r, op, &a, &b, depth)
			}
		}
	case ir.ZExt, ir.SExt, ir.Trunc, ir.Abs, ir.PopCount, ir.Clz, ir.Ctz, ir.ByteSwap, ir.BitReverse:
		if operand := op.Args[0]; getTrackedWidth(operand.Type) > 0 {
			var a rangeInfo
			an.computeRangeInto(&a, operand, depth-1)
			*r = computeUnary(kind, op.Flags, &a, r.bitWidth())
		} else if kind == ir.Trunc && isWide(operand.Type) {
			an.context.HasUntrackedDependency = true
			known := an.computeWideBits(operand, depth-1)
			r.zero, r.one = known.zero.Uint64()&r.widthMask(), known.one.Uint64()&r.widthMask()
		}
	case ir.FunnelLeft, ir.FunnelRight:
		an.constrainToFunnelShift(r, op, depth)
	case ir.Select:
		*r = unionRanges(an.computeSelectArmRange(op, 1, depth), an.computeSelectArmRange(op, 2, depth))
	case ir.Phi:
		an.constrainToPhi(r, op, depth)
	case ir.FPToSI, ir.FPToUI:
		r.constrainToFloatConversion(op)
	case ir.Freeze:
		if an.poison.ProveNotPoison(op.Args[0], depth-1) {
			*r = an.computeRange(op.Args[0], depth-1)
		}
	case ir.ExtractElement, ir.InsertElement, ir.ShuffleVector, ir.Broadcast:
		an.constrainToLaneSources(r, op, depth)
	case ir.Bitcast:
		an.constrainToBitcast(r, op, depth)
	case ir.PtrToInt, ir.IntToPtr:
		if isIntegralCast(op.Type, op.Args[0].Type) {
			source := an.computeRange(op.Args[0], depth-1)
			*r = source.zextOrTrunc(r.bitWidth())
		}
	case ir.GEP:
		an.constrainToGEP(r, op, depth)
	case ir.Alloca:
		r.requireAlignment(op.Nat)
		if an.context.IsNullInvalid(op.Type) {
			r.excludeZero()
		}
	}
}

// applyOperandRelation narrows r by what follows if the operands of the binary op, whose ranges are a and b, depend on
// each other.
func (an *Analysis) applyOperandRelation(r *rangeInfo, op *ir.Op, a, b *rangeInfo, depth int) {
	x, y := op.Args[0], op.Args[1]
	switch op.Def.Kind {
	case ir.Mul:
		if an.poison.IsSameValue(x, y, depth) {
			// A square is 0 or 1 modulo 4.
			r.zero |= 0b10 & r.widthMask()
			if op.Flags&ir.NSW != 0 {
				r.zero |= r.signMask()
			}
		}
	case ir.And:
		if isNegationOf(x, y) {
			x, y = y, x
			a = b
		}
		// x & -x isolates the lowest set bit of x.
		if isNegationOf(y, x) && an.poison.ProveNotUndef(x, depth-1) {
			lowestKnownOne := a.one & -a.one
			r.atMostOneBit = true
			r.umin = min(a.umin, 1)
			r.umax = min(r.umax, lowestKnownOne-1|lowestKnownOne)
		}
	case ir.Sub, ir.Xor:
		if x.Const != nil || depth < query.MaxDepth-1 {
			return
		}
		possible := allOrderings
		condition.VisitGuards(an.context, x, func(guard condition.Guard) {
			possible &= an.compareUnderGuard(guard, x, y)
		})
		if possible&equal == 0 {
			r.excludeZero()
		}
		if op.Def.Kind == ir.Sub && possible.impliesPredicate(ir.UGE) {
			r.constrainToNoWrapDifference(a, b, ir.NUW)
		}
		if op.Flags&ir.NSW != 0 && possible.impliesPredicate(ir.SGE) {
			r.zero |= r.signMask()
		}
	}
}

// isNegationOf reports whether v is 0 - operand.
func isNegationOf(v, operand *ir.Value) bool {
	return v.OpKind() == ir.Sub && v.Arg(1) == operand && v.Arg(0).Is(0)
}

func (an *Analysis) constrainToFunnelShift(r *rangeInfo, op *ir.Op, depth int) {
	a := an.computeRange(op.Args[0], depth-1)
	b := an.computeRange(op.Args[1], depth-1)
	amount := an.computeRange(op.Args[2], depth-1)
	if amount.isConstant() {
		*r = computeFunnelShift(op.Def.Kind, &a, &b, amount.umin)
	}
	if an.poison.IsSameValue(op.Args[0], op.Args[1], depth) {
		r.constrainToPermutation(&a)
	}
}

// computeSelectArmRange returns the range of operand i of a select, given that it is selected.
func (an *Analysis) computeSelectArmRange(op *ir.Op, i, depth int) rangeInfo {
	arm := op.Args[i]
	if arm.IsPoison() {
		return newEmptyRange(getTrackedWidth(arm.Type))
	}
	r := an.computeRange(arm, depth-1)
	if arm.Const == nil {
		selected := r
		an.applyGuard(&selected, arm, condition.NewGuard(op.Args[0], i == 1), depth/2-1)
		if selected != r && an.poison.ProveNotUndef(arm, depth-1) {
			return selected
		}
	}
	return r
}

func (r *rangeInfo) constrainToFloatConversion(op *ir.Op) {
	const maxHalf = 65504
	switch {
	case op.Args[0].Type.Format != ir.Half:
	case op.Def.Kind == ir.FPToSI:
		r.clampSigned(-maxHalf, maxHalf)
	default:
		r.clampUnsigned(0, maxHalf)
	}
}

func (an *Analysis) constrainToLaneSources(r *rangeInfo, op *ir.Op, depth int) {
	*r = newEmptyRange(r.bitWidth())
	an.context.HasUntrackedDependency = true
	vectors.VisitSources(&op.Value, func(source *ir.Value) {
		if !source.IsPoison() {
			*r = unionRanges(*r, an.computeRangeOrFull(source, depth-2))
		}
	})
}

func (an *Analysis) constrainToBitcast(r *rangeInfo, op *ir.Op, depth int) {
	source := op.Args[0]
	switch {
	case source.Type.Bits != op.Type.Bits || source.Type.Space != op.Type.Space:
	case source.Type.Scalar.Kind == ir.Float:
		if isClear, isSet := an.floats.ComputeSignBit(source, depth-1); isClear {
			r.zero = r.signMask()
		} else if isSet {
			r.one = r.signMask()
		}
	case getTrackedWidth(source.Type) == r.bitWidth():
		*r = an.computeRange(source, depth-1)
	}
}
