package integers

import "github.com/rulegen/rulegen/ir"

// orderingSet is a set of the five possible outcomes of comparing two integers both as signed and as unsigned.
type orderingSet uint8

// Each "less" outcome is the bit directly below its converse, which swapOperands relies on.
const (
	equal            orderingSet = 1 << iota
	less                         // both as signed and as unsigned
	greater                      // both as signed and as unsigned
	lessOnlyUnsigned             // less as unsigned, greater as signed
	lessOnlySigned               // less as signed, greater as unsigned

	sameSign     = equal | less | greater
	allOrderings = sameSign | lessOnlyUnsigned | lessOnlySigned
)

var nonStrictPredicates = [...]ir.Pred{ir.ULE, ir.UGE, ir.SLE, ir.SGE}

// getOrderings returns the outcomes for which p is true.
func getOrderings(p ir.Pred) orderingSet {
	const (
		ult = less | lessOnlyUnsigned
		ugt = greater | lessOnlySigned
		slt = less | lessOnlySigned
		sgt = greater | lessOnlyUnsigned
	)
	return [16]orderingSet{
		ir.EQ: equal, ir.Signed | ir.EQ: equal,
		ir.NE: allOrderings &^ equal, ir.Signed | ir.NE: allOrderings &^ equal,
		ir.NE | ir.EQ: allOrderings, ir.Signed | ir.NE | ir.EQ: allOrderings,
		ir.UGT: ugt, ir.UGE: ugt | equal, ir.ULT: ult, ir.ULE: ult | equal,
		ir.SGT: sgt, ir.SGE: sgt | equal, ir.SLT: slt, ir.SLE: slt | equal,
	}[p&15]
}

// impliesPredicate reports whether p is true for every outcome in s.
func (s orderingSet) impliesPredicate(p ir.Pred) bool { return s&^getOrderings(p) == 0 }

// isDecided reports whether s has at most one outcome.
func (s orderingSet) isDecided() bool { return s&(s-1) == 0 }

// swapOperands returns the orderings of b to a, where s are those of a to b.
func (s orderingSet) swapOperands() orderingSet {
	const unsignedLess = less | lessOnlyUnsigned
	return s&equal | s&unsignedLess<<1 | s>>1&unsignedLess
}

// composeWith returns the orderings of a to c, where s are those of a to b and next those of b to c.
func (s orderingSet) composeWith(next orderingSet) orderingSet {
	switch {
	case s == equal:
		return next
	case next == equal:
		return s
	case s == allOrderings || next == allOrderings:
		return allOrderings
	}
	composed := allOrderings
	for _, p := range nonStrictPredicates {
		if (s | next).impliesPredicate(p) {
			composed &= getOrderings(p) &^ (equal &^ (s & next))
		}
	}
	return composed
}

// applyInjection returns the orderings after one injective function is applied to both integers. The function is
// monotonic as unsigned if flags has NUW, and as signed if it has NSW.
func (s orderingSet) applyInjection(flags ir.Flags) orderingSet {
	result := s&equal | allOrderings&^equal
	for _, p := range nonStrictPredicates {
		isMonotonic := p&ir.Signed == 0 && flags&ir.NUW != 0 || p&ir.Signed != 0 && flags&ir.NSW != 0
		if isMonotonic && s.impliesPredicate(p) {
			result &= getOrderings(p)
		}
	}
	return result
}

// compareRanges returns the possible orderings of a member of a to a member of b.
func compareRanges(a, b *rangeInfo) orderingSet {
	possible := allOrderings
	if a.umin >= b.umax {
		possible &= getOrderings(ir.UGE)
	}
	if a.umax <= b.umin {
		possible &= getOrderings(ir.ULE)
	}
	if a.smin >= b.smax {
		possible &= getOrderings(ir.SGE)
	}
	if a.smax <= b.smin {
		possible &= getOrderings(ir.SLE)
	}
	if (a.zero&b.zero|a.one&b.one)&a.signMask() != 0 {
		possible &= sameSign
	}
	var common rangeInfo
	common.copyFrom(a)
	common.intersectWith(b)
	if common.isEmpty() || common.atMostOneBit && common.one&(common.one-1) != 0 {
		possible &^= equal
	}
	return possible
}
