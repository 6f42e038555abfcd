package mine

import (
	"cmp"
	"math/bits"
	"math/rand/v2"
	"slices"

	"github.com/rulegen/rulegen/ir"
)

// vectorGenerator generates test vectors that satisfy the facts of a fragment, and at which its root is defined.
type vectorGenerator struct {
	evaluator
	source  *fragment
	vectors []testVector
	// attemptCount includes the vectors that were rejected.
	attemptCount int

	seed      rand.PCG
	rng       *rand.Rand
	inputs    []int
	ops       []int
	constants []uint64
	hasSelect bool
	// hitsByPath counts the vectors by their result of computePath.
	hitsByPath map[uint32]int
	// rarePaths has the indices of the first few vectors of each path.
	rarePaths []int
}

// resetVectors discards the vectors and starts on source. The vectors depend on source alone.
func (g *vectorGenerator) resetVectors(source *fragment) {
	if g.rng == nil {
		g.rng = rand.New(&g.seed) //nolint:gosec // the vectors must be reproducible
		g.hitsByPath = map[uint32]int{}
	}
	g.seed.Seed(1, 2)
	clear(g.hitsByPath)
	g.source = source
	g.attemptCount = 0
	g.hasSelect = false
	g.vectors = g.vectors[:0]
	g.rarePaths = g.rarePaths[:0]
	g.inputs = g.inputs[:0]
	g.ops = g.ops[:0]
	g.constants = append(g.constants[:0], 0)
	for i := range source.nodes {
		n := &source.nodes[i]
		if n.isInput() {
			g.inputs = append(g.inputs, i)
			continue
		}
		g.ops = append(g.ops, i)
		g.hasSelect = g.hasSelect || n.operation.def.Kind == ir.Select
		for position, o := range n.getOperands() {
			if o.isConstant() {
				g.constants = append(g.constants, signExtend(o.constant, n.operation.getOperandType(position)))
			}
		}
	}
	for _, known := range source.facts {
		g.constants = append(g.constants, signExtend(known.other.constant, source.nodes[known.input].typ))
	}
}

func signExtend(value uint64, t valueType) uint64 { return uint64(t.toNum(value).Int64()) }

// generateVectors adds vectors until attemptLimit have been attempted since resetVectors.
func (g *vectorGenerator) generateVectors(attemptLimit int) {
	const (
		uniformAttemptCount = 4
		maxRareHits         = 4
	)
	for ; g.attemptCount < attemptLimit; g.attemptCount++ {
		var vector testVector
		if len(g.rarePaths) > 0 && g.attemptCount >= uniformAttemptCount && g.rng.IntN(3) > 0 {
			parent := g.rarePaths[g.rng.IntN(len(g.rarePaths))]
			if g.rng.IntN(2) == 0 {
				parent = g.rng.IntN(len(g.vectors))
			}
			vector = g.vectors[parent]
			g.mutateVector(&vector)
		} else {
			for _, input := range g.inputs {
				value := g.rng.Uint64()
				if g.attemptCount >= uniformAttemptCount {
					value = g.generateValue(g.source.nodes[input].typ)
				}
				g.setInput(&vector, input, value)
			}
		}
		if !g.evaluateSource(&vector) {
			continue
		}
		path := g.computePath(&vector)
		g.hitsByPath[path]++
		if g.hitsByPath[path] <= maxRareHits {
			g.rarePaths = append(g.rarePaths, len(g.vectors))
		}
		g.vectors = append(g.vectors, vector)
	}
}

// interleavePaths reorders the vectors so that a short prefix covers every path.
func (g *vectorGenerator) interleavePaths() {
	ranks := make([]int, len(g.vectors))
	order := make([]int, len(g.vectors))
	clear(g.hitsByPath)
	for i := range g.vectors {
		path := g.computePath(&g.vectors[i])
		ranks[i] = g.hitsByPath[path]
		order[i] = i
		g.hitsByPath[path]++
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(ranks[a], ranks[b]) })
	unordered := slices.Clone(g.vectors)
	for i, from := range order {
		g.vectors[i] = unordered[from]
	}
	for i := range g.rarePaths {
		g.rarePaths[i] = i
	}
}

