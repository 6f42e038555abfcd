package ir_test

import (
	"slices"
	"testing"

	"github.com/rulegen/rulegen/ir"
)

func newContextWithLayout(t *testing.T, text string) *ir.Context {
	t.Helper()
	layout, err := ir.ParseLayout(text)
	if err != nil {
		t.Fatal(err)
	}
	c := ir.NewContext()
	c.Layout = layout
	return c
}

func TestSizesAndAlignments(t *testing.T) {
	x := newContextWithLayout(t, "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128")
	plain, i386 := newContextWithLayout(t, ""), newContextWithLayout(t, "e-p:32:32-f64:32:64-f80:32-a:32")
	i8, i32 := x.Int(8), x.Int(32)
	for _, c := range []struct {
		t                  *ir.Type
		store, size, align int
	}{
		{x.Int(1), 1, 1, 1}, {x.Int(24), 3, 4, 4}, {x.Int(64), 8, 8, 8}, {x.Int(65), 9, 16, 16},
		{x.Int(256), 32, 32, 16},
		{x.Float(ir.X87), 10, 16, 16}, {x.Float(ir.Half), 2, 2, 2}, {x.Pointer(0), 8, 8, 8}, {x.Pointer(270), 4, 4, 4},
		{x.Pointer(9), 8, 8, 8}, {i32.Vector(3), 12, 16, 16}, {x.Int(1).Vector(9), 2, 2, 2},
		{x.Array(3, x.Int(24)), 12, 12, 4},
		{x.Struct(false, i8, i32, i8), 12, 12, 4}, {x.Struct(true, i8, i32, i8), 6, 6, 1}, {x.Struct(false), 0, 0, 1},
		{plain.Int(64), 8, 8, 4}, {plain.Int(128), 16, 16, 4}, {plain.Float(ir.Double), 8, 8, 8},
		{i386.Float(ir.X87), 10, 12, 4}, {i386.Float(ir.Double), 8, 8, 4}, {i386.Struct(false, i386.Int(8)), 1, 4, 4},
		{i32.Shaped(ir.Shape{Len: 4, Scalable: true}), -1, -1, 0}, {x.Index(), -1, -1, 0},
		{x.Opaque("token"), -1, -1, 0},
		{x.Array(1<<40, x.Array(1<<40, i8)), -1, -1, 0}, {ir.NewContext().Int(8), -1, -1, 0},
		{x.NamedStruct("%hidden", func() ir.StructBody { return ir.StructBody{Opaque: true} }), -1, -1, 0},
	} {
		if c.t.StoreSize() != c.store || c.t.Size() != c.size || c.t.Align() != c.align {
			t.Errorf("%s: got %d, %d, %d; expected %d, %d, %d", c.t, c.t.StoreSize(), c.t.Size(), c.t.Align(), c.store,
				c.size, c.align)
		}
	}
	s := x.Struct(false, i8, x.Int(64), x.Array(3, x.Int(16)), i32)
	if got := []int{
		s.FieldOffset(1),
		s.FieldOffset(2),
		s.FieldOffset(3),
		s.Field(2).FieldOffset(2),
	}; !slices.Equal(
		got,
		[]int{8, 16, 24, 4},
	) {
		t.Errorf("offsets are %v", got)
	}
}

func TestLayoutOfPointersAndTarget(t *testing.T) {
	l := newContextWithLayout(t, "E-p7:160:256:256:32-pu3:32:32-n32:64-ni:7:8").Layout
	for space, expected := range map[int]ir.PointerLayout{
		0: {Bits: 64, IndexBits: 64, Align: 8}, 3: {Bits: 32, IndexBits: 32, Align: 4, NonIntegral: true},
		7: {Bits: 160, IndexBits: 32, Align: 32, NonIntegral: true},
		8: {Bits: 64, IndexBits: 64, Align: 8, NonIntegral: true},
	} {
		if got := l.Pointer(space); got != expected {
			t.Errorf("address space %d: got %+v, expected %+v", space, got, expected)
		}
	}
	if !l.BigEndian || !slices.Equal(l.Native, []int{32, 64}) {
		t.Errorf("got %+v", l)
	}
}

func TestMalformedLayouts(t *testing.T) {
	for _, entry := range []string{"p:64", "p:0:8", "i32", "i32:x", "n8:", "v99999999999:8"} {
		if _, err := ir.ParseLayout(
			"e-" + entry,
		); err == nil ||
			err.Error() != `malformed data layout entry "`+entry+`"` {
			t.Errorf("%s: got %v", entry, err)
		}
	}
}
