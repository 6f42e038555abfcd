package contracttest_test

import (
	"slices"

	"github.com/rulegen/rulegen/ir"
)

// This file holds the interpreter's values and memory.

// object is an allocation. Its contents are in a memoryState.
type object struct {
	id, size int
	address  uint64
	isAlloca bool
}

// wildcard is the provenance of a pointer that is made from an integer other than 0.
var wildcard = &object{id: -1}

// lane is one integer, float or pointer.
type lane struct {
	// bits is 0 wherever undef is set.
	bits, undef ir.Num
	isPoison    bool
	// object is nil for a number, and for a pointer that may access nothing.
	object *object
}

func newLane(bits ir.Num) lane {
	return lane{bits: bits.WithFormat(ir.NotFloat), undef: ir.Uint(bits.Width(), 0)}
}

func newPointerFromAddress(address lane) lane {
	address.object = nil
	if !address.bits.IsZero() {
		address.object = wildcard
	}
	return address
}

func (l lane) isDefined() bool { return !l.isPoison && l.undef.IsZero() }

// hasBitsRefinedBy reports whether replacement may stand for l, disregarding provenance.
func (l lane) hasBitsRefinedBy(replacement lane) bool {
	differing := l.bits.Xor(replacement.bits).Or(replacement.undef).And(l.undef.Not())
	return l.isPoison || !replacement.isPoison && differing.IsZero()
}

func (l lane) isRefinedBy(replacement lane) bool {
	return l.hasBitsRefinedBy(replacement) && (!l.isDefined() || l.object == replacement.object)
}

// memoryByte is the content of one address. poison and undef are masks.
type memoryByte struct {
	data, poison, undef uint8
	// object is set if the byte is fragment number index of a pointer into that object.
	object *object
	index  int
}

var (
	undefByte  = memoryByte{undef: 0xff}
	poisonByte = memoryByte{poison: 0xff}
)

// hasBitsRefinedBy reports whether replacement may stand for b, disregarding provenance.
func (b memoryByte) hasBitsRefinedBy(replacement memoryByte) bool {
	defined := ^(b.poison | b.undef)
	return replacement.poison&^b.poison == 0 && (replacement.undef|(b.data^replacement.data))&defined == 0
}

// isRefinedBy also requires that a pointer fragment stays one. Data may become a fragment with the same bits: that is
// what remains when the store of an integer that was loaded from the same address is erased.
func (b memoryByte) isRefinedBy(replacement memoryByte) bool {
	keepsProvenance := b.object == nil || b.poison != 0 ||
		b.object == replacement.object && b.index == replacement.index
	return b.hasBitsRefinedBy(replacement) && keepsProvenance
}

// objectState is the part of an object that changes. bytes is copied before each write, so states may share it.
type objectState struct {
	bytes      []memoryByte
	isReadOnly bool
	// isDead marks an alloca outside its lifetime. It reads as poison, and may not be written.
	isDead bool
}

// memoryState holds the state of each object, by id.
type memoryState []objectState

func (s memoryState) withBytes(o *object, offset int, bytes []memoryByte) memoryState {
	s = slices.Clone(s)
	s[o.id].bytes = slices.Clone(s[o.id].bytes)
	copy(s[o.id].bytes[offset:], bytes)
	return s
}

func (s memoryState) withLifetime(o *object, isDead bool) memoryState {
	fill := undefByte
	if isDead {
		fill = poisonByte
	}
	s = s.withBytes(o, 0, slices.Repeat([]memoryByte{fill}, o.size))
	s[o.id].isDead = isDead
	return s
}

func getLaneBits(t *ir.Type) int {
	if t.Scalar.Kind == ir.Pointer {
		return t.PointerLayout().Bits
	}
	return t.Bits
}

// countLanes returns the number of lanes of t, over all of its fields.
func countLanes(t *ir.Type) int {
	count := 0
	visitFields(t, 0, func(field *ir.Type, _ int) { count += field.Lanes() })
	return count
}

// findFieldLanes returns the range of the lanes of a value of type t that make up the field at position.
func findFieldLanes(t *ir.Type, position []int) (first, end int) {
	for _, index := range position {
		for earlier := range index {
			first += countLanes(t.Field(earlier))
		}
		t = t.Field(index)
	}
	return first, first + countLanes(t)
}

