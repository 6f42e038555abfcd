package ir_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/rulegen/rulegen/ir"
)

// findReachableAvoiding returns the blocks that are reachable from entry without passing through avoid.
func findReachableAvoiding(entry, avoid *ir.Block) map[*ir.Block]bool {
	seen := map[*ir.Block]bool{}
	var visit func(*ir.Block)
	visit = func(b *ir.Block) {
		if b != avoid && !seen[b] {
			seen[b] = true
			for next := range b.Succs() {
				visit(next)
			}
		}
	}
	visit(entry)
	return seen
}

func TestDominatorsOfRandomGraphs(t *testing.T) {
	var tree ir.Dominators
	for seed := range uint64(3000) {
		r := rand.New(rand.NewPCG(seed, 3))
		s := newTestFunc(2 + r.IntN(14))
		for from := range s.blocks {
			to := make([]int, r.IntN(4))
			for i := range to {
				to[i] = 1 + []int{r.IntN(len(s.blocks) - 1), from % (len(s.blocks) - 1)}[r.IntN(2)]
			}
			s.appendTerminator(from, to...)
		}
		tree.Compute(s.Func)
		live := findReachableAvoiding(s.blocks[0], nil)
		for _, a := range s.blocks {
			if tree.IsReachable(a) != live[a] || slices.Contains(tree.Order, a) != live[a] {
				t.Fatalf("seed %d: wrong about reaching block %d", seed, a.ID)
			}
			around := findReachableAvoiding(s.blocks[0], a)
			for _, b := range tree.Order {
				expected := !around[b]
				if tree.Dominates(a, b) != expected ||
					expected && slices.Index(tree.Order, a) > slices.Index(tree.Order, b) {
					t.Fatalf("seed %d: wrong about %d dominating %d", seed, a.ID, b.ID)
				}
				if p := tree.ImmediateDominator(b); a != b && expected != (p != nil && tree.Dominates(a, p)) {
					t.Fatalf("seed %d: wrong parent of %d", seed, b.ID)
				}
			}
		}
	}
}

func TestIsAvailableAt(t *testing.T) {
	s := newTestFunc(4)
	sum := func(b *ir.Block) *ir.Op { return s.appendOp(b, addDef, s.param, s.param) }
	first := sum(s.blocks[0])
	inner := sum(s.appendRegionOp(s.blocks[0]))
	second := sum(s.blocks[0])
	inserted := s.createOp(addDef, s.param, s.param)
	s.blocks[0].Insert(inserted, second)
	invoke := s.appendTerminator(0, 1, 2)
	normal := s.appendTerminator(1, 3)
	unwind := s.appendTerminator(2, 3)
	joined := s.appendTerminator(3)
	var tree ir.Dominators
	tree.Compute(s.Func)
	for i, c := range []struct {
		def, at  *ir.Op
		expected bool
	}{
		{first, second, true},
		{second, first, false},
		{first, first, false},
		{inserted, second, true},
		{second, inserted, false},
		{first, inner, true}, {second, inner, false}, {inner, second, false}, {second, joined, true},
		{invoke, normal, true}, {invoke, unwind, false}, {invoke, joined, false},
	} {
		if tree.IsAvailableAt(&c.def.Value, c.at) != c.expected {
			t.Errorf("case %d: expected %v", i, c.expected)
		}
	}
}
