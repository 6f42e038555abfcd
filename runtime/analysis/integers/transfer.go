package integers

import (
	"math/bits"

	"github.com/rulegen/rulegen/ir"
)

// This file has the transfer functions, which map the ranges of an op's operands to the range of its results other
// than poison. A method named constrainTo... narrows its receiver, which must not alias an operand.

// computeBinary returns the result range of a binary op.
func computeBinary(kind ir.OpKind, flags ir.Flags, a, b *rangeInfo) (r rangeInfo) {
	r.setBinary(kind, flags, a, b)
	return r
}

// setBinary sets r to the result range of a binary op.
func (r *rangeInfo) setBinary(kind ir.OpKind, flags ir.Flags, a, b *rangeInfo) {
	r.setFull(a.bitWidth())
	switch kind {
	case ir.Add:
		r.constrainToSum(a, b, 0)
		r.constrainToNoWrapSum(a, b, flags)
	case ir.Sub:
		notB := b.bitwiseNot()
		r.constrainToSum(a, &notB, 1)
		r.constrainToNoWrapDifference(a, b, flags)
	case ir.UAddSat:
		r.constrainToNoWrapSum(a, b, ir.NUW)
	case ir.SAddSat:
		r.constrainToNoWrapSum(a, b, ir.NSW)
	case ir.USubSat:
		r.constrainToNoWrapDifference(a, b, ir.NUW)
	case ir.SSubSat:
		r.constrainToNoWrapDifference(a, b, ir.NSW)
	case ir.Mul:
		r.constrainToProduct(a, b, flags)
	case ir.UDiv, ir.SDiv:
		r.constrainToQuotient(kind, a, b, flags)
	case ir.URem, ir.SRem:
		r.constrainToRemainder(kind, a, b)
	case ir.Shl, ir.LShr, ir.AShr:
		r.constrainToShift(kind, a, b, flags)
	case ir.And, ir.Or, ir.Xor:
		r.constrainToBitwise(kind, a, b, flags)
	case ir.UMin, ir.UMax, ir.SMin, ir.SMax:
		*r = computeMinMax(kind, a, b)
	}
}

// constrainToSum narrows r to a + b + carry, with wrapping.
func (r *rangeInfo) constrainToSum(a, b *rangeInfo, carry uint64) {
	maxSum := a.possibleOnes() + b.possibleOnes() + carry
	minSum := a.one + b.one + carry
	// The carry into a bit is known where the minimum and the maximum sum agree on it.
	knownCarries := ^(maxSum ^ a.possibleOnes() ^ b.possibleOnes() ^ minSum ^ a.one ^ b.one)
	known := (a.zero | a.one) & (b.zero | b.one) & knownCarries
	r.addKnownBits(^minSum&known, minSum&known)
	if a.umax-a.umin < r.widthMask()-(b.umax-b.umin) {
		r.clampWrapping(a.umin+b.umin+carry, a.umax+b.umax+carry)
	}
	if uint64(a.smax-a.smin) < r.widthMask()-uint64(b.smax-b.smin) {
		r.clampWrapping(uint64(a.smin+b.smin)+carry, uint64(a.smax+b.smax)+carry)
	}
}

// constrainToNoWrapSum narrows r to a sum that saturates or cannot wrap: unsigned if flags has NUW, signed if NSW.
func (r *rangeInfo) constrainToNoWrapSum(a, b *rangeInfo, flags ir.Flags) {
	if flags&ir.NUW != 0 {
		r.clampUnsigned(a.umin+min(b.umin, r.widthMask()-a.umin), a.umax+min(b.umax, r.widthMask()-a.umax))
	}
	if flags&ir.NSW != 0 {
		r.clampSigned(r.addSaturating(a.smin, b.smin, 0), r.addSaturating(a.smax, b.smax, 0))
	}
}

// constrainToNoWrapDifference is constrainToNoWrapSum for a - b.
func (r *rangeInfo) constrainToNoWrapDifference(a, b *rangeInfo, flags ir.Flags) {
	if flags&ir.NUW != 0 {
		r.clampUnsigned(a.umin-min(a.umin, b.umax), a.umax-min(a.umax, b.umin))
	}
	if flags&ir.NSW != 0 {
		r.clampSigned(r.addSaturating(a.smin, ^b.smax, 1), r.addSaturating(a.smax, ^b.smin, 1))
	}
}

