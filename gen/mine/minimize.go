package mine

import (
	"slices"
)

// findMinimalRewrite returns a rewrite of source that needs all of its ops and facts, or nil. If a part of source has a
// rewrite too, it returns nil, because that part is another fragment with at least as many locations.
func (s *synthesizer) findMinimalRewrite(source *fragment) *rewrite {
	r := s.findRewrite(source)
	if r == nil {
		return nil
	}
	s.weakenFacts(r)
	for index := range source.getRootIndex() {
		if source.nodes[index].isInput() {
			continue
		}
		if s.findRewrite(sliceFragment(r.source, index, constantIndex)) != nil {
			return nil
		}
		if s.findRewrite(sliceFragment(r.source, source.getRootIndex(), index)) != nil {
			return nil
		}
	}
	return r
}

// weakenFacts removes or weakens each fact of r while r passes the tests. Earlier facts are removed first, which
// prefers a relation between inputs to their bounds.
func (s *synthesizer) weakenFacts(r *rewrite) {
	tryFacts := func(facts []fact) bool {
		weakened := *r
		weakened.source = &fragment{nodes: r.source.nodes, facts: facts}
		if !s.testRewrite(&weakened, searchAttemptCount) {
			return false
		}
		*r = weakened
		return true
	}
	if len(r.source.facts) == 0 || tryFacts(nil) {
		return
	}
	for i := 0; i < len(r.source.facts); {
		facts := r.source.facts
		if tryFacts(slices.Concat(facts[:i], facts[i+1:])) {
			continue
		}
		for _, weaker := range facts[i].listWeakerFacts(r.source.nodes[facts[i].input].typ) {
			if tryFacts(slices.Concat(facts[:i], []fact{weaker}, facts[i+1:])) {
				break
			}
		}
		i++
	}
}

// sliceFragment returns the part of f that computes the node at rootIndex. The op at cutIndex, if there is one,
// becomes an input.
func sliceFragment(f *fragment, rootIndex, cutIndex int) *fragment {
	cut := fragment{nodes: slices.Clone(f.nodes)}
	if cutIndex >= 0 {
		cut.nodes[cutIndex] = node{typ: f.nodes[cutIndex].typ}
	}
	kept := cut.listDependencies()[rootIndex]
	for i := range f.nodes {
		if kept.contains(i) && i != cutIndex {
			continue
		}
		for _, o := range f.nodes[i].getOperands() {
			if !o.isConstant() && !cut.nodes[o.index].isInput() {
				cut.nodes[o.index].isShared = true
			}
		}
	}
	cut.nodes[rootIndex].isShared = false
	var newIndices [maxNodes]int
	renumberOperand := func(o *operand) {
		if !o.isConstant() {
			o.index = newIndices[o.index]
		}
	}
	slice := &fragment{}
	for i, n := range cut.nodes {
		if kept.contains(i) {
			for position := range n.getOperands() {
				renumberOperand(&n.operands[position])
			}
			newIndices[i] = len(slice.nodes)
			slice.nodes = append(slice.nodes, n)
		}
	}
	for _, known := range f.facts {
		if kept.contains(known.input) && (known.other.isConstant() || kept.contains(known.other.index)) {
			known.input = newIndices[known.input]
			renumberOperand(&known.other)
			slice.facts = append(slice.facts, known)
		}
	}
	return slice
}
