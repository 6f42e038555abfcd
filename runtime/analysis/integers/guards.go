package integers

import (
	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/runtime/analysis/internal/condition"
)

// This file narrows the range of a value by a condition on that value or on an expression of it.

// applyGuard narrows r, the range of v, by guard. Other values in the guard are analyzed up to depth.
func (an *Analysis) applyGuard(r *rangeInfo, v *ir.Value, guard condition.Guard, depth int) {
	switch {
	case r.isEmpty():
	case guard.Op == nil && guard.Value.OpKind() == ir.ICmp:
		// Fast path: a comparison cannot be decomposed.
		an.applyLiteral(r, v, guard.Literal, depth)
	case guard.Op == nil:
		refine := func(literal condition.Literal, known rangeInfo) rangeInfo {
			an.applyLiteral(&known, v, literal, depth)
			return known
		}
		*r = condition.Deduce(guard.Literal, condition.MaxLogicDepth, *r, refine, unionRanges)
	case guard.Successor != nil:
		an.propagateConstraint(r, v, guard.Value, condition.MaxArithmeticDepth, depth, func(known rangeInfo) rangeInfo {
			return filterBySwitchEdge(known, guard.Op, guard.Successor)
		})
	case an.context.IsNullInvalid(v.Type) && guard.Value == v:
		r.excludeZero()
		r.tightenBounds()
	}
}

// filterBySwitchEdge returns the part of r, the range of a switch's condition, for which it branches to successor.
func filterBySwitchEdge(r rangeInfo, switchOp *ir.Op, successor *ir.Block) rangeInfo {
	args := switchOp.Args
	if len(args)%2 != 0 {
		return r
	}
	viaCases, viaDefault := newEmptyRange(r.bitWidth()), r
	for i := 2; i < len(args); i += 2 {
		n, ok := args[i].SplatValue()
		if !ok || !args[i+1].IsLabel() || args[i].Type != args[0].Type {
			return r
		}
		caseValue := newConstantRange(r.bitWidth(), n.Uint64())
		if args[i+1] != &successor.Label {
			viaDefault.applyPredicate(ir.NE, &caseValue)
			continue
		}
		caseValue.intersectWith(&r)
		if !caseValue.isEmpty() {
			viaCases.unionWith(&caseValue)
		}
	}
	if args[1] == &successor.Label {
		return viaDefault
	}
	return viaCases
}

// applyLiteral narrows r, the range of v, by literal without decomposing it.
func (an *Analysis) applyLiteral(r *rangeInfo, v *ir.Value, literal condition.Literal, depth int) {
	if literal.Value == v || literal.Value.OpKind() == ir.Trunc {
		an.propagateConstraint(r, v, literal.Value, maxChainLength, depth, func(known rangeInfo) rangeInfo {
			bit := newConstantRange(1, ir.Bool(literal.IsTrue).Uint64())
			known.intersectWith(&bit)
			return known
		})
		return
	}
	if literal.Value.OpKind() != ir.ICmp {
		return
	}
	compare, p := literal.Value.Op, literal.IntPredicate()
	for i, operand := range compare.Args {
		an.propagateConstraint(r, v, operand, condition.MaxArithmeticDepth, depth, func(known rangeInfo) rangeInfo {
			other := an.computeRangeOrFull(compare.Args[1-i], depth)
			if compare.Flags&ir.SameSign != 0 {
				known.addKnownBits(other.zero&known.signMask(), other.one&known.signMask())
				known.applyPredicate(p^ir.Signed, &other)
			}
			known.applyPredicate(p, &other)
			return known
		})
		p = p.Swap()
	}
}

// findOperandTowards returns the index of the operand through which expression depends on v by at most maxOps ops
// that have a backward transfer function, or -1.
func findOperandTowards(expression, v *ir.Value, maxOps int) int {
	operandCount := 1
	switch expression.OpKind() {
	case ir.And, ir.Or, ir.Xor, ir.Add, ir.Sub:
		operandCount = 2
	case ir.Shl, ir.LShr, ir.AShr, ir.Trunc, ir.ZExt, ir.SExt, ir.PopCount:
	default:
		return -1
	}
	for i, operand := range expression.Op.Args[:operandCount] {
		if operand == v {
			return i
		}
		if maxOps > 1 && getTrackedWidth(operand.Type) > 0 && findOperandTowards(operand, v, maxOps-1) >= 0 {
			return i
		}
	}
	return -1
}

// maxChainLength is the largest maxOps of propagateConstraint: the arithmetic ops, and a truncation to i1.
const maxChainLength = condition.MaxArithmeticDepth + 1

// chainLink is one op on the path from a value to an expression of it.
type chainLink struct {
	op *ir.Op
	// operandIndex selects the operand that is on the path. operand is its range, and other that of the other operand.
	operandIndex   int
	operand, other rangeInfo
}

