package symbolic

import (
	"slices"

	"github.com/rulegen/rulegen/gen/builtin"
	"github.com/rulegen/rulegen/gen/spec"
	"github.com/rulegen/rulegen/gen/types"
	"github.com/rulegen/rulegen/gen/verify/term"
	"github.com/rulegen/rulegen/ir"
)

// This file encodes the pure ops that have a field `semantics`, and the built-in functions on the cases of a switch.

// maxBufferLoadLanes is the greatest lane count of a buffer load that is checked.
const maxBufferLoadLanes = 16

// resolveIntrinsicOperands refines the types of n, a memory op or an intrinsic, as far as its encoding needs.
func (x *execution) resolveIntrinsicOperands(n *node) {
	inspected := n.args
	switch n.def.Intrinsic {
	case spec.MaskedLoad:
		inspected = n.args[:2]
	case spec.MaskedStore:
		inspected = n.args[1:]
	case spec.ReverseLanes:
		x.requireFixedShapes(n)
		inspected = nil
	case spec.LoadBufferElements:
		x.requireConcreteShape(getShape(n.typ))
		if n.typ.Scalable || getShape(n.typ).Len > maxBufferLoadLanes {
			panic(unsupportedPath("AMDGPU has no buffer load of this many lanes"))
		}
		inspected = n.args[len(n.args)-1:]
	case spec.ExtractSubvector, spec.InsertSubvector:
		x.requireFixedShapes(n)
		inspected = n.args[len(n.args)-1:]
	case spec.ActiveLanes:
		x.requireFixedShapes(n)
	default:
	}
	switch {
	case n.is(ir.Store):
		inspected = n.args[1:]
	case n.is(ir.MemSet) || n.is(ir.MemCopy) || n.is(ir.MemMove):
		x.requireSizeType(n.args[2].resolve().typ)
	}
	for _, arg := range inspected {
		x.requireNumeric(arg.resolve().typ)
	}
}

// requireSizeType makes t, the integer type of a size or an index, concrete. The widths that targets use come first.
func (x *execution) requireSizeType(t *ir.Type) {
	if s := x.findAbstractScalar(t); s != nil {
		var widths rankTable
		widths.add(0, 64, 32)
		widths.add(2, 16)
		widths.add(3, 8)
		widths.add(8, 1, 128)
		widths.addRange(10, 1, 64)
		x.splitScalar(s, x.listIntegerCandidates(widths))
	}
}

// encodeSemantics returns the result of n, whose definition has a field `semantics`.
func (x *refinementEncoder) encodeSemantics(n *node, args [][]element) []element {
	switch n.def.Intrinsic {
	case spec.MaskAddress:
		return x.encodePointerMask(n, args[0], args[1])
	case spec.SetInvariantGroup:
		return x.encodeInvariantGroup(n, args[0])
	case spec.BytesToObjectEnd:
		return []element{x.encodeObjectSize(n, args)}
	case spec.ReverseLanes:
		reversed := slices.Clone(args[0])
		slices.Reverse(reversed)
		return x.addFastMathPoison(n, nil, reversed)
	case spec.ExtractSubvector, spec.InsertSubvector:
		return x.addFastMathPoison(n, nil, x.encodeSubvectorOp(n, args))
	case spec.ActiveLanes:
		return x.encodeActiveLanes(n, args[0][0], args[1][0])
	}
	elements := x.encodeLanewise(n, args, n.def.Semantics, x.countElements(n.typ)).elements
	for i := range elements {
		for _, arg := range args {
			elements[i].poison = x.Or(elements[i].poison, arg[i%len(arg)].poison)
		}
	}
	return x.addFastMathPoison(n, args, elements)
}

// addFastMathPoison makes a lane of result poison if nnan or ninf on n excludes it, or the same lane of one of args.
func (x *refinementEncoder) addFastMathPoison(n *node, args [][]element, result []element) []element {
	for i := range result {
		for _, operand := range append(slices.Clip(args), result) {
			if bits := operand[i%len(operand)].bits; bits.IsFloat() {
				isInfinite := x.Eq(x.Apply(term.FAbs, bits), x.Const(term.Infinity(bits.Format)))
				result[i].poison = x.Or(result[i].poison, x.And(x.hasFlags(n.flags, ir.NNaN), x.IsNaN(bits)),
					x.And(x.hasFlags(n.flags, ir.NInf), isInfinite))
			}
		}
	}
	return result
}

