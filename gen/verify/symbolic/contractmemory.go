package symbolic

import (
	"github.com/rulegen/rulegen/gen/spec"
	"github.com/rulegen/rulegen/gen/types"
	"github.com/rulegen/rulegen/gen/verify/memory"
	"github.com/rulegen/rulegen/gen/verify/term"
	"github.com/rulegen/rulegen/ir"
)

// This file encodes the specification functions on pointers and memory.

// getPointer returns the current lane of v, or abandons the contract if that is no pointer.
func (c *contractScope) getPointer(v value) memory.Pointer {
	if v.n.typ.Scalar.Kind != ir.Pointer {
		panic(inapplicableContract{})
	}
	return c.toPointer(v.n.typ, c.getCurrentLane(v))
}

func (c *contractScope) evalPointerFunction(f spec.Function, args []value) (v value, ok bool) {
	switch f {
	case spec.IsOffsetFrom:
		p, base := c.getPointer(args[0]), c.getPointer(args[1])
		v.t = c.encodeSameObject(args[0], args[1])
		if !v.t.Is(0) {
			address := c.addToAddress(args[0].n.typ, base.Bits, args[2].t)
			v.t = c.And(v.t, c.Not(base.Poison), c.Eq(p.Bits, address))
		}
	case spec.AddsConstantOffset:
		v.t = c.encodeAddsOffset(args[0], args[1].t)
	case spec.AddsScaledIndex:
		v.t = c.encodeAddsScaledIndex(args[0], args[1], args[2].t, args[3].t)
	case spec.IsAddressOf:
		v.t = c.Bool(c.forkOnClass(args[0].n.typ, types.Int) && c.forkOnClass(args[1].n.typ, types.Ptr))
		if v.t.Is(1) {
			c.requireNumeric(args[0].n.typ)
			c.requireNumeric(args[1].n.typ)
			n, p := c.getCurrentLane(args[0]), c.getPointer(args[1])
			v.t = c.And(c.Not(p.Poison), c.Eq(n.bits, c.Make(term.ZExtOrTrunc, n.bits.Sort, p.Bits)))
		}
	case spec.SameObject:
		v.t = c.encodeSameObject(args[0], args[1])
	case spec.ObjectSize:
		p := c.getPointer(args[0])
		size := c.ZExtOrTrunc(c.Apply(term.Sub, p.High, p.Low), natBits)
		v.t = c.Ite(c.And(c.Not(p.Poison), c.getMemory().HasKnownObject(p.Lane)), size, c.makeNat(-1))
	case spec.ObjectOffset:
		p := c.getPointer(args[0])
		v.t = c.SExtOrTrunc(c.Apply(term.Sub, p.Bits, p.Low), natBits)
	case spec.IsNullValid:
		v.t = c.getPointer(args[0]).IsNullValid
	default:
		return v, false
	}
	return v, true
}

func (c *contractScope) encodeSameObject(a, b value) *term.Term {
	p, q := c.getPointer(a), c.getPointer(b)
	if !c.sameType(a.n.typ.Scalar, b.n.typ.Scalar) {
		return c.Bool(false)
	}
	return c.And(c.Eq(p.Low, q.Low), c.Eq(p.High, q.High))
}

// encodeAddsOffset holds if the current lane of gep is that of its base plus offset.
func (c *contractScope) encodeAddsOffset(gep value, offset *term.Term) *term.Term {
	base := c.getPointer(c.read(requireOp(gep, ir.GEP).args[0].resolve()))
	return c.Eq(c.getPointer(gep).Bits, c.addToAddress(gep.n.typ, base.Bits, offset))
}

// encodeAddsScaledIndex holds if gep adds index * stride + rest, and does not overflow in that if it has nusw.
func (c *contractScope) encodeAddsScaledIndex(gep, index value, stride, rest *term.Term) *term.Term {
	if len(requireOp(gep, ir.GEP).args) == 1 || !c.forkOnClass(index.n.typ, types.Int) {
		return c.Bool(false)
	}
	// The search cannot satisfy this equation at each of 64 widths within its budget.
	c.requireSizeType(index.n.typ)
	if c.getClass(c.root.typ) == types.Int {
		c.requireSizeType(c.root.typ)
	}
	bits, i := c.requirePointer(gep.n.typ).IndexBits, c.getCurrentLane(index)
	steps := c.SExtOrTrunc(i.bits, bits)
	stride, rest = c.SExtOrTrunc(stride, bits), c.SExtOrTrunc(rest, bits)
	scaled := c.Apply(term.Mul, steps, stride)
	overflows := c.Or(c.Not(c.Eq(c.Make(term.SExtOrTrunc, i.bits.Sort, steps), i.bits)),
		c.Apply(term.SMulOverflows, steps, stride), c.SAddOverflows(scaled, rest))
	return c.And(c.Not(i.poison), c.encodeAddsOffset(gep, c.Apply(term.Add, scaled, rest)),
		c.Not(c.And(c.hasFlags(gep.n.flags, ir.NUSW), overflows)))
}

