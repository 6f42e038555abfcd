package floats

import (
	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/runtime/analysis/internal/condition"
	"github.com/rulegen/rulegen/runtime/analysis/internal/query"
)

// allOutcomes is the fcmp predicate that is always true.
const allOutcomes = ir.Less | ir.Equal | ir.Greater | ir.Unordered

// getPredicate returns the predicate that holds between the operands of literal.Value, which is an fcmp.
func getPredicate(literal condition.Literal) ir.Pred {
	if literal.IsTrue {
		return literal.Value.Op.Pred
	}
	return literal.Value.Op.Pred ^ allOutcomes
}

// getSatisfyingClasses returns the classes that have a member x for which "x p y" holds with some y in others.
func getSatisfyingClasses(p ir.Pred, others classSet) classSet {
	if p&ir.Unordered != 0 && others.intersects(nans) {
		return allClasses
	}
	c := nans.onlyIf(p&ir.Unordered != 0)
	for other := classSet(ir.NegInf); other <= ir.PosInf; other <<= 1 {
		if !others.intersects(other) {
			continue
		}
		same := other | zeros.onlyIf(other.intersects(zeros))
		below := nonNaNs & (other - 1) &^ same
		above := nonNaNs &^ below &^ same
		isSingleValue := other.intersects(zeros | infinities)
		c |= below.onlyIf(p&ir.Less != 0) | above.onlyIf(p&ir.Greater != 0)
		c |= same.onlyIf(p&ir.Equal != 0 || !isSingleValue && p&ir.NE != 0)
	}
	return c
}

// applyGuard returns the subset of known, the classes of v, that satisfies guard.
func (an *Analysis) applyGuard(known classSet, v *ir.Value, guard condition.Guard) classSet {
	if guard.Op != nil || an.context.Func.NonDefaultFloatEnv || v.Const != nil {
		return known
	}
	refine := func(literal condition.Literal, known classSet) classSet { return applyLiteral(known, v, literal) }
	union := func(p, q classSet) classSet { return p | q }
	return condition.Deduce(guard.Literal, condition.MaxLogicDepth, known, refine, union)
}

// applyLiteral returns the subset of known, the classes of v, that satisfies literal if that is about an fcmp.
func applyLiteral(known classSet, v *ir.Value, literal condition.Literal) classSet {
	if literal.Value.OpKind() != ir.FCmp {
		return known
	}
	compare, p := literal.Value.Op, getPredicate(literal)
	x, y := compare.Args[0], compare.Args[1]
	for range 2 {
		others := allClasses
		if y.Const != nil {
			others = classifyConstant(y)
		}
		switch {
		case x == v && y == v:
			known &= nonNaNs.onlyIf(p&ir.Equal != 0) | nans.onlyIf(p&ir.Unordered != 0)
		case x == v:
			known &= getSatisfyingClasses(p, others)
		case x.OpKind() == ir.FAbs && x.Arg(0) == v:
			known &= (getSatisfyingClasses(p, others) &^ negative).withBothSigns()
		}
		x, y = y, x
		p = p.Swap()
	}
	if x == v || y == v {
		return known.applyFastMath(compare.Flags & ir.NNaN)
	}
	return known
}

// ImpliesComparison reports whether premise implies goal, which is about an fcmp. base is the first operand of that
// fcmp, or the value whose magnitude that operand is.
func (an *Analysis) ImpliesComparison(premise, goal condition.Literal, base *ir.Value) bool {
	if an.context.Func.NonDefaultFloatEnv {
		return false
	}
	a, b := goal.Value.Arg(0), goal.Value.Arg(1)
	refine := func(literal condition.Literal, possible ir.Pred) ir.Pred {
		switch v := literal.Value; {
		case v.OpKind() != ir.FCmp:
		case v.Arg(0) == a:
			return possible & transferOutcomes(getPredicate(literal), v.Arg(1), b)
		case v.Arg(1) == a:
			return possible & transferOutcomes(getPredicate(literal).Swap(), v.Arg(0), b)
		}
		return possible
	}
	union := func(p, q ir.Pred) ir.Pred { return p | q }
	if condition.Deduce(premise, condition.MaxLogicDepth, allOutcomes, refine, union)&^getPredicate(goal) == 0 {
		return true
	}
	known := an.classifyValue(base, query.MaxRelationDepth)
	known = an.applyGuard(known, base, condition.Guard{Literal: premise})
	return an.applyGuard(known, base, condition.Guard{Literal: goal.Negate()}) == 0
}

// transferOutcomes returns the possible outcomes of comparing a float with to, given the outcomes p of comparing it
// with from.
func transferOutcomes(p ir.Pred, from, to *ir.Value) ir.Pred {
	if from == to {
		return p
	}
	x, isFromConstant := from.SplatValue()
	y, isToConstant := to.SplatValue()
	if !isFromConstant || !isToConstant || x.IsNaN() || y.IsNaN() {
		return allOutcomes
	}
	for _, direction := range [...]ir.Pred{ir.Less, ir.Greater} {
		if ir.FCompare(direction.Num(), x, y) {
			if p&direction.Swap() != 0 {
				return p | ir.NE | ir.Equal
			}
			return p&ir.Unordered | direction
		}
	}
	return p
}
