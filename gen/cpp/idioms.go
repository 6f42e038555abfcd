package cpp

import (
	"slices"
	"strings"

	"github.com/rulegen/rulegen/gen/builtin"
	"github.com/rulegen/rulegen/gen/types"
	"github.com/rulegen/rulegen/ir"
)

// getIntLiteral returns n if the number e is the literal n, at any width.
func getIntLiteral(e *types.Expr) (n int, ok bool) {
	if !e.Calls(builtin.NatToNum) || e.Args[1].Form != types.Lit {
		return 0, false
	}
	return e.Args[1].Int, true
}

func isIntLiteral(e *types.Expr, expected int) bool {
	n, ok := getIntLiteral(e)
	return ok && n == expected
}

// isSignedMax reports whether e is the expansion of signMax.
func isSignedMax(e *types.Expr) bool {
	return e.Calls(builtin.LShr) && isIntLiteral(e.Args[0], -1) && isIntLiteral(e.Args[1], 1)
}

func isSignedMin(e *types.Expr) bool { return e.Calls(builtin.Not) && isSignedMax(e.Args[0]) }

// floatFunctions lists the built-in functions that return a float.
var floatFunctions = []builtin.ID{
	builtin.RealToNum, builtin.FAdd, builtin.FSub, builtin.FMul, builtin.FDiv, builtin.FRem, builtin.FNeg, builtin.FAbs,
	builtin.Sqrt, builtin.Floor, builtin.Ceil, builtin.FTrunc, builtin.Round, builtin.RoundEven, builtin.CopySign,
	builtin.MinNum, builtin.MaxNum, builtin.Minimum, builtin.Maximum, builtin.FMA, builtin.Convert,
	builtin.SignedToFloat, builtin.UnsignedToFloat, builtin.FromBits,
}

// isFloatNumber reports whether e is an APFloat. A number that may be an integer or a float is an APInt of its bits.
func (t *caseTranslator) isFloatNumber(e *types.Expr) bool {
	switch {
	case e.Kind != builtin.Num:
		return false
	case e.Form == types.Lane || e.Calls(builtin.Lane):
		return t.describeType(t.inferType(e.Args[0])).class == types.Float
	case e.Form == types.Cond:
		return t.isFloatNumber(e.Args[1])
	}
	return e.Form == types.Call && slices.Contains(floatFunctions, e.Func.ID)
}

// translateIdiom returns the code for the call e if LLVM has a more direct form than that of its function's template.
func (t *caseTranslator) translateIdiom(e *types.Expr) (c code, ok bool) {
	apply := func(template string, args ...*types.Expr) (code, bool) {
		return expandTemplate(template, t.translateExprs(args)...), true
	}
	switch args := e.Args; {
	case e.Calls(builtin.Eq):
		return t.translateEqualityIdiom(args[0], args[1])
	case isIntLiteral(e, 0):
		return apply("APInt::getZero($0)", args[0])
	case isIntLiteral(e, -1):
		return apply("APInt::getAllOnes($0)", args[0])
	case isSignedMax(e) && t.isPositiveWidth(args[0].Args[0]):
		return apply("APInt::getSignedMaxValue($0)", args[0].Args[0])
	case isSignedMin(e) && t.isPositiveWidth(args[0].Args[0].Args[0]):
		return apply("APInt::getSignMask($0)", args[0].Args[0].Args[0])
	case e.Calls(builtin.SLT) && isIntLiteral(args[1], 0):
		return apply("$0.isNegative()", args[0])
	case e.Calls(builtin.SLE) && isIntLiteral(args[0], 0):
		return apply("$0.isNonNegative()", args[1])
	case e.Calls(builtin.ULT) && args[1].Calls(builtin.NatToNum) && args[1].Args[0] == args[1].Args[1]:
		return apply("$0.ult($1)", args[0], args[1].Args[0]) // a width fits in that many bits
	case (e.Calls(builtin.Add) || e.Calls(builtin.Sub)) && isIntLiteral(args[1], 1):
		return newBinary(t.translateExpr(args[0]), binaryOperators[e.Func.ID], formatNat(1)), true
	case (e.Calls(builtin.Shl) || e.Calls(builtin.LShr)) && isIntLiteral(args[1], 1) &&
		t.isPositiveWidth(args[1].Args[0]):
		return expandTemplate(templates[e.Func.ID], t.translateExpr(args[0]), formatNat(1)), true
	case e.Calls(builtin.Lane) && t.isFloatNumber(e):
		return apply("getFPLane($0, $1)", args...)
	case e.Calls(builtin.IsSplat) && t.isSplatRef(args[0]):
		return trueCode, true
	case e.Calls(builtin.OneUse) && t.maySpeculate():
		return apply("hasOneRealUse(Builder, $0)", args[0])
	case e.Calls(builtin.Compare):
		if predicate, isValid := t.translatePredicate(args[0], false); isValid {
			return newCall("ICmpInst::compare", t.translateExpr(args[1]), t.translateExpr(args[2]), predicate), true
		}
	}
	return t.translateTypeIdiom(e)
}

