package ir

import "iter"

// Region is a list of blocks, of which the first is the entry.
type Region struct {
	// Parent is the op that holds the region, or nil for the body of a function.
	Parent *Op

	first, last *Block
}

// Block is a basic block. A terminator refers to it by using its Label as an operand, so the uses of Label are the
// incoming edges. In MLIR the values passed to Args follow the label among the terminator's operands.
type Block struct {
	Label Value
	// Args are the block's arguments. Those of a function's entry block are its parameters.
	Args []*Value
	Func *Func
	// Region is nil before the block is appended and after it is erased.
	Region *Region
	// AddressTaken means that the block's address is taken, so it is never erased.
	AddressTaken bool
	// ID numbers the blocks of a function from 0, in order of creation.
	ID int32
	// Text is the source range of the block's label.
	Text Span

	first, last *Op
	prev, next  *Block
}

// Entry is the first block, or nil.
func (r *Region) Entry() *Block { return r.first }

// Blocks yields the blocks of r in order. The loop body may erase the current block.
func (r *Region) Blocks() iter.Seq[*Block] {
	return func(yield func(*Block) bool) {
		for b := r.first; b != nil; {
			next := b.next
			if !yield(b) {
				return
			}
			b = next
		}
	}
}

// Append adds the new block b at the end of r.
func (r *Region) Append(b *Block) {
	r.linkBlock(b, nil)
	if b.Func.savepoints != nil {
		b.Func.recordUndo(func() { r.unlinkBlock(b) })
	}
}

func (r *Region) linkBlock(b, next *Block) {
	before, after := &r.last, &r.first
	if next != nil {
		before = &next.prev
	}
	b.Region = r
	b.prev = *before
	b.next = next
	if b.prev != nil {
		after = &b.prev.next
	}
	*before, *after = b, b
}

func (r *Region) unlinkBlock(b *Block) {
	before, after := &r.last, &r.first
	if b.next != nil {
		before = &b.next.prev
	}
	if b.prev != nil {
		after = &b.prev.next
	}
	*before, *after = b.prev, b.next
	b.Region = nil
	b.prev = nil
	b.next = nil
}

// Erase removes b and its ops. The caller must update or erase their users.
func (b *Block) Erase() {
	for b.last != nil {
		b.last.Erase()
	}
	r := b.Region
	if next := b.next; b.Func.savepoints != nil {
		b.Func.recordUndo(func() { r.linkBlock(b, next) })
	}
	r.unlinkBlock(b)
}

// First is the first op, or nil.
func (b *Block) First() *Op { return b.first }

// Last is the last op, or nil.
func (b *Block) Last() *Op { return b.last }

// Next is the following block in the region, or nil.
func (b *Block) Next() *Block { return b.next }

// Ops yields the ops of b in order. The loop body may erase the current op.
func (b *Block) Ops() iter.Seq[*Op] {
	return func(yield func(*Op) bool) {
		for op := b.first; op != nil; {
			next := op.next
			if !yield(op) {
				return
			}
			op = next
		}
	}
}

// Preds yields the predecessors, one for each edge.
func (b *Block) Preds() iter.Seq[*Block] {
	return func(yield func(*Block) bool) {
		for u := b.Label.firstUse; u != nil; u = u.next {
			if u.User.Block != nil && !yield(u.User.Block) {
				return
			}
		}
	}
}

// Succs yields the successors, one for each edge.
func (b *Block) Succs() iter.Seq[*Block] {
	return func(yield func(*Block) bool) {
		if b.last == nil {
			return
		}
		for _, v := range b.last.Args {
			if v.IsLabel() && !yield(v.block) {
				return
			}
		}
	}
}

// IsLabel reports whether v is the label of a block.
func (v *Value) IsLabel() bool { return v.block != nil && v == &v.block.Label }

// AddArg appends a block argument of type t to b and returns it.
func (b *Block) AddArg(t *Type, name string) *Value {
	if b.Func.savepoints != nil {
		recordFieldUndo(b.Func, &b.Args)
	}
	v := b.Func.arena.values.allocateOne()
	v.Type = t
	v.Name = name
	v.block = b
	v.id = b.Func.allocateValueID()
	b.Args = append(b.Args, v)
	return v
}

// Insert inserts op before next, or at the end of b if next is nil.
func (b *Block) Insert(op, next *Op) {
	b.linkOp(op, next)
	if b.Func.savepoints != nil {
		b.Func.recordUndo(func() { b.unlinkOp(op) })
	}
}

func (b *Block) removeOp(op *Op) {
	if next, order := op.next, op.order; b.Func.savepoints != nil {
		b.Func.recordUndo(func() {
			b.linkOp(op, next)
			op.order = order
		})
	}
	b.unlinkOp(op)
}

func (b *Block) linkOp(op, next *Op) {
	before, after := &b.last, &b.first
	if next != nil {
		before, op.order = &next.prev, next.order
	} else if b.last != nil {
		op.order = b.last.order + 1
	}
	op.Block = b
	op.prev = *before
	op.next = next
	if op.prev != nil {
		after = &op.prev.next
	}
	*before, *after = op, op
	b.Func.opCount++
}

func (b *Block) unlinkOp(op *Op) {
	before, after := &b.last, &b.first
	if op.next != nil {
		before = &op.next.prev
	}
	if op.prev != nil {
		after = &op.prev.next
	}
	*before, *after = op.prev, op.next
	op.Block = nil
	op.prev = nil
	op.next = nil
	b.Func.opCount--
}
