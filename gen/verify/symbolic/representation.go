package symbolic

import (
	"slices"

	"github.com/rulegen/rulegen/gen/spec"
	"github.com/rulegen/rulegen/gen/verify/memory"
	"github.com/rulegen/rulegen/gen/verify/term"
	"github.com/rulegen/rulegen/ir"
)

// This file converts between values and the bytes that represent them.
//
// A type that the rule does not inspect stays opaque, so that one problem covers every type. The element of an opaque
// value represents an arbitrary lane or field. A load gives an unknown function of the state and the address. A store
// writes a byte of that element, or padding, at one offset, and unknown bytes at the others. That offset is the first
// that the problem reads, the probe's; since the probe is arbitrary, no difference is missed.

// opaqueLayout is what a problem has decided about the representation of an opaque type.
type opaqueLayout struct {
	typ *ir.Type
	// format is the format of a load.
	format memory.Format
	// offset is where a store writes the byte of the element at offsetInLane, or padding if isPadding holds. They are
	// nil until the first store.
	offset, offsetInLane, isPadding *term.Term
	// laneOffset is the offset of the byte that represents a lane of a masked access, or nil.
	laneOffset *term.Term
}

func (x *refinementEncoder) getOpaqueLayout(t *ir.Type) *opaqueLayout {
	layouts := x.mem.opaqueLayouts
	if i := slices.IndexFunc(layouts, func(l *opaqueLayout) bool { return l.typ == t }); i >= 0 {
		return layouts[i]
	}
	layout := &opaqueLayout{typ: t, format: memory.Format{
		LaneBits: x.sortOf(t.Scalar).Bits, LaneCount: 1, IsPointer: t.Scalar.Kind == ir.Pointer,
		OpaqueID: len(layouts) + 1,
	}}
	x.mem.opaqueLayouts = append(layouts, layout)
	return layout
}

// hasOpaqueLayout reports whether the problem leaves open how t is laid out in memory. It does for a struct, for an
// opaque scalar type without a concrete vector shape, and for an abstract shape if no access has another type.
func (x *execution) hasOpaqueLayout(t *ir.Type) bool {
	shape := getShape(t)
	isShapeAbstract := x.findAbstractShape(shape) != nil
	if s := x.findAbstractScalar(t); s != nil {
		return s.width == nil && (shape.Len == 0 || isShapeAbstract)
	}
	return t.Kind == ir.Struct || isShapeAbstract && !slices.ContainsFunc(x.nodes, func(n *node) bool {
		return n.is(ir.MemSet) || n.getAccessedType() != nil && n.getAccessedType() != t
	})
}

// hasOpaqueElement reports whether a value of type t, which has an opaque layout, is more than its known fields.
func (x *execution) hasOpaqueElement(t *ir.Type) bool {
	fields, hasOtherFields := x.listKnownFields(t)
	return fields == nil || hasOtherFields
}

// getAccessedType returns the type that n loads or stores, or nil.
func (n *node) getAccessedType() *ir.Type {
	switch {
	case n.is(ir.Store) || n.getIntrinsic() == spec.MaskedStore:
		return n.args[0].resolve().typ
	case n.is(ir.Load) || n.getIntrinsic() == spec.MaskedLoad:
		return n.typ
	}
	return nil
}

// getFormat returns the layout in memory of t, which becomes a concrete scalar or fixed vector type.
func (x *execution) getFormat(t *ir.Type) memory.Format {
	x.requireConcrete(t)
	x.require(t.Kind != ir.Label && t.Kind != ir.Void)
	if t.Scalable || t.IsAggregate() {
		panic(unsupportedPath("it depends on the bytes of a scalable vector or an aggregate"))
	}
	return memory.Format{
		LaneBits: x.sortOf(t.Scalar).Bits, LaneCount: x.countElements(t), IsPointer: t.Scalar.Kind == ir.Pointer,
	}
}

// encodeAccessSize returns the number of bytes that a load or a store of type t touches.
func (x *execution) encodeAccessSize(t *ir.Type) *term.Term {
	if !x.hasOpaqueLayout(t) {
		return x.makeNat(x.getFormat(t).Size())
	}
	size := x.encodeStoreSize(t)
	fields, _ := x.listKnownFields(t)
	for i, f := range fields {
		x.assume(x.CompareBy(ir.ULE, x.Apply(term.Add, x.encodeFieldOffset(t, i), x.encodeAccessSize(f.typ)), size))
	}
	return size
}

