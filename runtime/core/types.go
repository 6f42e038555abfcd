package core

import (
	"slices"

	"github.com/rulegen/rulegen/ir"
)

// A function that would return an invalid type returns Void, which no op accepts.

// IntType returns the integer type of the given width, in the context of sibling.
func IntType(sibling *ir.Type, width int) *ir.Type {
	if width < 1 || width > ir.MaxBits {
		return sibling.Context.Void()
	}
	return sibling.Context.Int(width)
}

// FloatType returns the float type of format f, in the context of sibling.
func FloatType(sibling *ir.Type, f ir.Format) *ir.Type { return sibling.Context.Float(f) }

// IndexType returns MLIR's index type, in the context of sibling.
func IndexType(sibling *ir.Type) *ir.Type { return sibling.Context.Index() }

// PointerType returns the pointer type of address space 0, in the context of sibling.
func PointerType(sibling *ir.Type) *ir.Type { return sibling.Context.Pointer(0) }

func isVectorElementType(t *ir.Type) bool {
	return t.Kind == ir.Integer || t.Kind == ir.Float || t.Kind == ir.Pointer
}

// VectorType returns the fixed vector type with n lanes of the scalar type of t.
func VectorType(n int, t *ir.Type) *ir.Type {
	if n < 1 || !isVectorElementType(t.Scalar) {
		return t.Context.Void()
	}
	return t.Scalar.Vector(n)
}

// WithScalar returns the type with the shape of shape and the scalar type of lanes.
func WithScalar(shape, lanes *ir.Type) *ir.Type {
	if shape.Kind == ir.Void || shape.Kind == ir.Vector && !isVectorElementType(lanes.Scalar) {
		return shape.Context.Void()
	}
	return shape.WithScalar(lanes)
}

// MinLanes returns the lane count of t, or its minimum if t is scalable.
func MinLanes(t *ir.Type) int { return ChooseValue(t.Kind == ir.Vector, t.Len, 1) }

// FloatPrecision returns the significand width of the float type t, or 0.
func FloatPrecision(t *ir.Type) int { return t.Format.Precision() }

// ExponentBits returns the exponent width of the float type t, or 0.
func ExponentBits(t *ir.Type) int { return t.Format.ExponentBits() }

// FieldType returns the type at position in the aggregate type t.
func FieldType(t *ir.Type, position []int) *ir.Type {
	if field := t.FieldAt(position); field != nil && len(position) > 0 {
		return field
	}
	return t.Context.Void()
}

// ElementType returns the element type of the array type t, or Void.
func ElementType(t *ir.Type) *ir.Type {
	if t.Kind != ir.Array {
		return t.Context.Void()
	}
	return t.Elem
}

// ArrayType returns the array type with n elements of type t, or Void if n is negative or t has no fixed size.
func ArrayType(n int, t *ir.Type) *ir.Type {
	if n < 0 || t.Kind == ir.Void || t.Kind == ir.Label || t.Kind == ir.Opaque || t.Scalable {
		return t.Context.Void()
	}
	return t.Context.Array(n, t)
}

// PairType returns the struct type with the fields a and b.
func PairType(a, b *ir.Type) *ir.Type { return a.Context.Struct(false, a, b) }

// ShuffleType returns the result type of a shuffle of two vectors of type t. For a scalable t, mask must be all 0
// or all poison.
func ShuffleType(t *ir.Type, mask []int) *ir.Type {
	isInvalidIndex := func(i int) bool { return i < -1 || i >= 2*t.Len || t.Scalable && (i > 0 || i != mask[0]) }
	if t.Kind != ir.Vector || t.Prefix != "" || len(mask) == 0 || slices.ContainsFunc(mask, isInvalidIndex) {
		return t.Context.Void()
	}
	if len(mask) == t.Len {
		return t
	}
	return t.Elem.Shaped(ir.Shape{Len: len(mask), Scalable: t.Scalable})
}

// GEPType returns the result type of a getelementptr with base type p: a vector if any operand is a vector.
func GEPType(p *ir.Type, indices []*ir.Value) *ir.Type {
	for _, i := range indices {
		switch {
		case i == nil || i.Type.Scalar.Kind != ir.Integer,
			i.Type.Kind == ir.Vector && p.Kind == ir.Vector && !i.Type.SameShape(p):
			return p.Context.Void()
		case i.Type.Kind == ir.Vector:
			p = i.Type.WithScalar(p)
		}
	}
	return p
}

// CanBitcast reports whether a bitcast from type from to type to is valid.
func CanBitcast(from, to *ir.Type) bool {
	if from.Scalar.Kind == ir.Pointer || to.Scalar.Kind == ir.Pointer {
		return from.Scalar == to.Scalar && MinLanes(from) == MinLanes(to) && from.Scalable == to.Scalable
	}
	if from.Prefix != "" || to.Prefix != "" {
		return from.SameShape(to) && from.Bits == to.Bits
	}
	return from.Bits > 0 && from.Bits*MinLanes(from) == to.Bits*MinLanes(to) && from.Scalable == to.Scalable
}

// PointerBits returns the width of the pointer type t if it is integral, or 0.
func PointerBits(t *ir.Type) int {
	p := t.PointerLayout()
	return ChooseValue(p.NonIntegral, 0, p.Bits)
}

// IndexBits returns the index width of the pointer type t, or 0.
func IndexBits(t *ir.Type) int { return t.PointerLayout().IndexBits }

// IsNativeInt reports whether the data layout lists the integer type t as native.
func IsNativeInt(t *ir.Type) bool {
	return t.Kind == ir.Integer && t.Context.Layout != nil && slices.Contains(t.Context.Layout.Native, t.Bits)
}

// IsCInt reports whether t is known to be the target's type for C's int.
func IsCInt(t *ir.Type) bool {
	return t.Kind == ir.Integer && t.Context.Layout != nil && t.Bits == t.Context.Layout.CIntBits
}

// IsBigEndian reports whether the target of sibling's context is known to be big-endian.
func IsBigEndian(sibling *ir.Type) bool {
	return sibling.Context.Layout != nil && sibling.Context.Layout.BigEndian
}

// IsLittleEndian reports whether the target of sibling's context is known to be little-endian.
func IsLittleEndian(sibling *ir.Type) bool {
	return sibling.Context.Layout != nil && !sibling.Context.Layout.BigEndian
}
