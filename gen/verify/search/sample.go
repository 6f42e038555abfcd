package search

import (
	"math"
	"math/big"

	"github.com/rulegen/rulegen/gen/verify/term"
	"github.com/rulegen/rulegen/ir"
)

// Random is a seeded splitmix64 generator. It is inlined here because sampling is much of the cost of a trial.
type Random uint64

// Uint64 returns 64 random bits.
func (r *Random) Uint64() uint64 {
	*r += 0x9e3779b97f4a7c15
	z := uint64(*r)
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return z ^ z>>31
}

// IntN returns a uniform integer in [0, n).
func (r *Random) IntN(n int) int { return int(r.Uint64() >> 32 * uint64(n) >> 32) }

// OneIn returns true with probability 1/n.
func (r *Random) OneIn(n int) bool { return r.IntN(n) == 0 }

// Bits returns a uniform integer of the given width.
func (r *Random) Bits(width int) ir.Num {
	if width <= 64 {
		return ir.Uint(width, r.Uint64())
	}
	n := new(big.Int)
	for range (width + 63) / 64 {
		n.Lsh(n, 64).Or(n, new(big.Int).SetUint64(r.Uint64()))
	}
	return ir.FromBig(width, n)
}

// SampleValue returns a number of the fixed sort s, biased toward boundary values.
func (r *Random) SampleValue(s term.Sort) ir.Num {
	switch {
	case s.IsFloat():
		return canonicalizeX87(r.sampleFloat(s.Format))
	case s.Bits <= 4:
		return r.Bits(s.Bits)
	}
	w := s.Bits
	var n ir.Num
	switch r.IntN(13) {
	case 12:
		n = r.sampleSparse(w)
	case 0:
		return ir.Int(w, r.IntN(3)-1)
	case 1:
		return ir.SignBit(w).Add(ir.Int(w, r.IntN(4)-2))
	case 2, 3:
		return ir.Int(w, r.IntN(w+1))
	case 4:
		return ir.Int(w, w>>r.IntN(2)-r.IntN(2))
	case 5:
		n = ir.Int(w, r.IntN(9))
	case 6:
		n = ir.Uint(w, 1).ShiftLeft(r.IntN(w))
	case 7:
		n = ir.LowBits(w, r.IntN(w))
	case 8:
		n = ir.LowBits(w, r.IntN(w)).ShiftLeft(r.IntN(w))
	case 9:
		n = r.Bits(w).ShiftRight(r.IntN(w))
	case 10:
		n = r.Bits(w).ShiftRight(r.IntN(w)).ShiftLeft(r.IntN(w))
	default:
		return r.Bits(w)
	}
	switch r.IntN(8) {
	case 0:
		return n.Neg()
	case 1:
		return n.Not()
	}
	return n
}

// canonicalizeX87 sets the explicit integer bit of an x86_fp80 to match its exponent. Other formats are unchanged.
func canonicalizeX87(n ir.Num) ir.Num {
	const integerBit = 63
	if n.Format() != ir.X87 || n.Bit(integerBit) != n.FAbs().ShiftRight(integerBit+1).IsZero() {
		return n
	}
	return n.Xor(ir.Uint(n.Width(), 1<<integerBit)).WithFormat(ir.X87)
}

func (r *Random) sampleFloat(f ir.Format) ir.Num {
	var n ir.Num
	switch r.IntN(10) {
	case 8, 9:
		n = r.withSparseFraction(ir.FloatOf(f, 1))
	case 0, 1:
		return r.sampleFloatOfClass(f, r.IntN(ir.ClassBits))
	case 2:
		n = ir.FloatOf(f, float64(r.IntN(5))/2)
	case 3:
		n = ir.FloatOf(f, float64(r.IntN(64))/float64(int(1)<<r.IntN(3)))
	case 4:
		n = r.sampleNeighbor(ir.FloatOf(f, math.Ldexp(1, r.IntN(2*f.Precision()+20)-f.Precision())))
	case 5:
		// A power of two of any magnitude, or a class boundary.
		n = r.sampleNeighbor(r.Bits(f.Bits()).And(term.Infinity(f)).WithFormat(f))
	case 6:
		n = ir.FloatOf(f, math.Ldexp(float64(r.Uint64()>>11), r.IntN(8)-55))
	default:
		return r.Bits(f.Bits()).WithFormat(f)
	}
	if r.OneIn(2) {
		return n.FNeg()
	}
	return n
}

