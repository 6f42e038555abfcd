package expr

import (
	"sync/atomic"

	"github.com/rulegen/rulegen/ir"
)

// Operator is an operator or a standard function of the rule language.
type Operator struct {
	// Infix is the text of a binary operator, and Prefix that of a unary one.
	Infix, Prefix string
	// Template is the text of any other operator, with $1, $2 and $3 for the operands and $T for the result type.
	Template string
	// Eval computes the operator with the methods of [ir.Num] that the language's built-in functions are bound to.
	Eval func(a, b ir.Num, result Sort) ir.Num
	// EvalOp replaces Eval for an IR op that is applied to constants. It supports only the sorts of the example.
	EvalOp func(args [3]ir.Num) ir.Num
	// Cost is added to the cost of the operands.
	Cost          int
	IsPredicate   bool
	IsCommutative bool

	tables [smallSortCount][smallSortCount]atomic.Pointer[Table]
}

func newInfix(text string, cost int, eval func(a, b ir.Num) ir.Num) *Operator {
	return &Operator{Infix: text, Cost: cost, Eval: func(a, b ir.Num, _ Sort) ir.Num { return eval(a, b) }}
}

func newPrefix(text string, eval func(ir.Num) ir.Num) *Operator {
	return &Operator{Prefix: text, Cost: 1, Eval: func(a, _ ir.Num, _ Sort) ir.Num { return eval(a) }}
}

func newUnary(name string, eval func(ir.Num) ir.Num) *Operator {
	return &Operator{Template: name + "($1)", Cost: 2, Eval: func(a, _ ir.Num, _ Sort) ir.Num { return eval(a) }}
}

func newBinary(name string, cost int, eval func(a, b ir.Num) ir.Num) *Operator {
	operator := newInfix("", cost, eval)
	operator.Template = name + "($1, $2)"
	return operator
}

func newCast(name string, eval func(a ir.Num, result Sort) ir.Num) *Operator {
	return &Operator{
		Template: name + "<$T>($1)",
		Cost:     1,
		Eval:     func(a, _ ir.Num, result Sort) ir.Num { return eval(a, result) },
	}
}

func newPredicate(template string, cost int, holds func(a, b ir.Num) bool) *Operator {
	return &Operator{
		Template:    template,
		Cost:        cost,
		IsPredicate: true,
		Eval:        func(a, b ir.Num, _ Sort) ir.Num { return ir.Bool(holds(a, b)) },
	}
}

func newComparison(text string, holds func(a, b ir.Num) bool) *Operator {
	operator := newPredicate("", 1, holds)
	operator.Infix = text
	return operator
}

func newFloatComparison(predicate ir.Pred, cost int) *Operator {
	template := "fcompare(" + ir.FloatPredNames[predicate] + ", $1, $2)"
	return newPredicate(template, cost, func(a, b ir.Num) bool { return ir.FCompare(predicate.Num(), a, b) })
}

func newNoOverflow(name string, overflows func(a, b ir.Num) bool) *Operator {
	return newPredicate("!"+name+"Overflows($1, $2)", 2, func(a, b ir.Num) bool { return !overflows(a, b) })
}

func markCommutative(operator *Operator) *Operator {
	operator.IsCommutative = true
	return operator
}

func truncateOrZeroExtend(a ir.Num, result Sort) ir.Num { return a.ZExtOrTrunc(result.Bits) }
func convertFloat(a ir.Num, result Sort) ir.Num         { return a.Convert(result.Format) }

