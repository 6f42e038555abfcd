// Package irtest builds small functions for the tests of the analyses, without an op table.
package irtest

import (
	"testing"

	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/runtime/analysis"
)

// Builder appends ops to a function, is the [ir.Source] of that function, and holds its analyses.
type Builder struct {
	analysis.State
	ir.Source
	*ir.Context

	Func *ir.Func
	// Block receives new ops.
	Block *ir.Block
	// AttributeFacts has the results of [Builder.Facts].
	AttributeFacts map[*ir.Value]ir.Facts

	initializers map[*ir.Value]*ir.Value
}

// NewBuilder returns a builder for a function with one empty block and a little-endian data layout.
func NewBuilder(t *testing.T) *Builder {
	t.Helper()
	layout, err := ir.ParseLayout("e")
	if err != nil {
		t.Fatal(err)
	}
	b := &Builder{
		Context:        ir.NewContext(),
		AttributeFacts: map[*ir.Value]ir.Facts{},
		initializers:   map[*ir.Value]*ir.Value{},
	}
	b.Layout = layout
	b.Func = ir.NewFunc(b.Context, "f", nil)
	b.Func.Source = b
	b.Block = b.AddBlock()
	b.Reset(b.Func)
	return b
}

// Facts implements [ir.Source].
func (b *Builder) Facts(v *ir.Value) ir.Facts { return b.AttributeFacts[v] }

// Initializer implements [ir.Source].
func (b *Builder) Initializer(global *ir.Value) *ir.Value { return b.initializers[global] }

// AddBlock appends an empty block to the function.
func (b *Builder) AddBlock() *ir.Block {
	block := b.Func.NewBlock("")
	b.Func.Body.Append(block)
	return block
}

// AddParam appends a parameter of type t to the function.
func (b *Builder) AddParam(t *ir.Type) *ir.Value { return b.Func.Body.Entry().AddArg(t, "") }

func getEffects(kind ir.OpKind) ir.Effects {
	switch kind {
	case ir.Load:
		return ir.Reads
	case ir.Store, ir.MemSet, ir.Lifetime:
		return ir.Writes
	case ir.MemCopy, ir.MemMove:
		return ir.Reads | ir.Writes
	case ir.Call:
		return ir.AnyEffect
	case ir.Jump, ir.Branch, ir.Switch, ir.Unreachable:
		return ir.IsTerminator
	}
	return 0
}

// AddOp appends an op to b.Block and returns its result.
func (b *Builder) AddOp(kind ir.OpKind, resultType *ir.Type, attrs ir.Attrs, args ...*ir.Value) *ir.Value {
	detached := ir.Op{Def: &ir.OpDef{Kind: kind}, Effects: getEffects(kind), Attrs: attrs, Args: args}
	detached.Type = resultType
	op := b.Func.NewOpFromDetached(&detached)
	b.Block.Insert(op, nil)
	return &op.Value
}

// AddVoidOp appends an op that has no result.
func (b *Builder) AddVoidOp(kind ir.OpKind, args ...*ir.Value) *ir.Value {
	return b.AddOp(kind, b.Void(), ir.Attrs{}, args...)
}

// AddPhi appends a phi that receives incoming[i] from predecessors[i].
func (b *Builder) AddPhi(predecessors []*ir.Block, incoming ...*ir.Value) *ir.Value {
	phi := b.AddOp(ir.Phi, incoming[0].Type, ir.Attrs{}, incoming...)
	copy(b.Func.InitIncomingBlocks(phi.Op), predecessors)
	return phi
}

// AddAlloca appends an alloca of size bytes with alignment 4.
func (b *Builder) AddAlloca(size int) *ir.Value {
	return b.AddOp(ir.Alloca, b.Pointer(0), ir.Attrs{Elem: b.Array(size, b.Int(8)), Nat: 4}, b.Int(32).Int(1))
}

// AddByteGEP appends a GEP that adds offset bytes to base.
func (b *Builder) AddByteGEP(base *ir.Value, offset int) *ir.Value {
	return b.AddOp(ir.GEP, base.Type, ir.Attrs{Elem: b.Int(8)}, base, b.Int(64).Int(offset))
}

// AddLoad appends a naturally aligned load of type t.
func (b *Builder) AddLoad(t *ir.Type, pointer *ir.Value) *ir.Value {
	return b.AddOp(ir.Load, t, ir.Attrs{Nat: t.Align()}, pointer)
}

// AddInsertValue appends an insertvalue.
func (b *Builder) AddInsertValue(aggregate, element *ir.Value, position ...int) *ir.Value {
	return b.AddOp(ir.InsertValue, aggregate.Type, ir.Attrs{List: position}, aggregate, element)
}

// AddExtractValue appends an extractvalue.
func (b *Builder) AddExtractValue(aggregate *ir.Value, position ...int) *ir.Value {
	return b.AddOp(ir.ExtractValue, aggregate.Type.FieldAt(position), ir.Attrs{List: position}, aggregate)
}

// AddConstantGlobal returns the address of a new constant global with an exact definition.
func (b *Builder) AddConstantGlobal(initializer *ir.Value, align int) *ir.Value {
	global := b.Pointer(0).Global(string(rune('a' + len(b.initializers))))
	b.initializers[global] = initializer
	b.AttributeFacts[global] = ir.Facts{
		Constant: true, IdentifiedObject: true, UniqueAddress: true, ExactSize: true,
		Align: align, Dereferenceable: initializer.Type.Size(),
	}
	return global
}

// AssertAll fails the test for each named assertion that is false.
func AssertAll(t *testing.T, assertions map[string]bool) {
	t.Helper()
	for name, holds := range assertions {
		if !holds {
			t.Errorf("assertion failed: %s", name)
		}
	}
}
