package symbolic

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/rulegen/rulegen/gen/types"
	"github.com/rulegen/rulegen/ir"
)

// Region is a Cartesian product of type sets, one for each dimension of a case. Exploration starts with the region of
// all types, and splits a region when the rule depends on a property that the region does not fix.
type Region struct {
	// Rank orders regions by how common their types are in programs. It is 0 for the most common.
	Rank int
	// DropsFlags means that the result's ops are created without flags.
	DropsFlags bool

	constraints []constraint
	// baseRank is the sum of the ranks of the candidates from which the region was split.
	baseRank int
}

// constraint is the set of values that one dimension has in a region. The zero fields leave the dimension abstract.
type constraint struct {
	// class is the set of allowed scalar classes or shape classes.
	class types.Class
	// isParametric means the integers of 1 to 64 bits.
	isParametric bool
	// scalar is a concrete integer or float type.
	scalar *ir.Type
	// pointerLayout is 1 plus an index into pointerLayouts, for pointers of any address space with that layout.
	pointerLayout int
	// isFixed means that shape or length is the value of the dimension.
	isFixed bool
	shape   ir.Shape
	length  int
}

// isOpaque reports whether a scalar constraint allows every type of its classes.
func (c constraint) isOpaque() bool {
	return !c.isParametric && c.scalar == nil && c.pointerLayout == 0
}

// candidate is one part of a split constraint, with the amount that it adds to [Region.Rank].
type candidate struct {
	constraint
	rank int
}

// splitRequest is the panic value of an execution that needs one dimension to be more precise.
type splitRequest struct {
	dimension  int
	candidates []candidate
}

// split returns a copy of r for each candidate of request.
func (r Region) split(request splitRequest) []Region {
	regions := make([]Region, len(request.candidates))
	for i, c := range request.candidates {
		regions[i] = r
		regions[i].baseRank += c.rank
		regions[i].constraints = slices.Clone(r.constraints)
		regions[i].constraints[request.dimension] = c.constraint
		regions[i].Rank = regions[i].baseRank + regions[i].computeRarityPenalty()
	}
	return regions
}

// computeRarityPenalty returns the rank that rare combinations add to r: pointers of different layouts, and rare scalar
// types together with a fixed shape or length, whose common values are then checked first.
func (r Region) computeRarityPenalty() (penalty int) {
	const mixedLayoutPenalty = 2
	firstLayout := 0
	for _, c := range r.constraints {
		firstLayout = cmp.Or(firstLayout, c.pointerLayout)
		if c.pointerLayout != 0 && c.pointerLayout != firstLayout {
			penalty = mixedLayoutPenalty
		}
	}
	for i := 0; i < len(r.constraints) && r.HasFixedStructure(); i++ {
		switch c := r.constraints[i]; {
		case c.pointerLayout > 1:
			penalty += min(c.pointerLayout-1, 3)
		case c.scalar == nil:
		case c.scalar.Index || c.scalar.Format == ir.Half || c.scalar.Format == ir.BFloat:
			penalty += 2
		case c.scalar.Bits > 64 && c.scalar.Bits != 128 || c.scalar.Format == ir.Quad:
			penalty += 4
		case c.scalar.Bits == 128:
			penalty++
		}
	}
	return penalty
}

func (r Region) hasScalar(matches func(*ir.Type) bool) bool {
	return slices.ContainsFunc(r.constraints, func(c constraint) bool { return c.scalar != nil && matches(c.scalar) })
}

// HasIndex reports whether r fixes some type to MLIR's index.
func (r Region) HasIndex() bool { return r.hasScalar(func(t *ir.Type) bool { return t.Index }) }

// HasFloat reports whether r fixes some type to a float format.
func (r Region) HasFloat() bool {
	return r.hasScalar(func(t *ir.Type) bool { return t.Kind == ir.Float })
}

// HasTestFormat reports whether r fixes some type to a small float format that no target has.
func (r Region) HasTestFormat() bool {
	return r.hasScalar(func(t *ir.Type) bool { return t.Format == ir.Mini || t.Format == ir.Micro })
}

// HasWideInteger reports whether r fixes some type to an integer of more than 64 bits.
func (r Region) HasWideInteger() bool {
	return r.hasScalar(func(t *ir.Type) bool { return t.Kind == ir.Integer && t.Bits > 64 })
}

