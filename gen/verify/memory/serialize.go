package memory

import (
	"slices"

	"github.com/rulegen/rulegen/gen/verify/term"
)

// Format says how the values of a scalar or vector type are laid out in memory.
type Format struct {
	LaneBits, LaneCount int
	IsPointer           bool
	// OpaqueID identifies a type whose layout is unknown, and is 0 for any other. A read in such a format returns one
	// lane that is related only to other reads with the same ID.
	OpaqueID int
}

// BitCount returns the number of bits in all lanes.
func (f Format) BitCount() int { return f.LaneBits * f.LaneCount }

// Size returns the number of bytes that a store writes.
func (f Format) Size() int { return (f.BitCount() + 7) / 8 }

// countPaddingBits returns the number of bits of the most significant byte that belong to no lane.
func (f Format) countPaddingBits() int { return 8*f.Size() - f.BitCount() }

// holdsFragments reports whether the bytes of a value carry provenance.
func (f Format) holdsFragments() bool { return f.IsPointer && f.LaneBits%8 == 0 }

// ByteFormat is the format of a single byte.
var ByteFormat = Format{LaneBits: 8, LaneCount: 1}

// Lane is one integer, float or pointer of a value.
type Lane struct {
	// Bits is an integer term: the value, the encoding of the float, or the address.
	Bits, Poison *term.Term
	// Undef is the mask of the uninitialized bits of a loaded lane. [Memory.Serialize] ignores it.
	Undef *term.Term
	// Low and High are the bounds of a pointer's object, and nil for any other lane.
	Low, High *term.Term
}

// IsLaneRefinedBy returns the condition that replacement, which has no uninitialized bits, may stand for loaded.
func (m *Memory) IsLaneRefinedBy(loaded, replacement Lane) *term.Term {
	t := m.terms
	isEqual := t.Eq(
		replacement.Bits,
		t.Or(t.And(loaded.Bits, t.Not(loaded.Undef)), t.And(replacement.Bits, loaded.Undef)),
	)
	if loaded.Low != nil {
		hasSameObject := t.And(t.Eq(loaded.Low, replacement.Low), t.Eq(loaded.High, replacement.High))
		isEqual = t.And(isEqual, t.Or(hasSameObject, t.Not(t.EqInt(loaded.Undef, 0))))
	}
	return t.Or(loaded.Poison, t.And(t.Not(replacement.Poison), isEqual))
}

// PointerFromAddress returns the pointer that inttoptr gives: null for the address 0, and otherwise a wildcard, which
// may access any object.
func PointerFromAddress(t *term.Builder, address, isPoison *term.Term) Lane {
	high := t.SExtOrTrunc(t.Not(t.EqInt(address, 0)), address.Bits)
	return Lane{Bits: address, Poison: isPoison, Low: t.Int(address.Sort, 0), High: high}
}

// Serialize returns the bytes that a store of lanes writes.
func (m *Memory) Serialize(format Format, lanes []Lane) []Byte {
	bytes := make([]Byte, format.Size())
	t := m.terms
	var data, poison []*term.Term
	for _, lane := range inSignificanceOrder(lanes, m.isBigEndian) {
		data = append(data, lane.Bits)
		poison = append(poison, t.SExtOrTrunc(lane.Poison, format.LaneBits))
	}
	if padding := format.countPaddingBits(); padding > 0 {
		// The padding bits are poison if the lane beside them is.
		poison = append(poison, slices.Repeat(poison[len(poison)-1:], padding)...)
	}
	for i := range bytes {
		bytes[i] = m.DataByte(m.extractBits(data, 8*i, 8), t.Bool(false))
		bytes[i].Poison = m.extractBits(poison, 8*i, 8)
	}
	if format.countPaddingBits() > 0 {
		bytes[len(bytes)-1].Tag = t.Int(byteSort, PartialTag)
	}
	bytes = inSignificanceOrder(bytes, m.isBigEndian)
	if format.holdsFragments() {
		for i, lane := range lanes {
			m.tagFragments(bytes[i*format.LaneBits/8:][:format.LaneBits/8], lane)
		}
	}
	return bytes
}

