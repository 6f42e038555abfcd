package analysis_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/runtime/analysis"
	"github.com/rulegen/rulegen/runtime/analysis/vectors"
)

var functionCount = flag.Uint64("functions", 1500, "number of random functions in the property tests")

// queryResult is the result of a query on one or two values, as a predicate on their run-time values.
type queryResult struct {
	query  string
	detail any
	a, b   *ir.Value
	holds  func(a, b vectorValue) bool
}

// findViolation describes the first of results that is false at the current point of execution, or returns "".
func (m *interpreter) findViolation(results []queryResult) string {
	for _, a := range results {
		if x, y := m.readValue(a.a), m.readValue(a.b); !a.holds(x, y) {
			return fmt.Sprintf(
				"%s(%s = %v, %s = %v) returned %v",
				a.query,
				formatValue(a.a),
				x,
				formatValue(a.b),
				y,
				a.detail,
			)
		}
	}
	return ""
}

// visitNumberFacts calls addFact with a predicate on the lanes of v for each informative query result.
func visitNumberFacts(s *analysis.State, v *ir.Value, addFact func(query string, detail any, holds func(ir.Num) bool)) {
	if v.Type.Scalar.Kind == ir.Float {
		if classes := s.Floats.PossibleClasses(v); !classes.IsAllOnes() {
			addFact("PossibleClasses", classes, func(n ir.Num) bool { return !n.Class().And(classes).IsZero() })
		}
		if s.Floats.IsSignBitClear(v) {
			addFact("IsSignBitClear", nil, func(n ir.Num) bool { return !n.IsNegative() })
		}
		return
	}
	if s.Integers.IsKnownNonZero(v) {
		addFact("IsKnownNonZero", nil, func(n ir.Num) bool { return !n.IsZero() })
	}
	if v.Type.Scalar.Kind == ir.Pointer {
		return
	}
	zero := s.Integers.KnownZero(v)
	one := s.Integers.KnownOne(v)
	signs := s.Integers.NumSignBits(v)
	umin := s.Integers.UnsignedMin(v)
	umax := s.Integers.UnsignedMax(v)
	smin := s.Integers.SignedMin(v)
	smax := s.Integers.SignedMax(v)
	addFact("KnownZero", zero, func(n ir.Num) bool { return n.And(zero).IsZero() })
	addFact("KnownOne", one, func(n ir.Num) bool { return n.And(one).Eq(one) })
	addFact(
		"NumSignBits",
		signs,
		func(n ir.Num) bool { return !signs.IsZero() && signs.ULE(n.Clz().UMax(n.Not().Clz())) },
	)
	addFact("UnsignedMin", umin, umin.ULE)
	addFact("UnsignedMax", umax, func(n ir.Num) bool { return n.ULE(umax) })
	addFact("SignedMin", smin, smin.SLE)
	addFact("SignedMax", smax, func(n ir.Num) bool { return n.SLE(smax) })
	if s.Integers.IsKnownPowerOfTwo(v) {
		addFact("IsKnownPowerOfTwo", nil, func(n ir.Num) bool { return n.OnesCount() == 1 })
	}
	if s.Integers.IsKnownPowerOfTwoOrZero(v) {
		addFact("IsKnownPowerOfTwoOrZero", nil, func(n ir.Num) bool { return n.OnesCount() <= 1 })
	}
	if v.Type.Bits == 1 && s.Integers.IsKnownTrue(v) {
		addFact("IsKnownTrue", nil, ir.Num.IsAllOnes)
	}
	if v.Type.Bits == 1 && s.Integers.IsKnownFalse(v) {
		addFact("IsKnownFalse", nil, ir.Num.IsZero)
	}
}

func queryValue(s *analysis.State, v *ir.Value) (results []queryResult) {
	visitNumberFacts(s, v, func(query string, detail any, holds func(ir.Num) bool) {
		results = append(
			results,
			queryResult{query, detail, v, v, func(c, _ vectorValue) bool { return c.allSatisfy(holds) }},
		)
	})
	if s.Poison.IsNotPoison(v) {
		results = append(results, queryResult{"IsNotPoison", nil, v, v, func(c, _ vectorValue) bool {
			return !slices.ContainsFunc(slices.Concat(c...), poisonSet[0].equals)
		}})
	}
	if s.Poison.IsNotUndef(v) {
		results = append(
			results,
			queryResult{
				"IsNotUndef",
				nil,
				v,
				v,
				func(c, _ vectorValue) bool { return len(slices.Concat(c...)) == len(c) },
			},
		)
	}
	return results
}

