package memory

import (
	"slices"

	"github.com/rulegen/rulegen/gen/verify/term"
)

// Memory is every state of memory that one refinement problem reads.
type Memory struct {
	terms       *term.Builder
	isBigEndian func() bool
	boundSort   term.Sort
	reads       []Read
	objects     []Object
}

// New returns a memory that has not been read. pointerBits is the width of the widest pointer that it may hold.
// isBigEndian is called only where the byte order matters.
func New(terms *term.Builder, isBigEndian func() bool, pointerBits int) *Memory {
	return &Memory{terms: terms, isBigEndian: isBigEndian, boundSort: term.Int(pointerBits)}
}

// State identifies the contents of memory at one program point. States whose terms are equal have the same contents;
// nothing else relates two states.
type State struct{ ID *term.Term }

// NewState returns a state that may or may not equal any other.
func (m *Memory) NewState() State { return State{m.terms.Var(term.Int(4))} }

// Pointer is a scalar pointer, with what is known of its address space.
type Pointer struct {
	Lane
	Space int
	// IndexBits is the width of an offset. The addresses of one object differ only in that many low bits.
	IndexBits int
	// IsNullValid holds if an object may be at address 0.
	IsNullValid *term.Term
}

// Read is a range of bytes that the problem depends on.
type Read struct {
	State   State
	Space   int
	Address *term.Term
	Bytes   []Byte
	// OpaqueID is that of the [Format] of the read.
	OpaqueID int
}

// Reads lists the ranges that have been read, in order.
func (m *Memory) Reads() []Read { return m.reads }

// maxAliasPairs bounds the pairs of bytes for which two reads at an unknown distance are related. Larger reads are
// related only where they start at the same address, which admits more memories than exist and so stays sound.
const maxAliasPairs = 256

// ReadBytes returns the bytes at an address, whether or not they may be accessed.
func (m *Memory) ReadBytes(state State, space int, address *term.Term, format Format) []Byte {
	isRelated := func(earlier Read) bool { return earlier.Space == space && earlier.OpaqueID == format.OpaqueID }
	for _, earlier := range m.reads {
		isSameStart := isRelated(earlier) && earlier.State == state && earlier.Address == address
		if isSameStart && len(earlier.Bytes) >= format.Size() {
			return slices.Clone(earlier.Bytes[:format.Size()])
		}
	}
	read := Read{State: state, Space: space, Address: address, Bytes: m.newBytes(format), OpaqueID: format.OpaqueID}
	for _, earlier := range m.reads {
		if isRelated(earlier) {
			m.copyOverlap(read, earlier)
		}
	}
	m.reads = append(m.reads, read)
	return slices.Clone(read.Bytes)
}

// copyOverlap overrides the bytes of read with those of earlier wherever their states and addresses are equal.
func (m *Memory) copyOverlap(read, earlier Read) {
	t := m.terms
	distance := m.Distance(earlier.Address, read.Address)
	first, last := 0, 0
	switch {
	case distance.IsConst():
		first = int(distance.Num.Int64())
		last = first
	case read.State == earlier.State && len(read.Bytes)*len(earlier.Bytes) <= maxAliasPairs*max(1, len(read.Bytes)/8):
		first, last = 1-len(read.Bytes), len(earlier.Bytes)-1
	}
	for shift := first; shift <= last && shift < len(earlier.Bytes) && shift > -len(read.Bytes); shift++ {
		overlaps := t.And(t.Eq(read.State.ID, earlier.State.ID), t.EqInt(distance, shift))
		for i := max(0, -shift); i < min(len(read.Bytes), len(earlier.Bytes)-shift); i++ {
			read.Bytes[i] = m.SelectByte(overlaps, earlier.Bytes[i+shift], read.Bytes[i])
		}
	}
}

// Distance returns to - from. It cancels the addends that the two addresses share, which keeps adders out of most
// alias conditions.
func (m *Memory) Distance(from, to *term.Term) *term.Term {
	t := m.terms
	subtracted, distance := listAddends(from), t.Int(to.Sort, 0)
	for _, addend := range listAddends(to) {
		if i := slices.Index(subtracted, addend); i >= 0 {
			subtracted = slices.Delete(subtracted, i, i+1)
		} else {
			distance = t.Apply(term.Add, distance, addend)
		}
	}
	for _, addend := range subtracted {
		distance = t.Apply(term.Sub, distance, addend)
	}
	return distance
}

func listAddends(sum *term.Term) []*term.Term {
	if sum.Op != term.Add {
		return []*term.Term{sum}
	}
	return append(listAddends(sum.Args[0]), listAddends(sum.Args[1])...)
}

// LoadBytes returns the bytes at offset from p, which are undef if the object of p is uninitialized.
func (m *Memory) LoadBytes(state State, p Pointer, offset *term.Term, format Format) []Byte {
	t := m.terms
	bytes := m.ReadBytes(state, p.Space, t.Apply(term.Add, p.Bits, offset), format)
	isUninitialized := m.FindObject(state, p).IsUninitialized
	for i, b := range bytes {
		bytes[i].Undef = t.Ite(isUninitialized, t.Int(byteSort, -1), b.Undef)
	}
	return bytes
}