// evaluateSource computes the ops in vector from its inputs, and reports whether the vector is valid.
func (g *vectorGenerator) evaluateSource(vector *testVector) bool {
	for i := range g.source.facts {
		if known := &g.source.facts[i]; !known.isSatisfiedBy(vector, g.source.nodes[known.input].typ) {
			return false
		}
	}
	for _, index := range g.ops {
		if !g.evaluateNode(&g.source.nodes[index], vector, index) {
			return false
		}
	}
	return !vector.poisoned.contains(g.source.getRootIndex())
}

// computePath returns the outcome of each condition in vector, including those inside min, max and saturating ops.
func (g *vectorGenerator) computePath(vector *testVector) uint32 {
	path := uint32(vector.poisoned)
	for i := range g.source.nodes {
		n := &g.source.nodes[i]
		isTaken := false
		switch {
		case n.typ == boolType:
			isTaken = vector.values[i] != 0
		case n.isInput():
		case isMinMax(n.operation.def.Kind):
			isTaken = vector.values[i] == vector.getValue(n.operands[0])
		case n.operation.def.Kind == ir.USubSat:
			isTaken = vector.values[i] == 0
		}
		if isTaken {
			path |= 1 << (maxNodes + i)
		}
	}
	return path
}

func isMinMax(kind ir.OpKind) bool {
	return kind == ir.UMin || kind == ir.UMax || kind == ir.SMin || kind == ir.SMax
}

// generateValue returns a random value, with a bias toward the boundaries of type t and the fragment's constants.
func (g *vectorGenerator) generateValue(t valueType) uint64 {
	rng := g.rng
	width := t.getBitWidth()
	offset := rng.Uint64N(3) - 1
	switch rng.IntN(10) {
	case 0:
		return rng.Uint64()
	case 1:
		return rng.Uint64() >> (63 - rng.IntN(width))
	case 2:
		return uint64(int64(rng.Uint64()) >> (63 - rng.IntN(width)) << rng.IntN(min(width, 8)))
	case 3:
		return rng.Uint64N(uint64(width) + 2)
	case 4:
		return offset
	case 5:
		return t.getSignBit() + offset
	case 6:
		return 1<<rng.IntN(width) + offset
	case 7:
		return -(1<<rng.IntN(width) + offset)
	case 8:
		return offset - g.constants[rng.IntN(len(g.constants))]
	}
	return offset + g.constants[rng.IntN(len(g.constants))]
}

// setInput assigns value to input, after adjusting it toward the bounds and known bits of the input.
func (g *vectorGenerator) setInput(vector *testVector, input int, value uint64) {
	t := g.source.nodes[input].typ
	vector.setValue(input, value&t.getMask(), false)
	for i := range g.source.facts {
		known := &g.source.facts[i]
		if known.input != input || !known.other.isConstant() || known.isSatisfiedBy(vector, t) {
			continue
		}
		bound := known.other.constant
		distance := g.rng.Uint64() >> (64 - t.getBitWidth()) >> g.rng.IntN(t.getBitWidth()+1)
		switch {
		case known.kind == knownBitsFact:
			value = vector.values[input]&^known.mask | bound
		case known.predicate == ir.ULT && bound != 0:
			value = bound - 1 - distance%bound
		case known.predicate == ir.SLT:
			value = bound - 1 - distance
		default:
			value = bound + 1 + distance
		}
		vector.values[input] = value & t.getMask()
	}
}

