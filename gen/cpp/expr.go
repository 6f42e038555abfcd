package cpp

import (
	"cmp"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/rulegen/rulegen/gen/builtin"
	"github.com/rulegen/rulegen/gen/types"
	"github.com/rulegen/rulegen/ir"
)

// maxRepeatedLength is the length of the longest expression that is repeated instead of being bound to a variable.
const maxRepeatedLength = 32

// maxOneLineLambdaLength is the length of the longest parameter list and result that stay on one line.
const maxOneLineLambdaLength = 44

// translateExpr returns the code of e. It may add declarations and preconditions to the enclosing blocks.
func (t *caseTranslator) translateExpr(e *types.Expr) code {
	if bound, ok := t.block.lookupBinding(e); ok {
		return bound
	}
	if createsOps(e) && e.Kind == builtin.Value {
		return t.bindValue(e)
	}
	current, target := t.block, t.block.findBindingBlock(e)
	t.block = target
	defer func() { t.block = current }()
	c := t.translateForm(e)
	isRepeated := max(target.useCounts[e], current.useCounts[e]) > 1 && len(c.text) > maxRepeatedLength
	// An analysis or a list is not recomputed in each iteration.
	isCostly := e.Query != nil && e.Kind == builtin.Num || e.Form == types.Collect
	cppType := t.getCPPType(e)
	if cppType == "" || !isRepeated && (!isCostly || target == current) {
		return c
	}
	target.bindings[e] = t.declareLocal(cppType, suggestName(e), c)
	return target.bindings[e]
}

func (t *caseTranslator) translateExprs(exprs []*types.Expr) []code {
	list := make([]code, len(exprs))
	for i, e := range exprs {
		list[i] = t.translateExpr(e)
	}
	return list
}

// declareLocal adds the declaration of a variable with the initializer value, and returns its name.
func (t *caseTranslator) declareLocal(cppType, baseName string, value code) code {
	name := t.locals.allocateName(baseName)
	if !strings.HasSuffix(cppType, "*") {
		cppType += " "
	}
	t.block.addStatement(cppType + name + " = " + value.text + ";")
	return newPrimary(name)
}

// getCPPType returns the C++ type of e, or "" if e is never held in a variable.
func (t *caseTranslator) getCPPType(e *types.Expr) string {
	if t.isFloatNumber(e) {
		return "APFloat"
	}
	if e.Form == types.Const {
		return "Constant *"
	}
	return map[builtin.Kind]string{
		builtin.Bool: "bool", builtin.Nat: "int64_t", builtin.Num: "APInt", builtin.Value: "Value *",
		builtin.Type: "Type *", builtin.List: "IndexList", builtin.Values: "ValueList",
	}[e.Kind]
}

// suggestName returns a name for a variable that holds e.
func suggestName(e *types.Expr) string {
	switch {
	case e.Query != nil:
		return toLocalName(e.Func.Name)
	case e.Calls(builtin.Width):
		return "Width"
	case e.Form == types.Const:
		return "NewC"
	}
	return map[builtin.Kind]string{
		builtin.Bool: "Cond", builtin.Nat: "Count", builtin.Num: "Bits", builtin.Value: "V", builtin.Type: "NewTy",
		builtin.List: "NewMask", builtin.Values: "NewIndices",
	}[e.Kind]
}

