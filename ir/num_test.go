package ir_test

import (
	"math/big"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/rulegen/rulegen/ir"
)

// randomBits returns a random integer that is biased toward long runs of equal bits, which exercise carries.
func randomBits(r *rand.Rand, width int) ir.Num {
	n := new(big.Int)
	flips := []int{2, 2, 16, 200}[r.IntN(4)]
	for i, bit := 0, r.UintN(2); i < width; i++ {
		if r.IntN(flips) == 0 {
			bit ^= 1
		}
		n.SetBit(n, i, bit)
	}
	if r.IntN(4) == 0 {
		n.SetBit(n, width-1, n.Bit(width-1)^1)
	}
	return ir.FromBig(width, n)
}

// forEachPair calls check on all pairs of a few small widths, and on random pairs of larger ones.
func forEachPair(check func(a, b ir.Num)) {
	for width := 1; width <= 4; width++ {
		for i := range 1 << (2 * width) {
			check(ir.Int(width, i), ir.Int(width, i>>width))
		}
	}
	r := rand.New(rand.NewPCG(1, 1))
	for _, width := range []int{8, 31, 32, 63, 64, 65, 128, 200} {
		for range 300 {
			check(randomBits(r, width), randomBits(r, width))
			check(randomBits(r, width), ir.Int(width, r.IntN(width+2)))
		}
	}
}

func powerOfTwo(n int) *big.Int { return new(big.Int).Lsh(big.NewInt(1), uint(n)) }

func clampToRange(x, least, past *big.Int) *big.Int {
	switch {
	case x.Cmp(least) < 0:
		return least
	case x.Cmp(past) >= 0:
		return new(big.Int).Sub(past, big.NewInt(1))
	}
	return x
}

func TestNumAgreesWithUnboundedIntegers(t *testing.T) {
	forEachPair(func(a, b ir.Num) {
		w, z := a.Width(), func() *big.Int { return new(big.Int) }
		signedOf := func(n ir.Num) *big.Int {
			return z().Sub(n.Big(), z().Lsh(big.NewInt(int64(n.Big().Bit(w-1))), uint(w)))
		}
		x := a.Big()
		y := b.Big()
		sx := signedOf(a)
		sy := signedOf(b)
		unsigned := func(n *big.Int) *big.Int { return clampToRange(n, z(), powerOfTwo(w)) }
		signed := func(n *big.Int) *big.Int { return clampToRange(n, z().Neg(powerOfTwo(w-1)), powerOfTwo(w-1)) }
		is := func(name string, got ir.Num, expected *big.Int) {
			expected = z().Mod(expected, powerOfTwo(got.Width()))
			if got.Big().Cmp(expected) != 0 {
				t.Fatalf("i%d %s(%s, %s) = %s, expected %s", w, name, a, b, got.Big(), expected)
			}
		}
		checkBool := func(name string, got, expected bool) { is(name, ir.Bool(got), ir.Bool(expected).Big()) }
		overflows := func(name string, got bool, fit func(*big.Int) *big.Int, n *big.Int) {
			checkBool(name, got, fit(n).Cmp(n) != 0)
		}

		is("Add", a.Add(b), z().Add(x, y))
		is("Sub", a.Sub(b), z().Sub(x, y))
		is("Mul", a.Mul(b), z().Mul(x, y))
		is("And", a.And(b), z().And(x, y))
		is("Or", a.Or(b), z().Or(x, y))
		is("Xor", a.Xor(b), z().Xor(x, y))
		is("Not", a.Not(), z().Not(x))
		is("Abs", a.Abs(), z().Abs(sx))
		if b.IsZero() {
			is("UDiv", a.UDiv(b), big.NewInt(-1))
			is("SDiv", a.SDiv(b), big.NewInt(int64(2*x.Bit(w-1))-1))
			is("URem", a.URem(b), x)
			is("SRem", a.SRem(b), x)
		} else {
			is("UDiv", a.UDiv(b), z().Quo(x, y))
			is("SDiv", a.SDiv(b), z().Quo(sx, sy))
			is("URem", a.URem(b), z().Rem(x, y))
			is("SRem", a.SRem(b), z().Rem(sx, sy))
		}
		by := uint(clampToRange(y, z(), big.NewInt(int64(w+1))).Uint64())
		is("Shl", a.Shl(b), z().Lsh(x, by))
		is("LShr", a.LShr(b), z().Rsh(x, by))
		is("AShr", a.AShr(b), z().Rsh(sx, by))
		rotation, pair := uint(z().Mod(y, big.NewInt(int64(w))).Uint64()), z().Or(z().Lsh(x, uint(w)), a.Not().Big())
		is("FunnelLeft", a.FunnelLeft(a.Not(), b), z().Rsh(pair, uint(w)-rotation))
		is("FunnelRight", a.FunnelRight(a.Not(), b), z().Rsh(pair, rotation))
		is("UAddSat", a.UAddSat(b), unsigned(z().Add(x, y)))
		is("USubSat", a.USubSat(b), unsigned(z().Sub(x, y)))
		is("SAddSat", a.SAddSat(b), signed(z().Add(sx, sy)))
		is("SSubSat", a.SSubSat(b), signed(z().Sub(sx, sy)))
		is("UMin+UMax", a.UMin(b).Sub(a.UMax(b)), z().Neg(z().Abs(z().Sub(x, y))))
		is("SMin+SMax", a.SMin(b).Sub(a.SMax(b)), z().Neg(z().Abs(z().Sub(sx, sy))))
		overflows("UAddOverflows", a.UAddOverflows(b), unsigned, z().Add(x, y))
		overflows("SAddOverflows", a.SAddOverflows(b), signed, z().Add(sx, sy))
		overflows("SSubOverflows", a.SSubOverflows(b), signed, z().Sub(sx, sy))
		overflows("UMulOverflows", a.UMulOverflows(b), unsigned, z().Mul(x, y))
		overflows("SMulOverflows", a.SMulOverflows(b), signed, z().Mul(sx, sy))
		for p, expected := range map[ir.Pred]bool{
			ir.EQ:  x.Cmp(y) == 0,
			ir.ULT: x.Cmp(y) < 0,
			ir.ULE: x.Cmp(y) <= 0,
			ir.SLT: sx.Cmp(sy) < 0,
			ir.SLE: sx.Cmp(sy) <= 0,
		} {
			checkBool(ir.IntPredNames[p], ir.Compare(p.Num(), a, b), expected)
			checkBool("swapped "+ir.IntPredNames[p], ir.Compare(p.Swap().Num(), b, a), expected)
			checkBool("inverse "+ir.IntPredNames[p], ir.Compare(p.Inverse().Num(), a, b), !expected)
		}
		for _, to := range []int{1, 7, 64, 65, 130} {
			is("ZExtOrTrunc", a.ZExtOrTrunc(to), x)
			is("SExtOrTrunc", a.SExtOrTrunc(to), sx)
		}
		is("Int64", ir.Int(64, int(a.Int64())), sx)
		checkBool("String", a.String() == sx.String(), true)
	})
}

