package ir

import "slices"

// Attrs are the parameters of an op that are not values. Each [ParamKind] of its definition selects one field.
type Attrs struct {
	Elem *Type
	List []int
	Nat  int
	Pred Pred
}

// Op is an instruction or operation. Once it is in a block, it changes only through its methods.
type Op struct {
	// Value is the first result, of type Void if there is none.
	Value
	Args  []*Value
	Flags Flags
	// Effects are initialized from the definition. A reader may refine them, for example from callee attributes.
	Effects Effects
	// Edited means that the flags, attributes or number of operands have changed since the op was read.
	Edited bool
	// OperandsChanged means that some operand is [Use.Changed].
	OperandsChanged bool
	watched         bool
	Def             *OpDef
	Attrs
	// Block is nil before the op is inserted and after it is erased.
	Block *Block
	// Text is the source range of the op. It is empty for a new op.
	Text Span
	// Origin is, for a new op, the parsed op that it derives from and whose debug location it inherits; or nil.
	Origin *Op
	// SourceIndex is the index of a parsed op among the statements of its function's [Source].
	SourceIndex int32

	order      uint32
	uses       []Use
	prev, next *Op
	extension  *opExtension
}

// opExtension holds the fields that most ops do not need.
type opExtension struct {
	results        []Value
	regions        []*Region
	incomingBlocks []*Block
}

var emptyExtension opExtension

func (op *Op) getExtension() *opExtension {
	if op.extension == nil {
		return &emptyExtension
	}
	return op.extension
}

// Result is result i.
func (op *Op) Result(i int) *Value {
	if i == 0 {
		return &op.Value
	}
	return &op.extension.results[i-1]
}

// NumResults is the number of results.
func (op *Op) NumResults() int {
	if op.Type.Kind == Void {
		return 0
	}
	return 1 + len(op.getExtension().results)
}

// Regions are the regions nested in the op.
func (op *Op) Regions() []*Region { return op.getExtension().regions }

// IncomingBlocks lists the predecessor for each operand of a phi.
func (op *Op) IncomingBlocks() []*Block { return op.getExtension().incomingBlocks }

// Use is the use list entry of operand i.
func (op *Op) Use(i int) *Use { return &op.uses[i] }

// Next is the following op in the block, or nil.
func (op *Op) Next() *Op { return op.next }

// Prev is the preceding op in the block, or nil.
func (op *Op) Prev() *Op { return op.prev }

// IsNew reports whether the op was created rather than read.
func (op *Op) IsNew() bool { return op.Text.End == 0 }

// IsTriviallyDead reports whether op can be erased: its results are unused and it has no effect other than Reads.
func (op *Op) IsTriviallyDead() bool {
	if op.firstUse != nil || op.Effects&^Reads != 0 {
		return false
	}
	return op.extension == nil ||
		!slices.ContainsFunc(op.extension.results, func(v Value) bool { return v.firstUse != nil })
}

// ComesBefore reports whether op comes before other, which is in the same block.
func (op *Op) ComesBefore(other *Op) bool {
	// An inserted op shares the order number of its successor, so ops with equal numbers are adjacent.
	for o := op.next; o != nil && o.order == op.order && other.order == op.order; o = o.next {
		if o == other {
			return true
		}
	}
	return op.order < other.order
}

// InitArg sets operand i, which must be nil, to v. It is for readers and for ops that are not yet in a block.
func (op *Op) InitArg(i int, v *Value) {
	op.Args[i] = v
	if v.Const == nil {
		op.uses[i].linkAt(&v.firstUse)
	}
}

func (op *Op) transactionOwner() *Func {
	if op.Block == nil || op.Block.Func.savepoints == nil {
		return nil
	}
	return op.Block.Func
}

// SetArg replaces operand i.
func (op *Op) SetArg(i int, v *Value) {
	if i == 0 {
		op.countWatchedEdit()
	}
	op.unlinkOperand(i)
	u := &op.uses[i]
	op.OperandsChanged = true
	u.Changed = true
	u.Retyped = u.Retyped || v.Type != op.Args[i].Type
	op.InitArg(i, v)
}

// unlinkOperand removes operand i from the use list of its value.
func (op *Op) unlinkOperand(i int) {
	u := &op.uses[i]
	if f := op.transactionOwner(); f != nil {
		args := op.Args
		oldValue := op.Args[i]
		oldUse := *u
		oldOperandsChanged := op.OperandsChanged
		f.recordUndo(func() {
			u.unlink()
			args[i] = oldValue
			op.OperandsChanged = oldOperandsChanged
			u.Changed, u.Retyped = oldUse.Changed, oldUse.Retyped
			if oldUse.prev != nil {
				u.linkAt(oldUse.prev)
			}
		})
	}
	u.unlink()
}

// Watch makes every later change to the first operand, flags or attributes of op increment [Func.WatchedEditCount].
func (op *Op) Watch() { op.watched = true }

func (op *Op) countWatchedEdit() {
	if op.watched && op.Block != nil {
		op.Block.Func.watchedEditCount++
	}
}

func (op *Op) markEdited() {
	op.countWatchedEdit()
	if f := op.transactionOwner(); f != nil {
		recordFieldUndo(f, &op.Flags)
		recordFieldUndo(f, &op.Attrs)
		recordFieldUndo(f, &op.Edited)
	}
	op.Edited = true
}

// SetFlags replaces the flags.
func (op *Op) SetFlags(flags Flags) {
	if flags != op.Flags {
		op.markEdited()
		op.Flags = flags
	}
}

// SetAttrs replaces the attributes.
func (op *Op) SetAttrs(attrs Attrs) {
	op.markEdited()
	op.Attrs = attrs
}

// Commute swaps the first two operands of a Commutative op, and its predicate.
func (op *Op) Commute() {
	a, b := op.Args[0], op.Args[1]
	op.markEdited()
	op.Pred = op.Pred.Swap()
	op.SetArg(0, b)
	op.SetArg(1, a)
}

// FilterIncoming removes the entries of a phi for which keep is false.
func (op *Op) FilterIncoming(keep func(from *Block) bool) {
	op.markEdited()
	if f := op.transactionOwner(); f != nil {
		recordFieldUndo(f, &op.Args)
		recordFieldUndo(f, &op.extension.incomingBlocks)
	}
	var from []*Block
	for i, b := range op.IncomingBlocks() {
		if keep(b) {
			op.SetArg(len(from), op.Args[i])
			from = append(from, b)
		}
	}
	for i := len(from); i < len(op.Args); i++ {
		op.unlinkOperand(i)
	}
	op.Args, op.extension.incomingBlocks = op.Args[:len(from)], from
}

// Erase removes the op, and all that is nested in it, from its block and from the use lists of its operands.
// The caller must ensure that the results are unused, or are used only by ops that are also erased.
func (op *Op) Erase() {
	for _, r := range op.Regions() {
		for r.first != nil {
			r.first.Erase()
		}
	}
	for i := range op.Args {
		op.unlinkOperand(i)
	}
	if op.Block != nil {
		op.Block.removeOp(op)
	}
}

// MoveBefore moves op to the position before next.
func (op *Op) MoveBefore(next *Op) {
	op.Block.removeOp(op)
	next.Block.Insert(op, next)
}