// HasPointer reports whether r fixes the layout of some pointer type.
func (r Region) HasPointer() bool {
	return slices.ContainsFunc(r.constraints, func(c constraint) bool { return c.pointerLayout != 0 })
}

// HasOnlyNarrowPointers reports whether r fixes some pointer layout, and all that it fixes have 16 bits.
func (r Region) HasOnlyNarrowPointers() bool {
	return r.HasPointer() && !slices.ContainsFunc(r.constraints, func(c constraint) bool {
		return c.pointerLayout != 0 && pointerLayouts[c.pointerLayout-1].pointerBits > 16
	})
}

// HasFixedStructure reports whether r fixes a shape or the length of a list.
func (r Region) HasFixedStructure() bool {
	return slices.ContainsFunc(r.constraints, func(c constraint) bool { return c.isFixed })
}

// HasSameStructure reports whether r and other fix the same shapes and list lengths.
func (r Region) HasSameStructure(other Region) bool {
	return slices.EqualFunc(r.constraints, other.constraints, func(a, b constraint) bool {
		return a.isFixed == b.isFixed && a.shape == b.shape && a.length == b.length
	})
}

// rankTable maps a width, lane count or length to its rank, and keeps the order of insertion.
type rankTable struct{ values, ranks []int }

// add gives rank to each of values that has no lower rank yet.
func (t *rankTable) add(rank int, values ...int) {
	for _, v := range values {
		if i := slices.Index(t.values, v); i >= 0 {
			t.ranks[i] = min(t.ranks[i], rank)
		} else {
			t.values = append(t.values, v)
			t.ranks = append(t.ranks, rank)
		}
	}
}

func (t *rankTable) addRange(rank, first, last int) {
	for v := first; v <= last; v++ {
		t.add(rank, v)
	}
}

// namedRank is the rank of a width, lane count or length that the rule's literals refer to.
const namedRank = 2

// rankWideWidths returns the widths above 64 that are checked: at and beside each power of two, and those named.
func (e *Explorer) rankWideWidths() (t rankTable) {
	t.add(2, 128)
	t.add(5, 256, 65)
	t.add(7, 129, 127, 96, 80, 512)
	for width := 256; width <= ir.MaxBits; width *= 2 {
		t.add(bits.Len(uint(width)), width, width-1, min(width+1, ir.MaxBits))
	}
	for _, width := range e.summary.typeLiterals {
		for _, nearby := range []int{width, width + 1, width - 1} {
			if nearby > 64 && nearby <= ir.MaxBits {
				t.add(namedRank+1, nearby)
			}
		}
	}
	return t
}

// rankNarrowWidths returns the widths from 1 to 64.
func (e *Explorer) rankNarrowWidths() (t rankTable) {
	t.add(0, 8, 32)
	t.add(1, 64, 16)
	t.add(2, 1)
	t.add(4, 4)
	t.add(6, 2, 24, 48)
	t.addRange(10, 1, 64)
	for _, width := range e.summary.typeLiterals {
		if width <= 64 {
			t.add(namedRank, width)
		}
	}
	return t
}

func (e *Explorer) listIntegerCandidates(widths rankTable) (candidates []candidate) {
	for i, width := range widths.values {
		candidates = append(candidates, e.makeScalarCandidate(e.context.Int(width), widths.ranks[i]))
	}
	return candidates
}

func (e *Explorer) makeScalarCandidate(t *ir.Type, rank int) candidate {
	return candidate{constraint{class: classifyScalar(t), scalar: t}, rank}
}

// listIndexCandidates returns MLIR's index, if the case can apply to it.
func (e *Explorer) listIndexCandidates() []candidate {
	if !e.summary.mayMatchIndex {
		return nil
	}
	return []candidate{e.makeScalarCandidate(e.context.Index(), 1)}
}

// floatRanks has every format that the matcher accepts.
var floatRanks = []struct {
	format ir.Format
	rank   int
}{{ir.Half, 0}, {ir.Single, 0}, {ir.Double, 0}, {ir.BFloat, 2}, {ir.X87, 2}, {ir.Quad, 2}}

