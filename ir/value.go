package ir

import "iter"

// Value is a result of an op, an argument or label of a block, or a constant.
type Value struct {
	Type *Type
	// Op is the op of a result.
	Op *Op
	// Const is the content of a constant.
	Const *Const
	// Code is the opcode by which rules match a result, and 0 for other values.
	Code Opcode
	id   int32
	// Name is the name in textual IR, without a sigil. The writer generates a name if it is empty.
	Name string

	block       *Block // of an argument or label
	firstUse    *Use
	replacement *Value
}

// ID is the index of v among the results and block arguments of its function, from 1 in order of creation. Side tables
// use it as their key. It is 0 for a constant, a label, a placeholder and the result of a detached op.
func (v *Value) ID() int { return int(v.id) }

// Span is a range of bytes in the text of a function.
type Span struct{ Start, End uint32 }

// Use is one operand of an op, as an entry in the use list of its value.
type Use struct {
	User *Op
	// Index is the operand's position in User.Args.
	Index int32
	// Changed means that the operand was replaced after parsing; Retyped, by a value of another type.
	Changed, Retyped bool
	// Text is the source range of the operand.
	Text Span

	next *Use
	prev **Use
}

// Value returns the value of the operand.
func (u *Use) Value() *Value { return u.User.Args[u.Index] }

func (u *Use) linkAt(at **Use) {
	u.next, u.prev = *at, at
	if u.next != nil {
		u.next.prev = &u.next
	}
	*at = u
}

func (u *Use) unlink() {
	if u.prev == nil {
		return
	}
	*u.prev = u.next
	if u.next != nil {
		u.next.prev = u.prev
	}
	u.next, u.prev = nil, nil
}

// Uses yields the uses of v, most recent first. The loop body may replace the current use. A constant has none.
func (v *Value) Uses() iter.Seq[*Use] {
	return func(yield func(*Use) bool) {
		for u := v.firstUse; u != nil; {
			next := u.next
			if !yield(u) {
				return
			}
			u = next
		}
	}
}

// IsUnused reports whether v has no use.
func (v *Value) IsUnused() bool { return v.firstUse == nil }

// OnlyUse returns the use of a value that has exactly one, or nil.
func (v *Value) OnlyUse() *Use {
	if v.firstUse == nil || v.firstUse.next != nil {
		return nil
	}
	return v.firstUse
}

// CountUses returns the number of uses of v, up to limit.
func (v *Value) CountUses(limit int) int {
	n := 0
	for u := v.firstUse; u != nil && n < limit; u = u.next {
		n++
	}
	return n
}

// Arg is operand i of the op that yields v.
func (v *Value) Arg(i int) *Value { return v.Op.Args[i] }

// OpKind returns the kind of the op that defines v, or UnknownKind.
func (v *Value) OpKind() OpKind {
	if v.Op == nil {
		return UnknownKind
	}
	return v.Op.Def.Kind
}

// Block is the block that defines v, or that v labels. It is nil for a constant and for the result of an erased op.
func (v *Value) Block() *Block {
	if v.Op != nil {
		return v.Op.Block
	}
	return v.block
}

// Replacement returns the value that directly replaced the erased v, or nil if v is live or was not replaced.
func (v *Value) Replacement() *Value {
	if !v.isErased() {
		return nil
	}
	return v.replacement
}

// ResolveReplacement returns the value that has replaced the erased v, transitively, or v itself if it is not
// erased. It returns nil if there is none. Debug records use it to track their operands.
func (v *Value) ResolveReplacement() *Value {
	for v.replacement != nil && v.isErased() {
		v = v.replacement
	}
	if v.isErased() {
		return nil
	}
	return v
}

func (v *Value) isErased() bool {
	return v.Const == nil && (v.Block() == nil || v.Block().Region == nil)
}

// ReplaceAllUses makes every user of v use w.
func (v *Value) ReplaceAllUses(w *Value) {
	if v == w || v.Const != nil {
		return
	}
	if b := v.Block(); b != nil && b.Func.savepoints != nil {
		recordFieldUndo(b.Func, &v.replacement)
	}
	v.replacement = w
	for v.firstUse != nil {
		v.firstUse.User.SetArg(int(v.firstUse.Index), w)
	}
}

// SetName renames v, which is not a constant.
func (v *Value) SetName(name string) {
	if b := v.Block(); b != nil && b.Func.savepoints != nil {
		recordFieldUndo(b.Func, &v.Name)
	}
	v.Name = name
}
