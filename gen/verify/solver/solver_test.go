package solver

import (
	"testing"
	"time"

	"github.com/rulegen/rulegen/gen/verify/search"
	"github.com/rulegen/rulegen/gen/verify/term"
	"github.com/rulegen/rulegen/gen/verify/term/termtest"
)

func newTestRequest(t *testing.T, g *termtest.Generator) *request {
	return &request{Solver: New(""), rewriter: newRewriter(g.Builder), ctx: t.Context()}
}

// newTestGenerator varies the sorts and the operations with seed.
func newTestGenerator(seed int) *termtest.Generator {
	g := termtest.New(seed, [][]int{{0}, {0, 0}, {12}, {0, 12}, {3, 16}, {1, 2}, {0, 3}}[seed%7]...)
	g.Ops = [][]term.Op{
		termtest.IntegerOps(),
		{term.Add, term.Sub, term.Not, term.Mul, term.Shl, term.URem, term.SRem, term.UDiv, term.SDiv},
		{term.Shl, term.LShr, term.AShr, term.And, term.Xor, term.Add, term.Sub, term.ZExtOrTrunc, term.SExtOrTrunc},
		{term.Shl, term.Shl, term.LShr, term.Clz, term.Ctz, term.PopCount, term.Not, term.Ite, term.Sub},
	}[seed%4]
	return g
}

// buildSatisfiedQuery returns a conjunction of random conditions, each of which is true in the returned model.
func buildSatisfiedQuery(g *termtest.Generator, conjunctCount, depth int) (*term.Term, term.Model) {
	var conjuncts []*term.Term
	for range conjunctCount {
		conjuncts = append(conjuncts, g.RandomBool(depth))
	}
	model := g.RandomModel(conjuncts...)
	query := g.Bool(true)
	for _, conjunct := range conjuncts {
		query = g.And(query, g.EqualsValue(conjunct, model))
	}
	for _, width := range term.Widths(term.Subterms(query)) {
		query = g.And(query, g.WidthInRange(width))
	}
	return query, model
}

func TestRewritesAreIdentities(t *testing.T) {
	for seed := range 6000 {
		g := newTestGenerator(seed)
		r := newRewriter(g.Builder)
		root := g.RandomBool(3)
		models := []term.Model{g.RandomModel(root), g.RandomModel(root), g.RandomModel(root)}
		for _, u := range term.Subterms(root) {
			normalized := r.normalizeRoot(u)
			for _, model := range models {
				if normalized != u && !model.Eval(u).Eq(model.Eval(normalized)) {
					t.Fatalf("seed %d: %v became %v, which differs in %v", seed, u, normalized, model)
				}
			}
		}
	}
}

func TestNonlinearRewritesAreIdentitiesAtSmallWidths(t *testing.T) {
	for width := 1; width <= 5; width++ {
		var b term.Builder
		r, w := newRewriter(&b), b.Var(term.WidthSort())
		s := b.ParametricInt(w)
		x, amount := b.Var(s), b.Var(s)
		power := b.Apply(term.Shl, b.Int(s, 1), amount)
		var roots []*term.Term
		for _, y := range []*term.Term{power, b.SignBit(s), b.Int(s, -1), b.Int(s, 0), b.Int(s, 1), b.Int(s, 2)} {
			for _, op := range []term.Op{
				term.Mul, term.UDiv, term.SDiv, term.URem, term.SRem, term.UMulOverflows, term.SMulOverflows,
			} {
				roots = append(roots, b.Apply(op, x, y))
			}
			count := b.Apply(term.PopCount, x)
			roots = append(roots, b.Apply(term.PopCount, y), b.Apply(term.Clz, y), b.Apply(term.Ctz, y),
				b.Eq(count, y), b.Apply(term.ULT, count, y), b.Apply(term.ULT, y, count))
		}
		for _, root := range roots {
			normalized := r.normalizeRoot(root)
			for values := range 1 << (2 * width) {
				model := term.Model{w: w.Sort.Num(width), x: s.Num(values), amount: s.Num(values >> width)}
				if !model.Eval(root).Eq(model.Eval(normalized)) {
					t.Fatalf("%v became %v, which differs in %v", root, normalized, model)
				}
			}
		}
	}
}

func TestBitIndexAbstractionKeepsEveryModel(t *testing.T) {
	for seed := range 80 {
		g := newTestGenerator(seed)
		query, model := buildSatisfiedQuery(g, 2, 3)
		r := newTestRequest(t, g)
		a := r.newBitIndexAbstraction(query)
		a.instantiateUniversals(true)
		pinned := g.And(g.And(a.constraints...), g.PinVariables(query, model))
		if r.runSAT(pinned, r.spent+20*time.Millisecond).Status == term.Unsat {
			t.Fatalf("seed %d: the abstraction of %v excludes its model %v", seed, query, model)
		}
	}
}

