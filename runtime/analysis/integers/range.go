package integers

import (
	"math/bits"

	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/runtime/analysis/internal/query"
)

// rangeInfo is a set of integers of up to 64 bits: those that match the known bits and lie in both inclusive ranges.
//
// Most functions update a rangeInfo in place, because copying one that was just written field by field causes a
// store-forwarding stall.
type rangeInfo struct {
	zero, one    uint64
	umin, umax   uint64
	smin, smax   int64
	width        uint8
	atMostOneBit bool
}

func lowBits(n int) uint64 { return query.LowBits(n) }

func (r *rangeInfo) setFull(width int) {
	signedMax := int64(lowBits(width - 1))
	r.zero, r.one = 0, 0
	r.umin, r.umax = 0, lowBits(width)
	r.smin, r.smax = ^signedMax, signedMax
	r.width = uint8(width)
	r.atMostOneBit = false
}

func (r *rangeInfo) setConstant(width int, value uint64) {
	r.width = uint8(width)
	r.zero, r.one = ^value&lowBits(width), value
	r.umin, r.umax = value, value
	r.smin = r.toSigned(value)
	r.smax = r.smin
	r.atMostOneBit = value&(value-1) == 0
}

// copyFrom assigns other to r field by field, which avoids the stall.
func (r *rangeInfo) copyFrom(other *rangeInfo) {
	r.zero, r.one = other.zero, other.one
	r.umin, r.umax = other.umin, other.umax
	r.smin, r.smax = other.smin, other.smax
	r.width = other.width
	r.atMostOneBit = other.atMostOneBit
}

func newFullRange(width int) (r rangeInfo) {
	r.setFull(width)
	return r
}

func newConstantRange(width int, value uint64) (r rangeInfo) {
	r.setConstant(width, value)
	return r
}

func newEmptyRange(width int) rangeInfo { return rangeInfo{umin: 1, width: uint8(width)} }

func (r *rangeInfo) bitWidth() int           { return int(r.width) }
func (r *rangeInfo) widthMask() uint64       { return ^uint64(0) >> ((64 - r.width) & 63) }
func (r *rangeInfo) signMask() uint64        { return 1 << ((r.width - 1) & 63) }
func (r *rangeInfo) possibleOnes() uint64    { return ^r.zero & r.widthMask() }
func (r *rangeInfo) countTrailingZeros() int { return bits.TrailingZeros64(^r.zero) }
func (r *rangeInfo) isConstant() bool        { return r.umin == r.umax }
func (r *rangeInfo) isEmpty() bool           { return r.umin > r.umax || r.smin > r.smax || r.zero&r.one != 0 }

// toSigned sign-extends value from the width of r.
func (r *rangeInfo) toSigned(value uint64) int64 {
	unusedBits := (64 - r.width) & 63
	return int64(value<<unusedBits) >> unusedBits
}

// isFull reports whether r contains every integer of its width.
func (r *rangeInfo) isFull() bool {
	return r.zero|r.one|r.umin == 0 && r.umax == r.widthMask() &&
		r.smax == int64(r.signMask()-1) && r.smin == ^r.smax && !r.atMostOneBit
}

// countSignBits returns how many leading bits equal the sign bit in every member.
func (r *rangeInfo) countSignBits() int {
	return r.bitWidth() - bits.Len64(uint64((r.smin^r.smin>>63)|(r.smax^r.smax>>63)))
}

func (r *rangeInfo) getBounds() query.Bounds {
	return query.Bounds{UMin: r.umin, UMax: r.umax, SMin: r.smin, SMax: r.smax}
}

func (r *rangeInfo) getMaxMagnitude() uint64 { return r.getBounds().MaxMagnitude() }

func (r *rangeInfo) addKnownBits(zero, one uint64) { r.zero, r.one = r.zero|zero, r.one|one }
func (r *rangeInfo) clampUnsigned(lo, hi uint64)   { r.umin, r.umax = max(r.umin, lo), min(r.umax, hi) }
func (r *rangeInfo) clampSigned(lo, hi int64)      { r.smin, r.smax = max(r.smin, lo), min(r.smax, hi) }
func (r *rangeInfo) excludeZero()                  { r.umin = max(r.umin, 1) }

// excludeZeroLike removes 0 from r if other does not contain 0.
func (r *rangeInfo) excludeZeroLike(other *rangeInfo) { r.umin = max(r.umin, min(other.umin, 1)) }

func (r *rangeInfo) requireSignBits(count int) {
	signedMax := int64(lowBits(r.bitWidth() - count))
	r.clampSigned(^signedMax, signedMax)
}

// requireAlignment keeps the multiples of align, which is a power of two or 0 for unknown.
func (r *rangeInfo) requireAlignment(align int) {
	if align > 0 {
		r.zero |= lowBits(bits.TrailingZeros(uint(align))) & r.widthMask()
	}
}

// clampWrapping keeps the members in the inclusive interval from first to last, which may wrap around.
func (r *rangeInfo) clampWrapping(first, last uint64) {
	first, last = first&r.widthMask(), last&r.widthMask()
	r.umin, r.umax = intersectIntervals(r.umin, r.umax, first, last)
	r.smin, r.smax = intersectIntervals(r.smin, r.smax, r.toSigned(first), r.toSigned(last))
}

// intersectIntervals returns the smallest interval that contains the intersection of [lo, hi] with [first, last].
// Only the second interval may wrap around.
func intersectIntervals[T int64 | uint64](lo, hi, first, last T) (T, T) {
	switch {
	case first <= last:
		return max(lo, first), min(hi, last)
	case lo > last:
		return max(lo, first), hi
	case hi < first:
		return lo, min(hi, last)
	}
	return lo, hi
}

