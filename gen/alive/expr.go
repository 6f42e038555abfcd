package alive

import (
	"fmt"
	"reflect"

	"github.com/rulegen/rulegen/gen/builtin"
	"github.com/rulegen/rulegen/gen/internal/concrete"
	"github.com/rulegen/rulegen/gen/internal/gofunc"
	"github.com/rulegen/rulegen/gen/types"
	"github.com/rulegen/rulegen/ir"
)

func (t *translator) translateExpr(e *types.Expr, s *scope) term {
	result, isTranslated := s.terms[e]
	if !isTranslated {
		result = t.translateForm(e, s)
		s.terms[e] = result
	}
	return result
}

func (t *translator) translateForm(e *types.Expr, s *scope) term {
	translateArg := func(i int) *ir.Value { return t.translateExpr(e.Args[i], s).value }
	var v *ir.Value
	switch e.Form {
	case types.Ref:
		return s.variables[e.Var]
	case types.Lit:
		return t.translateLiteral(e)
	case types.Call:
		return t.translateCall(e, s)
	case types.Cond:
		return t.translateConditional(e, s)
	case types.ListOf:
		return t.translateList(e, s)
	case types.And:
		v = translateArg(0)
		if !v.IsZero() {
			v = t.createAnd(v, translateArg(1))
		}
	case types.Or:
		v = translateArg(0)
		if !v.Is(-1) {
			v = t.createOr(v, translateArg(1))
		}
	case types.Not:
		v = t.createNot(translateArg(0))
	case types.AllLanes:
		v = translateArg(0)
	case types.Lane:
		v = t.getShadow(translateArg(0)).number
	case types.IsPoison:
		v = t.getShadow(translateArg(0)).isPoison
	case types.IsUndef: // two reads of an undef may differ
		number := t.getShadow(translateArg(0)).number
		v = t.createNot(t.createEquality(number, number))
	case types.Const:
		v = t.convertToConstant(t.translateExpr(e.Args[0], s).typ, translateArg(1))
	case types.Make:
		v = t.translateNewOp(e, s)
	case types.Try:
		// Any value that refines the op is correct in the result if the op itself is.
		if e.Def.Is(ir.MayTrap) {
			failInexpressible("it simplifies %s, which may trap", e.Def.Name)
		}
		v = t.translateNewOp(e, s)
	case types.Spec:
		failInexpressible("it relies on a contract about the whole program")
	default:
		failInexpressible("it loops over a list, or has a nondeterministic value in a guard")
	}
	return term{value: v}
}

func (t *translator) translateLiteral(e *types.Expr) term {
	switch e.Kind {
	case builtin.Bool:
		return term{value: t.newBool(e.Int != 0)}
	case builtin.Flags:
		return term{flags: t.convertFlags(ir.Flags(e.Int) &^ approximateFlags)}
	case builtin.Real:
		return term{real: e.Real}
	case builtin.Type:
		return term{}
	}
	return term{value: t.newNat(e.Int)}
}

func (t *translator) translateList(e *types.Expr, s *scope) (result term) {
	if e.Kind != builtin.List {
		failInexpressible("it has a list of operands")
	}
	for _, arg := range e.Args {
		result.list = append(result.list, getConstantNat(t.translateExpr(arg, s).value))
	}
	return result
}

// convertToConstant returns the value of type typ that has number in every lane.
func (t *translator) convertToConstant(typ *ir.Type, number *ir.Value) *ir.Value {
	switch {
	case typ.Bits != number.Type.Bits:
		panic(abort{errDeclines})
	case number.IsConst():
		return typ.Number(number.Const.Num)
	}
	requireScalar(typ)
	return t.createCast(ir.Bitcast, number, typ)
}

