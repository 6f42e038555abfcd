package eval

import (
	"math/rand/v2"
	"slices"

	"github.com/rulegen/rulegen/gen/draft/internal/candidate"
	"github.com/rulegen/rulegen/gen/draft/internal/expr"
	"github.com/rulegen/rulegen/ir"
)

// exampleTrialCount is the number of inputs on which the example is evaluated.
const exampleTrialCount = 400

// exampleRun evaluates a program at the sorts and the constants of its example.
type exampleRun struct {
	*Program
	lanes    []*ir.Lane
	values   []ir.Num
	isPoison []bool
}

// RunExample evaluates the rule at the example's sorts and constants, on inputs near those constants. It records the
// example's features, and reports whether the result ever failed to refine it.
func (p *Program) RunExample() (isRefuted bool) {
	rule := p.Rule
	run := exampleRun{Program: p, lanes: make([]*ir.Lane, len(rule.Nodes))}
	run.values = make([]ir.Num, len(rule.Nodes))
	run.isPoison = make([]bool, len(rule.Nodes))
	for _, next := range slices.Concat(p.source, p.target) {
		run.lanes[next.id] = next.newLane(rule)
		if run.lanes[next.id].Op == nil {
			return false
		}
	}
	var numbers []ir.Num
	symbols := rule.GetExampleValues(0)
	for _, id := range p.constants {
		node := &rule.Nodes[id]
		run.values[id] = rule.Sorts[node.Class].NewNum(0)
		run.isPoison[id] = node.Term == nil
		if node.Term != nil {
			run.values[id] = node.Term.Eval(rule.Sorts, symbols)
			numbers = append(numbers, node.Lanes[0])
		}
	}
	rng := rand.New(rand.NewPCG(1, 1))
	firstValues := map[candidate.NodeID]ir.Num{}
	p.features = nil
	var rootValues []ir.Num
	for range exampleTrialCount {
		for _, id := range p.inputs {
			run.values[id] = GenerateNumber(rng, rule.Sorts[rule.Nodes[id].Class], numbers)
		}
		if !run.execute(p.source) || !run.areFactsSatisfied() || run.isPoison[rule.Source] {
			continue
		}
		run.recordFeatures(firstValues)
		if root := run.values[rule.Source]; len(rootValues) < maxRootValueCount &&
			!slices.ContainsFunc(rootValues, root.Eq) {
			rootValues = append(rootValues, root)
		}
		isTargetDefined := run.execute(p.target) && !run.isPoison[rule.Target]
		if !isTargetDefined || !p.isRefinedBy(run.values[rule.Source], run.values[rule.Target]) {
			isRefuted = true
		}
	}
	p.rootValueCount = len(rootValues)
	return isRefuted
}

// CopyFeatures makes p classify points by the features of the example of other, whose rule has the same node IDs.
func (p *Program) CopyFeatures(other *Program) {
	p.features, p.rootValueCount = other.features, other.rootValueCount
}

// CountFeatures returns the number of features that [Program.RunExample] recorded.
func (p *Program) CountFeatures() int { return len(p.features) }

// execute runs instructions, and reports whether their behaviour is defined.
func (r *exampleRun) execute(instructions []instruction) bool {
	for _, next := range instructions {
		lane := r.lanes[next.id]
		for i, arg := range next.operation.Args {
			lane.Args[i], lane.IsPoison[i] = r.values[arg], r.isPoison[arg]
		}
		evalLane(next.semantics, lane)
		if lane.Undefined {
			return false
		}
		r.values[next.id], r.isPoison[next.id] = lane.Value, lane.Poison
	}
	return true
}

func (r *exampleRun) areFactsSatisfied() bool {
	return !slices.ContainsFunc(r.Rule.Facts, func(fact candidate.Fact) bool {
		if fact.ExcludesPoison {
			return r.isPoison[fact.Operands[0]]
		}
		return fact.Condition != candidate.NoNode && !r.isPoison[fact.Condition] && r.values[fact.Condition].IsZero()
	})
}

// recordFeatures adds the features that the current values show. firstValues has the first value of each node.
func (r *exampleRun) recordFeatures(firstValues map[candidate.NodeID]ir.Num) {
	addFeature := func(node, other candidate.NodeID) {
		if !slices.Contains(r.features, feature{node, other}) {
			r.features = append(r.features, feature{node, other})
		}
	}
	for _, next := range r.source {
		if r.isPoison[next.id] {
			continue
		}
		value := r.values[next.id]
		if first, isSeen := firstValues[next.id]; !isSeen {
			firstValues[next.id] = value
		} else if !first.Eq(value) {
			addFeature(next.id, candidate.NoNode)
		}
		for _, arg := range next.operation.Args {
			hasSameClass := r.Rule.Nodes[arg].Class == r.Rule.Nodes[next.id].Class
			if hasSameClass && !r.isPoison[arg] && !r.values[arg].Eq(value) {
				addFeature(next.id, arg)
			}
		}
	}
}

// GenerateNumber returns a random number of sort that is often special, or is derived from the numbers in related.
func GenerateNumber(rng *rand.Rand, sort expr.Sort, related []ir.Num) ir.Num {
	pickRelated := func() ir.Num {
		return related[rng.IntN(len(related))].WithFormat(ir.NotFloat).SExtOrTrunc(sort.Bits)
	}
	random := ir.Int(64, int(rng.Uint64())).SExtOrTrunc(sort.Bits)
	bitIndex := rng.IntN(sort.Bits)
	generators := []func() ir.Num{
		func() ir.Num { return random },
		func() ir.Num { return random.ShiftRight(bitIndex) },
		func() ir.Num { return ir.Int(sort.Bits, bitIndex) },
		func() ir.Num { return ir.Int(sort.Bits, 1).ShiftLeft(bitIndex) },
	}
	if sort.IsFloat() {
		generators[2] = func() ir.Num { return ir.FloatOf(sort.Format, float64(bitIndex)/2) }
	}
	if len(related) > 0 {
		generators = append(generators, pickRelated, pickRelated, pickRelated,
			func() ir.Num { return pickRelated().Add(pickRelated()) },
			func() ir.Num { return pickRelated().Sub(pickRelated()) },
			func() ir.Num { return pickRelated().Mul(ir.Int(sort.Bits, rng.IntN(4)+1)) },
			func() ir.Num { return pickRelated().And(random) },
			func() ir.Num { return pickRelated().Or(random) })
	}
	value := generators[rng.IntN(len(generators))]().WithFormat(ir.NotFloat)
	if rng.IntN(3) == 0 {
		value = value.Add(ir.Int(sort.Bits, 2*rng.IntN(2)-1))
	}
	switch {
	case rng.IntN(3) != 0:
		return value.WithFormat(sort.Format)
	case sort.IsFloat():
		return value.WithFormat(sort.Format).FNeg()
	}
	return value.Neg()
}
