package analysis_test

import (
	"slices"
	"testing"

	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/runtime/analysis"
)

// This file checks the queries on small functions exhaustively, for all operand constants and all inputs.

// smallFunction is a function of one block over i3.
type smallFunction struct {
	*testFunction
	i3     *ir.Type
	inputs [][]ir.Num
}

func newSmallFunction(c *ir.Context) *smallFunction {
	return &smallFunction{testFunction: newTestFunction(c), i3: c.Int(3)}
}

// inputRange is the range [low, high), or the full range if the bounds are equal.
type inputRange struct{ low, high int }

func (f *smallFunction) addInput(s inputRange) *ir.Value {
	set := f.addParamWithFacts(
		f.i3,
		ir.Facts{HasRange: s.low != s.high, Low: ir.Int(3, s.low), High: ir.Int(3, s.high)},
	)
	f.inputs = append(f.inputs, set.members)
	return set.value
}

// opVariant is an opcode with its flags, and whether its operands are swapped.
type opVariant struct {
	name    string
	flags   ir.Flags
	swapped bool
}

func listOpVariants(names ...string) (all []opVariant) {
	for _, name := range names {
		for _, flags := range listFlagSubsets(getPoisonFlags(name)) {
			all = append(all, opVariant{name, flags, false}, opVariant{name, flags, true})
		}
	}
	return all
}

func (f *smallFunction) addBinaryOp(variant opVariant, x, y *ir.Value) *ir.Value {
	if variant.swapped {
		x, y = y, x
	}
	op := f.addOp(f.Body.Entry(), variant.name, f.i3, x, y)
	op.Flags = variant.flags
	return &op.Value
}

func (f *smallFunction) addAssume(p ir.Pred, flags ir.Flags, x, y *ir.Value) {
	test := f.addOp(f.Body.Entry(), "icmp", f.Context.Int(1), x, y)
	test.Pred, test.Flags = p, flags
	f.addOp(f.Body.Entry(), "assume", f.Context.Void(), &test.Value)
}

// checkAllInputs checks the queries on a, and on a paired with each of others, at the end of the function.
func (f *smallFunction) checkAllInputs(t *testing.T, a *ir.Value, others ...*ir.Value) {
	end := f.addOp(f.Body.Entry(), "unreachable", f.Context.Void())
	var s analysis.State
	s.Reset(f.Func)
	s.SetContextOp(end)
	results := queryValue(&s, a)
	for _, b := range others {
		results = append(results, queryValuePair(&s, a, b, false)...)
	}
	m := interpreter{facts: &f.facts, values: map[*ir.Value]vectorValue{}}
	for numbers := range cartesianProduct(f.inputs...) {
		m.executeFunc(f.Func, func(i int) vectorValue { return vectorValue{{{Num: numbers[i]}}} }, func(at *ir.Op) {
			if at != end {
				return
			}
			if violation := m.findViolation(results); violation != "" {
				t.Fatalf("%s\n%s", violation, f)
			}
		})
	}
}

var (
	sampleRanges     = []inputRange{{0, 0}, {0, 4}, {4, 0}, {1, 0}, {2, 4}, {-2, 1}}
	samplePredicates = []ir.Pred{ir.EQ, ir.NE, ir.ULT, ir.UGE, ir.SLE, ir.SGT}
)

func TestConditionsOnMasksAndOffsets(t *testing.T) {
	c := ir.NewContext()
	for _, variant := range listOpVariants("add", "sub", "and", "or", "xor", "shl", "lshr", "ashr") {
		for _, p := range samplePredicates {
			for n := range 64 {
				f := newSmallFunction(c)
				x := f.addInput(inputRange{})
				f.addAssume(p, 0, f.addBinaryOp(variant, x, f.i3.Int(n)), f.i3.Int(n>>3))
				f.checkAllInputs(t, x, f.i3.Int(n+n>>3))
			}
		}
	}
}

func TestOrderOfResultAndOperands(t *testing.T) {
	c := ir.NewContext()
	for _, variant := range listOpVariants(binaryOps...) {
		for ranges := range cartesianProduct(sampleRanges, sampleRanges) {
			f := newSmallFunction(c)
			x, y := f.addInput(ranges[0]), f.addInput(ranges[1])
			f.checkAllInputs(t, f.addBinaryOp(variant, x, y), x)
		}
	}
}

func TestOrderOfOpsWithOneOperandInCommon(t *testing.T) {
	c := ir.NewContext()
	for _, name := range []string{"add", "sub", "xor"} {
		for opVariants := range cartesianProduct(listOpVariants(name), listOpVariants(name)) {
			for numbers := range cartesianProduct([]int{0, 1, -4}, []int{2, -1}) {
				f := newSmallFunction(c)
				x := f.addInput(inputRange{})
				f.checkAllInputs(
					t,
					f.addBinaryOp(opVariants[0], x, f.i3.Int(numbers[0])),
					f.addBinaryOp(opVariants[1], x, f.i3.Int(numbers[1])),
				)
			}
		}
	}
}

func TestOpsOnComparedOperands(t *testing.T) {
	c := ir.NewContext()
	for _, variant := range listOpVariants("sub", "xor", "and", "add", "umax", "smin") {
		for _, p := range slices.Concat(samplePredicates, []ir.Pred{ir.ULE, ir.SGE}) {
			for _, flags := range listFlagSubsets(ir.SameSign) {
				f := newSmallFunction(c)
				x, y := f.addInput(inputRange{}), f.addInput(inputRange{})
				f.addAssume(p, flags, x, y)
				f.checkAllInputs(t, f.addBinaryOp(variant, x, y), x, y)
			}
		}
	}
}

func TestRecurrences(t *testing.T) {
	c := ir.NewContext()
	for _, variant := range listOpVariants(binaryOps...) {
		for n := range 64 {
			f := newSmallFunction(c)
			entry, loop := f.Body.Entry(), f.NewBlock("loop")
			f.Body.Append(loop)
			f.addOp(entry, "jump", c.Void(), &loop.Label)
			phi := f.addOp(loop, "phi", f.i3, f.i3.Int(n), f.i3.Int(n))
			copy(f.InitIncomingBlocks(phi), []*ir.Block{entry, loop})
			end := f.addOp(loop, "jump", c.Void(), &loop.Label)
			next := f.addBinaryOp(variant, &phi.Value, f.i3.Int(n>>3))
			next.Op.MoveBefore(end)
			phi.SetArg(1, next)
			var s analysis.State
			s.Reset(f.Func)
			results, m := queryValue(&s, &phi.Value), interpreter{facts: &f.facts, values: map[*ir.Value]vectorValue{}}
			m.executeFunc(f.Func, nil, func(at *ir.Op) {
				if at == next.Op && m.findViolation(results) != "" {
					t.Fatalf("%s\n%s", m.findViolation(results), f)
				}
			})
		}
	}
}
