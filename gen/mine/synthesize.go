package mine

import (
	"math/bits"
	"slices"

	"github.com/rulegen/rulegen/ir"
)

// The numbers of test vectors that are attempted. A candidate meets more of them only while it passes.
const (
	initialAttemptCount = 96
	searchAttemptCount  = 800
	// confirmAttemptCount applies once to each rewrite that is about to be generalized.
	confirmAttemptCount = 8000
	// prefixLength is the number of vectors that every candidate is tested on.
	prefixLength = 12
)

// synthesizer searches for a cheaper replacement of a fragment. It is not safe for concurrent use.
type synthesizer struct {
	vectorGenerator
	operations *operationTable
	grammars   map[valueType]*grammar

	rootIndex int
	rootType  valueType
	// dependencies has the source nodes that each node needs. It includes the first created op.
	dependencies [maxNodes]nodeSet
	// requiredInputs affect the root's value. repeatedInputs may be read twice, since the source does so too.
	inputSet, requiredInputs, repeatedInputs nodeSet
	removableOps                             nodeSet
	// sourceKinds has the kind of each source op.
	sourceKinds []ir.OpKind
	// division is a removable division or remainder, or nil. Without one, a replacement may not create one.
	division          *node
	addressOperations []*operation

	// inner is the first of two created ops, if hasInner. It is evaluated in innerVectorCount vectors.
	inner            node
	hasInner         bool
	innerVectorCount int

	// maxCost is the highest acceptable count of created ops and of removable ops that remain in use.
	maxCost int
	best    *rewrite
}

func newSynthesizer(table *ir.Table) *synthesizer {
	return &synthesizer{operations: newOperationTable(table), grammars: map[valueType]*grammar{}}
}

// findRewrite returns the cheapest replacement of source that passes the tests and has fewer ops, or nil.
func (s *synthesizer) findRewrite(source *fragment) *rewrite {
	if !s.prepareSearch(source) {
		return nil
	}
	var values []int
	for index := range s.rootIndex {
		values = append(values, index)
	}
	s.tryValue(newConstant(s.vectors[0].values[s.rootIndex]))
	for _, index := range values {
		if source.nodes[index].typ == s.rootType {
			s.tryValue(operand{index: index})
		}
	}
	for _, index := range values {
		s.enumerateRoots(index, values)
	}
	// A removable op that two created ops reuse is an input of a smaller fragment, which has its own search.
	s.enumerateInnerOps(slices.DeleteFunc(values, s.removableOps.contains))
	return s.best
}

// prepareSearch analyzes source and generates the first vectors. It returns false if too few are valid.
func (s *synthesizer) prepareSearch(source *fragment) bool {
	s.resetVectors(source)
	s.generateVectors(initialAttemptCount)
	if len(s.vectors) < prefixLength {
		s.generateVectors(searchAttemptCount)
	}
	if len(s.vectors) < prefixLength {
		return false
	}
	s.interleavePaths()
	s.rootIndex = source.getRootIndex()
	s.rootType = source.nodes[s.rootIndex].typ
	s.dependencies = source.listDependencies()
	s.removableOps = source.findRemovableOps()
	s.maxCost = bits.OnesCount16(uint16(s.removableOps)) - 1
	s.best = nil
	s.hasInner = false
	s.division = nil
	s.sourceKinds = s.sourceKinds[:0]
	s.inputSet, s.repeatedInputs = 0, 0
	for _, input := range s.inputs {
		s.inputSet |= 1 << input
	}
	for _, index := range s.ops {
		n := &source.nodes[index]
		s.sourceKinds = append(s.sourceKinds, n.operation.def.Kind)
		if isDivision(n.operation.def.Kind) && s.removableOps.contains(index) {
			s.division = n
		}
		_, repeated := s.combineDependencies(n.getOperands())
		s.repeatedInputs |= repeated
	}
	s.addressOperations = s.listAddressOperations()
	s.requiredInputs = 0
	for _, input := range s.inputs {
		if s.maxCost > 0 && s.affectsRoot(input) {
			s.requiredInputs |= 1 << input
		}
	}
	return true
}

// affectsRoot reports whether a change of input alone was seen to change the root.
func (s *synthesizer) affectsRoot(input int) bool {
	for i := range s.vectors {
		vector := s.vectors[i]
		vector.values[input] = s.vectors[(i+1)%len(s.vectors)].values[input]
		if s.evaluateSource(&vector) && vector.values[s.rootIndex] != s.vectors[i].values[s.rootIndex] {
			return true
		}
	}
	return false
}

// combineDependencies returns the nodes that any of operands needs, and the inputs that several of them need.
func (s *synthesizer) combineDependencies(operands []operand) (needed, repeated nodeSet) {
	for _, o := range operands {
		if !o.isConstant() {
			repeated |= needed & s.dependencies[o.index] & s.inputSet
			needed |= s.dependencies[o.index]
		}
	}
	return needed, repeated
}

// computeCost returns the cost of a replacement with createdCount ops that needs the given source nodes.
func (s *synthesizer) computeCost(createdCount int, needed nodeSet) int {
	return createdCount + bits.OnesCount16(uint16(needed&s.removableOps))
}

func (s *synthesizer) getInnerIndex() int { return s.rootIndex + 1 }