// visitFields calls visit for each scalar or vector in t, with its offset in bytes.
func visitFields(t *ir.Type, offset int, visit func(field *ir.Type, offset int)) {
	switch {
	case t.IsAggregate():
		for i := range t.NumFields() {
			visitFields(t.Field(i), offset+t.FieldOffset(i), visit)
		}
	case t.Kind != ir.Void && t.Kind != ir.Label:
		visit(t, offset)
	}
}

// locateBit returns where memory holds a bit of a lane of the scalar or vector type t.
func locateBit(t *ir.Type, laneIndex, bit int) (byteIndex int, mask uint8) {
	if t.Context.Layout.BigEndian {
		position := (t.Lanes()-1-laneIndex)*getLaneBits(t) + bit
		return t.StoreSize() - 1 - position/8, 1 << (position % 8)
	}
	position := laneIndex*getLaneBits(t) + bit
	return position / 8, 1 << (position % 8)
}

// getPaddingMask returns the byte of the scalar or vector type t that has bits outside its lanes, and those bits.
func getPaddingMask(t *ir.Type) (byteIndex int, mask uint8) {
	if !t.Context.Layout.BigEndian {
		byteIndex = t.StoreSize() - 1
	}
	return byteIndex, ^uint8(0xff >> (8*t.StoreSize() - t.SizeInBits()))
}

// serialize returns the bytes that a store of lanes, a value of type t, writes.
func serialize(t *ir.Type, lanes []lane) []memoryByte {
	padding := poisonByte
	if slices.ContainsFunc(lanes, func(l lane) bool { return !l.isPoison }) {
		padding = undefByte
	}
	bytes := slices.Repeat([]memoryByte{padding}, t.StoreSize())
	visitFields(t, 0, func(field *ir.Type, offset int) {
		fieldBytes := bytes[offset:][:field.StoreSize()]
		clear(fieldBytes)
		for i, l := range lanes[:field.Lanes()] {
			serializeLane(fieldBytes, field, i, l)
		}
		index, mask := getPaddingMask(field)
		if fieldBytes[index].poison != 0 {
			fieldBytes[index].poison |= mask
		} else if fieldBytes[index].undef != 0 {
			fieldBytes[index].undef |= mask
		}
		lanes = lanes[field.Lanes():]
	})
	return bytes
}

func serializeLane(bytes []memoryByte, t *ir.Type, laneIndex int, l lane) {
	for bit := range getLaneBits(t) {
		index, mask := locateBit(t, laneIndex, bit)
		b := &bytes[index]
		switch {
		case l.isPoison:
			b.poison |= mask
		case l.undef.Bit(bit):
			b.undef |= mask
		case l.bits.Bit(bit):
			b.data |= mask
		}
		if l.isDefined() && l.object != nil && l.object != wildcard {
			b.object, b.index = l.object, bit/8
		}
	}
}

// deserialize returns the value of type t that a load finds in bytes.
func deserialize(t *ir.Type, bytes []memoryByte) []lane {
	var lanes []lane
	visitFields(t, 0, func(field *ir.Type, offset int) {
		index, mask := getPaddingMask(field)
		padding := bytes[offset+index]
		for i := range field.Lanes() {
			l := deserializeLane(bytes[offset:], field, i)
			l.isPoison = l.isPoison || (padding.data|padding.poison)&mask != 0
			lanes = append(lanes, l)
		}
	})
	return lanes
}

func deserializeLane(bytes []memoryByte, t *ir.Type, laneIndex int) lane {
	width := getLaneBits(t)
	var data, undef uint64
	isPoison, isIntact := false, true
	firstIndex, _ := locateBit(t, laneIndex, 0)
	for bit := range width {
		index, mask := locateBit(t, laneIndex, bit)
		b := bytes[index]
		if b.undef&mask != 0 {
			undef |= 1 << bit
		} else if b.data&mask != 0 {
			data |= 1 << bit
		}
		isPoison = isPoison || b.poison&mask != 0
		isIntact = isIntact && b.object != nil && b.object == bytes[firstIndex].object && b.index == bit/8
	}
	l := lane{bits: ir.Uint(width, data), undef: ir.Uint(width, undef), isPoison: isPoison}
	switch {
	case t.Scalar.Kind != ir.Pointer:
	case isIntact:
		l.object = bytes[firstIndex].object
	default:
		l = newPointerFromAddress(l)
	}
	return l
}
