package mine

import (
	"math/bits"

	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/runtime/analysis"
)

type factKind uint8

const (
	// comparisonFact means `input predicate other`.
	comparisonFact factKind = iota
	// knownBitsFact means `input & mask == other`.
	knownBitsFact
	// wellDefinedFact means that the input is neither undef nor poison.
	wellDefinedFact
	factKindCount
)

// fact is a property of an input that holds at the root of a fragment.
type fact struct {
	kind      factKind
	input     int
	predicate ir.Pred
	other     operand
	mask      uint64
}

func newBoundFact(predicate ir.Pred, bound uint64) fact {
	return fact{predicate: predicate, other: newConstant(bound)}
}

// isSatisfiedBy reports whether f holds in vector, where its input has type t.
func (f *fact) isSatisfiedBy(vector *testVector, t valueType) bool {
	if vector.poisoned.contains(f.input) || vector.isPoison(f.other) {
		return f.kind != wellDefinedFact
	}
	value, other := vector.values[f.input], vector.getValue(f.other)
	switch f.kind {
	case comparisonFact:
		return ir.Compare(f.predicate.Num(), t.toNum(value), t.toNum(other))
	case knownBitsFact:
		return value&f.mask == other
	default:
		return true
	}
}

// listWeakerFacts returns facts that f implies and that more inputs satisfy. t is the type of the input.
func (f *fact) listWeakerFacts(t valueType) []fact {
	var weaker []fact
	addComparison := func(predicate ir.Pred, other operand) {
		if predicate != f.predicate || other != f.other {
			weaker = append(weaker, fact{input: f.input, predicate: predicate, other: other})
		}
	}
	bound := f.other.constant
	switch {
	case f.kind != comparisonFact || f.predicate == ir.NE || f.predicate&ir.Equal != 0:
	case !f.other.isConstant():
		addComparison(f.predicate|ir.Equal, f.other)
		addComparison(ir.NE, f.other)
	case f.predicate == ir.ULT && bound <= t.getSignBit(), f.predicate == ir.SGT && bound < t.getSignBit():
		addComparison(ir.SGT, newConstant(t.getMask()))
	case f.predicate == ir.UGT:
		addComparison(ir.NE, newConstant(0))
	}
	return weaker
}

// computeValueFacts returns the nonredundant bounds and known bits of v, which has type t. Their input is not set.
func computeValueFacts(state *analysis.State, v *ir.Value, t valueType) []fact {
	integers := &state.Integers
	var facts []fact
	low := uint64(0)
	if t != pointerType {
		low = integers.UnsignedMin(v).Uint64()
	}
	switch {
	case low > 1:
		facts = append(facts, newBoundFact(ir.UGT, low-1))
	case low == 1 || integers.IsKnownNonZero(v):
		facts = append(facts, newBoundFact(ir.NE, 0))
	}
	if t == pointerType {
		return facts
	}
	high := integers.UnsignedMax(v).Uint64()
	signBit := t.getSignBit()
	mask := t.getMask()
	switch {
	case high == signBit-1 && t != boolType:
		facts = append(facts, newBoundFact(ir.SGT, mask))
	case high < mask:
		facts = append(facts, newBoundFact(ir.ULT, high+1))
	}
	// The signed bounds repeat the unsigned ones if the sign is known.
	if low < signBit && high >= signBit {
		if signedLow := integers.SignedMin(v).Uint64(); signedLow != signBit {
			facts = append(facts, newBoundFact(ir.SGT, (signedLow-1)&mask))
		}
		if signedHigh := integers.SignedMax(v).Uint64(); signedHigh != signBit-1 {
			facts = append(facts, newBoundFact(ir.SLT, (signedHigh+1)&mask))
		}
	}
	ones := integers.KnownOne(v).Uint64()
	known := integers.KnownZero(v).Uint64() | ones
	// The bounds imply the leading known bits.
	known &= 1<<bits.Len64(mask&^known) - 1
	if known != 0 {
		facts = append(facts, fact{kind: knownBitsFact, mask: known, other: newConstant(ones & known)})
	}
	return facts
}

// computeRelations returns the strongest unsigned and signed predicates p for which `a p b` is known.
func computeRelations(state *analysis.State, a, b *ir.Value) []ir.Pred {
	isKnown := func(p ir.Pred) bool { return state.Integers.IsKnownPredicate(p.Num(), a, b) }
	if isKnown(ir.EQ) {
		return []ir.Pred{ir.EQ}
	}
	var relations []ir.Pred
	for _, signedness := range []ir.Pred{0, ir.Signed} {
		for _, p := range []ir.Pred{ir.ULT, ir.UGT, ir.ULE, ir.UGE} {
			if isKnown(p | signedness) {
				relations = append(relations, p|signedness)
				break
			}
		}
	}
	if relations == nil && isKnown(ir.NE) {
		return []ir.Pred{ir.NE}
	}
	return relations
}
