package analysis_test

import (
	"fmt"
	"iter"
	"slices"
	"testing"

	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/runtime/analysis"
)

// operandSet is a partially known value and the numbers that it may take.
type operandSet struct {
	value   *ir.Value
	members []ir.Num
}

func (p *testFunction) newOperandSet(v *ir.Value, member func(ir.Num) bool) operandSet {
	set := operandSet{value: v}
	for i := range 1 << v.Type.Bits {
		if n := ir.Int(v.Type.Bits, i).WithFormat(v.Type.Format); member(n) {
			set.members = append(set.members, n)
		}
	}
	return set
}

func (p *testFunction) addParamWithFacts(t *ir.Type, facts ir.Facts) operandSet {
	v := p.addParam(t)
	p.facts.of[v] = facts
	return p.newOperandSet(v, func(n ir.Num) bool { return satisfiesFacts(facts, n) })
}

// listKnownBitsSets returns a value for every pattern of known bits.
func (p *testFunction) listKnownBitsSets(t *ir.Type) (sets []operandSet) {
	for i := range 1 << (2 * t.Bits) {
		if free, one := ir.Int(t.Bits, i), ir.Int(t.Bits, i>>t.Bits); free.And(one).IsZero() {
			masked := p.addOp(p.Body.Entry(), "and", t, p.addParam(t), t.Number(free))
			v := p.addOp(p.Body.Entry(), "or", t, &masked.Value, t.Number(one))
			sets = append(sets, p.newOperandSet(&v.Value, func(n ir.Num) bool { return n.And(free.Not()).Eq(one) }))
		}
	}
	return sets
}

// listOperandSets returns a value for every pattern of known bits and every range of the integer type t, or for every
// class and two unions of classes of the float type t.
func (p *testFunction) listOperandSets(t *ir.Type) (sets []operandSet) {
	if t.Kind == ir.Float {
		for class := range ir.ClassBits {
			sets = append(sets, p.addParamWithFacts(t, ir.Facts{NoFPClass: 1<<ir.ClassBits - 1 - 1<<class}))
		}
		return append(
			sets,
			p.addParamWithFacts(t, ir.Facts{NoFPClass: 0x3f}),
			p.addParamWithFacts(t, ir.Facts{NoFPClass: 0x207}),
		)
	}
	for i := range 1 << (2 * t.Bits) {
		if low, high := ir.Int(t.Bits, i), ir.Int(t.Bits, i>>t.Bits); high.Sub(low).LimitedValue(2) == 2 {
			sets = append(sets, p.addParamWithFacts(t, ir.Facts{HasRange: true, Low: low, High: high}))
		}
	}
	return append(sets, p.listKnownBitsSets(t)...)
}

// cartesianProduct yields every tuple with one element from each of lists. It reuses the slice.
func cartesianProduct[T any](lists ...[]T) iter.Seq[[]T] {
	return func(yield func([]T) bool) {
		chosen := make([]T, len(lists))
		var extend func(i int) bool
		extend = func(i int) bool {
			if i == len(lists) {
				return yield(chosen)
			}
			return !slices.ContainsFunc(lists[i], func(x T) bool {
				chosen[i] = x
				return !extend(i + 1)
			})
		}
		extend(0)
	}
}

func listFlagSubsets(flags ir.Flags) []ir.Flags {
	all := []ir.Flags{0}
	for subset := flags; subset != 0; subset = (subset - 1) & flags {
		all = append(all, subset)
	}
	return all
}

func getPoisonFlags(name string) ir.Flags {
	return lookupOp(name).Flags & ir.PoisonFlags &^ ir.Annotated
}

