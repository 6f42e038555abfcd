package ir_test

import (
	"slices"
	"sync"
	"testing"

	"github.com/rulegen/rulegen/ir"
)

func TestEqualConstantsAreInterned(t *testing.T) {
	c := ir.NewContext()
	i8 := c.Int(8)
	ptr := c.Pointer(0)
	f32 := c.Float(ir.Single)
	vector := i8.Vector(2)
	pair := c.Struct(false, i8, ptr)
	g := ptr.Global("g")
	list := func(t *ir.Type, elems ...*ir.Value) *ir.Value { return t.List(elems) }
	offset := func(base *ir.Value, n int, flags ir.Flags) *ir.Value { return ir.Offset(base, ir.Int(64, n), flags) }
	const inBounds = ir.InBounds | ir.NUSW
	groups := [][]*ir.Value{
		{i8.Int(-1), i8.Int(255), i8.Number(ir.Uint(8, 255))},
		{i8.Int(100), i8.Int(356), vector.Int(100).Elem(1)},
		{i8.Zero(), i8.Int(0), pair.Zero().Elem(0)},
		{c.Int(128).Int(-2), c.Int(128).Number(ir.Int(128, 1).Not())},
		{c.Int(128).Int(2)},
		{f32.Zero(), f32.Number(ir.FloatOf(ir.Single, 0))},
		{f32.Number(ir.FloatOf(ir.Single, 0).FNeg())},
		{vector.Int(3), vector.Splat(i8.Int(3)), list(vector, i8.Int(3), i8.Int(3))},
		{vector.Zero(), list(vector, i8.Zero(), i8.Zero())},
		{vector.Poison(), vector.Splat(i8.Poison()), list(vector, i8.Poison(), i8.Poison())},
		{vector.Undef(), vector.Splat(i8.Undef()), list(vector, i8.Undef(), i8.Undef())},
		{list(vector, i8.Undef(), i8.Poison())},
		{list(vector, i8.Int(1), i8.Int(2)), list(vector, i8.Int(1), i8.Int(2))},
		{list(vector, i8.Int(2), i8.Int(1))},
		{pair.Zero(), list(pair, i8.Zero(), ptr.Zero())},
		{g, ptr.Global("g"), offset(g, 0, inBounds), offset(offset(g, 4, 0), -4, 0)},
		{ptr.OpaqueConst("g")},
		{offset(g, 8, inBounds), offset(offset(g, 4, inBounds|ir.NUW), 4, inBounds|ir.NUW)},
		{offset(g, 8, 0), offset(offset(g, 4, ir.NUSW), 4, inBounds)},
		{i8.Cast(g), i8.Cast(g)},
	}
	seen := map[*ir.Value]bool{}
	for i, group := range groups {
		if len(slices.Compact(group)) != 1 || seen[group[0]] {
			t.Errorf("group %d is not one value of its own", i)
		}
		seen[group[0]] = true
	}
}

func TestPoisonFreeNumbersAcceptPoisonLanesButNotUndef(t *testing.T) {
	i8 := ir.NewContext().Int(8)
	vector := func(lanes ...*ir.Value) *ir.Value { return i8.Vector(len(lanes)).List(lanes) }
	if v := vector(i8.Poison(), i8.Zero()); !v.Is(0) || v.IsZero() || !v.Elem(0).IsPoison() || v.Elem(2) != nil {
		t.Error("a poison lane must match a number, and stay poison")
	}
	mixed := vector(i8.Poison(), i8.Int(4), i8.Int(5))
	if _, uniform := mixed.SplatValue(); uniform || !mixed.PoisonFreeNumbers().Lane(0).Is(4) ||
		!mixed.PoisonFreeNumbers().Lane(2).Is(5) {
		t.Error("a poison lane must take the first number")
	}
	for i, v := range []*ir.Value{
		vector(i8.Undef(), i8.Int(4)), vector(i8.OpaqueConst("x"), i8.Int(4)), i8.Poison(), i8.Undef(),
	} {
		if v.PoisonFreeNumbers() != nil || v.Is(4) {
			t.Errorf("constant %d passes for numbers", i)
		}
	}
}

func TestInterningFromManyGoroutines(t *testing.T) {
	c := ir.NewContext()
	var created [4][]*ir.Value
	var all sync.WaitGroup
	for i := range created {
		all.Go(func() {
			for n := range 500 {
				lane := c.Int(8 + n%150)
				created[i] = append(created[i], lane.Vector(2).List([]*ir.Value{lane.Int(n), lane.Poison()}))
			}
		})
	}
	all.Wait()
	for _, other := range created[1:] {
		if !slices.Equal(created[0], other) {
			t.Error("two goroutines got different values for one constant")
		}
	}
}