// unspecifiedCall is one use of the function `unspecified` in the semantics of def.
type unspecifiedCall struct {
	def          *types.Def
	a, b, result *term.Term
}

// encodeUnspecified returns the value at a and b of the uninterpreted function of def.
func (x *refinementEncoder) encodeUnspecified(def *types.Def, a, b *term.Term) *term.Term {
	result := x.Var(a.Sort)
	for _, earlier := range x.unspecifiedCalls {
		if earlier.def.Code == def.Code && earlier.a.Sort == a.Sort && earlier.b.Sort == b.Sort {
			result = x.Ite(x.And(x.Eq(earlier.a, a), x.Eq(earlier.b, b)), earlier.result, result)
		}
	}
	x.unspecifiedCalls = append(x.unspecifiedCalls, unspecifiedCall{def: def, a: a, b: b, result: result})
	return result
}

// encodePointerMask clears the bits of each address that its mask, which has the width of an index, does not have.
func (x *refinementEncoder) encodePointerMask(n *node, pointers, masks []element) []element {
	maskType := n.args[1].resolve().typ
	indexBits := x.requirePointer(n.typ).IndexBits
	x.requireConcreteScalar(maskType, indexBits)
	x.require(x.sameShape(maskType, n.typ) && maskType.Scalar.Bits == indexBits)
	masked := slices.Clone(pointers)
	for i, mask := range masks {
		cleared := x.ZExtOrTrunc(x.Not(mask.bits), masked[i].bits.Bits)
		masked[i].bits, masked[i].poison = x.And(masked[i].bits, x.Not(cleared)), x.Or(masked[i].poison, mask.poison)
	}
	return masked
}

// regroupedPointer is one lane of an op that sets the invariant group of a pointer.
type regroupedPointer struct {
	def *types.Def
	// original is the pointer before any such op.
	original, result element
}

// encodeInvariantGroup returns pointers with the invariant group that n gives. The group is part of the provenance,
// so the bounds of a result are an unknown function of the op and of the bounds of the original pointer.
func (x *refinementEncoder) encodeInvariantGroup(n *node, pointers []element) []element {
	results := slices.Clone(pointers)
	for i, original := range pointers {
		for _, earlier := range x.mem.regroupedPointers {
			if earlier.result.low == original.low && earlier.result.high == original.high {
				original = earlier.original
			}
		}
		result := &results[i]
		result.low, result.high = x.Var(original.low.Sort), x.Var(original.low.Sort)
		for _, earlier := range x.mem.regroupedPointers {
			if earlier.def.Code == n.def.Code && earlier.original.low.Sort == original.low.Sort {
				isSame := x.And(x.Eq(earlier.original.low, original.low), x.Eq(earlier.original.high, original.high))
				result.low = x.Ite(isSame, earlier.result.low, result.low)
				result.high = x.Ite(isSame, earlier.result.high, result.high)
			}
		}
		x.mem.regroupedPointers = append(x.mem.regroupedPointers, regroupedPointer{n.def, original, *result})
	}
	return results
}

// encodeObjectSize returns either the number of bytes from the pointer to the end of its object, or the value that
// stands for an unknown size.
func (x *refinementEncoder) encodeObjectSize(n *node, args [][]element) element {
	x.requireSizeType(n.typ)
	p, bits := args[0][0], n.typ.Bits
	isOutside := x.Or(x.Apply(term.ULT, p.bits, p.low), x.Apply(term.ULT, p.high, p.bits))
	remaining := x.Ite(isOutside, x.makeZero(p.bits.Sort), x.Apply(term.Sub, p.high, p.bits))
	size := x.ZExtOrTrunc(remaining, bits)
	isKnown := x.And(x.Not(x.scope.op.nextNondetVar(term.Bool())), x.getMemory().HasKnownObject(x.toLane(p)),
		x.Eq(x.ZExtOrTrunc(size, remaining.Bits), remaining))
	unknown := x.SExtOrTrunc(x.Not(args[1][0].bits), bits)
	return element{bits: x.Ite(isKnown, size, unknown), poison: p.poison}
}