func queryValuePair(s *analysis.State, a, b *ir.Value, allowsUndef bool) (results []queryResult) {
	addFact := func(query string, detail any, holds func(x, y laneValue) bool) {
		results = append(results, queryResult{query, detail, a, b, func(p, q vectorValue) bool {
			for i := range max(len(p), len(q)) {
				for _, x := range p.getLane(i) {
					if slices.ContainsFunc(q.getLane(i), func(y laneValue) bool { return !holds(x, y) }) {
						return false
					}
				}
			}
			return true
		}})
	}
	numbers := func(query string, detail any, holds func(x, y ir.Num) bool) {
		addFact(query, detail, func(x, y laneValue) bool { return x.poison || y.poison || holds(x.Num, y.Num) })
	}
	if a.Type == b.Type && a.Type.Scalar.Kind == ir.Integer && s.Integers.HaveNoCommonBits(a, b) {
		numbers("HaveNoCommonBits", nil, func(x, y ir.Num) bool { return x.And(y).IsZero() })
	}
	for p, name := range ir.IntPredNames {
		pred := ir.Pred(p).Num()
		holds := func(x, y ir.Num) bool { return ir.Compare(pred, x, y) }
		if name != "" && s.Flow.FindDominatingOperand(pred, a) == b {
			addFact("FindDominatingOperand", name, func(x, y laneValue) bool {
				return x.poison || !y.poison && holds(x.Num, y.Num)
			})
		}
		switch {
		case name == "" || a.Type != b.Type || a.Type.Scalar.Kind == ir.Float:
		case s.Integers.IsKnownPredicate(pred, a, b):
			numbers("IsKnownPredicate", name, holds)
		case !allowsUndef && s.Integers.CanAssumePredicate(pred, a, b):
			numbers("CanAssumePredicate", name, holds)
		}
	}
	if allowsUndef {
		return results // The remaining queries assume that an undef has a single value.
	}
	if (a.Type.SameShape(b.Type) || b.Type.Kind != ir.Vector) && s.Poison.ImpliesPoison(a, b) {
		addFact("ImpliesPoison", nil, func(x, y laneValue) bool { return !x.poison || y.poison })
	}
	for i := range 4 {
		if aIs, bIs := i&1 != 0, i&2 != 0; a.Type == b.Type && a.Type.Bits == 1 &&
			s.Integers.ImpliesCondition(a, aIs, b, bIs) {
			numbers(
				"ImpliesCondition",
				[]bool{aIs, bIs},
				func(x, y ir.Num) bool { return x.IsZero() == aIs || y.IsZero() != bIs },
			)
		}
	}
	return results
}

// queryRandomValues runs queries on a random sample of the values that dominate at.
func queryRandomValues(r *rand.Rand, s *analysis.State, at *ir.Op, allowsUndef bool) (results []queryResult) {
	values := slices.Clone(at.Block.Func.Body.Entry().Args)
	for op := range at.Block.Func.Ops() {
		if op.NumResults() > 0 && s.DomTree().IsAvailableAt(&op.Value, at) {
			values = append(values, &op.Value)
		}
	}
	s.SetContextOp(pickOne(r, at, at, at, at, nil))
	if r.IntN(2) == 0 {
		s.Invalidate(analysis.Change{Kind: analysis.OpsChanged})
	}
	for i := range 6 {
		a := values[max(r.IntN(len(values)), len(values)-1-i*len(values))]
		results = append(results, queryValue(s, a)...)
		others := slices.DeleteFunc(slices.Clone(values), func(v *ir.Value) bool { return v.Type != a.Type })
		results = append(results, queryValuePair(s, a, pickOne(r, others...), allowsUndef)...)
		results = append(results, queryValuePair(s, pickOne(r, others...), a, allowsUndef)...)
		results = append(results, queryValuePair(s, a, pickOne(r, values...), allowsUndef)...)
		if a.Type.Scalar.Kind == ir.Integer {
			results = append(results, queryValuePair(s, a, a.Type.Number(randomNum(r, a.Type)), allowsUndef)...)
		}
	}
	return results
}

