package mine

import (
	"math/bits"
	"slices"

	"github.com/rulegen/rulegen/ir"
)

// This file proposes constants for candidates. It only guesses: each candidate is then evaluated by its definition.

// maxDerivedConstants limits the constants that the first of two created ops is tried with.
const maxDerivedConstants = 28

// deriveConstants returns constants of type t that are simple functions of the constants in source, simplest first.
func deriveConstants(source *fragment, t valueType) []uint64 {
	var literals, shifts []uint64
	for i := range source.nodes {
		n := &source.nodes[i]
		if !n.isInput() && n.operation.stride > 1 {
			literals = append(literals, uint64(n.operation.stride))
		}
		for position, o := range n.getOperands() {
			if !o.isConstant() {
				continue
			}
			literals = append(literals, signExtend(o.constant, n.operation.getOperandType(position)), o.constant)
			if isShift(n.operation.def.Kind) && position == 1 {
				shifts = append(shifts, o.constant)
			}
		}
	}
	var derived []uint64
	addConstants := func(values ...uint64) {
		for _, value := range values {
			value &= t.getMask()
			if len(derived) < maxDerivedConstants && !slices.Contains(derived, value) {
				derived = append(derived, value)
			}
		}
	}
	addConstants(literals...)
	literals = slices.Clone(derived)
	addConstants(0, 1, t.getMask())
	for i, a := range literals {
		for _, shift := range shifts {
			addConstants(a<<shift, a>>shift, 1<<shift)
		}
		for _, b := range literals[:i] {
			addConstants(a+b, a-b, b-a)
		}
	}
	for i, a := range literals {
		addConstants(-a, ^a, a+1, a-1)
		for _, b := range literals[:i] {
			addConstants(a*b, a&b, a|b)
		}
	}
	return derived
}

func isShift(kind ir.OpKind) bool { return kind == ir.Shl || kind == ir.LShr || kind == ir.AShr }

func isDivision(kind ir.OpKind) bool {
	return kind == ir.UDiv || kind == ir.SDiv || kind == ir.URem || kind == ir.SRem
}

// solveConstant returns a value for the constant operand of n at position, with which n may equal the node at
// rootIndex in all of vectors. It returns false if there is none.
func solveConstant(n *node, position, rootIndex int, vectors []testVector) (_ uint64, isSolved bool) {
	o := n.operation
	kind := o.def.Kind
	variable := n.operands[0].index
	if position == 0 {
		variable = n.operands[1].index
	}
	if kind == ir.ICmp {
		return solveComparison(o, variable, rootIndex, vectors)
	}
	if kind == ir.And || kind == ir.Or || isMinMax(kind) {
		return solveFromResults(o, rootIndex, vectors), true
	}
	// A multiplier is known in more bits if the other factor has fewer trailing zeros.
	var multiplier uint64
	minTrailingZeros := 64
	for i := range vectors {
		x, result := vectors[i].values[variable], vectors[i].values[rootIndex]
		switch {
		case kind == ir.Select:
			if (x != 0) == (position == 1) {
				return result, true
			}
		case kind == ir.Add, kind == ir.GEP:
			return result - x, true
		case kind == ir.Sub:
			return result + x, true
		case kind == ir.Xor:
			return result ^ x, true
		case result == 0:
		case kind == ir.UAddSat:
			if result != o.resultType.getMask() {
				return result - x, true
			}
		case kind == ir.USubSat:
			return x - result, position == 1
		case kind == ir.Mul:
			if x&1 != 0 {
				return divideModulo(result, x), true
			}
			if zeros := bits.TrailingZeros64(x); zeros < minTrailingZeros {
				minTrailingZeros = zeros
				multiplier = divideModulo(result, x) & (o.resultType.getMask() >> zeros)
			}
		case position == 0 && kind == ir.Shl:
			return uint64(int64(signExtend(result, o.resultType)) >> x), true
		case position == 0:
			if x == 0 {
				return result, true
			}
		case kind == ir.Shl:
			return uint64(bits.TrailingZeros64(result) - bits.TrailingZeros64(x)), true
		case kind == ir.AShr && result >= o.resultType.getSignBit():
			if mask := o.resultType.getMask(); result != mask {
				return uint64(bits.Len64(x^mask) - bits.Len64(result^mask)), true
			}
		case kind == ir.LShr, kind == ir.AShr:
			return uint64(bits.Len64(x) - bits.Len64(result)), true
		}
	}
	return multiplier, multiplier != 0
}

// solveFromResults returns the constant operand of o that the set of results alone determines.
func solveFromResults(o *operation, rootIndex int, vectors []testVector) uint64 {
	kind := o.def.Kind
	var bias uint64 // maps the signed order to the unsigned one
	if kind == ir.SMin || kind == ir.SMax {
		bias = o.resultType.getSignBit()
	}
	constant := vectors[0].values[rootIndex] ^ bias
	for i := range vectors {
		result := vectors[i].values[rootIndex] ^ bias
		switch kind {
		case ir.And:
			constant |= result
		case ir.Or:
			constant &= result
		case ir.UMax, ir.SMax:
			constant = min(constant, result)
		default:
			constant = max(constant, result)
		}
	}
	return constant ^ bias
}

// solveComparison returns the constant that the strict comparison o must compare the node at variable with.
func solveComparison(o *operation, variable, rootIndex int, vectors []testVector) (_ uint64, isSolved bool) {
	var bias, bound uint64
	if o.predicate&ir.Signed != 0 {
		bias = o.operandType.getSignBit()
	}
	// The constant is the nearest value at which the comparison is false, except for eq.
	resultAtConstant := ir.Bool(o.predicate == ir.EQ).Uint64()
	for i := range vectors {
		if vectors[i].values[rootIndex] != resultAtConstant || vectors[i].poisoned.contains(variable) {
			continue
		}
		x := vectors[i].values[variable] ^ bias
		if !isSolved || (x < bound) == (o.predicate&ir.Less != 0) {
			bound = x
		}
		isSolved = true
	}
	return bound ^ bias, isSolved && (o.operandType != pointerType || bound == 0 && bias == 0)
}
