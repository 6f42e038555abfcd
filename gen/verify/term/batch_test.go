package term_test

import (
	"testing"

	"github.com/rulegen/rulegen/gen/verify/term"
	"github.com/rulegen/rulegen/gen/verify/term/termtest"
)

func generateMixedTerm(seed int) (*termtest.Generator, *term.Term) {
	g := termtest.New(seed, [][]int{{1, 3}, {32, 64}, {8, 65}, {0}, {0, 0}, {0, 8}, {0, 72}}[seed%7]...)
	if seed%3 == 0 {
		return g, g.RandomBool(3)
	}
	return g, g.RandomInt(g.RandomSort(), 3)
}

func TestBatchEvaluatorMatchesModel(t *testing.T) {
	var batch term.BatchEvaluator
	for seed := range 1000 {
		g, root := generateMixedTerm(seed)
		batch.Load(root)
		var models [term.BatchSize]term.Model
		for row := range models {
			models[row] = g.RandomModel(root)
			for _, v := range batch.Vars {
				batch.Set(v, row, models[row][v])
			}
		}
		batch.EvalAll()
		for row, model := range models {
			if actual, expected := batch.Get(
				root,
				row,
			), model.Eval(
				root,
			); actual.Width() != expected.Width() ||
				!actual.Eq(expected) {
				t.Fatalf("seed %d: %v is %v, expected %v", seed, root, actual, expected)
			}
		}
	}
}

// The builder folds literals of a parametric sort without knowing the width. Instantiation must commute with that.
func TestInstantiationMatchesParametricEvaluation(t *testing.T) {
	for seed := range 3000 {
		g, root := generateMixedTerm(seed)
		model := g.RandomModel(root)
		replacements := map[*term.Term]*term.Term{}
		for _, width := range term.Widths(term.Subterms(root)) {
			replacements[width] = g.Const(model[width])
		}
		instance := g.Substitute(root, replacements)
		if widths := term.Widths(term.Subterms(instance)); widths != nil {
			t.Fatalf("seed %d: %v still has widths %v", seed, instance, widths)
		}
		instanceModel := term.Model{}
		for _, v := range term.Variables(root) {
			instanceModel[replacements[v]] = model[v]
		}
		if actual, expected := instanceModel.Eval(instance), model.Eval(root); !actual.Eq(expected) {
			t.Fatalf("seed %d: %v is %v, expected %v", seed, instance, actual, expected)
		}
	}
}
