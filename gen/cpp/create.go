package cpp

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	"github.com/rulegen/rulegen/gen/builtin"
	"github.com/rulegen/rulegen/gen/types"
	"github.com/rulegen/rulegen/ir"
)

// armChoice is one arm of a conditional between values.
type armChoice struct {
	conditional *types.Expr
	argIndex    int
}

func isOpExpr(e *types.Expr) bool { return e.Form == types.Make || e.Form == types.Try }

// createsOps reports whether evaluating the value e itself may create or simplify an op.
func createsOps(e *types.Expr) bool {
	return isOpExpr(e) || e.Form == types.Cond && (createsOps(e.Args[1]) || createsOps(e.Args[2]))
}

// listUnconditionalValues returns e and the values that are evaluated whenever e is, operands first.
func listUnconditionalValues(e *types.Expr) (values []*types.Expr) {
	var visit func(e *types.Expr)
	visit = func(e *types.Expr) {
		if e.Kind == builtin.Values && e.Form == types.ListOf {
			for _, element := range e.Args {
				visit(element)
			}
		}
		if e.Kind != builtin.Value || slices.Contains(values, e) {
			return
		}
		if isOpExpr(e) {
			for _, arg := range getOpArgs(e) {
				visit(arg)
			}
		}
		values = append(values, e)
	}
	visit(e)
	return values
}

// emitValue adds statements that compute the value e and end with formatUse of it. It creates each op in a statement
// of its own, in the order of the Go back ends, and only after all preconditions have been tested.
func (t *caseTranslator) emitValue(e *types.Expr, formatUse func(code) string) {
	if _, isBound := t.block.lookupBinding(e); isBound || !createsOps(e) && e.Form != types.Cond {
		t.block.addStatement(formatUse(t.translateExpr(e)))
		return
	}
	t.prepareOperands(e)
	switch e.Form {
	case types.Make:
		t.block.addStatement(formatUse(t.translateNewOp(e)))
	case types.Try:
		t.block.addStatement(formatUse(t.bindValue(e)))
	default:
		t.emitConditional(e, formatUse)
	}
}

// prepareOperands tests the preconditions of all that e always evaluates, and binds the ops other than e.
func (t *caseTranslator) prepareOperands(e *types.Expr) {
	values := listUnconditionalValues(e)
	for _, value := range values {
		t.requirePreconditions(value)
	}
	// An op that both an arm and the code after it use must be created before the arm.
	for _, value := range values[:len(values)-1] {
		value.Walk(func(inner *types.Expr) {
			if createsOps(inner) && slices.Contains(values, inner) {
				t.bindValue(inner)
			}
		})
		if value.Form == types.Const && t.listLaneConstants(value.Args[2:]) != nil && value.Args[1].Form != types.Lane {
			t.bindValue(value)
		}
	}
}

// bindValue returns a variable, or another cheap expression, for the value e. The current block fails if e does.
func (t *caseTranslator) bindValue(e *types.Expr) code {
	if bound, ok := t.block.lookupBinding(e); ok {
		return bound
	}
	if e.Form == types.Ref {
		return t.translateExpr(e)
	}
	if t.block.isLambda() {
		rejectRule("an op that is created inside a loop")
	}
	if createsOps(e) {
		t.prepareOperands(e)
	}
	var name code
	switch {
	case e.Form == types.Make:
		name = t.declareLocal("Value *", "New"+t.lookupOp(e.Def).name, t.translateNewOp(e))
	case e.Form == types.Try:
		baseName := toLocalName(cmp.Or(t.valueNames[e], "Simplified"))
		name = t.declareLocal("Value *", baseName, t.translateSimplification(e))
		t.block.addTest(name)
	case createsOps(e):
		name = t.declareLocal("Value *", "Chosen", newPrimary("nullptr"))
		if t.emitConditional(e, func(c code) string { return name.text + " = " + c.text + ";" }) {
			t.block.addTest(name)
		}
	default:
		name = t.declareLocal(t.getCPPType(e), toLocalName(cmp.Or(t.valueNames[e], suggestName(e))), t.translateForm(e))
	}
	t.block.bindings[e] = name
	return name
}

