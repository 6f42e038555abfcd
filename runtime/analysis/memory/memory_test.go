package memory_test

import (
	"slices"
	"testing"

	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/runtime/analysis/internal/irtest"
	"github.com/rulegen/rulegen/runtime/analysis/memory"
)

func findLoadedValue(b *irtest.Builder, load *ir.Value) *ir.Value {
	if load.OpKind() != ir.Load {
		return nil
	}
	return b.Memory.AvailableLoadedValue(load, load.Arg(0))
}

func withFlags(v *ir.Value, flags ir.Flags) *ir.Value {
	v.Op.Flags = flags
	return v
}

func TestAvailableLoadedValue(t *testing.T) {
	b := irtest.NewBuilder(t)
	i32 := b.Int(32)
	pointer, x := b.AddParam(b.Pointer(0)), b.AddParam(i32)
	loadAfterStore := func(storeFlags, loadFlags ir.Flags) *ir.Value {
		withFlags(b.AddVoidOp(ir.Store, x, pointer), storeFlags)
		return findLoadedValue(b, withFlags(b.AddLoad(i32, pointer), loadFlags))
	}
	loadAfterAnnotatedLoad := func(facts ir.Facts) *ir.Value {
		b.AddVoidOp(ir.Call)
		b.AttributeFacts[withFlags(b.AddLoad(i32, pointer), ir.Annotated)] = facts
		return findLoadedValue(b, b.AddLoad(i32, pointer))
	}
	loadInSuccessor := func(edgeCount int) *ir.Value {
		b.AddVoidOp(ir.Store, x, pointer)
		successor := b.AddBlock()
		b.AddVoidOp(ir.Jump, slices.Repeat([]*ir.Value{&successor.Label}, edgeCount)...)
		b.Block = successor
		return findLoadedValue(b, b.AddLoad(i32, pointer))
	}
	global := b.AddConstantGlobal(b.Int(64).Int(7<<32), 8)
	irtest.AssertAll(t, map[string]bool{
		"simple accesses":        loadAfterStore(0, 0) == x,
		"volatile load":          loadAfterStore(0, ir.Volatile) == nil,
		"volatile store":         loadAfterStore(ir.Volatile, 0) == nil,
		"atomic from non-atomic": loadAfterStore(0, ir.Atomic) == nil,
		"both unordered":         loadAfterStore(ir.Atomic, ir.Atomic) == x,
		"ordered load":           loadAfterStore(ir.Atomic, ir.Atomic|ir.Ordered) == nil,
		"ordered store":          loadAfterStore(ir.Atomic|ir.Ordered, 0) == x,
		"earlier load is poison": loadAfterAnnotatedLoad(ir.Facts{NonNull: true}) == nil,
		"earlier noundef load":   loadAfterAnnotatedLoad(ir.Facts{NonNull: true, NoUndef: true}) != nil,
		"one incoming edge":      loadInSuccessor(1) == x,
		"two incoming edges":     loadInSuccessor(2) == nil,
		"constant global":        findLoadedValue(b, b.AddLoad(i32, b.AddByteGEP(global, 4))) == i32.Int(7),
		"out of bounds":          findLoadedValue(b, b.AddLoad(i32, b.AddByteGEP(global, 8))) == i32.Poison(),
	})
}

func TestConstantCopySource(t *testing.T) {
	b := irtest.NewBuilder(t)
	i32, i64 := b.Int(32), b.Int(64)
	global, unaligned := b.AddConstantGlobal(i64.Int(7), 8), b.AddConstantGlobal(i64.Int(7), 1)
	addCopy := func(source *ir.Value) *ir.Value {
		alloca := b.AddAlloca(8)
		b.AddVoidOp(ir.MemCopy, alloca, source, i64.Int(8))
		b.AddLoad(i32, b.AddByteGEP(alloca, 4))
		return alloca
	}
	modified, escaped := addCopy(global), addCopy(global)
	b.AddVoidOp(ir.Store, i32.Int(1), b.AddByteGEP(modified, 4))
	b.AddVoidOp(ir.Call, escaped)
	irtest.AssertAll(t, map[string]bool{
		"unmodified copy":     b.Memory.ConstantCopySource(addCopy(global)) == global,
		"modified copy":       b.Memory.ConstantCopySource(modified) == nil,
		"escaped copy":        b.Memory.ConstantCopySource(escaped) == nil,
		"underaligned source": b.Memory.ConstantCopySource(addCopy(unaligned)) == nil,
		"constant memory":     b.Memory.PointsToConstantMemory(b.AddByteGEP(global, 1)),
		"mutable memory":      !b.Memory.PointsToConstantMemory(modified),
	})
}