// tagFragments adds the provenance of pointer to its bytes. Null and wildcard pointers are stored as plain data.
func (m *Memory) tagFragments(bytes []Byte, pointer Lane) {
	t := m.terms
	plain := PointerFromAddress(t, pointer.Bits, pointer.Poison)
	isPlain := t.And(t.Eq(pointer.Low, plain.Low), t.Eq(pointer.High, plain.High))
	for i, data := range bytes {
		fragment := data
		fragment.Tag = t.Int(byteSort, FirstFragmentTag+i)
		fragment.Low = t.ZExtOrTrunc(pointer.Low, m.boundSort.Bits)
		fragment.High = t.ZExtOrTrunc(pointer.High, m.boundSort.Bits)
		bytes[i] = m.SelectByte(isPlain, data, fragment)
	}
}

// Deserialize returns the lanes that a load finds in bytes. A lane is poison if any of its bits is. An integer lane
// reads the address bits of pointer fragments. A pointer lane has provenance only if its bytes are the fragments of one
// pointer, in order.
func (m *Memory) Deserialize(format Format, bytes []Byte) []Lane {
	t := m.terms
	var data, poison, undef []*term.Term
	for _, b := range inSignificanceOrder(bytes, m.isBigEndian) {
		data = append(data, b.Data)
		poison = append(poison, b.Poison)
		undef = append(undef, b.Undef)
	}
	// A store of this type leaves the padding bits clear. After any other store the result is undefined.
	hasDirtyPadding := t.Bool(false)
	if padding := format.countPaddingBits(); padding > 0 {
		last := len(data) - 1
		dirty := t.Or(t.And(data[last], t.Not(undef[last])), poison[last])
		hasDirtyPadding = t.Not(t.EqInt(t.Extract(dirty, 8-padding, padding), 0))
	}
	lanes := make([]Lane, format.LaneCount)
	for i := range lanes {
		extract := func(parts []*term.Term) *term.Term {
			return m.extractBits(parts, i*format.LaneBits, format.LaneBits)
		}
		isPoison := t.Or(hasDirtyPadding, t.Not(t.EqInt(extract(poison), 0)))
		lanes[i] = Lane{Bits: extract(data), Poison: isPoison, Undef: extract(undef)}
	}
	lanes = inSignificanceOrder(lanes, m.isBigEndian)
	for i := 0; i < len(lanes) && format.IsPointer; i++ {
		plain := PointerFromAddress(t, lanes[i].Bits, lanes[i].Poison)
		lanes[i].Low, lanes[i].High = plain.Low, plain.High
		if format.holdsFragments() {
			m.recoverProvenance(&lanes[i], bytes[i*format.LaneBits/8:][:format.LaneBits/8])
		}
	}
	return lanes
}

// recoverProvenance gives pointer the bounds that bytes carry, if they are the fragments of one pointer in order.
func (m *Memory) recoverProvenance(pointer *Lane, bytes []Byte) {
	t, first := m.terms, bytes[0]
	low, high := t.ZExtOrTrunc(first.Low, pointer.Bits.Bits), t.ZExtOrTrunc(first.High, pointer.Bits.Bits)
	isIntact := t.Or(m.areValidBounds(low, high), m.isWildcard(low, high))
	for i, b := range bytes {
		isIntact = t.And(isIntact, t.EqInt(b.Tag, FirstFragmentTag+i), t.Eq(b.Low, first.Low), t.Eq(b.High, first.High))
	}
	pointer.Low, pointer.High = t.Ite(isIntact, low, pointer.Low), t.Ite(isIntact, high, pointer.High)
}

// inSignificanceOrder converts between address order and least significant first.
func inSignificanceOrder[T any](list []T, isBigEndian func() bool) []T {
	if len(list) > 1 && isBigEndian() {
		list = slices.Clone(list)
		slices.Reverse(list)
	}
	return list
}

// extractBits returns count bits from position low of the concatenation of parts, which have one width and are listed
// least significant first. Bits past the last part are zero.
func (m *Memory) extractBits(parts []*term.Term, low, count int) *term.Term {
	t, partBits := m.terms, parts[0].Bits
	result := t.Int(term.Int(count), 0)
	for done := 0; done < count && (low+done)/partBits < len(parts); {
		index, shift := (low+done)/partBits, (low+done)%partBits
		piece := t.ZExtOrTrunc(t.Extract(parts[index], shift, min(partBits-shift, count-done)), count)
		result = t.Or(result, t.Apply(term.Shl, piece, t.Int(piece.Sort, done)))
		done += partBits - shift
	}
	return result
}