func (t *translator) translateConditional(e *types.Expr, s *scope) term {
	condition := t.translateExpr(e.Args[0], s).value
	if condition.IsConst() {
		if e.Kind == builtin.Value && dependsOnlyOnTypes(e.Args[0]) {
			t.hasTypeBranch = true
			t.branches += fmt.Sprint(condition.IsZero(), " ")
		}
		if condition.IsZero() {
			return t.translateExpr(e.Args[2], s)
		}
		return t.translateExpr(e.Args[1], s)
	}
	if mayTrap(e) {
		failInexpressible("an op that may trap is created conditionally")
	}
	a, b := t.translateExpr(e.Args[1], s), t.translateExpr(e.Args[2], s)
	switch {
	case e.Kind == builtin.Flags:
		return term{flags: t.combineFlags(a.flags, b.flags, func(x, y *ir.Value) *ir.Value {
			return t.createSelect(condition, x, y)
		})}
	case a.value == nil:
		failInexpressible("a %s depends on a constant", e.Kind)
	}
	return term{value: t.createSelect(condition, a.value, b.value)}
}

// translateNewOp returns the op that e, a Make or a Try, describes.
func (t *translator) translateNewOp(e *types.Expr, s *scope) *ir.Value {
	t.lookupDef(e.Def)
	op := operation{def: e.Def.Origin, flags: t.translateExpr(e.Args[2], s).flags}
	for _, arg := range e.Args[3:] {
		op.args = append(op.args, t.translateExpr(arg, s))
	}
	typ := t.translateExpr(e.Args[1], s).typ
	switch e.Def.Kind {
	case ir.ZExt, ir.SExt, ir.Trunc, ir.FPConvert, ir.Bitcast:
		if op.args[0].value.Type == typ {
			t.hasTypeBranch = true
			t.branches += "identity "
			return op.args[0].value
		}
	}
	v := t.createOperation(op, typ, e.Def.Name)
	if v == nil {
		panic(abort{errDeclines})
	}
	return v
}

// combineFlags applies combine to the conditions of each flag in a and b.
func (t *translator) combineFlags(a, b flagSet, combine func(x, y *ir.Value) *ir.Value) flagSet {
	combined := flagSet{}
	for _, flag := range concrete.ListFlags(^ir.Flags(0)) {
		if a[flag] != nil || b[flag] != nil {
			combined[flag] = combine(t.getFlag(a, flag), t.getFlag(b, flag))
		}
	}
	return combined
}

func (t *translator) getFlag(set flagSet, flag ir.Flags) *ir.Value {
	if set[flag] == nil {
		return t.newBool(false)
	}
	return set[flag]
}

// testAllFlags returns the condition that test holds for the conditions of each flag in a and b.
func (t *translator) testAllFlags(a, b flagSet, test func(x, y *ir.Value) *ir.Value) *ir.Value {
	results, all := t.combineFlags(a, b, test), t.newBool(true)
	for _, flag := range concrete.ListFlags(^ir.Flags(0)) {
		if results[flag] != nil {
			all = t.createAnd(all, results[flag])
		}
	}
	return all
}

