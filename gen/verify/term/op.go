package term

import (
	"math"

	"github.com/rulegen/rulegen/ir"
)

// Op is an operation. Each is evaluated by a method of [ir.Num], so the checker and the constant folder agree.
type Op uint8

// The operations. Floating-point arithmetic returns the default NaN for every NaN; ReplaceNaN substitutes another.
const (
	Const Op = iota
	Var
	Ite
	Eq
	ULT
	SLT
	Not
	And
	Or
	Xor
	Add
	Sub
	Mul
	UDiv
	SDiv
	URem
	SRem
	Shl
	LShr
	AShr
	ZExtOrTrunc
	SExtOrTrunc
	Bitcast // reinterprets the bits in another format
	PopCount
	Clz
	Ctz
	ByteSwap
	BitReverse
	UMulOverflows
	SMulOverflows

	FNeg
	FAbs
	FLess
	FEqual
	IsNaN
	Class
	ReplaceNaN // the second operand if both are NaNs, otherwise the first
	FAdd
	FSub
	FMul
	FDiv
	FRem
	FMA
	Sqrt
	Floor
	Ceil
	FTrunc
	Round
	RoundEven
	Convert
	SignedToFloat
	UnsignedToFloat
	ToSigned     // 0 unless the float fits
	ToUnsigned   // 0 unless the float fits
	FitsSigned   // the second operand is the width, as a constant
	FitsUnsigned // as FitsSigned

	// NumOps is the number of operations.
	NumOps
)

const (
	isCommutative = 1 << iota
	isPredicate
	hasMixedSorts // the operands differ in sort
	isFloatOp     // an operand or the result is a float
	isRounding    // floating-point arithmetic
)

type evaluator func(s Sort, a, b, c ir.Num) ir.Num

func unaryOp(f func(a ir.Num) ir.Num) evaluator {
	return func(_ Sort, a, _, _ ir.Num) ir.Num { return f(a) }
}

func binaryOp(f func(a, b ir.Num) ir.Num) evaluator {
	return func(_ Sort, a, b, _ ir.Num) ir.Num { return f(a, b) }
}

func predicateOp(f func(a, b ir.Num) bool) evaluator {
	return func(_ Sort, a, b, _ ir.Num) ir.Num { return ir.Bool(f(a, b)) }
}

func resizeOp(f func(a ir.Num, width int) ir.Num) evaluator {
	return func(s Sort, a, _, _ ir.Num) ir.Num { return f(a, s.Bits) }
}

func convertOp(f func(a ir.Num, to ir.Format) ir.Num) evaluator {
	return func(s Sort, a, _, _ ir.Num) ir.Num { return f(a, s.Format) }
}

func compareOp(p ir.Pred) evaluator {
	return predicateOp(func(a, b ir.Num) bool { return ir.FCompare(p.Num(), a, b) })
}

func floatToIntOp(fits func(a ir.Num, width int) bool) evaluator {
	return func(s Sort, a, _, _ ir.Num) ir.Num { return selectNum(fits(a, s.Bits), a.ToInt(s.Bits), s.Num(0)) }
}

func fitsIntOp(fits func(a ir.Num, width int) bool) evaluator {
	return predicateOp(func(a, b ir.Num) bool { return fits(a, int(b.Int64())) })
}

func selectNum(c bool, a, b ir.Num) ir.Num {
	if c {
		return a
	}
	return b
}

func evalFMA(_ Sort, a, b, c ir.Num) ir.Num { return a.FMA(b, c) }

func replaceNaN(a, b ir.Num) ir.Num { return selectNum(a.IsNaN() && b.IsNaN(), b, a) }

func isNaN(a, _ ir.Num) bool { return a.IsNaN() }