// addSaturating returns x + y + carry, clamped to the signed range of r's width.
func (r *rangeInfo) addSaturating(x, y, carry int64) int64 {
	sum := r.toSigned(uint64(x + y + carry))
	if (x^sum)&(y^sum) < 0 {
		return int64(r.signMask()-1) ^ x>>63
	}
	return sum
}

// multiplyUnsigned returns x*y, clamped to limit.
func multiplyUnsigned(x, y, limit uint64) (product uint64, fits bool) {
	high, product := bits.Mul64(x, y)
	if high != 0 || product > limit {
		return limit, false
	}
	return product, true
}

// signedFactor is a factor in sign-magnitude form, which can represent 1<<63 as well as its negation.
type signedFactor struct {
	magnitude  uint64
	isNegative bool
}

func newSignedFactor(x int64) signedFactor { return signedFactor{getMagnitude(x), x < 0} }

func getMagnitude(x int64) uint64 { return uint64(x ^ x>>63 - x>>63) }

// multiplySigned returns x*y, clamped to the signed range of r's width.
func (r *rangeInfo) multiplySigned(x int64, y signedFactor) (product int64, fits bool) {
	if x < 0 != y.isNegative {
		magnitude, fits := multiplyUnsigned(getMagnitude(x), y.magnitude, r.signMask())
		return -int64(magnitude), fits
	}
	magnitude, fits := multiplyUnsigned(getMagnitude(x), y.magnitude, r.signMask()-1)
	return int64(magnitude), fits
}

// constrainToScaled narrows r to the products of a with a factor that lies in the unsigned range [umin, umax] and
// between the two signedBounds.
func (r *rangeInfo) constrainToScaled(a *rangeInfo, umin, umax uint64, signedBounds [2]signedFactor, flags ir.Flags) {
	if hi, fits := multiplyUnsigned(a.umax, umax, r.widthMask()); fits || flags&ir.NUW != 0 {
		lo, _ := multiplyUnsigned(a.umin, umin, r.widthMask())
		r.clampUnsigned(lo, hi)
	}
	smin, smax := int64(r.signMask()-1), r.toSigned(r.signMask())
	allFit := true
	for _, y := range signedBounds {
		for _, x := range [2]int64{a.smin, a.smax} {
			corner, fits := r.multiplySigned(x, y)
			smin, smax = min(smin, corner), max(smax, corner)
			allFit = allFit && fits
		}
	}
	if allFit || flags&ir.NSW != 0 {
		r.clampSigned(smin, smax)
	}
	if a.umin > 0 && umin > 0 && (allFit || flags&(ir.NSW|ir.NUW) != 0) {
		r.excludeZero()
	}
}

func (r *rangeInfo) constrainToProduct(a, b *rangeInfo, flags ir.Flags) {
	// The known low bits of one factor determine as many bits above the trailing zeros of the other.
	knownA, knownB := bits.TrailingZeros64(^(a.zero | a.one)), bits.TrailingZeros64(^(b.zero | b.one))
	known := lowBits(min(knownA+b.countTrailingZeros(), knownB+a.countTrailingZeros())) & r.widthMask()
	r.one = (a.one & lowBits(knownA)) * (b.one & lowBits(knownB)) & known
	r.zero = known &^ r.one
	r.atMostOneBit = a.atMostOneBit && b.atMostOneBit
	r.constrainToScaled(a, b.umin, b.umax, [2]signedFactor{newSignedFactor(b.smin), newSignedFactor(b.smax)}, flags)
	isOddTimesNonZero := a.one&1 != 0 && b.umin > 0 || b.one&1 != 0 && a.umin > 0
	if isOddTimesNonZero || bits.TrailingZeros64(a.one)+bits.TrailingZeros64(b.one) < r.bitWidth() {
		r.excludeZero()
	}
}

func (r *rangeInfo) constrainToQuotient(kind ir.OpKind, a, b *rangeInfo, flags ir.Flags) {
	switch {
	case b.umax == 0:
		return
	case kind == ir.UDiv || a.smin >= 0 && b.smin >= 0:
		r.clampUnsigned(a.umin/b.umax, a.umax/max(b.umin, 1))
		r.atMostOneBit = a.atMostOneBit && (b.atMostOneBit || flags&ir.Exact != 0)
	case b.smin >= 0 && b.smax > 0 || b.smax < -1:
		minDivisor := b.smin
		if minDivisor == 0 {
			minDivisor = 1
		}
		ofMin := [2]int64{a.smin / minDivisor, a.smin / b.smax}
		ofMax := [2]int64{a.smax / minDivisor, a.smax / b.smax}
		r.clampSigned(min(ofMin[0], ofMin[1], ofMax[0], ofMax[1]), max(ofMin[0], ofMin[1], ofMax[0], ofMax[1]))
	default:
		// The signed minimum divided by -1 is undefined behavior, so no quotient exceeds the signed maximum.
		r.clampSigned(-int64(a.getMaxMagnitude()), int64(min(a.getMaxMagnitude(), r.signMask()-1)))
		if b.smax <= 0 && a.smin >= 0 {
			r.smax = 0
		} else if b.smax <= 0 && a.smax <= 0 {
			r.smin = 0
		}
	}
	if flags&ir.Exact != 0 {
		r.zero = lowBits(max(a.countTrailingZeros()-bits.TrailingZeros64(b.one), 0))
		r.one = a.one & 1
		r.excludeZeroLike(a)
	}
}

