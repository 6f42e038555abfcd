package flow

import (
	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/runtime/analysis/internal/condition"
)

// FindDominatingOperand returns a value y for which a branch or an assumption that dominates the context op states
// `x predicate y`, or nil. predicate is encoded by [ir.Pred.Num].
func (an *Analysis) FindDominatingOperand(predicate ir.Num, x *ir.Value) *ir.Value {
	refine := func(literal condition.Literal, found *ir.Value) *ir.Value {
		if found != nil || literal.Value.OpKind() != ir.ICmp {
			return found
		}
		left, right := literal.Value.Arg(0), literal.Value.Arg(1)
		switch {
		case left == x && literal.IntPredicate() == ir.PredOf(predicate):
			return right
		case right == x && literal.IntPredicate().Swap() == ir.PredOf(predicate):
			return left
		}
		return nil
	}
	// A disjunction states only what both of its cases state.
	keepIfEqual := func(a, b *ir.Value) *ir.Value {
		if a != b {
			return nil
		}
		return a
	}
	var found *ir.Value
	condition.VisitGuards(an.context, x, func(guard condition.Guard) {
		if guard.Op == nil {
			found = condition.Deduce(guard.Literal, condition.MaxLogicDepth, found, refine, keepIfEqual)
		}
	})
	return found
}
