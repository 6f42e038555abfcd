package analysis_test

import (
	"fmt"
	"os"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rulegen/rulegen/generated"
	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/ir/llvm"
	"github.com/rulegen/rulegen/ir/text"
	"github.com/rulegen/rulegen/runtime/analysis"
	"github.com/rulegen/rulegen/runtime/analysis/vectors"
)

func parseQueryFile(t testing.TB) (funcs []*ir.Func, lines []string) {
	src, err := os.ReadFile("testdata/queries.ll")
	if err != nil {
		t.Fatal(err)
	}
	m, err := llvm.Parse("queries.ll", src, text.Options{Table: generated.Table, Verify: true})
	if err != nil {
		t.Fatal(err)
	}
	return m.Funcs(), strings.Split(string(src), "\n")
}

func TestExpectedQueryResults(t *testing.T) {
	funcs, lines := parseQueryFile(t)
	var s analysis.State
	checkedCount := 0
	for _, f := range funcs {
		s.Reset(f)
		for op := range f.Ops() {
			for i := f.Source.Line(op) - 2; strings.Contains(lines[i], "; ? "); i-- {
				words := strings.Fields(lines[i])[2:]
				s.SetContextOp(op)
				checkedCount++
				s.Invalidate(analysis.Change{Kind: analysis.OpsChanged})
				if actual, ok := callQuery(&s, f, words[0], words[1:len(words)-2], words[len(words)-1]); !ok {
					t.Errorf("queries.ll:%d: %s, but got %v", i+1, strings.Join(words, " "), actual)
				}
			}
		}
	}
	if all := strings.Count(strings.Join(lines, "\n"), "; ? "); checkedCount != all {
		t.Errorf("checked %d of %d queries", checkedCount, all)
	}
}

// findQuery returns the query of s that has the given name.
func findQuery(s *analysis.State, name string) reflect.Value {
	receivers := []reflect.Value{reflect.ValueOf(&s.Integers), reflect.ValueOf(&s.Floats), reflect.ValueOf(&s.Poison)}
	for _, receiver := range receivers {
		if method := receiver.MethodByName(name); method.IsValid() {
			return method
		}
	}
	return map[string]reflect.Value{"DemandedLanes": reflect.ValueOf(vectors.DemandedLanes)}[name]
}

// callQuery calls a query by name. A number among operands has the type of the preceding value.
func callQuery(
	s *analysis.State,
	f *ir.Func,
	query string,
	operands []string,
	expected string,
) (actual string, ok bool) {
	method := findQuery(s, query)
	var args []reflect.Value
	var last *ir.Value
	for i, word := range operands {
		n, err := strconv.Atoi(word)
		arg := reflect.ValueOf(word == "true")
		switch typ := method.Type().In(i); {
		case typ == reflect.TypeFor[*ir.Value]() && err == nil:
			arg = reflect.ValueOf(last.Type.Int(n))
		case typ == reflect.TypeFor[*ir.Value]():
			last = findValueByName(f, word)
			arg = reflect.ValueOf(last)
		case typ == reflect.TypeFor[*ir.Op]():
			last = findValueByName(f, word)
			arg = reflect.ValueOf(last.Op)
		case typ == reflect.TypeFor[ir.Num]() && err == nil:
			arg = reflect.ValueOf(ir.Int(last.Type.Bits, n))
		case typ == reflect.TypeFor[ir.Num]():
			arg = reflect.ValueOf(ir.Pred(slices.Index(ir.IntPredNames[:], word)).Num())
		case err == nil:
			arg = reflect.ValueOf(n).Convert(typ)
		}
		args = append(args, arg)
	}
	result := method.Call(args)[0].Interface()
	actual = fmt.Sprint(result)
	if query == "PossibleClasses" {
		actual = fmt.Sprintf("0b%010b", result.(ir.Num).Uint64())
	}
	return actual, actual == expected
}

func findValueByName(f *ir.Func, word string) *ir.Value {
	if name, ok := strings.CutPrefix(word, "@"); ok {
		return f.Context.Pointer(0).Global(name)
	}
	values := slices.Clone(f.Body.Entry().Args)
	for op := range f.Ops() {
		values = append(values, &op.Value)
	}
	return values[slices.IndexFunc(values, func(v *ir.Value) bool { return "%"+v.Name == word })]
}

