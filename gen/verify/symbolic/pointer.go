package symbolic

import (
	"github.com/rulegen/rulegen/gen/types"
	"github.com/rulegen/rulegen/gen/verify/memory"
	"github.com/rulegen/rulegen/gen/verify/term"
	"github.com/rulegen/rulegen/ir"
)

// gepStep is what one index of a getelementptr adds: offset if it selects a struct's field, and else index * stride.
type gepStep struct{ stride, offset *term.Term }

// resolveGEPIndices sets the steps of the getelementptr n, and reports whether its indices are valid for its type.
func (x *execution) resolveGEPIndices(n *node) bool {
	t := n.elem
	if t.Kind == ir.Void {
		return false
	}
	for i, index := range n.args[1:] {
		x.requireNumeric(index.resolve().typ)
		s := x.findAbstractScalar(t)
		switch {
		case i == 0:
		case t.Kind == ir.Struct:
			panic(unsupportedPath("it indexes into a struct that the rule constructs"))
		case s == nil || s.width != nil || s.class&types.Aggregate == 0:
			if !x.forkOnCondition(x.encodeIsVector(getShape(t))) {
				return false
			}
			t = t.Scalar
		case x.forkOnSequence(s):
			t = x.getElementType(s)
		default:
			position := x.resolveFieldIndex(n, t, index)
			if position < 0 {
				return false
			}
			n.steps = append(n.steps, gepStep{offset: x.encodeFieldOffset(t, position)})
			t = s.fields[position].typ
			continue
		}
		n.steps = append(n.steps, gepStep{stride: x.encodeAllocSize(t)})
	}
	return true
}

// resolveFieldIndex returns the result of findField for index, an operand of the getelementptr n that selects a field
// of the struct t.
func (x *execution) resolveFieldIndex(n *node, t *ir.Type, index *node) int {
	const fieldIndexBits = 32
	if !x.forkOnCondition(x.EqInt(x.encodeWidth(index.resolve().typ), fieldIndexBits)) {
		return -1
	}
	c := x.asConstant(n, index)
	if c == nil {
		return -1
	}
	x.assume(x.encodeIsSplat(c))
	return x.findField(t, x.ZExtOrTrunc(c.elements[0].bits, natBits))
}

// hasValidBounds returns the condition that p, a pointer of type t, has the bounds of an object that can exist. An
// object does not wrap around the range of offsets, and its size is a positive offset. Bounds of 0 stand for the object
// at address 0, if there is one.
func (x *execution) hasValidBounds(t *ir.Type, p element) *term.Term {
	indexBits := x.Int(p.low.Sort, x.requirePointer(t).IndexBits)
	differingBits := x.Or(x.Apply(term.Xor, p.low, p.high), x.Apply(term.Xor, p.low, p.bits))
	isInOneSegment := x.Or(x.EqInt(p.high, 0), x.EqInt(x.Apply(term.LShr, differingBits, indexBits), 0))
	if indexBits.Is(p.low.Bits) {
		isInOneSegment = x.Bool(true)
	}
	size := x.ZExtOrTrunc(x.Apply(term.Sub, p.high, p.low), x.requirePointer(t).IndexBits)
	return x.And(x.CompareBy(ir.ULE, p.low, p.high), isInOneSegment, x.Not(x.IsNegative(size)),
		x.Implies(x.EqInt(p.low, 0), x.EqInt(p.high, 0)))
}

func (x *refinementEncoder) encodePointerLane(n *node, args [][]element, lane int) element {
	in := make([]element, len(args))
	for i, a := range args {
		in[i] = a[lane%len(a)]
	}
	switch n.def.Kind {
	case ir.PtrToInt:
		return element{bits: x.ZExtOrTruncTo(in[0].bits, x.sortOf(n.typ.Scalar)), poison: in[0].poison}
	case ir.IntToPtr:
		p := memory.PointerFromAddress(&x.Builder, x.ZExtOrTruncTo(in[0].bits, x.sortOf(n.typ.Scalar)), in[0].poison)
		return element{bits: p.Bits, poison: p.Poison, low: p.Low, high: p.High}
	default:
		return x.encodeGEP(n, in[0], in[1:])
	}
}

