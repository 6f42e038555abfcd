package analysis_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/rulegen/rulegen/generated"
	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/runtime"
)

// Rules are proved assuming the contracts of the queries, and contract_test.go checks the queries against those. This
// file tests rules, queries and the rewriter together, on the same random functions.

var (
	observeOp = &ir.OpDef{
		Name:    "observe",
		Effects: ir.Writes | ir.HasSideEffects,
		Results: []ir.Result{{Eval: func(*ir.Lane) {}}},
	}
	returnOp = &ir.OpDef{Name: "ret", Effects: ir.IsTerminator}
)

// addObservers passes a random subset of the values of p to observeOp, and replaces unreachable with a return.
func addObservers(p *testFunction, r *rand.Rand) {
	for b := range p.Body.Blocks() {
		end := b.Last()
		for op := b.First(); op != end && op.Def != observeOp; op = op.Next() {
			op.Flags &^= ir.FastMath &^ ir.PoisonFlags // The other fast-math flags make results nondeterministic.
			if op.Type.Bits > 0 && (op.IsUnused() && r.IntN(4) > 0 || r.IntN(8) == 0) {
				sink := p.NewOp(observeOp, op.Type, 1)
				sink.InitArg(0, &op.Value)
				b.Insert(sink, end)
			}
		}
		if end.Def.Kind == ir.Unreachable {
			end.Erase()
			b.Insert(p.NewOp(returnOp, p.Context.Void(), 0), nil)
		}
	}
}

func isInterpretable(op *ir.Op) bool {
	switch op.Def.Kind {
	case ir.UnknownKind:
		return op.Def == returnOp || len(op.Def.Results) == 1 && op.Def.Results[0].Eval != nil
	case ir.Reduce, ir.ExtractValue, ir.InsertValue, ir.GEP, ir.PtrToInt, ir.IntToPtr,
		ir.Alloca, ir.Load, ir.Store, ir.MemCopy, ir.MemMove, ir.MemSet, ir.Lifetime:
		return false
	}
	return true
}

// isDeterministic reports whether the interpreter supports every op of p, and only freeze is nondeterministic.
func isDeterministic(p *testFunction) bool {
	hasUndef := func(v *ir.Value) bool {
		return v.IsUndef() || v.IsConst() && slices.ContainsFunc(v.Const.Elems, (*ir.Value).IsUndef)
	}
	for op := range p.Ops() {
		if !isInterpretable(op) || slices.ContainsFunc(op.Args, hasUndef) {
			return false
		}
	}
	return true
}

// traceExecution returns the operands of the executed observeOps. It returns nil if p has undefined behavior or does
// not return, or if exact is set and a freeze or a NaN makes the trace nondeterministic.
func traceExecution(p *testFunction, r *rand.Rand, args []vectorValue, exact bool) []vectorValue {
	m := interpreter{rand: r, facts: &p.facts, values: map[*ir.Value]vectorValue{}}
	trace := []vectorValue{}
	returned := false
	isNondeterministic := false
	m.executeFunc(p.Func, func(i int) vectorValue { return args[i] }, func(op *ir.Op) {
		switch prim := op.Def.Kind; {
		case op.Def == observeOp:
			trace = append(trace, m.readValue(op.Args[0]))
		case op.Def == returnOp:
			returned = true
		case prim == ir.Freeze:
			isNondeterministic = isNondeterministic ||
				slices.ContainsFunc(m.readValue(op.Args[0]), func(c valueSet) bool { return !c.isWellDefined() })
		case prim == ir.CopySign || prim == ir.Bitcast || prim == ir.MinNum || prim == ir.MaxNum:
			for _, arg := range op.Args {
				isNondeterministic = isNondeterministic ||
					!m.readValue(arg).allSatisfy(func(n ir.Num) bool { return !isNaN(n) })
			}
		}
	})
	if !returned || exact && isNondeterministic {
		return nil
	}
	return trace
}

func isNaN(n ir.Num) bool { return n.Format() != ir.NotFloat && n.IsNaN() }

func isRefinement(before, after vectorValue) bool {
	return slices.EqualFunc(before, after, func(source, target valueSet) bool {
		return source[0].poison ||
			!target[0].poison && (source[0].Eq(target[0].Num) || isNaN(source[0].Num) && isNaN(target[0].Num))
	})
}

func TestRewriterRefinesRandomFunctions(t *testing.T) {
	rewriter := runtime.NewRewriter(runtime.Options{Verify: true}, generated.Library)
	var comparedCount, reducedCount uint64
	for seed := range 4 * *functionCount {
		r := rand.New(rand.NewPCG(seed, 7))
		p := generateFunction(r)
		addObservers(p, r)
		var inputs, expected [][]vectorValue
		for i := 0; i < 24 && isDeterministic(p); i++ {
			var args []vectorValue
			for _, v := range p.Body.Entry().Args {
				args = append(args, (&interpreter{rand: r}).generateInput(v.Type, false))
			}
			if trace := traceExecution(p, r, args, true); trace != nil {
				inputs, expected = append(inputs, args), append(expected, trace)
			}
		}
		size, before := p.Size(), p.String()
		if _, err := rewriter.Run(p.Func); err != nil {
			t.Errorf("function %d: %v\n%s", seed, err, before)
			continue
		}
		if p.Size() < size {
			reducedCount++
		}
		for i := 0; i < len(inputs) && isDeterministic(p); i++ {
			comparedCount++
			if actual := traceExecution(
				p,
				r,
				inputs[i],
				false,
			); actual == nil ||
				!slices.EqualFunc(expected[i], actual, isRefinement) {
				t.Errorf(
					"function %d on %v has the trace %v, expected %v\n%s\n\nbecame\n%s",
					seed,
					inputs[i],
					actual,
					expected[i],
					before,
					p,
				)
				break
			}
		}
	}
	if comparedCount < 4**functionCount || reducedCount < *functionCount {
		t.Errorf("only %d executions were compared, and %d functions reduced", comparedCount, reducedCount)
	}
}
