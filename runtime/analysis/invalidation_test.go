package analysis_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/runtime/analysis"
)

// An op without its flags is poison for fewer inputs, so cached results for its transitive users may become false.
func TestRefinementInvalidatesDependentResults(t *testing.T) {
	var s analysis.State
	refined := 0
	for seed := range 8 * *functionCount {
		r := rand.New(rand.NewPCG(seed, 2))
		p := generateFunction(r)
		ops := slices.Collect(p.Ops())
		// A fact from a guard holds only in executions that had defined behavior before the change.
		if p.NumBlockIDs() > 1 ||
			slices.ContainsFunc(ops, func(op *ir.Op) bool { return op.Effects&^ir.IsTerminator != 0 }) {
			continue
		}
		end, values := ops[len(ops)-1], ops[:len(ops)-1]
		queryAllValues := func() (results []queryResult) {
			for _, op := range values {
				visitNumberFacts(&s, &op.Value, func(query string, detail any, holds func(ir.Num) bool) {
					results = append(
						results,
						queryResult{
							query,
							detail,
							&op.Value,
							&op.Value,
							func(c, _ vectorValue) bool { return c.allSatisfy(holds) },
						},
					)
				})
			}
			return results
		}
		s.Reset(p.Func)
		s.SetContextOp(end)
		for _, op := range values {
			if op.Flags&ir.PoisonFlags&^ir.Annotated == 0 {
				continue
			}
			queryAllValues()
			s.Invalidate(analysis.Change{Kind: analysis.ValueRefined, Old: &op.Value, New: &op.Value})
			op.SetFlags(op.Flags & ir.Annotated)
			refined++
			results := queryAllValues()
			for range 12 {
				m := interpreter{
					rand:        r,
					facts:       &p.facts,
					values:      map[*ir.Value]vectorValue{},
					allowsUndef: usesUndef(p.Func),
				}
				m.executeFunc(
					p.Func,
					func(i int) vectorValue { return m.generateInput(p.Body.Entry().Args[i].Type, false) },
					func(at *ir.Op) {
						if at != end {
							return
						}
						if violation := m.findViolation(results); violation != "" {
							t.Fatalf(
								"seed %d: after %s lost its flags, %s\n%s",
								seed,
								formatValue(&op.Value),
								violation,
								p,
							)
						}
					},
				)
			}
		}
	}
	if refined < int(*functionCount)/4 {
		t.Errorf("only %d ops were refined", refined)
	}
}
