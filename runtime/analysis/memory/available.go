package memory

import (
	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/runtime/analysis/internal/query"
)

// AvailableLoadedValue returns the value that load would read from pointer, or nil. If the value does not have the
// type of load, a bitcast, ptrtoint or inttoptr converts it.
func (an *Analysis) AvailableLoadedValue(load, pointer *ir.Value) *ir.Value {
	if an.lastLoad.load != load || an.lastLoad.pointer != pointer || query.IsDetached(load) {
		an.lastLoad = cachedLoad{load, pointer, an.computeLoadedValue(load, pointer)}
	}
	return an.lastLoad.value
}

func (an *Analysis) computeLoadedValue(load, pointer *ir.Value) *ir.Value {
	op := load.Op
	if load.OpKind() != ir.Load || IsBarrier(op) {
		return nil
	}
	read := newLocation(pointer, load.Type.StoreSize())
	if v := an.loadFromConstantGlobal(read, load.Type); v != nil || op.Block == nil {
		return v
	}
	v, source := an.findAvailableValue(op, read, load.Type)
	// The metadata of load may hold only in its own block, and later passes would lose it.
	if v == nil || op.Flags&ir.Annotated != 0 && source.Block != op.Block && !v.IsConst() {
		return nil
	}
	// The metadata of an earlier load may make its result poison where load's result is not.
	if source.Def.Kind == ir.Load && source.Flags&ir.Annotated != 0 && !an.context.AttributeFacts(v).NoUndef {
		return nil
	}
	return v
}

// IsRedundantStore reports whether store writes the value that its location already contains.
func (an *Analysis) IsRedundantStore(store *ir.Value) bool {
	op := store.Op
	if store.OpKind() != ir.Store || op.Block == nil || IsBarrier(op) {
		return false
	}
	written, _ := getWrittenLocation(op)
	v, source := an.findAvailableValue(op, written, op.Args[0].Type)
	// A store makes padding undef, whereas the memory that an aggregate was loaded from may hold poison there.
	if v == op.Args[0] && source.Def.Kind == ir.Load && hasPadding(v.Type) {
		return false
	}
	// A part of a larger constant may be padding or undef. A load may fold that to zero, but memory need not be zero.
	return v == op.Args[0] && !isMemTransfer(source) && (source.Def.Kind != ir.Store || source.Args[0] == v)
}

// hasPadding reports whether a store of type t may write bytes that belong to none of its fields.
func hasPadding(t *ir.Type) bool {
	switch t.Kind {
	case ir.Array:
		return t.Size() < 0 || t.Elem.StoreSize() != t.Elem.Size() || hasPadding(t.Elem)
	case ir.Struct:
		fieldBytes := 0
		for i := range t.NumFields() {
			if hasPadding(t.Field(i)) {
				return true
			}
			fieldBytes += t.Field(i).StoreSize()
		}
		return t.Size() < 0 || fieldBytes != t.Size()
	}
	return false
}

// MemTransferValue returns the single value that fills the source of a memcpy or memmove of up to 8 bytes, or nil.
func (an *Analysis) MemTransferValue(transfer *ir.Value) *ir.Value {
	const maxSize = 8
	op := transfer.Op
	if op == nil || op.Block == nil || !isMemTransfer(op) || IsBarrier(op) {
		return nil
	}
	size := getConstantSize(op.Args[2])
	if size <= 0 || size > maxSize || size&(size-1) != 0 {
		return nil
	}
	read := newLocation(op.Args[1], size)
	t := an.context.Func.Context.Int(8 * size)
	if v := an.loadFromConstantGlobal(read, t); v != nil {
		return v
	}
	// One poison byte makes a whole loaded integer poison, whereas a copy preserves the other bytes.
	if v, source := an.findAvailableValue(op, read, t); v != nil && source.Def.Kind != ir.Load {
		return v
	}
	return nil
}

// loadFromConstantGlobal returns the value of type t at read if that location is in a constant global, or nil.
func (an *Analysis) loadFromConstantGlobal(read location, t *ir.Type) *ir.Value {
	initializer := an.getInitializer(read.object)
	switch {
	case initializer == nil || t.IsUnsupported():
		return nil
	case initializer.IsZero():
		return t.Zero()
	case initializer.IsUndef():
		return t.Undef()
	case read.base != read.object:
		return nil
	}
	size := initializer.Type.Size()
	isOutOfBounds := read.size > 0 && size >= 0 && (read.offset >= size || read.offset+read.size <= 0)
	if isOutOfBounds && !an.context.Func.Sanitized {
		return t.Poison()
	}
	return loadCoercibleConstant(initializer, read.offset, t)
}

// loadCoercibleConstant is [ir.Value.LoadConstant], except that it may return a pointer for a pointer-sized integer
// type t, or the reverse.
func loadCoercibleConstant(constant *ir.Value, offset int, t *ir.Type) *ir.Value {
	if v := constant.LoadConstant(offset, t); v != nil {
		return v
	}
	if t.Kind == ir.Pointer {
		if integer := t.Context.Int(max(t.PointerLayout().Bits, 1)); isIntPtrType(integer, t) {
			return constant.LoadConstant(offset, integer)
		}
	} else if pointer := t.Context.Pointer(0); isIntPtrType(t, pointer) {
		return constant.LoadConstant(offset, pointer)
	}
	return nil
}