// encodeGEP returns one lane of the getelementptr n, with the poison conditions that LangRef gives for its flags.
func (x *refinementEncoder) encodeGEP(n *node, p element, indices []element) element {
	sort := term.Int(x.requirePointer(n.typ).IndexBits)
	end := x.Ite(x.EqInt(p.high, 0), x.encodeNullObjectSize(n.typ), p.high)
	encodeIsOutside := func() *term.Term {
		return x.Or(x.Apply(term.ULT, p.bits, p.low), x.Apply(term.ULT, end, p.bits))
	}
	signedWrap, unsignedWrap := x.Bool(false), x.Bool(false)
	hasNonzeroStep, leavesObject := x.Bool(false), encodeIsOutside()
	total := x.Int(sort, 0)
	for i, index := range indices {
		p.poison = x.Or(p.poison, index.poison)
		var offset *term.Term
		if step := n.steps[i]; step.offset != nil {
			offset = x.ZExtOrTruncTo(step.offset, sort)
			hasNonzeroStep = x.Or(hasNonzeroStep, x.Not(x.EqInt(index.bits, 0)))
		} else {
			count, stride := x.SExtOrTruncTo(index.bits, sort), x.ZExtOrTruncTo(step.stride, sort)
			if index.bits.Bits > sort.Bits {
				isTruncated := x.Apply(term.ULT, x.makeNat(sort.Bits), x.WidthOf(index.bits.Sort, term.Int(natBits)))
				signedWrap = x.Or(signedWrap, x.Not(x.Eq(x.SExtOrTruncTo(count, index.bits.Sort), index.bits)))
				unsignedWrap = x.Or(
					unsignedWrap,
					x.And(isTruncated, x.Not(x.Eq(x.ZExtOrTruncTo(count, index.bits.Sort), index.bits))),
				)
			}
			offset = x.Apply(term.Mul, count, stride)
			if !stride.Is(1) {
				signedWrap = x.Or(signedWrap, x.Apply(term.SMulOverflows, count, stride))
				unsignedWrap = x.Or(unsignedWrap, x.Apply(term.UMulOverflows, count, stride))
			}
			hasNonzeroStep = x.Or(hasNonzeroStep, x.And(x.Not(x.EqInt(stride, 0)), x.Not(x.EqInt(count, 0))))
		}
		carries := x.UAddOverflows(x.ZExtOrTruncTo(p.bits, sort), offset)
		signedWrap = x.Or(signedWrap, x.SAddOverflows(total, offset), x.Apply(term.Xor, carries, x.IsNegative(offset)))
		unsignedWrap = x.Or(unsignedWrap, carries)
		total = x.Apply(term.Add, total, offset)
		p.bits = x.addToAddress(n.typ, p.bits, offset)
		leavesObject = x.Or(leavesObject, encodeIsOutside())
	}
	p.poison = x.Or(p.poison,
		x.And(x.hasFlags(n.flags, ir.NUSW), signedWrap),
		x.And(x.hasFlags(n.flags, ir.NUW), unsignedWrap),
		x.And(x.hasFlags(n.flags, ir.InBounds), hasNonzeroStep, leavesObject))
	return p
}

// addToAddress returns address, of pointer type t, advanced by the signed offset. The bits above the index width do
// not change.
func (x *execution) addToAddress(t *ir.Type, address, offset *term.Term) *term.Term {
	sum := x.Apply(term.Add, address, x.Make(term.SExtOrTrunc, address.Sort, offset))
	indexMask := x.Const(ir.LowBits(address.Bits, x.requirePointer(t).IndexBits))
	return x.Or(x.And(sum, indexMask), x.And(address, x.Not(indexMask)))
}