func usesUndef(f *ir.Func) bool {
	for op := range f.Ops() {
		for _, v := range op.Args {
			if v.IsUndef() || v.Const != nil && slices.ContainsFunc(v.Const.Elems, (*ir.Value).IsUndef) {
				return true
			}
		}
	}
	return false
}

func TestQueriesOnRandomFunctions(t *testing.T) {
	var s analysis.State
	checked := map[string]int{}
	for seed := range *functionCount {
		r := rand.New(rand.NewPCG(seed, 1))
		p := generateFunction(r)
		if err := p.Verify(); err != nil {
			t.Fatalf("seed %d: %v\n%s", seed, err, p)
		}
		s.Reset(p.Func)
		allowsUndef, results := r.IntN(4) == 0 || usesUndef(p.Func), map[*ir.Op][]queryResult{}
		for range 12 {
			m := interpreter{rand: r, facts: &p.facts, values: map[*ir.Value]vectorValue{}, allowsUndef: allowsUndef}
			argument := func(i int) vectorValue { return m.generateInput(p.Body.Entry().Args[i].Type, allowsUndef) }
			m.executeFunc(p.Func, argument, func(at *ir.Op) {
				if results[at] == nil {
					results[at] = queryRandomValues(r, &s, at, allowsUndef)
					for _, a := range results[at] {
						checked[a.query]++
					}
				}
				if violation := m.findViolation(results[at]); violation != "" {
					t.Fatalf("seed %d: before %s, %s\n%s", seed, formatValue(&at.Value), violation, p)
				}
				s.SetContextOp(at)
				if !allowsUndef {
					if violation := findDemandViolation(&m, &s, at); violation != "" {
						t.Fatalf("seed %d: %s %s\n%s", seed, formatValue(&at.Value), violation, p)
					}
				}
			})
		}
	}
	if len(checked) != 22 {
		t.Errorf("a query never returned an informative result: %v", checked)
	}
}

// findDemandViolation changes the undemanded bits and lanes of one operand of op, and describes any change in the
// demanded part of its result.
func findDemandViolation(m *interpreter, s *analysis.State, op *ir.Op) string {
	if prim := op.Def.Kind; op.Effects != 0 || prim == ir.Alloca || prim == ir.Freeze {
		return ""
	}
	withoutFlags := *op
	withoutFlags.Op, withoutFlags.Flags = &withoutFlags, op.Flags&^ir.PoisonFlags
	args, i := m.readOperands(op), m.rand.IntN(len(op.Args))
	before, defined := m.executeOp(&withoutFlags, args)
	if !defined {
		return ""
	}
	lanes, bits := m.rand.Uint64(), ir.Int(getBitWidth(op.Type), -1)
	operandLanes, operandBits := vectors.DemandedLanes(op, i, lanes), ir.Int(getBitWidth(op.Args[i].Type), -1)
	if op.Type.Scalar.Kind == ir.Integer && op.Args[i].Type.Scalar.Kind == ir.Integer {
		bits = randomNum(m.rand, op.Type)
		operandBits = s.Integers.DemandedBits(op, i, bits)
	}
	args[i] = slices.Clone(args[i])
	for lane, c := range args[i] {
		if operandLanes>>lane&1 == 0 {
			args[i][lane] = poisonSet
		} else if !c[0].poison {
			randomBits := randomNum(m.rand, op.Args[i].Type).And(operandBits.Not())
			args[i][lane] = valueSet{{Num: c[0].Xor(randomBits).WithFormat(c[0].Format())}}
		}
	}
	after, defined := m.executeOp(&withoutFlags, args)
	for lane, c := range before {
		if !defined ||
			lanes>>lane&1 != 0 && !c[0].poison &&
				(after[lane][0].poison || !c[0].Xor(after[lane][0].Num).And(bits).IsZero()) {
			return fmt.Sprintf(
				"demands bits %s of lanes %b of operand %d for bits %s of lane %d, but %v turns %v into %v",
				operandBits,
				operandLanes,
				i,
				bits,
				lane,
				args,
				before,
				after,
			)
		}
	}
	return ""
}