var ops = [NumOps]struct {
	name   string
	traits uint8
	eval   evaluator
}{
	Const:         {name: "const"},
	Var:           {name: "var"},
	Ite:           {"ite", 0, func(_ Sort, c, a, b ir.Num) ir.Num { return selectNum(c.IsZero(), b, a) }},
	Eq:            {"eq", isCommutative | isPredicate, predicateOp(ir.Num.Eq)},
	ULT:           {"ult", isPredicate, predicateOp(ir.Num.ULT)},
	SLT:           {"slt", isPredicate, predicateOp(ir.Num.SLT)},
	Not:           {"not", 0, unaryOp(ir.Num.Not)},
	And:           {"and", isCommutative, binaryOp(ir.Num.And)},
	Or:            {"or", isCommutative, binaryOp(ir.Num.Or)},
	Xor:           {"xor", isCommutative, binaryOp(ir.Num.Xor)},
	Add:           {"add", isCommutative, binaryOp(ir.Num.Add)},
	Sub:           {"sub", 0, binaryOp(ir.Num.Sub)},
	Mul:           {"mul", isCommutative, binaryOp(ir.Num.Mul)},
	UDiv:          {"udiv", 0, binaryOp(ir.Num.UDiv)},
	SDiv:          {"sdiv", 0, binaryOp(ir.Num.SDiv)},
	URem:          {"urem", 0, binaryOp(ir.Num.URem)},
	SRem:          {"srem", 0, binaryOp(ir.Num.SRem)},
	Shl:           {"shl", 0, binaryOp(ir.Num.Shl)},
	LShr:          {"lshr", 0, binaryOp(ir.Num.LShr)},
	AShr:          {"ashr", 0, binaryOp(ir.Num.AShr)},
	ZExtOrTrunc:   {"zextOrTrunc", 0, resizeOp(ir.Num.ZExtOrTrunc)},
	SExtOrTrunc:   {"sextOrTrunc", 0, resizeOp(ir.Num.SExtOrTrunc)},
	Bitcast:       {"bitcast", 0, convertOp(ir.Num.WithFormat)},
	PopCount:      {"ctpop", 0, unaryOp(ir.Num.PopCount)},
	Clz:           {"ctlz", 0, unaryOp(ir.Num.Clz)},
	Ctz:           {"cttz", 0, unaryOp(ir.Num.Ctz)},
	ByteSwap:      {"bswap", 0, unaryOp(ir.Num.ByteSwap)},
	BitReverse:    {"bitreverse", 0, unaryOp(ir.Num.BitReverse)},
	UMulOverflows: {"umulOverflows", isCommutative | isPredicate, predicateOp(ir.Num.UMulOverflows)},
	SMulOverflows: {"smulOverflows", isCommutative | isPredicate, predicateOp(ir.Num.SMulOverflows)},

	FNeg:            {"fneg", isFloatOp, unaryOp(ir.Num.FNeg)},
	FAbs:            {"fabs", isFloatOp, unaryOp(ir.Num.FAbs)},
	FLess:           {"fless", isFloatOp | isPredicate, compareOp(ir.Less)},
	FEqual:          {"fequal", isFloatOp | isCommutative | isPredicate, compareOp(ir.Equal)},
	IsNaN:           {"isNaN", isFloatOp | isPredicate, predicateOp(isNaN)},
	Class:           {"class", isFloatOp, unaryOp(ir.Num.Class)},
	ReplaceNaN:      {"replaceNaN", isFloatOp, binaryOp(replaceNaN)},
	FAdd:            {"fadd", isFloatOp | isCommutative | isRounding, binaryOp(ir.Num.FAdd)},
	FSub:            {"fsub", isFloatOp | isRounding, binaryOp(ir.Num.FSub)},
	FMul:            {"fmul", isFloatOp | isCommutative | isRounding, binaryOp(ir.Num.FMul)},
	FDiv:            {"fdiv", isFloatOp | isRounding, binaryOp(ir.Num.FDiv)},
	FRem:            {"frem", isFloatOp | isRounding, binaryOp(ir.Num.FRem)},
	FMA:             {"fma", isFloatOp | isCommutative | isRounding, evalFMA},
	Sqrt:            {"sqrt", isFloatOp | isRounding, unaryOp(ir.Num.Sqrt)},
	Floor:           {"floor", isFloatOp | isRounding, unaryOp(ir.Num.Floor)},
	Ceil:            {"ceil", isFloatOp | isRounding, unaryOp(ir.Num.Ceil)},
	FTrunc:          {"ftrunc", isFloatOp | isRounding, unaryOp(ir.Num.FTrunc)},
	Round:           {"round", isFloatOp | isRounding, unaryOp(ir.Num.Round)},
	RoundEven:       {"roundeven", isFloatOp | isRounding, unaryOp(ir.Num.RoundEven)},
	Convert:         {"convert", isFloatOp | isRounding, convertOp(ir.Num.Convert)},
	SignedToFloat:   {"signedToFloat", isFloatOp, convertOp(ir.Num.SignedToFloat)},
	UnsignedToFloat: {"unsignedToFloat", isFloatOp, convertOp(ir.Num.UnsignedToFloat)},
	ToSigned:        {"toSigned", isFloatOp, floatToIntOp(ir.Num.FitsSigned)},
	ToUnsigned:      {"toUnsigned", isFloatOp, floatToIntOp(ir.Num.FitsUnsigned)},
	FitsSigned:      {"fitsSigned", isFloatOp | isPredicate | hasMixedSorts, fitsIntOp(ir.Num.FitsSigned)},
	FitsUnsigned:    {"fitsUnsigned", isFloatOp | isPredicate | hasMixedSorts, fitsIntOp(ir.Num.FitsUnsigned)},
}

