package solver

import (
	"math/bits"
	"slices"

	"github.com/rulegen/rulegen/gen/verify/term"
)

const (
	// maxExactBits is the width up to which a fixed sort is bit-blasted rather than treated as an array of bits.
	maxExactBits = 10
	// maxInstances bounds the instances of universal constraints in one abstraction.
	maxInstances = 160
)

// bitIndexAbstraction over-approximates a query with shifts by treating each wide integer as an array of bits.
//
// The bit of a term at a symbolic index is a Boolean formula over bits of variables: bit i of x << n is i >= n and
// bit i - n of x. A comparison becomes the index of the highest differing bit, plus a universal constraint that all
// higher bits are equal, which is instantiated at the indexes that occur. The size of the result does not depend on the
// width, whereas a SAT solver must refute a barrel shifter for each amount and bit.
type bitIndexAbstraction struct {
	*request
	// indexSort is a signed sort that holds the sum or difference of any two bit indexes.
	indexSort term.Sort
	// facts is the conjuncts of the query that contain no shift of data.
	facts      *term.Term
	polarities map[*term.Term]polarity

	abstracted  map[*term.Term]*term.Term
	isHardCache map[*term.Term]bool
	amounts     map[*term.Term]*term.Term
	bitCache    map[bitAccess]*term.Term
	searchCache map[searchKey]*term.Term
	// accesses has the indexes at which each array has been read, with the Boolean for that bit.
	accesses   map[*term.Term][]arrayElement
	universals []*universal
	// witnesses are the indexes at which an existential constraint reads a bit.
	witnesses     []*term.Term
	instanceCount int
	constraints   []*term.Term
	// countBounds says of counts of bits that they do not exceed their widths.
	countBounds []*term.Term
}

// bitAccess is the bit of an integer at an index. An index is the canonical term of a linear polynomial.
type bitAccess struct{ integer, index *term.Term }

type arrayElement struct{ index, value *term.Term }

// universal is the constraint that, if condition holds, all bits of integer with low <= index < high are 0.
type universal struct {
	condition, integer, low, high *term.Term
	// triggers are the array reads that the bit of integer at the index placeholder makes.
	triggers    []bitAccess
	placeholder *term.Term
	instances   map[*term.Term]bool
}

type searchKey struct {
	integer, limit *term.Term
	isLowest       bool
}

// isDataShift reports whether the bit-index abstraction has a smaller encoding for t than its circuit.
func isDataShift(t *term.Term) bool {
	switch t.Op {
	case term.Shl, term.LShr, term.AShr:
		return isArray(t) && !t.Args[1].IsLiteral()
	case term.Clz, term.Ctz:
		return isArray(t)
	case term.BitReverse, term.ByteSwap:
		return t.IsParametric()
	default:
		return false
	}
}

func isArray(t *term.Term) bool { return t.Bits > maxExactBits && !t.IsFloat() }

func (r *request) newBitIndexAbstraction(query *term.Term) *bitIndexAbstraction {
	terms := term.Subterms(query)
	maxWidth := slices.MaxFunc(terms, func(x, y *term.Term) int { return x.Bits - y.Bits }).Bits
	a := &bitIndexAbstraction{
		request:     r,
		indexSort:   term.Int(bits.Len(uint(maxWidth)) + 2),
		facts:       r.Bool(true),
		polarities:  computePolarities(terms),
		abstracted:  map[*term.Term]*term.Term{},
		isHardCache: map[*term.Term]bool{},
		amounts:     map[*term.Term]*term.Term{},
		bitCache:    map[bitAccess]*term.Term{},
		searchCache: map[searchKey]*term.Term{},
		accesses:    map[*term.Term][]arrayElement{},
	}
	for _, conjunct := range r.Conjuncts(query) {
		if !a.isHard(conjunct) {
			a.facts = r.And(a.facts, conjunct)
		}
	}
	a.addConstraint(a.abstractTerm(query))
	return a
}

func (a *bitIndexAbstraction) addConstraint(constraint *term.Term) {
	a.constraints = append(a.constraints, constraint)
}

// isHard reports whether t contains an operation that the abstraction does not bit-blast.
func (a *bitIndexAbstraction) isHard(t *term.Term) bool {
	isHard, isCached := a.isHardCache[t]
	if !isCached {
		isHard = isDataShift(t) || isNonlinear(t) || slices.ContainsFunc(t.Args, a.isHard)
		a.isHardCache[t] = isHard
	}
	return isHard
}

