package ir

// Pred is a comparison, as the set of outcomes for which it is true. Predicates therefore combine bit by bit.
type Pred uint8

// The outcomes. The fourth bit means Signed for integers and Unordered for floats.
const (
	Equal Pred = 1 << iota
	Greater
	Less
	Signed
	Unordered = Signed
)

// The integer predicates.
const (
	EQ  = Equal
	NE  = Less | Greater
	UGT = Greater
	UGE = Greater | Equal
	ULT = Less
	ULE = Less | Equal
	SGT = Signed | UGT
	SGE = Signed | UGE
	SLT = Signed | ULT
	SLE = Signed | ULE
)

// IntPredNames has the name of each integer predicate; other entries are empty.
var IntPredNames = [16]string{
	EQ: "eq", NE: "ne", UGT: "ugt", UGE: "uge", ULT: "ult", ULE: "ule", SGT: "sgt", SGE: "sge", SLT: "slt", SLE: "sle",
}

// FloatPredNames has the name of each float predicate.
var FloatPredNames = [16]string{
	"false", "oeq", "ogt", "oge", "olt", "ole", "one", "ord", "uno", "ueq", "ugt", "uge", "ult", "ule", "une", "true",
}

// Swap is the predicate for the operands in the other order.
func (p Pred) Swap() Pred { return p&^NE | p&Less>>1 | p&Greater<<1 }

// Inverse is the opposite of an integer predicate.
func (p Pred) Inverse() Pred { return p ^ (Less | Equal | Greater) }

// Num encodes p as an integer of four bits, the representation that rules compute with.
func (p Pred) Num() Num { return Num{lo: uint64(p), width: 4} }

// PredOf is the inverse of [Pred.Num].
func PredOf(n Num) Pred { return Pred(n.lo) }

// Compare evaluates the integer predicate p, encoded by [Pred.Num], on a and b.
func Compare(p, a, b Num) bool {
	outcome := Greater
	switch {
	case a.Eq(b):
		outcome = Equal
	case PredOf(p)&Signed != 0 && a.SLT(b), PredOf(p)&Signed == 0 && a.ULT(b):
		outcome = Less
	}
	return PredOf(p)&outcome != 0
}
