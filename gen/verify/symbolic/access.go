package symbolic

import (
	"slices"

	"github.com/rulegen/rulegen/gen/spec"
	"github.com/rulegen/rulegen/gen/types"
	"github.com/rulegen/rulegen/gen/verify/memory"
	"github.com/rulegen/rulegen/gen/verify/term"
	"github.com/rulegen/rulegen/ir"
)

// This file encodes the value and the undefined behavior of each op that touches memory. effects.go encodes its writes.

// encodeMemoryOp returns the outcome of n for one reading of its operands.
func (x *refinementEncoder) encodeMemoryOp(n *node, args [][]element) outcome {
	out := outcome{ub: x.Bool(false)}
	switch {
	case n.is(ir.Alloca):
		out = x.encodeAlloca(n, args[0][0])
	case n.is(ir.Load):
		p := x.getPointerOperand(n, args, 0)
		out.elements = x.resolveUndefBits(n, p, x.loadLanes(x.getState(n), p, n.typ))
		out.ub = x.encodeInvalidAccess(n, args, 0, x.encodeAccessSize(n.typ))
	case n.is(ir.Store):
		out.ub = x.encodeInvalidAccess(n, args, 1, x.encodeAccessSize(n.args[0].resolve().typ))
	case n.is(ir.MemSet):
		out.ub = x.Or(args[2][0].poison, x.encodeInvalidAccess(n, args, 0, args[2][0].bits))
	case n.is(ir.MemCopy) || n.is(ir.MemMove):
		out.ub = x.encodeInvalidTransfer(n, args)
	case n.getIntrinsic() == spec.MaskedLoad:
		out = x.encodeMaskedLoad(n, args)
	case n.getIntrinsic() == spec.MaskedStore:
		out.ub = x.encodeInvalidMaskedAccess(n, args, 1, n.args[0].resolve().typ)
	case n.getIntrinsic() == spec.LoadBufferElements:
		out.elements = x.encodeBufferLoad(n, args)
	default:
		out.elements = x.readInput(n)
	}
	return out
}

// getDestinationIndex returns the index of the operand through which n writes, or -1.
func (n *node) getDestinationIndex() int {
	switch {
	case n.is(ir.Store) || n.getIntrinsic() == spec.MaskedStore:
		return 1
	case n.is(ir.MemSet) || n.is(ir.MemCopy) || n.is(ir.MemMove) || n.getIntrinsic() == spec.StartLifetime:
		return 0
	}
	return -1
}

// encodeIsAccessible holds if n may access size bytes at offset from p, its pointer operand i or one lane of it.
func (x *refinementEncoder) encodeIsAccessible(
	n *node,
	i int,
	p memory.Pointer,
	offset int,
	size *term.Term,
) *term.Term {
	if i == n.getDestinationIndex() {
		return x.getMemory().IsWritable(x.getState(n), p, offset, size)
	}
	return x.getMemory().IsReadable(x.getState(n), p, offset, size)
}

// encodeInvalidAccess holds if the access of n to size bytes at its operand i is undefined. A volatile access may
// touch memory that belongs to no object.
func (x *refinementEncoder) encodeInvalidAccess(n *node, args [][]element, i int, size *term.Term) *term.Term {
	p := x.getPointerOperand(n, args, i)
	isAccessible := x.Or(x.hasFlags(n.flags, ir.Volatile), x.encodeIsAccessible(n, i, p, 0, size))
	isDefined := x.And(x.Not(p.Poison), x.Bool(n.args[i].resolve().kind != undef))
	return x.Not(x.Or(x.EqInt(size, 0), x.And(isDefined, isAccessible, x.encodeIsAligned(n, i, p.Bits))))
}

// encodeInvalidTransfer holds if the memcpy or memmove n is undefined.
func (x *refinementEncoder) encodeInvalidTransfer(n *node, args [][]element) *term.Term {
	size := args[2][0]
	ub := x.Or(size.poison, x.encodeInvalidAccess(n, args, 0, size.bits), x.encodeInvalidAccess(n, args, 1, size.bits))
	to, from := x.getPointerOperand(n, args, 0), x.getPointerOperand(n, args, 1)
	if !n.is(ir.MemCopy) || !x.sameType(n.args[0].resolve().typ, n.args[1].resolve().typ) {
		return ub
	}
	// The ranges of a memcpy are equal or disjoint.
	bits := max(to.Bits.Bits, size.bits.Bits)
	gap := x.ZExtOrTrunc(x.getMemory().Distance(from.Bits, to.Bits), bits)
	reverseGap := x.ZExtOrTrunc(x.getMemory().Distance(to.Bits, from.Bits), bits)
	overlaps := x.Apply(term.ULT, x.MinMax(ir.ULT, gap, reverseGap), x.ZExtOrTrunc(size.bits, bits))
	return x.Or(ub, x.And(overlaps, x.Not(x.EqInt(gap, 0))))
}

