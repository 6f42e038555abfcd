package search

import (
	"testing"

	"github.com/rulegen/rulegen/gen/verify/term"
	"github.com/rulegen/rulegen/gen/verify/term/termtest"
)

func TestSpaceIsEmptyIfAndOnlyIfTheQueryHasNoModel(t *testing.T) {
	var s Searcher
	const queryCount = 600
	emptyCount := 0
	for seed := range queryCount {
		g := termtest.New(seed, 4)
		query := g.And(g.RandomBool(3), g.RandomBool(3), g.RandomBool(2), g.RandomBool(1))
		expected := s.FindModel(query, g.Bool(true), 1<<30).Model == nil
		if actual := s.BuildSpace(g.Builder, query).IsEmpty(t.Context()); actual != expected {
			t.Fatalf("seed %d: IsEmpty is %v, expected %v", seed, actual, expected)
		}
		if expected {
			emptyCount++
		}
	}
	if emptyCount < queryCount/10 || emptyCount > queryCount*9/10 {
		t.Errorf("unbalanced queries: %d of %d are empty", emptyCount, queryCount)
	}
}

func TestEveryAssignmentOfASpaceIsEvaluated(t *testing.T) {
	var s Searcher
	for range 100 {
		var b term.Builder
		query := b.Bool(true)
		for _, width := range []int{1, 1, 1, 1, 1, 1, 1, 3, 5, 6} {
			v := b.Var(term.Int(width))
			// This holds for one value, in a form that neither defines the variable nor restricts its domain.
			isSolution := b.EqInt(b.Apply(term.Xor, v, b.Const(s.Bits(width))), 0)
			query = b.Ite(isSolution, query, b.Apply(term.Xor, query, query))
		}
		if s.BuildSpace(&b, query).IsEmpty(t.Context()) {
			t.Fatal("the only model was missed")
		}
	}
}
