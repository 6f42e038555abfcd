package match

import (
	"slices"

	"github.com/rulegen/rulegen/ir"
)

// maxLoopIterations limits a loop in a rule. A case that needs more iterations declines.
const maxLoopIterations = 1 << 20

// scratch is the memory for the lists that rules compute. A list is valid until the next visit.
type scratch struct {
	ints   []int
	values []*ir.Value
	lane   ir.Lane
}

func (s *scratch) releaseLists() { s.ints, s.values = s.ints[:0], s.values[:0] }

// allocateList takes n elements from the end of buffer. Earlier lists stay valid if the buffer grows.
func allocateList[T any](buffer *[]T, n int) []T {
	if len(*buffer)+n > cap(*buffer) {
		*buffer = make([]T, 0, max(n, 2*cap(*buffer), 64))
	}
	start := len(*buffer)
	*buffer = (*buffer)[:start+n]
	return (*buffer)[start : start+n : start+n]
}

func collectList[T any](c *Context, buffer *[]T, n int, computeElement func(int) T) []T {
	list := allocateList(buffer, c.limitIterations(n))
	for i := range list {
		list[i] = computeElement(i)
	}
	return list
}

func concatLists[T any](buffer *[]T, a, b []T) []T {
	list := allocateList(buffer, len(a)+len(b))
	copy(list, a)
	copy(list[len(a):], b)
	return list
}

// limitIterations returns the number of iterations to run for a loop of n. If n is too large, the case declines.
func (c *Context) limitIterations(n int) int {
	if n > maxLoopIterations {
		c.hasFailed = true
		return 0
	}
	return max(n, 0)
}

// ForAll reports whether predicate holds for each index from 0 to n-1.
func (c *Context) ForAll(n int, predicate func(int) bool) bool {
	for i := range c.limitIterations(n) {
		if !predicate(i) {
			return false
		}
	}
	return true
}

// CollectInts returns the list of computeElement(i) for i from 0 to n-1.
func (c *Context) CollectInts(n int, computeElement func(int) int) []int {
	return collectList(c, &c.ints, n, computeElement)
}

// CollectValues returns the list of computeElement(i) for i from 0 to n-1.
func (c *Context) CollectValues(n int, computeElement func(int) *ir.Value) []*ir.Value {
	return collectList(c, &c.values, n, computeElement)
}

// NewIntList returns the list of elements.
func (c *Context) NewIntList(elements ...int) []int { return c.ConcatInts(elements, nil) }

// ConcatInts returns the list of a followed by b.
func (c *Context) ConcatInts(a, b []int) []int { return concatLists(&c.ints, a, b) }

// PrependValues returns the list of first followed by rest.
func (c *Context) PrependValues(rest []*ir.Value, first ...*ir.Value) []*ir.Value {
	return concatLists(&c.values, first, rest)
}

// GetInsertedLanes returns the lanes of the fixed vector v, if a chain of inserts sets all of them and each inner
// insert has one use. Otherwise it returns nil.
func (c *Context) GetInsertedLanes(v *ir.Value) []*ir.Value {
	laneCount := v.Type.Lanes()
	if v.OpKind() != ir.InsertElement || laneCount > ir.MaxElements {
		return nil
	}
	lanes := allocateList(&c.values, laneCount)
	clear(lanes)
	insert := v
	for steps := 0; insert.OpKind() == ir.InsertElement && insert.Code != 0; steps++ {
		index, isConstant := insert.Arg(2).SplatValue()
		lane := index.LimitedValue(laneCount)
		if !isConstant || lane == laneCount || insert != v && insert.OnlyUse() == nil || steps > 2*laneCount {
			return nil
		}
		if lanes[lane] == nil {
			lanes[lane] = insert.Arg(1)
		}
		insert = insert.Arg(0)
	}
	if slices.Contains(lanes, nil) {
		return nil
	}
	return lanes
}
