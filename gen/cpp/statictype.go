package cpp

import (
	"slices"

	"github.com/rulegen/rulegen/gen/builtin"
	"github.com/rulegen/rulegen/gen/types"
	"github.com/rulegen/rulegen/ir"
)

// A Go matcher builds an op and then validates it, but IRBuilder asserts. So each constraint of a new op becomes a
// precondition. This file removes those that the types of the patterns imply.

// staticType is what is known of a type where all guards hold. Equal descriptions denote equal types.
type staticType struct {
	shape, elem typeKey
	// class holds the possible categories of the element type. It is 0 if the type may be void.
	class types.Class
}

// typeKey identifies a shape or an element type by at most one field. The zero value is the shape of scalars.
type typeKey struct {
	// variable is 1 more than an index into [types.Case.Shapes] or [types.Case.Elems].
	variable int
	intBits  int
	expr     *types.Expr
}

const vectorElementClasses = types.Int | types.Float | types.Ptr

func (t *caseTranslator) describeType(e *types.Expr) staticType {
	switch {
	case e.Calls(builtin.TypeOf) && e.Args[0].Form == types.Ref:
		return t.describeTypeVars(t.typeVars[e.Args[0].Var])
	case e.Calls(builtin.ScalarType):
		described := t.describeType(e.Args[0])
		described.shape = typeKey{}
		return described
	case e.Calls(builtin.WithScalar):
		shape, lanes := t.describeType(e.Args[0]), t.describeType(e.Args[1])
		if shape.class != 0 && (shape.shape == typeKey{} || lanes.class&^vectorElementClasses == 0) {
			return staticType{shape.shape, lanes.elem, lanes.class}
		}
	case e.Calls(builtin.IntType) && e.Args[1].Form == types.Lit && e.Args[1].Int >= 1 && e.Args[1].Int <= ir.MaxBits:
		return staticType{elem: typeKey{intBits: e.Args[1].Int}, class: types.Int}
	case e.Calls(builtin.ShuffleType):
		return staticType{shape: typeKey{expr: e}, elem: t.describeType(e.Args[0]).elem}
	case e.Calls(builtin.FloatType):
		return staticType{elem: typeKey{expr: e}, class: types.Float}
	case e.Form == types.Cond && t.describeType(e.Args[1]) == t.describeType(e.Args[2]):
		return t.describeType(e.Args[1])
	}
	return staticType{shape: typeKey{expr: e}, elem: typeKey{expr: e}}
}

func (t *caseTranslator) describeTypeVars(vars types.TypeVars) staticType {
	elem := t.source.Elems[vars.Elem]
	described := staticType{typeKey{variable: vars.Shape + 1}, typeKey{variable: vars.Elem + 1}, elem.Class}
	if t.source.Shapes[vars.Shape] == types.Scalar {
		described.shape = typeKey{}
	}
	if elem.Class == types.Int && elem.Bits > 0 {
		described.elem = typeKey{intBits: elem.Bits}
	}
	return described
}

// inferType returns an expression for the type of value that creates no op.
func (t *caseTranslator) inferType(value *types.Expr) *types.Expr {
	switch {
	case (value.Form == types.Make || value.Form == types.Try) && value.Args[1].Form == types.Lit:
		return t.simplifyExpr(t.instantiateDefExpr(value, value.Def.InferType))
	case value.Form == types.Make || value.Form == types.Try:
		return t.removeCreatedOps(value.Args[1])
	case value.Form == types.Const, value.Calls(builtin.Poison), value.Calls(builtin.Undef), value.Calls(builtin.Zero):
		return t.removeCreatedOps(value.Args[0])
	case value.Calls(builtin.Replaced), value.Calls(builtin.LastInsert):
		return t.inferType(value.Args[0])
	case value.Form == types.Cond:
		then, otherwise := t.inferType(value.Args[1]), t.inferType(value.Args[2])
		if then == otherwise {
			return then
		}
		return t.newExpr(types.Cond, builtin.Type, value.Args[0], then, otherwise)
	}
	return t.newBuiltinCall(builtin.TypeOf, value)
}

// removeCreatedOps replaces the type of each computed value in e by its inferred type.
func (t *caseTranslator) removeCreatedOps(e *types.Expr) *types.Expr {
	return t.pool.Substitute(e, func(e *types.Expr) *types.Expr {
		if e.Calls(builtin.TypeOf) {
			return t.inferType(e.Args[0])
		}
		return nil
	})
}

