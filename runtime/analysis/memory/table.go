package memory

import (
	"math/bits"

	"github.com/rulegen/rulegen/ir"
)

// maxTableLength lets a set of table entries fit in 64 bits.
const maxTableLength = 64

// lookupTable describes a load that reads initializer at offset + index*stride, and is in bounds only for an index in
// [0, length).
type lookupTable struct {
	initializer, index     *ir.Value
	offset, stride, length int
}

// matchTableLoad describes a load from a constant global with one variable index. For any other value, index is nil.
func (an *Analysis) matchTableLoad(load *ir.Value) lookupTable {
	if load.OpKind() != ir.Load || IsBarrier(load.Op) || load.Type.StoreSize() <= 0 {
		return lookupTable{}
	}
	outer := newLocation(load.Arg(0), 0)
	initializer := an.getInitializer(outer.object)
	gep := outer.base
	if initializer == nil || gep.OpKind() != ir.GEP {
		return lookupTable{}
	}
	linear := decomposeGEP(gep)
	inner := newLocation(gep.Arg(0), 0)
	if linear.index == nil || inner.base != outer.object || linear.index.Type.Bits < 8 {
		return lookupTable{}
	}
	offset := inner.offset + linear.residual + outer.offset
	// If the offset could wrap, or a negative index were in bounds, other indices would select the same entries.
	offsetBits := linear.index.Type.Bits + bits.Len(uint(linear.stride))
	mayWrap := gep.Op.Flags&ir.NUSW == 0 && offsetBits >= gep.Type.PointerLayout().IndexBits
	remainingBytes := initializer.Type.Size() - load.Type.StoreSize() - offset
	length := remainingBytes/linear.stride + 1
	if offset < 0 || offset >= linear.stride || remainingBytes < 0 || mayWrap || length > maxTableLength {
		return lookupTable{}
	}
	return lookupTable{initializer, linear.index, offset, linear.stride, length}
}

// loadEntry returns entry i as a number of type t, or nil.
func (table lookupTable) loadEntry(i int, t *ir.Type) *ir.Value {
	if i < 0 || i >= table.length {
		return nil
	}
	entry := table.initializer.LoadConstant(table.offset+i*table.stride, t)
	if entry == nil || entry.Const.Kind != ir.NumberConst {
		return nil
	}
	return entry
}

// TableIndex returns the index by which load selects one of up to 64 numbers in a constant global, or nil. The load
// has undefined behavior unless the index is in [0, [Analysis.TableLength]).
func (an *Analysis) TableIndex(load *ir.Value) *ir.Value {
	table := an.matchTableLoad(load)
	for i := range table.length {
		if table.loadEntry(i, load.Type) == nil {
			return nil
		}
	}
	return table.index
}

// TableLength returns the number of entries for a load that has a [Analysis.TableIndex].
func (an *Analysis) TableLength(load *ir.Value) int { return an.matchTableLoad(load).length }

// TableEntry returns the number that load reads at index i, or 0 if there is no such entry.
func (an *Analysis) TableEntry(load *ir.Value, i int) ir.Num {
	if entry := an.matchTableLoad(load).loadEntry(i, load.Type); entry != nil {
		return entry.Const.Num
	}
	return ir.Uint(load.Type.Bits, 0).WithFormat(load.Type.Format)
}
