package memory

import "github.com/rulegen/rulegen/gen/verify/term"

// Object is an allocation in one state of memory.
type Object struct {
	State State
	Space int
	// Low is the address of the first byte, and High that of the byte after the last.
	Low, High *term.Term
	// IsFreed holds if no access is defined.
	IsFreed *term.Term
	// IsReadOnly holds if no write is defined: the object is a constant, or an alloca outside its lifetime.
	IsReadOnly *term.Term
	// IsUninitialized holds if every byte is undef or poison.
	IsUninitialized *term.Term

	pointer Lane // the pointer through which the object was found
	// isFoundByAddress holds if pointer has no provenance, so that this is the object at its address.
	isFoundByAddress *term.Term
}

// Objects lists the objects that have been looked up, in order. Several entries may describe one object.
func (m *Memory) Objects() []Object { return m.objects }

// areValidBounds holds if an object from low to high does not wrap, and covers less than half of the address space.
func (m *Memory) areValidBounds(low, high *term.Term) *term.Term {
	t := m.terms
	return t.Not(t.Or(t.Apply(term.ULT, high, low), t.IsNegative(t.Apply(term.Sub, high, low))))
}

func (m *Memory) isWildcard(low, high *term.Term) *term.Term {
	return m.terms.And(m.terms.EqInt(low, 0), m.terms.EqInt(high, -1))
}

// HasKnownObject holds unless p derives from null or from an integer.
func (m *Memory) HasKnownObject(p Lane) *term.Term {
	t := m.terms
	return t.Not(t.And(t.EqInt(p.Low, 0), t.Or(t.EqInt(p.High, 0), t.EqInt(p.High, -1))))
}

// FindObject returns the object that p may access. For a wildcard pointer that is any object at its address.
func (m *Memory) FindObject(state State, p Pointer) Object {
	t := m.terms
	for _, earlier := range m.objects {
		if earlier.State == state && earlier.Space == p.Space && earlier.pointer == p.Lane {
			return earlier
		}
	}
	isWildcard := t.Or(m.isWildcard(p.Low, p.High), t.And(p.IsNullValid, t.Not(m.HasKnownObject(p.Lane))))
	low, high := m.findBoundsAt(state, p)
	object := Object{
		State: state, Space: p.Space, Low: t.Ite(isWildcard, low, p.Low), High: t.Ite(isWildcard, high, p.High),
		IsFreed: t.RareVar(), IsReadOnly: t.RareVar(), IsUninitialized: t.RareVar(), pointer: p.Lane,
		isFoundByAddress: isWildcard,
	}
	for _, earlier := range m.objects {
		if earlier.Space != p.Space {
			continue
		}
		isSame := t.And(
			t.Eq(state.ID, earlier.State.ID),
			t.Eq(object.Low, earlier.Low),
			t.Eq(object.High, earlier.High),
		)
		object.IsFreed = t.Ite(isSame, earlier.IsFreed, object.IsFreed)
		object.IsReadOnly = t.Ite(isSame, earlier.IsReadOnly, object.IsReadOnly)
		object.IsUninitialized = t.Ite(isSame, earlier.IsUninitialized, object.IsUninitialized)
	}
	m.objects = append(m.objects, object)
	return object
}

// findBoundsAt returns the bounds of the object at the address of p, ignoring the provenance of p. They are arbitrary,
// unless an earlier lookup by address concerns the same object.
func (m *Memory) findBoundsAt(state State, p Pointer) (low, high *term.Term) {
	t := m.terms
	low, high = t.Var(p.Bits.Sort), t.Var(p.Bits.Sort)
	isValid := t.And(m.areValidBounds(low, high), t.Or(p.IsNullValid, t.Not(t.EqInt(low, 0))))
	if p.IndexBits < p.Bits.Bits {
		highBits := t.Extract(t.Apply(term.Xor, low, high), p.IndexBits, p.Bits.Bits-p.IndexBits)
		isValid = t.And(isValid, t.EqInt(highBits, 0))
	}
	low, high = t.Ite(isValid, low, t.Int(low.Sort, 0)), t.Ite(isValid, high, t.Int(low.Sort, 0))
	contains := func(low, high, address *term.Term) *term.Term {
		return t.And(t.Not(t.Apply(term.ULT, address, low)), t.Apply(term.ULT, address, high))
	}
	arbitraryLow, arbitraryHigh := low, high
	for _, earlier := range m.objects {
		if earlier.Space != p.Space {
			continue
		}
		isSame := t.And(t.Eq(state.ID, earlier.State.ID), earlier.isFoundByAddress, t.Or(
			t.Eq(p.Bits, earlier.pointer.Bits), contains(earlier.Low, earlier.High, p.Bits),
			contains(arbitraryLow, arbitraryHigh, earlier.pointer.Bits)))
		low, high = t.Ite(isSame, earlier.Low, low), t.Ite(isSame, earlier.High, high)
	}
	return low, high
}

// Contains holds if the size bytes from address lie within the object. size may have any width.
func (m *Memory) Contains(object Object, address, size *term.Term) *term.Term {
	t, bits := m.terms, max(address.Bits, size.Bits)
	remaining := t.ZExtOrTrunc(t.Apply(term.Sub, object.High, address), bits)
	return t.Not(t.Or(t.Apply(term.ULT, address, object.Low), t.Apply(term.ULT, object.High, address),
		t.Apply(term.ULT, remaining, t.ZExtOrTrunc(size, bits))))
}

// IsReadable holds if size bytes at offset from p may be read. An access of no bytes is always allowed.
func (m *Memory) IsReadable(state State, p Pointer, offset int, size *term.Term) *term.Term {
	t, object := m.terms, m.FindObject(state, p)
	address := t.Apply(term.Add, p.Bits, t.Int(p.Bits.Sort, offset))
	return t.Or(t.EqInt(size, 0), t.And(t.Not(p.Poison), t.Not(object.IsFreed), m.Contains(object, address, size)))
}

// IsWritable holds if size bytes at offset from p may be written.
func (m *Memory) IsWritable(state State, p Pointer, offset int, size *term.Term) *term.Term {
	t := m.terms
	return t.And(m.IsReadable(state, p, offset, size), t.Or(t.EqInt(size, 0), t.Not(m.FindObject(state, p).IsReadOnly)))
}

// IsAligned holds if address is a multiple of alignment, a power of two of any width.
func (m *Memory) IsAligned(address, alignment *term.Term) *term.Term {
	t := m.terms
	mask := t.Apply(term.Sub, alignment, t.Int(alignment.Sort, 1))
	return t.EqInt(t.And(address, t.ZExtOrTrunc(mask, address.Bits)), 0)
}
