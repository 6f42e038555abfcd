package alive

import (
	"slices"

	"github.com/rulegen/rulegen/gen/types"
	"github.com/rulegen/rulegen/ir"
)

// A contract also holds for a poison value, but an assumption about poison is undefined behavior, which would exclude
// that value from the proof. So a contract reads the shadow of a value, unless the whole source is then poison.

// shadow describes a scalar value by two values that are not poison.
type shadow struct {
	number, isPoison *ir.Value
}

// addInput returns any value of type typ, for the variable v.
func (t *translator) addInput(typ *ir.Type, name string, v *types.Var) *ir.Value {
	if !t.hasExplicitPoison[v] {
		parameter := t.function.AddParameter(typ, name, ir.Facts{})
		t.inputs[parameter] = v
		return parameter
	}
	requireScalar(typ)
	number := t.function.AddParameter(typ, name+"_value", ir.Facts{})
	isPoison := t.addNumberParameter(t.Context.Int(1), name+"_is_poison")
	input := t.createSelect(isPoison, typ.Poison(), number)
	input.SetName(name)
	t.nonPoisonParameters = append(t.nonPoisonParameters, number)
	t.inputs[input], t.shadows[input] = v, shadow{number, isPoison}
	return input
}

// excludePoison restricts input to the values that are not poison.
func (t *translator) excludePoison(input *ir.Value) {
	if input.Op != nil {
		t.addAssumption(t.createNot(t.shadows[input].isPoison))
		return
	}
	t.nonPoisonParameters = append(t.nonPoisonParameters, input)
	t.shadows[input] = shadow{input, t.newBool(false)}
}

// assumeParametersNotPoison assumes `p == p | true` for each of nonPoisonParameters, which is true for undef too.
func (t *translator) assumeParametersNotPoison() {
	for _, parameter := range t.nonPoisonParameters {
		isImplied := slices.ContainsFunc(t.assumptions, func(v *ir.Value) bool { return isPoisonedBy(v, parameter) })
		if !isImplied && !t.function.Facts(parameter).NoUndef {
			requireScalar(parameter.Type)
			condition := t.createNumberOp(ir.Or, t.createEquality(parameter, parameter), t.newBool(true))
			condition.SetName("not_poison")
			t.addAssumption(condition)
		}
	}
}

// isPoisonedBy reports whether v is poison whenever parameter is.
func isPoisonedBy(v, parameter *ir.Value) bool {
	if v.Op == nil {
		return v == parameter
	}
	for i, operand := range v.Op.Args {
		if v.Op.Def.PropagatesPoison>>i&1 != 0 && isPoisonedBy(operand, parameter) {
			return true
		}
	}
	return false
}

func (t *translator) getShadow(v *ir.Value) shadow {
	cached, isCached := t.shadows[v]
	if !isCached {
		cached = t.computeShadow(v)
		t.shadows[v] = cached
	}
	return cached
}

func (t *translator) computeShadow(v *ir.Value) shadow {
	if number, isSplat := v.SplatValue(); isSplat {
		return shadow{t.newNumber(number), t.newBool(false)}
	}
	requireScalar(v.Type)
	op, isOperation := t.operations[v]
	switch {
	case v.IsPoison():
		return shadow{v.Type.Zero(), t.newBool(true)}
	case t.poisonsResult[t.nodes[v]] || isOperation && op.def.Kind == ir.Freeze:
	case t.inputs[v] != nil:
		t.hasExplicitPoison[t.inputs[v]] = true
		panic(abort{errRestart})
	case isOperation:
		return t.computeOperationShadow(v, op)
	case v.OpKind() == ir.Select: // a conditional, whose condition is not poison
		condition := v.Arg(0)
		a, b := t.getShadow(v.Arg(1)), t.getShadow(v.Arg(2))
		if a.number != v.Arg(1) || b.number != v.Arg(2) {
			number := t.createSelect(condition, a.number, b.number)
			return shadow{number, t.createSelect(condition, a.isPoison, b.isPoison)}
		}
	}
	return shadow{v, t.newBool(false)}
}

// computeOperationShadow translates the definition of op, whose result is v. Undefined behavior counts as poison.
func (t *translator) computeOperationShadow(v *ir.Value, op operation) shadow {
	def := op.def
	if len(def.Values) != 1 {
		failInexpressible("a contract depends on whether the result of %s is poison", def.Name)
	}
	definition := newScope()
	definition.variables[def.Self] = term{value: v}
	isPoison := t.newBool(false)
	for i, parameter := range def.Vars {
		definition.variables[parameter] = op.args[i]
		if index := slices.Index(def.Operands(), parameter); index >= 0 && def.PropagatesPoison>>index&1 != 0 {
			isPoison = t.createOr(isPoison, t.getShadow(op.args[i].value).isPoison)
		}
	}
	for _, condition := range []*types.Expr{def.Poison, def.UB} {
		if condition != nil {
			isPoison = t.createOr(isPoison, t.translateExpr(condition, definition).value)
		}
	}
	return shadow{t.translateExpr(def.Values[0], definition).value, isPoison}
}