// resolveUndefBits returns the value of the load n, given the lanes that it found at p.
//
// An uninitialized bit usually reads as the arbitrary data that the model keeps beneath it. A load that the rule
// removes may choose other bits, where that can matter. A new load reads bits of its own if the result has already
// loaded from memory that may overlap.
func (x *refinementEncoder) resolveUndefBits(n *node, p memory.Pointer, lanes []memory.Lane) []element {
	elements := x.toElements(n.typ, lanes)
	isChoice := !x.reused[n] && (n == x.root || x.usesSpecFunction(spec.LoadIsRefinedBy, spec.IsUninitialized))
	isIndependent := x.Bool(isChoice)
	if n.isNew {
		isIndependent = x.encodeOverlapsEarlierLoad(n, p)
	}
	if isIndependent.Is(0) {
		return elements
	}
	for i, lane := range lanes {
		mask := x.Ite(isIndependent, lane.Undef, x.makeZero(lane.Undef.Sort))
		x.runInScope(func(s *scope) { s.lane = i }, func() {
			e := &elements[i]
			chosen := x.And(x.Bits(x.scope.op.nextNondetVar(e.bits.Sort)), mask)
			e.bits = x.Make(term.Bitcast, e.bits.Sort, x.Or(x.And(lane.Bits, x.Not(mask)), chosen))
			if e.low != nil {
				e.low = x.Ite(x.EqInt(mask, 0), e.low, x.scope.op.nextNondetVar(e.low.Sort))
				e.high = x.Ite(x.EqInt(mask, 0), e.high, x.scope.op.nextNondetVar(e.high.Sort))
			}
		})
	}
	return elements
}

// encodeOverlapsEarlierLoad holds if the new load n, from p, may share a byte with another load that the result reads
// and that precedes n in x.nodes.
func (x *refinementEncoder) encodeOverlapsEarlierLoad(n *node, p memory.Pointer) *term.Term {
	overlaps := x.Bool(false)
	for _, other := range x.nodes[:slices.Index(x.nodes, n)] {
		if !other.is(ir.Load) || !x.reused[other] || other.getProgramPoint() != n.getProgramPoint() {
			continue
		}
		q := x.toPointer(other.args[0].resolve().typ, x.readNode(x.baseReader, other.args[0]).elements[0])
		if q.Space != p.Space {
			return x.Bool(true)
		}
		startsWithin := func(from, to memory.Pointer, t *ir.Type) *term.Term {
			distance := x.getMemory().Distance(from.Bits, to.Bits)
			return x.Apply(term.ULT, distance, x.ZExtOrTrunc(x.encodeAccessSize(t), distance.Bits))
		}
		overlaps = x.Or(overlaps, startsWithin(p, q, n.typ), startsWithin(q, p, other.typ))
	}
	return overlaps
}

// encodeAlloca returns a pointer to the start of a new object of count elements. A new alloca takes over the object of
// the root, which must be an alloca too.
func (x *refinementEncoder) encodeAlloca(n *node, count element) outcome {
	if n.isNew && (n != x.result || !x.root.is(ir.Alloca)) {
		panic(Unmodelled("a new alloca that does not replace another"))
	}
	alignment := x.MinMax(ir.UGT, n.nat, x.makeNat(1))
	sort := x.sortOf(n.typ)
	elementSize := x.ZExtOrTrunc(x.encodeAllocSize(n.elem), sort.Bits)
	length := x.ZExtOrTrunc(count.bits, sort.Bits)
	size := x.Apply(term.Mul, length, elementSize)
	fits := x.And(x.Eq(x.ZExtOrTruncTo(length, count.bits.Sort), count.bits),
		x.Not(x.Apply(term.UMulOverflows, length, elementSize)))
	switch {
	case n.isNew:
		object := x.readNode(x.baseReader, x.root).elements[0]
		n.elements = []element{object}
		x.addObligation(x.And(fits, x.Eq(size, x.Apply(term.Sub, object.high, object.low))),
			"the new alloca has another size than the matched one")
		x.addObligation(
			x.Not(x.Apply(term.ULT, alignment, x.root.nat)),
			"the new alloca is less aligned than the matched one",
		)
	case n.elements == nil:
		address := x.And(x.Var(sort), x.ZExtOrTrunc(x.Neg(alignment), sort.Bits))
		object := element{bits: address, poison: x.Bool(false), low: address, high: x.Apply(term.Add, address, size)}
		isPlaced := x.Or(x.encodeNullIsValid(n.typ), x.Not(x.EqInt(address, 0)))
		x.assume(x.And(fits, isPlaced, x.hasValidBounds(n.typ, object)))
		n.elements = []element{object}
	}
	return outcome{slices.Clone(n.elements), count.poison}
}

