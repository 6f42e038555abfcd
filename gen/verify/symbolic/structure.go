package symbolic

import (
	"slices"

	"github.com/rulegen/rulegen/gen/types"
	"github.com/rulegen/rulegen/gen/verify/term"
	"github.com/rulegen/rulegen/ir"
)

// This file encodes the structural ops. The only element of a terminator's outcome is the label that it takes.

func (x *refinementEncoder) encodeStructural(n *node, args [][]element) outcome {
	out := outcome{ub: x.Bool(false)}
	switch n.def.Kind {
	case ir.Bitcast:
		out.elements = x.encodeBitcast(args[0], n.typ)
	case ir.Phi:
		out.elements = x.encodePhi(n, args)
	case ir.ExtractElement:
		out.elements = []element{x.encodeExtractElement(n, args[0], args[1][0])}
	case ir.InsertElement:
		out.elements = x.encodeInsertElement(n, args[0], args[1][0], args[2][0])
	case ir.ShuffleVector:
		sources := slices.Concat(args[0], args[1])
		for i := range x.countElements(n.typ) {
			out.elements = append(out.elements, x.selectElement(sources, n.list[i%len(n.list)]))
		}
	case ir.Broadcast:
		out.elements = slices.Repeat(args[0], x.countElements(n.typ)/len(args[0]))
	case ir.Reduce:
		out.elements = x.encodeReduction(n, args[0])
	case ir.ExtractValue:
		first := x.findFieldStart(n.args[0].resolve().typ, n.list)
		out.elements = slices.Clone(args[0][first : first+x.countElements(n.typ)])
	case ir.InsertValue:
		out.elements = slices.Clone(args[0])
		copy(out.elements[x.findFieldStart(n.typ, n.list):], args[1])
	case ir.GEP, ir.PtrToInt, ir.IntToPtr:
		for lane := range x.countElements(n.typ) {
			out.elements = append(out.elements, x.encodePointerLane(n, args, lane))
		}
	default:
		return x.encodeControlFlow(n, args)
	}
	return out
}

// matchLaneIndex returns, for each element of a vector of type t, the condition that index selects it, and the
// condition that index is out of range.
func (x *refinementEncoder) matchLaneIndex(t *ir.Type, index *term.Term) (selects []*term.Term, isOutside *term.Term) {
	if !t.Scalable {
		index = x.ZExtOrTrunc(index, max(index.Bits, countBits(t.Len)))
		for lane := range t.Len {
			selects = append(selects, x.EqInt(index, lane))
		}
		return selects, x.Not(x.Apply(term.ULT, index, x.Int(index.Sort, t.Len)))
	}
	x.initScalableLanes(t)
	index = x.ZExtOrTrunc(index, max(index.Bits, natBits))
	for _, lane := range x.scalableLanes {
		selects = append(selects, x.Eq(index, x.ZExtOrTrunc(lane, index.Bits)))
	}
	laneCount := x.Apply(term.Mul, x.vscale, x.makeNat(t.Len))
	isOutside = x.Not(x.Apply(term.ULT, index, x.ZExtOrTrunc(laneCount, index.Bits)))
	// There are more elements than index operands, so this excludes no behavior.
	x.assume(x.Or(isOutside, x.Or(selects...)))
	return selects, isOutside
}

// vscaleBits is the width of vscale, which LLVM's vscale_range attribute holds in 32 bits.
const vscaleBits = 32

// initScalableLanes creates vscale and the distinct lane indices of the elements of scalable vectors such as t.
func (x *refinementEncoder) initScalableLanes(t *ir.Type) {
	if x.vscale != nil {
		return
	}
	x.vscale = x.ZExtOrTrunc(x.Var(term.Int(vscaleBits)), natBits)
	x.assume(x.Not(x.EqInt(x.vscale, 0)))
	x.scalableLanes = []*term.Term{x.makeNat(0)}
	for range x.countElements(t) - 1 {
		lane := x.Var(term.Int(natBits))
		for _, earlier := range x.scalableLanes {
			x.assume(x.Not(x.Eq(lane, earlier)))
		}
		x.scalableLanes = append(x.scalableLanes, lane)
	}
}

func (x *refinementEncoder) encodeExtractElement(n *node, lanes []element, index element) element {
	selects, isOutside := x.matchLaneIndex(n.args[0].resolve().typ, index.bits)
	result := lanes[0]
	for i := 1; i < len(lanes); i++ {
		result = x.selectBetween(selects[i], lanes[i], result)
	}
	result.poison = x.Or(result.poison, index.poison, isOutside)
	return result
}

