// Package search looks for models of a term by evaluation, without a solver.
//
// A small assignment space is enumerated. A larger one is sampled at boundary and random values, and each sample is
// then improved by propagation-based local search: toward the premise while that is false, then toward the goal.
package search

import (
	"math/bits"

	"github.com/rulegen/rulegen/gen/verify/term"
	"github.com/rulegen/rulegen/ir"
)

// Result is the outcome of [Searcher.FindModel].
type Result struct {
	// Model satisfies the premise and the goal, or is nil.
	Model term.Model
	// Trials counts the assignments that satisfied the premise.
	Trials int
	// Widths has, for the width term of each parametric sort, bit w - 1 set if some trial had width w.
	Widths map[*term.Term]uint64
	// FirstTrial is the first assignment that satisfied the premise, if there are parametric sorts.
	FirstTrial term.Model
	// Spent is the part of the budget that was used.
	Spent int
}

// Searcher holds the seeded random state and the buffers of one goroutine's searches.
type Searcher struct {
	Random
	// Start, unless it is nil, is the assignment from which half the rows of a local search begin.
	Start term.Model

	batch term.BatchEvaluator
	// termsOfSameSort has, for each of batch.Vars, the loaded terms of its sort.
	termsOfSameSort [][]*term.Term
	premiseClauses  []*term.Term
	widths          []*term.Term
	result          Result
}

// The nominal nanoseconds needed to choose the next assignment of a row.
const (
	enumerationCostPerVar = 4
	localSearchCost       = 220
)

// FindModel looks for an assignment that satisfies premise and goal. budget is in nominal nanoseconds, so the
// assignments tried do not depend on the machine. If there are parametric sorts, premise must keep their widths in
// range.
func (s *Searcher) FindModel(premise, goal *term.Term, budget int) Result {
	if premise.Is(0) {
		return Result{}
	}
	s.batch.Load(premise, goal)
	s.result = Result{}
	s.widths = term.Widths(s.batch.Terms)
	if s.widths != nil {
		s.result.Widths = map[*term.Term]uint64{}
	}
	bitCount := 0
	for _, v := range s.batch.Vars {
		bitCount += v.Bits
	}
	rowCost := s.batch.Cost + enumerationCostPerVar*len(s.batch.Vars) + 1
	// Enumeration is complete, so it may take twice the budget.
	if bitCount < 30 && (rowCost<<bitCount <= 2*budget || 1<<bitCount <= term.BatchSize) {
		s.enumerateAssignments(premise, goal, 1<<bitCount)
		s.result.Spent = rowCost * max(1<<bitCount, term.BatchSize)
	} else {
		s.sampleAssignments(premise, goal, budget)
	}
	return s.result
}

// recordTrial adds an evaluated row to the result if it satisfies premise, and reports whether it does.
func (s *Searcher) recordTrial(premise, goal *term.Term, row int) bool {
	if !s.batch.Holds(premise, row) {
		return false
	}
	if s.result.Trials == 0 && s.widths != nil {
		s.result.FirstTrial = s.batch.Model(row)
	}
	s.result.Trials++
	for _, width := range s.widths {
		s.result.Widths[width] |= 1 << (s.batch.Column(width)[row] - 1)
	}
	if s.result.Model == nil && s.batch.Holds(goal, row) {
		s.result.Model = s.batch.Model(row)
	}
	return true
}

func (s *Searcher) enumerateAssignments(premise, goal *term.Term, count int) {
	for first := 0; first < count && s.result.Model == nil; first += term.BatchSize {
		shift := 0
		for _, v := range s.batch.Vars {
			// A variable that takes its value from the high bits of the counter keeps it for many batches.
			if first == 0 || (first^(first-1))>>shift != 0 {
				s.batch.SetCounter(v, first, shift)
			}
			shift += v.Bits
		}
		s.batch.EvalAll()
		for row := range min(term.BatchSize, count) {
			s.recordTrial(premise, goal, row)
		}
	}
}

func (s *Searcher) sampleAssignments(premise, goal *term.Term, budget int) {
	s.prepareLocalSearch(premise)
	for row := range term.BatchSize {
		s.randomizeRow(row)
	}
	for i := 0; i < len(s.batch.Vars) && s.Start != nil; i++ {
		v := s.batch.Vars[i]
		value := s.Start.Eval(v)
		for row := range term.BatchSize / 2 {
			s.batch.Set(v, row, value)
		}
	}
	for row := term.BatchSize / 16; row < term.BatchSize/2 && s.Start != nil && s.widths != nil; row++ {
		s.changeWidth(row)
	}
	roundCost := term.BatchSize * (s.batch.Cost + localSearchCost)
	if s.batch.Terms[len(s.batch.Terms)-1].Bits > 64 || len(s.batch.Vars) > 0 && s.batch.Vars[0].Bits > 64 {
		roundCost += term.BatchSize * 8 * localSearchCost
	}
	// Local search needs a few rounds to make progress, even if they exceed the budget.
	for round := 0; s.result.Model == nil && (s.result.Spent < budget || round < 3); round++ {
		s.result.Spent += roundCost
		s.batch.EvalAll()
		feasibleRow := -1
		for row := range term.BatchSize {
			if s.recordTrial(premise, goal, row) && (feasibleRow < 0 || s.OneIn(4)) {
				feasibleRow = row
			}
		}
		for i := range term.BatchSize {
			// feasibleRow is updated last, because other rows may copy it.
			s.updateRow(premise, goal, (feasibleRow+1+i)%term.BatchSize, feasibleRow)
		}
	}
}

