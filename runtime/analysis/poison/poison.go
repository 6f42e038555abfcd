// Package poison proves that values are not poison or undef, and that poison propagates from one value to another.
package poison

import (
	"slices"

	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/runtime/analysis/internal/condition"
	"github.com/rulegen/rulegen/runtime/analysis/internal/query"
	"github.com/rulegen/rulegen/runtime/analysis/vectors"
)

// maxImplicationDepth limits the recursion of ImpliesPoison through the operands of its first argument.
const maxImplicationDepth = 3

// Analysis answers queries about poison and undef. It caches nothing.
type Analysis struct {
	context *query.Context
}

// Init binds the analysis to context.
func (an *Analysis) Init(context *query.Context) { an.context = context }

// IsNotPoison reports whether no lane or field of v is poison. v may still be undef.
func (an *Analysis) IsNotPoison(v *ir.Value) bool { return an.ProveNotPoison(v, query.MaxDepth-1) }

// IsNotUndef reports whether every use of v observes the same value, which may be poison.
func (an *Analysis) IsNotUndef(v *ir.Value) bool { return an.ProveNotUndef(v, query.MaxDepth-1) }

// ImpliesPoison reports whether b is poison in every lane in which a is. A scalar counts as a splat.
func (an *Analysis) ImpliesPoison(a, b *ir.Value) bool {
	return an.proveImpliesPoison(a, b, maxImplicationDepth)
}

// IsSameValue reports whether the operands a and b of an op that is analyzed at depth observe the same value.
func (an *Analysis) IsSameValue(a, b *ir.Value, depth int) bool {
	return a == b && an.ProveNotUndef(a, depth-1)
}

// ProveNotUndef is [Analysis.IsNotUndef] with an explicit depth limit.
func (an *Analysis) ProveNotUndef(v *ir.Value, depth int) bool {
	if v.Const != nil {
		return isConstantFreeOf(v, ir.UndefConst)
	}
	an.context.HasUntrackedDependency = true
	if an.isAlwaysWellDefined(v) {
		return true
	}
	if op := v.Op; op != nil && depth > 0 && isPureFunction(op) {
		if an.proveForAllOperands(op, depth, (*Analysis).ProveNotUndef) {
			return true
		}
	}
	return condition.IsGuardOperand(an.context, v)
}

// ProveNotPoison is [Analysis.IsNotPoison] with an explicit depth limit.
func (an *Analysis) ProveNotPoison(v *ir.Value, depth int) bool {
	if v.Const != nil {
		return isConstantFreeOf(v, ir.PoisonConst)
	}
	an.context.HasUntrackedDependency = true
	if an.isAlwaysWellDefined(v) {
		return true
	}
	if op := v.Op; op != nil && depth > 0 && isPureFunction(op) && an.proveResultNotPoison(op, depth) {
		return true
	}
	isGuarded := false
	condition.VisitGuards(an.context, v, func(guard condition.Guard) {
		isGuarded = isGuarded || propagatesPoison(v, guard.Value, condition.MaxLogicDepth)
	})
	return isGuarded
}

// proveResultNotPoison reports whether the pure op neither receives nor creates poison.
func (an *Analysis) proveResultNotPoison(op *ir.Op, depth int) bool {
	if !vectors.MovesLanes(op) || op.Flags&ir.PoisonFlags != 0 {
		return !an.canCreatePoison(op, depth) && an.proveForAllOperands(op, depth, (*Analysis).ProveNotPoison)
	}
	isProved := true
	vectors.VisitSources(&op.Value, func(source *ir.Value) {
		isProved = isProved && an.ProveNotPoison(source, depth-2)
	})
	return isProved
}

// isConstantFreeOf reports whether the constant v contains no element of kind, which is PoisonConst or UndefConst.
func isConstantFreeOf(v *ir.Value, kind ir.ConstKind) bool {
	c := v.Const
	if c.Kind == kind || c.Kind == ir.OpaqueConst || kind == ir.PoisonConst && c.Flags != 0 {
		return false
	}
	return !slices.ContainsFunc(c.Elems, func(element *ir.Value) bool { return !isConstantFreeOf(element, kind) })
}

