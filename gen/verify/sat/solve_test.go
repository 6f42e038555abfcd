package sat

import (
	"context"
	"slices"
	"testing"
	"time"

	"github.com/rulegen/rulegen/gen/verify/search"
	"github.com/rulegen/rulegen/gen/verify/term"
	"github.com/rulegen/rulegen/gen/verify/term/termtest"
	"github.com/rulegen/rulegen/ir"
)

// evalCircuit blasts t and simulates the circuit on the inputs in model. It fails if a side condition is false.
func evalCircuit(t *testing.T, root *term.Term, model term.Model) ir.Num {
	b := newBlaster(root)
	for _, u := range term.Subterms(root) {
		b.blastTerm(u)
	}
	values := make([]bool, len(b.gates))
	for _, v := range term.Variables(root) {
		inputs, value := b.vectors[v.ID], model.Eval(v).SExtOrTrunc(v.Bits)
		if b.isWidthVar[v] {
			inputs, value = b.masks[v], ir.LowBits(term.MaxParametricWidth, int(value.Uint64()))
		}
		for i, input := range inputs {
			values[input.nodeIndex()] = !input.isConst() && value.Bit(i)
		}
	}
	valueOf := func(l literal) bool { return values[l.nodeIndex()] != l.isNegated() }
	for index, g := range b.gates {
		x, y := valueOf(g.a), valueOf(g.b)
		switch g.kind {
		case andGate:
			values[index] = x && y
		case xorGate:
			values[index] = x != y
		case muxGate:
			values[index] = x && y || !x && valueOf(g.c)
		case majorityGate:
			values[index] = x && y || (x || y) && valueOf(g.c)
		case inputGate:
		}
	}
	for _, clause := range b.clauses {
		if !slices.ContainsFunc(clause, valueOf) {
			t.Fatalf("the side condition %v excludes the valid model %v", clause, model)
		}
	}
	result := ir.Uint(root.Bits, 0)
	for _, l := range slices.Backward(b.vectors[root.ID]) {
		result = result.ShiftLeft(1).Or(ir.Bool(valueOf(l)).ZExtOrTrunc(root.Bits))
	}
	return result.ZExtOrTrunc(model.Eval(root).Width())
}

func TestIntegerCircuitsMatchEvaluator(t *testing.T) {
	for seed := range 2000 {
		g := termtest.New(seed, [][]int{{1, 2}, {3, 5}, {8, 16}, {33, 72}, {0}, {0, 0}, {0, 8}}[seed%7]...)
		root := g.RandomInt(g.RandomSort(), 2)
		if seed%3 == 0 {
			root = g.RandomBool(2)
		}
		model := g.RandomModel(root)
		actual, expected := evalCircuit(t, root, model), model.Eval(root)
		if !actual.Eq(expected) {
			t.Fatalf("seed %d: %v is %v, expected %v", seed, root, actual, expected)
		}
	}
}

func TestOverflowCircuitsAreExact(t *testing.T) {
	for width := 1; width <= 5; width++ {
		var b term.Builder
		x, y := b.Var(term.Int(width)), b.Var(term.Int(width))
		extensions := map[term.Op]term.Op{term.UMulOverflows: term.ZExtOrTrunc, term.SMulOverflows: term.SExtOrTrunc}
		for op, extend := range extensions {
			widen := func(u *term.Term) *term.Term { return b.Make(extend, term.Int(2*width), u) }
			isExact := b.Eq(b.Apply(term.Mul, widen(x), widen(y)), widen(b.Apply(term.Mul, x, y)))
			if result := Solve(
				t.Context(),
				b.Eq(isExact, b.Apply(op, x, y)),
				time.Minute,
			); result.Status != term.Unsat {
				t.Errorf("%s at width %d: %+v", op, width, result)
			}
		}
	}
}

func TestFloatCircuitsMatchEvaluator(t *testing.T) {
	var random search.Random
	for _, format := range []ir.Format{ir.Micro, ir.Half, ir.BFloat, ir.Double, ir.X87, ir.Quad} {
		var b term.Builder
		x, y := b.Var(term.Float(format)), b.Var(term.Float(format))
		roots := []*term.Term{
			b.Apply(term.FNeg, x), b.Apply(term.FAbs, x), b.IsNaN(x), b.Apply(term.Class, x),
			b.Apply(term.FLess, x, y), b.Apply(term.FEqual, x, y), b.Apply(term.ReplaceNaN, x, y),
		}
		for i := range 200 * len(roots) {
			model := term.Model{x: random.SampleValue(x.Sort), y: random.SampleValue(x.Sort)}
			if format == ir.X87 && random.OneIn(3) {
				model[x] = model[x].Xor(ir.Uint(80, 1<<63)).WithFormat(format) // not canonical
			}
			root := roots[i%len(roots)]
			if actual, expected := evalCircuit(t, root, model), model.Eval(root); !actual.Eq(expected) {
				t.Fatalf("%v of %v is %v, expected %v", root, model, actual, expected)
			}
		}
	}
}

