package localsearch_test

import (
	"maps"
	"testing"

	"github.com/rulegen/rulegen/gen/internal/localsearch"
)

type assignment = localsearch.Assignment[string]

func newObjective(callCount *int, isGoal func(assignment) bool) localsearch.Objective[string] {
	variables := []localsearch.Variable[string]{{Key: "a", Size: 6}, {Key: "b", Size: 6}, {Key: "c", Size: 6}}
	return func(values assignment) localsearch.Evaluation[string] {
		*callCount++
		return localsearch.Evaluation[string]{IsGoal: isGoal(values), Variables: variables}
	}
}

func TestFindChangesOnlyNeededVariables(t *testing.T) {
	objective := newObjective(new(0), func(values assignment) bool { return values["a"] == 4 && values["b"] == 2 })
	actual, ok := localsearch.Find(assignment{}, 2000, objective)
	if expected := (assignment{"a": 4, "b": 2}); !ok || !maps.Equal(actual, expected) {
		t.Errorf("got %v, expected %v", actual, expected)
	}
}

func TestFindStopsAtEvaluationLimit(t *testing.T) {
	callCount := 0
	_, ok := localsearch.Find(assignment{}, 100, newObjective(&callCount, func(assignment) bool { return false }))
	if ok || callCount > 102 {
		t.Errorf("ok = %v after %d evaluations", ok, callCount)
	}
}
