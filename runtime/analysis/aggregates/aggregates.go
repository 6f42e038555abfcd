// Package aggregates answers queries about chains of insertvalue ops.
package aggregates

import (
	"slices"

	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/runtime/analysis/internal/query"
)

// maxLinearSteps is the chain length up to which a linear walk is cheaper than an index.
const maxLinearSteps = 32

// Analysis indexes long insertvalue chains. The zero Analysis is ready to use.
type Analysis struct {
	index chainIndex
}

// ClearCache discards the index. Within one function, the index detects changes by itself.
func (an *Analysis) ClearCache() { an.index = chainIndex{} }

// LastInsert returns the last insert in chain whose position overlaps position, or else the base of chain.
func (an *Analysis) LastInsert(chain *ir.Value, position []int) *ir.Value {
	v := chain
	for steps := 0; v.OpKind() == ir.InsertValue && areDisjoint(v.Op.List, position); steps++ {
		if steps >= maxLinearSteps {
			if v.Op.Block == nil {
				return v
			}
			return an.index.findLastInsert(v, position)
		}
		v = v.Arg(0)
	}
	return v
}

// areDisjoint reports whether neither of two aggregate positions is a prefix of the other.
func areDisjoint(p, q []int) bool {
	n := min(len(p), len(q))
	return !slices.Equal(p[:n], q[:n])
}

func isAttachedInsert(v *ir.Value) bool { return v.OpKind() == ir.InsertValue && v.Op.Block != nil }

// ReconstructedAggregate returns the aggregate from which a short chain of inserts copies every field that is not
// poison, or nil.
func ReconstructedAggregate(chain *ir.Value) *ir.Value {
	var source *ir.Value
	var filledFields uint64
	v := chain
	for steps := 0; v.OpKind() == ir.InsertValue; steps++ {
		element, position := v.Arg(1), v.Op.List
		if steps == maxLinearSteps || len(position) != 1 || position[0] >= maxLinearSteps {
			return nil
		}
		if filledFields&(1<<position[0]) == 0 && !element.IsPoison() {
			isCopy := element.OpKind() == ir.ExtractValue && slices.Equal(element.Op.List, position) &&
				element.Arg(0).Type == chain.Type
			if !isCopy || source != nil && source != element.Arg(0) {
				return nil
			}
			source = element.Arg(0)
		}
		filledFields |= 1 << position[0]
		if fieldCount := chain.Type.NumFields(); fieldCount <= maxLinearSteps && filledFields == 1<<fieldCount-1 {
			return source
		}
		v = v.Arg(0)
	}
	if v.IsPoison() || v == source {
		return source
	}
	return nil
}

// IsDeadInsertValue reports whether a later insert overwrites the field that insert sets, before any other use.
func IsDeadInsertValue(insert *ir.Value) bool {
	if !isAttachedInsert(insert) {
		return false
	}
	position := insert.Op.List
	v := insert
	for range query.MaxChainLength {
		use := v.OnlyUse()
		if use == nil || use.Index != 0 || use.User.Def.Kind != ir.InsertValue || use.User == insert.Op {
			return false
		}
		v = &use.User.Value
		if len(v.Op.List) <= len(position) && !areDisjoint(v.Op.List, position) {
			return true
		}
	}
	return false
}