func (t *caseTranslator) translateForm(e *types.Expr) code {
	if e.Kind == builtin.Values && e.Form == types.Collect {
		rejectRule(eachCause)
	}
	switch e.Form {
	case types.Ref:
		if _, isPredicate := t.predicateKinds[e.Var]; isPredicate {
			return newCall("encodePredicate", t.varCode[e.Var])
		}
		return t.varCode[e.Var]
	case types.Lit:
		return translateLiteral(e)
	case types.Call:
		return t.translateCall(e)
	case types.And:
		return newAnd(t.translateExpr(e.Args[0]), t.translateExpr(e.Args[1]))
	case types.Or:
		return newOr(t.translateExpr(e.Args[0]), t.translateExpr(e.Args[1]))
	case types.Not:
		return t.translateNegation(e.Args[0])
	case types.Cond:
		args := t.translateExprs(e.Args)
		if e.Kind == builtin.Value {
			args[1] = newCall("cast<Value>", args[1])
		}
		return newConditional(args[0], args[1], args[2])
	case types.Lane:
		return t.translateLane(e)
	case types.AllLanes:
		return t.translateAllLanes(e)
	case types.Const:
		return t.translateConstant(e)
	case types.All:
		return newCall("allIndices", t.translateExpr(e.Args[0]), t.translateIndexLambda(e))
	case types.Collect:
		return newCall("mapIndices", t.translateExpr(e.Args[0]), t.translateIndexLambda(e))
	case types.ListOf:
		return newPrimary(t.getCPPType(e) + "({" + joinCode(t.translateExprs(e.Args), ", ") + "})")
	default:
		panic(fmt.Sprintf("cpp: the expression form %d cannot occur in a rule", e.Form))
	}
}

// translateNegation returns !e, with the negation folded into a comparison.
func (t *caseTranslator) translateNegation(e *types.Expr) code {
	c := t.translateExpr(e)
	negated := negatedComparisons[c.operator]
	if negated == "" || strings.Count(c.text, " "+c.operator+" ") != 1 {
		return newNot(c)
	}
	return code{strings.Replace(c.text, " "+c.operator+" ", " "+negated+" ", 1), negated}
}

// floatFormats holds the name of the semantics in APFloat, and the suffix of the type's predicate and getter.
var floatFormats = map[ir.Format]struct{ semantics, typeName string }{
	ir.Half: {"IEEEhalf", "Half"}, ir.BFloat: {"BFloat", "BFloat"}, ir.Single: {"IEEEsingle", "Float"},
	ir.Double: {"IEEEdouble", "Double"}, ir.X87: {"x87DoubleExtended", "X86_FP80"}, ir.Quad: {"IEEEquad", "FP128"},
}

func translateLiteral(e *types.Expr) code {
	switch {
	case e.Kind == builtin.Bool:
		return newPrimary(strconv.FormatBool(e.Int != 0))
	case e.Kind == builtin.Format:
		return newCall("APFloat::" + floatFormats[ir.Format(e.Int)].semantics)
	case e.Kind == builtin.Real && (math.IsNaN(e.Real) || math.IsInf(e.Real, 0)):
		return newPrimary(fmt.Sprintf("bit_cast<double>(UINT64_C(%#x))", math.Float64bits(e.Real)))
	case e.Kind == builtin.Real:
		text := strconv.FormatFloat(e.Real, 'g', -1, 64)
		if !strings.ContainsAny(text, ".e") {
			text += ".0"
		}
		return newPrimary(text)
	}
	return formatNat(e.Int)
}

func formatNat(n int) code {
	switch {
	case n == math.MinInt64:
		return newPrimary("INT64_MIN")
	case n < 0:
		return code{strconv.Itoa(n), prefixOperator}
	}
	return newPrimary(strconv.Itoa(n))
}

// isSplatRef reports whether e is a constant that m_APInt has bound.
func (t *caseTranslator) isSplatRef(e *types.Expr) bool {
	return e.Form == types.Ref && t.isSplat[e.Var]
}

func (t *caseTranslator) translateLane(e *types.Expr) code {
	constant := e.Args[0]
	if t.isSplatRef(constant) {
		return newPrefix("*", t.varCode[constant.Var])
	}
	parameter, ok := t.block.lanes[e]
	if !ok {
		rejectRule("a lane of a constant that is read outside a loop over its lanes")
	}
	return parameter
}

// listLaneConstants returns those of constants whose lanes may differ.
func (t *caseTranslator) listLaneConstants(constants []*types.Expr) (varying []*types.Expr) {
	for _, constant := range constants {
		if !t.isSplatRef(constant) {
			varying = append(varying, constant)
		}
	}
	return varying
}

