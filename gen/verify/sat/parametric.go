package sat

import "github.com/rulegen/rulegen/gen/verify/term"

// blastWidthVar encodes the variable width in unary, and returns its binary value.
func (b *blaster) blastWidthVar(width *term.Term) vector {
	mask, value := vector{trueLiteral}, intVector(width.Bits, 1)
	for i := 1; i < term.MaxParametricWidth; i++ {
		mask = append(mask, b.newInput())
		value = b.muxVectors(mask[i], intVector(width.Bits, i+1), value)
	}
	b.setMask(width, mask)
	return value
}

// setMask records the mask of width, with the clauses that make it a run of ones followed by a run of zeros.
func (b *blaster) setMask(width *term.Term, mask vector) {
	for i := 2; i < len(mask); i++ {
		b.clauses = append(b.clauses, []literal{mask[i].not(), mask[i-1]})
	}
	b.masks[width] = mask
}

// getMask returns the vector in which bit i is i < width, and constrains width to its valid range.
func (b *blaster) getMask(width *term.Term) vector {
	if b.masks[width] == nil {
		value := b.vectors[width.ID]
		isAbove := func(i int) literal { return b.isUnsignedLess(intVector(len(value), i), value) }
		mask := buildVector(term.MaxParametricWidth, isAbove)
		b.clauses = append(b.clauses, []literal{mask[0]}, []literal{isAbove(len(mask)).not()})
		mask[0] = trueLiteral
		b.setMask(width, mask)
	}
	return b.masks[width]
}

// signExtend replaces the bits of x above the width of s by copies of the highest bit within it.
func (b *blaster) signExtend(x vector, s term.Sort) vector {
	if !s.IsParametric() {
		return x
	}
	mask, previous := b.getMask(s.Width), falseLiteral
	return buildVector(len(x), func(i int) literal {
		previous = b.mux(mask[i], x[i], previous)
		return previous
	})
}

// zeroExtend clears the bits of x above the width of s.
func (b *blaster) zeroExtend(x vector, s term.Sort) vector {
	if !s.IsParametric() {
		return x
	}
	return zipVectors(x, b.getMask(s.Width), b.and)
}

// blastParametric translates a term whose sort, or the sort of whose first operand, is parametric.
func (b *blaster) blastParametric(t *term.Term) vector {
	if t.Op == term.Var || t.Op == term.Ite {
		return b.blastFixed(t)
	}
	x, y, _ := b.getOperands(t)
	s := t.Args[0].Sort
	switch t.Op {
	case term.Eq:
		return vector{b.isNonZero(b.zeroExtend(zipVectors(x, y, b.xor), s)).not()}
	case term.ULT, term.SLT:
		isLess := b.propagateCarries(x, y.not(), trueLiteral, s).signBit().not()
		if t.Op == term.ULT {
			return vector{isLess}
		}
		return vector{b.xor(isLess, b.xor(b.signExtend(x, s).signBit(), b.signExtend(y, s).signBit()))}
	case term.Add, term.Sub:
		if t.Op == term.Sub {
			y = y.not()
		}
		return zipVectors(zipVectors(x, y, b.xor), b.propagateCarries(x, y, constLiteral(t.Op == term.Sub), s), b.xor)
	case term.Shl:
		return b.shiftLeft(x, b.zeroExtend(y, s))
	case term.LShr:
		return b.shiftRight(b.zeroExtend(x, s), b.zeroExtend(y, s), falseLiteral)
	case term.AShr:
		x = b.signExtend(x, s)
		return b.shiftRight(x, b.zeroExtend(y, s), x.signBit())
	case term.UDiv, term.URem:
		return b.blastArithmetic(t.Op, b.zeroExtend(x, s), b.zeroExtend(y, s))
	case term.SDiv, term.SRem:
		return b.blastArithmetic(t.Op, b.signExtend(x, s), b.signExtend(y, s))
	case term.ZExtOrTrunc:
		return b.zeroExtend(x, s).resize(t.Bits, falseLiteral)
	case term.SExtOrTrunc:
		x = b.signExtend(x, s)
		return x.resize(t.Bits, x.signBit())
	case term.PopCount, term.Clz, term.Ctz, term.ByteSwap, term.BitReverse:
		return b.blastBitOperation(t, x).resize(t.Bits, falseLiteral)
	case term.UMulOverflows:
		x, y = b.zeroExtend(x, s), b.zeroExtend(y, s)
		product := b.multiply(x, y)
		return vector{b.or(b.unsignedMulOverflows(x, y), b.isEqual(product, b.zeroExtend(product, s)).not())}
	case term.SMulOverflows:
		x, y = b.signExtend(x, s), b.signExtend(y, s)
		product := b.multiply(x, y)
		return vector{b.or(b.signedMulOverflows(x, y), b.isEqual(product, b.signExtend(product, s)).not())}
	default:
		return b.blastFixed(t)
	}
}

// propagateCarries returns the carry into each bit of x + y + carry, and then the carry out. A bit above the width of s
// passes its carry on unchanged, so it adds no states to a decision diagram.
func (b *blaster) propagateCarries(x, y vector, carry literal, s term.Sort) vector {
	carries := vector{carry}
	for i, isInside := range b.getMask(s.Width) {
		carry = b.mux(isInside, b.majority(x[i], y[i], carry), carry)
		carries = append(carries, carry)
	}
	return carries
}

// blastBitOperation translates the count or permutation t of the bits of x, for a parametric sort.
func (b *blaster) blastBitOperation(t *term.Term, x vector) vector {
	width := b.vectors[t.Width.ID]
	unusedBitCount := b.subtract(intVector(len(width), len(x)), width)
	switch t.Op {
	case term.PopCount:
		return b.countOnes(b.zeroExtend(x, t.Sort))
	case term.Ctz:
		return b.findFirstSet(b.zeroExtend(x, t.Sort), width)
	case term.Clz:
		leadingZeros := b.findFirstSet(b.zeroExtend(x, t.Sort).reverseGroups(1), intVector(len(width), len(x)))
		return b.subtract(leadingZeros, unusedBitCount)
	case term.ByteSwap:
		return b.muxVectors(b.isNonZero(width[:3]), x, b.shiftRight(x.reverseGroups(8), unusedBitCount, falseLiteral))
	default:
		return b.shiftRight(x.reverseGroups(1), unusedBitCount, falseLiteral)
	}
}