// runCommonQueries runs the most frequent queries on the operands of every op, as rule guards do.
func runCommonQueries(s *analysis.State, funcs []*ir.Func) (ops int) {
	for _, f := range funcs {
		s.Reset(f)
		for op := range f.Ops() {
			s.SetContextOp(op)
			ops++
			if ops%4 == 0 {
				s.Invalidate(analysis.Change{Kind: analysis.OpsChanged})
			}
			for _, v := range op.Args {
				switch {
				case v.Type.Scalar.Kind == ir.Float:
					s.Floats.PossibleClasses(v)
				case v.Type.Scalar.Kind == ir.Integer && v.Type.Bits <= 64:
					s.Integers.KnownZero(v)
					s.Integers.SignedMax(v)
					s.Poison.IsNotPoison(v)
				}
			}
			if op.Def.Kind == ir.ICmp {
				s.Integers.IsKnownPredicate(op.Pred.Num(), op.Args[0], op.Args[1])
				s.Integers.IsKnownTrue(&op.Value)
			}
		}
	}
	return ops
}

func TestQueriesDoNotAllocate(t *testing.T) {
	funcs, _ := parseQueryFile(t)
	funcs = slices.DeleteFunc(funcs, func(f *ir.Func) bool { return f.Name == "wide" })
	for _, f := range funcs {
		f.Source = nil
	}
	var s analysis.State
	if allocs := testing.AllocsPerRun(3, func() { runCommonQueries(&s, funcs) }); allocs != 0 {
		t.Errorf("%v allocations", allocs)
	}
}

func TestChangedAndDetachedOpsAreNotCached(t *testing.T) {
	p := newTestFunction(ir.NewContext())
	i8 := p.Context.Int(8)
	x := p.addParam(i8)
	op := p.addOp(p.Body.Entry(), "and", i8, x, i8.Int(1))
	var s analysis.State
	var detached ir.Op
	s.Reset(p.Func)
	for _, mask := range []int{1, 7} {
		detached.InitDetached(p.Context, op.Def, 0, ir.Attrs{}, []*ir.Value{x, i8.Int(mask)})
		if !s.Integers.UnsignedMax(&detached.Value).Is(mask) ||
			s.Integers.IsKnownPredicate(ir.ULT.Num(), &detached.Value, i8.Int(4)) != (mask < 4) {
			t.Errorf("the detached x & %d is at most %s", mask, s.Integers.UnsignedMax(&detached.Value))
		}
	}
	for _, mask := range []int{1, 7} {
		op.SetArg(1, i8.Int(mask))
		s.Invalidate(analysis.Change{Kind: analysis.OpsChanged})
		if !s.Integers.UnsignedMax(&op.Value).Is(mask) {
			t.Errorf("x & %d is at most %s", mask, s.Integers.UnsignedMax(&op.Value))
		}
	}
}

func TestResultsAreIndependentOfIndexWidth(t *testing.T) {
	p := newTestFunction(ir.NewContext())
	index, entry := p.Context.Index(), p.Body.Entry()
	// With 32 bits the constant is 0.
	or := p.addOp(entry, "or", index, p.addParam(index), index.Int(1<<32))
	high := p.addOp(entry, "lshr", index, &or.Value, index.Int(40))
	var s analysis.State
	s.Reset(p.Func)
	if s.Integers.IsKnownNonZero(&or.Value) || !s.Integers.KnownZero(&high.Value).IsZero() ||
		s.Integers.CanAssumePredicate(ir.NE.Num(), &or.Value, index.Zero()) ||
		!s.Integers.DemandedBits(high, 0, ir.Int(64, 1)).IsAllOnes() {
		t.Error("a result depends on the width of index")
	}
}

func BenchmarkQueries(b *testing.B) {
	funcs, _ := parseQueryFile(b)
	var s analysis.State
	ops := 0
	for b.Loop() {
		ops += runCommonQueries(&s, funcs)
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(ops), "ns/instruction")
}