// The operators on integers.
var (
	Add  = markCommutative(newInfix("+", 1, ir.Num.Add))
	Sub  = newInfix("-", 1, ir.Num.Sub)
	And  = markCommutative(newInfix("&", 1, ir.Num.And))
	Or   = markCommutative(newInfix("|", 1, ir.Num.Or))
	Xor  = markCommutative(newInfix("^", 1, ir.Num.Xor))
	Shl  = newInfix("<<", 1, ir.Num.Shl)
	LShr = newInfix(">>u", 1, ir.Num.LShr)
	AShr = newInfix(">>s", 2, ir.Num.AShr)
	Mul  = markCommutative(newInfix("*", 2, ir.Num.Mul))
	UDiv = newInfix("/u", 2, ir.Num.UDiv)
	SDiv = newInfix("/s", 2, ir.Num.SDiv)
	URem = newInfix("%u", 2, ir.Num.URem)
	SRem = newInfix("%s", 2, ir.Num.SRem)
	UMin = markCommutative(newBinary("umin", 3, ir.Num.UMin))
	UMax = markCommutative(newBinary("umax", 3, ir.Num.UMax))
	SMin = markCommutative(newBinary("smin", 3, ir.Num.SMin))
	SMax = markCommutative(newBinary("smax", 3, ir.Num.SMax))

	UAddSat = markCommutative(newBinary("uaddSat", 3, ir.Num.UAddSat))
	SAddSat = markCommutative(newBinary("saddSat", 3, ir.Num.SAddSat))
	USubSat = newBinary("usubSat", 3, ir.Num.USubSat)
	SSubSat = newBinary("ssubSat", 3, ir.Num.SSubSat)

	Neg        = newPrefix("-", ir.Num.Neg)
	Not        = newPrefix("~", ir.Num.Not)
	Ctlz       = newUnary("ctlz", ir.Num.Clz)
	Cttz       = newUnary("cttz", ir.Num.Ctz)
	CtPop      = newUnary("ctpop", ir.Num.PopCount)
	Abs        = newUnary("abs", ir.Num.Abs)
	ByteSwap   = newUnary("core.bswap", ir.Num.ByteSwap)
	BitReverse = newUnary("bitreverse", ir.Num.BitReverse)
	LowBits    = newUnary("lowBits", func(n ir.Num) ir.Num { return ir.Int(n.Width(), -1).Shl(n).Not() })

	SignMin = &Operator{Template: "signMin", Cost: 1, Eval: func(_, _ ir.Num, result Sort) ir.Num {
		return ir.SignBit(result.Bits)
	}}
	SignMax = &Operator{Template: "signMax", Cost: 1, Eval: func(_, _ ir.Num, result Sort) ir.Num {
		return ir.SignBit(result.Bits).Not()
	}}
)

// The operators on floats.
var (
	FAdd    = markCommutative(newInfix("+", 1, ir.Num.FAdd))
	FSub    = newInfix("-", 1, ir.Num.FSub)
	FMul    = markCommutative(newInfix("*", 1, ir.Num.FMul))
	FDiv    = newInfix("/", 1, ir.Num.FDiv)
	Minimum = markCommutative(newBinary("minimum", 3, ir.Num.Minimum))
	Maximum = markCommutative(newBinary("maximum", 3, ir.Num.Maximum))
	FNeg    = newPrefix("-", ir.Num.FNeg)
	FAbs    = newUnary("fabs", ir.Num.FAbs)
	Floor   = newUnary("floor", ir.Num.Floor)
	Ceil    = newUnary("ceil", ir.Num.Ceil)
)

// The casts.
var (
	ZExt    = newCast("zext", truncateOrZeroExtend)
	Trunc   = newCast("trunc", truncateOrZeroExtend)
	SExt    = newCast("sext", func(a ir.Num, result Sort) ir.Num { return a.SExtOrTrunc(result.Bits) })
	FPExt   = newCast("fpext", convertFloat)
	FPTrunc = newCast("fptrunc", convertFloat)
	SIToFP  = newCast("signedToFloat", func(a ir.Num, result Sort) ir.Num { return a.SignedToFloat(result.Format) })
	UIToFP  = newCast("unsignedToFloat", func(a ir.Num, result Sort) ir.Num { return a.UnsignedToFloat(result.Format) })
	FPToSI  = newCast("toSigned", func(a ir.Num, result Sort) ir.Num {
		if !a.FitsSigned(result.Bits) {
			return result.NewNum(0)
		}
		return a.ToInt(result.Bits)
	})
	FPToUI = newCast("toUnsigned", func(a ir.Num, result Sort) ir.Num {
		if !a.FitsUnsigned(result.Bits) {
			return result.NewNum(0)
		}
		return a.ToInt(result.Bits)
	})
)