func (t *translator) translateCall(e *types.Expr, s *scope) term {
	if e.Query != nil {
		return term{value: t.translateQuery(e, s)}
	}
	if e.Calls(builtin.HasFlags) && e.Args[1].Form == types.Lit && s == t.caseScope {
		t.convertFlags(ir.Flags(e.Args[1].Int)) // fails for a flag that a pair does not cover
	}
	args := make([]term, len(e.Args))
	for i, arg := range e.Args {
		args[i] = t.translateExpr(arg, s)
	}
	var v *ir.Value
	switch e.Func.ID {
	case builtin.TypeOf:
		return term{typ: args[0].value.Type}
	case builtin.FlagsOf:
		op, isOp := t.operations[args[0].value]
		if !isOp {
			failInexpressible("it reads the flags of a value that may be any op")
		}
		return term{flags: op.flags}
	case builtin.FlagsAnd:
		return term{flags: t.combineFlags(args[0].flags, args[1].flags, t.createAnd)}
	case builtin.FlagsOr:
		return term{flags: t.combineFlags(args[0].flags, args[1].flags, t.createOr)}
	case builtin.FlagsEq:
		v = t.testAllFlags(args[0].flags, args[1].flags, t.createEquality)
	case builtin.HasFlags:
		v = t.testAllFlags(args[0].flags, args[1].flags, func(isSet, isRequired *ir.Value) *ir.Value {
			return t.createOr(isSet, t.createNot(isRequired))
		})
	case builtin.IsSplat:
		requireScalar(args[0].value.Type)
		v = t.newBool(true)
	case builtin.Lane:
		number := t.getShadow(args[0].value).number
		v = t.createSelect(t.createEquality(args[1].value, t.newNat(0)), number, number.Type.Zero())
	case builtin.DemandedBits:
		v = t.demandedBits
	case builtin.Poison:
		v = args[0].typ.Poison()
	case builtin.Undef:
		v = args[0].typ.Undef()
	case builtin.Zero:
		v = args[0].typ.Zero()
	default:
		return t.applyFunction(e.Func, args)
	}
	return term{value: v}
}

// applyFunction applies the pure built-in function f: by its Go code to constants, and otherwise by new ops.
func (t *translator) applyFunction(f *builtin.Func, args []term) term {
	implementation := gofunc.Lookup(f.ID)
	isPure := implementation != nil && !implementation.HasReceiver && f.Result != builtin.Value
	for _, kind := range f.Params {
		isPure = isPure && kind != builtin.Value && kind != builtin.Values
	}
	if !isPure {
		failInexpressible("it calls %s, which inspects the IR", f.Name)
	}
	variableIndex, variableCount := -1, 0
	for i, arg := range args {
		if arg.value != nil && !arg.value.IsConst() {
			variableIndex = i
			variableCount++
		}
	}
	switch {
	case variableCount == 0:
		return t.callGoFunction(f, implementation.Value, args)
	case f.Result != builtin.Num && f.Result != builtin.Bool && f.Result != builtin.Nat:
		failInexpressible("a %s depends on a constant", f.Result)
	case isPredicateChoice(args[variableIndex].value) || isPredicateChoice(args[0].value):
		if isPredicateChoice(args[0].value) {
			variableIndex = 0
		}
		return term{value: t.mapAlternatives(args[variableIndex].value, func(constant *ir.Value) *ir.Value {
			specialized := append([]term{}, args...)
			specialized[variableIndex].value = constant
			return t.applyFunction(f, specialized).value
		})}
	}
	operands := make([]*ir.Value, len(args))
	for i, arg := range args {
		operands[i] = arg.value
	}
	return term{value: t.encodeFunction(f, operands)}
}

func (t *translator) callGoFunction(f *builtin.Func, function reflect.Value, args []term) (result term) {
	in := make([]reflect.Value, len(args))
	for i, arg := range args {
		switch kind := f.Params[i]; kind {
		case builtin.Bool:
			in[i] = reflect.ValueOf(!arg.value.IsZero())
		case builtin.Num:
			in[i] = reflect.ValueOf(arg.value.Const.Num)
		case builtin.Type:
			in[i] = reflect.ValueOf(arg.typ)
		case builtin.List:
			in[i] = reflect.ValueOf(arg.list)
		case builtin.Real:
			in[i] = reflect.ValueOf(arg.real)
		default:
			in[i] = reflect.ValueOf(getConstantNat(arg.value)).Convert(gofunc.TypeOf(kind))
		}
	}
	switch out := function.Call(in)[0].Interface().(type) {
	case bool:
		result.value = t.newBool(out)
	case int:
		result.value = t.newNat(out)
	case ir.Format:
		result.value = t.newNat(int(out))
	case ir.Num:
		result.value = t.newNumber(out)
	case *ir.Type:
		result.typ = out
	case []int:
		result.list = out
	}
	return result
}
