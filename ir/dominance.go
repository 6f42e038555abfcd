package ir

import (
	"slices"

	"github.com/rulegen/rulegen/internal/bulk"
)

// Dominators is the dominator tree of a function, all of its regions included. The zero value is ready for Compute.
// After edges or blocks are removed, its positive answers remain valid but it may miss new dominance relations.
type Dominators struct {
	// Order lists the reachable blocks, each after its dominators: in reverse postorder, a region at a time.
	Order []*Block

	nodes []domNode // by block ID
	// edges holds the edges between reachable blocks, from index 1. They are faster to traverse than use lists.
	edges    []domEdge
	ids      []int32
	stack    []domFrame
	searchID int32
}

const noBlock = -1

type domNode struct {
	block              *Block
	parent             int32 // the immediate dominator, or noBlock
	postorderNumber    int32 // 0 if unreachable
	first, size        int32 // the subtree, as a range of preorder numbers
	nextPreorderNumber int32 // the lowest number in that range that is not assigned to a child
	lastSearchID       int32 // the ID of the latest common-dominator search that visited this node
	firstIncomingEdge  int32 // the first edge into the block, or 0
}

// domEdge is an entry in the list of the edges into one block.
type domEdge struct{ from, next int32 }

type domFrame struct {
	id                int32
	remainingOperands []*Value // the unvisited operands of the terminator
}

// Compute replaces the tree with that of f.
func (d *Dominators) Compute(f *Func) {
	d.Order, d.edges = d.Order[:0], append(bulk.Grow(d.edges[:0], 2*f.NumBlockIDs()), domEdge{})
	d.nodes = bulk.Zeroed(d.nodes, f.NumBlockIDs())
	d.addRegion(&f.Body)
	for i := 0; i < len(d.Order) && f.hasNestedRegions; i++ {
		for op := range d.Order[i].Ops() {
			for _, r := range op.Regions() {
				d.addRegion(r)
			}
		}
	}
}

func (d *Dominators) addRegion(r *Region) {
	if r.first == nil {
		return
	}
	order := d.computePostorder(r.first)
	slices.Reverse(order)
	d.computeImmediateDominators(order)
	for _, id := range slices.Backward(order) {
		n := &d.nodes[id]
		n.size++
		if n.parent != noBlock {
			d.nodes[n.parent].size += n.size
		}
	}
	for _, id := range order {
		n := &d.nodes[id]
		if n.parent != noBlock {
			parent := &d.nodes[n.parent]
			n.first = parent.nextPreorderNumber
			parent.nextPreorderNumber += n.size
		}
		n.nextPreorderNumber, d.Order = n.first+1, append(d.Order, n.block)
	}
}

// computePostorder returns the IDs of the blocks reachable from entry in postorder, and records their edges.
func (d *Dominators) computePostorder(entry *Block) []int32 {
	order := d.ids[:0]
	push := func(b *Block) {
		n, frame := &d.nodes[b.ID], domFrame{id: b.ID}
		n.block, n.parent = b, noBlock
		if b.last != nil {
			frame.remainingOperands = b.last.Args
		}
		d.stack = append(d.stack, frame)
	}
	for push(entry); len(d.stack) > 0; {
		top := &d.stack[len(d.stack)-1]
		if len(top.remainingOperands) == 0 {
			order = append(order, top.id)
			d.nodes[top.id].postorderNumber = int32(len(order))
			d.stack = d.stack[:len(d.stack)-1]
			continue
		}
		v := top.remainingOperands[len(top.remainingOperands)-1]
		top.remainingOperands = top.remainingOperands[:len(top.remainingOperands)-1]
		if v.IsLabel() {
			to := &d.nodes[v.block.ID]
			d.edges = append(d.edges, domEdge{top.id, to.firstIncomingEdge})
			to.firstIncomingEdge = int32(len(d.edges) - 1)
			if to.block == nil {
				push(v.block)
			}
		}
	}
	d.ids = order
	return order
}

// computeImmediateDominators finds immediate dominators by the iteration of Cooper, Harvey and Kennedy.
func (d *Dominators) computeImmediateDominators(order []int32) {
	for changed := true; changed; {
		changed = false
		for _, id := range order[1:] {
			n, parent := &d.nodes[id], int32(noBlock)
			for e := n.firstIncomingEdge; e != 0; e = d.edges[e].next {
				if from := d.edges[e].from; from == order[0] || d.nodes[from].parent != noBlock {
					parent = d.findCommonDominator(parent, from)
				}
			}
			if n.parent != parent {
				n.parent, changed = parent, true
			}
		}
	}
}

// findCommonDominator returns the nearest common dominator of a, which may be noBlock, and b. It marks the nodes that
// it visits, to avoid quadratic time on a block with thousands of predecessors along one dominator chain.
func (d *Dominators) findCommonDominator(a, b int32) int32 {
	if a == noBlock {
		d.searchID++
		return b
	}
	for a != b {
		if n := &d.nodes[b]; n.postorderNumber > d.nodes[a].postorderNumber {
			a = d.nodes[a].parent
		} else if n.lastSearchID == d.searchID {
			return a
		} else {
			n.lastSearchID, b = d.searchID, n.parent
		}
	}
	return a
}

// IsReachable reports whether b could be reached when the tree was computed.
func (d *Dominators) IsReachable(b *Block) bool {
	return int(b.ID) < len(d.nodes) && d.nodes[b.ID].postorderNumber != 0
}

// ImmediateDominator is the immediate dominator of a reachable block, or nil for the entry of a region.
func (d *Dominators) ImmediateDominator(b *Block) *Block {
	if n := &d.nodes[b.ID]; n.block != nil && n.parent != noBlock {
		return d.nodes[n.parent].block
	}
	return nil
}

// Dominates reports whether every path to b passes through a, which holds if they are the same.
func (d *Dominators) Dominates(a, b *Block) bool {
	for b != nil && b.Region != a.Region {
		if b.Region == nil || b.Region.Parent == nil {
			return false
		}
		b = b.Region.Parent.Block
	}
	if b == nil || !d.IsReachable(a) || !d.IsReachable(b) {
		return a == b
	}
	x, y := &d.nodes[a.ID], &d.nodes[b.ID]
	return x.first <= y.first && y.first < x.first+x.size
}

// IsAvailableAt reports whether v can be an operand of an op that is inserted before at.
func (d *Dominators) IsAvailableAt(v *Value, at *Op) bool {
	if v.Const != nil || v.IsLabel() {
		return true
	}
	definingBlock := v.Block()
	if definingBlock == nil {
		return false
	}
	for at.Block.Region != definingBlock.Region {
		at = at.Block.Region.Parent
		if at == nil {
			return false
		}
	}
	switch {
	case at.Block == definingBlock:
		return v.Op == nil || v.Op.ComesBefore(at)
	case v.Op != nil && v.Op.Effects&IsTerminator != 0:
		return d.isAvailableAfterTerminator(v.Op, at.Block)
	}
	return d.Dominates(definingBlock, at.Block)
}

// isAvailableAfterTerminator reports whether the result of the terminator end is available in b. The result of an
// invoke is defined only along its first edge.
func (d *Dominators) isAvailableAfterTerminator(end *Op, b *Block) bool {
	if end.Type.Kind == Opaque || end.Def.Spelling == "callbr" {
		return d.Dominates(end.Block, b) // these results, such as a catchswitch's token, reach every successor
	}
	for normal := range end.Block.Succs() {
		for p := range normal.Preds() {
			if p != end.Block && d.IsReachable(p) && !d.Dominates(normal, p) {
				return false
			}
		}
		return d.Dominates(normal, b)
	}
	return false
}
