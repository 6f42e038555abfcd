package sat

import (
	"math/bits"

	"github.com/rulegen/rulegen/gen/verify/term"
)

// blaster translates terms to a circuit.
//
// A value of a parametric sort has 64 bits, of which those above its width are arbitrary.
type blaster struct {
	*circuit
	// terms are the subterms of the root, in topological order.
	terms []*term.Term
	// isWidthVar has the variables that are widths. Their inputs are the bits of their masks.
	isWidthVar map[*term.Term]bool
	// vectors holds the bits of each translated term, by ID.
	vectors []vector
	// masks holds, for each width, the vector in which bit i is i < width.
	masks map[*term.Term]vector
	// cutPoints, unless nil, has an input for each condition that selects between wide values. Without it, the decision
	// diagram of every selected bit would contain that of the condition.
	cutPoints      map[literal]literal
	cutPointInputs []literal
	// clauses are side conditions that every model must satisfy.
	clauses [][]literal
}

// newBlaster returns a blaster for the subterms of root.
func newBlaster(root *term.Term) *blaster {
	b := &blaster{
		terms:      term.Subterms(root),
		isWidthVar: map[*term.Term]bool{},
		circuit:    newCircuit(),
		vectors:    make([]vector, root.ID+1),
		masks:      map[*term.Term]vector{},
	}
	for _, width := range term.Widths(b.terms) {
		b.isWidthVar[width] = width.Op == term.Var
	}
	return b
}

// CanBlast reports whether the operation of t has a circuit.
func CanBlast(t *term.Term) bool {
	switch t.Op {
	case term.FDiv, term.FRem, term.FMA, term.Sqrt:
		return false
	case term.SignedToFloat, term.UnsignedToFloat:
		return !t.Args[0].IsParametric()
	case term.FitsSigned, term.FitsUnsigned:
		return t.Args[1].IsConst()
	default:
		return true
	}
}

// blastTerm translates t, whose operands and width must have been translated.
func (b *blaster) blastTerm(t *term.Term) {
	if t.IsParametric() {
		b.getMask(t.Width) // constrains the width, even if no gate reads the mask
	}
	switch {
	case b.isWidthVar[t]:
		b.vectors[t.ID] = b.blastWidthVar(t)
	case t.Op == term.ULT && b.isWidthVar[t.Args[0]] && b.isWidthVar[t.Args[1]]:
		b.vectors[t.ID] = vector{b.isUnsignedLess(b.masks[t.Args[0]], b.masks[t.Args[1]])}
	case t.IsParametric() || len(t.Args) > 0 && t.Args[0].IsParametric():
		b.vectors[t.ID] = b.blastParametric(t)
	default:
		b.vectors[t.ID] = b.blastFixed(t)
	}
}

func (b *blaster) getOperands(t *term.Term) (x, y, z vector) {
	var operands [3]vector
	for i, arg := range t.Args {
		operands[i] = b.vectors[arg.ID]
		if b.cutPoints != nil && arg.Bits == 1 && t.Bits > maxControlBits {
			operands[i] = vector{b.getCutPoint(operands[i][0])}
		}
	}
	return operands[0], operands[1], operands[2]
}

// getCutPoint returns an input that is constrained to equal condition.
func (b *blaster) getCutPoint(condition literal) literal {
	if b.gates[condition.nodeIndex()].kind == inputGate {
		return condition
	}
	output := condition.positive()
	if b.cutPoints[output] == falseLiteral {
		b.cutPoints[output] = b.newInput()
		b.cutPointInputs = append(b.cutPointInputs, b.cutPoints[output])
		b.clauses = append(b.clauses, []literal{b.xor(b.cutPoints[output], output).not()})
	}
	return b.cutPoints[output] ^ condition&1
}

func (b *blaster) blastFixed(t *term.Term) vector {
	x, y, z := b.getOperands(t)
	switch t.Op {
	case term.Const:
		return constVector(t.Num)
	case term.Var:
		return buildVector(t.Bits, func(int) literal { return b.newInput() })
	case term.Ite:
		return b.muxVectors(x[0], y, z)
	case term.Eq:
		return vector{b.isEqual(x, y)}
	case term.ULT:
		return vector{b.isUnsignedLess(x, y)}
	case term.SLT:
		return vector{b.isSignedLess(x, y)}
	case term.Not:
		return x.not()
	case term.And:
		return zipVectors(x, y, b.and)
	case term.Or:
		return zipVectors(x, y, b.or)
	case term.Xor:
		return zipVectors(x, y, b.xor)
	case term.Add, term.Sub, term.Mul, term.UDiv, term.SDiv, term.URem, term.SRem:
		return b.blastArithmetic(t.Op, x, y)
	case term.Shl:
		return b.shiftLeft(x, y)
	case term.LShr:
		return b.shiftRight(x, y, falseLiteral)
	case term.AShr:
		return b.shiftRight(x, y, x.signBit())
	case term.ZExtOrTrunc, term.Bitcast:
		return x.resize(t.Bits, falseLiteral)
	case term.SExtOrTrunc:
		return x.resize(t.Bits, x.signBit())
	case term.PopCount:
		return b.countOnes(x).resize(t.Bits, falseLiteral)
	case term.Clz:
		x = x.reverseGroups(1)
		fallthrough
	case term.Ctz:
		return b.findFirstSet(x, intVector(bits.Len(uint(t.Bits)), t.Bits)).resize(t.Bits, falseLiteral)
	case term.ByteSwap:
		if t.Bits%8 != 0 {
			return x
		}
		return x.reverseGroups(8)
	case term.BitReverse:
		return x.reverseGroups(1)
	case term.UMulOverflows:
		return vector{b.unsignedMulOverflows(x, y)}
	case term.SMulOverflows:
		return vector{b.signedMulOverflows(x, y)}
	case term.FNeg, term.FAbs, term.FLess, term.FEqual, term.IsNaN, term.Class, term.ReplaceNaN:
		return b.blastFloat(t.Op, t.Args[0].Format, x, y)
	default:
		return b.blastFloatArithmetic(t, x, y)
	}
}

func (b *blaster) countOnes(x vector) vector {
	if b.cutPoints != nil {
		return b.countOnesInSequence(x)
	}
	return b.countOnesInTree(x)
}

func (b *blaster) blastArithmetic(op term.Op, x, y vector) vector {
	divide := b.divideUnsigned
	switch op {
	case term.Add:
		return b.add(x, y)
	case term.Sub:
		return b.subtract(x, y)
	case term.Mul:
		return b.multiply(x, y)
	case term.SDiv, term.SRem:
		divide = b.divideSigned
	default:
	}
	quotient, remainder := divide(x, y)
	if op == term.UDiv || op == term.SDiv {
		return quotient
	}
	return remainder
}
