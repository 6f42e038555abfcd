package reals

import (
	"math"
	"testing"

	"github.com/rulegen/rulegen/gen/verify/search"
	"github.com/rulegen/rulegen/gen/verify/term"
	"github.com/rulegen/rulegen/ir"
)

// One IEEE operation is the exact operation followed by one rounding, for special values too.
func TestOneExactOperationRoundsToTheIEEEResult(t *testing.T) {
	var random search.Random
	for _, format := range []ir.Format{ir.Half, ir.BFloat, ir.Single} {
		s := term.Float(format)
		for _, op := range []term.Op{
			term.FAdd, term.FSub, term.FMul, term.FDiv, term.Sqrt, term.FNeg, term.FAbs, term.FLess, term.FEqual,
		} {
			for range 300 {
				x, y := random.SampleValue(s), random.SampleValue(s)
				exact, _ := evalExactly(op, format, value{bits: x}, value{bits: y}, value{})
				resultSort := s
				if op == term.FLess || op == term.FEqual {
					resultSort = term.Bool()
				}
				actual, expected := exact.toBits(format), op.Eval(resultSort, x, y, ir.Num{})
				if !actual.Eq(expected) && (!resultSort.IsFloat() || !actual.IsNaN() || !expected.IsNaN()) {
					t.Fatalf("%s of %v and %v is %v, expected %v", op, x, y, actual, expected)
				}
			}
		}
	}
}

func TestEveryFiniteFloatConvertsToRationalAndBack(t *testing.T) {
	var random search.Random
	for _, format := range []ir.Format{ir.Half, ir.Double, ir.X87, ir.Quad} {
		for range 300 {
			x := value{bits: random.SampleValue(term.Float(format))}
			if !x.isSpecial() && !(value{rational: x.toRational()}).toBits(format).Eq(x.bits) {
				t.Fatalf("%v does not survive conversion", x.bits)
			}
		}
	}
}

func TestCancellationIsExactUnlessTheSumIsRounded(t *testing.T) {
	var b term.Builder
	x, y := b.Var(term.Float(ir.Double)), b.Var(term.Float(ir.Double))
	sum := b.Apply(term.FAdd, x, y)
	cancels := b.Eq(b.Apply(term.FSub, sum, y), x)
	for _, c := range []struct {
		y                   float64
		isRounded, expected bool
	}{{1e300, false, true}, {1e300, true, false}, {math.Inf(1), false, false}} {
		e := Evaluator{IsRounded: map[*term.Term]bool{sum: c.isRounded}}
		if e.CanHold(
			cancels,
			term.Model{x: ir.FloatOf(ir.Double, 1e-300), y: ir.FloatOf(ir.Double, c.y)},
		) != c.expected {
			t.Errorf("wrong result for %+v", c)
		}
	}
}