// loadLanes returns the value of type t at p.
func (x *refinementEncoder) loadLanes(state memory.State, p memory.Pointer, t *ir.Type) []memory.Lane {
	return x.loadLanesAt(state, p, x.makeZero(p.Bits.Sort), t)
}

// loadLanesAt returns the value of type t at offset from p.
func (x *refinementEncoder) loadLanesAt(
	state memory.State, p memory.Pointer, offset *term.Term, t *ir.Type,
) (lanes []memory.Lane) {
	m := x.getMemory()
	if !x.hasOpaqueLayout(t) {
		format := x.getFormat(t)
		return m.Deserialize(format, m.LoadBytes(state, p, offset, format))
	}
	fields, _ := x.listKnownFields(t)
	for i, f := range fields {
		fieldOffset := x.Apply(term.Add, offset, x.ZExtOrTrunc(x.encodeFieldOffset(t, i), offset.Bits))
		lanes = append(lanes, x.loadLanesAt(state, p, fieldOffset, f.typ)...)
	}
	if !x.hasOpaqueElement(t) {
		return lanes
	}
	format := x.getOpaqueLayout(t).format
	lane := m.Deserialize(format, m.LoadBytes(state, p, offset, format))[0]
	// A value of no bytes has no lane, so any value refines it.
	lane.Poison = x.Or(lane.Poison, x.EqInt(x.encodeAccessSize(t), 0))
	return append(lanes, lane)
}

// encodeIsBelow holds if offset is less than size. Both are unsigned, and may have any width.
func (x *execution) encodeIsBelow(offset, size *term.Term) *term.Term {
	bits := max(offset.Bits, size.Bits)
	return x.Apply(term.ULT, x.ZExtOrTrunc(offset, bits), x.ZExtOrTrunc(size, bits))
}

// encodeStoredByte returns the byte that a store of value, of type t, writes at offset, if that is within its size.
func (x *refinementEncoder) encodeStoredByte(t *ir.Type, value []element, offset *term.Term) memory.Byte {
	m := x.getMemory()
	if !x.hasOpaqueLayout(t) {
		return m.SelectByteAt(m.Serialize(x.getFormat(t), x.toLanes(value)), offset)
	}
	isPoison := x.Bool(true)
	for _, e := range value {
		isPoison = x.And(isPoison, e.poison)
	}
	selected := m.UndefByte(isPoison) // padding
	if x.hasOpaqueElement(t) {
		selected = x.encodeOpaqueByte(t, value[len(value)-1], offset, selected)
	}
	fields, _ := x.listKnownFields(t)
	for i, f := range fields {
		count := x.countElements(f.typ)
		inField := x.Apply(term.Sub, offset, x.ZExtOrTrunc(x.encodeFieldOffset(t, i), offset.Bits))
		isInField := x.encodeIsBelow(inField, x.encodeAccessSize(f.typ))
		selected = m.SelectByte(isInField, x.encodeStoredByte(f.typ, value[:count], inField), selected)
		value = value[count:]
	}
	return selected
}

// encodeOpaqueByte returns the byte at offset in a value of the opaque type t, given its element and its padding.
func (x *refinementEncoder) encodeOpaqueByte(
	t *ir.Type,
	e element,
	offset *term.Term,
	padding memory.Byte,
) memory.Byte {
	m, layout := x.getMemory(), x.getOpaqueLayout(t)
	if layout.offset == nil {
		layout.offset, layout.isPadding = offset, x.RareVar()
		layout.offsetInLane = x.Var(term.Int(countBits(layout.format.Size())))
	}
	tracked := m.SelectByteAt(m.Serialize(layout.format, []memory.Lane{x.toLane(e)}), layout.offsetInLane)
	bits := max(offset.Bits, layout.offset.Bits)
	isTracked := x.Eq(x.ZExtOrTrunc(offset, bits), x.ZExtOrTrunc(layout.offset, bits))
	return m.SelectByte(isTracked, m.SelectByte(layout.isPadding, padding, tracked), m.NewByte())
}

// storeValue returns the effect of earlier, followed where condition holds by a store of value, of type t, to p.
func (x *refinementEncoder) storeValue(
	earlier memory.Effect, condition *term.Term, p memory.Pointer, t *ir.Type, value []element,
) memory.Effect {
	probe := x.mem.probe
	isWritten := x.And(condition, probe.IsWithin(p.Bits, x.encodeAccessSize(t)))
	return probe.Write(earlier, isWritten, x.encodeStoredByte(t, value, probe.OffsetFrom(p.Bits)))
}