// prepareLocalSearch sets premiseClauses and termsOfSameSort.
func (s *Searcher) prepareLocalSearch(premise *term.Term) {
	s.premiseClauses = term.Clauses(premise)
	bySort := map[term.Sort][]*term.Term{}
	for _, t := range s.batch.Terms {
		if t.Bits > 1 {
			bySort[t.Sort] = append(bySort[t.Sort], t)
		}
	}
	s.termsOfSameSort = s.termsOfSameSort[:0]
	for _, v := range s.batch.Vars {
		s.termsOfSameSort = append(s.termsOfSameSort, bySort[v.Sort])
	}
}

// updateRow makes one local-search move in row. feasibleRow satisfies premise, or is -1.
func (s *Searcher) updateRow(premise, goal *term.Term, row, feasibleRow int) {
	isFeasible := s.batch.Holds(premise, row)
	choice := s.IntN(32)
	switch {
	case choice < 1 || isFeasible && choice < 3:
		s.randomizeRow(row)
	case isFeasible && choice < 8 && s.widths != nil:
		s.changeWidth(row)
	case isFeasible && (choice < 14 || goal.IsConst()):
		s.mutateVariable(row)
	case isFeasible:
		s.propagateTarget(goal, ir.Bool(true), row)
	case choice < 4 && feasibleRow >= 0:
		for _, v := range s.batch.Vars {
			s.batch.Set(v, row, s.batch.Get(v, feasibleRow))
		}
		s.mutateVariable(row)
	default:
		first := s.IntN(len(s.premiseClauses))
		for i := range s.premiseClauses {
			if clause := s.premiseClauses[(first+i)%len(s.premiseClauses)]; !s.batch.Holds(clause, row) {
				s.propagateTarget(clause, ir.Bool(true), row)
				return
			}
		}
	}
}

// sampleWidth returns a random value for the width variable v. It prefers those that no trial has had.
func (s *Searcher) sampleWidth(v *term.Term) ir.Num {
	index := s.IntN(term.MaxParametricWidth)
	if uncovered := ^s.result.Widths[v]; uncovered != 0 && !s.OneIn(4) {
		index = (index + bits.TrailingZeros64(bits.RotateLeft64(uncovered, -index))) % term.MaxParametricWidth
	} else if s.OneIn(3) {
		index %= 6 // most errors are easier to find at a small width
	}
	return v.Sort.Num(index + 1)
}

// changeWidth resamples one width variable in row. It sign-extends the variables, which keeps many guards true.
func (s *Searcher) changeWidth(row int) {
	width := s.widths[s.IntN(len(s.widths))]
	if width.Op != term.Var {
		s.randomizeRow(row)
		return
	}
	for _, v := range s.batch.Vars {
		if v.Width == width {
			s.batch.Set(v, row, s.batch.Get(v, row).SExtOrTrunc(term.MaxParametricWidth))
		}
	}
	s.batch.Set(width, row, s.sampleWidth(width))
}

// randomizeRow resamples every variable in row. Some are derived from an earlier one, like the lanes of a splat.
func (s *Searcher) randomizeRow(row int) {
	isCorrelated := s.OneIn(4)
	for i, v := range s.batch.Vars {
		earlier := s.batch.Vars[s.IntN(i+1)]
		switch {
		case v.Rare:
			s.batch.Set(v, row, ir.Bool(s.OneIn(12)))
		case v.IsWidth():
			s.batch.Set(v, row, s.sampleWidth(v))
		case earlier != v && earlier.Sort == v.Sort && v.Bits > 1 && (isCorrelated || s.OneIn(6)):
			s.batch.Set(v, row, s.sampleRelated(s.batch.Get(earlier, row)))
		default:
			s.batch.Set(v, row, s.SampleValue(s.batch.SortAt(v, row)))
		}
	}
}

// mutateVariable changes one variable in row, often to a value derived from that of another term.
func (s *Searcher) mutateVariable(row int) {
	index := s.IntN(len(s.batch.Vars))
	if s.batch.Vars[index].Bits == 1 {
		index = s.IntN(len(s.batch.Vars))
	}
	v, candidates := s.batch.Vars[index], s.termsOfSameSort[index]
	switch {
	case v.Rare:
		s.batch.Set(v, row, ir.Bool(s.OneIn(4)))
	case v.Bits == 1:
		s.batch.Set(v, row, s.batch.Get(v, row).Not())
	case v.IsWidth():
		s.batch.Set(v, row, s.sampleWidth(v))
	case s.OneIn(2):
		s.batch.Set(v, row, s.SampleValue(s.batch.SortAt(v, row)))
	default:
		s.batch.Set(v, row, s.sampleRelated(s.batch.Get(candidates[s.IntN(len(candidates))], row)))
	}
}