// encodeSubvectorOp extracts or inserts a subvector. The result is poison unless the index is a multiple of the
// subvector's length and the subvector fits there.
func (x *refinementEncoder) encodeSubvectorOp(n *node, args [][]element) []element {
	whole, part := n.args[0].resolve().typ, n.typ
	if n.def.Intrinsic == spec.InsertSubvector {
		part = n.args[1].resolve().typ
	}
	x.require(x.sameType(whole.Elem, part.Elem))
	index, length := args[len(args)-1][0], x.countElements(part)
	result := x.makeElements(n.typ, x.Bool(true), x.makeZero)
	for first := 0; first+length <= len(args[0]); first += length {
		selected := args[0][first : first+length]
		if n.def.Intrinsic == spec.InsertSubvector {
			selected = slices.Concat(args[0][:first], args[1], args[0][first+length:])
		}
		isHere := x.And(x.Not(index.poison), x.EqInt(index.bits, first))
		for i := range result {
			result[i] = x.selectBetween(isHere, selected[i], result[i])
		}
	}
	return result
}

// encodeActiveLanes returns the mask whose lane i holds if base + i is less than limit, without wrapping.
func (x *refinementEncoder) encodeActiveLanes(n *node, base, limit element) []element {
	x.requireConcrete(n.typ)
	x.requireSizeType(n.args[0].resolve().typ)
	x.require(n.typ.Bits == 1)
	const laneIndexBits = 16
	bits := base.bits.Bits + laneIndexBits
	mask := make([]element, x.countElements(n.typ))
	for i := range mask {
		position := x.Apply(term.Add, x.ZExtOrTrunc(base.bits, bits), x.Int(term.Int(bits), i))
		isActive := x.Apply(term.ULT, position, x.ZExtOrTrunc(limit.bits, bits))
		mask[i] = element{bits: isActive, poison: x.Or(base.poison, limit.poison)}
	}
	return mask
}

// evalCaseBuiltin evaluates the built-in functions on the cases of a switch and on the entries of a table.
func (x *execution) evalCaseBuiltin(id builtin.ID, args []value) (v value, ok bool) {
	switch id {
	case builtin.RemapCases:
		v.ns = x.mapCaseValues(args[0].ns, func(n *term.Term) *term.Term {
			x.require(n.Sort == args[2].t.Sort)
			return x.Apply(term.Add, x.Apply(term.Mul, n, x.Make(term.SExtOrTrunc, n.Sort, args[1].t)), args[2].t)
		})
	case builtin.TruncateCases:
		bits := x.concretizeNat(args[1].t)
		x.require(bits > 0)
		v.ns = x.mapCaseValues(args[0].ns, func(n *term.Term) *term.Term { return x.ZExtOrTrunc(n, bits) })
	case builtin.CasesFit:
		bits := x.concretizeNat(args[1].t)
		x.require(bits > 0)
		v.t = x.Bool(true)
		x.mapCaseValues(args[0].ns, func(n *term.Term) *term.Term {
			narrow := x.ZExtOrTrunc(n, bits)
			v.t = x.And(v.t, x.Eq(n, x.Ite(args[2].t, x.SExtOrTrunc(narrow, n.Bits), x.ZExtOrTrunc(narrow, n.Bits))))
			return n
		})
	case builtin.PackBits:
		v.t = x.Int(term.Int(64), 0)
		for i, bit := range args[0].ts[:min(len(args[0].ts), 64)] {
			v.t = x.Or(v.t, x.Ite(x.EqInt(bit, 0), x.makeZero(v.t.Sort), x.Int(v.t.Sort, 1<<i)))
		}
	default:
		return v, false
	}
	return v, true
}

// mapCaseValues returns cases with transform applied to each integer constant.
func (x *execution) mapCaseValues(cases []*node, transform func(*term.Term) *term.Term) []*node {
	cases = slices.Clone(cases)
	for i, n := range cases {
		n = n.resolve()
		if n.kind != constant || n.typ.Kind != ir.Integer {
			continue
		}
		x.requireConcrete(n.typ)
		if bits := transform(n.elements[0].bits); bits != n.elements[0].bits {
			cases[i] = x.makeConstant(x.context.Int(bits.Bits), func(int) *term.Term { return bits })
		}
	}
	return cases
}
