package integers

import (
	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/runtime/analysis/internal/condition"
	"github.com/rulegen/rulegen/runtime/analysis/internal/query"
)

// undefMode says whether the uses of an undef that two values share are assumed to agree.
type undefMode bool

const (
	independentUndef undefMode = false
	consistentUndef  undefMode = true
)

// comparison is a cached result of compareValues.
type comparison struct {
	a, b *ir.Value
	at   *ir.Op
	comparisonResult
}

// comparisonResult has the possible orderings of two values for each undefMode.
type comparisonResult struct{ independent, consistent orderingSet }

// IsKnownPredicate reports whether "a p b" holds for two integers or pointers. p is encoded by [ir.Pred.Num].
func (an *Analysis) IsKnownPredicate(p ir.Num, a, b *ir.Value) bool {
	return an.compareValues(a, b).independent.impliesPredicate(ir.PredOf(p))
}

// CanAssumePredicate is [Analysis.IsKnownPredicate], assuming that an undef has the same value in a and in b. For
// example, x <=u x|y holds even if x may be undef. That justifies only replacing an op on a and b by a constant, by a
// or by b.
func (an *Analysis) CanAssumePredicate(p ir.Num, a, b *ir.Value) bool {
	return an.compareValues(a, b).consistent.impliesPredicate(ir.PredOf(p))
}

func (an *Analysis) compareValues(a, b *ir.Value) comparisonResult {
	switch last := &an.lastComparison; {
	case last.a == a && last.b == b && last.at == an.context.At:
		return last.comparisonResult
	case last.a == b && last.b == a && last.at == an.context.At:
		return comparisonResult{last.independent.swapOperands(), last.consistent.swapOperands()}
	}
	possible := an.compareByRangesAndGuards(a, b)
	result := comparisonResult{possible, possible}
	if a == b || !possible.isDecided() && a.Type == b.Type && a.Const == nil && b.Const == nil {
		result.consistent &= an.compareStructurally(a, b, consistentUndef, query.MaxRelationDepth)
		if result.consistent != possible {
			result.independent &= an.compareStructurally(a, b, independentUndef, query.MaxRelationDepth)
		}
	}
	if !query.IsDetached(a) && !query.IsDetached(b) {
		an.lastComparison = comparison{a, b, an.context.At, result}
	}
	return result
}

func (an *Analysis) compareByRangesAndGuards(a, b *ir.Value) orderingSet {
	switch {
	case a.Type != b.Type:
		return allOrderings
	case a.Const != nil && b.Const == nil:
		return an.compareByRangesAndGuards(b, a).swapOperands()
	case isWide(a.Type):
		return an.compareWide(a, b) & an.compareByGuards(a, b)
	case getTrackedWidth(a.Type) == 0:
		return allOrderings
	}
	an.context.Scope = query.FunctionScope
	var x, y rangeInfo
	an.computeRangeInto(&x, a, query.MaxDepth)
	an.computeRangeInto(&y, b, query.MaxDepth)
	hasGuards := an.context.Scope != query.FunctionScope
	possible := compareRanges(&x, &y)
	if a.Type.Kind == ir.Pointer && a != b && an.areDistinctObjects(a, b) {
		possible &^= equal
	}
	switch {
	case possible.isDecided():
	case b.Const == nil || !y.isConstant():
		if hasGuards {
			possible &= an.compareByGuards(a, b)
		}
	case possible&equal == 0:
	case hasGuards && an.isExcludedByGuards(a, y), an.differsInEveryArm(a, &y, query.MaxRelationDepth):
		possible &^= equal
	}
	return possible
}

// isExcludedByGuards reports whether the guards of v exclude constant, which may lie inside the ranges of v.
func (an *Analysis) isExcludedByGuards(v *ir.Value, constant rangeInfo) bool {
	condition.VisitGuards(an.context, v, func(guard condition.Guard) { an.applyGuard(&constant, v, guard, 1) })
	return constant.isEmpty()
}

// differsInEveryArm reports whether v is a select or phi of which no arm or incoming value equals constant.
func (an *Analysis) differsInEveryArm(v *ir.Value, constant *rangeInfo, depth int) bool {
	differs := func(arm *ir.Value) bool {
		r := an.computeRange(arm, depth)
		return compareRanges(&r, constant)&equal == 0 || an.differsInEveryArm(arm, constant, depth-1)
	}
	switch {
	case depth > 0 && v.OpKind() == ir.Select:
		return differs(v.Arg(1)) && differs(v.Arg(2))
	case v.OpKind() == ir.Phi && query.ComputeIncomingDepth(v.Op, depth) > 0:
		for i, incoming := range v.Op.Args {
			saved := an.context.EnterPredecessor(v.Op.IncomingBlocks()[i])
			isDifferent := differs(incoming)
			an.context.RestorePosition(saved)
			if !isDifferent {
				return false
			}
		}
		return true
	}
	return false
}

