// Package memory answers queries about pointers, aliasing, and the contents and uses of memory.
package memory

import (
	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/runtime/analysis/internal/query"
)

// maxScanLength limits the ops that a scan for an earlier or later access visits.
const maxScanLength = 48

// Analysis answers queries about pointers and memory.
type Analysis struct {
	context *query.Context
	// lastLoad is cached because several rules ask about the same load.
	lastLoad cachedLoad
}

// cachedLoad is the arguments and the result of one call of AvailableLoadedValue.
type cachedLoad struct{ load, pointer, value *ir.Value }

// Init binds the analysis to context.
func (an *Analysis) Init(context *query.Context) { an.context = context }

// ClearCache discards all cached results.
func (an *Analysis) ClearCache() { an.lastLoad = cachedLoad{} }

// IsBarrier reports whether op is volatile, ordered or has regions, so that no access may be moved across it.
func IsBarrier(op *ir.Op) bool {
	return op.Flags&(ir.Volatile|ir.Ordered) != 0 || len(op.Regions()) > 0
}

func isMemTransfer(op *ir.Op) bool { return op.Def.Kind == ir.MemCopy || op.Def.Kind == ir.MemMove }

// getWrittenLocation returns the location that a store, memcpy, memmove, memset or lifetime marker writes. ok is false
// for any other op.
func getWrittenLocation(op *ir.Op) (written location, ok bool) {
	switch op.Def.Kind {
	case ir.Store:
		return newLocation(op.Args[1], op.Args[0].Type.StoreSize()), true
	case ir.MemCopy, ir.MemMove, ir.MemSet:
		return newLocation(op.Args[0], getConstantSize(op.Args[2])), true
	case ir.Lifetime:
		return newLocation(op.Args[0], unknownSize), true
	}
	return location{}, false
}

// getConstantSize returns the value of the length operand size, or unknownSize.
func getConstantSize(size *ir.Value) int {
	const limit = 1 << 48
	if n, ok := size.SplatValue(); ok && n.LimitedValue(limit) < limit {
		return n.LimitedValue(limit)
	}
	return unknownSize
}

// IsDeadStore reports whether every byte that a store, memcpy, memmove or memset writes is overwritten, or its lifetime
// ends, later in the same block and before any read.
func (an *Analysis) IsDeadStore(write *ir.Value) bool {
	store := write.Op
	if store == nil || store.Block == nil || IsBarrier(store) || store.Def.Kind == ir.Lifetime {
		return false
	}
	written, ok := getWrittenLocation(store)
	if !ok {
		return false
	}
	target := aliasQuery{location: written}
	op := store
	for range maxScanLength {
		op = op.Next()
		if op == nil || IsBarrier(op) || op.Effects&ir.MayNotReturn != 0 || an.mayRead(op, &target) {
			break
		}
		if op.Effects&ir.Writes == 0 {
			continue
		}
		later, ok := getWrittenLocation(op)
		switch {
		case !ok:
		case op.Def.Kind == ir.Lifetime:
			if later.base == target.object && target.object.OpKind() == ir.Alloca {
				return !an.context.Func.Sanitized
			}
		case later.containsLocation(written) && store.Flags&ir.Atomic&^op.Flags == 0:
			return true
		}
	}
	return false
}

func (an *Analysis) mayRead(op *ir.Op, target *aliasQuery) bool {
	switch {
	case op.Effects&ir.Reads == 0:
		return false
	case op.Def.Kind == ir.Load:
		return an.mayAlias(target, newLocation(op.Args[0], op.Type.StoreSize()))
	case isMemTransfer(op):
		return an.mayAlias(target, newLocation(op.Args[1], getConstantSize(op.Args[2])))
	}
	return !target.isNonEscaping()
}

// CanSinkLoadToPhi reports whether load would read the same value after the phi that is its only user. It is false
// for a load from an alloca, which could then no longer be promoted to a register.
func (an *Analysis) CanSinkLoadToPhi(load *ir.Value) bool {
	use := load.OnlyUse()
	if load.OpKind() != ir.Load || use == nil || use.User.Def.Kind != ir.Phi {
		return false
	}
	if use.User.IncomingBlocks()[use.Index] != load.Block() || an.context.Func.Sanitized {
		return false
	}
	pointer := load.Arg(0)
	if getUnderlyingObject(pointer).OpKind() == ir.Alloca || an.context.AttributeFacts(pointer).SwiftError {
		return false
	}
	// An alloca with side effects is swifterror or inalloca, and a swifterror pointer must not be a phi operand.
	if pointer.Op != nil && pointer.Op.Effects == ir.HasSideEffects {
		return false
	}
	op := load.Op
	for i := 0; i < maxScanLength && op.Effects&ir.Writes == 0 && !IsBarrier(op); i++ {
		op = op.Next()
		if op == nil {
			return true
		}
	}
	return false
}

// NextLifetimeMarker returns the next lifetime marker of the same alloca if only lifetime markers precede it, or
// nil.
func (an *Analysis) NextLifetimeMarker(marker *ir.Value) *ir.Value {
	if marker.OpKind() != ir.Lifetime || an.context.Func.Sanitized {
		return nil
	}
	op := marker.Op
	for range query.MaxChainLength {
		op = op.Next()
		if op == nil || op.Def.Kind != ir.Lifetime {
			break
		}
		if op.Args[0] == marker.Arg(0) {
			return &op.Value
		}
	}
	return nil
}
