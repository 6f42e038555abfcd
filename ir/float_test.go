package ir_test

import (
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/rulegen/rulegen/ir"
)

var allFormats = []ir.Format{ir.Micro, ir.Mini, ir.Half, ir.BFloat, ir.Single, ir.Double, ir.X87, ir.Quad}

// newExactFloat returns a big.Float with enough precision to represent any sum of products of floats exactly.
func newExactFloat() *big.Float { return new(big.Float).SetPrec(1 << 17) }

// magnitudeOrdinal returns the index of |a| among the magnitudes of its format: its bits without sign or integer bit.
func magnitudeOrdinal(a ir.Num) *big.Int {
	n := a.FAbs().Big()
	if a.Format() == ir.X87 {
		return new(big.Int).Or(new(big.Int).Lsh(new(big.Int).Rsh(n, 64), 63), new(big.Int).Mod(n, powerOfTwo(63)))
	}
	return n
}

// magnitudeAtOrdinal is the inverse of magnitudeOrdinal. Infinity maps to the next power of two, as in rounding.
func magnitudeAtOrdinal(f ir.Format, rank *big.Int) *big.Float {
	exponent, significand := new(big.Int).DivMod(rank, powerOfTwo(f.Precision()-1), new(big.Int))
	if exponent.Sign() > 0 {
		significand.Add(significand, powerOfTwo(f.Precision()-1))
	}
	x := newExactFloat().SetInt(significand)
	return x.SetMantExp(x, max(int(exponent.Int64()), 1)-(1<<(f.ExponentBits()-1)-1)-(f.Precision()-1))
}

func exactValue(a ir.Num) *big.Float {
	x := magnitudeAtOrdinal(a.Format(), magnitudeOrdinal(a))
	if a.IsNegative() {
		return x.Neg(x)
	}
	return x
}

func infinityOrdinal(f ir.Format) *big.Int {
	return new(big.Int).Lsh(big.NewInt(1<<f.ExponentBits()-1), uint(f.Precision()-1))
}

func isFinite(a ir.Num) bool { return magnitudeOrdinal(a).Cmp(infinityOrdinal(a.Format())) < 0 }

// isNearestMagnitude reports whether |got| is the correctly rounded value of a real number. compare orders that
// number against a magnitude.
func isNearestMagnitude(got ir.Num, compare func(*big.Float) int) bool {
	f, at := got.Format(), magnitudeOrdinal(got)
	for _, step := range []int{-1, 1} {
		next := new(big.Int).Add(at, big.NewInt(int64(step)))
		if next.Sign() < 0 || next.Cmp(infinityOrdinal(f)) > 0 {
			continue
		}
		middle := newExactFloat().Add(magnitudeAtOrdinal(f, at), magnitudeAtOrdinal(f, next))
		if side := compare(middle.SetMantExp(middle, -1)); side == step || side == 0 && at.Bit(0) == 1 {
			return false
		}
	}
	return !got.IsNaN() && (f != ir.X87 || got.Bit(63) == (at.BitLen() > 63))
}

func isCorrectlyRounded(got ir.Num, x *big.Float) bool {
	return isNearestMagnitude(got, newExactFloat().Abs(x).Cmp) && got.IsNegative() == x.Signbit()
}

func randomFloat(r *rand.Rand, f ir.Format) ir.Num {
	n := randomBits(r, f.Bits())
	if r.IntN(2) == 0 { // near 1, so that operands overlap
		fractionBits := f.Bits() - 1 - f.ExponentBits()
		exponent := 1<<(f.ExponentBits()-1) + r.IntN(2*f.Precision()) - f.Precision()
		n = n.ZExtOrTrunc(fractionBits).
			ZExtOrTrunc(f.Bits()).
			Or(ir.Int(f.Bits(), exponent+r.IntN(2)<<f.ExponentBits()).ShiftLeft(fractionBits))
	}
	if f == ir.X87 {
		n = n.And(ir.Uint(80, 1<<63).Not())
		if !n.ShiftRight(64).ZExtOrTrunc(15).IsZero() {
			n = n.Or(ir.Uint(80, 1<<63))
		}
	}
	return n.WithFormat(f)
}

// forEachFiniteTriple calls check on every pair of Micro floats and on random pairs of other formats, each with a
// random third operand.
func forEachFiniteTriple(t *testing.T, check func(a, b, c ir.Num) map[string]bool) {
	r := rand.New(rand.NewPCG(2, 2))
	for _, f := range allFormats {
		count := 700
		if f == ir.Micro {
			count = 1 << 12
		}
		for i := range count {
			a := randomFloat(r, f)
			b := randomFloat(r, f)
			c := randomFloat(r, f)
			if f == ir.Micro {
				a, b = ir.Int(6, i).WithFormat(f), ir.Int(6, i>>6).WithFormat(f)
			}
			if !isFinite(a) || !isFinite(b) || !isFinite(c) {
				continue
			}
			for name, ok := range check(a, b, c) {
				if !ok {
					t.Fatalf("%s %s is wrong for %#x, %#x, %#x", f, name, a.Big(), b.Big(), c.Big())
				}
			}
		}
	}
}

