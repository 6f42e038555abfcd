package memory

import (
	"slices"

	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/runtime/analysis/internal/query"
)

// unknownSize is the size of a location or object whose extent is not known.
const unknownSize = -1

// location is a range of bytes in memory. With a fifth field, Go would no longer keep it in registers.
type location struct {
	// base is the pointer without its constant offsets, and object is base without its variable offsets. Both walks
	// are limited, so either may still be a GEP.
	base, object *ir.Value
	// size may be unknownSize.
	offset, size int
}

// newLocation describes size bytes at the scalar pointer.
func newLocation(pointer *ir.Value, size int) location {
	// Offsets and sizes below this limit can be added and compared without wrapping.
	limit := 1 << max(min(pointer.Type.PointerLayout().IndexBits, 60)-3, 0)
	if size >= limit {
		size = unknownSize
	}
	offset := 0
	for i := 0; i < query.MaxChainLength && (pointer.Const != nil || pointer.OpKind() == ir.GEP); i++ {
		base, bytes, _ := stripConstantOffset(pointer)
		if base == nil || bytes <= -limit || bytes >= limit || max(offset+bytes, -offset-bytes) >= limit {
			break
		}
		pointer = base
		offset += bytes
	}
	return location{base: pointer, object: getUnderlyingObject(pointer), offset: offset, size: size}
}

// getUnderlyingObject strips a limited number of GEPs from pointer.
func getUnderlyingObject(pointer *ir.Value) *ir.Value {
	for i := 0; i < query.MaxChainLength && pointer.OpKind() == ir.GEP; i++ {
		pointer = pointer.Arg(0)
	}
	if c := pointer.Const; c != nil && c.Kind == ir.OffsetConst {
		return c.Elems[0]
	}
	return pointer
}

// stripConstantOffset removes one constant offset from pointer, a constant or a GEP. base is nil if it has none.
func stripConstantOffset(pointer *ir.Value) (base *ir.Value, bytes int, flags ir.Flags) {
	if c := pointer.Const; c != nil {
		if c.Kind == ir.OffsetConst && c.Num.Width() <= 64 {
			return c.Elems[0], int(c.Num.Int64()), c.Flags
		}
	} else if bytes, ok := pointer.Op.ConstantOffset(); ok && pointer.Arg(0).Type == pointer.Type {
		return pointer.Arg(0), int(bytes.Int64()), pointer.Op.Flags
	}
	return nil, 0, 0
}

// containsLocation reports whether every byte of inner is in l.
func (l location) containsLocation(inner location) bool {
	return l.base == inner.base && l.size >= 0 && inner.size >= 0 &&
		l.offset <= inner.offset && inner.offset+inner.size <= l.offset+l.size
}

// startsAt reports whether pointer is the address of the first byte of l.
func (l *location) startsAt(pointer *ir.Value) bool {
	if pointer.OpKind() != ir.GEP && !pointer.IsConst() {
		return pointer == l.base && l.offset == 0
	}
	other := newLocation(pointer, 0)
	return other.base == l.base && other.offset == l.offset
}

// PointerBase returns pointer without the constant offsets that [PointerOffset] accumulates.
func PointerBase(pointer *ir.Value) *ir.Value { return newLocation(pointer, 0).base }

// PointerOffset returns the distance in bytes from [PointerBase] to pointer.
func PointerOffset(pointer *ir.Value) int { return newLocation(pointer, 0).offset }

// HasInBoundsOffset reports whether every GEP between [PointerBase] and pointer is inbounds.
func HasInBoundsOffset(pointer *ir.Value) bool {
	flags := ir.InBounds
	for base := PointerBase(pointer); pointer != base && flags&ir.InBounds != 0; {
		pointer, _, flags = stripConstantOffset(pointer)
	}
	return flags&ir.InBounds != 0
}

// HasConstantOffset reports whether gep is a GEP whose indices add up to a known number of bytes.
func HasConstantOffset(gep *ir.Value) bool {
	if gep.OpKind() != ir.GEP {
		return false
	}
	_, ok := gep.Op.ConstantOffset()
	return ok
}

// ConstantOffset returns the byte offset of gep at its index width if [HasConstantOffset] holds, or else 0.
func ConstantOffset(gep *ir.Value) ir.Num {
	if gep.OpKind() == ir.GEP {
		if bytes, ok := gep.Op.ConstantOffset(); ok {
			return bytes
		}
	}
	return ir.Uint(gep.Type.PointerLayout().IndexBits, 0)
}

// linearOffset is the byte offset index*stride + residual. stride is positive, and neither it nor residual is
// close to wrapping.
type linearOffset struct {
	index            *ir.Value
	stride, residual int
}

// decomposeGEP returns the offset of a scalar GEP with exactly one variable index. For any other value, index is nil.
func decomposeGEP(gep *ir.Value) linearOffset {
	if gep.OpKind() != ir.GEP || gep.Type.Kind != ir.Pointer {
		return linearOffset{}
	}
	variableOperand := slices.IndexFunc(gep.Op.Args[1:], func(v *ir.Value) bool { return !v.IsConst() }) + 1
	if variableOperand == 0 {
		return linearOffset{}
	}
	limit := 1 << max(min(gep.Type.PointerLayout().IndexBits, 33)-3, 0)
	clone := ir.Op{Args: slices.Clone(gep.Op.Args), Attrs: gep.Op.Attrs}
	computeOffset := func(index int) int {
		clone.Args[variableOperand] = gep.Type.Context.Int(64).Int(index)
		if bytes, ok := clone.ConstantOffset(); ok {
			return bytes.LimitedValue(limit)
		}
		return limit
	}
	atZero, atOne := computeOffset(0), computeOffset(1)
	if atOne <= atZero || atOne == limit {
		return linearOffset{}
	}
	return linearOffset{index: gep.Arg(variableOperand), stride: atOne - atZero, residual: atZero}
}

// VariableIndex returns the only variable index of a scalar GEP, or nil. The byte offset of gep is that index times
// [IndexStride], plus [ResidualOffset].
func VariableIndex(gep *ir.Value) *ir.Value { return decomposeGEP(gep).index }

// IndexStride returns the positive number of bytes by which gep scales its [VariableIndex].
func IndexStride(gep *ir.Value) int { return decomposeGEP(gep).stride }

// ResidualOffset returns the number of bytes that the indices other than the [VariableIndex] add.
func ResidualOffset(gep *ir.Value) int { return decomposeGEP(gep).residual }

// ConstantCastOperand returns the operand of a ptrtoint or inttoptr constant expression, or nil.
func ConstantCastOperand(constant *ir.Value) *ir.Value {
	if constant.IsConst() && constant.Const.Kind == ir.CastConst {
		return constant.Const.Elems[0]
	}
	return nil
}

// IsNullInvalid reports whether no object can have address 0 in the address space of pointer.
func (an *Analysis) IsNullInvalid(pointer *ir.Value) bool {
	return an.context.IsNullInvalid(pointer.Type)
}
