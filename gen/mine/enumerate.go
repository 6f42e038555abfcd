package mine

import (
	"slices"

	"github.com/rulegen/rulegen/ir"
)

// The ops that a replacement may create, apart from icmp, select and getelementptr.
var (
	binaryOpNames = []string{
		"add", "sub", "and", "or", "xor", "shl", "lshr", "ashr", "mul", "umin", "umax", "smin", "smax", "usub_sat",
		"uadd_sat", "udiv", "urem", "sdiv", "srem",
	}
	booleanOpNames = []string{"and", "or", "xor"}
	unaryOpNames   = []string{"abs", "ctpop", "ctlz", "cttz", "bswap"}
	castOpNames    = []string{"zext", "sext", "trunc", "ptrtoint"}
	// strictPredicates are those that LLVM's canonical form allows with a constant operand.
	strictPredicates    = []ir.Pred{ir.EQ, ir.NE, ir.ULT, ir.UGT, ir.SLT, ir.SGT}
	nonStrictPredicates = []ir.Pred{ir.ULE, ir.UGE, ir.SLE, ir.SGE}
)

// grammar lists the operations that a replacement may apply to operands of one type.
type grammar struct {
	unary, binary []*operation
	// comparisons starts with strictComparisons.
	comparisons, strictComparisons []*operation
	selectOperation                *operation
	castsByResultType              [maxIntType + 1][]*operation
}

func (s *synthesizer) getGrammar(t valueType) *grammar {
	if s.grammars[t] == nil {
		s.grammars[t] = newGrammar(s.operations, t)
	}
	return s.grammars[t]
}

func newGrammar(table *operationTable, t valueType) *grammar {
	listOperations := func(resultType valueType, predicate ir.Pred, names ...string) (operations []*operation) {
		for _, name := range names {
			s := signature{def: table.defsByName[name], predicate: predicate, operandType: t, resultType: resultType}
			if o := table.internOperation(s); o != nil {
				operations = append(operations, o)
			}
		}
		return operations
	}
	g := &grammar{selectOperation: listOperations(t, 0, "select")[0]}
	for resultType := range maxIntType + 1 {
		g.castsByResultType[resultType] = listOperations(resultType, 0, castOpNames...)
	}
	if t == boolType {
		g.binary = listOperations(t, 0, booleanOpNames...)
		return g
	}
	g.unary = listOperations(t, 0, unaryOpNames...)
	g.binary = listOperations(t, 0, binaryOpNames...)
	for _, predicate := range slices.Concat(strictPredicates, nonStrictPredicates) {
		g.comparisons = append(g.comparisons, listOperations(boolType, predicate, "icmp")...)
	}
	g.strictComparisons = g.comparisons[:len(strictPredicates)]
	return g
}

// allowsConstantAt reports whether the binary op o is canonical with a constant operand at position.
func allowsConstantAt(o *operation, position int) bool {
	if position == 0 {
		return o.def.Kind == ir.Sub || o.def.Kind == ir.Shl || o.def.Kind == ir.LShr
	}
	return o.def.Kind != ir.Sub
}

// isExpandedByInstCombine reports whether LLVM's canonical form of the op n is two ops. A rewrite to n is then a
// choice of form and not a missed fold, and InstCombine would undo it.
func isExpandedByInstCombine(n node) bool {
	zero, one := newConstant(0), newConstant(1)
	allOnes := newConstant(n.typ.getMask())
	switch n.operation.def.Kind {
	case ir.UMin: // zext(x != 0)
		return n.operands[1] == one
	case ir.Select: // a logical op or an extension of the negated condition
		onTrue, onFalse := n.operands[1], n.operands[2]
		if n.typ == boolType {
			return onTrue == zero || onFalse == one
		}
		return onTrue == zero && (onFalse == one || onFalse == allOnes)
	default:
		return false
	}
}

