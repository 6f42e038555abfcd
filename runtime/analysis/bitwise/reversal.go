// Package bitwise recognizes expression trees of bitwise ops: byte swaps, bit reversals, and boolean functions that
// have a cheaper formula.
package bitwise

import "github.com/rulegen/rulegen/ir"

const (
	// maxReversalWidth is the width of the widest integer in which a reversal is recognized.
	maxReversalWidth = 128
	// maxTraceSteps limits the ops that are visited for one bit.
	maxTraceSteps = 512
)

// ReversalSource returns the value whose groups of groupBits bits v holds in reverse order, or nil. v equals that
// value resized to [ReversalSpan] bits, reversed, resized to the width of v and masked by [ReversalMask].
func ReversalSource(v *ir.Value, groupBits int) *ir.Value { return findReversal(v, groupBits).source }

// ReversalSpan returns the number of reversed bits, if v has a [ReversalSource].
func ReversalSpan(v *ir.Value, groupBits int) int { return findReversal(v, groupBits).span }

// ReversalMask returns the bits of v that come from its [ReversalSource]. The other bits are 0.
func ReversalMask(v *ir.Value, groupBits int) ir.Num { return findReversal(v, groupBits).mask }

type reversal struct {
	source *ir.Value
	span   int
	mask   ir.Num
}

// findReversal traces one bit at a time, so that most values are rejected at the first or second bit.
func findReversal(v *ir.Value, groupBits int) reversal {
	width := v.Type.Bits
	none := reversal{mask: ir.Uint(width, 0)}
	if width > maxReversalWidth || groupBits < 1 || v.Type.Index {
		return none
	}
	found := none
	var firstGroup, lastGroup int
	for i := range width {
		tracer := bitTracer{remainingSteps: maxTraceSteps}
		origin := tracer.traceBit(v, i)
		if origin.value == nil {
			continue
		}
		group := i / groupBits
		span := (group + origin.bit/groupBits + 1) * groupBits
		if found.source == nil {
			found.source, found.span = origin.value, span
			firstGroup = group
		}
		keepsOffsetInGroup := i%groupBits == origin.bit%groupBits
		if origin.value == v || origin.value != found.source || span != found.span || !keepsOffsetInGroup {
			return none
		}
		found.mask = found.mask.Or(ir.Uint(width, 1).ShiftLeft(i))
		lastGroup = group
	}
	if firstGroup == lastGroup {
		return none // A single group is only shifted.
	}
	return found
}

// bitOrigin is one bit of a value, or a constant 0 if value is nil.
type bitOrigin struct {
	value *ir.Value
	bit   int
}

type bitTracer struct{ remainingSteps int }

// traceBit follows bit i of v backward through the ops that only move, merge and clear bits.
func (t *bitTracer) traceBit(v *ir.Value, i int) bitOrigin {
	width := v.Type.Bits
	if i < 0 || i >= width {
		return bitOrigin{}
	}
	t.remainingSteps--
	if t.remainingSteps < 0 {
		return bitOrigin{v, i}
	}
	switch kind := v.OpKind(); kind {
	case ir.Or:
		a := t.traceBit(v.Arg(0), i)
		b := t.traceBit(v.Arg(1), i)
		if a.value == nil {
			return b
		}
		if b.value == nil || a == b {
			return a
		}
	case ir.And:
		if mask, ok := v.Arg(1).SplatValue(); ok {
			if !mask.Bit(i) {
				return bitOrigin{}
			}
			return t.traceBit(v.Arg(0), i)
		}
	case ir.Shl:
		if amount, ok := v.Arg(1).SplatValue(); ok {
			return t.traceBit(v.Arg(0), i-amount.LimitedValue(width))
		}
	case ir.LShr:
		if amount, ok := v.Arg(1).SplatValue(); ok {
			return t.traceBit(v.Arg(0), i+amount.LimitedValue(width))
		}
	case ir.ZExt, ir.Trunc:
		if !v.Arg(0).Type.Index {
			return t.traceBit(v.Arg(0), i)
		}
	case ir.ByteSwap:
		return t.traceBit(v.Arg(0), width-8-i/8*8+i%8)
	case ir.BitReverse:
		return t.traceBit(v.Arg(0), width-1-i)
	case ir.FunnelLeft, ir.FunnelRight:
		if amount, ok := v.Arg(2).SplatValue(); ok {
			left := amount.URem(ir.Int(width, width)).LimitedValue(width)
			if kind == ir.FunnelRight {
				left = width - left
			}
			if i >= left {
				return t.traceBit(v.Arg(0), i-left)
			}
			return t.traceBit(v.Arg(1), i-left+width)
		}
	}
	return bitOrigin{v, i}
}