func (c *contractScope) evalMemoryFunction(f spec.Function, args []value) (v value, ok bool) {
	subject := args[0]
	switch f {
	case spec.IsReadOnly:
		v.t = c.getMemory().FindObject(c.getState(c.root), c.getPointer(subject)).IsReadOnly
	case spec.IsUninitialized:
		v.t = c.getMemory().FindObject(c.getState(c.root), c.getPointer(subject)).IsUninitialized
	case spec.IsObjectUnread:
		v = c.newProbeFact(
			func(p *memory.Probe) *term.Term { return c.And(p.IsReadLater, c.encodeHoldsProbe(subject)) },
		)
	case spec.IsObjectUnwritten:
		v = c.newProbeFact(
			func(p *memory.Probe) *term.Term { return c.And(p.IsWrittenLater, c.encodeHoldsProbe(subject)) },
		)
	case spec.AreWritesUnread:
		v = c.newProbeFact(
			func(p *memory.Probe) *term.Term { return c.And(p.IsReadLater, c.encodeWritesProbe(subject.n)) },
		)
	case spec.IsLifetimeEmpty:
		isStart := c.Bool(subject.n.getIntrinsic() == spec.StartLifetime)
		v = c.newProbeFact(func(p *memory.Probe) *term.Term {
			return c.And(isStart, c.Or(p.IsReadLater, p.IsWrittenLater), c.encodeWritesProbe(subject.n))
		})
	case spec.IsLifetimeEnd:
		v.t = c.Bool(requireOp(subject).getIntrinsic() == spec.EndLifetime)
	case spec.IsMemoryUnchangedAtPhi:
		v = c.newFact(c.encodeSameStateAtPhis(subject.n))
	case spec.LoadIsRefinedBy:
		v.t = c.encodeLoadIsRefinedBy(requireOp(subject), args[1], args[2].typ, args[3])
	case spec.BytesAreRefinedBy, spec.BytesRefine:
		v.t = c.encodeByteRefinement(f, requireOp(subject), c.getPointer(args[1]), args[2])
	default:
		return v, false
	}
	return v, true
}

// encodeByteRefinement returns the value of f, BytesAreRefinedBy or BytesRefine, for a store of stored to p just before
// at. Only the byte that corresponds to the probe is compared, since no other can affect the verdict.
func (c *contractScope) encodeByteRefinement(f spec.Function, at *node, p memory.Pointer, stored value) *term.Term {
	if c.mem.probe == nil {
		panic(inapplicableContract{})
	}
	m, state := c.getMemory(), c.getState(at)
	size := c.encodeAccessSize(stored.n.typ)
	offset := c.ZExtOrTrunc(c.mem.probe.Offset, p.Bits.Bits)
	source := m.LoadBytes(state, p, offset, memory.ByteFormat)[0]
	target := c.encodeStoredByte(stored.n.typ, stored.elements, offset)
	if f == spec.BytesRefine {
		source, target = target, source
	}
	isCompared := c.And(m.IsReadable(state, p, 0, size), c.encodeIsBelow(offset, size))
	return c.Implies(isCompared, m.IsByteRefinedBy(source, target))
}

// newProbeFact returns a fact about the rest of the run, which excludes the condition that encodeExcluded gives.
func (c *contractScope) newProbeFact(encodeExcluded func(*memory.Probe) *term.Term) value {
	if c.mem.probe == nil {
		return c.newFact(c.Bool(true))
	}
	return c.newFact(c.Not(encodeExcluded(c.mem.probe)))
}

// encodeHoldsProbe holds if the probe is in the object that the pointer v points into.
func (c *contractScope) encodeHoldsProbe(v value) *term.Term {
	p := c.getPointer(v)
	if p.Space != c.mem.probe.Space {
		return c.Bool(false)
	}
	object := c.getMemory().FindObject(c.getState(c.root), p)
	return c.getMemory().Contains(object, c.mem.probe.Address, c.makeNat(1))
}

// encodeWritesProbe holds if n is the root, and writes the byte at the probe.
func (c *contractScope) encodeWritesProbe(n *node) *term.Term {
	return c.And(c.Bool(n == c.root), c.mem.effectPairs[0][0].IsWritten)
}

// encodeSameStateAtPhis holds if each matched phi that selects n runs in the state of memory in which n ran.
func (c *contractScope) encodeSameStateAtPhis(n *node) *term.Term {
	all := c.Bool(true)
	for _, phi := range c.nodes {
		for i := 0; i < len(phi.args) && phi.is(ir.Phi) && !phi.isNew; i++ {
			if phi.args[i].resolve() == n {
				all = c.And(all, c.Implies(c.EqInt(phi.incomingIndex, i), c.Eq(c.getState(n).ID, c.getState(phi).ID)))
			}
		}
	}
	return all
}

// encodeLoadIsRefinedBy holds if the bytes of replacement, read as type t, refine a load from pointer just before at.
func (c *contractScope) encodeLoadIsRefinedBy(at *node, pointer value, t *ir.Type, replacement value) *term.Term {
	m, from := c.getMemory(), replacement.n.typ
	lanes := c.toLanes(replacement.elements)
	if !c.sameType(from, t) {
		source, target := c.getFormat(from), c.getFormat(t)
		if source.BitCount() != target.BitCount() {
			return c.Bool(false)
		}
		lanes = m.Deserialize(target, m.Serialize(source, lanes))
	}
	state, p := c.getState(at), c.getPointer(pointer)
	all := c.Bool(true)
	for i, loaded := range c.loadLanes(state, p, t) {
		all = c.And(all, m.IsLaneRefinedBy(loaded, lanes[i]))
	}
	return c.Implies(m.IsReadable(state, p, 0, c.encodeAccessSize(t)), all)
}