func (x *refinementEncoder) encodeInsertElement(n *node, lanes []element, scalar, index element) []element {
	selects, isOutside := x.matchLaneIndex(n.typ, index.bits)
	result := make([]element, len(lanes))
	for i, lane := range lanes {
		result[i] = x.selectBetween(selects[i], scalar, lane)
		result[i].poison = x.Or(result[i].poison, x.Or(index.poison, isOutside))
	}
	return result
}

// selectElement returns elements[i], or poison if i is out of range.
func (x *refinementEncoder) selectElement(elements []element, i *term.Term) element {
	x.checkTermLimit()
	c := elements[0]
	c.poison = x.Bool(true)
	for at, other := range slices.Backward(elements) {
		c = x.selectBetween(x.Eq(i, x.makeNat(at)), other, c)
	}
	return c
}

func (x *refinementEncoder) encodeBitcast(from []element, t *ir.Type) []element {
	if x.getClass(t) == types.Ptr {
		return slices.Clone(from)
	}
	from = slices.Clone(from)
	elements, size := make([]element, x.countElements(t)), from[0].bits.Bits
	if len(elements) != len(from) && x.isBigEndian() {
		slices.Reverse(from)
		defer slices.Reverse(elements)
	}
	for i := range elements {
		c := element{poison: x.Bool(false)}
		for at, end := i*t.Bits, (i+1)*t.Bits; at < end; {
			piece := x.Extract(x.Bits(from[at/size].bits), at%size, min(size-at%size, end-at))
			c.poison = x.Or(c.poison, from[at/size].poison)
			at += piece.Bits
			if c.bits != nil {
				piece = x.Concat(piece, c.bits)
			}
			c.bits = piece
		}
		elements[i] = element{bits: x.Make(term.Bitcast, x.sortOf(t.Scalar), c.bits), poison: c.poison}
	}
	return elements
}

func (x *refinementEncoder) encodePhi(n *node, args [][]element) []element {
	elements := slices.Clone(args[0])
	for i := range elements {
		c := &elements[i]
		for entry := 1; entry < len(args); entry++ {
			*c = x.selectBetween(x.EqInt(n.incomingIndex, entry), args[entry][i], *c)
		}
		if c.bits.IsFloat() {
			isInf := x.Eq(x.Apply(term.FAbs, c.bits), x.Const(term.Infinity(c.bits.Format)))
			c.poison = x.Or(
				c.poison,
				x.And(x.hasFlags(n.flags, ir.NNaN), x.IsNaN(c.bits)),
				x.And(x.hasFlags(n.flags, ir.NInf), isInf),
			)
		}
	}
	return elements
}

func (x *refinementEncoder) encodeReduction(n *node, lanes []element) []element {
	operand := &node{kind: input, typ: n.typ}
	step := &node{
		kind:  op,
		def:   x.program.Codes[n.def.ReductionOp],
		typ:   n.typ,
		args:  []*node{operand, operand},
		isNew: n.isNew,
	}
	total := lanes[:1:1]
	for i := 1; i < len(lanes); i++ {
		total = x.encodeLanewise(step, [][]element{total, lanes[i : i+1]}, step.def.Values[0], 1).elements
	}
	return slices.Clone(total)
}

func (x *refinementEncoder) encodeControlFlow(n *node, args [][]element) outcome {
	switch n.def.Kind {
	case ir.Assume:
		return outcome{ub: x.Or(args[0][0].poison, x.Not(args[0][0].bits))}
	case ir.Jump:
		return outcome{slices.Clone(args[0]), x.Bool(false)}
	case ir.Branch:
		return outcome{[]element{x.selectBetween(args[0][0].bits, args[1][0], args[2][0])}, args[0][0].poison}
	case ir.Switch:
		to := args[1][0]
		for i := len(args) - 2; i >= 2; i -= 2 {
			to = x.selectBetween(x.Eq(args[0][0].bits, args[i][0].bits), args[i+1][0], to)
		}
		return outcome{[]element{to}, args[0][0].poison}
	case ir.Unreachable:
		return outcome{ub: x.Bool(true)}
	default:
		panic(Unmodelled("what " + n.def.Name + " does"))
	}
}
