package synth

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/rulegen/rulegen/gen/draft/internal/expr"
)

// positiveWordCount is the number of words of valid points that a guard is scored on. Half of the last word has
// degenerate points.
const positiveWordCount = 6

// positiveSet is a bit set of valid points.
type positiveSet [positiveWordCount]uint64

func (s *positiveSet) countPoints() (count int) {
	for _, word := range s {
		count += bits.OnesCount64(word)
	}
	return count
}

// atom is a predicate applied to terms, with the points at which it holds.
type atom struct {
	term           *expr.Term
	positives      positiveSet
	negatives      []uint64
	holdsOnExample bool
}

// atomTier describes a set of atoms. Later tiers are larger, so they keep only the atoms that look useful.
type atomTier struct {
	// operandSize is the total size of the operands.
	operandSize int
	// An atom must hold at minAccepted of a word of valid points, and fail at minRejected of a word of invalid points.
	minAccepted, minRejected int
	maxCount                 int
	// sufficientCost is the cost up to which a complete guard makes the tier unnecessary.
	sufficientCost int
}

// The tiers of atoms, in the order in which they are added.
var (
	basicTiers = []atomTier{
		{operandSize: 1, maxCount: 1000}, {operandSize: 2, maxCount: 4000},
		{operandSize: 3, minAccepted: 4, maxCount: 12_000},
	}
	largeTiers = []atomTier{
		{operandSize: 4, minAccepted: 32, minRejected: 3, maxCount: 5000, sufficientCost: 6},
		{operandSize: 5, minAccepted: 58, minRejected: 8, maxCount: 4000, sufficientCost: 14},
	}
)

// maxOverflowOperandSize limits the operands of an overflow test, which is obscure on larger terms.
const maxOverflowOperandSize = 3

// The predicates of atoms.
var (
	integerPredicates = []*expr.Operator{
		expr.Eq, expr.ULT, expr.ULE, expr.SLT, expr.SLE, expr.Ne, expr.IsSubset, expr.IsDisjoint,
	}
	overflowPredicates = []*expr.Operator{
		expr.NoUAddOverflow, expr.NoSAddOverflow, expr.NoSSubOverflow, expr.NoUMulOverflow, expr.NoSMulOverflow,
	}
	integerTests    = []*expr.Operator{expr.IsPowerOf2, expr.IsPowerOf2OrZero, expr.IsLowMask, expr.ShiftInBounds}
	floatPredicates = []*expr.Operator{expr.OLt, expr.OLe, expr.OEq, expr.Eq, expr.ONe, expr.FULt, expr.FULe, expr.Ne}
	floatTests      = []*expr.Operator{expr.IsNotNaN}
)

// countTrue counts the points of data, from the index start up to end, at which a holds. It stops early and returns
// -1 once a is false at more than maxFalse of them.
func countTrue(data expr.Dataset, a *application, start, maxFalse int) int {
	trueCount, index := 0, start
	for _, segment := range data {
		table := a.operator.GetTable(segment.Sorts[a.left.term.Class], segment.Sorts[expr.Bool])
		end := index + len(segment.Points)
		right := a.right.column[index:end]
		for i, left := range a.left.column[index:end] {
			trueCount += int(table.Get(left, right[i]))
		}
		index = end
		if index-start-trueCount > maxFalse {
			return -1
		}
	}
	return trueCount
}

// listAtomTerms returns the atoms of a tier. The points of terms are those of valid followed by those of invalid.
func listAtomTerms(terms *bank, valid, invalid expr.Dataset, tier atomTier) []*expr.Term {
	type rankedAtom struct {
		application
		rank int
	}
	var ranked []rankedAtom
	addAtom := func(a application) {
		// Large atoms are too many to consider for the alternatives of a guard, which need not hold in the example.
		if tier.minRejected > 0 && terms.evalExample(&a).IsZero() {
			return
		}
		accepted := countTrue(valid, &a, 0, wordSize-tier.minAccepted)
		if accepted < 0 {
			return
		}
		rejected := wordSize - countTrue(invalid, &a, wordSize, wordSize)
		if rejected >= tier.minRejected {
			ranked = append(ranked, rankedAtom{a, 3*accepted + rejected - 4*a.getCost()})
		}
	}
	terms.growTo(min(tier.operandSize, maxStoredSize))
	if tier.operandSize <= maxStoredSize {
		for _, operand := range terms.levels[tier.operandSize] {
			for _, test := range selectByClass(terms, operand, integerTests, floatTests) {
				if operand.term.HasSymbol {
					addAtom(application{test, expr.Bool, operand, operand, true})
				}
			}
		}
	}
	integerOperators := integerPredicates
	if tier.operandSize <= maxOverflowOperandSize {
		integerOperators = slices.Concat(integerPredicates, overflowPredicates)
	}
	terms.visitPairs(tier.operandSize, func(left, right *entry, isCanonicalOrder bool) {
		if !left.term.HasSymbol && !right.term.HasSymbol || left == right {
			return
		}
		for _, predicate := range selectByClass(terms, left, integerOperators, floatPredicates) {
			if isCanonicalOrder || !predicate.IsCommutative {
				addAtom(application{predicate, expr.Bool, left, right, false})
			}
		}
	})
	slices.SortStableFunc(ranked, func(a, b rankedAtom) int { return cmp.Compare(b.rank, a.rank) })
	atoms := make([]*expr.Term, min(tier.maxCount, len(ranked)))
	for i := range atoms {
		atoms[i] = ranked[i].buildTerm()
	}
	return atoms
}

func selectByClass(terms *bank, operand *entry, forIntegers, forFloats []*expr.Operator) []*expr.Operator {
	if terms.rule.Sorts[operand.term.Class].IsFloat() {
		return forFloats
	}
	return forIntegers
}

// wordEvaluator evaluates atoms on a list of words.
type wordEvaluator struct {
	data    expr.Dataset
	columns map[*expr.Term][]uint8
	scratch []uint8
}

func newWordEvaluator(data expr.Dataset) *wordEvaluator {
	return &wordEvaluator{data, map[*expr.Term][]uint8{}, make([]uint8, data.Len())}
}

// appendWords appends to words the bit set of the points at which the atom term holds.
func (e *wordEvaluator) appendWords(words []uint64, term *expr.Term) []uint64 {
	left := e.data.EvalCachedColumn(term.Args[0], e.columns)
	right := e.data.EvalCachedColumn(term.Args[len(term.Args)-1], e.columns)
	e.data.ApplyToColumns(term.Operator, term.Args[0].Class, expr.Bool, e.scratch, left, right)
	for chunk := range slices.Chunk(e.scratch, wordSize) {
		var word uint64
		for _, holds := range chunk {
			word = word<<1 | uint64(holds)
		}
		words = append(words, word)
	}
	return words
}
