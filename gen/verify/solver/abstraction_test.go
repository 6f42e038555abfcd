package solver

import (
	"testing"
	"time"

	"github.com/rulegen/rulegen/gen/verify/sat"
	"github.com/rulegen/rulegen/gen/verify/search"
	"github.com/rulegen/rulegen/gen/verify/term"
	"github.com/rulegen/rulegen/gen/verify/term/termtest"
	"github.com/rulegen/rulegen/ir"
)

func isSatisfiable(t *testing.T, query *term.Term) bool {
	result := sat.Solve(t.Context(), query, time.Minute)
	if result.Status != term.Sat && result.Status != term.Unsat {
		t.Fatalf("%v is undecided", query)
	}
	return result.Status == term.Sat
}

func TestSkeletonKeepsEveryModel(t *testing.T) {
	abstractedCount := 0
	for seed := range 600 {
		g := termtest.New(seed, []int{0, 5}[seed%2])
		g.Ops = []term.Op{term.Ite, term.Ite, term.Add, term.Sub, term.Shl, term.ZExtOrTrunc}
		query, model := buildSatisfiedQuery(g, 4, 3)
		if skeleton := buildSkeleton(g.Builder, query); skeleton != query {
			abstractedCount++
			if !isSatisfiable(t, g.And(skeleton, g.PinVariables(query, model))) {
				t.Fatalf("seed %d: the skeleton of %v excludes its model %v", seed, query, model)
			}
		}
	}
	if abstractedCount < 100 {
		t.Errorf("only %d queries have a skeleton", abstractedCount)
	}
}

func TestSkeletonMovesAnOperationThroughASelect(t *testing.T) {
	var b term.Builder
	condition, s := b.Var(term.Bool()), term.Int(64)
	x := b.Var(s)
	y := b.Var(s)
	amount := b.Var(s)
	outside := b.Apply(term.Shl, b.Ite(condition, x, y), amount)
	for inside, expected := range map[*term.Term]bool{
		b.Ite(condition, b.Apply(term.Shl, x, amount), b.Apply(term.Shl, y, amount)): false,
		b.Ite(condition, b.Apply(term.Shl, y, amount), b.Apply(term.Shl, x, amount)): true,
		b.Ite(condition, b.Apply(term.Shl, x, amount), b.Apply(term.Shl, amount, y)): true,
	} {
		if actual := isSatisfiable(t, buildSkeleton(&b, b.Not(b.Eq(outside, inside)))); actual != expected {
			t.Errorf("%v can differ: %v, expected %v", inside, actual, expected)
		}
	}
}

func TestCongruenceAbstractionKnowsOnlyCommutativity(t *testing.T) {
	var b term.Builder
	condition, s := b.Var(term.Bool()), term.Float(ir.Half)
	x := b.Var(s)
	y := b.Var(s)
	z := b.Var(s)
	for op, expected := range map[term.Op]bool{term.FMul: false, term.FDiv: true} {
		commutes := b.Eq(b.Apply(op, b.Ite(condition, x, y), z), b.Ite(condition, b.Apply(op, z, x), b.Apply(op, z, y)))
		if actual := isSatisfiable(t, abstractByCongruence(&b, b.Not(commutes))); actual != expected {
			t.Errorf("%s can differ: %v, expected %v", op, actual, expected)
		}
	}
}

func TestFactoringOutSignsIsExact(t *testing.T) {
	var b term.Builder
	var searcher search.Searcher
	s := term.Float(ir.Micro)
	x, y := b.Var(s), b.Var(s)
	for _, original := range []*term.Term{
		b.Apply(term.FSub, x, y), b.Apply(term.FMul, x, y), b.Apply(term.FDiv, x, y), b.Apply(term.FRem, x, y),
		b.Apply(term.FMA, x, b.Const(ir.FloatOf(ir.Micro, 1)), y),
		b.Apply(term.FMA, x, b.Const(ir.FloatOf(ir.Micro, -1)), y),
		b.Apply(term.FTrunc, x), b.Apply(term.Round, x), b.Apply(term.RoundEven, x),
		b.Make(term.Convert, s, b.Var(term.Float(ir.Mini))),
	} {
		factored := factorOutSigns(&b, original, func(t *term.Term) *term.Term { return t })
		result := searcher.FindModel(b.Bool(true), b.Not(b.Eq(original, factored)), 1e9)
		if factored == original || result.Model != nil {
			t.Errorf("%s: %+v", original.Op, result)
		}
	}
}

func TestQueryImpliesOneOfItsLanes(t *testing.T) {
	splitCount := 0
	for seed := range 300 {
		g := termtest.New(seed, 3, 4)
		g.Ops = []term.Op{term.Add, term.Shl, term.SDiv}
		sorts := g.Sorts
		premise := g.Bool(true)
		goal := g.Bool(false)
		for i := range sorts {
			g.Sorts = sorts[i : i+1]
			premise = g.And(premise, g.RandomBool(2))
			goal = g.Or(goal, g.And(g.RandomBool(2), g.RandomBool(2)))
		}
		parts := splitIntoLanes(g.Builder, g.And(premise, goal))
		splitCount += min(1, len(parts))
		if parts != nil && isSatisfiable(t, g.And(premise, goal, g.Not(g.Or(parts...)))) {
			t.Fatalf("seed %d: the query is true where no part is", seed)
		}
	}
	if splitCount < 50 {
		t.Errorf("only %d queries were split", splitCount)
	}
}

func TestQueriesWithTheSameKeyAreEquisatisfiable(t *testing.T) {
	answers, repeatCount := map[string]bool{}, 0
	for seed := range 2000 {
		g := termtest.New(seed, 2)
		query := g.And(g.RandomBool(1), g.RandomBool(1))
		key, answer := computeCanonicalKey(g.Builder, query), isSatisfiable(t, query)
		if earlier, isRepeated := answers[key]; isRepeated {
			repeatCount++
			if earlier != answer {
				t.Fatalf("seed %d: an earlier query with this key had the other answer", seed)
			}
		}
		answers[key] = answer
	}
	if repeatCount < 200 {
		t.Errorf("only %d keys were repeated", repeatCount)
	}
}