// listFloatCandidates returns the float formats of the given width, or all formats if width is 0.
func (e *Explorer) listFloatCandidates(width int) (candidates []candidate) {
	if width == 0 && e.summary.usesTestFormats {
		// A small format can be searched almost exhaustively.
		candidates = append(candidates,
			e.makeScalarCandidate(e.context.Float(ir.Micro), 0), e.makeScalarCandidate(e.context.Float(ir.Mini), 0))
	}
	for _, f := range floatRanks {
		if width == 0 || width == f.format.Bits() {
			candidates = append(candidates, e.makeScalarCandidate(e.context.Float(f.format), f.rank))
		}
	}
	return candidates
}

// pointerLayouts lists the pointer and index widths that are checked. A pointer without a data layout is in the
// domain with the first.
var pointerLayouts = []struct {
	pointerBits, indexBits, rank int
}{{64, 64, 0}, {32, 32, 0}, {16, 16, 0}, {64, 32, 1}, {128, 64, 1}, {32, 16, 4}, {40, 32, 4}, {160, 32, 5}}

func listPointerCandidates() (candidates []candidate) {
	for i, layout := range pointerLayouts {
		candidates = append(candidates, candidate{constraint{class: types.Ptr, pointerLayout: i + 1}, layout.rank})
	}
	return candidates
}

// maxLaneCount is the greatest lane count that is checked when a rule depends on the lane count.
const maxLaneCount = 1024

// listShapeCandidates returns the concrete shapes of a class. Those related to a shape that r fixes get a low rank.
func (e *Explorer) listShapeCandidates(r Region, class types.Class) (candidates []candidate) {
	addShape := func(shape ir.Shape, rank int) {
		candidates = append(candidates, candidate{constraint{class: class, isFixed: true, shape: shape}, rank})
	}
	if class&types.Scalar != 0 {
		addShape(ir.Shape{}, 0)
	}
	if class&types.Vector == 0 {
		return candidates
	}
	var fixed, scalable rankTable
	fixed.add(0, 2, 4)
	fixed.add(1, 8)
	fixed.add(2, 3, 1, 16)
	fixed.add(5, 5, 6, 7, 32)
	fixed.add(7, 64)
	fixed.addRange(9, 9, 15)
	fixed.add(10, 128, 256)
	scalable.add(3, 4, 2)
	scalable.add(6, 1, 8, 16)
	for _, count := range e.summary.laneLiterals {
		fixed.add(namedRank, count)
	}
	for _, c := range r.constraints {
		switch count := c.shape.Len; {
		case c.shape.Scalable:
			scalable.add(0, count)
		case count > 0:
			fixed.add(0, count)
			fixed.add(1, min(2*count, maxLaneCount), max(count/2, 1))
		}
	}
	for i, count := range fixed.values {
		addShape(ir.Shape{Len: count}, fixed.ranks[i])
	}
	for i, count := range scalable.values {
		addShape(ir.Shape{Len: count, Scalable: true}, scalable.ranks[i])
	}
	return candidates
}

// maxNamedLength is the greatest list length that a literal of the rule adds to those checked.
const maxNamedLength = 32

// listLengthCandidates returns the lengths of a list that are multiples of step, from minLength up.
func (e *Explorer) listLengthCandidates(minLength, step int) (candidates []candidate) {
	var lengths rankTable
	lengths.add(0, step, 2*step)
	for length := range 9 {
		lengths.add(max(length-1, 1-length)*max(1, length-2), length*step)
	}
	for _, length := range e.summary.typeLiterals {
		if length <= maxNamedLength {
			lengths.add(namedRank+1, length, length+1)
		}
	}
	for i, length := range lengths.values {
		if length >= minLength && length%step == 0 {
			candidates = append(candidates, candidate{constraint{isFixed: true, length: length}, lengths.ranks[i]})
		}
	}
	return candidates
}

// HasOnlyNarrowIntegers reports whether every scalar type that r fixes is an integer of at most 64 bits.
func (r Region) HasOnlyNarrowIntegers() bool {
	return !r.HasFloat() && !r.HasPointer() && !r.HasIndex() && !r.HasWideInteger()
}

// FindMaxWidth returns the greatest width of the integer and float types that r fixes.
func (r Region) FindMaxWidth() (width int) {
	for _, c := range r.constraints {
		if c.scalar != nil {
			width = max(width, c.scalar.Bits)
		}
	}
	return width
}