// iterateOperandSets gives op each combination of operands and each subset of flags, and yields the numbers that the
// operands may take.
func iterateOperandSets(s *analysis.State, op *ir.Op, flags ir.Flags, operands [][]operandSet) iter.Seq[[][]ir.Num] {
	return func(yield func([][]ir.Num) bool) {
		members := make([][]ir.Num, len(operands))
		for sets := range cartesianProduct(operands...) {
			for i, set := range sets {
				op.SetArg(i, set.value)
				members[i] = set.members
			}
			for _, subset := range listFlagSubsets(flags) {
				op.SetFlags(subset)
				s.Invalidate(analysis.Change{Kind: analysis.OpsChanged})
				if !yield(members) {
					return
				}
			}
		}
	}
}

func evaluateNumbers(op *ir.Op, numbers []ir.Num) (r laneValue, defined bool) {
	var args [3]laneValue
	for i, n := range numbers {
		args[i].Num = n
	}
	return evaluateLane(op, args[:len(numbers)]...)
}

// addOpUnderTest adds an op with the first set of each operand to p, and returns it with the analyses of p.
func addOpUnderTest(p *testFunction, name string, result *ir.Type, operands [][]operandSet) (*analysis.State, *ir.Op) {
	var args []*ir.Value
	for _, sets := range operands {
		args = append(args, sets[0].value)
	}
	s, op := new(analysis.State), p.addOp(p.Body.Entry(), name, result, args...)
	s.Reset(p.Func)
	return s, op
}

func checkTransfer(t *testing.T, p *testFunction, name string, result *ir.Type, operands ...[]operandSet) {
	s, op := addOpUnderTest(p, name, result, operands)
	for members := range iterateOperandSets(s, op, getPoisonFlags(name), operands) {
		var results valueSet
		for numbers := range cartesianProduct(members...) {
			if r, defined := evaluateNumbers(op, numbers); defined {
				results = results.withValue(r)
			}
		}
		visitNumberFacts(s, &op.Value, func(query string, detail any, holds func(ir.Num) bool) {
			if slices.ContainsFunc(results, func(r laneValue) bool { return !r.poison && !holds(r.Num) }) {
				t.Fatalf("%s of %v gives %v, but %s returned %v", p.facts.Describe(op), members, results, query, detail)
			}
		})
	}
}

func TestIntegerTransfersExhaustively(t *testing.T) {
	for width := 1; width <= 4; width++ {
		p := newTestFunction(ir.NewContext())
		typ := p.Context.Int(width)
		sets := p.listOperandSets(typ)
		for _, name := range unaryOps {
			checkTransfer(t, p, name, typ, sets)
		}
		for other := 1; other <= 6; other++ {
			for _, name := range listCasts(p.Context.Int(other), typ) {
				if other != width {
					checkTransfer(t, p, name, p.Context.Int(other), sets)
				}
			}
		}
		for _, name := range binaryOps {
			if width <= 3 {
				checkTransfer(t, p, name, typ, sets, sets)
			}
		}
		if bits := p.listKnownBitsSets(typ); width <= 2 {
			checkTransfer(t, p, "fshl", typ, sets, bits, bits)
			checkTransfer(t, p, "fshr", typ, bits, sets, bits)
		}
	}
}

func TestFloatTransfersExhaustively(t *testing.T) {
	p := newTestFunction(ir.NewContext())
	micro, mini := p.Context.Float(ir.Micro), p.Context.Float(ir.Mini)
	sets := p.listOperandSets(micro)
	for _, name := range floatUnaryOps {
		checkTransfer(t, p, name, micro, sets)
	}
	for _, name := range floatBinaryOps {
		checkTransfer(t, p, name, micro, sets, sets)
	}
	single := sets[:ir.ClassBits]
	checkTransfer(t, p, "fma", micro, single, single, single)
	checkTransfer(t, p, "fpext", mini, sets)
	checkTransfer(t, p, "fptrunc", micro, p.listOperandSets(mini))
	checkTransfer(t, p, "sitofp", micro, p.listOperandSets(p.Context.Int(5)))
	checkTransfer(t, p, "uitofp", micro, p.listOperandSets(p.Context.Int(5)))
}

