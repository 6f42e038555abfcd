package aggregates_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/runtime/analysis/aggregates"
	"github.com/rulegen/rulegen/runtime/analysis/internal/irtest"
)

// findLastInsertLinearly is the reference implementation of LastInsert.
func findLastInsertLinearly(v *ir.Value, position []int) (insert *ir.Value, steps int) {
	for ; v.Op != nil; steps++ {
		n := min(len(v.Op.List), len(position))
		if slices.Equal(v.Op.List[:n], position[:n]) {
			break
		}
		v = v.Arg(0)
	}
	return v, steps
}

func TestLastInsertMatchesLinearWalkUnderEdits(t *testing.T) {
	const rowCount = 150
	rng := rand.New(rand.NewPCG(3, 4))
	b := irtest.NewBuilder(t)
	chain := []*ir.Value{b.AddParam(b.Array(rowCount, b.Array(2, b.Int(8))))}
	maxSteps := 0
	for range 30000 {
		i := rng.IntN(len(chain))
		v := chain[i]
		position := []int{rng.IntN(rowCount), rng.IntN(2)}[:1+rng.IntN(2)]
		switch action := rng.IntN(200); {
		case action < 20:
			if action > 0 {
				v = chain[len(chain)-1]
			}
			chain = append(chain, b.AddInsertValue(v, v.Type.FieldAt(position).Zero(), position...))
		case action == 20 && i > 0:
			v.ReplaceAllUses(v.Arg(0))
			v.Op.Erase()
			chain = slices.Delete(chain, i, i+1)
		case action == 21 && i > 0:
			v.Op.SetAttrs(ir.Attrs{List: position})
		case action == 22 && i > 0:
			b.Func.Save()
			v.Op.SetArg(0, chain[0])
			b.Aggregates.LastInsert(chain[len(chain)-1], position)
			b.Func.Revert()
		default:
			expected, steps := findLastInsertLinearly(v, position)
			maxSteps = max(maxSteps, steps)
			if b.Aggregates.LastInsert(v, position) != expected {
				t.Fatalf("wrong insert for position %v in a chain of %d", position, len(chain))
			}
		}
	}
	if maxSteps < 64 {
		t.Errorf("the longest walk had %d steps, too few to exercise the index", maxSteps)
	}
}

func TestLastInsertTerminatesOnCycle(t *testing.T) {
	b := irtest.NewBuilder(t)
	element := b.Int(8).Int(1)
	first := b.AddInsertValue(b.AddParam(b.Array(2, element.Type)), element, 0)
	second := b.AddInsertValue(first, element, 0)
	first.Op.SetArg(0, second)
	if actual := b.Aggregates.LastInsert(second, []int{1}); actual != first && actual != second {
		t.Errorf("the result %v is not in the cycle", actual)
	}
}

func TestReconstructedAggregate(t *testing.T) {
	b := irtest.NewBuilder(t)
	pair := b.Array(2, b.Int(8))
	x, y := b.AddParam(pair), b.AddParam(pair)
	x0, x1 := b.AddExtractValue(x, 0), b.AddExtractValue(x, 1)
	findSource := func(first, second *ir.Value) *ir.Value {
		return aggregates.ReconstructedAggregate(b.AddInsertValue(b.AddInsertValue(y, first, 0), second, 1))
	}
	irtest.AssertAll(t, map[string]bool{
		"all fields copied": findSource(x0, x1) == x,
		"swapped fields":    findSource(x1, x0) == nil,
		"two sources":       findSource(x0, b.AddExtractValue(y, 1)) == nil,
		"poison base":       aggregates.ReconstructedAggregate(b.AddInsertValue(pair.Poison(), x1, 1)) == x,
		"undef base":        aggregates.ReconstructedAggregate(b.AddInsertValue(pair.Undef(), x1, 1)) == nil,
	})
}

func TestIsDeadInsertValue(t *testing.T) {
	b := irtest.NewBuilder(t)
	base, element := b.AddParam(b.Array(2, b.Int(8))), b.AddParam(b.Int(8))
	dead, live := b.AddInsertValue(base, element, 0), b.AddInsertValue(base, element, 0)
	b.AddInsertValue(b.AddInsertValue(dead, element, 1), element, 0)
	b.AddInsertValue(live, element, 0)
	b.AddVoidOp(ir.Call, live)
	irtest.AssertAll(t, map[string]bool{
		"overwritten":     aggregates.IsDeadInsertValue(dead),
		"has another use": !aggregates.IsDeadInsertValue(live),
	})
}