func (s *synthesizer) getType(index int) valueType {
	if index == s.getInnerIndex() {
		return s.inner.typ
	}
	return s.source.nodes[index].typ
}

// tryValue makes result the best replacement if it is cheap enough and equals the root.
func (s *synthesizer) tryValue(result operand) {
	needed, _ := s.combineDependencies([]operand{result})
	cost := s.computeCost(0, needed)
	if cost > s.maxCost || s.rootType == pointerType && result.isConstant() && result.constant != 0 {
		return
	}
	for _, attemptLimit := range []int{0, searchAttemptCount} {
		s.generateVectors(attemptLimit)
		for i := range s.vectors {
			if !s.vectors[i].equalsRoot(result, s.rootIndex) {
				return
			}
		}
	}
	s.acceptRewrite(&rewrite{source: s.source, result: result}, cost)
}

// acceptRewrite makes r, whose value has passed the tests, the best replacement unless it points into another object.
func (s *synthesizer) acceptRewrite(r *rewrite, cost int) {
	if preservesProvenance(r, s.vectors) {
		s.best = r
		s.maxCost = cost - 1
	}
}

func (v *testVector) equalsRoot(result operand, rootIndex int) bool {
	return v.getValue(result) == v.values[rootIndex] && !v.isPoison(result)
}

// isViable reports whether a last created op with these operands is cheap enough and reads the right inputs. An
// input that is read more often than in the source could be undef.
func (s *synthesizer) isViable(operands ...operand) bool {
	needed, repeated := s.combineDependencies(operands)
	return s.requiredInputs&^needed == 0 && repeated&^s.repeatedInputs == 0 &&
		s.computeCost(s.countCreatedOps(), needed) <= s.maxCost
}

func (s *synthesizer) countCreatedOps() int {
	if s.hasInner {
		return 2
	}
	return 1
}

// tryRoot makes o(operands) the best replacement if it passes the tests. It solves for the constant operands.
func (s *synthesizer) tryRoot(o *operation, operands ...operand) {
	if isDivision(o.def.Kind) && s.division == nil {
		return
	}
	root := newOpNode(o, operands...)
	if !s.testRoot(&root, prefixLength) || !s.testRoot(&root, min(len(s.vectors), initialAttemptCount)) {
		return
	}
	s.generateVectors(searchAttemptCount)
	if !s.testRoot(&root, len(s.vectors)) || !s.isViable(operands...) {
		return
	}
	r := &rewrite{source: s.source}
	if s.hasInner {
		r.created = append(r.created, s.inner)
	}
	r.created = append(r.created, root)
	r.result = operand{index: s.rootIndex + len(r.created)}
	needed, _ := s.combineDependencies(operands)
	s.acceptRewrite(r, s.computeCost(len(r.created), needed))
}

// testRoot sets the constant operands of root, and reports whether it equals the source in vectorCount vectors.
func (s *synthesizer) testRoot(root *node, vectorCount int) bool {
	const resultIndex = maxNodes - 1
	for position, o := range root.getOperands() {
		if !o.isConstant() {
			continue
		}
		if !s.evaluateInner(vectorCount) {
			return false
		}
		constant, isSolved := solveConstant(root, position, s.rootIndex, s.vectors[:vectorCount])
		if isDivision(root.operation.def.Kind) {
			constant, isSolved = s.division.operands[1].constant, s.division.operands[1].isConstant()
		}
		t := root.operation.getOperandType(position)
		if !isSolved || t == pointerType && constant != 0 {
			return false
		}
		root.operands[position].constant = constant & t.getMask()
	}
	for i := range vectorCount {
		vector := &s.vectors[i]
		if !s.evaluateInner(i + 1) {
			return false
		}
		if !s.evaluateNode(root, vector, resultIndex) || !vector.equalsRoot(operand{index: resultIndex}, s.rootIndex) {
			// A vector that refutes one candidate tends to refute the next, so it moves toward the front.
			front := min(i/2, prefixLength-1)
			s.vectors[front], s.vectors[i] = s.vectors[i], s.vectors[front]
			return false
		}
	}
	return true
}

// evaluateInner evaluates s.inner in the first vectorCount vectors. It returns false on undefined behavior.
func (s *synthesizer) evaluateInner(vectorCount int) bool {
	for ; s.hasInner && s.innerVectorCount < vectorCount; s.innerVectorCount++ {
		if !s.evaluateNode(&s.inner, &s.vectors[s.innerVectorCount], s.getInnerIndex()) {
			return false
		}
	}
	return true
}

// testRewrite reports whether r passes the valid ones of attemptCount test vectors.
func (s *synthesizer) testRewrite(r *rewrite, attemptCount int) bool {
	s.resetVectors(r.source)
	testedCount := 0
	for _, attemptLimit := range []int{initialAttemptCount, attemptCount} {
		s.generateVectors(attemptLimit)
		for ; testedCount < len(s.vectors); testedCount++ {
			vector := &s.vectors[testedCount]
			for i := range r.created {
				if !s.evaluateNode(&r.created[i], vector, len(r.source.nodes)+i) {
					return false
				}
			}
			if !vector.equalsRoot(r.result, r.source.getRootIndex()) {
				return false
			}
		}
	}
	return testedCount >= prefixLength && preservesProvenance(r, s.vectors)
}
