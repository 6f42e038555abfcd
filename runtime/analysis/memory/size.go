package memory

import "github.com/rulegen/rulegen/ir"

// getMinObjectSize returns the number of bytes that are dereferenceable at an alloca, a global or a parameter.
func (an *Analysis) getMinObjectSize(object *ir.Value) int {
	if object.OpKind() != ir.Alloca {
		return an.context.AttributeFacts(object).Dereferenceable
	}
	const maxCount = 1 << 14 // Type sizes have up to 48 bits, so the product cannot overflow.
	count, ok := object.Arg(0).SplatValue()
	if !ok {
		return 0
	}
	return max(object.Op.Attrs.Elem.Size(), 0) * count.LimitedValue(maxCount)
}

// getExactObjectSize returns the size of a single-element alloca or of a global with an exact definition, or else
// unknownSize.
func (an *Analysis) getExactObjectSize(object *ir.Value) int {
	if object.OpKind() == ir.Alloca && object.Arg(0).Is(1) {
		return object.Op.Attrs.Elem.Size()
	}
	if facts := an.context.AttributeFacts(object); facts.ExactSize {
		return facts.Dereferenceable
	}
	return unknownSize
}

// isDereferenceable reports whether all bytes of l lie within its object.
func (an *Analysis) isDereferenceable(l location) bool {
	return l.base == l.object && l.offset >= 0 && l.size >= 0 && l.offset+l.size <= an.getMinObjectSize(l.object)
}

// isAligned reports whether the address of l is a multiple of align.
func (an *Analysis) isAligned(l location, align int) bool {
	baseAlign := an.context.AttributeFacts(l.base).Align
	if l.base.OpKind() == ir.Alloca {
		baseAlign = l.base.Op.Nat
	}
	return align > 0 && max(baseAlign, 1)%align == 0 && l.offset%align == 0
}

// RemainingObjectSize returns the number of bytes from pointer to the end of its object: 0 if pointer is out of
// bounds, and -1 if the number is not known.
func (an *Analysis) RemainingObjectSize(pointer *ir.Value) int {
	l := newLocation(pointer, 0)
	switch size := an.getExactObjectSize(l.base); {
	case size < 0:
		return unknownSize
	case l.offset < 0:
		return 0
	default:
		return max(size-l.offset, 0)
	}
}

// UnderlyingObjectOfSize returns the object that pointer points into if it has the store size of t, so that an access
// of type t is in bounds only at offset 0. Otherwise it returns nil.
func (an *Analysis) UnderlyingObjectOfSize(pointer *ir.Value, t *ir.Type) *ir.Value {
	object := getUnderlyingObject(pointer)
	if t.StoreSize() > 0 && an.getExactObjectSize(object) == t.StoreSize() && !an.context.Func.Sanitized {
		return object
	}
	return nil
}