func TestAllocaUses(t *testing.T) {
	b := irtest.NewBuilder(t)
	i32 := b.Int(32)
	writeOnly, readOnly := b.AddAlloca(8), b.AddAlloca(8)
	b.AddLoad(i32, readOnly)
	start := b.AddVoidOp(ir.Lifetime, writeOnly)
	b.AddVoidOp(ir.Lifetime, b.AddAlloca(1))
	store := b.AddVoidOp(ir.Store, i32.Int(1), writeOnly)
	end, restart := b.AddVoidOp(ir.Lifetime, writeOnly), b.AddVoidOp(ir.Lifetime, writeOnly)
	irtest.AssertAll(t, map[string]bool{
		"never read":            b.Memory.IsNeverRead(writeOnly) && !b.Memory.IsNeverRead(readOnly),
		"a global may be read":  !b.Memory.IsNeverRead(b.AddConstantGlobal(i32.Int(7), 4)),
		"never written":         b.Memory.IsNeverWritten(readOnly) && !b.Memory.IsNeverWritten(writeOnly),
		"store before the end":  b.Memory.IsDeadStore(store),
		"adjacent markers":      b.Memory.NextLifetimeMarker(end) == restart,
		"store between markers": b.Memory.NextLifetimeMarker(start) == nil,
	})
	b.Func.Sanitized = true
	irtest.AssertAll(t, map[string]bool{
		"sanitized alloca": !b.Memory.IsNeverRead(writeOnly),
		"sanitized store":  !b.Memory.IsDeadStore(store),
		"sanitized marker": b.Memory.NextLifetimeMarker(end) == nil,
	})
}

func TestPointerOffsetsAndSizes(t *testing.T) {
	b := irtest.NewBuilder(t)
	i32, i64 := b.Int(32), b.Int(64)
	global, alloca := b.AddConstantGlobal(i64.Int(7), 8), b.AddAlloca(8)
	interior := b.AddByteGEP(b.AddByteGEP(alloca, 6), -2)
	indexed := b.AddOp(ir.GEP, global.Type, ir.Attrs{Elem: i32}, global, b.AddParam(i32))
	irtest.AssertAll(t, map[string]bool{
		"base and offset":    memory.PointerBase(interior) == alloca && memory.PointerOffset(interior) == 4,
		"not inbounds":       !memory.HasInBoundsOffset(interior),
		"constant offset":    memory.HasConstantOffset(interior) && memory.ConstantOffset(interior).Is(-2),
		"not a GEP":          !memory.HasConstantOffset(alloca),
		"remaining size":     b.Memory.RemainingObjectSize(interior) == 4,
		"past the end":       b.Memory.RemainingObjectSize(b.AddByteGEP(global, 9)) == 0,
		"unknown size":       b.Memory.RemainingObjectSize(b.AddParam(global.Type)) == -1,
		"same-size access":   b.Memory.UnderlyingObjectOfSize(indexed, i64) == global,
		"smaller access":     b.Memory.UnderlyingObjectOfSize(indexed, i32) == nil,
		"cast operand":       memory.ConstantCastOperand(i64.Cast(global)) == global,
		"not a cast":         memory.ConstantCastOperand(i64.Int(8)) == nil,
		"null in each space": b.Memory.IsNullInvalid(global) && !b.Memory.IsNullInvalid(b.Pointer(1).Zero()),
	})
}

