package symbolic

import (
	"github.com/rulegen/rulegen/gen/types"
	"github.com/rulegen/rulegen/gen/verify/term"
	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/ir/domain"
)

// This file models the data layout by variables. The semantics of ops use the target's real values. A guard sees those
// only if the layout is known, which is a variable too.

// layoutProperty names a variable of the layout.
type layoutProperty uint8

const (
	layoutIsUnknown layoutProperty = iota
	byteOrderIsBig
	sizeIsUnknown
	allocSize
	storeSize
	integerIsNative
	integerIsCInt
	pointerIsNonIntegral
	nullIsValid
	nullObjectSize
	fieldOffset
)

// layoutKey identifies a layout variable. typ is nil for a property of the whole target.
type layoutKey struct {
	property layoutProperty
	typ      *ir.Type
	field    int
}

// layoutState holds the layout variables of one execution.
type layoutState struct {
	layoutVars  map[layoutKey]*term.Term
	assumptions Assumptions
	// hasNarrowIndex means that MLIR's index has 32 bits on this path.
	hasNarrowIndex bool
}

// getLayoutVar returns the term for key, and calls create on first use.
func (x *execution) getLayoutVar(key layoutKey, create func() *term.Term) *term.Term {
	if x.layoutVars == nil {
		x.layoutVars = map[layoutKey]*term.Term{}
	}
	if x.layoutVars[key] == nil {
		x.layoutVars[key] = create()
	}
	return x.layoutVars[key]
}

func (x *execution) getLayoutFlag(property layoutProperty, t *ir.Type) *term.Term {
	return x.getLayoutVar(layoutKey{property: property, typ: t}, func() *term.Term { return x.Var(term.Bool()) })
}

// encodeLayoutIsKnown returns the condition that the module has a data layout.
func (x *execution) encodeLayoutIsKnown() *term.Term {
	return x.Not(x.getLayoutVar(layoutKey{property: layoutIsUnknown}, x.RareVar))
}

// isBigEndian reports the target's byte order on this path.
func (x *execution) isBigEndian() bool {
	return x.forkOnCondition(x.getLayoutFlag(byteOrderIsBig, nil))
}

// requirePointer returns the target's layout of the pointer type t, or of its lanes.
func (x *execution) requirePointer(t *ir.Type) ir.PointerLayout {
	x.restrictClass(t, types.Ptr)
	x.requireNumeric(t)
	_, index := decodePointer(t.Scalar)
	layout := pointerLayouts[index]
	return ir.PointerLayout{Bits: layout.pointerBits, IndexBits: layout.indexBits, Align: 1}
}

// encodeNullIsValid returns the condition that an object can start at address 0 in the address space of t.
func (x *execution) encodeNullIsValid(t *ir.Type) *term.Term {
	return x.getLayoutVar(layoutKey{property: nullIsValid, typ: t.Scalar}, x.RareVar)
}

// encodeNullObjectSize returns the size of the object at address 0 in the address space of t, or 0 if there is none.
func (x *execution) encodeNullObjectSize(t *ir.Type) *term.Term {
	return x.getLayoutVar(layoutKey{property: nullObjectSize, typ: t.Scalar}, func() *term.Term {
		layout := x.requirePointer(t)
		size := x.ZExtOrTrunc(x.Var(term.Int(layout.IndexBits-1)), layout.Bits)
		return x.Ite(x.encodeNullIsValid(t), size, x.makeZero(size.Sort))
	})
}

// newSizeVar returns an arbitrary size in bytes.
func (x *execution) newSizeVar() *term.Term {
	x.assumptions |= boundedSizes
	return x.ZExtOrTrunc(x.Var(term.Int(x.region.countSizeBits())), natBits)
}

// encodeStoreSize returns the number of bytes that a store of type t writes on the target.
func (x *execution) encodeStoreSize(t *ir.Type) *term.Term {
	return x.getLayoutVar(layoutKey{property: storeSize, typ: t}, func() *term.Term {
		s := x.findAbstractScalar(t)
		if s != nil && s.width == nil || !isLaneType(t.Scalar) || t.Scalable || t.Index {
			return x.newSizeVar()
		}
		laneBits := x.WidthOf(x.sortOf(t.Scalar), term.Int(natBits))
		roundUp := func(bits *term.Term) *term.Term {
			return x.Apply(term.LShr, x.Apply(term.Add, bits, x.makeNat(7)), x.makeNat(3))
		}
		if shape := x.findAbstractShape(getShape(t)); shape != nil {
			return x.Ite(shape.isVector, roundUp(x.Apply(term.Mul, laneBits, x.encodeMinLanes(t))), roundUp(laneBits))
		}
		return roundUp(x.Apply(term.Mul, laneBits, x.encodeMinLanes(t)))
	})
}

