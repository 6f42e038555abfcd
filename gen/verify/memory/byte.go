// Package memory encodes memory as bit-vector terms, for the rule checker.
//
// Memory is a map from addresses to bytes, and a pointer carries the bounds of the object that it may access. No array
// theory is needed: each read introduces fresh variables, which earlier reads of the same address override.
package memory

import "github.com/rulegen/rulegen/gen/verify/term"

// The values of [Byte.Tag]. The tags from FirstFragmentTag up number the bytes of a pointer in address order.
const (
	// DataTag marks a byte of an integer or a float.
	DataTag = 0
	// PartialTag marks the most significant byte of a value whose width is not a multiple of 8.
	PartialTag = 1
	// FirstFragmentTag marks the first byte of a pointer.
	FirstFragmentTag = 2
)

var byteSort = term.Int(8)

// Byte is the content of one address.
type Byte struct {
	// Data holds the bits. For a pointer fragment they are bits of the pointer's address.
	Data *term.Term
	// Poison and Undef are masks of the bits that are poison and uninitialized. Poison takes precedence.
	Poison, Undef *term.Term
	Tag           *term.Term
	// Low and High are the bounds of the object that a pointer fragment may access, and 0 in any other byte.
	Low, High *term.Term
}

// DataByte returns the byte with the bits of data, all of which are poison if the condition isPoison holds.
func (m *Memory) DataByte(data, isPoison *term.Term) Byte {
	zero := m.terms.Int(byteSort, 0)
	noBound := m.terms.Int(m.boundSort, 0)
	return Byte{
		Data:   data,
		Poison: m.terms.SExtOrTrunc(isPoison, 8),
		Undef:  zero,
		Tag:    zero,
		Low:    noBound,
		High:   noBound,
	}
}

// UndefByte returns an uninitialized byte, or a poison byte if the condition isPoison holds.
func (m *Memory) UndefByte(isPoison *term.Term) Byte {
	b := m.DataByte(m.terms.Int(byteSort, 0), isPoison)
	b.Undef = m.terms.Int(byteSort, -1)
	return b
}

// SelectByte returns a where condition holds, and b elsewhere.
func (m *Memory) SelectByte(condition *term.Term, a, b Byte) Byte {
	ite := func(x, y *term.Term) *term.Term { return m.terms.Ite(condition, x, y) }
	return Byte{
		Data: ite(a.Data, b.Data), Poison: ite(a.Poison, b.Poison), Undef: ite(a.Undef, b.Undef),
		Tag: ite(a.Tag, b.Tag), Low: ite(a.Low, b.Low), High: ite(a.High, b.High),
	}
}

// SelectByteAt returns bytes[index], or bytes[0] if index is out of range.
func (m *Memory) SelectByteAt(bytes []Byte, index *term.Term) Byte {
	selected := bytes[0]
	for i := 1; i < len(bytes); i++ {
		selected = m.SelectByte(m.terms.EqInt(index, i), bytes[i], selected)
	}
	return selected
}

// IsByteRefinedBy returns the condition that no load can tell that target has replaced source, other than by reading a
// more defined value.
func (m *Memory) IsByteRefinedBy(source, target Byte) *term.Term {
	t := m.terms
	defined := t.Not(t.Or(source.Poison, source.Undef))
	addsPoison := t.And(target.Poison, t.Not(source.Poison))
	changesBits := t.And(defined, t.Or(target.Undef, t.Apply(term.Xor, source.Data, target.Data)))
	keepsTag := t.And(t.Eq(source.Tag, target.Tag), t.Eq(source.Low, target.Low), t.Eq(source.High, target.High))
	// The padding bits of a partial byte are unspecified, so they may become zeros.
	definesPadding := t.And(t.EqInt(source.Tag, PartialTag), t.EqInt(target.Tag, DataTag))
	return t.And(t.EqInt(t.Or(addsPoison, changesBits), 0), t.Or(t.EqInt(defined, 0), keepsTag, definesPadding))
}

// NewByte returns an arbitrary byte.
func (m *Memory) NewByte() Byte { return m.newBytes(ByteFormat)[0] }

// newBytes returns unconstrained bytes for a value of the given format. Random tests usually give them the tags of
// such a value, and neither poison nor undef; a solver sees no such bias.
func (m *Memory) newBytes(format Format) []Byte {
	t := m.terms
	lanes := make([]Lane, format.LaneCount)
	for i := range lanes {
		lanes[i] = Lane{Bits: t.Int(term.Int(format.LaneBits), 0), Poison: t.Bool(false)}
		if format.IsPointer {
			lanes[i].Low, lanes[i].High = t.Var(lanes[i].Bits.Sort), t.Var(lanes[i].Bits.Sort)
		}
	}
	bytes := m.Serialize(format, lanes)
	hasPoison, hasUndef := t.RareVar(), t.RareVar()
	isIrregular := t.RareVar()
	zero, noBound := t.Int(byteSort, 0), t.Int(m.boundSort, 0)
	for i, usual := range bytes {
		if usual.Tag.Is(PartialTag) {
			usual.Tag = zero
		}
		tag := t.Ite(isIrregular, t.Var(byteSort), usual.Tag)
		isFragment := m.isFragment(tag)
		bytes[i] = Byte{
			Data:   t.Var(byteSort),
			Poison: t.Ite(hasPoison, t.Var(byteSort), zero),
			Undef:  t.Ite(hasUndef, t.Var(byteSort), zero),
			Tag:    tag,
			Low:    t.Ite(isFragment, t.Ite(isIrregular, t.Var(m.boundSort), usual.Low), noBound),
			High:   t.Ite(isFragment, t.Ite(isIrregular, t.Var(m.boundSort), usual.High), noBound),
		}
	}
	return bytes
}

func (m *Memory) isFragment(tag *term.Term) *term.Term {
	return m.terms.Apply(term.ULT, m.terms.Int(byteSort, FirstFragmentTag-1), tag)
}