// propagateConstraint narrows r, the range of v, given that the range of expression satisfies constrain. expression
// is v, or depends on it through at most maxOps ops. Ranges are propagated forward to expression, and then backward.
func (an *Analysis) propagateConstraint(
	r *rangeInfo, v, expression *ir.Value, maxOps, depth int, constrain func(rangeInfo) rangeInfo,
) {
	if r.isEmpty() {
		return
	}
	if expression == v {
		*r = constrain(*r)
		r.tightenBounds()
		return
	}
	if maxOps == 0 || getTrackedWidth(expression.Type) == 0 {
		return
	}
	var chain [maxChainLength]chainLink
	length := 0
	for ; expression != v; length++ {
		i := findOperandTowards(expression, v, maxOps-length)
		if i < 0 || len(expression.Op.Args) == 2 && expression.Arg(1).Type != expression.Type {
			return
		}
		chain[length].op, chain[length].operandIndex = expression.Op, i
		expression = expression.Arg(i)
	}
	current := *r
	for i := length - 1; i >= 0 && !current.isEmpty(); i-- {
		chain[i].operand = current
		an.propagateForward(&current, &chain[i], depth)
	}
	if !current.isEmpty() {
		current = constrain(current)
		current.tightenBounds()
	}
	for i := 0; i < length && !current.isEmpty(); i++ {
		link := &chain[i]
		link.operand.propagateBackward(link.op, link.operandIndex, &current, &link.other)
		current = link.operand
		current.tightenBounds()
	}
	if current.isEmpty() {
		current = newEmptyRange(getTrackedWidth(v.Type))
	}
	*r = current
}

// propagateForward computes link.other, and sets result to the result range of link.op.
func (an *Analysis) propagateForward(result *rangeInfo, link *chainLink, depth int) {
	op := link.op
	if len(op.Args) == 1 {
		*result = computeUnary(op.Def.Kind, op.Flags, &link.operand, op.Type.Bits)
	} else {
		link.other = an.computeRangeOrFull(op.Args[1-link.operandIndex], depth)
		a, b := &link.operand, &link.other
		if link.operandIndex == 1 {
			a, b = b, a
		}
		result.setBinary(op.Def.Kind, op.Flags, a, b)
	}
	result.tightenBounds()
}

// propagateBackward narrows r, the range of operand i of op, given the ranges of op's result and other operand.
func (r *rangeInfo) propagateBackward(op *ir.Op, i int, result, other *rangeInfo) {
	switch kind := op.Def.Kind; kind {
	case ir.Add:
		notOther := other.bitwiseNot()
		r.constrainToSum(result, &notOther, 1)
		r.constrainToNoWrapDifference(result, other, op.Flags)
	case ir.Sub:
		if i == 0 {
			r.constrainToSum(result, other, 0)
			r.constrainToNoWrapSum(result, other, op.Flags)
		} else {
			notResult := result.bitwiseNot()
			r.constrainToSum(other, &notResult, 1)
		}
	case ir.And:
		r.addKnownBits(result.zero&other.one, result.one)
		r.umin = max(r.umin, result.umin)
	case ir.Or:
		r.addKnownBits(result.zero, result.one&other.zero)
		r.umax = min(r.umax, result.umax)
	case ir.Xor:
		operand := computeBinary(ir.Xor, 0, result, other)
		r.intersectWith(&operand)
	case ir.Shl, ir.LShr, ir.AShr:
		r.propagateShiftBackward(kind, result, other)
	case ir.Trunc:
		r.addKnownBits(result.zero, result.one)
		r.umin = max(r.umin, result.umin)
		if op.Flags&ir.NUW != 0 {
			r.umax = min(r.umax, result.umax)
		}
		if op.Flags&ir.NSW != 0 {
			r.clampSigned(result.smin, result.smax)
		}
	case ir.ZExt, ir.SExt:
		operand := result.zextOrTrunc(r.bitWidth())
		r.intersectWith(&operand)
	case ir.PopCount:
		r.atMostOneBit = r.atMostOneBit || result.umax <= 1
		r.excludeZeroLike(result)
	}
}

func (r *rangeInfo) propagateShiftBackward(kind ir.OpKind, result, amount *rangeInfo) {
	r.excludeZeroLike(result)
	n := amount.umin
	if !amount.isConstant() || n >= uint64(r.width) {
		return
	}
	if kind == ir.Shl {
		r.addKnownBits(result.zero>>n, result.one>>n)
		return
	}
	r.addKnownBits(result.zero<<n&r.widthMask(), result.one<<n&r.widthMask())
	if kind == ir.LShr {
		r.clampUnsigned(result.umin<<n, result.umax<<n|lowBits(int(n)))
	} else {
		r.clampSigned(result.smin<<n, result.smax<<n|int64(lowBits(int(n))))
	}
}
