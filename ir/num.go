package ir

import (
	"math/big"
	"math/bits"
	"strconv"
)

// MaxBits is the maximum width of an integer that is folded. Ops on wider types are parsed but never rewritten.
const MaxBits = 4096

// Num is an immutable scalar: an integer of any width, or the bits of a float. Up to 64 bits it does not allocate.
//
// Both operands of an operation have the same width. Every operation is total, and gives what SMT-LIB gives for a
// zero divisor or an oversized shift.
type Num struct {
	lo     uint64   // the value, if width <= 64
	big    *big.Int // the unsigned value, if width > 64
	width  int32
	format Format
}

// Uint returns the low bits of v as an integer of the given width.
func Uint(width int, v uint64) Num {
	if width > 64 {
		return Num{big: new(big.Int).SetUint64(v), width: int32(width)}
	}
	return Num{lo: v & lowMask(width), width: int32(width)}
}

// Int returns v, sign-extended or truncated to the given width.
func Int(width, v int) Num {
	if width > 64 {
		return FromBig(width, big.NewInt(int64(v)))
	}
	return Num{lo: uint64(v) & lowMask(width), width: int32(width)}
}

// Bool returns b as an integer of one bit.
func Bool(b bool) Num {
	if b {
		return Num{lo: 1, width: 1}
	}
	return Num{width: 1}
}

// FromBig returns v modulo 2^width.
func FromBig(width int, v *big.Int) Num {
	if v.Sign() < 0 || v.BitLen() > width {
		mask := new(big.Int).Lsh(big.NewInt(1), uint(width))
		v = mask.And(v, mask.Sub(mask, big.NewInt(1)))
	}
	if width > 64 {
		return Num{big: v, width: int32(width)}
	}
	return Num{lo: v.Uint64(), width: int32(width)}
}

// LowBits returns an integer whose low n bits are set.
func LowBits(width, n int) Num {
	n = max(0, min(n, width))
	if width > 64 {
		return Int(width, -1).ShiftRight(width - n)
	}
	return Num{lo: lowMask(n), width: int32(width)}
}

// SignBit returns the least signed integer of a width.
func SignBit(width int) Num { return Uint(width, 1).ShiftLeft(width - 1) }

func lowMask(n int) uint64 { return ^uint64(0) >> uint(64-n) }

func (a Num) withBits(v uint64) Num { return Num{lo: v & lowMask(int(a.width)), width: a.width} }

func (a Num) applyBigInt(b Num, f func(z, x, y *big.Int) *big.Int) Num {
	return FromBig(a.Width(), f(new(big.Int), a.big, b.big))
}

// Width is the number of bits.
func (a Num) Width() int { return int(a.width) }

// Format is the float format, or [NotFloat] for an integer.
func (a Num) Format() Format { return a.format }

// WithFormat reads the same bits in another format.
func (a Num) WithFormat(f Format) Num {
	a.format = f
	return a
}

// Uint64 returns the low 64 bits.
func (a Num) Uint64() uint64 {
	if a.big != nil {
		return a.ZExtOrTrunc(64).lo
	}
	return a.lo
}

// Int64 returns the low 64 bits of the signed value.
func (a Num) Int64() int64 {
	spare := uint(max(0, 64-a.width))
	return int64(a.Uint64()<<spare) >> spare
}

// LimitedValue returns the minimum of the unsigned value of a and limit.
func (a Num) LimitedValue(limit int) int {
	if a.big != nil && !a.big.IsUint64() {
		return limit
	}
	return int(min(a.Uint64(), uint64(limit)))
}

// Big returns the unsigned value, which the caller must not change.
func (a Num) Big() *big.Int {
	if a.big != nil {
		return a.big
	}
	return new(big.Int).SetUint64(a.lo)
}

// SignedBig returns the signed value, which the caller must not change.
func (a Num) SignedBig() *big.Int {
	if a.IsNegative() {
		return new(big.Int).Neg(a.Neg().Big())
	}
	return a.Big()
}

// String prints the bits as a signed decimal.
func (a Num) String() string {
	if a.big != nil {
		return a.SignedBig().String()
	}
	return strconv.FormatInt(a.Int64(), 10)
}

// Bit reports whether bit i is set.
func (a Num) Bit(i int) bool {
	if a.big != nil {
		return i >= 0 && a.big.Bit(i) != 0
	}
	return a.lo>>uint(i)&1 != 0
}

// IsNegative reports whether the top bit is set.
func (a Num) IsNegative() bool { return a.Bit(a.Width() - 1) }

// IsZero reports whether no bit is set.
func (a Num) IsZero() bool { return a.lo == 0 && (a.big == nil || a.big.Sign() == 0) }

// IsAllOnes reports whether every bit is set.
func (a Num) IsAllOnes() bool { return a.Is(-1) }

// Is reports whether a is v at a's width.
func (a Num) Is(v int) bool {
	if a.big != nil {
		return a.Eq(Int(a.Width(), v))
	}
	return a.lo == uint64(v)&lowMask(int(a.width))
}

// Eq compares bits.
func (a Num) Eq(b Num) bool { return a.lo == b.lo && (a.big == nil || a.big.Cmp(b.big) == 0) }