func TestSatisfiableQueriesAreNeverRefuted(t *testing.T) {
	satCount := 0
	const queryCount = 100
	for seed := range queryCount {
		g := newTestGenerator(seed)
		query, model := buildSatisfiedQuery(g, 5, 2)
		result, err := New("").Solve(t.Context(), g.Builder, query, 10*time.Millisecond)
		if err != nil || result.Status == term.Unsat {
			t.Fatalf("seed %d: %v has the model %v; got %+v, error %v", seed, query, model, result, err)
		}
		if result.Status == term.Sat {
			satCount++
		}
	}
	if satCount < queryCount/3 {
		t.Errorf("found models of only %d queries", satCount)
	}
}

func TestPreprocessingKeepsEveryModel(t *testing.T) {
	for seed := range 1500 {
		g := newTestGenerator(seed)
		if seed%2 == 0 {
			g = termtest.New(seed, 0, 0, []int{8, 64, 72}[seed%3])
			g.Ops = []term.Op{term.ZExtOrTrunc, term.SExtOrTrunc, term.ZExtOrTrunc, term.Add, term.Mul}
		}
		query, model := buildSatisfiedQuery(g, 3, 4)
		if widths := term.Widths(term.Subterms(query)); len(widths) == 2 {
			query = g.And(query, g.EqualsValue(g.Apply(term.ULT, widths...), model))
		}
		r := newTestRequest(t, g)
		propagated := r.propagateFacts(r.propagateFacts(query))
		other := g.RandomModel(query)
		if !model.Holds(propagated) || other.Holds(query) != other.Holds(propagated) {
			t.Fatalf("seed %d: %v is not equivalent to %v", seed, propagated, query)
		}
	}
}

func TestProvesIdentitiesAtEveryWidthWithoutZ3(t *testing.T) {
	var b term.Builder
	s := b.ParametricInt(b.Var(term.WidthSort()))
	x, y := b.Var(s), b.Var(s)
	first, second := b.Var(s), b.Var(s)
	isValid := func(amount *term.Term) *term.Term { return b.Apply(term.ULT, amount, b.WidthOf(s, s)) }
	total := b.Apply(term.Add, first, second)
	for name, identity := range map[string]*term.Term{
		"polynomial": b.Eq(
			b.Apply(term.Mul, total, x),
			b.Apply(term.Add, b.Apply(term.Mul, x, second), b.Apply(term.Mul, first, x))),
		"comparison of sums": b.Implies(
			b.Not(b.Or(b.SAddOverflows(x, first), b.SAddOverflows(y, first))),
			b.Eq(b.Apply(term.SLT, x, y), b.Apply(term.SLT, b.Apply(term.Add, x, first), b.Apply(term.Add, y, first)))),
		"nested shifts": b.Implies(
			b.And(isValid(first), isValid(second), isValid(total)),
			b.Eq(b.Apply(term.AShr, b.Apply(term.AShr, x, first), second), b.Apply(term.AShr, x, total))),
	} {
		result, err := New("").Solve(t.Context(), &b, b.Not(identity), time.Second)
		if err != nil || result.Status != term.Unsat {
			t.Errorf("%s: got %+v, error %v", name, result, err)
		}
	}
}

func TestFindsPreimagesOfHashes(t *testing.T) {
	var random search.Random
	for _, width := range []int{32, 64} {
		var b term.Builder
		x := b.Var(term.Int(width))
		multiply := func(t *term.Term) *term.Term {
			return b.Apply(term.Mul, t, b.Const(random.Bits(width).Or(x.Sort.Num(1))))
		}
		shift := func(t *term.Term, amount int) *term.Term { return b.Apply(term.LShr, t, b.Int(t.Sort, amount)) }
		xorShift := func(t *term.Term) *term.Term { return b.Apply(term.Xor, t, shift(t, 13)) }
		for _, hash := range []*term.Term{
			b.Apply(term.Xor, multiply(x), shift(x, width-16)),
			b.Apply(term.Add, multiply(x), multiply(b.And(x, b.Int(x.Sort, 0xfff0)))),
			xorShift(multiply(xorShift(multiply(xorShift(x))))),
		} {
			query := b.Eq(hash, b.Const(term.Model{x: random.Bits(width)}.Eval(hash)))
			result, err := New("").Solve(t.Context(), &b, query, 50*time.Millisecond)
			if err != nil || result.Status != term.Sat {
				t.Errorf("%v: got %+v, error %v", query, result, err)
			}
		}
	}
}
