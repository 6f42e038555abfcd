package integers

import (
	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/runtime/analysis/internal/condition"
	"github.com/rulegen/rulegen/runtime/analysis/internal/query"
)

// recurrence holds the invariants that every step of a phi's recurrence preserves.
type recurrence struct {
	// orderings are those of the next value to the previous one.
	orderings     orderingSet
	trailingZeros int
	atMostOneBit  bool
}

// constrainToPhi narrows r to the union of the incoming values of phi, and by the invariants of its recurrence.
func (an *Analysis) constrainToPhi(r *rangeInfo, phi *ir.Op, depth int) {
	depth = query.ComputeIncomingDepth(phi, depth)
	if depth < 0 {
		return
	}
	all, initial := newEmptyRange(r.bitWidth()), newEmptyRange(r.bitWidth())
	invariants := recurrence{orderings: equal, trailingZeros: r.bitWidth(), atMostOneBit: true}
	var incoming rangeInfo
	for i, v := range phi.Args {
		if v == &phi.Value || v.IsPoison() {
			continue
		}
		saved := an.context.EnterPredecessor(phi.IncomingBlocks()[i])
		an.computeRangeInto(&incoming, v, depth)
		if guard, ok := condition.GetEdgeGuard(an.context.At, phi.Block); ok && v.Const == nil {
			an.applyGuard(&incoming, v, guard, depth-1)
		}
		all.unionWith(&incoming)
		if phiIndex := matchRecurrenceStep(v, &phi.Value); phiIndex >= 0 {
			an.addRecurrenceStep(&invariants, v.Op, phiIndex, depth)
		} else {
			initial.unionWith(&incoming)
		}
		an.context.RestorePosition(saved)
		if initial.isFull() {
			return
		}
	}
	r.copyFrom(&all)
	if !initial.isEmpty() && !all.isEmpty() {
		r.constrainToRecurrence(&invariants, &initial)
	}
}

func isBinaryOperator(kind ir.OpKind) bool {
	switch kind {
	case ir.Add, ir.Sub, ir.Mul, ir.UDiv, ir.SDiv, ir.URem, ir.SRem, ir.Shl, ir.LShr, ir.AShr, ir.And, ir.Or, ir.Xor:
		return true
	}
	return false
}

// matchRecurrenceStep returns the index of phi among the operands of next, if next is "phi op x" up to commutation.
// Otherwise it returns -1.
func matchRecurrenceStep(next, phi *ir.Value) int {
	switch {
	case !isBinaryOperator(next.OpKind()) || next.Arg(1).Type != next.Type:
	case next.Arg(0) == phi:
		return 0
	case next.Arg(1) == phi && next.Op.Def.Is(ir.Commutative):
		return 1
	}
	return -1
}

// addRecurrenceStep weakens invariants so that op, whose operand phiIndex is the phi, preserves them.
func (an *Analysis) addRecurrenceStep(invariants *recurrence, op *ir.Op, phiIndex, depth int) {
	step := an.computeRangeOrFull(op.Args[1-phiIndex], depth-1)
	invariants.orderings |= an.compareResultToOperand(op, phiIndex, depth-1)
	switch op.Def.Kind {
	case ir.Shl, ir.LShr, ir.And:
	case ir.Mul, ir.UDiv:
		invariants.atMostOneBit = invariants.atMostOneBit && step.atMostOneBit
	default:
		invariants.atMostOneBit = false
	}
	switch op.Def.Kind {
	case ir.Mul, ir.Shl, ir.And:
	case ir.Add, ir.Sub, ir.Or, ir.Xor, ir.URem, ir.SRem:
		invariants.trailingZeros = min(invariants.trailingZeros, step.countTrailingZeros())
	default:
		invariants.trailingZeros = 0
	}
}

// constrainToRecurrence narrows r to the values that steps which preserve invariants can reach from initial.
func (r *rangeInfo) constrainToRecurrence(invariants *recurrence, initial *rangeInfo) {
	r.zero |= lowBits(min(invariants.trailingZeros, initial.countTrailingZeros()))
	r.atMostOneBit = r.atMostOneBit || invariants.atMostOneBit && initial.atMostOneBit
	for _, p := range nonStrictPredicates {
		if invariants.orderings.impliesPredicate(p) {
			r.applyPredicate(p, initial)
		}
	}
}
