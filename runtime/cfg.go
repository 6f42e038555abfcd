package runtime

import (
	"slices"

	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/runtime/analysis"
)

// maxFilteredPhiOperands is the operand count of the largest phi that may lose an edge. Removing its edges one at a
// time takes quadratic time.
const maxFilteredPhiOperands = 4096

// countRemovedEdges returns for each successor how many more edges the terminator old has to it than replacement has.
func countRemovedEdges(old, replacement *ir.Op) map[*ir.Block]int {
	counts := map[*ir.Block]int{}
	for _, v := range old.Args {
		if v.IsLabel() {
			counts[v.Block()]++
		}
	}
	for _, v := range replacement.Args {
		if v.IsLabel() {
			counts[v.Block()]--
		}
	}
	return counts
}

// canRemoveEdges reports whether the terminator replacement only removes edges of old. A phi would have no incoming
// value for an added edge.
func canRemoveEdges(old, replacement *ir.Op) bool {
	for successor, count := range countRemovedEdges(old, replacement) {
		phi := successor.First()
		if count < 0 || count > 0 && phi != nil && phi.Def.Kind == ir.Phi && len(phi.Args) > maxFilteredPhiOperands {
			return false
		}
	}
	return true
}

// removeEdges removes the phi entries for the edges that the terminator old has and replacement lacks.
func (r *Rewriter) removeEdges(old, replacement *ir.Op) {
	counts := countRemovedEdges(old, replacement)
	for successor := range old.Block.Succs() {
		count := counts[successor]
		if count == 0 {
			continue
		}
		counts[successor] = 0
		r.worklist.MarkBlockDirty(successor)
		r.scheduleDomTreeUpdate()
		for phi := successor.First(); phi != nil && phi.Def.Kind == ir.Phi; phi = phi.Next() {
			remaining := count
			r.filterIncoming(phi, func(predecessor *ir.Block) bool {
				if predecessor != old.Block {
					return true
				}
				remaining--
				return remaining < 0
			})
		}
	}
}

// filterIncoming removes the entries of phi for which keep is false, and enqueues the affected ops.
func (r *Rewriter) filterIncoming(phi *ir.Op, keep func(predecessor *ir.Block) bool) {
	for _, v := range phi.Args {
		if v.Op != nil {
			r.worklist.Push(v.Op)
		}
	}
	phi.FilterIncoming(keep)
	r.worklist.EnqueueModified(phi)
	// The block is now unreachable, but is matched until the tree is updated. No rule or query accepts an empty phi.
	if len(phi.Args) == 0 {
		phi.ReplaceAllUses(phi.Type.Poison())
		r.worklist.ScheduleErasure(phi)
	}
}

// scheduleDomTreeUpdate delays the update by one visit for each block, which amortizes its cost. The tree stays
// conservatively correct while edges are removed.
func (r *Rewriter) scheduleDomTreeUpdate() {
	if r.visitsUntilDomTreeUpdate == 0 {
		r.visitsUntilDomTreeUpdate = 1 + len(r.analyses.DomTree().Order)
	}
}

// updateDomTree recomputes the dominator tree, removes unreachable blocks, and enqueues the phis with one entry.
func (r *Rewriter) updateDomTree() {
	r.visitsUntilDomTreeUpdate = 0
	r.analyses.Invalidate(analysis.Change{Kind: analysis.EdgesChanged})
	r.removeUnreachableBlocks()
	for _, block := range slices.Backward(r.analyses.DomTree().Order) {
		if phi := block.First(); phi != nil && len(phi.Args) == 1 {
			for ; phi.Def.Kind == ir.Phi; phi = phi.Next() {
				r.worklist.Push(phi)
			}
		}
	}
}

// findRemovableBlocks returns the unreachable blocks of the function body. If the address of one is taken it returns
// nil, since that block must stay and may use values of the others.
func (r *Rewriter) findRemovableBlocks() (blocks []*ir.Block) {
	for block := range r.fn.Body.Blocks() {
		if !r.analyses.DomTree().IsReachable(block) {
			if block.AddressTaken {
				return nil
			}
			blocks = append(blocks, block)
		}
	}
	return blocks
}

// eraseBlocks erases all unreachable blocks, their phi entries in reachable blocks, and the ops that become dead.
func (r *Rewriter) eraseBlocks(unreachable []*ir.Block) {
	tree := r.analyses.DomTree()
	isUnreachable := func(block *ir.Block) bool { return !tree.IsReachable(block) }
	for _, block := range tree.Order {
		phi := block.First()
		if phi == nil || !slices.ContainsFunc(phi.IncomingBlocks(), isUnreachable) {
			continue
		}
		for ; phi.Def.Kind == ir.Phi; phi = phi.Next() {
			r.filterIncoming(phi, tree.IsReachable)
		}
	}
	var erased []*ir.Op
	for _, block := range unreachable {
		for op := range block.Ops() {
			r.worklist.RecordAccessChange(op)
			erased = append(erased, op)
		}
		block.Erase()
	}
	for _, op := range erased {
		for _, v := range op.Args {
			r.worklist.HandleUseCountDecrement(v)
		}
	}
	r.worklist.EraseScheduledOps()
	r.analyses.Invalidate(analysis.Change{Kind: analysis.OpsChanged})
}