func (t *caseTranslator) translateTypeIdiom(e *types.Expr) (c code, ok bool) {
	isRootType := func(e *types.Expr) bool { return e.Calls(builtin.TypeOf) && e.Args[0].Var == t.source.Pattern.Var }
	isFixedIntType := func(e *types.Expr) bool {
		return e.Calls(builtin.IntType) && e.Args[1].Form == types.Lit && t.describeType(e).class == types.Int
	}
	switch args := e.Args; {
	case isRootType(e):
		return newPrimary("Ty"), true
	case e.Calls(builtin.Width) && isRootType(args[0]):
		return newPrimary("BitWidth"), true
	case e.Calls(builtin.Width) && args[0].Calls(builtin.TypeOf):
		return newCall("getBitWidth", t.translateExpr(args[0].Args[0])), true
	case e.Calls(builtin.TypeEq) && args[0].Calls(builtin.ScalarType) && isFixedIntType(args[1]):
		scalarOrVector := t.translateExpr(args[0].Args[0])
		return expandTemplate("$0->isIntOrIntVectorTy($1)", scalarOrVector, formatNat(args[1].Args[1].Int)), true
	case isFixedIntType(e):
		return expandTemplate("cast<Type>(Builder.getIntNTy($0))", formatNat(args[1].Int)), true
	}
	return code{}, false
}

// translateEqualityIdiom returns the code for a == b on numbers, if it is not that operator on two APInts.
func (t *caseTranslator) translateEqualityIdiom(a, b *types.Expr) (c code, ok bool) {
	apply := func(template string, args ...*types.Expr) (code, bool) {
		return expandTemplate(template, t.translateExprs(args)...), true
	}
	if c, ok := t.translatePredicateTest(a, b); ok {
		return c, true
	}
	switch {
	case t.isFloatNumber(a) && t.isFloatNumber(b):
		return apply("$0.bitwiseIsEqual($1)", a, b)
	case isIntLiteral(b, 0) && a.Calls(builtin.And) && a.Args[1].Calls(builtin.Not):
		return apply("$0.isSubsetOf($1)", a.Args[0], a.Args[1].Args[0])
	case isIntLiteral(b, 0):
		return apply("$0.isZero()", a)
	case isIntLiteral(b, -1):
		return apply("$0.isAllOnes()", a)
	case isIntLiteral(b, 1) && a.Calls(builtin.CtPop) && t.isPositiveWidth(b.Args[0]):
		return apply("$0.isPowerOf2()", a.Args[0])
	case isIntLiteral(b, 1) && t.isPositiveWidth(b.Args[0]):
		return apply("$0.isOne()", a)
	case isSignedMin(b) && t.isPositiveWidth(b.Args[0].Args[0].Args[0]):
		return apply("$0.isSignMask()", a)
	case isSignedMax(b) && t.isPositiveWidth(b.Args[0].Args[0]):
		return apply("$0.isMaxSignedValue()", a)
	}
	return code{}, false
}

// isPositiveWidth reports whether the nat e is the width of a valid integer type.
func (t *caseTranslator) isPositiveWidth(e *types.Expr) bool {
	return e.Form == types.Lit && e.Int > 0 || e.Calls(builtin.Width) && t.describeType(e.Args[0]).class == types.Int
}

// predicateBits is the width of the number that encodes a predicate.
const predicateBits = 4

const allOutcomes = int(ir.Less | ir.Equal | ir.Greater)

func formatPredicate(p ir.Pred, isFloat bool) code {
	if isFloat {
		return newPrimary("FCmpInst::FCMP_" + strings.ToUpper(ir.FloatPredNames[p]))
	}
	return newPrimary("ICmpInst::ICMP_" + strings.ToUpper(ir.IntPredNames[p]))
}

