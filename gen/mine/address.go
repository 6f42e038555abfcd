package mine

import (
	"slices"

	"github.com/rulegen/rulegen/ir"
)

// This file supports the two address ops, getelementptr with one i64 index and ptrtoint to i64. Their definitions are
// structural and have no lane evaluator, so test vectors compose them from mul and add.

// maxStride is the largest element size of a supported getelementptr, in bytes.
const maxStride = 1 << 20

func isAddressOp(kind ir.OpKind) bool { return kind == ir.GEP || kind == ir.PtrToInt }

// hasFlatAddress reports whether a pointer of type t is a 64-bit integer, as in test vectors.
func hasFlatAddress(t *ir.Type) bool {
	layout := t.PointerLayout()
	return layout.Bits == int(maxIntType) && layout.IndexBits == layout.Bits && !layout.NonIntegral
}

// getStrideType returns an element type of stride bytes.
func getStrideType(context *ir.Context, stride int) *ir.Type {
	if slices.Contains([]int{1, 2, 4, 8}, stride) {
		return context.Int(8 * stride)
	}
	return context.Array(stride, context.Int(8))
}

// addressArithmetic holds the integer ops that a getelementptr consists of.
type addressArithmetic struct {
	scale, add *operation
	// signedAdd detects the overflow that nusw forbids, on an address with a flipped sign bit. It may be nil.
	signedAdd *operation
}

func (t *operationTable) newAddressArithmetic(flags ir.Flags) addressArithmetic {
	internBinary := func(name string, flags ir.Flags) *operation {
		return t.internOperation(signature{
			def: t.defsByName[name], flags: flags, operandType: maxIntType, resultType: maxIntType,
		})
	}
	arithmetic := addressArithmetic{scale: internBinary("mul", flags&ir.NUW), add: internBinary("add", flags&ir.NUW)}
	if flags&(ir.NUSW|ir.InBounds) != 0 {
		arithmetic.scale = internBinary("mul", flags&ir.NUW|ir.NSW)
		arithmetic.signedAdd = internBinary("add", ir.NSW)
	}
	return arithmetic
}

// evaluateAddress returns the value of the address op n in vector, and whether it is poison. It ignores the bounds of
// objects, which only makes more vectors valid.
func (e *evaluator) evaluateAddress(n *node, vector *testVector) (value uint64, isPoison bool) {
	o := n.operation
	address := vector.getValue(n.operands[0])
	isPoison = vector.isPoison(n.operands[0])
	if o.def.Kind == ir.PtrToInt {
		return address, isPoison
	}
	isPoison = isPoison || vector.isPoison(n.operands[1])
	applyBinary := func(binary *operation, a, b uint64) uint64 {
		e.lane = ir.Lane{Op: &binary.prototype, Args: [4]ir.Num{maxIntType.toNum(a), maxIntType.toNum(b)}}
		binary.def.Results[0].Eval(&e.lane)
		isPoison = isPoison || e.lane.Poison
		return e.lane.Value.Uint64()
	}
	offset := vector.getValue(n.operands[1])
	if o.stride != 1 {
		offset = applyBinary(o.arithmetic.scale, offset, uint64(o.stride))
	}
	if o.arithmetic.signedAdd != nil {
		applyBinary(o.arithmetic.signedAdd, address^maxIntType.getSignBit(), offset)
	}
	value = applyBinary(o.arithmetic.add, address, offset)
	return value, isPoison
}

// findProvenance returns the input from which the pointer o is derived in vector, or null.
func findProvenance(nodes []node, vector *testVector, o operand) operand {
	for !o.isConstant() && !nodes[o.index].isInput() {
		n := &nodes[o.index]
		switch {
		case n.operation.def.Kind == ir.GEP:
			o = n.operands[0]
		case vector.getValue(n.operands[0]) != 0:
			o = n.operands[1]
		default:
			o = n.operands[2]
		}
	}
	return o
}

// preservesProvenance reports whether the result of r points into the same object as its root in each of vectors, which
// must hold the value of every created condition.
func preservesProvenance(r *rewrite, vectors []testVector) bool {
	root := operand{index: r.source.getRootIndex()}
	nodes := slices.Concat(r.source.nodes, r.created)
	for i := 0; i < len(vectors) && nodes[root.index].typ == pointerType; i++ {
		if findProvenance(nodes, &vectors[i], r.result) != findProvenance(nodes, &vectors[i], root) {
			return false
		}
	}
	return true
}

// listAddressOperations returns a getelementptr for each stride that a replacement of s.source may use, starting
// with 1. It returns nil if the source has no getelementptr.
func (s *synthesizer) listAddressOperations() []*operation {
	if !slices.Contains(s.sourceKinds, ir.GEP) {
		return nil
	}
	strides := []uint64{1}
	var factors []uint64
	for _, index := range s.ops {
		n := &s.source.nodes[index]
		switch kind, right := n.operation.def.Kind, n.operands[1]; {
		case kind == ir.GEP:
			strides = append(strides, uint64(n.operation.stride))
		case kind == ir.Mul && right.isConstant():
			factors = append(factors, right.constant)
		case kind == ir.Shl && right.isConstant():
			factors = append(factors, 1<<right.constant)
		}
	}
	for _, stride := range strides {
		for _, factor := range factors {
			strides = append(strides, stride*min(factor, maxStride+1))
		}
	}
	slices.Sort(strides)
	var operations []*operation
	for _, stride := range slices.Compact(strides) {
		gep := signature{def: s.operations.defsByName["getelementptr"], operandType: maxIntType, stride: int(stride)}
		if o := s.operations.internOperation(gep); o != nil {
			operations = append(operations, o)
		}
	}
	return operations
}

// enumerateAddresses calls visit for each getelementptr of the pointer base, with an index from values.
func (s *synthesizer) enumerateAddresses(base int, values []int, visit func(o *operation, base, index operand)) {
	for _, index := range values {
		if s.getType(base) == pointerType && s.getType(index) == maxIntType {
			for _, o := range s.addressOperations {
				visit(o, operand{index: base}, operand{index: index})
			}
		}
	}
}
