package term

import (
	"math/bits"

	"github.com/rulegen/rulegen/ir"
)

func boolToBit(b bool) uint64 {
	if b {
		return 1
	}
	return 0
}

// signExtendWord sign-extends x, whose top unusedBits bits are 0, to 64 bits.
func signExtendWord(x, unusedBits uint64) int64 {
	return int64(x<<(unusedBits&63)) >> (unusedBits & 63)
}

// evalNarrow is the fast path for terms of at most 64 bits. It reports whether it supports the operation of t.
func (e *BatchEvaluator) evalNarrow(t *Term) bool {
	out, mask := &e.narrow[t.ID], &e.getWidthColumns(t).mask
	if t.Op == Var {
		for i := range out {
			out[i] &= mask[i]
		}
		return true
	}
	x, y := &e.narrow[t.Args[0].ID], &e.narrow[t.Args[min(1, len(t.Args)-1)].ID]
	switch t.Op {
	case Ite:
		z := &e.narrow[t.Args[2].ID]
		for i := range out {
			out[i] = z[i] ^ (y[i]^z[i])&-x[i]
		}
	case Eq:
		for i := range out {
			out[i] = boolToBit(x[i] == y[i])
		}
	case ULT:
		for i := range out {
			out[i] = boolToBit(x[i] < y[i])
		}
	case Not:
		for i := range out {
			out[i] = x[i] ^ mask[i]
		}
	case And:
		for i := range out {
			out[i] = x[i] & y[i]
		}
	case Or:
		for i := range out {
			out[i] = x[i] | y[i]
		}
	case Xor:
		for i := range out {
			out[i] = x[i] ^ y[i]
		}
	case Add:
		for i := range out {
			out[i] = (x[i] + y[i]) & mask[i]
		}
	case Sub:
		for i := range out {
			out[i] = (x[i] - y[i]) & mask[i]
		}
	case Mul:
		for i := range out {
			out[i] = x[i] * y[i] & mask[i]
		}
	case Shl:
		for i := range out {
			out[i] = x[i] << y[i] & mask[i]
		}
	case LShr:
		for i := range out {
			out[i] = x[i] >> y[i]
		}
	case ZExtOrTrunc, Bitcast:
		for i := range out {
			out[i] = x[i] & mask[i]
		}
	case PopCount:
		for i := range out {
			out[i] = uint64(bits.OnesCount64(x[i]))
		}
	case FNeg, FAbs, FLess, FEqual, IsNaN, ReplaceNaN:
		evalFloatBits(t.Op, t.Args[0].Format, out, x, y)
	default:
		return evalWidthDependent(t.Op, out, x, y, mask, &e.getWidthColumns(t.Args[0]).unusedBits)
	}
	return true
}

// evalWidthDependent is the fast path for the integer operations that depend on the width of their operands. mask is
// that of the result, and unusedBits that of x and y. It reports whether it supports op.
func evalWidthDependent(op Op, out, x, y, mask, unusedBits *column) bool {
	switch op {
	case SLT:
		for i, unused := range unusedBits {
			out[i] = boolToBit(int64(x[i]<<(unused&63)) < int64(y[i]<<(unused&63)))
		}
	case AShr:
		for i, unused := range unusedBits {
			out[i] = uint64(signExtendWord(x[i], unused)>>y[i]) & mask[i]
		}
	case SExtOrTrunc:
		for i, unused := range unusedBits {
			out[i] = uint64(signExtendWord(x[i], unused)) & mask[i]
		}
	case Clz:
		for i, unused := range unusedBits {
			out[i] = uint64(bits.LeadingZeros64(x[i])) - unused
		}
	case Ctz:
		for i, unused := range unusedBits {
			out[i] = min(64-unused, uint64(bits.TrailingZeros64(x[i])))
		}
	case BitReverse:
		for i, unused := range unusedBits {
			out[i] = bits.Reverse64(x[i]) >> unused
		}
	case UMulOverflows:
		for i, unused := range unusedBits {
			high, _ := bits.Mul64(x[i]<<unused, y[i])
			out[i] = boolToBit(high != 0)
		}
	case SMulOverflows:
		for i, unused := range unusedBits {
			left, right := int64(x[i]<<unused), signExtendWord(y[i], unused)
			high, low := bits.Mul64(uint64(left), uint64(right))
			out[i] = boolToBit(int64(high)-left>>63&right-right>>63&left != int64(low)>>63)
		}
	case UDiv, URem, SDiv, SRem:
		for i, unused := range unusedBits {
			out[i] = evalDivision(op, x[i], y[i], unused) & mask[i]
		}
	default:
		return false
	}
	return true
}

// evalDivision returns the quotient or remainder op of x and y, before truncation to their width.
func evalDivision(op Op, x, y, unusedBits uint64) uint64 {
	quotient := ^uint64(0)
	switch {
	case op == UDiv || op == URem:
		if y != 0 {
			quotient = x / y
		}
	case y != 0:
		quotient = uint64(signExtendWord(x, unusedBits) / signExtendWord(y, unusedBits))
	case signExtendWord(x, unusedBits) < 0:
		quotient = 1
	}
	if op == URem || op == SRem {
		return x - quotient*y
	}
	return quotient
}

// evalFloatBits is the fast path for the floating-point operations that only manipulate or compare bits.
func evalFloatBits(op Op, format ir.Format, out, x, y *column) {
	sign := uint64(1) << (format.Bits() - 1)
	infinity := (sign - 1) &^ (1<<(format.Precision()-1) - 1)
	// toOrdinal maps floats to integers in the same order, with both zeros at 0.
	toOrdinal := func(n uint64) int64 { return int64(n&^sign) * (1 - 2*int64(boolToBit(n >= sign))) }
	for i := range out {
		xIsNaN, yIsNaN := x[i]&^sign > infinity, y[i]&^sign > infinity
		switch {
		case op == FNeg:
			out[i] = x[i] ^ sign
		case op == FAbs:
			out[i] = x[i] &^ sign
		case op == IsNaN:
			out[i] = boolToBit(xIsNaN)
		case op == FLess:
			out[i] = boolToBit(!xIsNaN && !yIsNaN && toOrdinal(x[i]) < toOrdinal(y[i]))
		case op == FEqual:
			out[i] = boolToBit(!xIsNaN && !yIsNaN && toOrdinal(x[i]) == toOrdinal(y[i]))
		case xIsNaN && yIsNaN:
			out[i] = y[i]
		default:
			out[i] = x[i]
		}
	}
}