// encodeAllocSize returns the target's distance in bytes between array elements of type t.
func (x *execution) encodeAllocSize(t *ir.Type) *term.Term {
	if domain.HasNaturalSize(t) {
		if t.Bits > 8 { // every layout aligns i8 to one byte
			x.assumptions |= naturalSizes
		}
		return x.makeNat(t.Bits / 8)
	}
	return x.getLayoutVar(layoutKey{property: allocSize, typ: t}, func() *term.Term {
		size := x.newSizeVar()
		if shape := x.findAbstractShape(getShape(t)); shape != nil && x.findAbstractScalar(t) == nil {
			size = x.Ite(shape.isVector, size, x.encodeAllocSize(t.Scalar))
		}
		if x.summary.readsStoreSize || x.getClass(t)&(types.Aggregate|types.Other) == 0 {
			stored := x.encodeStoreSize(t)
			x.assume(x.And(x.CompareBy(ir.ULE, stored, size), x.Eq(x.EqInt(stored, 0), x.EqInt(size, 0))))
		}
		return size
	})
}

// encodeFieldOffset returns the offset in bytes of a field of the struct t. position is its index into
// [execution.listKnownFields].
func (x *execution) encodeFieldOffset(t *ir.Type, position int) *term.Term {
	return x.getLayoutVar(layoutKey{fieldOffset, t.Scalar, position}, func() *term.Term {
		fields, _ := x.listKnownFields(t)
		if index := fields[position].index; !index.Is(0) {
			return x.Ite(x.EqInt(index, 0), x.makeNat(0), x.newSizeVar())
		}
		return x.makeNat(0)
	})
}

// encodeVisibleSize returns what a guard sees of the size of t: that which encodeSize gives, or -1 if it is unknown.
func (x *execution) encodeVisibleSize(t *ir.Type, encodeSize func(*ir.Type) *term.Term) *term.Term {
	if t.Kind == ir.Void || t.Kind == ir.Label || t.Index || t.Scalable {
		return x.makeNat(-1)
	}
	isKnown := x.encodeLayoutIsKnown()
	if x.findAbstractScalar(t) != nil || x.findAbstractShape(getShape(t)) != nil || t.Kind == ir.Struct {
		isKnown = x.And(isKnown, x.Not(x.getLayoutVar(layoutKey{property: sizeIsUnknown, typ: t}, x.RareVar)))
	}
	return x.Ite(isKnown, encodeSize(t), x.makeNat(-1))
}

// encodeVisiblePointerWidths returns what a guard sees of the pointer width and the index width of t. Each may be 0.
func (x *execution) encodeVisiblePointerWidths(t *ir.Type) (pointerBits, indexBits *term.Term) {
	zero := x.makeNat(0)
	if !x.forkOnClass(t, types.Ptr) {
		return zero, zero
	}
	layout, isKnown := x.requirePointer(t), x.encodeLayoutIsKnown()
	isIntegral := x.Not(x.getLayoutVar(layoutKey{property: pointerIsNonIntegral, typ: t.Scalar}, x.RareVar))
	return x.Ite(
			x.And(isKnown, isIntegral),
			x.makeNat(layout.Bits),
			zero,
		), x.Ite(
			isKnown,
			x.makeNat(layout.IndexBits),
			zero,
		)
}

// encodeIntegerProperty returns the condition that t is a scalar integer that has property in a known layout.
func (x *execution) encodeIntegerProperty(property layoutProperty, t *ir.Type) *term.Term {
	if !x.forkOnClass(t, types.Int) {
		return x.Bool(false)
	}
	return x.And(x.encodeLayoutIsKnown(), x.Not(x.encodeIsVector(getShape(t))), x.getLayoutFlag(property, t.Scalar))
}
