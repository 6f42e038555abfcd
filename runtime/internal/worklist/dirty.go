package worklist

import (
	"slices"

	"github.com/rulegen/rulegen/ir"
)

// This file tracks the dependencies that are not uses: those through memory and through control flow.

// maxGEPChainLength limits the walks between an alloca and its accesses.
const maxGEPChainLength = 16

// RecordAccessChange must be called before op is erased or modified. If op accesses memory, it marks its block and the
// allocas that it accesses as dirty.
func (w *Worklist) RecordAccessChange(op *ir.Op) {
	if op.Effects&(ir.Reads|ir.Writes) == 0 {
		return
	}
	// A load depends only on earlier ops. It is usually still queued if the end of its block is.
	if w.getState(op.Block.Last()).isQueued {
		w.dirtyBlocks[op.Block.ID] |= ir.Writes | ir.HasSideEffects
	} else {
		w.MarkBlockDirty(op.Block)
	}
	for _, pointer := range op.Args {
		for steps := 0; pointer.OpKind() == ir.GEP && steps < maxGEPChainLength; steps++ {
			pointer = pointer.Arg(0)
		}
		if pointer.OpKind() == ir.Alloca {
			w.dirtyAllocas = append(w.dirtyAllocas, pointer.Op)
		}
	}
}

// MarkBlockDirty makes [Worklist.EnqueueDirty] enqueue every op with effects in block.
func (w *Worklist) MarkBlockDirty(block *ir.Block) { w.dirtyBlocks[block.ID] = ir.AnyEffect }

// EnqueueDirty enqueues the affected ops of the dirty blocks among blocks, and the dirty allocas with their accesses.
func (w *Worklist) EnqueueDirty(blocks []*ir.Block) {
	for _, block := range slices.Backward(blocks) {
		effects := w.dirtyBlocks[block.ID]
		if effects == 0 {
			continue
		}
		for op := block.Last(); op != nil; op = op.Prev() {
			if op.Code != 0 && op.Effects&effects != 0 {
				w.Push(op)
			}
		}
		w.dirtyBlocks[block.ID] = 0
	}
	for _, alloca := range w.dirtyAllocas {
		if !w.getState(alloca).isQueued {
			w.Push(alloca)
			w.enqueueAccesses(&alloca.Value, maxGEPChainLength)
		}
	}
	w.dirtyAllocas = w.dirtyAllocas[:0]
}

func (w *Worklist) enqueueAccesses(pointer *ir.Value, depth int) {
	for use := range pointer.Uses() {
		if op := use.User; op.Def.Kind == ir.GEP && depth > 0 && use.Index == 0 {
			w.enqueueAccesses(&op.Value, depth-1)
		} else if op.Code != 0 && op.Effects != 0 {
			w.Push(op)
		}
	}
}