// emitConditional adds an `if` for the conditional e, with formatUse in each arm. It reports whether an arm may fail.
func (t *caseTranslator) emitConditional(e *types.Expr, formatUse func(code) string) (mayFail bool) {
	condition := t.translateExpr(e.Args[0])
	outer, outerConditions := t.block, t.testedConditions
	var arms []string
	for _, argIndex := range []int{1, 2} {
		t.block, t.testedConditions = newBlock(outer), maps.Clone(outerConditions)
		t.armPath = append(t.armPath, armChoice{e, argIndex})
		t.recordCondition(t.negateIf(argIndex == 2, e.Args[0]))
		t.emitValue(e.Args[argIndex], formatUse)
		t.armPath = t.armPath[:len(t.armPath)-1]
		arms = append(arms, t.block.formatStatements())
		mayFail = mayFail || t.block.mayFail
	}
	t.block, t.testedConditions = outer, outerConditions
	outer.addStatement("if (" + condition.text + ") {\n" + arms[0] + "} else {\n" + arms[1] + "}")
	outer.mayFail = outer.mayFail || mayFail
	return mayFail
}

// negateIf returns condition, or its negation if isNegated is set.
func (t *caseTranslator) negateIf(isNegated bool, condition *types.Expr) *types.Expr {
	switch {
	case !isNegated:
		return condition
	case condition.Calls(builtin.NatLT):
		return t.newBuiltinCall(builtin.NatLE, condition.Args[1], condition.Args[0])
	}
	return t.newExpr(types.Not, builtin.Bool, condition)
}

// recordCreation rejects the rule if the op e could be created twice, once in an arm of each of two conditionals.
func (t *caseTranslator) recordCreation(e *types.Expr) {
	isOpposite := func(choice armChoice) bool {
		return slices.Contains(t.armPath, armChoice{choice.conditional, 3 - choice.argIndex})
	}
	for _, path := range t.createdOps[e] {
		if !slices.ContainsFunc(path, isOpposite) {
			rejectRule("%s: the same new op is used under two conditions", e.Def.Name)
		}
	}
	t.createdOps[e] = append(t.createdOps[e], slices.Clone(t.armPath))
}

// translateNewOp returns the call of IRBuilder for e. The operands of e that create ops are already bound.
func (t *caseTranslator) translateNewOp(e *types.Expr) code {
	if e.Args[0].Var != t.source.Pattern.Var {
		rejectRule("at: the pass inserts instructions only before the root")
	}
	if e.Form == types.Make {
		t.recordCreation(e)
	}
	op, args := t.lookupOp(e.Def), getOpArgs(e)
	switch {
	case op.isIntrinsic:
		return t.translateNewIntrinsic(e, op)
	case e.Def.Kind == ir.GEP:
		flags := newCall("makeGEPFlags", t.translateFlag(e.Args[2], ir.InBounds), t.translateFlag(e.Args[2], ir.NUSW),
			t.translateFlag(e.Args[2], ir.NUW))
		return newCall("Builder.CreateGEP", append(t.translateOpArgs(e), newPrimary(`""`), flags)...)
	case op.name == "ICmp":
		return t.translateNewICmp(e)
	case op.name == "Xor" && isLiteralConstant(args[1], -1):
		return newCall("Builder.CreateNot", t.translateExpr(args[0]))
	case op.name == "Sub" && isLiteralConstant(args[0], 0) && e.Args[2] == t.newLiteral(builtin.Flags, 0):
		return newCall("Builder.CreateNeg", t.translateExpr(args[1]))
	}
	method, list := "Builder.Create"+op.name, t.translateOpArgs(e)
	if op.category == castOp {
		list = append(list, t.translateExpr(t.inferType(e)))
	}
	if fastMath := t.translateNewFastMathFlags(e); fastMath != noFastMathFlags {
		return newCall(method+"FMF", append(list, fastMath)...)
	}
	return newCall(method, append(list, t.translateFlagArgs(e)...)...)
}

func isLiteralConstant(e *types.Expr, n int) bool {
	return e.Form == types.Const && isIntLiteral(e.Args[1], n)
}

// translateOpArgs returns the operands and attributes of the new op e, in the order of its parameters.
func (t *caseTranslator) translateOpArgs(e *types.Expr) (list []code) {
	for i, arg := range getOpArgs(e) {
		switch kind := e.Def.Params[i].Kind; {
		case kind == ir.IntPred || kind == ir.FloatPred:
			predicate, _ := t.translatePredicate(arg, kind == ir.FloatPred)
			list = append(list, predicate)
		case kind == ir.ListAttr && e.Def.Kind == ir.ShuffleVector:
			list = append(list, newCall("to_vector_of<int>", t.translateExpr(arg)))
		case kind == ir.ListAttr:
			list = append(list, newCall("to_vector_of<unsigned>", t.translateExpr(arg)))
		default:
			list = append(list, t.translateExpr(arg))
		}
	}
	return list
}

