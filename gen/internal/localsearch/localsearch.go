// Package localsearch finds an assignment of small integer variables that satisfies a goal. It combines coordinate
// ascent with random sampling. It is deterministic, and prefers low values.
package localsearch

import (
	"maps"
	"math/rand/v2"
	"slices"
)

// Assignment maps variables to values. The objective chooses the value of an absent variable.
type Assignment[K comparable] map[K]int

// With returns a copy of a in which key has value.
func (a Assignment[K]) With(key K, value int) Assignment[K] {
	copied := make(Assignment[K], len(a)+1)
	maps.Copy(copied, a)
	copied[key] = value
	return copied
}

// Variable ranges from 0 to Size-1.
type Variable[K comparable] struct {
	Key  K
	Size int
	// Tier orders a sweep: all values of the variables of one tier are tried before those of the next.
	Tier int
}

// Evaluation is the value of the objective at one assignment.
type Evaluation[K comparable] struct {
	IsGoal bool
	// Score is greater for an assignment that is closer to the goal.
	Score int
	// Variables are those that may raise the score. They need to be valid only until the next evaluation.
	Variables []Variable[K]
}

// Objective evaluates an assignment, which it must not retain.
type Objective[K comparable] func(Assignment[K]) Evaluation[K]

const (
	samplesPerRound = 200
	// FrequentValueCount is the number of lowest values of a variable from which most random samples are drawn.
	FrequentValueCount = 24
)

type searcher[K comparable] struct {
	objective            Objective[K]
	remainingEvaluations int
	rng                  *rand.Rand
	current              Assignment[K]
	evaluation           Evaluation[K]
	// changed lists the variables that may differ from the start, in order of their first change.
	changed []K
}

// Find searches from start, with about maxEvaluations calls of objective. The result differs from start only in
// variables that cannot be reset one at a time.
func Find[K comparable](start Assignment[K], maxEvaluations int, objective Objective[K]) (Assignment[K], bool) {
	s := &searcher[K]{
		objective:            objective,
		remainingEvaluations: maxEvaluations,
		rng:                  rand.New(rand.NewPCG(1, 2)),
	}
	s.acceptCandidate(start, objective(start))
	for !s.evaluation.IsGoal {
		if s.remainingEvaluations <= 0 || len(s.evaluation.Variables) == 0 {
			return nil, false
		}
		if !s.sweepVariables() && !s.sampleNeighbors() {
			s.escapeLocalMaximum()
		}
	}
	s.resetUnneededChanges(start)
	return s.current, true
}

func (s *searcher[K]) evaluateCandidate(candidate Assignment[K]) Evaluation[K] {
	s.remainingEvaluations--
	return s.objective(candidate)
}

func (s *searcher[K]) acceptCandidate(candidate Assignment[K], evaluation Evaluation[K]) {
	for _, v := range s.evaluation.Variables {
		if !slices.Contains(s.changed, v.Key) {
			s.changed = append(s.changed, v.Key)
		}
	}
	s.current, s.evaluation = candidate, evaluation
	s.evaluation.Variables = slices.Clone(evaluation.Variables)
}

func (s *searcher[K]) isImprovement(evaluation Evaluation[K]) bool {
	return evaluation.IsGoal || evaluation.Score > s.evaluation.Score
}

// sweepVariables accepts the first change of a single variable that improves the score, and reports whether one does.
func (s *searcher[K]) sweepVariables() bool {
	variables := s.evaluation.Variables
	var tiers []int
	maxSize := 0
	for _, v := range variables {
		tiers = append(tiers, v.Tier)
		maxSize = max(maxSize, v.Size)
	}
	slices.Sort(tiers)
	for _, tier := range slices.Compact(tiers) {
		for value := range maxSize {
			for _, v := range variables {
				if v.Tier != tier || value >= v.Size || s.remainingEvaluations <= 0 {
					continue
				}
				candidate := s.current.With(v.Key, value)
				evaluation := s.evaluateCandidate(candidate)
				if s.isImprovement(evaluation) {
					s.acceptCandidate(candidate, evaluation)
					return true
				}
			}
		}
	}
	return false
}

// sampleNeighbors accepts the first random neighbor that improves the score, and reports whether one does.
func (s *searcher[K]) sampleNeighbors() bool {
	for range min(samplesPerRound, s.remainingEvaluations) {
		candidate := s.drawNeighbor()
		evaluation := s.evaluateCandidate(candidate)
		if s.isImprovement(evaluation) {
			s.acceptCandidate(candidate, evaluation)
			return true
		}
	}
	return false
}

// escapeLocalMaximum accepts a random neighbor whatever its score.
func (s *searcher[K]) escapeLocalMaximum() {
	candidate := s.drawNeighbor()
	s.acceptCandidate(candidate, s.evaluateCandidate(candidate))
}

// drawNeighbor returns the current assignment with random values for up to four variables.
func (s *searcher[K]) drawNeighbor() Assignment[K] {
	variables := s.evaluation.Variables
	neighbor := Assignment[K]{}
	maps.Copy(neighbor, s.current)
	for range 2 + s.rng.IntN(3) {
		v := variables[s.rng.IntN(len(variables))]
		limit := v.Size
		if s.rng.IntN(8) > 0 {
			limit = min(limit, FrequentValueCount)
		}
		neighbor[v.Key] = s.rng.IntN(limit)
	}
	return neighbor
}

// resetUnneededChanges restores each variable to its state in start if the goal then still holds.
func (s *searcher[K]) resetUnneededChanges(start Assignment[K]) {
	for _, key := range s.changed {
		value, isSet := s.current[key]
		startValue, wasSet := start[key]
		if value == startValue && isSet == wasSet {
			continue
		}
		candidate := s.current.With(key, startValue)
		if !wasSet {
			delete(candidate, key)
		}
		if s.objective(candidate).IsGoal {
			s.current = candidate
		}
	}
}