// The predicates.
var (
	Eq  = markCommutative(newComparison("==", ir.Num.Eq))
	Ne  = markCommutative(newComparison("!=", func(a, b ir.Num) bool { return !a.Eq(b) }))
	ULT = newComparison("<u", ir.Num.ULT)
	ULE = newComparison("<=u", ir.Num.ULE)
	SLT = newComparison("<s", ir.Num.SLT)
	SLE = newComparison("<=s", ir.Num.SLE)

	IsSubset   = newPredicate("isSubset($1, $2)", 2, func(a, b ir.Num) bool { return a.And(b.Not()).IsZero() })
	IsDisjoint = markCommutative(newPredicate("$1 & $2 == 0", 2, func(a, b ir.Num) bool { return a.And(b).IsZero() }))

	NoUAddOverflow = markCommutative(newNoOverflow("uadd", ir.Num.UAddOverflows))
	NoSAddOverflow = markCommutative(newNoOverflow("sadd", ir.Num.SAddOverflows))
	NoUMulOverflow = markCommutative(newNoOverflow("umul", ir.Num.UMulOverflows))
	NoSMulOverflow = markCommutative(newNoOverflow("smul", ir.Num.SMulOverflows))
	NoUSubOverflow = newNoOverflow("usub", ir.Num.ULT)
	NoSSubOverflow = newNoOverflow("ssub", ir.Num.SSubOverflows)

	IsPowerOf2       = newPredicate("isPowerOf2($1)", 1, func(a, _ ir.Num) bool { return a.OnesCount() == 1 })
	IsPowerOf2OrZero = newPredicate("ctpop($1) <=u 1", 2, func(a, _ ir.Num) bool { return a.OnesCount() <= 1 })
	IsLowMask        = newPredicate("isLowMask($1)", 1, func(a, _ ir.Num) bool {
		return a.And(a.Add(ir.Int(a.Width(), 1))).IsZero()
	})
	ShiftInBounds = newPredicate("shiftInBounds($1)", 1, func(a, _ ir.Num) bool {
		return a.ULT(ir.Int(a.Width(), a.Width()))
	})

	OEq      = markCommutative(newFloatComparison(ir.Equal, 1))
	ONe      = markCommutative(newFloatComparison(ir.Less|ir.Greater, 1))
	OLt      = newFloatComparison(ir.Less, 1)
	OLe      = newFloatComparison(ir.Less|ir.Equal, 1)
	FULt     = newFloatComparison(ir.Unordered|ir.Less, 2)
	FULe     = newFloatComparison(ir.Unordered|ir.Less|ir.Equal, 2)
	IsNotNaN = newPredicate("!isNaN($1)", 1, func(a, _ ir.Num) bool { return !a.IsNaN() })

	BothHold    = newComparison("&&", func(a, b ir.Num) bool { return !a.And(b).IsZero() })
	EitherHolds = newComparison("||", func(a, b ir.Num) bool { return !a.Or(b).IsZero() })
)

// OperatorsByKind has the operator that computes the value of each kind of op, for the kinds that have one.
var OperatorsByKind = map[ir.OpKind]*Operator{
	ir.Add: Add, ir.Sub: Sub, ir.Mul: Mul, ir.UDiv: UDiv, ir.SDiv: SDiv, ir.URem: URem, ir.SRem: SRem,
	ir.Shl: Shl, ir.LShr: LShr, ir.AShr: AShr, ir.And: And, ir.Or: Or, ir.Xor: Xor,
	ir.UMin: UMin, ir.UMax: UMax, ir.SMin: SMin, ir.SMax: SMax,
	ir.UAddSat: UAddSat, ir.SAddSat: SAddSat, ir.USubSat: USubSat, ir.SSubSat: SSubSat,
	ir.Abs: Abs, ir.PopCount: CtPop, ir.Clz: Ctlz, ir.Ctz: Cttz, ir.ByteSwap: ByteSwap, ir.BitReverse: BitReverse,
	ir.ZExt: ZExt, ir.SExt: SExt, ir.Trunc: Trunc,
	ir.FAdd: FAdd, ir.FSub: FSub, ir.FMul: FMul, ir.FDiv: FDiv, ir.FNeg: FNeg, ir.FAbs: FAbs,
}

// Compare returns the term for the integer comparison `a predicate b`.
func Compare(predicate ir.Pred, a, b *Term) *Term {
	operators := map[ir.Pred]*Operator{ir.EQ: Eq, ir.NE: Ne, ir.ULT: ULT, ir.ULE: ULE, ir.SLT: SLT, ir.SLE: SLE}
	if operator := operators[predicate]; operator != nil {
		return Apply(operator, a, b)
	}
	return Apply(operators[predicate.Swap()], b, a)
}