func TestNumCountsAndReordersBits(t *testing.T) {
	digits := func(n ir.Num) string { return new(big.Int).Add(n.Big(), powerOfTwo(n.Width())).Text(2)[1:] }
	reversed := func(text string, step int) string {
		parts := slices.Collect(slices.Chunk([]byte(text), step))
		slices.Reverse(parts)
		return string(slices.Concat(parts...))
	}
	forEachPair(func(a, _ ir.Num) {
		text, w := digits(a), a.Width()
		if !a.PopCount().Is(strings.Count(text, "1")) || !a.Clz().Is(w-len(strings.TrimLeft(text, "0"))) ||
			!a.Ctz().Is(w-len(strings.TrimRight(text, "0"))) {
			t.Fatalf("%s has counts %s, %s, %s", text, a.PopCount(), a.Clz(), a.Ctz())
		}
		if digits(a.BitReverse()) != reversed(text, 1) || w%8 == 0 && digits(a.ByteSwap()) != reversed(text, 8) {
			t.Fatalf("%s reverses to %s and swaps to %s", text, digits(a.BitReverse()), digits(a.ByteSwap()))
		}
	})
}

func TestNarrowNumsDoNotAllocate(t *testing.T) {
	a, x := ir.Int(64, -7), ir.FloatOf(ir.Half, 1.5)
	allocs := testing.AllocsPerRun(10, func() {
		a = a.Mul(a).SDiv(a).AShr(a).FunnelLeft(a, a).SAddSat(a).BitReverse()
		x = x.FAdd(x).FMA(x, x).FDiv(x).Sqrt().MinNum(x).Floor().ToInt(8).SignedToFloat(ir.Half)
	})
	if allocs != 0 {
		t.Errorf("%v allocations", allocs)
	}
}
