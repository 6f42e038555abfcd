package synth

import (
	"cmp"
	"math"
	"math/bits"
	"slices"
)

// The limits and weights of the search for a conjunction.
const (
	maxConjunctionLength = 5
	beamWidth            = 3
	// guardCostWeight is the share of the valid points that one unit of a guard's cost is worth.
	guardCostWeight = 0.009
)

// coverageExponents weigh the valid points that a partial conjunction keeps against the invalid points that it
// rejects. There is one beam search for each, from the most conservative to the most greedy.
var coverageExponents = []float64{40, 6, 1.5}

// conjunction is a list of atoms, with the points at which all hold.
type conjunction struct {
	atoms     []*atom
	positives positiveSet
	negatives []uint64
	cost      int
}

func computeGuardScore(positiveCount, cost int) float64 {
	return float64(positiveCount)/(positiveWordCount*wordSize) - guardCostWeight*float64(cost)
}

func (c *conjunction) getScore() float64 { return computeGuardScore(c.positives.countPoints(), c.cost) }

func (c *conjunction) withAtom(a *atom) *conjunction {
	extended := &conjunction{
		atoms: append(slices.Clone(c.atoms), a), negatives: slices.Clone(c.negatives), cost: c.cost + a.term.Cost,
	}
	for i, word := range a.positives {
		extended.positives[i] = c.positives[i] & word
	}
	for i, word := range a.negatives {
		extended.negatives[i] &= word
	}
	return extended
}

func (c *conjunction) rejectsAllNegatives() bool {
	return !slices.ContainsFunc(c.negatives, func(word uint64) bool { return word != 0 })
}

// countAfter returns the number of valid and of invalid points that c and a together accept. It skips the invalid
// points and returns -1 for them if the score could not exceed minScore.
func (c *conjunction) countAfter(a *atom, minScore float64) (positiveCount, negativeCount int) {
	for i, word := range &a.positives {
		positiveCount += bits.OnesCount64(word & c.positives[i])
	}
	if positiveCount == 0 || computeGuardScore(positiveCount, c.cost+a.term.Cost) <= minScore {
		return positiveCount, -1
	}
	for i, word := range a.negatives {
		negativeCount += bits.OnesCount64(word & c.negatives[i])
	}
	return positiveCount, negativeCount
}

// findConjunction returns the conjunction of atoms that rejects every invalid point and has the best score on the
// valid points in positives, or nil if it finds none that scores above minScore.
func findConjunction(atoms []*atom, positives positiveSet, negativeWordCount int, minScore float64) *conjunction {
	empty := &conjunction{positives: positives, negatives: slices.Repeat([]uint64{math.MaxUint64}, negativeWordCount)}
	search := beamSearch{atoms: atoms, empty: empty, bestScore: minScore}
	for _, exponent := range coverageExponents {
		beam := []*conjunction{empty}
		for range maxConjunctionLength {
			beam = search.extendBeam(beam, exponent)
		}
	}
	return search.best
}

type beamSearch struct {
	atoms       []*atom
	empty, best *conjunction
	bestScore   float64
}

// extendBeam adds one atom to the conjunctions of beam in every way. It records those that are complete, and returns
// the most promising of the others.
func (s *beamSearch) extendBeam(beam []*conjunction, exponent float64) (next []*conjunction) {
	type extension struct {
		parent                       *conjunction
		atom                         *atom
		positiveCount, negativeCount int
		priority                     float64
	}
	var top []extension
	for _, parent := range beam {
		parentNegativeCount := 0
		for _, word := range parent.negatives {
			parentNegativeCount += bits.OnesCount64(word)
		}
		for _, a := range s.atoms {
			positiveCount, negativeCount := parent.countAfter(a, s.bestScore)
			if negativeCount == 0 {
				s.recordSolution(parent.withAtom(a))
			}
			if negativeCount <= 0 || negativeCount == parentNegativeCount {
				continue
			}
			const costWeight = 0.06
			priority := exponent*math.Log(float64(positiveCount)) - math.Log(float64(negativeCount)) -
				costWeight*float64(parent.cost+a.term.Cost)
			if len(top) == beamWidth && priority <= top[beamWidth-1].priority {
				continue
			}
			// Extensions with equal counts are almost always equivalent, so only the best is kept.
			top = append(top, extension{parent, a, positiveCount, negativeCount, priority})
			slices.SortStableFunc(top, func(a, b extension) int { return cmp.Compare(b.priority, a.priority) })
			hasSameCounts := func(e extension) bool {
				return e.positiveCount == positiveCount && e.negativeCount == negativeCount
			}
			first := slices.IndexFunc(top, hasSameCounts)
			top = append(top[:first+1], slices.DeleteFunc(top[first+1:], hasSameCounts)...)
			top = top[:min(beamWidth, len(top))]
		}
	}
	for _, e := range top {
		next = append(next, e.parent.withAtom(e.atom))
	}
	return next
}

// recordSolution removes the redundant atoms of solution, and makes it the best so far.
func (s *beamSearch) recordSolution(solution *conjunction) {
	for skipped := len(solution.atoms) - 2; skipped >= 0; skipped-- {
		shorter := s.empty
		for i, a := range solution.atoms {
			if i != skipped {
				shorter = shorter.withAtom(a)
			}
		}
		if shorter.rejectsAllNegatives() {
			solution = shorter
		}
	}
	s.best, s.bestScore = solution, solution.getScore()
}