func (t *caseTranslator) translateAllLanes(e *types.Expr) code {
	constants := t.listLaneConstants(e.Args[1:])
	if constants == nil {
		return t.translateExpr(e.Args[0])
	}
	t.requirePreconditions(e)
	args := t.translateExprs(constants)
	return newCall("allLanes", append([]code{t.translateLaneLambda(e.Args[0], constants)}, args...)...)
}

func (t *caseTranslator) translateConstant(e *types.Expr) code {
	t.requirePreconditions(e)
	resultType := e.Args[0]
	number := e.Args[1]
	constants := t.listLaneConstants(e.Args[2:])
	if len(constants) == 1 && number.Form == types.Lane && !t.hasLaterTypeTest &&
		t.describeType(resultType) == t.describeType(t.inferType(constants[0])) {
		return t.translateExpr(constants[0])
	}
	typeCode := t.translateExpr(resultType)
	if constants != nil {
		args := t.translateExprs(constants)
		return newCall("mapLanes", append([]code{typeCode, t.translateLaneLambda(number, constants)}, args...)...)
	}
	switch n, isLiteral := getIntLiteral(number); {
	case t.isFloatNumber(number):
		return newCall("ConstantFP::get", typeCode, t.translateExpr(number))
	case t.describeType(resultType).class != types.Int:
		return newCall("getSplatConstant", typeCode, t.translateExpr(number))
	case isLiteral && n == 0:
		return newCall("Constant::getNullValue", typeCode)
	case isLiteral && n == -1:
		return newCall("Constant::getAllOnesValue", typeCode)
	case isLiteral && n == 1:
		return newCall("ConstantInt::get", typeCode, formatNat(1))
	case number.Calls(builtin.BoolToNum):
		return newCall("ConstantInt::getBool", typeCode, t.translateExpr(number.Args[0]))
	}
	return newCall("ConstantInt::get", typeCode, t.translateExpr(number))
}

// translateLaneLambda returns body as a function of one lane of each of constants.
func (t *caseTranslator) translateLaneLambda(body *types.Expr, constants []*types.Expr) code {
	lambda := newBlock(t.block)
	lambda.lanes = map[*types.Expr]code{}
	var parameters []string
	for _, constant := range constants {
		lane := t.newExpr(types.Lane, builtin.Num, constant)
		name := t.nameLane(constant)
		lambda.lanes[lane] = newPrimary(name)
		parameters = append(parameters, "const "+t.getCPPType(lane)+" &"+name)
	}
	return t.translateLambda(lambda, parameters, body)
}

// nameLane returns the name of the parameter for a lane of constant, which is the same in every lambda.
func (t *caseTranslator) nameLane(constant *types.Expr) string {
	if t.laneNames[constant] == "" {
		t.laneNames[constant] = t.locals.allocateName(cmp.Or(t.varCode[constant.Var].text, "C") + "Val")
	}
	return t.laneNames[constant]
}

// translateIndexLambda returns the body of loop, a [types.All] or a [types.Collect], as a function of its index.
func (t *caseTranslator) translateIndexLambda(loop *types.Expr) code {
	lambda := newBlock(t.block)
	lambda.index = loop.Var
	name := t.locals.allocateName("Index")
	t.varCode[loop.Var] = newPrimary(name)
	return t.translateLambda(lambda, []string{"int64_t " + name}, loop.Args[1])
}

func (t *caseTranslator) translateLambda(lambda *block, parameters []string, body *types.Expr) code {
	lambda.useCounts = countUses(body)
	t.block = lambda
	result := t.translateExpr(body)
	t.block = lambda.parent
	header := "[&](" + strings.Join(parameters, ", ") + ") {"
	if len(lambda.statements) == 0 && len(header)+len(result.text) <= maxOneLineLambdaLength {
		return newPrimary(header + " return " + result.text + "; }")
	}
	return newPrimary(header + "\n" + lambda.formatStatements() + "return " + result.text + ";\n}")
}