func TestFloatArithmeticRoundsOnce(t *testing.T) {
	forEachFiniteTriple(t, func(a, b, c ir.Num) map[string]bool {
		x := exactValue(a)
		y := exactValue(b)
		z := exactValue(c)
		size, divisor := exactValue(a.FAbs()), exactValue(b.FAbs())
		results := map[string]bool{
			"FAdd": isCorrectlyRounded(a.FAdd(b), newExactFloat().Add(x, y)),
			"FSub": isCorrectlyRounded(a.FSub(b), newExactFloat().Sub(x, y)),
			"FMul": isCorrectlyRounded(a.FMul(b), newExactFloat().Mul(x, y)),
			"FMA":  isCorrectlyRounded(a.FMA(b, c), newExactFloat().Add(newExactFloat().Mul(x, y), z)),
			"Sqrt": isNearestMagnitude(
				a.FAbs().Sqrt(),
				func(m *big.Float) int { return size.Cmp(newExactFloat().Mul(m, m)) },
			),
			"FCompare": ir.FCompare(ir.Less.Num(), a, b) == (x.Cmp(y) < 0) &&
				ir.FCompare(ir.Equal.Num(), a, b) == (x.Cmp(y) == 0) &&
				ir.FCompare(ir.Greater.Num(), a, b) == (x.Cmp(y) > 0) &&
				!ir.FCompare(ir.Unordered.Num(), a, b),
		}
		if y.Sign() != 0 {
			q := a.FDiv(b)
			results["FDiv"] = q.IsNegative() == (a.IsNegative() != b.IsNegative()) &&
				isNearestMagnitude(q, func(m *big.Float) int { return size.Cmp(newExactFloat().Mul(m, divisor)) })
			n, _ := newExactFloat().SetMantExp(size, 1<<15).Int(nil)
			d, _ := newExactFloat().SetMantExp(divisor, 1<<15).Int(nil)
			rest := newExactFloat().SetMantExp(newExactFloat().SetInt(n.Mod(n, d)), -1<<15)
			results["FRem"] = exactValue(a.FRem(b).FAbs()).Cmp(rest) == 0 && a.FRem(b).IsNegative() == a.IsNegative()
		}
		return results
	})
}

func TestFloatConversions(t *testing.T) {
	forEachFiniteTriple(t, func(a, b, _ ir.Num) map[string]bool {
		x, n := exactValue(a), b.WithFormat(ir.NotFloat)
		integral, _ := x.Int(nil)
		results := map[string]bool{"Float64": isCorrectlyRounded(ir.FloatOf(ir.Double, a.Float64()), x)}
		for _, to := range allFormats {
			results["Convert to "+to.String()] = isCorrectlyRounded(a.Convert(to), x)
			results["SignedToFloat "+to.String()] = isCorrectlyRounded(
				n.SignedToFloat(to),
				newExactFloat().SetInt(n.SignedBig()),
			)
			results["UnsignedToFloat "+to.String()] = isCorrectlyRounded(
				n.UnsignedToFloat(to),
				newExactFloat().SetInt(n.Big()),
			)
		}
		for _, w := range []int{1, 3, 32, 64, 65} {
			wrapped := ir.FromBig(w, integral)
			results[fmt.Sprint("ToInt ", w)] = a.ToInt(w).Eq(wrapped) &&
				a.FitsSigned(
					w,
				) == (wrapped.SignedBig().Cmp(integral) == 0) && a.FitsUnsigned(w) == (wrapped.Big().Cmp(integral) == 0)
		}
		return results
	})
}

func TestFloatsRoundToIntegralValues(t *testing.T) {
	forEachFiniteTriple(t, func(a, _, _ ir.Num) map[string]bool {
		size := exactValue(a.FAbs())
		integral, _ := size.Int(nil)
		rest := newExactFloat().Sub(size, newExactFloat().SetInt(integral))
		side := rest.Cmp(big.NewFloat(0.5))
		is := func(got ir.Num, away bool) bool {
			expected := newExactFloat().SetInt(new(big.Int).Add(integral, ir.Bool(away).Big()))
			return exactValue(got.FAbs()).Cmp(expected) == 0 && got.IsNegative() == a.IsNegative()
		}
		return map[string]bool{
			"FTrunc":    is(a.FTrunc(), false),
			"Floor":     is(a.Floor(), rest.Sign() > 0 && a.IsNegative()),
			"Ceil":      is(a.Ceil(), rest.Sign() > 0 && !a.IsNegative()),
			"Round":     is(a.Round(), side >= 0),
			"RoundEven": is(a.RoundEven(), side > 0 || side == 0 && integral.Bit(0) == 1),
		}
	})
}