func (r *rangeInfo) constrainToRemainder(kind ir.OpKind, a, b *rangeInfo) {
	if b.umax == 0 || b.getMaxMagnitude() == 0 {
		return
	}
	preserved := lowBits(b.countTrailingZeros())
	r.zero, r.one = a.zero&preserved, a.one&preserved
	if kind == ir.URem {
		r.umax = min(a.umax, b.umax-1)
		return
	}
	limit := int64(b.getMaxMagnitude() - 1)
	r.clampSigned(max(min(a.smin, 0), -limit), min(max(a.smax, 0), limit))
}

func (r *rangeInfo) constrainToShift(kind ir.OpKind, a, amount *rangeInfo, flags ir.Flags) {
	minShift, maxShift := amount.umin, min(amount.umax, uint64(r.width-1))
	if flags&ir.Exact != 0 {
		maxShift = min(maxShift, uint64(bits.TrailingZeros64(a.one)))
	}
	if minShift > maxShift {
		return
	}
	r.zero, r.one = r.widthMask(), r.widthMask()
	for n := minShift; n <= maxShift && r.zero|r.one != 0; n++ {
		switch {
		case n&amount.zero != 0 || amount.one&^n != 0:
		case kind == ir.Shl:
			r.zero, r.one = r.zero&^(a.possibleOnes()<<n), r.one&(a.one<<n)
		case kind == ir.LShr:
			r.zero, r.one = r.zero&^(a.possibleOnes()>>n), r.one&(a.one>>n)
		default:
			r.zero, r.one = r.zero&uint64(a.toSigned(a.zero)>>n), r.one&uint64(a.toSigned(a.one)>>n)
		}
	}
	r.atMostOneBit = a.atMostOneBit && (kind != ir.AShr || a.smin >= 0)
	switch kind {
	case ir.Shl:
		signedBounds := [2]signedFactor{{magnitude: 1 << minShift}, {magnitude: 1 << maxShift}}
		r.constrainToScaled(a, 1<<minShift, 1<<maxShift, signedBounds, flags)
		if a.one<<maxShift&r.widthMask() != 0 {
			r.excludeZero()
		}
	case ir.LShr:
		r.clampUnsigned(a.umin>>maxShift, a.umax>>minShift)
	default:
		r.clampSigned(min(a.smin>>minShift, a.smin>>maxShift), max(a.smax>>minShift, a.smax>>maxShift))
	}
	if flags&ir.Exact != 0 {
		r.excludeZeroLike(a)
	}
}

func (r *rangeInfo) constrainToBitwise(kind ir.OpKind, a, b *rangeInfo, flags ir.Flags) {
	r.requireSignBits(min(a.countSignBits(), b.countSignBits()))
	switch {
	case kind == ir.And:
		r.zero, r.one = a.zero|b.zero, a.one&b.one
		r.umax = min(a.umax, b.umax)
		r.atMostOneBit = a.atMostOneBit || b.atMostOneBit
	case kind == ir.Or:
		if flags&ir.Disjoint != 0 || a.possibleOnes()&b.possibleOnes() == 0 {
			r.constrainToNoWrapSum(a, b, ir.NUW|ir.NSW)
		}
		r.zero, r.one = a.zero&b.zero, a.one|b.one
		r.umin = max(r.umin, a.umin, b.umin)
	case b.one == r.widthMask():
		*r = a.bitwiseNot()
	default:
		r.zero, r.one = a.zero&b.zero|a.one&b.one, a.zero&b.one|a.one&b.zero
		if compareRanges(a, b)&equal == 0 {
			r.excludeZero()
		}
	}
}

