package solver

import (
	"time"

	"github.com/rulegen/rulegen/gen/verify/term"
)

// amountBudget is the budget for proving that a shift amount is computed without wrapping around.
const amountBudget = 10 * time.Millisecond

// newIndex returns a new index variable that ranges over at least 0 to the largest width.
func (a *bitIndexAbstraction) newIndex() *term.Term {
	return a.ZExtOrTruncTo(a.Var(term.Int(a.indexSort.Bits-2)), a.indexSort)
}

func (a *bitIndexAbstraction) getWidth(t *term.Term) *term.Term {
	return a.WidthOf(t.Sort, a.indexSort)
}

func (a *bitIndexAbstraction) addIndexes(x, y *term.Term) *term.Term {
	return a.toTerm(a.toPolynomial(x).add(a.toPolynomial(y)), a.indexSort)
}

func (a *bitIndexAbstraction) subtractIndexes(x, y *term.Term) *term.Term {
	return a.toTerm(a.toPolynomial(x).subtract(a.toPolynomial(y)), a.indexSort)
}

func (a *bitIndexAbstraction) offsetIndex(x *term.Term, offset int) *term.Term {
	return a.addIndexes(x, a.Int(a.indexSort, offset))
}

// isLess returns x < y as the sign of x - y, so that comparisons with the same difference are the same term.
func (a *bitIndexAbstraction) isLess(x, y *term.Term) *term.Term {
	difference := a.toPolynomial(x).subtract(a.toPolynomial(y))
	if !difference.isConst() && difference[len(difference)-1].coefficient.IsNegative() {
		complement := constPolynomial(a.indexSort.Num(-1)).subtract(difference)
		return a.Not(a.IsNegative(a.toTerm(complement, a.indexSort)))
	}
	return a.IsNegative(a.toTerm(difference, a.indexSort))
}

func (a *bitIndexAbstraction) isSameIndex(x, y *term.Term) *term.Term {
	return a.And(a.Not(a.isLess(x, y)), a.isLess(x, a.offsetIndex(y, 1)))
}

// getAmount returns an index that equals the shift amount t whenever t is less than its width.
func (a *bitIndexAbstraction) getAmount(t *term.Term) *term.Term {
	if a.amounts[t] != nil {
		return a.amounts[t]
	}
	exact, linear := a.ZExtOrTruncTo(a.abstractTerm(t), a.indexSort), a.linearizeAmount(t)
	a.amounts[t] = linear
	if linear != exact {
		wraps := a.And(a.facts, a.And(a.countBounds...), a.isValidAmount(t), a.Not(a.Eq(linear, exact)))
		if a.canWrapAround(wraps) {
			a.amounts[t] = exact
		}
	}
	return a.amounts[t]
}

// canWrapAround reports whether it failed to refute wraps. The answer is cached, since each round repeats the question.
func (a *bitIndexAbstraction) canWrapAround(wraps *term.Term) bool {
	key := computeCanonicalKey(a.Builder, wraps)
	canWrap, isCached := a.wrapResults[key]
	if !isCached {
		result := a.runBDD(wraps, a.spent+amountBudget)
		if result.Status == term.Unknown {
			result = a.runSAT(wraps, a.spent+10*amountBudget)
		}
		canWrap = result.Status != term.Unsat
		a.wrapResults[key] = canWrap
	}
	return canWrap
}

// linearizeAmount returns the linear index that equals t if no sum or cast in t wraps around.
func (a *bitIndexAbstraction) linearizeAmount(t *term.Term) *term.Term {
	switch {
	case t.IsLiteral():
		return a.SExtOrTruncTo(a.Const(t.Literal()), a.indexSort)
	case t.Op == term.Add:
		return a.addIndexes(a.linearizeAmount(t.Args[0]), a.linearizeAmount(t.Args[1]))
	case t.Op == term.Sub:
		return a.subtractIndexes(a.linearizeAmount(t.Args[0]), a.linearizeAmount(t.Args[1]))
	case t.Op == term.ZExtOrTrunc || t.Op == term.SExtOrTrunc:
		return a.linearizeAmount(t.Args[0])
	case t.Op == term.URem && isAmountLike(t) && a.abstractTerm(t).Op == term.ZExtOrTrunc:
		return a.linearizeAmount(a.abstractTerm(t))
	case (t.Op == term.Clz || t.Op == term.Ctz) && isArray(t):
		count := a.countZeros(t)
		a.countBounds = append(a.countBounds, a.Not(a.Apply(term.ULT, a.getWidth(t), count)))
		return count
	}
	return a.ZExtOrTruncTo(a.abstractTerm(t), a.indexSort)
}

