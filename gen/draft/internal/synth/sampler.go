package synth

import (
	"math/rand/v2"
	"slices"

	"github.com/rulegen/rulegen/gen/draft/internal/eval"
	"github.com/rulegen/rulegen/gen/draft/internal/expr"
)

// The limits of sampling, for each machine.
const (
	maxExhaustivePoints = 1 << 16
	// maxExhaustiveRows limits points times rows. The first machine may use ten times as many.
	maxExhaustiveRows = 3_000_000
	randomPointCount  = 2000
	// sweepCount is the number of times that every value of one symbol is tried next to a valid point.
	sweepCount = 24
	// explorationCount is the number of points that are tried inside a guard, to refute it.
	explorationCount = 1200
	// referenceRowCount is the row count above which the other counts are scaled down.
	referenceRowCount = 1000
)

// pool holds the classified points of one machine that satisfy the rule's own guard.
type pool struct {
	*eval.Machine
	space        space
	precondition func(*expr.Point) bool
	points       map[eval.Outcome][]expr.Point
	outcomes     map[expr.Point]eval.Outcome
	// isComplete means that points has every point of the space.
	isComplete bool
}

// sampler classifies points on several machines.
type sampler struct {
	*Search
	pools []*pool
	rng   *rand.Rand
}

// newSampler samples the points of each machine. With stopsAtInvalid it returns after the first invalid point.
func (s *Search) newSampler(machines []*eval.Machine, stopsAtInvalid bool) *sampler {
	sampled := &sampler{Search: s, rng: rand.New(rand.NewPCG(3, 3))}
	for i, machine := range machines {
		p := &pool{
			Machine:      machine,
			space:        newSpace(machine),
			precondition: compileConjunction(machine.Rule.Guard, machine.Sorts),
			points:       map[eval.Outcome][]expr.Point{},
			outcomes:     map[expr.Point]eval.Outcome{},
		}
		rowLimit := s.scaleLimit(maxExhaustiveRows)
		if i == 0 {
			rowLimit *= 10
		}
		pointCount := p.space.countPoints()
		p.isComplete = pointCount == 1 || pointCount <= maxExhaustivePoints && pointCount*machine.RowCount <= rowLimit
		if p.isComplete {
			p.classifyAll(stopsAtInvalid)
		} else {
			sampled.samplePool(p)
		}
		sampled.pools = append(sampled.pools, p)
		if s.isCanceled() || stopsAtInvalid && len(p.points[eval.Invalid]) > 0 {
			break
		}
	}
	return sampled
}

func (p *pool) classifyAll(stopsAtInvalid bool) {
	for point := range p.space.enumeratePoints() {
		if !p.precondition(point) {
			continue
		}
		outcome := p.Classify(point)
		p.points[outcome] = append(p.points[outcome], *point)
		if stopsAtInvalid && outcome == eval.Invalid {
			return
		}
	}
}

// addPoint classifies and stores point, unless it is known. A point outside the precondition counts as vacuous.
func (p *pool) addPoint(point expr.Point) eval.Outcome {
	if !p.precondition(&point) {
		return eval.Vacuous
	}
	outcome, isKnown := p.outcomes[point]
	if !isKnown {
		outcome = p.Classify(&point)
		p.outcomes[point] = outcome
		p.points[outcome] = append(p.points[outcome], point)
	}
	return outcome
}

// listSeeds returns the typical points, or the degenerate ones if there is none.
func (p *pool) listSeeds() []expr.Point {
	if len(p.points[eval.Typical]) > 0 {
		return p.points[eval.Typical]
	}
	return p.points[eval.Degenerate]
}

func (s *sampler) scaleCount(p *pool, count int) int {
	return s.scaleLimit(count * referenceRowCount / max(referenceRowCount, p.RowCount))
}

// samplePool adds random points, points derived from the valid points of earlier pools, and neighbours of valid points.
func (s *sampler) samplePool(p *pool) {
	remaining := s.scaleCount(p, randomPointCount)
	for point := range p.space.enumeratePoints() {
		p.addPoint(*point)
		p.addPoint(p.space.generatePoint(s.rng))
		if len(s.pools) > 0 {
			earlier := s.pools[s.rng.IntN(len(s.pools))]
			if seeds := earlier.listSeeds(); len(seeds) > 0 {
				p.addPoint(p.space.convertPoint(s.rng, earlier.space, seeds[s.rng.IntN(len(seeds))]))
			}
		}
		remaining--
		if remaining <= 0 {
			break
		}
	}
	for range s.scaleCount(p, sweepCount) {
		seeds := p.listSeeds()
		if len(seeds) == 0 {
			return
		}
		point := seeds[s.rng.IntN(len(seeds))]
		p.space.mutatePoint(s.rng, &point)
		// A sweep stops at its first valid point, or else its points would outweigh the others.
		symbol := s.rng.IntN(len(p.space))
		for _, value := range s.rng.Perm(1 << p.space[symbol].Bits) {
			point[symbol] = uint8(value)
			if p.addPoint(point) == eval.Typical {
				break
			}
		}
	}
}

func (s *sampler) countPoints(outcome eval.Outcome) (count int) {
	for _, p := range s.pools {
		count += len(p.points[outcome])
	}
	return count
}