func TestNoSignedZerosMakesSignUnknown(t *testing.T) {
	p := newTestFunction(ir.NewContext())
	micro := p.Context.Float(ir.Micro)
	zero := []operandSet{{value: micro.Zero()}}
	one := []operandSet{{value: micro.Number(ir.FloatOf(ir.Micro, 1))}}
	for name, expected := range map[string]int{"fmul": ir.NegZero, "fdiv": ir.NegInf, "copysign": ir.NegNormal} {
		s, op := addOpUnderTest(p, name, micro, [][]operandSet{one, zero})
		op.SetFlags(ir.NSZ)
		if s.Floats.PossibleClasses(&op.Value).And(ir.Int(ir.ClassBits, expected)).IsZero() ||
			s.Floats.IsSignBitClear(&op.Value) {
			t.Errorf("%s nsz 1, 0 has classes %b", name, s.Floats.PossibleClasses(&op.Value).Uint64())
		}
	}
}

// checkDemandedBits changes the undemanded bits of each operand in every way, while the others range over their sets.
func checkDemandedBits(
	t *testing.T,
	p *testFunction,
	name string,
	pred ir.Pred,
	result *ir.Type,
	operands ...[]operandSet,
) {
	s, op := addOpUnderTest(p, name, result, operands)
	op.SetAttrs(ir.Attrs{Pred: pred})
	for i, sets := range operands {
		free := slices.Clone(operands)
		free[i] = []operandSet{p.addParamWithFacts(sets[0].value.Type, ir.Facts{})}
		for members := range iterateOperandSets(s, op, 0, free) {
			for mask := range 1 << result.Bits {
				demanded := ir.Int(result.Bits, mask)
				operandBits := s.Integers.DemandedBits(op, i, demanded)
				for numbers := range cartesianProduct(members...) {
					// Comparing each number with the one whose undemanded bits are 0 covers all pairs.
					full, defined := evaluateNumbers(op, numbers)
					cleared := slices.Clone(numbers)
					cleared[i] = cleared[i].And(operandBits)
					part, partDefined := evaluateNumbers(op, cleared)
					if defined != partDefined ||
						defined &&
							(full.poison != part.poison || !full.poison && !full.Xor(part.Num).And(demanded).IsZero()) {
						t.Fatalf(
							"%s of %v needs more than %s of operand %d for %s",
							p.facts.Describe(op),
							numbers,
							operandBits,
							i,
							demanded,
						)
					}
				}
			}
		}
	}
}

func TestDemandedBitsExhaustively(t *testing.T) {
	for width := 1; width <= 3; width++ {
		t.Run(fmt.Sprint("i", width), func(t *testing.T) {
			p := newTestFunction(ir.NewContext())
			typ, wide := p.Context.Int(width), p.Context.Int(width+2)
			sets := p.listKnownBitsSets(typ)
			for n := range 1 << width {
				sets = append(sets, operandSet{typ.Int(n), []ir.Num{ir.Int(width, n)}})
			}
			for _, name := range binaryOps {
				checkDemandedBits(t, p, name, 0, typ, sets, sets)
			}
			for _, name := range unaryOps {
				checkDemandedBits(t, p, name, 0, typ, sets)
			}
			for pred, name := range ir.IntPredNames {
				if name != "" {
					checkDemandedBits(t, p, "icmp", ir.Pred(pred), p.Context.Int(1), sets, sets)
				}
			}
			constants := sets[len(sets)-1<<width:]
			checkDemandedBits(t, p, "fshl", 0, typ, constants, constants, constants)
			checkDemandedBits(t, p, "fshr", 0, typ, constants, constants, constants)
			checkDemandedBits(t, p, "zext", 0, wide, sets)
			checkDemandedBits(t, p, "sext", 0, wide, sets)
			checkDemandedBits(t, p, "trunc", 0, typ, p.listKnownBitsSets(wide)[:1])
		})
	}
}