// findAvailableValue scans backward from access, through single predecessors, for the value of type t at read. source
// is the op that provides it.
func (an *Analysis) findAvailableValue(access *ir.Op, read location, t *ir.Type) (v *ir.Value, source *ir.Op) {
	target := aliasQuery{location: read}
	op := access
	for range maxScanLength {
		op = getUniquePreviousOp(op)
		if op == nil || op == access || op.Flags&ir.Volatile != 0 || len(op.Regions()) > 0 {
			break
		}
		// An ordered access provides the value at its own location, and lets other threads change all others.
		isLoadOrStore := op.Def.Kind == ir.Load || op.Def.Kind == ir.Store
		if op.Flags&ir.Ordered != 0 && (!isLoadOrStore || !target.startsAt(op.Args[len(op.Args)-1])) {
			break
		}
		// An atomic access may only take its value from another atomic access.
		canForward := access.Flags&ir.Atomic&^op.Flags == 0
		switch {
		case op == target.object.Op && op.Def.Kind == ir.Alloca:
			return an.getUninitializedValue(t), op
		case op == target.base.Op:
			return nil, nil // No earlier access can use this base.
		case op.Def.Kind == ir.Load:
			// A loaded lane that spans two lanes of t would spread poison from one to the other.
			isCoercible := op.Type == t || isBitcastable(op.Type, t) && op.Type.Lanes()%t.Lanes() == 0
			if canForward && isCoercible && target.startsAt(op.Args[0]) {
				return &op.Value, op
			}
			if IsBarrier(op) {
				return nil, nil
			}
			continue
		case op.Effects&ir.Writes == 0:
			continue
		}
		written, isKnown := getWrittenLocation(op)
		switch {
		case !IsBarrier(op) && (!isKnown && target.isNonEscaping() || isKnown && !an.mayAlias(&target, written)):
			continue
		case !isKnown || !canForward:
			return nil, nil
		case op.Def.Kind == ir.Lifetime && written.base == target.object && target.object.OpKind() == ir.Alloca:
			return an.getUninitializedValue(t), op
		case op.Def.Kind == ir.Store:
			return forwardStoredValue(op.Args[0], written, target.location, t), op
		case !written.containsLocation(target.location):
			return nil, nil
		case op.Def.Kind == ir.MemSet:
			return splatByte(op.Args[1], t), op
		}
		// op is a memcpy or memmove: continue at the corresponding bytes of its source.
		copied := newLocation(op.Args[1], target.size)
		copied.offset += target.offset - written.offset
		if v := an.loadFromConstantGlobal(copied, t); v != nil {
			return v, op
		}
		target = aliasQuery{location: copied}
	}
	return nil, nil
}

// getUniquePreviousOp returns the op that always executes immediately before op, or nil.
func getUniquePreviousOp(op *ir.Op) *ir.Op {
	if previous := op.Prev(); previous != nil {
		return previous
	}
	block := op.Block
	edge := block.Label.OnlyUse()
	if edge != nil && !block.AddressTaken && block != block.Region.Entry() && edge.User.Block != nil {
		return edge.User
	}
	return nil
}

// isBitcastable reports whether a load of type to from memory that holds type from is a bitcast.
func isBitcastable(from, to *ir.Type) bool {
	return from == to || from.Bits > 0 && to.Bits > 0 && from.Bits%8 == 0 && to.Bits%8 == 0 &&
		from.SizeInBits() > 0 && from.SizeInBits() == to.SizeInBits()
}

// isIntPtrType reports whether pointer is an integral pointer type, and integer the integer type of its size.
func isIntPtrType(integer, pointer *ir.Type) bool {
	return integer.Kind == ir.Integer && pointer.Kind == ir.Pointer &&
		integer.Bits == pointer.PointerLayout().Bits && !pointer.PointerLayout().NonIntegral
}

// getUninitializedValue returns undef, or nil if a sanitizer must observe the read of uninitialized memory.
func (an *Analysis) getUninitializedValue(t *ir.Type) *ir.Value {
	if an.context.Func.Sanitized {
		return nil
	}
	return t.Undef()
}

// forwardStoredValue returns the value of type t at read immediately after v is stored to written, or nil.
func forwardStoredValue(v *ir.Value, written, read location, t *ir.Type) *ir.Value {
	switch {
	case written.base != read.base:
		return nil
	case v.IsConst():
		return loadCoercibleConstant(v, read.offset-written.offset, t)
	case written.offset != read.offset:
		return nil
	case isBitcastable(v.Type, t) || isIntPtrType(t, v.Type) || isIntPtrType(v.Type, t):
		return v
	}
	return nil
}

// splatByte returns the value of type t whose bytes all equal fill, or nil.
func splatByte(fill *ir.Value, t *ir.Type) *ir.Value {
	n, ok := fill.SplatValue()
	switch {
	case fill.Type == t:
		return fill
	case !ok || t.IsUnsupported():
		return nil
	case n.IsZero():
		return t.Zero()
	case t.Bits == 0 || t.Bits%8 != 0:
		return nil
	}
	onePerByte := ir.Int(t.Bits, -1).UDiv(ir.Uint(t.Bits, 0xff))
	return t.Number(onePerByte.Mul(n.ZExtOrTrunc(t.Bits)))
}
