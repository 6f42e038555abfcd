package search

import (
	"testing"

	"github.com/rulegen/rulegen/gen/verify/term"
	"github.com/rulegen/rulegen/ir"
)

func TestBisectionFindsTheRootOfAFloatPolynomial(t *testing.T) {
	for seed := range Random(20) {
		var b term.Builder
		x := b.Var(term.Float(ir.Double))
		polynomial := b.Apply(term.FAdd, b.Apply(term.FMul, x, x), x)
		value := term.Model{x: ir.FloatOf(ir.Double, 1234.5678+float64(seed))}.Eval(polynomial)
		searcher := Searcher{Random: seed}
		if searcher.FindRareModel(b.Bool(true), b.Apply(term.FEqual, polynomial, b.Const(value)), 0).Model == nil {
			t.Errorf("seed %d: no root was found", seed)
		}
	}
}