func TestComparesDistinctObjects(t *testing.T) {
	b := irtest.NewBuilder(t)
	global, otherGlobal := b.AddConstantGlobal(b.Int(64).Int(7), 8), b.AddConstantGlobal(b.Int(64).Int(7), 1)
	areDistinct := func(x, y *ir.Value) bool {
		return b.Memory.ComparesDistinctObjects(b.AddOp(ir.ICmp, b.Int(1), ir.Attrs{}, x, y))
	}
	isUnescaped := func(x, y *ir.Value) bool {
		return b.Memory.ComparesUnescapedAlloca(b.AddOp(ir.ICmp, b.Int(1), ir.Attrs{}, x, y))
	}
	first, second := b.AddAlloca(8), b.AddAlloca(8)
	scoped, nonEscaping := b.AddAlloca(8), b.AddAlloca(8)
	b.AddVoidOp(ir.Lifetime, scoped)
	b.AddVoidOp(ir.Call, first, second, scoped)
	irtest.AssertAll(t, map[string]bool{
		"two allocas":                areDistinct(b.AddByteGEP(first, 7), second),
		"global and alloca":          areDistinct(global, scoped),
		"two globals":                areDistinct(global, otherGlobal),
		"one past the end":           !areDistinct(b.AddByteGEP(first, 8), second),
		"may share a stack slot":     !areDistinct(scoped, first),
		"only comparison of address": isUnescaped(nonEscaping, b.AddParam(global.Type)),
		"second comparison":          !isUnescaped(nonEscaping, b.AddParam(global.Type)),
	})
}

func TestTableLoads(t *testing.T) {
	b := irtest.NewBuilder(t)
	i8 := b.Int(8)
	row := b.Struct(false, i8, i8)
	rows := []*ir.Value{row.List([]*ir.Value{i8.Int(1), i8.Int(2)}), row.List([]*ir.Value{i8.Int(3), i8.Int(4)})}
	global := b.AddConstantGlobal(b.Array(2, row).List(rows), 1)
	index := b.AddParam(b.Int(64))
	loadSecondField := func(base *ir.Value, flags ir.Flags) *ir.Value {
		gep := b.AddOp(ir.GEP, global.Type, ir.Attrs{Elem: row}, base, index, b.Int(32).Int(1))
		return b.AddLoad(i8, withFlags(gep, flags))
	}
	load := loadSecondField(global, ir.InBounds|ir.NUSW)
	gep, secondRow := load.Arg(0), ir.Offset(global, ir.Int(64, 2), 0)
	irtest.AssertAll(t, map[string]bool{
		"variable index":        memory.VariableIndex(gep) == index,
		"stride and offset":     memory.IndexStride(gep) == 2 && memory.ResidualOffset(gep) == 1,
		"table index":           b.Memory.TableIndex(load) == index,
		"table contents":        b.Memory.TableLength(load) == 2 && b.Memory.TableEntry(load, 1).Is(4),
		"offset may wrap":       b.Memory.TableIndex(loadSecondField(global, 0)) == nil,
		"index may be negative": b.Memory.TableIndex(loadSecondField(secondRow, ir.NUSW)) == nil,
	})
}

func TestCanSinkLoadToPhi(t *testing.T) {
	b := irtest.NewBuilder(t)
	pointer := b.AddParam(b.Pointer(0))
	beforeCall := b.AddLoad(b.Int(8), pointer)
	b.AddVoidOp(ir.Call)
	afterCall := b.AddLoad(b.Int(8), pointer)
	predecessors := []*ir.Block{b.Block}
	b.Block = b.AddBlock()
	b.AddPhi(predecessors, beforeCall)
	b.AddPhi(predecessors, afterCall)
	irtest.AssertAll(t, map[string]bool{
		"no later write":     b.Memory.CanSinkLoadToPhi(afterCall),
		"the call may write": !b.Memory.CanSinkLoadToPhi(beforeCall),
	})
}
