package symbolic

import (
	"slices"

	"github.com/rulegen/rulegen/gen/spec"
	"github.com/rulegen/rulegen/gen/verify/memory"
	"github.com/rulegen/rulegen/gen/verify/term"
	"github.com/rulegen/rulegen/ir"
)

// This file encodes what refinement requires beyond the root's value: equal bytes in memory, and the same volatile and
// atomic accesses.

// access is one reading of an op that touches memory.
type access struct {
	n      *node
	reader *reader
	args   [][]element
	// ub is the undefined behavior of the op itself, without that of its operands.
	ub *term.Term
}

// obligation is a condition for the result to refine the root, with the text that describes a violation.
type obligation struct {
	holds     *term.Term
	violation string
}

func (x *refinementEncoder) addObligation(holds *term.Term, violation string) {
	if !holds.Is(1) {
		x.mem.obligations = append(x.mem.obligations, obligation{holds, violation})
	}
}

// recordAccess notes that r has read n, if n touches memory, and returns out adjusted for undef.
func (x *refinementEncoder) recordAccess(r *reader, n *node, args [][]element, out outcome) outcome {
	if !touchesMemory(n.def) {
		return out
	}
	if !n.isNew && (n.is(ir.Load) || n.is(ir.Store)) {
		x.assume(x.Implies(x.hasFlags(n.flags, ir.Ordered), x.hasFlags(n.flags, ir.Atomic)))
		x.assume(x.Not(x.And(x.hasFlags(n.flags, ir.Atomic), x.EqInt(x.encodeAccessSize(n.getAccessedType()), 0))))
		if last := len(args) - 1; r.memo == nil {
			// An access through a pointer that two reads can tell apart is undefined.
			out.ub = x.Or(out.ub, x.Not(x.encodeIdentical(args[last], x.readNode(r, n.args[last]).elements)))
		}
	}
	x.mem.accesses = append(x.mem.accesses, access{n: n, reader: r, args: args, ub: out.ub})
	if _, mayBeUndef := x.undefReads[n]; mayBeUndef {
		if n.elements == nil {
			n.elements = out.elements
		}
		out.elements = r.readLeaf(n)
	}
	return out
}

// listAccesses lists the readings of n by r.
func (x *refinementEncoder) listAccesses(r *reader, n *node) []access {
	return slices.DeleteFunc(slices.Clone(x.mem.accesses), func(a access) bool { return a.reader != r || a.n != n })
}

// isElementUsed holds if element i of the root can influence the program.
func (x *refinementEncoder) isElementUsed(i int) *term.Term {
	if !x.usesSpecFunction(spec.IsFieldUnobserved) {
		return x.Bool(true)
	}
	for len(x.mem.isElementUsed) <= i {
		x.mem.isElementUsed = append(x.mem.isElementUsed, x.Var(term.Bool()))
	}
	return x.mem.isElementUsed[i]
}

// addEffectRefinement extends the two conditions of refinement: that the source leaves the target unconstrained, and
// that the target is correct otherwise.
func (x *refinementEncoder) addEffectRefinement(isExcused, isCorrect *term.Term) (*term.Term, *term.Term) {
	m := &x.mem
	if m.effectsAreRefined == nil {
		x.encodeEffectRefinement()
	}
	isExcused = x.Or(isExcused, m.isRootDoomed, x.Not(m.isRootReached))
	return x.And(isExcused, m.hoistedAccessesAreSafe), x.And(isCorrect, m.effectsAreRefined, m.hoistedAccessesAreSafe)
}

func (x *refinementEncoder) encodeEffectRefinement() {
	m := &x.mem
	m.isRootReached, m.hoistedAccessesAreSafe = x.Bool(true), x.Bool(true)
	m.isRootDoomed = x.Bool(false)
	if x.usesSpecFunction(spec.PrecedesUndefinedBehavior) {
		m.isRootDoomed = x.RareVar()
	}
	if x.root.kind == op && hasUnknownEffects(x.root.def) {
		x.UninterpretedOp = x.root.def.Name
		x.addObligation(x.Bool(false), "the effects of "+x.root.def.Name+" are unknown")
	}
	for _, a := range slices.Clone(m.accesses) {
		if a.reader == x.target && a.n.isNew {
			x.checkNewAccess(a)
		}
	}
	x.checkRootOrdering()
	x.compareWrites()
	m.effectsAreRefined = x.Bool(true)
	for _, o := range m.obligations {
		m.effectsAreRefined = x.And(m.effectsAreRefined, o.holds)
	}
}

// encodeIsObservable holds if a is volatile or has a memory ordering, so that it must happen exactly as written.
func (x *refinementEncoder) encodeIsObservable(a access) *term.Term {
	if a.n.getIntrinsic() == spec.LoadBufferElements {
		return x.IsNegative(a.args[len(a.args)-1][0].bits) // the top bit of the cache policy
	}
	return x.Or(x.hasFlags(a.n.flags, ir.Volatile), x.hasFlags(a.n.flags, ir.Ordered))
}

