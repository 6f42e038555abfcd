package term

import (
	"fmt"

	"github.com/rulegen/rulegen/ir"
)

// MaxParametricWidth is the largest width of a parametric sort.
const MaxParametricWidth = 64

// Sort is the type of a term: an integer of fixed or parametric width, or a float.
type Sort struct {
	// Bits is the width of a fixed sort, and [MaxParametricWidth] for a parametric sort.
	Bits   int
	Format ir.Format
	// Width is the term that gives the width of a parametric sort, and nil for a fixed sort.
	Width *Term
}

// Int returns the sort of integers with the given number of bits.
func Int(bits int) Sort { return Sort{Bits: bits} }

// Float returns the sort of floats in format.
func Float(format ir.Format) Sort { return Sort{Bits: format.Bits(), Format: format} }

// Bool returns the sort of Booleans, which are 1-bit integers.
func Bool() Sort { return Int(1) }

// WidthSort returns the sort of [Sort.Width].
func WidthSort() Sort { return Int(8) }

// SortOf returns the fixed sort of n.
func SortOf(n ir.Num) Sort { return Sort{Bits: n.Width(), Format: n.Format()} }

// IsFloat reports whether s is a floating-point sort.
func (s Sort) IsFloat() bool { return s.Format != ir.NotFloat }

// IsParametric reports whether the width of s is a term.
func (s Sort) IsParametric() bool { return s.Width != nil }

// Num returns the number of the fixed sort s whose bits are those of v, sign-extended.
func (s Sort) Num(v int) ir.Num { return ir.Int(s.Bits, v).WithFormat(s.Format) }

// String formats s for diagnostics.
func (s Sort) String() string {
	switch {
	case s.IsParametric():
		return fmt.Sprintf("i(t%d)", s.Width.ID)
	case s.IsFloat():
		return fmt.Sprintf("f%dp%d", s.Bits, s.Format.Precision())
	}
	return fmt.Sprintf("i%d", s.Bits)
}

// intOfWidth returns the fixed sort for a value of [Sort.Width]. It clamps width so that evaluation is total.
func intOfWidth(width ir.Num) Sort { return Int(max(1, width.LimitedValue(MaxParametricWidth))) }

// ParametricInt returns the sort of integers whose width is the value of width, a term of [WidthSort]. Every integer
// operation has its usual semantics at that width. A constant width gives a fixed sort.
//
// A model is valid only if it satisfies [Builder.WidthInRange] for every width.
func (b *Builder) ParametricInt(width *Term) Sort {
	if width.Sort != WidthSort() {
		panic(fmt.Sprintf("term: width of sort %v", width.Sort))
	}
	if width.IsConst() {
		return intOfWidth(width.Num)
	}
	if !width.isInWidth {
		for _, t := range Subterms(width) {
			t.isInWidth = true
		}
	}
	return Sort{Bits: MaxParametricWidth, Width: width}
}

// WidthInRange returns the condition 1 <= width <= [MaxParametricWidth].
func (b *Builder) WidthInRange(width *Term) *Term {
	return b.And(b.Not(b.EqInt(width, 0)), b.Apply(ULT, width, b.Int(width.Sort, MaxParametricWidth+1)))
}

// WidthOf returns the width of s as an integer of sort result.
func (b *Builder) WidthOf(s, result Sort) *Term {
	if s.IsParametric() {
		return b.ZExtOrTruncTo(s.Width, result)
	}
	return b.Int(result, s.Bits)
}

// Widths returns the distinct width terms of the parametric sorts in terms, in order of first occurrence.
func Widths(terms []*Term) (widths []*Term) {
	seen := map[*Term]bool{}
	for _, t := range terms {
		if t.IsParametric() && !seen[t.Width] {
			seen[t.Width] = true
			widths = append(widths, t.Width)
		}
	}
	return widths
}