// tightenBounds propagates information between the known bits, the unsigned range and the signed range.
func (r *rangeInfo) tightenBounds() {
	possibleOnes, sign := r.possibleOnes(), r.signMask()
	r.clampUnsigned(r.one, possibleOnes)
	r.clampSigned(r.toSigned(r.one|sign&possibleOnes), r.toSigned(possibleOnes&^(sign&^r.one)))
	if r.isEmpty() {
		return
	}
	alignMask := lowBits(r.countTrailingZeros())
	r.umin, r.umax = (r.umin+alignMask)&^alignMask, r.umax&^alignMask
	if r.atMostOneBit && r.one != 0 {
		r.clampUnsigned(r.one, r.one&-r.one)
	}
	r.umin, r.umax = intersectIntervals(r.umin, r.umax, uint64(r.smin)&r.widthMask(), uint64(r.smax)&r.widthMask())
	if r.isEmpty() {
		return
	}
	r.smin, r.smax = intersectIntervals(r.smin, r.smax, r.toSigned(r.umin), r.toSigned(r.umax))
	commonPrefix := r.widthMask() &^ lowBits(bits.Len64(r.umin^r.umax))
	r.addKnownBits(^r.umin&commonPrefix, r.umin&commonPrefix)
	possibleOnes = r.possibleOnes()
	r.atMostOneBit = r.atMostOneBit || possibleOnes&(possibleOnes-1) == 0 || r.umax <= 2
}

// intersectWith keeps the members that other contains too.
func (r *rangeInfo) intersectWith(other *rangeInfo) {
	r.addKnownBits(other.zero, other.one)
	r.atMostOneBit = r.atMostOneBit || other.atMostOneBit
	r.clampUnsigned(other.umin, other.umax)
	r.clampSigned(other.smin, other.smax)
}

// unionWith adds the members of other.
func (r *rangeInfo) unionWith(other *rangeInfo) {
	if r.isEmpty() {
		r.copyFrom(other)
	} else if !other.isEmpty() {
		r.zero, r.one = r.zero&other.zero, r.one&other.one
		r.umin, r.umax = min(r.umin, other.umin), max(r.umax, other.umax)
		r.smin, r.smax = min(r.smin, other.smin), max(r.smax, other.smax)
		r.atMostOneBit = r.atMostOneBit && other.atMostOneBit
	}
}

// unionRanges returns a range that contains both a and b.
func unionRanges(a, b rangeInfo) rangeInfo {
	a.unionWith(&b)
	return a
}

// applyPredicate keeps the members x for which "x p y" holds with some y in other.
func (r *rangeInfo) applyPredicate(p ir.Pred, other *rangeInfo) {
	isStrict := p&ir.Equal == 0
	typeMin, typeMax := uint64(0), r.widthMask()
	otherMin, otherMax := other.umin, other.umax
	if p&ir.Signed != 0 {
		typeMin, typeMax = r.signMask(), r.signMask()-1
		otherMin, otherMax = uint64(other.smin)&r.widthMask(), uint64(other.smax)&r.widthMask()
	}
	switch direction := p & ir.NE; {
	case direction == ir.NE && isStrict && other.isConstant():
		r.clampWrapping(other.umin+1, other.umin-1)
	case direction == ir.NE:
	case direction == 0 && !isStrict:
		r.intersectWith(other)
	case direction == ir.Less && !isStrict:
		r.clampWrapping(typeMin, otherMax)
	case direction == ir.Greater && !isStrict:
		r.clampWrapping(otherMin, typeMax)
	case direction == ir.Less && otherMax != typeMin:
		r.clampWrapping(typeMin, otherMax-1)
	case direction == ir.Greater && otherMin != typeMax:
		r.clampWrapping(otherMin+1, typeMax)
	default:
		*r = newEmptyRange(r.bitWidth())
	}
}

// bitwiseNot returns the range of the members' complements.
func (r *rangeInfo) bitwiseNot() rangeInfo {
	return rangeInfo{
		zero: r.one, one: r.zero,
		umin: ^r.umax & r.widthMask(), umax: ^r.umin & r.widthMask(),
		smin: ^r.smax, smax: ^r.smin,
		width: r.width,
	}
}

// zextOrTrunc returns the range of the members after zero extension or truncation to width.
func (r *rangeInfo) zextOrTrunc(width int) rangeInfo {
	result := newFullRange(width)
	mask := result.widthMask()
	result.zero, result.one = ^r.possibleOnes()&mask, r.one&mask
	result.atMostOneBit = r.atMostOneBit
	if r.umax-r.umin < mask {
		result.clampWrapping(r.umin, r.umax)
	}
	if width <= r.bitWidth() && uint64(r.smax-r.smin) < mask {
		result.clampWrapping(uint64(r.smin), uint64(r.smax))
	}
	return result
}

// signExtend returns the range of the members after sign extension to width.
func (r *rangeInfo) signExtend(width int) rangeInfo {
	result := newFullRange(width)
	mask := result.widthMask()
	result.zero, result.one = uint64(r.toSigned(r.zero))&mask, uint64(r.toSigned(r.one))&mask
	result.clampSigned(r.smin, r.smax)
	result.clampUnsigned(uint64(r.toSigned(r.umin))&mask, uint64(r.toSigned(r.umax))&mask)
	result.atMostOneBit = r.atMostOneBit && r.smin >= 0
	return result
}