// encodeSameAccess holds if a and b are ops of one kind that touch the same bytes in the same way.
func (x *refinementEncoder) encodeSameAccess(a, b access) *term.Term {
	const orderingFlags = ir.Volatile | ir.Atomic | ir.Ordered
	if a.n.def.Code != b.n.def.Code {
		return x.Bool(false)
	}
	isSame := x.Bool(true)
	forEachFlag(
		orderingFlags,
		func(i int) { isSame = x.And(isSame, x.Eq(x.getFlag(a.n.flags, i), x.getFlag(b.n.flags, i))) },
	)
	if !a.n.is(ir.Load) && !a.n.is(ir.Store) {
		if a.n.typ != b.n.typ || !haveSameOperandTypes(a.n, b.n) {
			return x.Bool(false)
		}
		return x.And(isSame, x.encodeIdenticalOperands(a.args, b.args))
	}
	last := len(a.args) - 1
	if a.n.args[last].resolve().typ != b.n.args[last].resolve().typ || a.n.getAccessedType() != b.n.getAccessedType() {
		return x.Bool(false)
	}
	return x.And(isSame, x.Eq(a.args[last][0].bits, b.args[last][0].bits))
}

// findMatchedAccess returns a reading of n by the source. The boolean is false if n does not touch memory.
func (x *refinementEncoder) findMatchedAccess(n *node) (access, bool) {
	if n.kind != op || !touchesMemory(n.def) {
		return access{}, false
	}
	if len(x.listAccesses(x.source, n)) == 0 {
		x.readNode(x.source, n)
	}
	return x.listAccesses(x.source, n)[0], true
}

// checkNewAccess adds the obligations of a, an access that the result creates.
func (x *refinementEncoder) checkNewAccess(a access) {
	n, point := a.n, a.n.getProgramPoint()
	if n.is(ir.Alloca) {
		return
	}
	for _, alignment := range append(slices.Clone(n.list), n.nat) {
		if alignment != nil {
			isPowerOfTwo := x.EqInt(x.Apply(term.PopCount, alignment), 1)
			isValid := x.And(isPowerOfTwo, x.Not(x.Apply(term.ULT, x.makeNat(1<<maxAlignmentLog2), alignment)))
			x.addObligation(isValid, "the alignment of the new "+n.def.Name+" is not a power of two up to 2^32")
		}
	}
	isAtomic := x.hasFlags(n.flags, ir.Atomic)
	isSame, replacesAtomic := x.Bool(false), x.Bool(false)
	matched, isAtAccess := x.findMatchedAccess(point)
	if isAtAccess {
		isSame, replacesAtomic = x.encodeSameAccess(a, matched), x.hasFlags(point.flags, ir.Atomic)
	}
	x.addObligation(x.Implies(x.encodeIsObservable(a), x.And(isSame, x.Bool(n == x.result && point == x.root))),
		"the result adds or changes a volatile or ordered access")
	x.addObligation(x.Implies(x.Or(isAtomic, replacesAtomic), isSame),
		"the result changes the atomicity, type or address of an access")
	if point != x.root {
		x.checkHoistedAccess(a, point)
	}
}

// checkHoistedAccess adds the obligations of a, which is inserted before point and so runs even if the root does not.
func (x *refinementEncoder) checkHoistedAccess(a access, point *node) {
	if a.n.getDestinationIndex() >= 0 {
		panic(Unmodelled("a new " + a.n.def.Name + " away from the root"))
	}
	m := &x.mem
	if m.isRootReached.Is(1) {
		m.isRootReached = x.Not(x.RareVar())
	}
	m.hoistedAccessesAreSafe = x.And(m.hoistedAccessesAreSafe, x.Implies(a.ub, x.readNode(x.source, point).ub))
	if matched, ok := x.findMatchedAccess(point); ok {
		remains := x.Bool(x.externallyUsed[point] || x.reused[point])
		isDuplicated := x.Or(x.encodeIsObservable(matched), x.And(remains, x.hasFlags(point.flags, ir.Atomic)))
		x.addObligation(x.Not(isDuplicated), "the result repeats a volatile or atomic access")
	}
}

// checkRootOrdering requires that a volatile or ordered root is replaced by the same access.
func (x *refinementEncoder) checkRootOrdering() {
	root, isAccess := x.findMatchedAccess(x.root)
	if !isAccess {
		return
	}
	isKept := x.Bool(false)
	if replacements := x.listAccesses(x.target, x.result); len(replacements) > 0 && x.result.isNew {
		isKept = x.encodeSameAccess(root, replacements[0])
	}
	x.addObligation(x.Implies(x.encodeIsObservable(root), isKept),
		"the result removes or changes a volatile or ordered access")
}

