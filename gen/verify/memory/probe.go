package memory

import "github.com/rulegen/rulegen/gen/verify/term"

// Probe is one arbitrary address at which the effects of two ops are compared. Since the address is a free variable,
// agreement at the probe is agreement everywhere.
type Probe struct {
	memory  *Memory
	Space   int
	Address *term.Term
	// Offset is the distance to Address from the pointer that the probe was created for.
	Offset *term.Term
	// Before is the byte at the address before either op runs.
	Before Byte
	// IsReadLater holds if the rest of the program, its caller or another thread may read the byte that the op leaves.
	IsReadLater *term.Term
	// IsWrittenLater holds if the program may write to the address within the current lifetime of its object.
	IsWrittenLater *term.Term
}

// Effect is what an op does to the byte at a probe.
type Effect struct {
	IsWritten *term.Term
	// After is the byte once the op has run.
	After Byte
}

// nearbyOffsetBits is the width of the offsets at which random tests usually put a probe.
const nearbyOffsetBits = 5

// NewProbe returns a probe in the address space of p, which random tests usually put just past p.
func (m *Memory) NewProbe(state State, p Pointer) *Probe {
	t := m.terms
	nearby := t.Apply(term.LShr, t.Var(term.Int(nearbyOffsetBits)), t.ZExtOrTrunc(t.Var(term.Int(3)), nearbyOffsetBits))
	offset := t.Ite(t.RareVar(), t.Var(p.Bits.Sort), t.ZExtOrTrunc(nearby, p.Bits.Bits))
	address := t.Apply(term.Add, p.Bits, offset)
	before := m.ReadBytes(state, p.Space, address, ByteFormat)[0]
	return &Probe{
		memory: m, Space: p.Space, Address: address, Offset: m.Distance(p.Bits, address), Before: before,
		IsReadLater: t.Not(t.RareVar()), IsWrittenLater: t.Not(t.RareVar()),
	}
}

// NoEffect is the effect of an op that writes nothing.
func (p *Probe) NoEffect() Effect { return Effect{p.memory.terms.Bool(false), p.Before} }

// OffsetFrom returns the number of bytes from address to the probe.
func (p *Probe) OffsetFrom(address *term.Term) *term.Term {
	return p.memory.Distance(address, p.Address)
}

// IsWithin holds if the probe is one of the size bytes from address. size may have any width.
func (p *Probe) IsWithin(address, size *term.Term) *term.Term {
	t, bits := p.memory.terms, max(address.Bits, size.Bits)
	return t.Apply(term.ULT, t.ZExtOrTrunc(p.OffsetFrom(address), bits), t.ZExtOrTrunc(size, bits))
}

// Write returns the effect of earlier, followed where condition holds by a write of b to the probe.
func (p *Probe) Write(earlier Effect, condition *term.Term, b Byte) Effect {
	return Effect{p.memory.terms.Or(earlier.IsWritten, condition), p.memory.SelectByte(condition, b, earlier.After)}
}