// isAmountLike reports whether t is evidently a small number, such as a width or a count of bits.
func isAmountLike(t *term.Term) bool {
	switch t.Op {
	case term.Clz, term.Ctz, term.PopCount:
		return true
	case term.ZExtOrTrunc:
		return t.Args[0].Bits > 1 && !isArray(t.Args[0]) || isAmountLike(t.Args[0])
	case term.URem:
		return isAmountLike(t.Args[1])
	case term.Add, term.Sub:
		return isAmountLike(t.Args[0]) || isAmountLike(t.Args[1])
	default:
		return false
	}
}

// abstractTerm returns the bit-blasted counterpart of t, in which hard operations are new variables.
func (a *bitIndexAbstraction) abstractTerm(t *term.Term) *term.Term {
	if len(t.Args) == 0 || t.IsLiteral() {
		return t
	}
	if a.abstracted[t] == nil {
		a.abstracted[t] = a.computeAbstraction(t)
	}
	return a.abstracted[t]
}

func (a *bitIndexAbstraction) abstractOperands(t *term.Term) *term.Term {
	var args [3]*term.Term
	for i, arg := range t.Args {
		args[i] = a.abstractTerm(arg)
	}
	return a.Make(t.Op, t.Sort, args[:len(t.Args)]...)
}

func (a *bitIndexAbstraction) computeAbstraction(t *term.Term) *term.Term {
	x := t.Args[0]
	switch {
	case (t.Op == term.Eq || t.Op == term.ULT || t.Op == term.SLT) && isArray(x):
		if isAmountLike(x) || isAmountLike(t.Args[1]) {
			return a.abstractOperands(t)
		}
		result := a.compareArrays(t, x, t.Args[1])
		if !a.hasDataShift(x) && !a.hasDataShift(t.Args[1]) {
			a.addConstraint(a.Eq(result, a.abstractOperands(t)))
		}
		return result
	case (t.Op == term.Clz || t.Op == term.Ctz) && isArray(t):
		return a.ZExtOrTruncTo(a.countZeros(t), t.Sort)
	case (t.Op == term.ZExtOrTrunc || t.Op == term.SExtOrTrunc) && t.Bits == 1 && isArray(x):
		return a.getBit(x, a.Int(a.indexSort, 0))
	case t.Op == term.URem && t.Args[1] == a.WidthOf(t.Sort, t.Sort):
		amount := a.Var(term.Int(a.indexSort.Bits - 2))
		remainder, dividend := a.ZExtOrTruncTo(amount, t.Sort), a.abstractTerm(x)
		bound := a.isLess(a.ZExtOrTruncTo(amount, a.indexSort), a.getWidth(t))
		a.facts = a.And(a.facts, bound)
		a.addConstraint(a.And(bound, a.Implies(a.isValidShift(dividend), a.Eq(remainder, dividend))))
		return remainder
	case isDataShift(t) || isNonlinear(t):
		return a.Var(t.Sort)
	}
	return a.abstractOperands(t)
}

// hasDataShift reports whether the value of t passes through a hard operation other than a count of bits.
func (a *bitIndexAbstraction) hasDataShift(t *term.Term) bool {
	if t.Op == term.Clz || t.Op == term.Ctz || t.Bits == 1 || !a.isHard(t) {
		return false
	}
	return isDataShift(t) || isNonlinear(t) || slices.ContainsFunc(t.Args, a.hasDataShift)
}

// countZeros returns the value of t, which is a Clz or a Ctz, as an index.
func (a *bitIndexAbstraction) countZeros(t *term.Term) *term.Term {
	x, width := t.Args[0], a.getWidth(t)
	if t.Op == term.Ctz {
		return a.findSetBit(x, width, true)
	}
	return a.subtractIndexes(width, a.findSetBit(x, width, false))
}

// compareArrays abstracts t, which compares x with y.
func (a *bitIndexAbstraction) compareArrays(t, x, y *term.Term) *term.Term {
	zero, width := a.Int(a.indexSort, 0), a.getWidth(x)
	if t.Op == term.SLT && y.Is(0) {
		return a.getBit(x, a.offsetIndex(width, -1))
	}
	difference := a.Apply(term.Xor, x, y)
	if t.Op == term.Eq && a.polarities[t] == positive {
		isEqual := a.Var(term.Bool())
		a.addUniversal(isEqual, difference, zero, width)
		return isEqual
	}
	if t.Op == term.Eq && a.polarities[t] == negative {
		index := a.newIndex()
		a.witnesses = append(a.witnesses, index)
		return a.Not(a.And(a.isLess(index, width), a.getBit(difference, index)))
	}
	length := a.findSetBit(difference, width, false)
	isEqual := a.isSameIndex(length, zero)
	if t.Op == term.Eq {
		return isEqual
	}
	isLess := a.getBit(y, a.offsetIndex(length, -1))
	if t.Op == term.SLT {
		isLess = a.Apply(term.Xor, isLess, a.isSameIndex(length, width))
	}
	return a.And(a.Not(isEqual), isLess)
}

