package expr

import (
	"math"
	"slices"

	"github.com/rulegen/rulegen/ir"
)

// MaxSmallBits is the width of the widest small sort. Its values are bytes, and its operators are tables.
const MaxSmallBits = 8

// smallSortCount counts the indices that getSmallIndex returns.
const smallSortCount = 2 * (MaxSmallBits + 1)

func (s Sort) getSmallIndex() int {
	if s.IsFloat() {
		return MaxSmallBits + 1 + s.Bits
	}
	return s.Bits
}

// Table has the result of an operator for the operands a and b at index a<<8 | b.
type Table [1 << 16]uint8

// Get returns the result for the operands a and b.
func (t *Table) Get(a, b uint8) uint8 { return t[uint16(a)<<8|uint16(b)] }

// GetTable returns the table of o for the small sorts of its operands and its result.
func (o *Operator) GetTable(operand, result Sort) *Table {
	slot := &o.tables[operand.getSmallIndex()][result.getSmallIndex()]
	if table := slot.Load(); table != nil {
		return table
	}
	table := new(Table)
	for a := range uint64(1) << operand.Bits {
		left := operand.NewNum(a)
		for b := range uint64(1) << operand.Bits {
			table[a<<8|b] = uint8(o.Eval(left, operand.NewNum(b), result).Uint64())
		}
	}
	slot.Store(table)
	return table
}

// MaxSymbols is the capacity of a [Point].
const MaxSymbols = 8

// Point assigns a value of a small sort to each symbol.
type Point [MaxSymbols]uint8

// Compile returns a function that evaluates t at the small sorts.
func (t *Term) Compile(sorts []Sort) func(*Point) uint8 {
	if t.Kind == Symbol {
		return func(point *Point) uint8 { return point[t.Index] }
	}
	if !t.HasSymbol {
		value := uint8(t.Eval(sorts, nil).Uint64())
		return func(*Point) uint8 { return value }
	}
	table := t.Operator.GetTable(sorts[t.Args[0].Class], sorts[t.Class])
	left := t.Args[0].Compile(sorts)
	if len(t.Args) == 1 {
		return func(point *Point) uint8 { return table.Get(left(point), 0) }
	}
	right := t.Args[1].Compile(sorts)
	return func(point *Point) uint8 { return table.Get(left(point), right(point)) }
}

// Segment is a list of points that share their sorts.
type Segment struct {
	Sorts  []Sort
	Points []Point
}

// Dataset is a list of segments. A column has one value for each of their points, in order.
type Dataset []Segment

// Len returns the number of points.
func (d Dataset) Len() (count int) {
	for _, segment := range d {
		count += len(segment.Points)
	}
	return count
}

// ApplyToColumns sets out to operator applied to the columns a and b. For a unary operator, b is a.
func (d Dataset) ApplyToColumns(operator *Operator, operand, result Class, out, a, b []uint8) {
	start := 0
	for _, segment := range d {
		table := operator.GetTable(segment.Sorts[operand], segment.Sorts[result])
		end := start + len(segment.Points)
		left := a[start:end]
		right := b[start:end]
		results := out[start:end]
		for i := range results {
			results[i] = table.Get(left[i], right[i])
		}
		start = end
	}
}

// EvalColumn returns the column of t. cache, if it is not nil, holds the columns of the subterms of t.
func (d Dataset) EvalColumn(t *Term, cache map[*Term][]uint8) []uint8 {
	column := make([]uint8, 0, d.Len())
	if t.Kind == Application && t.HasSymbol {
		column = column[:cap(column)]
		left := d.EvalCachedColumn(t.Args[0], cache)
		right := left
		if len(t.Args) > 1 {
			right = d.EvalCachedColumn(t.Args[1], cache)
		}
		d.ApplyToColumns(t.Operator, t.Args[0].Class, t.Class, column, left, right)
		return column
	}
	for _, segment := range d {
		if !t.HasSymbol {
			value := uint8(t.Eval(segment.Sorts, nil).Uint64())
			column = append(column, slices.Repeat([]uint8{value}, len(segment.Points))...)
			continue
		}
		for i := range segment.Points {
			column = append(column, segment.Points[i][t.Index])
		}
	}
	return column
}

// EvalCachedColumn is like [Dataset.EvalColumn], but also looks up and stores t itself in cache.
func (d Dataset) EvalCachedColumn(t *Term, cache map[*Term][]uint8) []uint8 {
	column, isCached := cache[t]
	if !isCached {
		column = d.EvalColumn(t, cache)
		if cache != nil {
			cache[t] = column
		}
	}
	return column
}

// ListSpecialTerms returns the constants of class that mean the same at every width or format, simplest first.
func ListSpecialTerms(class Class, sort Sort) []*Term {
	if sort.IsFloat() {
		return []*Term{newFloat(class, 0), newFloat(class, 1), newFloat(class, -1), newFloat(class, math.Inf(1)),
			newFloat(class, math.Inf(-1)), newFloat(class, math.Copysign(0, -1))}
	}
	width := NewWidth(class, class)
	return []*Term{
		NewInt(class, 0), NewInt(class, 1), NewInt(class, -1), ApplyAs(class, SignMin), ApplyAs(class, SignMax),
		width, Apply(Sub, width, NewInt(class, 1)),
	}
}

func newFloat(class Class, value float64) *Term {
	return NewLiteral(class, ir.FloatOf(ir.Double, value))
}

// IsRepresentable reports whether every operator in t has tables, and every literal fits the small sorts.
func (t *Term) IsRepresentable(sorts []Sort) bool {
	return !t.Contains(func(sub *Term) bool {
		if sub.Kind != Literal {
			return sub.Kind == Application && sub.Operator.Eval == nil
		}
		value, width := sub.Eval(sorts, nil), sub.Value.Width()
		if sorts[sub.Class].IsFloat() {
			return !value.Convert(sub.Value.Format()).Eq(sub.Value)
		}
		return !value.SExtOrTrunc(width).Eq(sub.Value) && !value.ZExtOrTrunc(width).Eq(sub.Value)
	})
}