// String returns the name of op.
func (op Op) String() string { return ops[op].name }

// IsCommutative reports whether the first two operands of op can be swapped.
func (op Op) IsCommutative() bool { return ops[op].traits&isCommutative != 0 }

// IsFloatOp reports whether op is specific to floats.
func (op Op) IsFloatOp() bool { return ops[op].traits&isFloatOp != 0 }

// IsShift reports whether op is Shl, LShr or AShr.
func (op Op) IsShift() bool { return op == Shl || op == LShr || op == AShr }

// IsDivision reports whether op is an integer quotient or remainder.
func (op Op) IsDivision() bool { return op == UDiv || op == SDiv || op == URem || op == SRem }

// Rounds reports whether op is floating-point arithmetic, for which every NaN result is the default NaN.
func (op Op) Rounds() bool { return ops[op].traits&isRounding != 0 }

// Eval applies op to a, b and c, with the fixed result sort s. Operands beyond the arity of op are ignored.
func (op Op) Eval(s Sort, a, b, c ir.Num) ir.Num {
	n := ops[op].eval(s, a, b, c).WithFormat(s.Format)
	if op.Rounds() && n.IsNaN() {
		return DefaultNaN(s.Format)
	}
	return n
}

// Infinity returns the positive infinity of format.
func Infinity(format ir.Format) ir.Num { return ir.FloatOf(format, math.Inf(1)) }

// QuietBit returns the integer mask of the bit that makes a NaN of format f quiet.
func QuietBit(f ir.Format) ir.Num { return ir.Uint(f.Bits(), 1).ShiftLeft(f.Precision() - 2) }

// DefaultNaN returns the positive quiet NaN of format f with an empty payload.
func DefaultNaN(f ir.Format) ir.Num { return Infinity(f).Or(QuietBit(f)).WithFormat(f) }

// InvertOdd returns the multiplicative inverse of the odd integer n, modulo 2^width.
func InvertOdd(n ir.Num) ir.Num {
	inverse, two := n, ir.Uint(n.Width(), 2)
	for correctBits := 3; correctBits < n.Width(); correctBits *= 2 { // Newton iteration
		inverse = inverse.Mul(two.Sub(n.Mul(inverse)))
	}
	return inverse
}