// compareWrites requires that each reading of the result leaves the probe as the same reading of the root does.
func (x *refinementEncoder) compareWrites() {
	sources, targets := x.listWrites(x.source, x.root), x.listWrites(x.target, x.result)
	writes := slices.Concat(sources, targets)
	if len(writes) == 0 {
		return
	}
	first := writes[0]
	probe := x.getMemory().
		NewProbe(x.getState(x.root), x.getPointerOperand(first.n, first.args, first.n.getDestinationIndex()))
	x.mem.probe = probe
	for i := range x.outcomePairs {
		before, after := x.encodeEffect(sources, i), x.encodeEffect(targets, i)
		x.mem.effectPairs = append(x.mem.effectPairs, [2]memory.Effect{before, after})
		isVisible := probe.IsReadLater
		if len(sources) > 0 {
			isVisible = x.Or(isVisible, x.encodeIsObservable(sources[0]))
		}
		if x.root.getIntrinsic() == spec.StartLifetime {
			x.addObligation(x.Not(x.And(before.IsWritten, x.Or(probe.IsReadLater, probe.IsWrittenLater))),
				"the result leaves an object outside its lifetime, and the program accesses it later")
		}
		x.addObligation(x.Implies(after.IsWritten, before.IsWritten),
			"the result writes a byte that the pattern does not, which may race with another thread")
		x.addObligation(x.Implies(isVisible, x.getMemory().IsByteRefinedBy(before.After, after.After)),
			"the result leaves a different byte in memory")
	}
}

// listWrites lists the readings by r of n, if n is an op that writes memory.
func (x *refinementEncoder) listWrites(r *reader, n *node) []access {
	if n == nil || n.getDestinationIndex() < 0 {
		return nil
	}
	return x.listAccesses(r, n)
}

// encodeEffect returns what reading i of writes does at the probe.
func (x *refinementEncoder) encodeEffect(writes []access, i int) memory.Effect {
	m, probe := x.getMemory(), x.mem.probe
	effect := probe.NoEffect()
	if len(writes) == 0 {
		return effect
	}
	n, args := writes[min(i, len(writes)-1)].n, writes[min(i, len(writes)-1)].args
	to := x.getPointerOperand(n, args, n.getDestinationIndex())
	if to.Space != probe.Space {
		panic(Unmodelled("a write to another address space than the matched one"))
	}
	switch {
	case n.is(ir.Store):
		return x.storeValue(effect, x.Bool(true), to, n.args[0].resolve().typ, args[0])
	case n.is(ir.MemSet):
		return probe.Write(
			effect,
			probe.IsWithin(to.Bits, args[2][0].bits),
			m.DataByte(args[1][0].bits, args[1][0].poison),
		)
	case n.getIntrinsic() == spec.StartLifetime:
		isInObject := x.And(x.Not(to.Poison), probe.IsWithin(to.Low, x.Apply(term.Sub, to.High, to.Low)))
		return probe.Write(effect, isInObject, m.UndefByte(x.Bool(false)))
	case n.getIntrinsic() == spec.MaskedStore:
		return x.encodeMaskedStoreEffect(n, args)
	}
	from := x.getPointerOperand(n, args, 1)
	offset := x.ZExtOrTrunc(probe.OffsetFrom(to.Bits), from.Bits.Bits)
	copied := m.LoadBytes(x.getState(n), from, offset, memory.ByteFormat)[0]
	return probe.Write(effect, probe.IsWithin(to.Bits, args[2][0].bits), copied)
}

// encodeMaskedStoreEffect returns what a masked store or scatter does at the probe.
func (x *refinementEncoder) encodeMaskedStoreEffect(n *node, args [][]element) memory.Effect {
	t, pointerType := n.args[0].resolve().typ, n.args[1].resolve().typ
	values, mask := args[0], args[2]
	effect, to := x.mem.probe.NoEffect(), x.getPointerOperand(n, args, 1)
	switch {
	case isSplatOf(mask, 0):
		return effect
	case isSplatOf(mask, 1) && pointerType.Kind != ir.Vector:
		return x.storeValue(effect, x.Bool(true), to, t, values)
	}
	if laneBits := x.getFormat(t).LaneBits; pointerType.Kind == ir.Vector || laneBits%8 == 0 {
		for i, isEnabled := range mask {
			lanePointer := to
			if pointerType.Kind == ir.Vector {
				lanePointer = x.toPointer(pointerType, args[1][i])
			} else {
				lanePointer.Bits = x.Apply(term.Add, to.Bits, x.Int(to.Bits.Sort, i*laneBits/8))
			}
			effect = x.storeValue(effect, isEnabled.bits, lanePointer, t.Elem, values[i:i+1])
		}
		return effect
	}
	// Lanes that share bytes are merged with those in memory.
	merged, isAnyEnabled := x.toElements(t, x.loadLanes(x.getState(n), to, t)), x.Bool(false)
	for i, isEnabled := range mask {
		merged[i] = x.selectBetween(isEnabled.bits, values[i], merged[i])
		isAnyEnabled = x.Or(isAnyEnabled, isEnabled.bits)
	}
	return x.storeValue(effect, isAnyEnabled, to, t, merged)
}
