package search

import (
	"testing"

	"github.com/rulegen/rulegen/gen/verify/term"
	"github.com/rulegen/rulegen/ir"
)

// TestBatchEvaluatorMatchesOps compares the fast paths and the builder's identities with [term.Op.Eval].
func TestBatchEvaluatorMatchesOps(t *testing.T) {
	var batch term.BatchEvaluator
	var random Random
	ints := []term.Sort{term.Int(1), term.Int(3), term.Int(5), term.Int(32), term.Int(64), term.Int(65)}
	for op := term.Ite; op <= term.ReplaceNaN; op++ {
		sorts := ints
		if op.IsFloatOp() {
			sorts = []term.Sort{
				term.Float(ir.Micro),
				term.Float(ir.Half),
				term.Float(ir.BFloat),
				term.Float(ir.Double),
				term.Float(ir.Quad),
			}
		}
		for i := range 40 * len(sorts) {
			var b term.Builder
			operand := func(s term.Sort) *term.Term {
				if random.OneIn(3) {
					return b.Const(random.SampleValue(s))
				}
				return b.Var(s)
			}
			s := sorts[i%len(sorts)]
			args := []*term.Term{operand(s), operand(s)}
			if random.OneIn(8) {
				args[1] = args[0]
			}
			var x *term.Term
			switch op {
			case term.Ite:
				args = append([]*term.Term{b.Not(operand(term.Bool()))}, args...)
				x = b.Apply(op, args...)
			case term.ZExtOrTrunc, term.SExtOrTrunc:
				x = b.Make(op, ints[random.IntN(len(ints))], args[0])
			default:
				x = b.Apply(op, args...)
			}
			batch.Load(append(args, x)...)
			for row := range term.BatchSize {
				for _, v := range batch.Vars {
					batch.Set(v, row, random.SampleValue(v.Sort))
				}
			}
			batch.EvalAll()
			for row := range term.BatchSize {
				var in [3]ir.Num
				for k, a := range args {
					in[k] = batch.Get(a, row)
				}
				if actual, expected := batch.Get(x, row), op.Eval(x.Sort, in[0], in[1], in[2]); !actual.Eq(expected) {
					t.Fatalf("%s%v at %v is %v, expected %v", op, in, s, actual, expected)
				}
			}
		}
	}
}

func TestSmallSpacesAreEnumerated(t *testing.T) {
	var b term.Builder
	var s Searcher
	x := b.Var(term.Int(3))
	y := b.Var(term.Int(4))
	z := b.Var(term.Int(3))
	r := s.FindModel(b.Apply(term.ULT, x, z), b.Not(b.Eq(b.Neg(b.Neg(y)), y)), 1e6)
	if r.Model != nil || r.Trials != 28*16 {
		t.Errorf("got %+v", r)
	}
}

func TestLocalSearchSatisfiesRestrictivePremises(t *testing.T) {
	for _, width := range []int{32, 64, 128} {
		var b term.Builder
		var s Searcher
		x := b.Var(term.Int(width))
		y := b.Var(term.Int(width))
		n := b.Var(term.Int(width))
		premise := b.And(
			b.EqInt(b.Apply(term.Mul, x, b.Int(x.Sort, 12347)), 987654321),
			b.Eq(b.Apply(term.LShr, y, n), b.And(x, b.Int(x.Sort, 0xffff))),
			b.EqInt(b.Apply(term.Add, n, b.Int(x.Sort, 5)), 16))
		goal := b.EqInt(b.Apply(term.Ctz, y), 3)
		if r := s.FindModel(premise, goal, 2e7); r.Model == nil || !r.Model.Holds(b.And(premise, goal)) {
			t.Errorf("at width %d: %+v", width, r)
		}
	}
}

func TestEliminationKeepsSolutions(t *testing.T) {
	var b term.Builder
	var s Searcher
	x := b.Var(term.Int(3))
	y := b.Var(term.Int(3))
	z := b.Var(term.Int(3))
	flag := b.Var(term.Bool())
	premise := b.And(b.Not(flag), b.Eq(y, b.Not(x)), b.EqInt(b.Apply(term.Add, y, z), 3), b.Apply(term.ULT, x, z))
	rest, defined := b.EliminateVars(premise, nil)
	before, after := s.FindModel(premise, b.Bool(false), 1e6), s.FindModel(rest, b.Bool(false), 1e6)
	if before.Trials == 0 || after.Trials != before.Trials {
		t.Errorf("%d solutions became %d", before.Trials, after.Trials)
	}
	if found := s.FindModel(
		rest,
		b.Bool(true),
		1e6,
	).Model; len(found) != 1 ||
		!defined.ExtendModel(found).Holds(premise) {
		t.Errorf("the model is %v", found)
	}
}

func TestParametricSearchCoversEveryFeasibleWidth(t *testing.T) {
	var b term.Builder
	var s Searcher
	width := b.Var(term.WidthSort())
	x := b.Var(b.ParametricInt(width))
	premise := b.And(b.WidthInRange(width), b.EqInt(b.Apply(term.Ctz, x), 4), b.IsNegative(x))
	result := s.FindModel(premise, b.Bool(false), 2e6)
	// At widths 1 and 2 the literal 4 is truncated to 0, and at 3 and 4 no negative number has 4 trailing zeros.
	if expected := ^uint64(0b1100); result.Widths[width] != expected {
		t.Errorf("covered widths %b, expected %b", result.Widths[width], expected)
	}
}

func TestSearchFindsDoubleRounding(t *testing.T) {
	var b term.Builder
	double, extended := term.Float(ir.Double), term.Float(ir.X87)
	x := b.Var(double)
	y := b.Var(double)
	n := b.Var(term.Int(64))
	viaExtended := func(op term.Op) [2]*term.Term {
		wide := b.Apply(op, b.Make(term.Convert, extended, x), b.Make(term.Convert, extended, y))
		return [2]*term.Term{b.Apply(op, x, y), b.Make(term.Convert, double, wide)}
	}
	single := term.Float(ir.Single)
	for _, pair := range [][2]*term.Term{
		viaExtended(term.FAdd), viaExtended(term.FMul),
		{b.Make(term.SignedToFloat, single, n), b.Make(term.Convert, single, b.Make(term.SignedToFloat, double, n))},
	} {
		var s Searcher
		result := s.FindModel(b.Bool(true), b.Not(b.Eq(pair[0], pair[1])), 1e7)
		if result.Model == nil {
			t.Errorf("found no double rounding in %v", pair[1])
		}
	}
}
