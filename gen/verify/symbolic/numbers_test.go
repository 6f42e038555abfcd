package symbolic

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/rulegen/rulegen/gen/builtin"
	"github.com/rulegen/rulegen/gen/internal/gofunc"
	"github.com/rulegen/rulegen/gen/verify/search"
	"github.com/rulegen/rulegen/gen/verify/term"
	"github.com/rulegen/rulegen/ir"
)

const (
	integerBuiltins = `nat isSet + - * /u /s %u %s << >>u >>s & | ^ ~ negate == <u <=u <s <=s compare swapped
		resize signResize umin
		umax smin smax uaddSat usubSat saddSat ssubSat abs ctpop ctlz cttz bswap bitreverse fshl fshr uaddOverflows
		saddOverflows ssubOverflows umulOverflows smulOverflows signedToFloat unsignedToFloat
		nat+ nat- nat* nat/ nat% nat< nat<= nat==`
	floatBuiltins = `f+ f- f* f/ f% fnegate fcompare fabs sqrt floor ceil ftrunc round roundeven copysign
		minnum maxnum minimum maximum fma convert toSigned toUnsigned fitsSigned fitsUnsigned isNaN
		signBit classOf bitsOf`
)

// TestTermsAgreeWithBuiltins compares the encoding of each builtin with the function that the optimizer calls.
func TestTermsAgreeWithBuiltins(t *testing.T) {
	var ints, floats []term.Sort
	for _, width := range []int{1, 2, 3, 6, 8, 32, 64, 70} {
		ints = append(ints, term.Int(width))
	}
	for _, f := range []ir.Format{ir.Micro, ir.Half, ir.BFloat, ir.Double, ir.Quad} {
		floats = append(floats, term.Float(f))
	}
	for names, sorts := range map[string][]term.Sort{integerBuiltins: ints, floatBuiltins: floats} {
		for name := range strings.FieldsSeq(names) {
			random := search.Random(len(name))
			for i := range 100 * len(sorts) {
				compareBuiltin(
					t,
					builtin.Lookup(name),
					sorts[i%len(sorts)],
					floats[random.IntN(len(floats))].Format,
					&random,
				)
			}
		}
	}
}

func compareBuiltin(t *testing.T, p *builtin.Func, s term.Sort, format ir.Format, random *search.Random) {
	x, model := &execution{}, term.Model{}
	var args []*term.Term
	var in []reflect.Value
	variable := func(n ir.Num) *term.Term {
		v := x.Var(term.SortOf(n))
		model[v] = n
		return v
	}
	for i, kind := range p.Params {
		switch n := random.SampleValue(s); {
		case kind == builtin.Format:
			args, in = append(args, x.makeNat(int(format))), append(in, reflect.ValueOf(format))
		case kind == builtin.Nat && p.Params[0] == builtin.Nat:
			v := random.IntN(9) - 4
			args, in = append(args, variable(ir.Int(natBits, v))), append(in, reflect.ValueOf(v))
		case kind == builtin.Nat:
			width := 1 + random.IntN(70)
			args, in = append(args, x.makeNat(width)), append(in, reflect.ValueOf(width))
		default:
			if i == 0 && slices.Contains([]builtin.ID{builtin.Compare, builtin.FCompare, builtin.Swapped}, p.ID) {
				n = random.Bits(4)
			}
			args, in = append(args, variable(n)), append(in, reflect.ValueOf(n))
		}
	}
	var expected ir.Num
	switch out := gofunc.Lookup(p.ID).Value.Call(in)[0]; p.Result {
	case builtin.Bool:
		expected = ir.Bool(out.Bool())
	case builtin.Nat:
		expected = ir.Int(natBits, int(out.Int()))
	default:
		expected = out.Interface().(ir.Num)
	}
	if actual := model.Eval(
		x.evalNumberBuiltin(p.ID, args),
	); term.SortOf(actual) != term.SortOf(expected) ||
		!actual.Eq(expected) {
		t.Fatalf("%s%v at %v is %#x as a term, and %#x in Go", p.Name, in, s, actual.Big(), expected.Big())
	}
}
