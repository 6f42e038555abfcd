//go:build llvm

package smt

import (
	"testing"
	"time"

	"github.com/rulegen/rulegen/gen/verify/term"
	"github.com/rulegen/rulegen/gen/verify/term/termtest"
)

// Every lemma must hold for real values, so pinning a term and its variables to them must stay satisfiable.
func TestIntegerEncodingKeepsEveryModel(t *testing.T) {
	solver := Solver{Path: "z3"}
	defer solver.Close()
	satCount := 0
	const queryCount = 120
	for seed := range queryCount {
		g := termtest.New(seed, [][]int{{0}, {0, 0}, {0}, {2, 3}, {0, 5}}[seed%5]...)
		root := g.RandomInt(g.RandomSort(), 2)
		if seed%3 == 0 {
			root = g.RandomBool(2)
		}
		model := g.RandomModel(root)
		for _, width := range term.Widths(term.Subterms(root)) {
			model[width] = width.Sort.Num(1 + g.IntN(4))
		}
		query := g.Bool(true)
		for _, u := range term.Subterms(root) {
			query = g.And(query, g.EqualsValue(u, model), g.EqualsValue(g.IsNegative(u), model))
		}
		result, err := solver.SolveOverIntegers(t.Context(), query, 200*time.Millisecond)
		if err != nil || result.Status == term.Unsat {
			t.Fatalf("seed %d: the encoding of %v excludes its model %v; error %v", seed, root, model, err)
		}
		if result.Status == term.Sat {
			satCount++
		}
	}
	if satCount < queryCount*3/4 {
		t.Errorf("only %d queries were decided", satCount)
	}
}