// flagParameters lists the flags that are parameters of IRBuilder's methods, in their order after the name.
var flagParameters = []struct {
	flag ir.Flags
	name string
}{{ir.NUW, "HasNUW"}, {ir.NSW, "HasNSW"}, {ir.Exact, "IsExact"}, {ir.Disjoint, "IsDisjoint"}, {ir.NNeg, "IsNonNeg"}}

// translateFlagArgs returns the arguments that give the new op e its flags, or nil if it has none.
func (t *caseTranslator) translateFlagArgs(e *types.Expr) []code {
	list, hasFlag := []code{newPrimary(`""`)}, false
	for _, parameter := range flagParameters {
		if e.Def.Flags&parameter.flag != 0 {
			c := t.translateFlag(e.Args[2], parameter.flag)
			hasFlag = hasFlag || c != falseCode
			if len(c.text) > maxRepeatedLength {
				list = append(list, t.declareLocal("bool", parameter.name, c))
			} else {
				list = append(list, newPrimary("/*"+parameter.name+"=*/"+c.text))
			}
		}
	}
	if !hasFlag {
		return nil
	}
	return list
}

func (t *caseTranslator) translateNewFastMathFlags(e *types.Expr) code {
	class := t.describeType(t.inferType(e)).class
	isIntegerSelect := e.Def.Kind == ir.Select && class != 0 && class&(types.Float|types.Aggregate) == 0
	if e.Def.Flags&ir.FastMath == 0 || isIntegerSelect {
		return noFastMathFlags
	}
	return t.translateFastMathFlags(e.Args[2])
}

func (t *caseTranslator) translateNewICmp(e *types.Expr) code {
	list := t.translateOpArgs(e)
	created := newCall("Builder.CreateICmp", list...)
	if !t.isDirectPredicate(getOpArgs(e)[0], false) {
		created = newCall("createICmpOrFold", append([]code{newPrimary("Builder")}, list...)...)
	}
	if sameSign := t.translateFlag(e.Args[2], ir.SameSign); sameSign != falseCode {
		return newCall("withSameSign", created, sameSign)
	}
	return created
}

func (t *caseTranslator) translateNewIntrinsic(e *types.Expr, op llvmOp) code {
	operands := t.translateOpArgs(e)
	for flag := range listFlags(e.Def.Flags & (ir.ZeroPoison | ir.MinPoison)) {
		operands = append(operands, newCall("Builder.getInt1", t.translateFlag(e.Args[2], flag)))
	}
	list := []code{t.translateExpr(t.inferType(e)), newPrimary(op.id), newPrimary("{" + joinCode(operands, ", ") + "}")}
	if fastMath := t.translateNewFastMathFlags(e); fastMath != noFastMathFlags {
		list = append(list, fastMath)
	}
	return newCall("Builder.CreateIntrinsic", list...)
}

// translateSimplification returns the value that the [types.Try] e simplifies to, or null. InstSimplify is LLVM's
// counterpart of the folds. `free` also applies the reducing rules of the file.
func (t *caseTranslator) translateSimplification(e *types.Expr) code {
	op := t.lookupOp(e.Def)
	// The mere presence of an instruction that can trap would let analyses conclude that it does not.
	appliesRules := e.Int > 0 && !t.traits.IsFold && !e.Def.Is(ir.MayTrap)
	query := newPrimary("Q.getWithoutUndef()")
	if op.category == binaryOp && !appliesRules && t.translateNewFastMathFlags(e) == noFastMathFlags {
		operands := t.translateOpArgs(e)
		return newCall("simplifyBinOp", newPrimary(op.id), operands[0], operands[1], query)
	}
	t.speculates = t.speculates || appliesRules
	mode := newPrimary("/*ApplyRules=*/" + strconv.FormatBool(appliesRules))
	create := newPrimary("[&] { return " + t.translateNewOp(e).text + "; }")
	return newCall("simplifySpeculated", newPrimary("Builder"), newPrimary("Q"), mode, create)
}