func TestFloatArithmeticCircuitsMatchEvaluator(t *testing.T) {
	var random search.Random
	formats := []ir.Format{ir.Micro, ir.Mini, ir.Half, ir.BFloat, ir.Single, ir.X87}
	for trial := range 6000 {
		var b term.Builder
		s, integer := term.Float(formats[trial%len(formats)]), term.Int([]int{1, 3, 8, 33, 130}[random.IntN(5)])
		x := b.Var(s)
		y := b.Var(s)
		n := b.Var(integer)
		width := b.Int(term.Int(32), integer.Bits)
		roots := []*term.Term{
			b.Apply(term.FAdd, x, y), b.Apply(term.FSub, x, y), b.Apply(term.FMul, x, y), b.Apply(term.Floor, x),
			b.Apply(term.Ceil, x), b.Apply(term.FTrunc, x), b.Apply(term.Round, x), b.Apply(term.RoundEven, x),
			b.Make(term.Convert, term.Float(formats[random.IntN(len(formats))]), x),
			b.Make(term.SignedToFloat, s, n), b.Make(term.UnsignedToFloat, s, n),
			b.Make(term.ToSigned, integer, x), b.Make(term.ToUnsigned, integer, x),
			b.Apply(term.FitsSigned, x, width), b.Apply(term.FitsUnsigned, x, width),
		}
		root := roots[random.IntN(len(roots))]
		model := term.Model{x: random.SampleValue(s), y: random.SampleValue(s), n: random.SampleValue(integer)}
		if actual, expected := evalCircuit(t, root, model), model.Eval(root); !actual.Eq(expected) {
			t.Fatalf("%v of %v is %x, expected %x", root, model, actual.Big(), expected.Big())
		}
	}
}

func solveBothWays(t *testing.T, query *term.Term) []term.Result {
	return []term.Result{Solve(t.Context(), query, time.Minute), SolveWithBDD(t.Context(), query, time.Minute)}
}

func TestSolveMatchesExhaustiveSearch(t *testing.T) {
	var searcher search.Searcher
	counts := map[term.Status]int{}
	for seed := range 500 {
		g := termtest.New(seed, 4)
		query := g.And(g.RandomBool(3), g.RandomBool(3), g.RandomBool(2))
		expected := term.Unsat
		if searcher.FindModel(query, g.Bool(true), 1<<30).Model != nil {
			expected = term.Sat
		}
		for _, result := range solveBothWays(t, query) {
			if result.Status != expected || expected == term.Sat && !result.Model.Holds(query) {
				t.Fatalf("seed %d: got %+v, expected %v", seed, result, expected)
			}
		}
		counts[expected]++
	}
	if counts[term.Sat] < 60 || counts[term.Unsat] < 60 {
		t.Errorf("unbalanced queries: %v", counts)
	}
}

func TestParametricModelHasTheOnlyValidWidth(t *testing.T) {
	var b term.Builder
	width := b.Var(term.WidthSort())
	x := b.Var(b.ParametricInt(width))
	query := b.And(b.EqInt(b.Not(x), 0), b.EqInt(b.ZExtOrTrunc(x, 64), 1<<37-1))
	for _, result := range solveBothWays(t, query) {
		if result.Status != term.Sat || !result.Model[width].Is(37) || !result.Model.Holds(query) {
			t.Errorf("got %+v, expected width 37", result)
		}
	}
}

func buildDivisionIdentity(width int) *term.Term {
	var b term.Builder
	x, y := b.Var(term.Int(width)), b.Var(term.Int(width))
	return b.Not(b.Eq(x, b.Apply(term.Add, b.Apply(term.Mul, b.Apply(term.UDiv, x, y), y), b.Apply(term.URem, x, y))))
}

func TestBudgetIsDeterministic(t *testing.T) {
	query := buildDivisionIdentity(6)
	full := Solve(t.Context(), query, time.Minute)
	if full.Status != term.Unsat {
		t.Fatalf("got %+v, expected unsat", full)
	}
	for range 3 {
		if result := Solve(t.Context(), query, full.Spent); result.Status != term.Unsat || result.Spent != full.Spent {
			t.Errorf("with the exact budget: got %+v, expected %+v", result, full)
		}
		if result := Solve(t.Context(), query, full.Spent-propagationCost); result.Status != term.Unknown {
			t.Errorf("with one propagation less: got %+v, expected unknown", result)
		}
	}
}

func TestCancellationInterruptsSolve(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if result := Solve(ctx, buildDivisionIdentity(32), time.Hour); result.Status != term.Interrupted {
		t.Errorf("got %+v, expected interrupted", result)
	}
}