func (an *Analysis) compareByGuards(a, b *ir.Value) orderingSet {
	possible := allOrderings
	visit := func(guard condition.Guard) { possible &= an.compareUnderGuard(guard, a, b) }
	condition.VisitGuards(an.context, a, visit)
	if a.Op != nil {
		// A guard of b may compare it with an operand of a.
		condition.VisitGuards(an.context, b, visit)
	}
	return possible
}

// compareUnderGuard returns the orderings of a to b that guard allows.
func (an *Analysis) compareUnderGuard(guard condition.Guard, a, b *ir.Value) orderingSet {
	if guard.Op != nil {
		return allOrderings
	}
	refine := func(literal condition.Literal, possible orderingSet) orderingSet {
		compare := literal.Value
		if compare.OpKind() != ir.ICmp || compare.Arg(0).Type != a.Type {
			return possible
		}
		x, y := compare.Arg(0), compare.Arg(1)
		xToY := getOrderings(literal.IntPredicate())
		if compare.Op.Flags&ir.SameSign != 0 {
			xToY &= sameSign
		}
		for range 2 {
			if aToX := an.compareStructurally(a, x, consistentUndef, 1); aToX != allOrderings {
				possible &= aToX.composeWith(xToY).composeWith(an.compareStructurally(y, b, consistentUndef, 1))
			}
			x, y = y, x
			xToY = xToY.swapOperands()
		}
		return possible
	}
	union := func(p, q orderingSet) orderingSet { return p | q }
	return condition.Deduce(guard.Literal, condition.MaxLogicDepth, allOrderings, refine, union)
}

// compareStructurally returns the orderings that follow if a or b is computed from the other, or both from one value.
func (an *Analysis) compareStructurally(a, b *ir.Value, mode undefMode, depth int) orderingSet {
	switch {
	case a == b && an.doUsesAgree(a, mode):
		return equal
	case a == b || depth == 0 || a.Type.Index:
		return allOrderings
	}
	possible := an.compareViaOperands(a, b, mode, depth) & an.compareViaOperands(b, a, mode, depth).swapOperands()
	if a.Op != nil && b.Op != nil && a.OpKind() == b.OpKind() {
		possible &= an.compareSameKindOps(a.Op, b.Op, mode, depth)
	}
	return possible
}

// doUsesAgree reports whether all uses of v observe the same value under mode.
func (an *Analysis) doUsesAgree(v *ir.Value, mode undefMode) bool {
	return mode == consistentUndef || an.poison.IsNotUndef(v)
}

// compareViaOperands returns the orderings of a to b that follow from those of a's operands to b.
func (an *Analysis) compareViaOperands(a, b *ir.Value, mode undefMode, depth int) orderingSet {
	possible := allOrderings
	switch a.OpKind() {
	case ir.Select:
		possible = an.compareStructurally(a.Arg(1), b, mode, depth-1)
		if possible != allOrderings {
			possible |= an.compareStructurally(a.Arg(2), b, mode, depth-1)
		}
	case ir.Add, ir.Sub, ir.Mul, ir.UDiv, ir.SDiv, ir.URem, ir.SRem, ir.Shl, ir.LShr, ir.AShr, ir.And, ir.Or, ir.Xor,
		ir.UMin, ir.UMax, ir.SMin, ir.SMax, ir.Abs, ir.UAddSat, ir.USubSat, ir.SAddSat, ir.SSubSat:
		for i, operand := range a.Op.Args {
			operandToB := an.compareStructurally(operand, b, mode, depth-1)
			if operandToB != allOrderings && operand.Type == a.Type {
				possible &= an.compareResultToOperand(a.Op, i, query.MaxRelationDepth).composeWith(operandToB)
			}
		}
	}
	return possible
}

// compareResultToOperand returns the possible orderings of op's result to its operand i.
func (an *Analysis) compareResultToOperand(op *ir.Op, i, depth int) orderingSet {
	switch kind := op.Def.Kind; {
	case kind == ir.UMin || kind == ir.UMax || kind == ir.SMin || kind == ir.SMax:
		return getOrderings(getMinMaxPredicate(kind))
	case kind == ir.Abs:
		return getOrderings(ir.SGE) & getOrderings(ir.ULE)
	case i == 1 && kind == ir.URem:
		return getOrderings(ir.ULT)
	case i == 1 && !op.Def.Is(ir.Commutative) || op.Args[1].Type != op.Type:
		return allOrderings
	}
	x, y := newFullRange(64), newFullRange(64)
	if getTrackedWidth(op.Type) > 0 {
		x = an.computeRangeOrFull(op.Args[i], depth)
		y = an.computeRangeOrFull(op.Args[1-i], depth)
	}
	return compareBinaryToLHS(op.Def.Kind, op.Flags, &x, &y)
}