// encodeMaskedLoad returns the outcome of a masked load or gather.
func (x *refinementEncoder) encodeMaskedLoad(n *node, args [][]element) outcome {
	pointerType, state := n.args[0].resolve().typ, x.getState(n)
	if isSplatOf(args[1], 0) {
		return outcome{
			x.addFastMathPoison(n, nil, slices.Clone(args[2])),
			x.encodeInvalidMaskedAccess(n, args, 0, n.typ),
		}
	}
	var lanes []memory.Lane
	for _, pointer := range args[0] {
		if pointerType.Kind == ir.Vector {
			lanes = append(lanes, x.loadLanes(state, x.toPointer(pointerType, pointer), n.typ.Elem)...)
		} else {
			lanes = x.loadLanes(state, x.toPointer(pointerType, pointer), n.typ)
		}
	}
	elements := x.toElements(n.typ, lanes)
	for i, isEnabled := range args[1] {
		elements[i] = x.selectBetween(isEnabled.bits, elements[i], args[2][i])
	}
	return outcome{x.addFastMathPoison(n, nil, elements), x.encodeInvalidMaskedAccess(n, args, 0, n.typ)}
}

// encodeInvalidMaskedAccess holds if the masked access n to a vector of type t is undefined. Operand i is its pointer,
// or a vector of pointers, and the next operand is its mask.
func (x *refinementEncoder) encodeInvalidMaskedAccess(n *node, args [][]element, i int, t *ir.Type) *term.Term {
	pointerType, mask := n.args[i].resolve().typ, args[i+1]
	ub := x.Bool(false)
	for lane, isEnabled := range mask {
		pointer, offset := args[i][0], 0
		var size *term.Term
		switch {
		case isEnabled.bits.Is(0):
			ub = x.Or(ub, isEnabled.poison)
			continue
		case pointerType.Kind == ir.Vector:
			pointer, size = args[i][lane], x.encodeAccessSize(t.Elem)
		case isSplatOf(mask, 1):
			size = x.encodeAccessSize(t)
		case x.hasOpaqueLayout(t):
			ub = x.Or(ub, x.encodeInvalidOpaqueLane(n, args, i, t))
			continue
		default:
			format := x.getFormat(t)
			size = x.makeNat(format.Size())
			if format.LaneBits%8 == 0 {
				offset, size = lane*format.LaneBits/8, x.makeNat(format.LaneBits/8)
			}
		}
		p := x.toPointer(pointerType, pointer)
		isValid := x.And(x.encodeIsAccessible(n, i, p, offset, size), x.encodeIsAligned(n, i, p.Bits))
		ub = x.Or(ub, isEnabled.poison, x.And(isEnabled.bits, x.Not(isValid)))
	}
	return ub
}

// encodeInvalidOpaqueLane holds if the masked access n is undefined in the lane that represents the opaque type t.
// Operand i is its pointer. One arbitrary byte represents the lane.
func (x *refinementEncoder) encodeInvalidOpaqueLane(n *node, args [][]element, i int, t *ir.Type) *term.Term {
	p, isEnabled := x.getPointerOperand(n, args, i), args[i+1][0]
	layout := x.getOpaqueLayout(t)
	if layout.laneOffset == nil {
		layout.laneOffset = x.newSizeVar()
		x.assume(x.Apply(term.ULT, layout.laneOffset, x.encodeAccessSize(t)))
	}
	inLane := p
	inLane.Bits = x.Apply(term.Add, p.Bits, x.ZExtOrTrunc(layout.laneOffset, p.Bits.Bits))
	isValid := x.And(x.encodeIsAccessible(n, i, inLane, 0, x.makeNat(1)), x.encodeIsAligned(n, i, p.Bits))
	return x.Or(isEnabled.poison, x.And(isEnabled.bits, x.Not(isValid)))
}

// isSplatOf reports whether every lane of mask is the constant bit, unless it is poison.
func isSplatOf(mask []element, bit int) bool {
	return !slices.ContainsFunc(mask, func(e element) bool { return !e.bits.Is(bit) })
}

// encodeBufferLoad returns the lanes of n, each an unknown function of its index, the operands and the state of memory.
func (x *refinementEncoder) encodeBufferLoad(n *node, args [][]element) []element {
	x.restrictClass(n.typ, types.Int|types.Float|types.Ptr)
	elements := x.newArbitraryValue(n.typ)
	for _, other := range x.applications {
		if other.n.def != n.def || other.n.typ.Scalar != n.typ.Scalar || !haveSameOperandTypes(n, other.n) {
			continue
		}
		isSame := x.And(x.Eq(x.getState(n).ID, x.getState(other.n).ID), x.encodeIdenticalOperands(args, other.args))
		for i := range min(len(elements), len(other.elements)) {
			elements[i] = x.selectBetween(isSame, other.elements[i], elements[i])
		}
	}
	x.applications = append(x.applications, application{n, args, slices.Clone(elements)})
	return x.addFastMathPoison(n, nil, elements)
}

func haveSameOperandTypes(a, b *node) bool {
	return slices.EqualFunc(a.args, b.args, func(u, v *node) bool { return u.resolve().typ == v.resolve().typ })
}

func (x *execution) encodeIdenticalOperands(a, b [][]element) *term.Term {
	all := x.Bool(true)
	for i := range a {
		all = x.And(all, x.encodeIdentical(a[i], b[i]))
	}
	return all
}