// computeMinMax returns the result range of a minimum or maximum: the union of the selectable parts of a and b.
func computeMinMax(kind ir.OpKind, a, b *rangeInfo) rangeInfo {
	p := getMinMaxPredicate(kind)
	x, y := *a, *b
	x.applyPredicate(p, b)
	y.applyPredicate(p, a)
	x.tightenBounds()
	y.tightenBounds()
	r := unionRanges(x, y)
	r.applyPredicate(p, a)
	r.applyPredicate(p, b)
	return r
}

// getMinMaxPredicate returns the predicate that holds between a minimum or maximum and each of its operands.
func getMinMaxPredicate(kind ir.OpKind) ir.Pred {
	switch kind {
	case ir.UMin:
		return ir.ULE
	case ir.UMax:
		return ir.UGE
	case ir.SMin:
		return ir.SLE
	}
	return ir.SGE
}

// computeUnary returns the result range of a unary op whose result has the given width.
func computeUnary(kind ir.OpKind, flags ir.Flags, a *rangeInfo, width int) rangeInfo {
	r := newFullRange(width)
	switch kind {
	case ir.ZExt:
		r = a.zextOrTrunc(width)
		if flags&ir.NNeg != 0 {
			r.zero |= a.signMask()
		}
	case ir.SExt:
		r = a.signExtend(width)
	case ir.Trunc:
		r = a.zextOrTrunc(width)
		if flags&ir.NUW != 0 {
			r.clampUnsigned(a.umin, a.umax)
		}
		if flags&ir.NSW != 0 {
			r.clampSigned(a.smin, a.smax)
			r.excludeZeroLike(a)
		}
		if flags.Has(ir.NUW | ir.NSW) {
			r.zero |= r.signMask()
		}
	case ir.Abs:
		r.constrainToAbs(a, flags)
	case ir.PopCount:
		r.clampUnsigned(uint64(bits.OnesCount64(a.one)), uint64(bits.OnesCount64(a.possibleOnes())))
		r.excludeZeroLike(a)
		if a.atMostOneBit {
			r.umax = min(r.umax, 1)
		}
	case ir.Clz:
		r.clampUnsigned(uint64(a.bitWidth()-bits.Len64(a.umax)), uint64(a.bitWidth()-bits.Len64(a.umin)))
	case ir.Ctz:
		r.clampUnsigned(uint64(a.countTrailingZeros()), uint64(min(bits.TrailingZeros64(a.one), a.bitWidth())))
	case ir.ByteSwap:
		if width%8 == 0 {
			r.zero, r.one = bits.ReverseBytes64(a.zero)>>(64-width), bits.ReverseBytes64(a.one)>>(64-width)
			r.constrainToPermutation(a)
		}
	case ir.BitReverse:
		r.zero, r.one = bits.Reverse64(a.zero)>>(64-width), bits.Reverse64(a.one)>>(64-width)
		r.constrainToPermutation(a)
	}
	if (kind == ir.Clz || kind == ir.Ctz) && (flags&ir.ZeroPoison != 0 || a.umin > 0) {
		r.umax = min(r.umax, uint64(a.bitWidth()-1))
	}
	return r
}

// constrainToPermutation gives r the properties of a that every permutation of bits preserves.
func (r *rangeInfo) constrainToPermutation(a *rangeInfo) {
	r.atMostOneBit = a.atMostOneBit
	r.excludeZeroLike(a)
}

func (r *rangeInfo) constrainToAbs(a *rangeInfo, flags ir.Flags) {
	r.clampUnsigned(min(a.umin, 1), a.getMaxMagnitude())
	if a.smin > 0 || a.smax < 0 {
		r.umin = min(getMagnitude(a.smin), getMagnitude(a.smax))
	}
	if flags&ir.MinPoison != 0 || a.one&^a.signMask() != 0 {
		r.umax = min(r.umax, r.signMask()-1)
	}
	// Negation preserves every bit up to and including the lowest set bit.
	preserved := lowBits(a.countTrailingZeros() + 1)
	r.zero, r.one = a.zero&preserved, a.one&preserved
	r.atMostOneBit = a.atMostOneBit
}

// computeFunnelShift returns the result range of a funnel shift by a constant amount.
func computeFunnelShift(kind ir.OpKind, a, b *rangeInfo, amount uint64) rangeInfo {
	r := newFullRange(a.bitWidth())
	left := amount % uint64(a.width)
	if kind == ir.FunnelRight {
		left = uint64(a.width) - left
	}
	right := uint64(a.width) - left
	r.zero = (a.zero<<left | b.zero>>right) & r.widthMask()
	r.one = (a.one<<left | b.one>>right) & r.widthMask()
	return r
}
