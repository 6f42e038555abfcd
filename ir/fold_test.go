package ir

import (
	"encoding/binary"
	"math/rand/v2"
	"testing"
)

var (
	fullDialect        = &Dialect{FoldsPoison: true, ConstExprs: true}
	literalOnlyDialect = &Dialect{}
)

func contextWithLayout(t *testing.T, layout string) *Context {
	t.Helper()
	c := NewContext()
	var err error
	c.Layout, err = ParseLayout(layout)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func newStructuralOp(prim OpKind, result *Type, attrs Attrs, args ...*Value) *Op {
	return &Op{Value: Value{Type: result}, Def: &OpDef{Kind: prim, ReductionOp: 1}, Attrs: attrs, Args: args}
}

func TestFoldStructural(t *testing.T) {
	c := contextWithLayout(t, "e-i64:64")
	i8 := c.Int(8)
	i16 := c.Int(16)
	i32 := c.Int(32)
	i64 := c.Int(64)
	ptr := c.Pointer(0)
	list := func(elems ...*Value) *Value { return elems[0].Type.Vector(len(elems)).List(elems) }
	v := list(i8.Int(1), i8.Int(2), i8.Int(3), i8.Int(4))
	partlyPoison := list(i8.Int(1), i8.Poison(), i8.Undef(), i8.Int(4))
	scalable := i8.Shaped(Shape{Len: 4, Scalable: true})
	record := c.Struct(false, i8, c.Array(2, i32))
	huge := c.Array(MaxElements+1, i8)
	g := ptr.Global("g")
	at := func(position ...int) Attrs { return Attrs{List: position} }
	sum := &OpDef{Results: []Result{{Eval: func(l *Lane) { l.Value = l.Args[0].Add(l.Args[1]) }}}}
	full, bare := *fullDialect, *literalOnlyDialect
	full.ByCode, bare.ByCode = []*OpDef{nil, sum}, []*OpDef{nil, sum}

	for name, test := range map[string]struct {
		op       *Op
		expected *Value
		inBare   bool
	}{
		"join lanes": {newStructuralOp(Bitcast, i32, Attrs{}, v), i32.Int(0x04030201), true},
		"poison spreads": {
			newStructuralOp(Bitcast, i16.Vector(2), Attrs{}, partlyPoison),
			list(i16.Poison(), i16.Int(0x400)),
			false,
		},
		"float bits": {
			newStructuralOp(Bitcast, i32, Attrs{}, c.Float(Single).Number(FloatOf(Single, 1))),
			i32.Int(0x3f800000),
			true,
		},
		"extract":         {newStructuralOp(ExtractElement, i8, Attrs{}, v, i32.Int(2)), i8.Int(3), true},
		"extract outside": {newStructuralOp(ExtractElement, i8, Attrs{}, v, i32.Int(4)), i8.Poison(), false},
		"narrow undef":    {newStructuralOp(ExtractElement, i8, Attrs{}, v, c.Int(2).Undef()), nil, false},
		"extract scalable": {
			newStructuralOp(ExtractElement, i8, Attrs{}, scalable.Int(7), i32.Int(9)),
			i8.Int(7),
			true,
		},
		"insert": {
			newStructuralOp(InsertElement, v.Type, Attrs{}, v, i8.Int(9), i32.Int(0)),
			list(i8.Int(9), i8.Int(2), i8.Int(3), i8.Int(4)),
			true,
		},
		"insert scalable": {
			newStructuralOp(InsertElement, scalable, Attrs{}, scalable.Int(7), i8.Int(9), i32.Int(0)),
			nil,
			false,
		},
		"shuffle": {
			newStructuralOp(ShuffleVector, i8.Vector(3), at(7, -1, 1), partlyPoison, v),
			list(i8.Int(4), i8.Poison(), i8.Poison()),
			false,
		},
		"broadcast":       {newStructuralOp(Broadcast, scalable, Attrs{}, i8.Int(5)), scalable.Int(5), true},
		"reduce":          {newStructuralOp(Reduce, i8, Attrs{}, v), i8.Int(10), true},
		"reduce scalable": {newStructuralOp(Reduce, i8, Attrs{}, scalable.Int(1)), nil, false},
		"field":           {newStructuralOp(ExtractValue, i32, at(1, 1), record.Zero()), i32.Int(0), true},
		"new aggregate": {
			newStructuralOp(InsertValue, record, at(0), record.Zero(), i8.Int(1)),
			record.List([]*Value{i8.Int(1), record.Field(1).Zero()}),
			false,
		},
		"huge aggregate": {newStructuralOp(InsertValue, huge, at(0), huge.Zero(), i8.Int(1)), nil, false},
		"address": {
			newStructuralOp(GEP, ptr, Attrs{Elem: record}, g, i64.Int(-1), i32.Int(1), i8.Int(1)),
			Offset(g, Int(64, -4), 0),
			false,
		},
		"zero address": {newStructuralOp(GEP, ptr, Attrs{Elem: record}, g, i64.Int(0)), g, true},
		"address lanes": {
			newStructuralOp(GEP, ptr.Vector(2), Attrs{Elem: i16}, g, list(i8.Int(0), i8.Int(3))),
			list(g, Offset(g, Int(64, 6), 0)),
			false,
		},
		"offsetof": {
			newStructuralOp(PtrToInt, i32, Attrs{}, Offset(ptr.Zero(), Int(64, 8), 0)),
			i32.Int(8),
			true,
		},
		"round trip":       {newStructuralOp(IntToPtr, ptr, Attrs{}, i64.Cast(g)), nil, false},
		"lossy round trip": {newStructuralOp(IntToPtr, ptr, Attrs{}, i32.Cast(g)), ptr.Cast(i32.Cast(g)), false},
	} {
		if got := FoldStructural(test.op, &full); got != test.expected {
			t.Errorf("%s: got %+v, expected %+v", name, got, test.expected)
		}
		if got := FoldStructural(test.op, &bare); test.inBare && got != test.expected || !test.inBare && got != nil {
			t.Errorf("%s: got %+v in a dialect with neither poison nor expressions", name, got)
		}
	}
}

func TestLoadConstantAndBitcastAgreeWithMemory(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for layout, order := range map[string]binary.ByteOrder{"e": binary.LittleEndian, "E": binary.BigEndian} {
		c := contextWithLayout(t, layout)
		i8 := c.Int(8)
		i16 := c.Int(16)
		i32 := c.Int(32)
		memory := make([]byte, 16)
		for i := range memory {
			memory[i] = byte(random.Uint32())
		}
		memory[1] = 0 // padding
		half := func(at int) *Value { return i16.Int(int(order.Uint16(memory[at:]))) }
		word := func(at int) *Value { return i32.Int(int(order.Uint32(memory[at:]))) }
		halves := func(at int) *Value { return i16.Vector(2).List([]*Value{half(at), half(at + 2)}) }
		words := c.Array(2, i32).List([]*Value{word(8), word(12)})
		v := c.Struct(false, i8, i16, i16.Vector(2), words.Type).
			List([]*Value{i8.Int(int(memory[0])), half(2), halves(4), words})
		for at := range 13 {
			if v.LoadConstant(at, i32) != word(at) || v.LoadConstant(at, i16.Vector(2)) != halves(at) {
				t.Errorf("layout %s: wrong read at %d", layout, at)
			}
			if foldBitcast(halves(at), i32) != word(at) || foldBitcast(word(at), i16.Vector(2)) != halves(at) {
				t.Errorf("layout %s: wrong bitcast at %d", layout, at)
			}
		}
		if v.LoadConstant(13, i32) != nil || v.LoadConstant(-1, i8) != nil ||
			c.Int(1).Int(1).LoadConstant(0, i8) != nil {
			t.Errorf("layout %s: read what is not there", layout)
		}
	}
}

func TestBitcastNeedsByteOrder(t *testing.T) {
	c := NewContext()
	if got := foldBitcast(c.Int(16).Int(1), c.Int(8).Vector(2)); got != nil {
		t.Errorf("got %+v", got.Const)
	}
}
