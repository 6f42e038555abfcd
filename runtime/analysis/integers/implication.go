package integers

import (
	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/runtime/analysis/internal/condition"
	"github.com/rulegen/rulegen/runtime/analysis/internal/query"
)

// IsKnownTrue reports whether the i1 v is known to be true.
func (an *Analysis) IsKnownTrue(v *ir.Value) bool {
	return an.proveLiteral(condition.Literal{Value: v, IsTrue: true})
}

// IsKnownFalse reports whether the i1 v is known to be false.
func (an *Analysis) IsKnownFalse(v *ir.Value) bool {
	return an.proveLiteral(condition.Literal{Value: v, IsTrue: false})
}

func (an *Analysis) proveLiteral(goal condition.Literal) bool {
	return goal.Value.Type.Bits == 1 && condition.Prove(goal, query.MaxRelationDepth, an.proveAtom)
}

// proveAtom reports whether goal follows from ranges or from a guard, without decomposing it.
func (an *Analysis) proveAtom(goal condition.Literal) bool {
	v := goal.Value
	if r := an.computeRange(v, query.MaxRelationDepth); r.isConstant() {
		return (r.one != 0) == goal.IsTrue
	}
	switch v.OpKind() {
	case ir.ICmp:
		isProved := an.IsKnownPredicate(goal.IntPredicate().Num(), v.Arg(0), v.Arg(1))
		if isProved || v.Arg(1).Const == nil {
			return isProved
		}
	case ir.FCmp:
		if base := findBaseValue(v.Arg(0)); base == findBaseValue(v.Arg(1)) && !an.poison.IsNotUndef(base) {
			return false
		}
	case ir.Trunc:
	default:
		return false
	}
	isImplied := false
	condition.VisitGuards(an.context, findBaseValue(v.Arg(0)), func(guard condition.Guard) {
		isImplied = isImplied || guard.Op == nil && an.impliesAtom(guard.Literal, goal)
	})
	return isImplied
}

// ImpliesCondition reports whether, in every lane in which the i1 a equals aValue, b equals bValue or is poison.
//
// Like [Analysis.CanAssumePredicate], it assumes that an undef has the same value in a and in b. That justifies
// removing a test, but not adding a flag.
func (an *Analysis) ImpliesCondition(a *ir.Value, aValue bool, b *ir.Value, bValue bool) bool {
	if a.Type != b.Type || a.Type.Bits != 1 {
		return false
	}
	premise := condition.Literal{Value: a, IsTrue: aValue}
	goal := condition.Literal{Value: b, IsTrue: bValue}
	return condition.Prove(goal, query.MaxRelationDepth, func(atom condition.Literal) bool {
		return an.impliesAtom(premise, atom)
	})
}

// findBaseValue strips casts, fabs and ops with a constant operand from v.
func findBaseValue(v *ir.Value) *ir.Value {
	for range condition.MaxArithmeticDepth {
		if v.Op == nil || len(v.Op.Args) == 0 || len(v.Op.Args) == 2 && v.Arg(1).Const == nil {
			break
		}
		operand := v.Arg(0)
		if v.OpKind() != ir.FAbs && (findOperandTowards(v, operand, 1) < 0 || getTrackedWidth(operand.Type) == 0) {
			break
		}
		v = operand
	}
	return v
}

// impliesAtom reports whether premise implies goal, without decomposing goal.
func (an *Analysis) impliesAtom(premise, goal condition.Literal) bool {
	findGoal := func(literal condition.Literal, found bool) bool { return found || literal == goal }
	foundInBoth := func(p, q bool) bool { return p && q }
	if condition.Deduce(premise, condition.MaxLogicDepth, false, findGoal, foundInBoth) {
		return true
	}
	guard := condition.Guard{Literal: premise}
	switch op := goal.Value.Op; goal.Value.OpKind() {
	case ir.FCmp:
		return an.floats.ImpliesComparison(premise, goal, findBaseValue(op.Args[0]))
	case ir.ICmp:
		possible := an.compareUnderGuard(guard, op.Args[0], op.Args[1])
		if op.Flags&ir.SameSign != 0 {
			possible &= sameSign
		}
		return possible.impliesPredicate(goal.IntPredicate()) ||
			an.isUnsatisfiable(findBaseValue(op.Args[0]), guard, goal.Negate()) ||
			an.isUnsatisfiable(findBaseValue(op.Args[1]), guard, goal.Negate())
	case ir.Trunc:
		return an.isUnsatisfiable(findBaseValue(op.Args[0]), guard, goal.Negate())
	}
	return false
}

// isUnsatisfiable reports whether no value of v satisfies both guard and literal.
func (an *Analysis) isUnsatisfiable(v *ir.Value, guard condition.Guard, literal condition.Literal) bool {
	const searchDepth = condition.MaxLogicDepth + condition.MaxArithmeticDepth
	if v.Const != nil || getTrackedWidth(v.Type) == 0 || !mayConstrainValue(guard.Value, v, searchDepth) {
		return false
	}
	r := an.computeRange(v, query.MaxRelationDepth)
	// A wrapping interval narrows r only once it excludes a bound of r, so literal is applied before and after guard.
	an.applyLiteral(&r, v, literal, query.MaxRelationDepth)
	an.applyGuard(&r, v, guard, query.MaxRelationDepth)
	an.applyLiteral(&r, v, literal, query.MaxRelationDepth)
	return r.isEmpty()
}

// mayConstrainValue is a cheap filter: it reports whether a condition on expression may narrow the range of v.
func mayConstrainValue(expression, v *ir.Value, depth int) bool {
	if expression == v || expression.Op == nil || depth == 0 {
		return expression == v
	}
	if expression.Type.Bits != 1 {
		return findOperandTowards(expression, v, condition.MaxArithmeticDepth) >= 0
	}
	switch expression.OpKind() {
	case ir.And, ir.Or, ir.Xor, ir.ICmp, ir.Select, ir.ZExt, ir.SExt, ir.Trunc:
		for _, operand := range expression.Op.Args {
			if mayConstrainValue(operand, v, depth-1) {
				return true
			}
		}
	}
	return false
}
