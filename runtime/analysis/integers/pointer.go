package integers

import (
	"math/bits"

	"github.com/rulegen/rulegen/ir"
)

// isIntegralCast reports whether a cast between the types a and b, a pointer and an integer in either order, only
// extends or truncates tracked bits.
func isIntegralCast(a, b *ir.Type) bool {
	if a.Scalar.Kind != ir.Pointer {
		a, b = b, a
	}
	layout := a.PointerLayout()
	return layout.Bits == getTrackedWidth(a) && !layout.NonIntegral && getTrackedWidth(b) > 0
}

// preservesNonNull reports whether a GEP of type t with flags returns null only for a null base and a zero offset.
func (an *Analysis) preservesNonNull(t *ir.Type, flags ir.Flags) bool {
	return flags&ir.NUW != 0 || flags&ir.InBounds != 0 && an.context.IsNullInvalid(t)
}

func (an *Analysis) constrainToGEP(r *rangeInfo, gep *ir.Op, depth int) {
	var base rangeInfo
	an.computeRangeInto(&base, gep.Args[0], depth-1)
	offsetZeros, isOffsetNonZero := an.analyzeGEPOffset(gep, depth)
	r.zero = lowBits(min(base.countTrailingZeros(), offsetZeros))
	if (base.umin > 0 || isOffsetNonZero) && an.preservesNonNull(gep.Type, gep.Flags) {
		r.excludeZero()
	}
}

// analyzeGEPOffset returns the number of known trailing zeros in the byte offset of gep, and whether some index
// contributes a nonzero offset.
func (an *Analysis) analyzeGEPOffset(gep *ir.Op, depth int) (trailingZeros int, isNonZero bool) {
	trailingZeros = 64
	t := gep.Attrs.Elem
	for i, operand := range gep.Args[1:] {
		if t == nil || t.Size() < 0 || getTrackedWidth(operand.Type) == 0 || i > 0 && !t.IsAggregate() {
			return 0, false
		}
		index := an.computeRangeOrFull(operand, depth-2)
		var stride int
		if i > 0 && t.Kind == ir.Struct {
			field := int(index.umin)
			if !index.isConstant() || t.Field(field) == nil {
				return 0, false
			}
			stride = t.FieldOffset(field)
			t = t.Field(field)
			index = newConstantRange(64, 1)
		} else {
			if i > 0 {
				t = t.Elem
			}
			stride = t.Size()
		}
		trailingZeros = min(trailingZeros, index.countTrailingZeros()+bits.TrailingZeros64(uint64(stride)))
		isNonZero = isNonZero || stride > 0 && index.umin > 0
	}
	return trailingZeros, isNonZero
}

// areDistinctObjects reports whether b is the address of a global, and a that of another global or of an alloca.
func (an *Analysis) areDistinctObjects(a, b *ir.Value) bool {
	if !an.hasUniqueGlobalAddress(b) {
		return false
	}
	if a.OpKind() == ir.Alloca {
		elem := a.Op.Attrs.Elem
		return elem != nil && elem.Size() > 0 && (len(a.Op.Args) == 0 || a.Arg(0).Is(1))
	}
	return an.hasUniqueGlobalAddress(a)
}

func (an *Analysis) hasUniqueGlobalAddress(v *ir.Value) bool {
	return v.Const != nil && v.Const.Kind == ir.GlobalConst && an.context.AttributeFacts(v).UniqueAddress
}