func (a *bitIndexAbstraction) isValidAmount(t *term.Term) *term.Term {
	return a.isValidShift(a.abstractTerm(t))
}

// getBit returns the bit of the integer t at index. The result is meaningful only if 0 <= index < width(t).
func (a *bitIndexAbstraction) getBit(t, index *term.Term) *term.Term {
	access := bitAccess{t, index}
	if a.bitCache[access] == nil {
		a.bitCache[access] = a.computeBit(t, index)
	}
	return a.bitCache[access]
}

func (a *bitIndexAbstraction) computeBit(t, index *term.Term) *term.Term {
	if t.IsLiteral() || !isArray(t) {
		return a.getExactBit(t, index)
	}
	if isOpaque(t) {
		return a.readArray(t, index)
	}
	x, y := t.Args[0], t.Args[min(1, len(t.Args)-1)]
	switch t.Op {
	case term.Not:
		return a.Not(a.getBit(x, index))
	case term.Ite:
		return a.Ite(a.abstractTerm(x), a.getBit(y, index), a.getBit(t.Args[2], index))
	case term.Add, term.Sub:
		sum := a.Apply(term.Xor, a.getBit(x, index), a.getBit(y, index))
		return a.Apply(term.Xor, sum, a.getCarry(t.Op, x, y, index))
	case term.And, term.Or, term.Xor:
		return a.Apply(t.Op, a.getBit(x, index), a.getBit(y, index))
	default:
	}
	source := a.getSourceIndex(t, index)
	isInside := a.isLess(source, a.getWidth(x))
	switch t.Op {
	case term.Shl:
		isInside = a.And(a.isValidAmount(y), a.Not(a.isLess(source, a.Int(a.indexSort, 0))))
	case term.LShr, term.AShr:
		isInside = a.And(a.isValidAmount(y), isInside)
	case term.BitReverse, term.ByteSwap:
		isInside = a.Bool(true)
	default:
	}
	fill := a.Bool(false)
	if t.Op == term.AShr || t.Op == term.SExtOrTrunc {
		fill = a.getBit(x, a.offsetIndex(a.getWidth(x), -1))
	}
	return a.Ite(isInside, a.getBit(x, source), fill)
}

// isOpaque reports whether the wide integer t is an uninterpreted array of bits.
func isOpaque(t *term.Term) bool {
	switch t.Op {
	case term.Not, term.And, term.Or, term.Xor, term.Ite, term.Add, term.Sub, term.Shl, term.LShr, term.AShr,
		term.ZExtOrTrunc, term.SExtOrTrunc, term.BitReverse, term.ByteSwap:
		return false
	default:
		return true
	}
}

// getSourceIndex returns the index of the bit of t.Args[0] that the shift, cast or permutation t moves to index.
func (a *bitIndexAbstraction) getSourceIndex(t, index *term.Term) *term.Term {
	switch t.Op {
	case term.Shl:
		return a.subtractIndexes(index, a.getAmount(t.Args[1]))
	case term.LShr, term.AShr:
		return a.addIndexes(index, a.getAmount(t.Args[1]))
	case term.BitReverse:
		return a.subtractIndexes(a.offsetIndex(a.getWidth(t), -1), index)
	case term.ByteSwap:
		seven := a.Int(a.indexSort, 7)
		swapped := a.Apply(term.Xor, a.subtractIndexes(a.offsetIndex(a.getWidth(t), -1), index), seven)
		return a.Ite(a.EqInt(a.And(a.getWidth(t), seven), 0), swapped, index)
	default:
		return index
	}
}

