package synth

import (
	"math/rand/v2"
	"slices"

	"github.com/rulegen/rulegen/gen/draft/internal/candidate"
	"github.com/rulegen/rulegen/gen/draft/internal/eval"
	"github.com/rulegen/rulegen/gen/draft/internal/expr"
)

// The limits of the search for feasible points, for each machine.
const (
	maxUnknowns       = 3
	maxUnknownValues  = 1 << 12
	feasibleGoalCount = 64
	// maxResultTrials limits the evaluations of the result, and maxPatternRows the rows of the pattern.
	maxResultTrials = 2_500_000
	maxPatternRows  = 3_000_000
)

// unknowns are the constants of a rule's result whose terms are searched for.
type unknowns []candidate.NodeID

// solution has a value for each unknown.
type solution [maxUnknowns]uint8

// feasibleSet holds points for which some values of the unknowns make the rule valid.
type feasibleSet struct {
	data expr.Dataset
	// solutions has those values for each point of data.
	solutions [][]solution
	// density estimates the number of feasible points on the first machine.
	density float64
}

// prepareUnknowns returns a copy of rule in which the unknowns are 0. If there are more than two constants in the
// result, one that equals a constant of the pattern in the example takes that constant's term instead.
func prepareUnknowns(rule *candidate.Rule) (*candidate.Rule, unknowns) {
	rule = rule.Clone()
	matched, created := rule.FilterNumbers(rule.ListMatched()), rule.FilterNumbers(rule.ListCreated())
	var remaining unknowns
	for _, id := range created {
		node := &rule.Nodes[id]
		equal := slices.IndexFunc(matched, func(other candidate.NodeID) bool { return rule.AreEqualNumbers(id, other) })
		if len(created) > 2 && equal >= 0 {
			node.Term = rule.Nodes[matched[equal]].Term
			continue
		}
		node.Term = expr.ListSpecialTerms(node.Class, rule.Sorts[node.Class])[0]
		remaining = append(remaining, id)
	}
	return rule, remaining
}

// findFeasibleSet samples feasible points on up to machineCount machines. It prefers typical points to degenerate ones.
func (s *Search) findFeasibleSet(rule *candidate.Rule, ids unknowns, machineCount int) (set feasibleSet) {
	if len(ids) > maxUnknowns {
		return set
	}
	// The features come from the example, where the facts and the pattern do not depend on the unknowns.
	machines := s.newMachines(rule, machineCount)
	for _, outcome := range []eval.Outcome{eval.Typical, eval.Degenerate} {
		for i, machine := range machines {
			density := s.addFeasiblePoints(&set, machine, ids, outcome)
			if i == 0 && outcome == eval.Typical {
				set.density = density
			}
		}
		if set.data != nil {
			break
		}
	}
	return set
}

// addFeasiblePoints adds a segment of feasible points whose pattern has the outcome, and estimates their total number.
func (s *Search) addFeasiblePoints(
	set *feasibleSet,
	machine *eval.Machine,
	ids unknowns,
	outcome eval.Outcome,
) float64 {
	var values space
	for _, id := range ids {
		values = append(values, machine.Sorts[machine.Rule.Nodes[id].Class])
	}
	if values.countPoints() > maxUnknownValues {
		return 0
	}
	var candidates []solution
	for point := range values.enumeratePoints() {
		candidates = append(candidates, solution(point[:maxUnknowns]))
	}
	symbols, segment := newSpace(machine), expr.Segment{Sorts: machine.Sorts}
	remainingTrials, remainingRows := s.scaleLimit(maxResultTrials), s.scaleLimit(maxPatternRows)
	visitedCount := 0
	for point := range symbols.enumeratePoints() {
		if len(segment.Points) == feasibleGoalCount || remainingTrials < 0 || remainingRows < 0 || s.isCanceled() {
			break
		}
		visitedCount++
		remainingRows -= machine.RowCount
		if machine.ClassifyPattern(point) != outcome {
			continue
		}
		var solutions []solution
		for _, assignment := range candidates {
			for i, id := range ids {
				machine.SetResultConstant(id, assignment[i])
			}
			if machine.IsResultValid() {
				solutions = append(solutions, assignment)
			}
		}
		remainingTrials -= len(candidates)
		if solutions != nil {
			segment.Points = append(segment.Points, *point)
			set.solutions = append(set.solutions, solutions)
		}
	}
	if segment.Points == nil {
		return 0
	}
	set.data = append(set.data, segment)
	return float64(len(segment.Points)) * float64(symbols.countPoints()) / float64(visitedCount)
}

// EstimateFeasibleCount estimates, at the smallest sorts, the number of typical assignments of the symbols of rule for
// which some constants in the result make it valid.
func (s *Search) EstimateFeasibleCount(rule *candidate.Rule) float64 {
	prepared, ids := prepareUnknowns(rule)
	return s.findFeasibleSet(prepared, ids, 1).density
}

// generateProbes returns random points that tell terms apart, for a rule that cannot be evaluated.
func generateProbes(rule *candidate.Rule) (data expr.Dataset) {
	rng := rand.New(rand.NewPCG(4, 4))
	for _, sorts := range listSmallSorts(rule) {
		var symbols space
		for _, symbol := range rule.Symbols {
			symbols = append(symbols, sorts[symbol.Class])
		}
		segment := expr.Segment{Sorts: sorts}
		for range wordSize / 4 {
			segment.Points = append(segment.Points, symbols.generatePoint(rng))
		}
		data = append(data, segment)
	}
	return data
}
