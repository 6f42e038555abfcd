//go:build llvm

package smt

import (
	"testing"
	"time"

	"github.com/rulegen/rulegen/gen/verify/search"
	"github.com/rulegen/rulegen/gen/verify/term"
	"github.com/rulegen/rulegen/ir"
)

// buildApplications applies op to new variables, at several combinations of sorts.
func buildApplications(b *term.Builder, op term.Op) (list []*term.Term) {
	ints := []term.Sort{term.Int(1), term.Int(3), term.Int(8), term.Int(16), term.Int(33), term.Int(72)}
	floats := []term.Sort{term.Float(ir.Half), term.Float(ir.BFloat), term.Float(ir.Single), term.Float(ir.Double)}
	from := ints
	to := []term.Sort(nil)
	arity := 2
	if op.IsFloatOp() {
		from = floats
	}
	switch op {
	case term.Ite, term.FMA:
		arity = 3
	case term.ZExtOrTrunc, term.SExtOrTrunc, term.ToSigned, term.ToUnsigned, term.FitsSigned, term.FitsUnsigned:
		to = ints
	case term.Convert:
		to = floats
	case term.SignedToFloat, term.UnsignedToFloat:
		from, to = ints, floats
	case term.Bitcast:
		return []*term.Term{b.Make(op, floats[0], b.Var(ints[3])), b.Make(op, ints[3], b.Var(floats[0]))}
	case term.Not, term.PopCount, term.Clz, term.Ctz, term.ByteSwap, term.BitReverse, term.FNeg, term.FAbs, term.IsNaN,
		term.Class, term.Sqrt, term.Floor, term.Ceil, term.FTrunc, term.Round, term.RoundEven:
		arity = 1
	default:
	}
	for _, s := range from {
		args := []*term.Term{b.Var(s), b.Var(s), b.Var(s)}[:arity]
		if op == term.Ite {
			args[0] = b.Var(term.Bool())
		}
		if to == nil {
			list = append(list, b.Apply(op, args...))
		}
		for _, result := range to {
			if op == term.FitsSigned || op == term.FitsUnsigned {
				list = append(list, b.Apply(op, args[0], b.Int(term.Int(32), result.Bits)))
			} else {
				list = append(list, b.Make(op, result, args[0]))
			}
		}
	}
	return list
}

// The operands are fixed by assertion rather than by substitution, so that Z3's circuits decide, and not its rewriter.
func TestEncodingMatchesEvaluator(t *testing.T) {
	solver := Solver{Path: "z3"}
	defer solver.Close()
	for op := term.Ite; op < term.NumOps; op++ {
		t.Run(op.String(), func(t *testing.T) {
			random := search.Random(op)
			var b term.Builder
			for _, x := range buildApplications(&b, op) {
				for range 8 {
					model, pinned := term.Model{}, b.Bool(true)
					for _, v := range term.Variables(x) {
						model[v] = random.SampleValue(v.Sort)
						pinned = b.And(pinned, b.Eq(v, b.Const(model[v])))
					}
					matches := b.Eq(x, b.Const(model.Eval(x)))
					query, expected := b.And(pinned, b.Not(matches)), term.Unsat
					if op == term.FRem { // its encoding is an over-approximation
						query, expected = b.And(pinned, matches), term.Sat
					}
					result, err := solver.Solve(t.Context(), query, nil, time.Minute)
					if err != nil || result.Status != expected {
						t.Fatalf(
							"%v of %v evaluates to %v; got %v, error %v",
							x,
							model,
							model.Eval(x),
							result.Status,
							err,
						)
					}
				}
			}
		})
	}
}

func TestModelsAndQuantifiers(t *testing.T) {
	solver := Solver{Path: "z3"}
	defer solver.Close()
	var b term.Builder
	x, y := b.Var(term.Int(70)), b.Var(term.Int(70))
	flag, universal := b.Var(term.Bool()), []*term.Term{y}
	result, err := solver.Solve(t.Context(), b.And(flag, b.Not(b.Apply(term.ULT, x, y))), universal, time.Minute)
	if err != nil || result.Status != term.Sat || !result.Model[x].IsAllOnes() || !result.Model.Holds(flag) {
		t.Errorf("x >= y for all y: got %+v, error %v", result, err)
	}
	result, err = solver.Solve(t.Context(), b.Eq(x, y), universal, time.Minute)
	if err != nil || result.Status != term.Unsat {
		t.Errorf("x == y for all y: got %+v, error %v", result, err)
	}
}

func TestExhaustedBudgetIsNoProof(t *testing.T) {
	solver := Solver{Path: "z3"}
	defer solver.Close()
	var b term.Builder
	x, y := b.Var(term.Int(64)), b.Var(term.Int(64))
	dividend := b.Apply(term.Add, b.Apply(term.Mul, b.Apply(term.SDiv, x, y), y), b.Apply(term.SRem, x, y))
	result, err := solver.Solve(t.Context(), b.Not(b.Eq(dividend, x)), nil, 50*time.Millisecond)
	if err != nil || result.Status == term.Sat || result.Status == term.Unsat {
		t.Errorf("got %+v, error %v", result, err)
	}
	result, err = solver.Solve(t.Context(), b.Eq(x, y), nil, time.Minute)
	if err != nil || result.Status != term.Sat {
		t.Errorf("the next query: got %+v, error %v", result, err)
	}
}