func (s *sampler) countValidPoints() int {
	return s.countPoints(eval.Typical) + s.countPoints(eval.Degenerate)
}

// filterPoints returns up to limit random points of p that have the outcome and satisfy all conditions.
func (s *sampler) filterPoints(p *pool, outcome eval.Outcome, conditions []*expr.Term, limit int) []expr.Point {
	accepts := compileConjunction(conditions, p.Sorts)
	var selected []expr.Point
	matchCount := 0
	for i := range p.points[outcome] {
		point := &p.points[outcome][i]
		if !accepts(point) {
			continue
		}
		matchCount++
		if len(selected) < limit {
			selected = append(selected, *point)
		} else if index := s.rng.IntN(matchCount); index < limit {
			selected[index] = *point
		}
	}
	return selected
}

// wordSize is the number of points in a word of a bit set.
const wordSize = 64

// drawWord is drawPoints for wordSize points.
func (s *sampler) drawWord(outcome eval.Outcome, conditions []*expr.Term) expr.Dataset {
	return s.drawPoints(outcome, conditions, wordSize)
}

// drawPoints returns total points that have the outcome and satisfy all conditions, divided evenly among the pools
// that have any. It repeats points if there are too few, and returns nil if there is none.
func (s *sampler) drawPoints(outcome eval.Outcome, conditions []*expr.Term, total int) (word expr.Dataset) {
	for _, p := range s.pools {
		if points := s.filterPoints(p, outcome, conditions, wordSize); len(points) > 0 {
			s.rng.Shuffle(len(points), func(i, j int) { points[i], points[j] = points[j], points[i] })
			word = append(word, expr.Segment{Sorts: p.Sorts, Points: points})
		}
	}
	for i := range word {
		count := (total + i) / len(word)
		points := word[i].Points
		word[i].Points = slices.Repeat(points, count/len(points)+1)[:count]
	}
	return word
}

// findCounterexamples returns a word of invalid points that satisfy guard, or nil if it finds none.
func (s *sampler) findCounterexamples(guard []*expr.Term) expr.Dataset {
	if word := s.drawWord(eval.Invalid, guard); word != nil {
		return word
	}
	for _, p := range s.pools {
		if !p.isComplete {
			s.exploreGuard(p, guard)
		}
	}
	return s.drawWord(eval.Invalid, guard)
}

// exploreGuard classifies the points of a random walk inside guard. After a step that leaves guard, it searches the
// values of one symbol for a point that satisfies it again.
func (s *sampler) exploreGuard(p *pool, guard []*expr.Term) {
	accepts := compileConjunction(guard, p.Sorts)
	seeds := s.filterPoints(p, eval.Typical, guard, wordSize)
	seeds = append(seeds, s.filterPoints(p, eval.Degenerate, guard, wordSize)...)
	for range s.scaleCount(p, explorationCount) {
		var point expr.Point
		if len(seeds) == 0 || s.rng.IntN(4) == 0 {
			point = p.space.generatePoint(s.rng)
		} else {
			point = seeds[s.rng.IntN(len(seeds))]
			p.space.mutatePoint(s.rng, &point)
		}
		symbol := s.rng.IntN(len(p.space))
		valueCount := 1 << p.space[symbol].Bits
		for i := 0; i < valueCount && !accepts(&point); i++ {
			point[symbol] = uint8((int(point[symbol]) + 1) % valueCount)
		}
		if !accepts(&point) {
			continue
		}
		if outcome := p.addPoint(point); outcome == eval.Typical || outcome == eval.Degenerate {
			seeds = append(seeds, point)
		}
	}
}

// Coverage says how many of the assignments of the symbols at which a rule is valid its guard accepts. Assignments at
// which the pattern is always poison or undefined are not counted.
type Coverage struct {
	Accepted, Valid int
	// AcceptedTypical and ValidTypical count only the assignments that are [eval.Typical].
	AcceptedTypical, ValidTypical int
	// Sorts are the sorts at which the assignments were counted. IsExact is false if they were sampled.
	Sorts   []expr.Sort
	IsExact bool
}

// measureCoverage counts on the complete pool with the most valid points, or else on the first pool that has any.
func (s *sampler) measureCoverage(guard []*expr.Term) (best Coverage) {
	for _, p := range s.pools {
		valid := slices.Concat(p.points[eval.Typical], p.points[eval.Degenerate])
		coverage := Coverage{
			Valid:        len(valid),
			ValidTypical: len(p.points[eval.Typical]),
			IsExact:      p.isComplete && p.IsExhaustive,
		}
		if best.Valid > 0 && (!coverage.IsExact || coverage.Valid <= best.Valid) {
			continue
		}
		accepts := compileConjunction(guard, p.Sorts)
		for i := range valid {
			if !accepts(&valid[i]) {
				continue
			}
			coverage.Accepted++
			if i < coverage.ValidTypical {
				coverage.AcceptedTypical++
			}
		}
		for _, sort := range p.space {
			if !slices.Contains(coverage.Sorts, sort) {
				coverage.Sorts = append(coverage.Sorts, sort)
			}
		}
		best = coverage
	}
	return best
}