func TestFMAKeepsATinyAddend(t *testing.T) {
	// The product lies halfway between two floats, and the addend is too small to show in a float64 sum.
	a, tiny := ir.FloatOf(ir.Single, 1+0x1p-12), ir.FloatOf(ir.Single, 0x1p-100)
	if up, down := a.FMA(a, tiny).
		Float64(),
		a.FMA(a, tiny.FNeg()).
			Float64(); up != 1+0x1p-11+0x1p-23 ||
		down != 1+0x1p-11 {
		t.Errorf("got %x and %x", up, down)
	}
}

func TestSpecialFloats(t *testing.T) {
	for _, f := range allFormats {
		zero := ir.FloatOf(f, 0)
		one := ir.FloatOf(f, 1)
		inf := ir.FloatOf(f, math.Inf(1))
		withBit := func(n ir.Num, i int) ir.Num { return n.Or(ir.Uint(f.Bits(), 1).ShiftLeft(i)).WithFormat(f) }
		nan := withBit(inf, f.Precision()-2)
		signaling := withBit(inf, 0).FNeg()
		least := withBit(zero, 0)
		quieted := withBit(signaling, f.Precision()-2)
		for i, c := range [][2]ir.Num{
			{inf.FSub(inf), nan},
			{inf.FMul(zero), nan},
			{zero.FDiv(zero), nan},
			{inf.FDiv(inf), nan},
			{one.FRem(zero), nan},
			{inf.FRem(one), nan}, {one.FNeg().Sqrt(), nan}, {inf.FMA(one, inf.FNeg()), nan}, {zero.FMA(inf, one), nan},
			{one.FAdd(signaling), quieted},
			{signaling.FMul(nan), quieted},
			{nan.FDiv(signaling), nan},
			{zero.FMA(inf, signaling), quieted},
			{signaling.Sqrt(), quieted}, {signaling.Floor(), quieted}, {signaling.Convert(ir.Quad).Convert(f), quieted},
			{signaling.FAbs().CopySign(one.FNeg()), signaling},
			{one.FDiv(zero.FNeg()), inf.FNeg()},
			{one.FNeg().FDiv(inf), zero.FNeg()},
			{one.FRem(inf), one},
			{inf.FAdd(one), inf},
			{inf.Sqrt(), inf},
			{zero.FNeg().Sqrt(), zero.FNeg()},
			{inf.FNeg().Ceil(), inf.FNeg()},
			{one.FMA(one, inf), inf},
			{zero.MinNum(zero.FNeg()), zero.FNeg()}, {zero.FNeg().Minimum(zero), zero.FNeg()},
			{zero.FNeg().MaxNum(zero), zero},
			{zero.Maximum(zero.FNeg()), zero},
			{one.Maximum(inf), inf},
			{one.MinNum(least), least},
			{nan.MinNum(one), one},
			{one.MaxNum(nan), one},
			{one.MinNum(signaling), quieted},
			{nan.MaxNum(signaling), nan},
			{one.Minimum(nan), nan},
			{inf.Convert(ir.Quad).Convert(f), inf},
			{inf.ToInt(8), ir.Int(8, 0)},
			{nan.ToInt(8), ir.Int(8, 0)},
		} {
			if !c[0].Eq(c[1]) || c[0].Format() != c[1].Format() {
				t.Errorf("%s case %d: got %#x, expected %#x", f, i, c[0].Big(), c[1].Big())
			}
		}
		for i, n := range []ir.Num{
			signaling, nan, inf.FNeg(), one.FNeg(), least.FNeg(), zero.FNeg(), zero, least, one, inf,
		} {
			if !n.Class().Is(1<<i) || n.IsNaN() != (i < 2) || ir.FCompare(ir.Unordered.Num(), one, n) != (i < 2) ||
				n.FitsSigned(200) != (i > 2 && i < 9) {
				t.Errorf("%s %#x has class %s, expected bit %d", f, n.Big(), n.Class(), i)
			}
		}
	}
}

func TestX87UnnormalIsNaN(t *testing.T) {
	if n := ir.Uint(80, 0x3fff).ShiftLeft(64).WithFormat(ir.X87); !n.IsNaN() || !n.FAdd(n).Class().Is(ir.QuietNaN) {
		t.Errorf("the class is %s", n.Class())
	}
}

func BenchmarkSmallFloats(b *testing.B) {
	for i := 0; b.Loop(); i++ {
		ir.Int(8, i).WithFormat(ir.Mini).FMul(ir.Int(8, i>>8).WithFormat(ir.Mini))
	}
}
