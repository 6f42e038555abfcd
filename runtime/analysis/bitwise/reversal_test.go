package bitwise_test

import (
	"math/rand/v2"
	"testing"

	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/runtime/analysis/bitwise"
	"github.com/rulegen/rulegen/runtime/analysis/internal/irtest"
)

// permutationGenerator builds random expressions that move bits, and evaluates them on one input.
type permutationGenerator struct {
	builder *irtest.Builder
	rng     *rand.Rand
	numbers map[*ir.Value]ir.Num
}

func (g permutationGenerator) pickInt(choices ...int) int { return choices[g.rng.IntN(len(choices))] }

func (g permutationGenerator) addOp(kind ir.OpKind, result ir.Num, args ...*ir.Value) *ir.Value {
	v := g.builder.AddOp(kind, g.builder.Int(result.Width()), ir.Attrs{}, args...)
	g.numbers[v] = result
	return v
}

func (g permutationGenerator) addParam(width int) *ir.Value {
	v := g.builder.AddParam(g.builder.Int(width))
	g.numbers[v] = ir.Uint(width, g.rng.Uint64())
	return v
}

func (g permutationGenerator) addZExtOrTrunc(v *ir.Value, width int) *ir.Value {
	switch n := g.numbers[v].ZExtOrTrunc(width); {
	case width < v.Type.Bits:
		return g.addOp(ir.Trunc, n, v)
	case width > v.Type.Bits:
		return g.addOp(ir.ZExt, n, v)
	}
	return v
}

// generateExpression mostly moves whole bytes of inputs, so that many expressions are reversals or differ little.
func (g permutationGenerator) generateExpression(inputs []*ir.Value, width, depth int) *ir.Value {
	if depth == 0 {
		return g.addZExtOrTrunc(inputs[g.rng.IntN(len(inputs))], width)
	}
	t := g.builder.Int(width)
	a := g.generateExpression(inputs, width, g.rng.IntN(depth))
	x := g.numbers[a]
	amount := ir.Int(width, g.pickInt(8*g.rng.IntN(width/8), 8, g.rng.IntN(width)))
	switch g.rng.IntN(10) {
	case 0:
		return g.addOp(ir.Shl, x.Shl(amount), a, t.Number(amount))
	case 1:
		return g.addOp(ir.LShr, x.LShr(amount), a, t.Number(amount))
	case 2:
		mask := ir.Int(width, g.pickInt(0xff00ff, 0xff00, 0xffff00, g.rng.IntN(1<<30)))
		return g.addOp(ir.And, x.And(mask), a, t.Number(mask))
	case 3:
		return g.addOp(ir.ByteSwap, x.ByteSwap(), a)
	case 4:
		return g.addOp(ir.BitReverse, x.BitReverse(), a)
	case 5:
		return g.addZExtOrTrunc(g.generateExpression(inputs, g.pickInt(16, 32, 80), depth-1), width)
	}
	b := g.generateExpression(inputs, width, depth-1)
	switch y := g.numbers[b]; g.rng.IntN(4) {
	case 0:
		return g.addOp(ir.FunnelLeft, x.FunnelLeft(y, amount), a, b, t.Number(amount))
	case 1:
		return g.addOp(ir.FunnelRight, x.FunnelRight(y, amount), a, b, t.Number(amount))
	default:
		return g.addOp(ir.Or, x.Or(y), a, b)
	}
}

func TestReversalEqualsExpression(t *testing.T) {
	g := permutationGenerator{irtest.NewBuilder(t), rand.New(rand.NewPCG(1, 2)), map[*ir.Value]ir.Num{}}
	reversalsByGroupBits := map[int]func(ir.Num) ir.Num{1: ir.Num.BitReverse, 8: ir.Num.ByteSwap}
	orCount := 0
	for range 20000 {
		x, y := g.addParam(g.pickInt(16, 32)), g.addParam(32)
		v := g.generateExpression([]*ir.Value{x, x, x, y}, g.pickInt(16, 32), 4)
		for groupBits, reverse := range reversalsByGroupBits {
			source := bitwise.ReversalSource(v, groupBits)
			if source == nil {
				continue
			}
			reversed := reverse(g.numbers[source].ZExtOrTrunc(bitwise.ReversalSpan(v, groupBits)))
			actual := reversed.ZExtOrTrunc(v.Type.Bits).And(bitwise.ReversalMask(v, groupBits))
			if !actual.Eq(g.numbers[v]) {
				t.Fatalf("the reversal of %d-bit groups is %v, expected %v", groupBits, actual, g.numbers[v])
			}
			if v.OpKind() == ir.Or {
				orCount++
			}
		}
	}
	if orCount < 20 {
		t.Errorf("only %d reversals had an or as their root", orCount)
	}
}
