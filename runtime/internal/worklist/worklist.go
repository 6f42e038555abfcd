// Package worklist orders the visits to the ops of a function. It decides which ops a change may affect, and erases the
// ops that a change leaves dead.
package worklist

import (
	"github.com/rulegen/rulegen/internal/bulk"
	"github.com/rulegen/rulegen/ir"
)

const (
	// maxRequeueDepth is how many levels of users beyond the first a change requeues. Most patterns and analyses look
	// no deeper.
	maxRequeueDepth = 2
	// maxRequeuedUsers limits the users of one value that are requeued beyond the first level.
	maxRequeuedUsers = 16
)

// Worklist is a stack of ops without duplicates. The zero Worklist is ready for Reset.
type Worklist struct {
	stack []*ir.Op
	// states is indexed by value ID.
	states []opState
	// deadOps are scheduled for erasure.
	deadOps []*ir.Op
	// dirtyBlocks is indexed by block ID. For a block in which a memory access or an incoming edge has changed, it has
	// the effects of the ops that must be visited again.
	dirtyBlocks []ir.Effects
	// dirtyAllocas are the allocas of which an access has changed.
	dirtyAllocas []*ir.Op
}

type opState struct {
	isQueued bool
	// requeueDepth is the number of levels of transitive users to enqueue after the op is visited.
	requeueDepth uint8
}

// Reset empties the worklist and sizes it for f.
func (w *Worklist) Reset(f *ir.Func) {
	*w = Worklist{
		stack:        bulk.Grow(w.stack[:0], f.Size()),
		states:       bulk.Zeroed(w.states, f.NumValueIDs()),
		deadOps:      w.deadOps[:0],
		dirtyBlocks:  bulk.Zeroed(w.dirtyBlocks, f.NumBlockIDs()),
		dirtyAllocas: w.dirtyAllocas[:0],
	}
}

// Len returns the number of queued ops.
func (w *Worklist) Len() int { return len(w.stack) }

// Clear removes all queued ops.
func (w *Worklist) Clear() {
	for _, op := range w.stack {
		*w.getState(op) = opState{}
	}
	w.stack = w.stack[:0]
}

func (w *Worklist) getState(op *ir.Op) *opState {
	for op.ID() >= len(w.states) {
		w.states = append(w.states, opState{})
	}
	return &w.states[op.ID()]
}

// Push enqueues op, unless it is already queued or erased.
func (w *Worklist) Push(op *ir.Op) {
	if state := w.getState(op); !state.isQueued && op.Block != nil {
		state.isQueued = true
		w.stack = append(w.stack, op)
	}
}

// Pop removes and returns the most recently enqueued op.
func (w *Worklist) Pop() *ir.Op {
	op := w.stack[len(w.stack)-1]
	w.stack = w.stack[:len(w.stack)-1]
	w.states[op.ID()].isQueued = false
	return op
}

// FinishVisit follows the visit of a popped op. If no rule has rewritten op after a change, it propagates that change
// by enqueuing up to maxRequeuedUsers users of op.
func (w *Worklist) FinishVisit(op *ir.Op) {
	state := &w.states[op.ID()]
	if state.requeueDepth > 0 && !state.isQueued {
		w.enqueueTransitiveUsers(op)
	}
}

// SkipVisit discards the pending propagation of a popped op that is erased or unreachable.
func (w *Worklist) SkipVisit(op *ir.Op) { w.states[op.ID()].requeueDepth = 0 }

func (w *Worklist) enqueueTransitiveUsers(op *ir.Op) {
	state := w.getState(op)
	depth := state.requeueDepth - 1
	state.requeueDepth = 0 // Otherwise a phi that uses itself would be requeued forever.
	if op.Block == nil {
		return
	}
	useCount := 0
	for use := range op.Uses() {
		useCount++
		if useCount > maxRequeuedUsers {
			break
		}
		w.enqueueWithDepth(use.User, depth)
	}
}

func (w *Worklist) enqueueWithDepth(op *ir.Op, requeueDepth uint8) {
	state := w.getState(op)
	state.requeueDepth = max(state.requeueDepth, requeueDepth)
	w.Push(op)
}

// EnqueueModified enqueues an op whose operands have changed, and later its transitive users.
func (w *Worklist) EnqueueModified(op *ir.Op) { w.enqueueWithDepth(op, maxRequeueDepth) }

// EnqueueUsers calls [Worklist.EnqueueModified] for each user of v.
func (w *Worklist) EnqueueUsers(v *ir.Value) {
	for use := range v.Uses() {
		w.EnqueueModified(use.User)
	}
}
