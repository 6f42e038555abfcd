package ir

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Folder returns an existing value or a constant that replaces the result of a detached op, or nil.
// The op's insertion point is before next, or at the end of block if next is nil.
type Folder interface {
	Fold(op *Op, block *Block, next *Op) *Value
}

// Builder creates and folds ops at an insertion point. Its methods return modified copies, so that
//
//	b.Before(op).Named("minus").FlagsFrom(other)
//
// leaves b unchanged.
type Builder struct {
	// Folder may be nil, which disables folding.
	Folder Folder

	block *Block
	next  *Op
	name  string
	flags Flags
}

// Before sets the insertion point before op.
func (b Builder) Before(op *Op) Builder { return b.At(op.Block, op) }

// After sets the insertion point after op.
func (b Builder) After(op *Op) Builder { return b.At(op.Block, op.next) }

// AtEnd sets the insertion point at the end of block.
func (b Builder) AtEnd(block *Block) Builder { return b.At(block, nil) }

// At sets the insertion point in block before next, or at the end of block if next is nil.
func (b Builder) At(block *Block, next *Op) Builder {
	b.block, b.next = block, next
	return b
}

// Named sets the name of the result. The writer renames a value whose name is already in use.
func (b Builder) Named(name string) Builder {
	b.name = name
	return b
}

// Flags sets the flags of new ops. Flags that an op's definition does not allow are dropped.
func (b Builder) Flags(flags Flags) Builder {
	b.flags = flags
	return b
}

// FlagsFrom is [Builder.Flags] with the flags of op.
func (b Builder) FlagsFrom(op *Op) Builder { return b.Flags(op.Flags) }

// Create returns the first result of a new op, or the value that it folds to. results are required only if the
// parameters do not imply them. For a phi, args has each incoming value followed by the label of its predecessor.
func (b Builder) Create(def *OpDef, attrs Attrs, args []*Value, results ...*Type) (*Value, error) {
	if b.block == nil {
		return nil, errors.New("the builder has no insertion point")
	}
	if slices.Contains(args, nil) || slices.Contains(results, nil) {
		return nil, fmt.Errorf("%s: an operand or type is nil", def.Spelling)
	}
	var from []*Block
	if def.Kind == Phi {
		var err error
		args, from, err = splitIncoming(args)
		if err != nil {
			return nil, err
		}
	}
	f := b.block.Func
	var detached Op
	if len(results) > 0 {
		detached.Type = results[0]
	}
	hasResultTypes := len(def.Results) <= 1 || len(results) == len(def.Results)
	if !detached.InitDetached(f.Context, def, b.flags, attrs, args) || !hasResultTypes {
		return nil, fmt.Errorf("%s cannot be made from (%s)", def.Spelling, formatTypes(args))
	}
	if b.Folder != nil && len(def.Results) == 1 && def.Kind != Phi {
		if v := b.Folder.Fold(&detached, b.block, b.next); v != nil {
			return v, nil
		}
	}
	op := f.NewOpFromDetached(&detached)
	op.Name = b.name
	if len(results) > 1 {
		f.InitResults(op, results[1:])
	}
	if from != nil {
		copy(f.InitIncomingBlocks(op), from)
	}
	b.block.Insert(op, b.next)
	return &op.Value, nil
}

func splitIncoming(pairs []*Value) (values []*Value, from []*Block, err error) {
	for pair := range slices.Chunk(pairs, 2) {
		if len(pair) < 2 || !pair[1].IsLabel() {
			return nil, nil, errors.New("phi needs a label after each value")
		}
		values, from = append(values, pair[0]), append(from, pair[1].block)
	}
	return values, from, nil
}

func formatTypes(values []*Value) string {
	names := make([]string, len(values))
	for i, v := range values {
		names[i] = v.Type.String()
	}
	return strings.Join(names, ", ")
}

// InitDetached initializes op as a detached op, which rules can match but which is in no block and on no use list.
// It reports whether op is well typed. op.Type is inferred if it is nil.
func (op *Op) InitDetached(c *Context, def *OpDef, flags Flags, attrs Attrs, args []*Value) bool {
	op.Op = op
	op.Def = def
	op.Code = def.Code
	op.Effects = def.Effects
	op.Args = args
	op.Attrs = attrs
	op.Flags = flags & def.Flags &^ Annotated
	if op.Flags&InBounds != 0 {
		op.Flags |= NUSW
	}
	if op.Flags&(Volatile|Ordered) != 0 {
		op.Effects |= AnyEffect
	}
	if n, variadic := def.Arity(); len(args) < n || len(args) > n && !variadic {
		return false
	}
	switch {
	case len(def.Results) == 0:
		op.Type = c.Void()
	case op.Type == nil && def.Infer != nil:
		op.Type = def.Infer(op)
	}
	if op.Type == nil || op.Type.Kind == Void && len(def.Results) > 0 && def.Kind != Call {
		return false
	}
	if op.Type.Scalar.Kind != Float && def.Kind != FCmp {
		op.Flags &^= FastMath
	}
	return def.Valid == nil || def.Valid(op)
}

// NewOpFromDetached returns a copy of detached that belongs to f and is on the use lists of its operands.
func (f *Func) NewOpFromDetached(detached *Op) *Op {
	op := f.NewOp(detached.Def, detached.Type, len(detached.Args))
	op.Flags = detached.Flags
	op.Effects = detached.Effects
	op.Attrs = detached.Attrs
	op.List = slices.Clone(detached.List)
	for i, v := range detached.Args {
		op.InitArg(i, v)
	}
	return op
}