// ULT is unsigned a < b.
func (a Num) ULT(b Num) bool {
	if a.big != nil {
		return a.big.Cmp(b.big) < 0
	}
	return a.lo < b.lo
}

// SLT is signed a < b.
func (a Num) SLT(b Num) bool {
	if a.IsNegative() != b.IsNegative() {
		return a.IsNegative()
	}
	return a.ULT(b)
}

// Add returns a + b modulo 2^width.
func (a Num) Add(b Num) Num {
	if a.big != nil {
		return a.applyBigInt(b, (*big.Int).Add)
	}
	return a.withBits(a.lo + b.lo)
}

// Sub returns a - b modulo 2^width.
func (a Num) Sub(b Num) Num {
	if a.big != nil {
		return a.applyBigInt(b, (*big.Int).Sub)
	}
	return a.withBits(a.lo - b.lo)
}

// Mul returns a * b modulo 2^width.
func (a Num) Mul(b Num) Num {
	if a.big != nil {
		return a.applyBigInt(b, (*big.Int).Mul)
	}
	return a.withBits(a.lo * b.lo)
}

// And returns the bitwise conjunction of a and b.
func (a Num) And(b Num) Num {
	if a.big != nil {
		return a.applyBigInt(b, (*big.Int).And)
	}
	return Num{lo: a.lo & b.lo, width: a.width}
}

// Or returns the bitwise disjunction of a and b.
func (a Num) Or(b Num) Num {
	if a.big != nil {
		return a.applyBigInt(b, (*big.Int).Or)
	}
	return Num{lo: a.lo | b.lo, width: a.width}
}

// Xor returns the bitwise exclusive or of a and b.
func (a Num) Xor(b Num) Num {
	if a.big != nil {
		return a.applyBigInt(b, (*big.Int).Xor)
	}
	return Num{lo: a.lo ^ b.lo, width: a.width}
}

// Not flips every bit.
func (a Num) Not() Num { return a.Xor(Int(a.Width(), -1)) }

// Neg is 0 - a.
func (a Num) Neg() Num { return Uint(a.Width(), 0).Sub(a) }

// UDiv is the unsigned quotient; all ones for a zero divisor.
func (a Num) UDiv(b Num) Num {
	switch {
	case b.IsZero():
		return b.Not()
	case a.big != nil:
		return a.applyBigInt(b, (*big.Int).Quo)
	}
	return a.withBits(a.lo / b.lo)
}

// URem is the unsigned remainder; a for a zero divisor.
func (a Num) URem(b Num) Num { return a.Sub(a.UDiv(b).Mul(b)) }

// SDiv is the signed quotient, rounded toward zero.
func (a Num) SDiv(b Num) Num {
	q := a.Abs().UDiv(b.Abs())
	if a.IsNegative() != b.IsNegative() {
		return q.Neg()
	}
	return q
}

// SRem is the remainder of SDiv.
func (a Num) SRem(b Num) Num { return a.Sub(a.SDiv(b).Mul(b)) }

// ShiftLeft shifts a left by n >= 0 bits.
func (a Num) ShiftLeft(n int) Num {
	if a.big != nil {
		return FromBig(a.Width(), new(big.Int).Lsh(a.big, uint(n)))
	}
	return a.withBits(a.lo << uint(n))
}

// ShiftRight shifts a right by n >= 0 bits, filling with zeros.
func (a Num) ShiftRight(n int) Num {
	if a.big != nil {
		return FromBig(a.Width(), new(big.Int).Rsh(a.big, uint(n)))
	}
	return a.withBits(a.lo >> uint(n))
}

// Shl shifts left.
func (a Num) Shl(b Num) Num { return a.ShiftLeft(b.LimitedValue(a.Width())) }

// LShr shifts right, filling with zeros.
func (a Num) LShr(b Num) Num { return a.ShiftRight(b.LimitedValue(a.Width())) }

// AShr shifts right, filling with the sign.
func (a Num) AShr(b Num) Num {
	if a.IsNegative() {
		return a.Not().LShr(b).Not()
	}
	return a.LShr(b)
}

// ZExtOrTrunc zero-extends or truncates.
func (a Num) ZExtOrTrunc(width int) Num {
	if a.big != nil {
		return FromBig(width, a.big)
	}
	return Uint(width, a.lo)
}

// SExtOrTrunc sign-extends or truncates.
func (a Num) SExtOrTrunc(width int) Num {
	if a.IsNegative() {
		return a.Not().ZExtOrTrunc(width).Not()
	}
	return a.ZExtOrTrunc(width)
}

// OnesCount is the number of set bits.
func (a Num) OnesCount() int {
	n := bits.OnesCount64(a.lo)
	if a.big != nil {
		for _, word := range a.big.Bits() {
			n += bits.OnesCount(uint(word))
		}
	}
	return n
}

// LeadingZeros is the number of clear bits above the highest set one.
func (a Num) LeadingZeros() int {
	if a.big != nil {
		return a.Width() - a.big.BitLen()
	}
	return a.Width() - bits.Len64(a.lo)
}

// TrailingZeros is the number of clear bits below the lowest set one.
func (a Num) TrailingZeros() int {
	switch {
	case a.IsZero():
		return a.Width()
	case a.big != nil:
		return int(a.big.TrailingZeroBits())
	}
	return bits.TrailingZeros64(a.lo)
}
