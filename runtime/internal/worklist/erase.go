package worklist

import "github.com/rulegen/rulegen/ir"

// EraseOp erases op and every op that becomes dead, and enqueues the ops that lose a use.
func (w *Worklist) EraseOp(op *ir.Op) {
	w.ScheduleErasure(op)
	w.EraseScheduledOps()
}

// ScheduleErasure makes the next [Worklist.EraseScheduledOps] erase op.
func (w *Worklist) ScheduleErasure(op *ir.Op) { w.deadOps = append(w.deadOps, op) }

// EraseScheduledOps erases the scheduled ops, and transitively their operands that become dead.
func (w *Worklist) EraseScheduledOps() {
	for len(w.deadOps) > 0 {
		op := w.deadOps[len(w.deadOps)-1]
		w.deadOps = w.deadOps[:len(w.deadOps)-1]
		if op.Block == nil {
			continue
		}
		w.RecordAccessChange(op)
		op.Erase()
		for _, arg := range op.Args {
			w.HandleUseCountDecrement(arg)
		}
	}
}

// HandleUseCountDecrement schedules the erasure of v if it has become dead, or enqueues the ops that may now simplify.
func (w *Worklist) HandleUseCountDecrement(v *ir.Value) {
	if v.Op == nil || v.Op.Block == nil {
		return
	}
	if v.Op.IsTriviallyDead() {
		w.ScheduleErasure(v.Op)
	} else if use := v.OnlyUse(); use != nil {
		w.enqueueWithDepth(use.User, 1)
		w.Push(v.Op)
	} else if v.OpKind() == ir.Phi {
		w.Push(v.Op) // It may now be in a dead cycle.
	}
}

// ReplaceOperand sets operand i of user to v, enqueues user, and erases the ops that become dead.
func (w *Worklist) ReplaceOperand(user *ir.Op, i int, v *ir.Value) {
	old := user.Args[i]
	w.RecordAccessChange(user)
	user.SetArg(i, v)
	w.EnqueueModified(user)
	if old.Op != nil && old.Op.IsTriviallyDead() {
		w.EraseOp(old.Op)
	} else {
		w.HandleUseCountDecrement(old)
	}
}
