package domain

import (
	"math"
	"math/bits"

	"github.com/rulegen/rulegen/ir"
)

// Property is a function from an [Argument] to an integer key.
type Property uint8

// The values are part of the table encoding. For an operand list, a property of a type applies to the first operand.
const (
	// ScalarType is the [ScalarKey] of a type.
	ScalarType Property = 0
	// Shape is the [ShapeKey] of a type.
	Shape Property = 1
	// SizeBits is the bit length of a type's size in bytes, or of a larger element type's; 0 if the size is unknown.
	SizeBits Property = 2
	// Length is the number of entries of an operand list or a list attribute.
	Length Property = 3
	// AttributeBits is the bit length of an integer attribute, or the greatest bit length of entry+1 in a list
	// attribute. It is 64 for a negative number.
	AttributeBits Property = 4
	// ScalarIndices is 1 if every operand of a list is a scalar integer of at most 64 bits, and otherwise 0.
	ScalarIndices Property = 5
	// NaturalSizes is 1 if the data layout of a type's context pads no type that [HasNaturalSize], and otherwise 0.
	NaturalSizes Property = 6
	// DefaultPointer is the [ScalarKey] of the pointer type of address space 0, in the context of a type.
	DefaultPointer Property = 7
)

// The keys of [ScalarType]. The key of an integer type is its width, up to WideIntegerKey.
const (
	WideIntegerKey = ir.MaxBits + 1
	IndexKey       = 5000
	// FloatKey plus an [ir.Format] is the key of that format.
	FloatKey     = 5100
	AggregateKey = 5200
	OtherKey     = 5300
	// UnknownPointerKey is the key of a pointer without a data layout. All greater keys are a [PointerKey].
	UnknownPointerKey = 1 << 20

	pointerFieldBits = 10
)

// The keys of [Shape]. The key of a fixed one-dimensional vector is its lane count.
const (
	ScalarShapeKey = 0
	// ScalableKey plus the minimum lane count is the key of a scalable vector.
	ScalableKey = 1 << 20
	// OtherShapeKey is the key of tensors and multidimensional vectors.
	OtherShapeKey = 2 * ScalableKey
)

// MaxKey is the greatest key. The least is 0.
const MaxKey = math.MaxInt32 - 1

// ScalarKey returns the key of t, or of its lanes if it is a vector.
func ScalarKey(t *ir.Type) int32 {
	t = t.Scalar
	switch {
	case t.Index:
		return IndexKey
	case t.Kind == ir.Integer:
		return int32(min(t.Bits, WideIntegerKey))
	case t.Kind == ir.Float:
		return FloatKey + int32(t.Format)
	case t.Kind == ir.Pointer:
		layout := t.PointerLayout()
		return PointerKey(layout.Bits, layout.IndexBits)
	case t.IsAggregate():
		return AggregateKey
	}
	return OtherKey
}

// PointerKey returns the key of a pointer type with the given pointer and index widths.
func PointerKey(pointerBits, indexBits int) int32 {
	const maxField = 1<<pointerFieldBits - 1
	return int32(UnknownPointerKey + min(pointerBits, maxField)<<pointerFieldBits + min(indexBits, maxField))
}

// ShapeKey returns the key of a vector shape. The zero shape is that of a scalar.
func ShapeKey(shape ir.Shape) int32 {
	switch {
	case shape.Prefix != "" || shape.Dynamic || shape.Len >= ScalableKey:
		return OtherShapeKey
	case shape.Scalable:
		return ScalableKey + int32(shape.Len)
	}
	return int32(shape.Len)
}

// HasNaturalSize reports whether the checker assumes that t's size is its width. [NaturalSizes] tests that assumption.
func HasNaturalSize(t *ir.Type) bool {
	isNumber := t.Kind == ir.Float || t.Kind == ir.Integer && !t.Index
	return isNumber && (t.Bits == 8 || t.Bits == 16 || t.Bits == 32 || t.Bits == 64)
}

func (p Property) computeKey(argument *Argument) int32 {
	switch p {
	case Length:
		return int32(min(len(argument.Values)+len(argument.List), MaxKey))
	case AttributeBits:
		union := argument.Nat
		for _, entry := range argument.List {
			union |= entry + 1
		}
		return int32(bits.Len64(uint64(union)))
	case ScalarIndices:
		return encodeBool(areScalarIndices(argument.Values))
	default:
	}
	t := argument.Type
	if t == nil {
		t = argument.Values[0].Type
	}
	switch {
	case p == ScalarType:
		return ScalarKey(t)
	case p == DefaultPointer:
		return ScalarKey(t.Context.Pointer(0))
	case p == SizeBits:
		return int32(bits.Len64(uint64(findMaxSize(t))))
	case p == NaturalSizes:
		return encodeBool(hasNaturalSizes(t.Context))
	case t.Kind == ir.Vector:
		return ShapeKey(t.Shape)
	}
	return ScalarShapeKey
}

func encodeBool(b bool) int32 {
	if b {
		return 1
	}
	return 0
}

func areScalarIndices(operands []*ir.Value) bool {
	for _, v := range operands {
		if v.Type.Kind != ir.Integer || v.Type.Index || v.Type.Bits > 64 {
			return false
		}
	}
	return true
}

// findMaxSize returns the greatest known size among t and the types nested in it. Only the element of an array of
// length 0 can be larger than the type that contains it.
func findMaxSize(t *ir.Type) int {
	size := max(t.Size(), 0)
	switch t.Kind {
	case ir.Array:
		size = max(size, findMaxSize(t.Elem))
	case ir.Struct:
		for _, field := range t.Body().Fields {
			if field.Kind == ir.Array {
				size = max(size, field.Elem.Size())
			}
		}
	default:
	}
	return size
}

func hasNaturalSizes(c *ir.Context) bool {
	floats := [...]ir.Format{ir.Half, ir.BFloat, ir.Single, ir.Double}
	for i, format := range floats {
		integer, float := c.Int(8<<i), c.Float(format)
		if 8*integer.Size() > integer.Bits || 8*float.Size() > float.Bits {
			return false
		}
	}
	return true
}
