// Package integers computes the known bits, ranges and demanded bits of integers and pointers, the outcomes of their
// comparisons, and implications between conditions.
package integers

import (
	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/runtime/analysis/floats"
	"github.com/rulegen/rulegen/runtime/analysis/internal/query"
	"github.com/rulegen/rulegen/runtime/analysis/poison"
)

const (
	// maxCacheEntries keeps the cache of a long function within the CPU cache.
	maxCacheEntries = 2048
	// maxInvalidatedUses limits selective invalidation. Beyond it, clearing the cache is cheaper.
	maxInvalidatedUses = 64
)

// Analysis answers queries about integers and pointers.
type Analysis struct {
	context *query.Context
	floats  *floats.Analysis
	poison  *poison.Analysis
	cache   query.Cache[cachedRange]
	// lastComparison is cached because rules test one pair of values with many predicates.
	lastComparison comparison
	// lastRange is the storage for an uncached result of getRange.
	lastRange rangeInfo
}

// cachedRange is the cached result for one value.
type cachedRange struct {
	// unguardedDepth is the depth limit that unguarded was computed with, or 0 if unguarded is not set.
	unguardedDepth int8
	guarded        rangeInfo
	// unguarded is the range before the guards of the value itself were applied. It is valid in the whole function.
	unguarded rangeInfo
}

// Init binds the analysis to context and to the analyses that it depends on.
func (an *Analysis) Init(context *query.Context, floats *floats.Analysis, poison *poison.Analysis) {
	an.context = context
	an.floats = floats
	an.poison = poison
}

// ClearCache discards all cached ranges.
func (an *Analysis) ClearCache() { an.cache.Clear() }

// ClearLastComparison discards the cached outcomes of the last comparison.
func (an *Analysis) ClearLastComparison() { an.lastComparison = comparison{} }

// InvalidateDependents prepares for the replacement of old by replacement, which refines it or is nil. It returns
// false if the caller must clear the whole cache instead.
//
// The range of a value that is computed from old may assume that old is poison, so it is invalidated. A range that
// comes from a guard remains valid in every execution that had defined behavior.
func (an *Analysis) InvalidateDependents(old, replacement *ir.Value) bool {
	// A simplified condition may give new information about any value that it reads.
	if old.Type.Bits == 1 || an.cache.Len() > maxCacheEntries {
		return false
	}
	if an.cache.InvalidateTransitively(old, maxInvalidatedUses) < 0 {
		return false
	}
	if replacement == nil {
		return true
	}
	// These values gain users, and therefore possibly guards.
	an.cache.MarkStale(replacement)
	if op := replacement.Op; op != nil {
		for _, operand := range op.Args[:min(len(op.Args), 2)] {
			an.cache.MarkStale(operand)
		}
	}
	return true
}

// getRange returns the range of v at full depth, or nil if its type is not tracked. The result is valid until the
// next query.
func (an *Analysis) getRange(v *ir.Value) *rangeInfo {
	if cached := an.cache.Lookup(an.context, v, query.MaxDepth); cached != nil {
		return &cached.guarded
	}
	if getTrackedWidth(v.Type) == 0 {
		return nil
	}
	an.computeRangeInto(&an.lastRange, v, query.MaxDepth)
	return &an.lastRange
}

// ComputeBounds implements [query.BoundsProvider].
func (an *Analysis) ComputeBounds(v *ir.Value, depth int) (bounds query.Bounds, ok bool) {
	if getTrackedWidth(v.Type) == 0 {
		return bounds, false
	}
	r := an.computeRange(v, depth)
	return r.getBounds(), true
}

// KnownZero returns the bits of v that are known to be 0.
func (an *Analysis) KnownZero(v *ir.Value) ir.Num {
	if r := an.getRange(v); r != nil {
		return ir.Uint(r.bitWidth(), r.zero)
	}
	return an.computeWideBits(v, query.MaxDepth).zero
}

// KnownOne returns the bits of v that are known to be 1.
func (an *Analysis) KnownOne(v *ir.Value) ir.Num {
	if r := an.getRange(v); r != nil {
		return ir.Uint(r.bitWidth(), r.one)
	}
	return an.computeWideBits(v, query.MaxDepth).one
}

// NumSignBits returns how many leading bits of v are known to equal its sign bit: at least 1, at the width of v.
func (an *Analysis) NumSignBits(v *ir.Value) ir.Num {
	if r := an.getRange(v); r != nil {
		return ir.Int(r.bitWidth(), r.countSignBits())
	}
	return ir.Int(v.Type.Bits, an.countWideSignBits(v))
}

// UnsignedMin returns an unsigned lower bound of v.
func (an *Analysis) UnsignedMin(v *ir.Value) ir.Num {
	if r := an.getRange(v); r != nil {
		return ir.Uint(r.bitWidth(), r.umin)
	}
	return an.KnownOne(v)
}

// UnsignedMax returns an unsigned upper bound of v.
func (an *Analysis) UnsignedMax(v *ir.Value) ir.Num {
	if r := an.getRange(v); r != nil {
		return ir.Uint(r.bitWidth(), r.umax)
	}
	return an.KnownZero(v).Not()
}

// SignedMin returns a signed lower bound of v.
func (an *Analysis) SignedMin(v *ir.Value) ir.Num {
	if r := an.getRange(v); r != nil {
		return ir.Uint(r.bitWidth(), uint64(r.smin))
	}
	return an.computeWideBits(v, query.MaxDepth).getSignedMin().SMax(an.computeWideSignedLimit(v).Not())
}

// SignedMax returns a signed upper bound of v.
func (an *Analysis) SignedMax(v *ir.Value) ir.Num {
	if r := an.getRange(v); r != nil {
		return ir.Uint(r.bitWidth(), uint64(r.smax))
	}
	return an.computeWideBits(v, query.MaxDepth).getSignedMax().SMin(an.computeWideSignedLimit(v))
}

// IsKnownNonZero reports whether the integer v is not 0, or the pointer v is not null.
func (an *Analysis) IsKnownNonZero(v *ir.Value) bool {
	if r := an.getRange(v); r != nil {
		return r.umin > 0
	}
	return isWide(v.Type) && !an.KnownOne(v).IsZero()
}

// IsKnownPowerOfTwo reports whether exactly one bit of v is set.
func (an *Analysis) IsKnownPowerOfTwo(v *ir.Value) bool {
	return an.IsKnownPowerOfTwoOrZero(v) && an.IsKnownNonZero(v)
}

// IsKnownPowerOfTwoOrZero reports whether at most one bit of v is set.
func (an *Analysis) IsKnownPowerOfTwoOrZero(v *ir.Value) bool {
	if r := an.getRange(v); r != nil {
		return r.atMostOneBit
	}
	return isWide(v.Type) && an.UnsignedMax(v).OnesCount() <= 1
}