// sampleSparse returns an integer with two or three bits set. Two of them are often as far apart as the precision of a
// float format, which puts the number near a tie, where double rounding shows.
func (r *Random) sampleSparse(width int) ir.Num {
	formats := [...]ir.Format{ir.BFloat, ir.Half, ir.Single, ir.Single, ir.Double, ir.X87}
	top := ir.SignBit(width).ShiftRight(r.IntN(1 + r.IntN(width)))
	distance := formats[r.IntN(len(formats))].Precision()
	if distance >= width || r.OneIn(4) {
		distance = r.IntN(width)
	}
	return top.Or(top.ShiftRight(distance)).Or(ir.Uint(width, 1).ShiftLeft(r.IntN(1 + r.IntN(width))))
}

// withSparseFraction returns the float n with only one or two bits of its fraction set.
func (r *Random) withSparseFraction(n ir.Num) ir.Num {
	fractionBits, one := n.Format().Precision()-1, ir.Uint(n.Width(), 1)
	fraction := one.ShiftLeft(r.IntN(fractionBits))
	if r.OneIn(2) {
		fraction = fraction.Or(one.ShiftLeft(r.IntN(fractionBits)))
	}
	return n.ShiftRight(fractionBits).ShiftLeft(fractionBits).Or(fraction).WithFormat(n.Format())
}

// sampleRelatedFloat returns n, its negation, a neighbor, or about half a unit in its last place.
func (r *Random) sampleRelatedFloat(n ir.Num) ir.Num {
	switch r.IntN(4) {
	case 0:
		return n
	case 1:
		return n.FNeg()
	case 2:
		return r.sampleNeighbor(n)
	}
	format := n.Format()
	return r.withSparseFraction(n.FMul(ir.FloatOf(format, math.Ldexp(1, -format.Precision()))))
}

// sampleNeighbor returns n, or n with 1 added to or subtracted from its bits.
func (r *Random) sampleNeighbor(n ir.Num) ir.Num {
	return canonicalizeX87(n.Add(ir.Int(n.Width(), [...]int{-1, 0, 0, 1}[r.IntN(4)])).WithFormat(n.Format()))
}

// sampleFloatOfClass returns a float of format f whose [ir.Num.Class] is 1 << class.
func (r *Random) sampleFloatOfClass(f ir.Format, class int) ir.Num {
	w, infinity := f.Bits(), term.Infinity(f)
	one := ir.Uint(w, 1)
	payload := r.Bits(w).And(ir.LowBits(w, f.Precision()-2))
	n := ir.Uint(w, 0)
	switch 1 << class {
	case ir.SignalingNaN:
		n = infinity.Or(payload).Or(one)
	case ir.QuietNaN:
		n = term.DefaultNaN(f)
		if r.OneIn(2) {
			n = n.Or(payload)
		}
	case ir.NegInf, ir.PosInf:
		n = infinity
	case ir.NegNormal, ir.PosNormal:
		minNormal := one.ShiftLeft(w - 1 - f.ExponentBits())
		maxNormal := infinity.Sub(minNormal).Or(minNormal.Sub(one))
		n = [...]ir.Num{maxNormal, minNormal, ir.FloatOf(f, 1), ir.FloatOf(f, 3)}[r.IntN(4)]
	case ir.NegSubnormal, ir.PosSubnormal:
		n = [...]ir.Num{one, payload.Or(one), ir.LowBits(w, f.Precision()-1)}[r.IntN(3)]
	}
	n = canonicalizeX87(n.WithFormat(f))
	if 1<<class <= ir.NegZero && (1<<class >= ir.NegInf || r.OneIn(2)) {
		return n.FNeg()
	}
	return n
}

// sampleRelated returns n, or the result of a simple operation on n.
func (r *Random) sampleRelated(n ir.Num) ir.Num {
	w := n.Width()
	if n.Format() != ir.NotFloat {
		return r.sampleRelatedFloat(n)
	}
	switch r.IntN(12) {
	case 0:
		return n.Not()
	case 1:
		return n.Neg()
	case 2:
		return n.Add(ir.Int(w, 1))
	case 3:
		return n.Sub(ir.Int(w, 1))
	case 4:
		return n.Xor(ir.Uint(w, 1).ShiftLeft(r.IntN(w)))
	case 5:
		return n.Xor(ir.SignBit(w))
	case 6:
		return n.ShiftLeft(r.IntN(w))
	case 7:
		return n.ShiftRight(r.IntN(w))
	case 8:
		return ir.Int(w, w).Sub(n)
	case 9:
		return n.Mul(ir.Int(w, r.IntN(7)-2))
	}
	return n
}