// instantiateDefExpr returns e, an expression of the definition of the new op, in terms of the arguments of op.
func (t *caseTranslator) instantiateDefExpr(op, e *types.Expr) *types.Expr {
	return t.pool.Substitute(e, func(e *types.Expr) *types.Expr {
		isTypeOfVar := e.Calls(builtin.TypeOf) && e.Args[0].Form == types.Ref
		switch {
		case isTypeOfVar && e.Args[0].Var == op.Def.Self:
			return t.inferType(op)
		case isTypeOfVar:
			return t.inferType(t.instantiateDefExpr(op, e.Args[0]))
		case e.Form == types.Ref && e.Var == op.Def.Self:
			rejectRule("%s: its constraints read the op before it is created", op.Def.Name)
		case e.Form == types.Ref && slices.Contains(op.Def.Vars, e.Var):
			return getOpArgs(op)[slices.Index(op.Def.Vars, e.Var)]
		}
		return nil
	})
}

// getOpArgs returns the argument for each parameter of op, a [types.Make] or a [types.Try].
func getOpArgs(op *types.Expr) []*types.Expr { return op.Args[3:] }

// listPreconditions returns the conditions, not known to hold, under which e itself can be evaluated.
func (t *caseTranslator) listPreconditions(e *types.Expr) []*types.Expr {
	var conditions []*types.Expr
	switch {
	case e.Form == types.Make || e.Form == types.Try:
		conditions = t.listOpConstraints(e)
	case e.Form == types.Const:
		resultType := t.inferType(e)
		conditions = append(conditions, t.newExpr(types.Or, builtin.Bool,
			t.newBuiltinCall(builtin.IsInt, resultType), t.newBuiltinCall(builtin.IsFloat, resultType)))
		for _, constant := range t.listLaneConstants(e.Args[2:]) {
			conditions = append(conditions, t.newLaneCountTest(constant, resultType))
		}
	case e.Form == types.AllLanes:
		constants := t.listLaneConstants(e.Args[1:])
		for i, a := range constants {
			for _, b := range constants[:i] {
				conditions = append(conditions, t.newExpr(types.Or, builtin.Bool,
					t.newBuiltinCall(builtin.IsSplat, b), t.newLaneCountTest(a, t.inferType(b))))
			}
		}
	case e.Calls(builtin.Poison), e.Calls(builtin.Undef), e.Calls(builtin.Zero):
		conditions = t.listValidityTests(t.inferType(e))
	}
	return slices.DeleteFunc(conditions, t.isKnownTrue)
}

// newLaneCountTest returns the condition that constant is a splat or has the shape of the type expected.
func (t *caseTranslator) newLaneCountTest(constant, expected *types.Expr) *types.Expr {
	actual := t.inferType(constant)
	if t.describeType(actual).shape == (typeKey{}) {
		return t.newLiteral(builtin.Bool, 1)
	}
	return t.newExpr(types.Or, builtin.Bool,
		t.newBuiltinCall(builtin.IsSplat, constant), t.newBuiltinCall(builtin.SameShape, actual, expected))
}

// listValidityTests returns the condition that the type e is not void, unless that is known.
func (t *caseTranslator) listValidityTests(e *types.Expr) []*types.Expr {
	if t.describeType(e).class != 0 {
		return nil
	}
	return []*types.Expr{t.pool.Intern(types.Expr{
		Form: types.Call, Kind: builtin.Bool, Func: isValidTypeFunc, Args: []*types.Expr{e},
	})}
}

// isValidTypeFunc is the condition that a type is not void. Only this package calls it.
var isValidTypeFunc = &builtin.Func{Name: "isValidType", Params: []builtin.Kind{builtin.Type}, Result: builtin.Bool}

func (t *caseTranslator) listOpConstraints(op *types.Expr) []*types.Expr {
	t.lookupOp(op.Def)
	conditions := t.listValidityTests(t.inferType(op))
	for _, constraint := range slices.Concat(splitConjunction(op.Def.ValidTypes), splitConjunction(op.Def.Requires)) {
		constraint = t.instantiateDefExpr(op, constraint)
		// A cast to the type of its operand is that operand.
		switch isResize := constraint.Calls(builtin.NatLT) && t.lookupOp(op.Def).category == castOp; {
		case isResize && op.Def.Kind == ir.FPConvert:
			isNoOp := t.newBuiltinCall(builtin.TypeEq, t.inferType(getOpArgs(op)[0]), t.inferType(op))
			constraint = t.newExpr(types.Or, builtin.Bool, constraint, isNoOp)
		case isResize:
			constraint = t.newBuiltinCall(builtin.NatLE, constraint.Args...)
		case constraint.Calls(builtin.CanBitcast):
			constraint = t.newExpr(types.Or, builtin.Bool,
				t.newBuiltinCall(builtin.TypeEq, constraint.Args...), constraint)
		}
		conditions = append(conditions, t.simplifyExpr(constraint))
	}
	return conditions
}

// splitConjunction returns the operands of the nested && in e, which may be nil.
func splitConjunction(e *types.Expr) []*types.Expr {
	switch {
	case e == nil:
		return nil
	case e.Form == types.And:
		return append(splitConjunction(e.Args[0]), splitConjunction(e.Args[1])...)
	}
	return []*types.Expr{e}
}