// findSetBit searches the bits of x below limit. If isLowest, it returns the index of the lowest set bit, or limit if
// there is none. Otherwise it returns the index above the highest set bit, or 0 if there is none.
func (a *bitIndexAbstraction) findSetBit(x, limit *term.Term, isLowest bool) *term.Term {
	key := searchKey{x, limit, isLowest}
	if result := a.searchCache[key]; result != nil {
		return result
	}
	zero, result := a.Int(a.indexSort, 0), a.newIndex()
	a.searchCache[key] = result
	// The limit of a carry may be out of range where its bit is irrelevant. Nothing must be assumed of it then.
	isValid := a.And(a.Not(a.isLess(limit, zero)), a.Not(a.isLess(a.getWidth(x), limit)))
	isFound := a.Not(a.isLess(limit, result))
	if isLowest {
		isFound = a.And(isFound, a.Or(a.isSameIndex(result, limit), a.getBit(x, result)))
		a.addUniversal(isValid, x, zero, result)
		a.witnesses = append(a.witnesses, result)
	} else {
		isFound = a.And(isFound, a.Or(a.isSameIndex(result, zero), a.getBit(x, a.offsetIndex(result, -1))))
		a.addUniversal(isValid, x, result, limit)
		a.witnesses = append(a.witnesses, a.offsetIndex(result, -1))
	}
	a.addConstraint(a.Implies(isValid, isFound))
	return result
}

func (a *bitIndexAbstraction) addUniversal(condition, integer, low, high *term.Term) {
	u := &universal{condition: condition, integer: integer, low: low, high: high, placeholder: a.Var(a.indexSort)}
	u.instances = map[*term.Term]bool{}
	a.collectTriggers(bitAccess{integer, u.placeholder}, u, map[bitAccess]bool{})
	a.universals = append(a.universals, u)
}

// instantiateUniversals instantiates each universal constraint at the indexes at which it would read an array element
// that has already been read. If includesBoundaries, it also instantiates it at the sign bit, at each witness and at
// the edges of masks. It reports whether it added any instance.
func (a *bitIndexAbstraction) instantiateUniversals(includesBoundaries bool) bool {
	type instance struct {
		*universal
		index *term.Term
	}
	var pending []instance
	for _, u := range a.universals {
		addCandidate := func(index *term.Term) {
			if !u.instances[index] {
				u.instances[index] = true
				pending = append(pending, instance{u, index})
			}
		}
		if includesBoundaries {
			addCandidate(a.offsetIndex(a.getWidth(u.integer), -1))
			for _, index := range a.witnesses {
				addCandidate(index)
			}
		}
		for _, trigger := range u.triggers {
			if trigger.integer == nil && includesBoundaries {
				addCandidate(a.solveForPlaceholder(u, trigger.index, a.Int(a.indexSort, 0)))
			}
			for _, element := range a.accesses[trigger.integer] {
				addCandidate(a.solveForPlaceholder(u, trigger.index, element.index))
			}
		}
	}
	// Indexes with fewer monomials are more often relevant.
	slices.SortStableFunc(pending, func(x, y instance) int {
		return len(a.toPolynomial(x.index)) - len(a.toPolynomial(y.index))
	})
	pending = pending[:min(len(pending), maxInstances-a.instanceCount)]
	a.instanceCount += len(pending)
	for _, p := range pending {
		isInRange := a.And(
			a.Not(a.isLess(p.index, p.low)),
			a.isLess(p.index, p.high),
			a.isValidIndex(p.integer, p.index),
		)
		if applies := a.And(p.condition, isInRange); !applies.Is(0) {
			a.addConstraint(a.Implies(applies, a.Not(a.getBit(p.integer, p.index))))
		}
	}
	return len(pending) > 0
}

// isValidIndex returns 0 <= index < width(x), by an unsigned comparison that is exact even if index has wrapped around.
func (a *bitIndexAbstraction) isValidIndex(x, index *term.Term) *term.Term {
	return a.Apply(term.ULT, index, a.getWidth(x))
}

// solveForPlaceholder returns the value of u.placeholder for which pattern equals index.
func (a *bitIndexAbstraction) solveForPlaceholder(u *universal, pattern, index *term.Term) *term.Term {
	isReversed := slices.ContainsFunc(a.toPolynomial(pattern), func(m monomial) bool {
		return m.product == u.placeholder && m.coefficient.IsNegative()
	})
	if isReversed {
		return a.subtractIndexes(a.addIndexes(pattern, u.placeholder), index)
	}
	return a.subtractIndexes(index, a.subtractIndexes(pattern, u.placeholder))
}