// enumerateRoots tries each op that has the root's type and the node at index as an operand. Its other operands are
// constants or nodes in values.
func (s *synthesizer) enumerateRoots(index int, values []int) {
	if s.maxCost < s.countCreatedOps() {
		return
	}
	x, t := operand{index: index}, s.getType(index)
	g := s.getGrammar(t)
	if s.isViable(x) {
		s.enumerateRootsOfOneValue(x, t)
	}
	for _, otherIndex := range values {
		y := operand{index: otherIndex}
		// Without an inner op, each pair of values occurs in both orders.
		if s.getType(otherIndex) != t || !s.hasInner && otherIndex <= index || !s.isViable(x, y) {
			continue
		}
		if t == s.rootType {
			for _, o := range g.binary {
				s.tryRoot(o, x, y)
				if !o.def.Is(ir.Commutative) {
					s.tryRoot(o, y, x)
				}
			}
		}
		if s.rootType == boolType {
			for _, o := range g.comparisons {
				s.tryRoot(o, x, y)
			}
		}
	}
	s.enumerateSelects(x, t, values)
	if s.rootType == pointerType {
		s.enumerateRootAddresses(index, values)
	}
}

// enumerateRootAddresses tries each getelementptr that has the node at index as its base, or the inner op as its index.
func (s *synthesizer) enumerateRootAddresses(index int, values []int) {
	tryAddress := func(o *operation, base, offset operand) {
		if s.isViable(base, offset) {
			s.tryRoot(o, base, offset)
		}
	}
	if s.getType(index) == pointerType && s.addressOperations != nil {
		tryAddress(s.addressOperations[0], operand{index: index}, newConstant(0))
	}
	s.enumerateAddresses(index, values, tryAddress)
	for _, base := range values {
		if s.hasInner {
			s.enumerateAddresses(base, []int{index}, tryAddress)
		}
	}
}

// enumerateRootsOfOneValue tries each op whose only variable operand is x, of type t.
func (s *synthesizer) enumerateRootsOfOneValue(x operand, t valueType) {
	g := s.getGrammar(t)
	unknown := newConstant(0)
	for _, o := range g.castsByResultType[s.rootType] {
		s.tryRoot(o, x)
	}
	if s.rootType == boolType {
		for _, o := range g.strictComparisons {
			s.tryRoot(o, x, unknown)
		}
	}
	if t != s.rootType {
		return
	}
	for _, o := range g.binary {
		if allowsConstantAt(o, 1) {
			s.tryRoot(o, x, unknown)
		}
		if allowsConstantAt(o, 0) {
			s.tryRoot(o, unknown, x)
		}
	}
	for _, o := range g.unary {
		if o.def.Kind == ir.Abs || slices.Contains(s.sourceKinds, o.def.Kind) {
			s.tryRoot(o, x)
		}
	}
}

// enumerateSelects tries each select that has x, of type t, as its condition or, if x is the inner op, as an arm.
func (s *synthesizer) enumerateSelects(x operand, t valueType, values []int) {
	if t != boolType && (t != s.rootType || !s.hasInner) {
		return
	}
	selectOperation := s.getGrammar(s.rootType).selectOperation
	trySelect := func(condition, onTrue, onFalse operand) {
		if s.isViable(condition, onTrue, onFalse) {
			s.tryRoot(selectOperation, condition, onTrue, onFalse)
		}
	}
	var storage [maxNodes]operand
	arms := append(storage[:0], newConstant(0))
	for _, index := range values {
		if s.getType(index) == s.rootType {
			arms = append(arms, operand{index: index})
		}
	}
	for _, arm := range arms {
		for _, otherArm := range arms {
			if t == boolType && (arm != otherArm || arm.isConstant()) {
				trySelect(x, arm, otherArm)
			}
		}
		for _, index := range values {
			if t == s.rootType && s.hasInner && s.getType(index) == boolType {
				trySelect(operand{index: index}, x, arm)
				trySelect(operand{index: index}, arm, x)
			}
		}
	}
}