// translatePredicate returns the number e as a CmpInst::Predicate. isValid is false if, for an icmp, the result may
// be FCMP_FALSE or FCMP_TRUE.
func (t *caseTranslator) translatePredicate(e *types.Expr, isFloat bool) (c code, isValid bool) {
	switch {
	case t.isDirectPredicate(e, isFloat):
		return t.translateDirectPredicate(e, isFloat), true
	case isFloat:
		return newCall("FCmpInst::Predicate", t.translateExpr(e).selectMember(".getZExtValue()")), true
	}
	return newCall("decodeICmpPredicate", t.translateExpr(e)), false
}

// isDirectPredicate reports whether CmpInst's own functions compute the predicate e.
func (t *caseTranslator) isDirectPredicate(e *types.Expr, isFloat bool) bool {
	if n, ok := getIntLiteral(e); ok {
		return n >= 0 && n < 1<<predicateBits && (isFloat || ir.IntPredNames[n] != "")
	}
	switch e.Form {
	case types.Ref:
		kind, ok := t.predicateKinds[e.Var]
		return ok && isFloat == (kind == ir.FloatPred)
	case types.Cond:
		return t.isDirectPredicate(e.Args[1], isFloat) && t.isDirectPredicate(e.Args[2], isFloat)
	}
	return findPredicateFunction(e, isFloat) != "" && t.isDirectPredicate(e.Args[0], isFloat)
}

// findPredicateFunction returns the function of CmpInst that e applies to its first argument, or "".
func findPredicateFunction(e *types.Expr, isFloat bool) string {
	switch {
	case e.Calls(builtin.Swapped):
		return "CmpInst::getSwappedPredicate"
	case isFloat && e.Calls(builtin.Not), !isFloat && e.Calls(builtin.Xor) && isIntLiteral(e.Args[1], allOutcomes):
		return "CmpInst::getInversePredicate"
	case !isFloat && e.Calls(builtin.And) && isIntLiteral(e.Args[1], allOutcomes):
		return "ICmpInst::getUnsignedPredicate"
	}
	return ""
}

func (t *caseTranslator) translateDirectPredicate(e *types.Expr, isFloat bool) code {
	if n, ok := getIntLiteral(e); ok {
		return formatPredicate(ir.Pred(n), isFloat)
	}
	switch e.Form {
	case types.Ref:
		return t.varCode[e.Var]
	case types.Cond:
		return newConditional(t.translateExpr(e.Args[0]),
			t.translatePlainPredicate(e.Args[1], isFloat), t.translatePlainPredicate(e.Args[2], isFloat))
	default:
		return newCall(findPredicateFunction(e, isFloat), t.translateDirectPredicate(e.Args[0], isFloat))
	}
}

// translatePlainPredicate is like translateDirectPredicate, but converts a CmpPredicate, which also holds samesign.
func (t *caseTranslator) translatePlainPredicate(e *types.Expr, isFloat bool) code {
	if e.Form == types.Ref {
		return newCall("CmpInst::Predicate", t.varCode[e.Var])
	}
	return t.translateDirectPredicate(e, isFloat)
}

// translatePredicateTest returns the code for a == b if it compares predicates, or tests a bit that CmpInst names.
func (t *caseTranslator) translatePredicateTest(a, b *types.Expr) (c code, ok bool) {
	isMatchedPredicate := func(e *types.Expr, isFloat bool) (found bool) {
		e.Walk(func(e *types.Expr) { found = found || e.Form == types.Ref && e.Kind == builtin.Num })
		return found && e.Form != types.Cond && t.isDirectPredicate(e, isFloat)
	}
	for _, isFloat := range []bool{false, true} {
		if isMatchedPredicate(a, isFloat) && t.isDirectPredicate(b, isFloat) {
			return newBinary(t.translateDirectPredicate(a, isFloat), "==", t.translatePlainPredicate(b, isFloat)), true
		}
	}
	if !isIntLiteral(b, 0) || !a.Calls(builtin.And) || !isMatchedPredicate(a.Args[0], false) {
		return code{}, false
	}
	bit, _ := getIntLiteral(a.Args[1])
	function := map[int]string{int(ir.Signed): "CmpInst::isSigned", int(ir.Equal): "CmpInst::isTrueWhenEqual"}[bit]
	if function == "" {
		return code{}, false
	}
	return newNot(newCall(function, t.translateDirectPredicate(a.Args[0], false))), true
}
