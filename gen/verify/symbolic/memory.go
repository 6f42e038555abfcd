package symbolic

import (
	"slices"

	"github.com/rulegen/rulegen/gen/builtin"
	"github.com/rulegen/rulegen/gen/spec"
	"github.com/rulegen/rulegen/gen/types"
	"github.com/rulegen/rulegen/gen/verify/memory"
	"github.com/rulegen/rulegen/gen/verify/term"
	"github.com/rulegen/rulegen/ir"
)

// This file connects nodes and types to package memory. Each matched op runs at a program point of its own, with a
// state of memory that is unrelated to any other unless a contract says so. A new op runs at its insertion point.

// memoryModel is the part of a refinementEncoder that describes memory. Its fields are set on first use.
type memoryModel struct {
	*memory.Memory
	// states holds the state just before each matched op.
	states map[*node]memory.State
	// opaqueLayouts has an entry for each opaque type that has been loaded or stored.
	opaqueLayouts []*opaqueLayout
	// regroupedPointers holds the results of the invariant.group intrinsics, in order.
	regroupedPointers []regroupedPointer
	// probe is where the writes of the root and of the result are compared. It is nil if neither writes.
	probe *memory.Probe
	// effectPairs holds the effects at the probe of the root and of the result, for each reading.
	effectPairs [][2]memory.Effect
	// accesses holds each reading of a memory op, in order.
	accesses []access
	// obligations are the conditions, beyond values and bytes, for the result to refine the root.
	obligations []obligation
	// isRootReached is false in runs that execute a new access at an earlier op and then never reach the root.
	isRootReached *term.Term
	// isRootDoomed holds if every run that reaches the root is undefined before any observable event.
	isRootDoomed *term.Term
	// isElementUsed holds, for each element of the root, if it can influence the program.
	isElementUsed []*term.Term
	// hoistedAccessesAreSafe and effectsAreRefined cache the results of encodeEffectRefinement.
	hoistedAccessesAreSafe, effectsAreRefined *term.Term
}

// minBoundBits is the least width of the bounds that a pointer fragment carries.
const minBoundBits = 16

func (x *refinementEncoder) getMemory() *memory.Memory {
	if x.mem.Memory == nil {
		boundBits := minBoundBits
		for _, n := range x.nodes {
			for _, leaf := range x.listPointerLeaves(n.typ) {
				boundBits = max(boundBits, x.sortOf(leaf).Bits)
			}
		}
		x.mem.Memory = memory.New(&x.Builder, x.isBigEndian, boundBits)
		x.mem.states = map[*node]memory.State{}
	}
	return x.mem.Memory
}

func (x *execution) listPointerLeaves(t *ir.Type) []*ir.Type {
	if t == nil {
		return nil
	}
	return slices.DeleteFunc(x.listLeafTypes(t), func(leaf *ir.Type) bool { return leaf.Kind != ir.Pointer })
}

// getProgramPoint returns the matched op at which n runs: n itself, or the op before which it is inserted.
func (n *node) getProgramPoint() *node {
	n = n.resolve()
	if n.insertionPoint != nil {
		return n.insertionPoint.resolve()
	}
	return n
}

// getState returns the state of memory just before n runs.
func (x *refinementEncoder) getState(n *node) memory.State {
	m, point := x.getMemory(), n.getProgramPoint()
	if _, ok := x.mem.states[point]; !ok {
		x.mem.states[point] = m.NewState()
	}
	return x.mem.states[point]
}

// getIntrinsic returns the specification function that defines n, or 0.
func (n *node) getIntrinsic() spec.Function {
	if n.kind != op {
		return 0
	}
	return n.def.Intrinsic
}

// hasUnknownEffects reports whether def may touch memory in a way that the checker does not model.
func hasUnknownEffects(def *types.Def) bool {
	return touchesMemory(def) && def.Intrinsic == 0 &&
		(def.Kind == ir.Call || def.Kind == ir.UnknownKind || def.Kind == ir.Lifetime)
}