// recordCondition records that condition holds in the rest of the case.
func (t *caseTranslator) recordCondition(condition *types.Expr) {
	for _, conjunct := range splitConjunction(condition) {
		t.testedConditions[conjunct] = true
	}
}

// isKnownTrue reports whether the patterns and the conditions tested so far imply condition.
func (t *caseTranslator) isKnownTrue(condition *types.Expr) bool {
	args := condition.Args
	switch {
	case t.testedConditions[condition], condition.Form == types.Lit && condition.Int != 0:
		return true
	case condition.Form == types.And:
		return t.isKnownTrue(args[0]) && t.isKnownTrue(args[1])
	case condition.Form == types.Or:
		return t.isKnownTrue(args[0]) || t.isKnownTrue(args[1]) || t.isInClasses(condition)
	case condition.Form == types.Not && args[0].Calls(builtin.IsVector):
		return t.describeType(args[0].Args[0]).shape == typeKey{} && !t.hasLaterTypeTest
	case condition.Calls(builtin.IsVector):
		shape := t.describeType(args[0]).shape
		return shape.variable > 0 && t.source.Shapes[shape.variable-1] == types.Vector
	case condition.Calls(builtin.TypeEq):
		a, b := t.describeType(args[0]), t.describeType(args[1])
		return a.shape == b.shape && a.elem == b.elem && !t.hasLaterTypeTest
	case condition.Calls(builtin.SameShape):
		a, b := t.describeType(args[0]), t.describeType(args[1])
		return args[0] == args[1] || a.shape == b.shape && !t.hasLaterTypeTest
	case condition.Calls(builtin.NatLE):
		return t.testedConditions[t.newBuiltinCall(builtin.NatLT, args...)] || t.isKnownNoWider(args[0], args[1])
	}
	return t.isInClasses(condition)
}

// isInClasses reports whether condition is a disjunction of isInt and its like that covers the class of its type.
func (t *caseTranslator) isInClasses(condition *types.Expr) bool {
	var subject *types.Expr
	var covered types.Class
	var visit func(e *types.Expr)
	visit = func(e *types.Expr) {
		if e.Form == types.Or {
			visit(e.Args[0])
			visit(e.Args[1])
		}
		if e.Form == types.Call && classPredicates[e.Func.ID] != 0 && (subject == nil || subject == e.Args[0]) {
			subject = e.Args[0]
			covered |= classPredicates[e.Func.ID]
		}
	}
	visit(condition)
	return subject != nil && t.describeType(subject).class != 0 && t.describeType(subject).class&^covered == 0
}

var classPredicates = map[builtin.ID]types.Class{
	builtin.IsInt: types.Int, builtin.IsFloat: types.Float, builtin.IsPointer: types.Ptr,
	builtin.IsAggregate: types.Aggregate,
}

// isKnownNoWider reports whether the matched casts imply a <= b, for the widths a and b.
func (t *caseTranslator) isKnownNoWider(a, b *types.Expr) bool {
	if a.Form == types.Lit && a.Int == 1 {
		return t.isPositiveWidth(b)
	}
	if !a.Calls(builtin.Width) || !b.Calls(builtin.Width) {
		return false
	}
	narrow, wide := t.describeType(a.Args[0]), t.describeType(b.Args[0])
	if narrow.elem == (typeKey{intBits: 1}) && wide.class == types.Int {
		return true
	}
	if t.hasLaterTypeTest {
		return false
	}
	reached := []typeKey{narrow.elem}
	for i := 0; i < len(reached); i++ {
		for _, pair := range t.narrowerElems {
			from := t.describeTypeVars(types.TypeVars{Elem: pair[0]}).elem
			to := t.describeTypeVars(types.TypeVars{Elem: pair[1]}).elem
			if from == reached[i] && !slices.Contains(reached, to) {
				reached = append(reached, to)
			}
		}
	}
	return slices.Contains(reached, wide.elem)
}

// isTypeTest reports whether the guard g may unify two type variables.
func isTypeTest(g *types.Guard) (unifies bool) {
	if g.Pattern != nil {
		g.Pattern.Walk(func(p *types.Pattern) { unifies = unifies || p.Kind == types.Op || p.Kind == types.Same })
	}
	return unifies || g.Expr.Calls(builtin.TypeEq) || g.Expr.Calls(builtin.SameShape)
}

// requirePreconditions adds the preconditions of e to the current block as tests.
func (t *caseTranslator) requirePreconditions(e *types.Expr) {
	for _, condition := range t.listPreconditions(e) {
		if t.testedConditions[condition] {
			continue
		}
		current, target := t.block, t.block.findBindingBlock(condition)
		if target.isLambda() {
			rejectRule("a constant whose type depends on a loop variable")
		}
		t.block = target
		target.addTest(t.translateExpr(condition))
		t.block = current
		t.recordCondition(condition)
	}
}