// mutateVector changes one input of the evaluated vector: at random, or so that an operand reaches a boundary.
func (g *vectorGenerator) mutateVector(vector *testVector) {
	if len(g.inputs) == 0 {
		return
	}
	rng := g.rng
	input := g.inputs[rng.IntN(len(g.inputs))]
	inputType := g.source.nodes[input].typ
	index := g.ops[rng.IntN(len(g.ops))]
	n := &g.source.nodes[index]
	switch choice := rng.IntN(10); {
	case choice == 0 && g.hasSelect:
		vector.poisoned |= 1 << input
	case choice <= 1:
		g.setInput(vector, input, g.generateValue(inputType))
	case choice == 2:
		g.setInput(vector, input, vector.values[input]^1<<rng.IntN(inputType.getBitWidth()))
	case choice <= 4 && n.typ != boolType:
		g.propagateBackward(vector, operand{index: index}, g.generateValue(n.typ))
	default:
		g.propagateBackward(vector, operand{index: g.findComparison(index)}, rng.Uint64N(2))
	}
}

// findComparison returns the first op from index start on that compares its operands, or else the root.
func (g *vectorGenerator) findComparison(start int) int {
	for _, index := range g.ops {
		kind := g.source.nodes[index].operation.def.Kind
		if index >= start && (kind == ir.ICmp || kind == ir.USubSat || isMinMax(kind)) {
			return index
		}
	}
	return g.source.getRootIndex()
}

// propagateBackward changes one input of vector so that target is likely to evaluate to desired. A comparison is
// instead brought to its boundary, where the operands differ by at most 1.
func (g *vectorGenerator) propagateBackward(vector *testVector, target operand, desired uint64) {
	for !target.isConstant() {
		n := &g.source.nodes[target.index]
		if n.isInput() {
			g.setInput(vector, target.index, desired)
			return
		}
		operands := n.getOperands()
		position := g.rng.IntN(len(operands))
		if operands[position].isConstant() {
			position = (position + 1) % len(operands)
		}
		target = operands[position]
		other := vector.getValue(operands[(position+1)%len(operands)])
		desired = g.guessOperand(n.operation, position, desired&n.typ.getMask(), vector.getValue(target), other)
	}
}

// guessOperand returns a value for the operand of o at position, which now is current, with which o may yield
// desired. other is the value of the other operand.
func (g *vectorGenerator) guessOperand(o *operation, position int, desired, current, other uint64) uint64 {
	kind := o.def.Kind
	lowMask := uint64(1)<<min(other, 63) - 1
	switch {
	case kind == ir.ICmp, (kind == ir.USubSat || isMinMax(kind)) && g.rng.IntN(2) == 0:
		return other + uint64([...]int{-1, 0, 0, 1}[g.rng.IntN(4)])
	case kind == ir.Add:
		return desired - other
	case kind == ir.GEP && position == 0:
		return desired - other*uint64(o.stride)
	case kind == ir.GEP:
		return uint64(int64(desired-other) / int64(o.stride))
	case kind == ir.Sub && position == 0, kind == ir.USubSat && position == 0:
		return desired + other
	case kind == ir.Sub, kind == ir.USubSat:
		return other - desired
	case kind == ir.Xor:
		return desired ^ other
	case kind == ir.And:
		return current&^other | desired&other
	case kind == ir.Or:
		return desired &^ (other &^ current)
	case kind == ir.Mul:
		return divideModulo(desired, other)
	case kind == ir.Trunc && o.flags == 0:
		return current&^o.resultType.getMask() | desired
	case kind == ir.Shl && position == 0:
		return desired >> other
	case (kind == ir.LShr || kind == ir.AShr) && position == 0:
		return desired<<other | lowMask*g.rng.Uint64N(2)
	case (kind == ir.UDiv || kind == ir.SDiv) && position == 0:
		return desired*other + (other-1)*g.rng.Uint64N(2)
	case kind == ir.Clz:
		return o.operandType.getMask() >> desired
	case kind == ir.Ctz:
		return 1 << desired
	case kind == ir.ByteSwap:
		return o.resultType.toNum(desired).ByteSwap().Uint64()
	}
	return desired
}

// divideModulo returns a q for which q * divisor == product modulo 2^64, if there is one.
func divideModulo(product, divisor uint64) uint64 {
	shift := bits.TrailingZeros64(divisor)
	odd := divisor >> shift
	// Each Newton iteration doubles the number of correct low bits, which starts at 3.
	inverse := odd
	for range 5 {
		inverse *= 2 - odd*inverse
	}
	return product >> shift * inverse
}