// isAlwaysWellDefined reports whether v is neither poison nor undef regardless of its operands.
func (an *Analysis) isAlwaysWellDefined(v *ir.Value) bool {
	return v.OpKind() == ir.Freeze || v.OpKind() == ir.Alloca || an.context.AttributeFacts(v).NoUndef
}

// isPureFunction reports whether the result of op is a known function of its operands.
func isPureFunction(op *ir.Op) bool {
	if op.Effects != 0 {
		return false
	}
	switch op.Def.Kind {
	case ir.UnknownKind:
		return op.Def.Is(ir.Lanewise) && len(op.Def.Results) > 0 && op.Def.Results[0].Eval != nil
	case ir.Alloca, ir.Load, ir.Store, ir.MemCopy, ir.MemMove, ir.MemSet, ir.Lifetime, ir.Assume, ir.Call,
		ir.Jump, ir.Branch, ir.Switch, ir.Unreachable:
		return false
	}
	return true
}

// proveForAllOperands reports whether prove succeeds for every operand of op. The operands of a phi are analyzed at
// the end of their incoming blocks.
func (an *Analysis) proveForAllOperands(op *ir.Op, depth int, prove func(*Analysis, *ir.Value, int) bool) bool {
	if op.Def.Kind != ir.Phi {
		return !slices.ContainsFunc(op.Args, func(operand *ir.Value) bool { return !prove(an, operand, depth-1) })
	}
	depth = query.ComputeIncomingDepth(op, depth)
	if depth < 0 {
		return false
	}
	for i, incoming := range op.Args {
		saved := an.context.EnterPredecessor(op.IncomingBlocks()[i])
		guard, hasGuard := condition.GetEdgeGuard(an.context.At, op.Block)
		isProved := incoming == &op.Value || hasGuard && guard.Value == incoming || prove(an, incoming, depth)
		an.context.RestorePosition(saved)
		if !isProved {
			return false
		}
	}
	return true
}

// canCreatePoison reports whether the pure op can return poison for operands that are not poison.
func (an *Analysis) canCreatePoison(op *ir.Op, depth int) bool {
	if op.Flags&ir.PoisonFlags != 0 {
		return true
	}
	switch op.Def.Kind {
	case ir.Shl, ir.LShr, ir.AShr:
		if bounds, ok := an.context.Integers.ComputeBounds(op.Args[1], depth-1); ok {
			return bounds.UMax >= uint64(op.Type.Bits)
		}
		amount, ok := op.Args[1].SplatValue()
		return !ok || op.Type.Index || amount.LimitedValue(op.Type.Bits) == op.Type.Bits
	case ir.ExtractElement, ir.InsertElement, ir.ShuffleVector, ir.FPToSI, ir.FPToUI:
		return true
	}
	return op.Def.Is(ir.MayPoison)
}

// propagatesPoison reports whether poison in a lane of source reaches the same lane of result through at most depth
// ops.
func propagatesPoison(source, result *ir.Value, depth int) bool {
	op := result.Op
	if source == result || op == nil || depth == 0 {
		return source == result
	}
	for i, operand := range op.Args {
		if op.Def.PropagatesPoison>>i&1 != 0 && vectors.IsLanewise(op) && propagatesPoison(source, operand, depth-1) {
			return true
		}
	}
	return false
}

func (an *Analysis) proveImpliesPoison(a, b *ir.Value, depth int) bool {
	if propagatesPoison(a, b, condition.MaxLogicDepth) || b.IsPoison() {
		return true
	}
	op := a.Op
	onlyPropagates := op != nil && depth > 0 && isPureFunction(op) && vectors.IsLanewise(op) &&
		op.Def.Kind != ir.Phi && !an.canCreatePoison(op, depth)
	isUnproved := func(operand *ir.Value) bool { return !an.proveImpliesPoison(operand, b, depth-1) }
	if onlyPropagates && !slices.ContainsFunc(op.Args, isUnproved) {
		return true
	}
	return an.ProveNotPoison(a, depth)
}