// setInsertionPoint records that n, a new op made by e, is inserted before the op of point.
func (x *execution) setInsertionPoint(n *node, e *types.Expr, point *node) {
	if !touchesMemory(n.def) {
		return
	}
	if hasUnknownEffects(n.def) || n.is(ir.Lifetime) {
		panic(Unmodelled("the effects of a new " + n.def.Name))
	}
	if e.Args[0].Calls(builtin.PredecessorEnd) {
		panic(Unmodelled("a new " + n.def.Name + " in a predecessor block"))
	}
	n.insertionPoint = point.resolve()
}

// toPointer describes lane, a pointer of type t or one lane of a vector of that type.
func (x *refinementEncoder) toPointer(t *ir.Type, lane element) memory.Pointer {
	return memory.Pointer{
		Lane: x.toLane(lane), Space: t.Scalar.Space, IndexBits: x.requirePointer(t).IndexBits,
		IsNullValid: x.encodeNullIsValid(t.Scalar),
	}
}

// getPointerOperand describes operand i of n, given a reading of all operands.
func (x *refinementEncoder) getPointerOperand(n *node, args [][]element, i int) memory.Pointer {
	return x.toPointer(n.args[i].resolve().typ, args[i][0])
}

func (x *execution) toLane(e element) memory.Lane {
	return memory.Lane{Bits: x.Bits(e.bits), Poison: e.poison, Low: e.low, High: e.high}
}

func (x *execution) toLanes(elements []element) []memory.Lane {
	lanes := make([]memory.Lane, len(elements))
	for i, e := range elements {
		lanes[i] = x.toLane(e)
	}
	return lanes
}

// toElements converts lanes, which were loaded as a value of type t.
func (x *execution) toElements(t *ir.Type, lanes []memory.Lane) []element {
	elements := make([]element, len(lanes))
	for i, leaf := range x.listLeafTypes(t) {
		bits := x.Make(term.Bitcast, x.sortOf(leaf), lanes[i].Bits)
		elements[i] = element{bits: bits, poison: lanes[i].Poison, low: lanes[i].Low, high: lanes[i].High}
	}
	return elements
}

// hasAlignments reports whether the nat or list attribute of def holds alignments in bytes.
func hasAlignments(def *types.Def) bool { return touchesMemory(def) && !hasUnknownEffects(def) }

// maxAlignmentLog2 is the binary logarithm of the largest alignment that LLVM allows.
const maxAlignmentLog2 = 32

// buildAlignments returns the attribute of n that p matches: one alignment, or one for each pointer operand.
func (x *execution) buildAlignments(n *node, kind ir.ParamKind, p *types.Pattern) value {
	newAlignment := func() *term.Term {
		exponent := x.Ite(x.RareVar(), x.Var(term.Int(6)), x.ZExtOrTrunc(x.Var(term.Int(2)), 6))
		exponent = x.MinMax(ir.ULT, exponent, x.Int(exponent.Sort, maxAlignmentLog2))
		return x.Apply(term.Shl, x.makeNat(1), x.ZExtOrTrunc(exponent, natBits))
	}
	switch {
	case kind == ir.NatAttr && n.is(ir.Alloca):
		// An MLIR alloca may have no alignment.
		return value{t: x.Ite(x.RareVar(), x.makeNat(0), newAlignment())}
	case kind == ir.NatAttr:
		return value{t: newAlignment()}
	case n.def.Intrinsic == 0 && (p.Kind != types.Elements || len(p.Args) == 0) && x.fork(2) == 0:
		return value{} // an MLIR memcpy, memmove or memset has no alignments
	}
	var alignments []*term.Term
	for range n.countPointerOperands(len(n.args)) {
		alignments = append(alignments, newAlignment())
	}
	return value{ts: alignments}
}

// countPointerOperands counts the pointers, and vectors of them, among the first limit operands of n.
func (n *node) countPointerOperands(limit int) int {
	count := 0
	for _, arg := range n.args[:limit] {
		if arg.resolve().typ.Scalar.Kind == ir.Pointer {
			count++
		}
	}
	return count
}

// encodeIsAligned holds if address has the alignment that n states for its pointer operand i.
func (x *refinementEncoder) encodeIsAligned(n *node, i int, address *term.Term) *term.Term {
	if n.nat != nil {
		return x.getMemory().IsAligned(address, n.nat)
	}
	if index := n.countPointerOperands(i); index < len(n.list) {
		return x.getMemory().IsAligned(address, n.list[index])
	}
	return x.Bool(true)
}