// getExactBit returns the bit at index of t, which is a literal or is narrow.
func (a *bitIndexAbstraction) getExactBit(t, index *term.Term) *term.Term {
	if !t.IsLiteral() {
		value := a.Bits(a.abstractTerm(t))
		s := term.Int(max(value.Bits, a.indexSort.Bits))
		return a.Bit(a.Apply(term.LShr, a.ZExtOrTruncTo(value, s), a.ZExtOrTruncTo(index, s)), 0)
	}
	value := t.Literal()
	result := a.Bool(value.Bit(0))
	for i := 1; i < value.Width(); i++ {
		if value.Bit(i) != value.Bit(i-1) {
			result = a.Ite(a.isLess(index, a.Int(a.indexSort, i)), result, a.Bool(value.Bit(i)))
		}
	}
	return result
}

// getCarry returns the carry or borrow into the bit at index of x + y or x - y.
func (a *bitIndexAbstraction) getCarry(op term.Op, x, y, index *term.Term) *term.Term {
	// propagators has the bits set through which a carry that enters at bit 0 passes.
	var propagators *term.Term
	switch {
	case op == term.Add && y.Is(1):
		propagators = x
	case op == term.Sub && y.Is(1):
		propagators = a.Not(x)
	case op == term.Add && y.Is(-1):
		return a.getCarryOfComplement(x, index)
	case op == term.Sub && x.Is(0):
		return a.getCarryOfComplement(y, index)
	}
	zero := a.Int(a.indexSort, 0)
	if propagators != nil {
		firstStop := a.findSetBit(a.Not(propagators), a.getWidth(x), true)
		return a.And(a.isLess(zero, index), a.Not(a.isLess(firstStop, index)))
	}
	// The carry is decided by the highest lower bit that does not propagate.
	deciders := a.Apply(term.Xor, x, y)
	if op == term.Add {
		deciders = a.Not(deciders)
	}
	length := a.findSetBit(deciders, index, false)
	return a.And(a.isLess(zero, length), a.getBit(y, a.offsetIndex(length, -1)))
}

// getCarryOfComplement returns the carry into index of x + -1, and the borrow of 0 - x: whether a lower bit is set.
func (a *bitIndexAbstraction) getCarryOfComplement(x, index *term.Term) *term.Term {
	return a.isLess(a.findSetBit(x, a.getWidth(x), true), index)
}

// readArray returns the bit of the uninterpreted array at index, with Ackermann constraints for its other reads.
func (a *bitIndexAbstraction) readArray(array, index *term.Term) *term.Term {
	value := a.Var(term.Bool())
	for _, earlier := range a.accesses[array] {
		a.addConstraint(a.Implies(a.isSameIndex(index, earlier.index), a.Eq(value, earlier.value)))
	}
	a.accesses[array] = append(a.accesses[array], arrayElement{index, value})
	return value
}

// collectTriggers adds to u.triggers the array reads that access makes. A nil integer marks an index at which the
// formula for the bit changes, when the index is 0.
func (a *bitIndexAbstraction) collectTriggers(access bitAccess, u *universal, seen map[bitAccess]bool) {
	t, index := access.integer, access.index
	if seen[access] || t.Is(0) || t.Is(-1) {
		return
	}
	seen[access] = true
	switch {
	case t.IsLiteral() || !isArray(t):
		u.triggers = append(u.triggers, bitAccess{nil, index})
	case isOpaque(t):
		u.triggers = append(u.triggers, access)
	case t.Op == term.ByteSwap:
	case t.Op == term.Shl || t.Op == term.LShr || t.Op == term.AShr || t.Op == term.BitReverse:
		source := a.getSourceIndex(t, index)
		edge := source
		if t.Op != term.Shl {
			edge = a.subtractIndexes(source, a.offsetIndex(a.getWidth(t), -1))
		}
		u.triggers = append(u.triggers, bitAccess{nil, edge})
		a.collectTriggers(bitAccess{t.Args[0], source}, u, seen)
	default:
		for _, arg := range t.Args {
			if t.Op != term.Ite || arg != t.Args[0] {
				a.collectTriggers(bitAccess{arg, index}, u, seen)
			}
		}
	}
}