// compareBinaryToLHS returns the possible orderings of "x kind y" to x.
func compareBinaryToLHS(kind ir.OpKind, flags ir.Flags, x, y *rangeInfo) orderingSet {
	possible := allOrderings
	requireIf := func(holds bool, p ir.Pred) {
		if holds {
			possible &= getOrderings(p)
		}
	}
	nuw, nsw := flags&ir.NUW != 0, flags&ir.NSW != 0
	switch kind {
	case ir.Add, ir.UAddSat, ir.SAddSat:
		requireIf(nuw || kind == ir.UAddSat || kind == ir.Add && x.umax <= x.widthMask()-y.umax, ir.UGE)
		requireIf((nsw || kind == ir.SAddSat) && y.smin >= 0, ir.SGE)
		requireIf((nsw || kind == ir.SAddSat) && y.smax <= 0, ir.SLE)
		requireIf(kind == ir.Add && y.umin > 0, ir.NE)
	case ir.Sub, ir.USubSat, ir.SSubSat:
		requireIf(nuw || kind == ir.USubSat, ir.ULE)
		requireIf((nsw || kind == ir.SSubSat) && y.smin >= 0, ir.SLE)
		requireIf((nsw || kind == ir.SSubSat) && y.smax <= 0, ir.SGE)
		requireIf(kind == ir.Sub && y.umin > 0, ir.NE)
	case ir.Mul:
		requireIf(nuw && y.umin > 0, ir.UGE)
		requireIf((nuw || nsw) && x.umin > 0 && y.umin > 1, ir.NE)
	case ir.Shl:
		requireIf(nuw, ir.UGE)
		requireIf(nsw && x.smin >= 0, ir.SGE)
		requireIf(x.umin > 0 && y.umin > 0, ir.NE)
	case ir.LShr:
		possible &= getOrderings(ir.ULE)
		requireIf(x.umin > 0 && y.umin > 0, ir.NE)
	case ir.UDiv, ir.URem:
		possible &= getOrderings(ir.ULE)
		requireIf(kind == ir.UDiv && x.umin > 0 && y.umin > 1, ir.NE)
	case ir.AShr:
		possible &= sameSign
		requireIf(x.smin >= 0, ir.ULE)
		requireIf(x.smax < 0, ir.UGE)
	case ir.And:
		possible &= getOrderings(ir.ULE)
		requireIf(y.smax < 0 || x.smin >= 0, ir.SLE)
	case ir.Or:
		possible &= getOrderings(ir.UGE)
		requireIf(y.smin >= 0 || x.smax < 0, ir.SGE)
		requireIf(flags&ir.Disjoint != 0 && y.umin > 0, ir.NE)
	case ir.Xor:
		requireIf(y.umin > 0, ir.NE)
	}
	return possible
}

// compareSameKindOps returns the possible orderings of two ops of one kind that differ in a single operand.
func (an *Analysis) compareSameKindOps(a, b *ir.Op, mode undefMode, depth int) orderingSet {
	kind := a.Def.Kind
	if kind == ir.SExt && a.Args[0].Type == b.Args[0].Type {
		return an.compareStructurally(a.Args[0], b.Args[0], mode, depth-1)
	}
	if kind == ir.ZExt && a.Args[0].Type == b.Args[0].Type {
		return an.compareStructurally(a.Args[0], b.Args[0], mode, depth-1).applyInjection(ir.NUW) & sameSign
	}
	if kind != ir.Add && kind != ir.Sub && kind != ir.Xor {
		return allOrderings
	}
	for i, shared := range a.Args {
		for j := range b.Args {
			if shared != b.Args[j] || kind == ir.Sub && i != j || !an.doUsesAgree(shared, mode) {
				continue
			}
			x, y := a.Args[1-i], b.Args[1-j]
			possible := an.compareStructurally(x, y, mode, depth-1)
			if getTrackedWidth(x.Type) > 0 {
				xRange := an.computeRange(x, query.MaxRelationDepth)
				yRange := an.computeRange(y, query.MaxRelationDepth)
				possible &= compareRanges(&xRange, &yRange)
			}
			if kind == ir.Sub && i == 0 {
				possible = possible.swapOperands()
			}
			return possible.applyInjection(a.Flags & b.Flags)
		}
	}
	return allOrderings
}