// enumerateInnerOps tries each replacement of two created ops, whose other operands are constants or nodes in values.
func (s *synthesizer) enumerateInnerOps(values []int) {
	if s.maxCost < maxCreatedOps {
		return
	}
	var types []valueType
	for i := range s.source.nodes {
		if t := s.source.nodes[i].typ; !slices.Contains(types, t) {
			types = append(types, t)
		}
	}
	for _, index := range values {
		x, t := operand{index: index}, s.getType(index)
		g := s.getGrammar(t)
		for _, resultType := range types {
			for _, o := range g.castsByResultType[resultType] {
				s.tryInnerOp(values, o, x)
			}
		}
		for _, o := range g.unary {
			if slices.Contains(s.sourceKinds, o.def.Kind) {
				s.tryInnerOp(values, o, x)
			}
		}
		for _, otherIndex := range values {
			if otherIndex != index && s.getType(otherIndex) == t {
				s.enumerateInnerOpsOfTwoValues(values, x, operand{index: otherIndex})
			}
		}
		s.enumerateAddresses(index, values, func(o *operation, base, offset operand) {
			s.tryInnerOp(values, o, base, offset)
		})
		s.enumerateInnerOpsWithConstant(values, x)
	}
}

func (s *synthesizer) enumerateInnerOpsOfTwoValues(values []int, x, y operand) {
	g := s.getGrammar(s.getType(x.index))
	for _, o := range g.binary {
		if x.index < y.index || !o.def.Is(ir.Commutative) {
			s.tryInnerOp(values, o, x, y)
		}
	}
	if x.index > y.index {
		return
	}
	for _, o := range g.comparisons {
		s.tryInnerOp(values, o, x, y)
	}
}

// enumerateInnerOpsWithConstant tries the inner ops on x and a constant. They dominate the search time, so most are
// tried only if the source has a related op.
func (s *synthesizer) enumerateInnerOpsWithConstant(values []int, x operand) {
	t := s.getType(x.index)
	g := s.getGrammar(t)
	constants := []uint64{0}
	if t != pointerType {
		constants = deriveConstants(s.source, t)
	} else if s.addressOperations != nil {
		for _, offset := range deriveConstants(s.source, maxIntType) {
			s.tryInnerOp(values, s.addressOperations[0], x, newConstant(offset))
		}
	}
	for _, o := range slices.Concat(g.binary, g.strictComparisons) {
		if !s.hasRelatedOp(o.def.Kind) {
			continue
		}
		for _, constant := range constants {
			isShiftTooLarge := isShift(o.def.Kind) && constant >= uint64(t)
			if allowsConstantAt(o, 1) && !isShiftTooLarge {
				s.tryInnerOp(values, o, x, newConstant(constant))
			}
			if allowsConstantAt(o, 0) && slices.Contains(s.sourceKinds, o.def.Kind) {
				s.tryInnerOp(values, o, newConstant(constant), x)
			}
		}
	}
}

// hasRelatedOp reports whether the source has an op that a rewrite commonly turns into one of the given kind.
func (s *synthesizer) hasRelatedOp(kind ir.OpKind) bool {
	return slices.ContainsFunc(s.sourceKinds, func(sourceKind ir.OpKind) bool {
		switch {
		case kind == ir.Add, kind == ir.And:
			return true
		case kind == ir.Mul:
			return sourceKind == ir.Mul || sourceKind == ir.Shl
		case isMinMax(kind):
			return sourceKind == ir.Select || isMinMax(sourceKind)
		}
		return kind == sourceKind
	})
}

// tryInnerOp tries each replacement whose first created op is o(operands).
func (s *synthesizer) tryInnerOp(values []int, o *operation, operands ...operand) {
	needed, repeated := s.combineDependencies(operands)
	if s.maxCost < maxCreatedOps || repeated&^s.repeatedInputs != 0 || isDivision(o.def.Kind) && s.division == nil {
		return
	}
	s.inner = newOpNode(o, operands...)
	s.hasInner = true
	s.innerVectorCount = 0
	s.dependencies[s.getInnerIndex()] = needed
	s.enumerateRoots(s.getInnerIndex(), values)
}
