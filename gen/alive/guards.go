package alive

import (
	"slices"

	"github.com/rulegen/rulegen/gen/builtin"
	"github.com/rulegen/rulegen/gen/internal/concrete"
	"github.com/rulegen/rulegen/gen/types"
	"github.com/rulegen/rulegen/ir"
)

func (t *translator) addAssumption(condition *ir.Value) {
	switch {
	case condition.IsZero():
		panic(abort{errDeclines})
	case !condition.IsConst() && !slices.Contains(t.assumptions, condition):
		t.assumptions = append(t.assumptions, condition)
	}
}

func (t *translator) assumeGuard(g *types.Guard) {
	p := g.Pattern
	isConstant := g.Expr.Form == types.Const || g.Expr.Form == types.Ref && g.Expr.Var.Constant
	switch {
	case p == nil:
		t.assumeCondition(g.Expr, true)
	case slices.Contains(t.Nodes, p): // it is a part of the source
	case p.Kind == types.Any:
		t.caseScope.variables[p.Var] = t.translateExpr(g.Expr, t.caseScope)
	case p.Kind == types.Number && isConstant:
		t.caseScope.variables[p.Var] = t.translateExpr(g.Expr, t.caseScope)
	case isConstant && (p.Kind == types.Literal || p.Kind == types.Same && p.Earlier.Constant):
		t.assumeRefinement(t.translateExpr(g.Expr, t.caseScope).value, p)
	case g.Expr.Form == types.Try && (p.Kind == types.Same || p.Kind == types.Number || p.Kind == types.Literal):
		t.assumeRefinement(t.translateNewOp(g.Expr, t.caseScope), p)
	default:
		failInexpressible("it matches the result of a query, or a matched value, against a pattern")
	}
}

// assumeRefinement assumes that the value that the leaf p matches refines subject.
func (t *translator) assumeRefinement(subject *ir.Value, p *types.Pattern) {
	var v *ir.Value
	switch p.Kind {
	case types.Same:
		v = t.caseScope.variables[p.Earlier].value
	case types.Number:
		v = t.addNumberParameter(subject.Type, concrete.SanitizeName(p.Var.Name))
	default:
		v = subject.Type.Int(p.Int)
	}
	t.caseScope.variables[p.Var] = term{value: v}
	original, simplified := t.getShadow(subject), t.getShadow(v)
	isEqual := t.createAnd(t.createNot(simplified.isPoison), t.createEquality(original.number, simplified.number))
	t.addAssumption(t.createOr(original.isPoison, isEqual))
}

// assumeCondition assumes that e, a condition of the case, equals expected.
func (t *translator) assumeCondition(e *types.Expr, expected bool) {
	switch {
	case e.Form == types.And && expected, e.Form == types.Or && !expected:
		t.assumeCondition(e.Args[0], expected)
		t.assumeCondition(e.Args[1], expected)
	case e.Form == types.Not:
		t.assumeCondition(e.Args[0], !expected)
	case e.Form == types.AllLanes:
		t.assumeCondition(e.Args[0], expected)
	case e.Query != nil && expected && e.Query.Ensures != nil:
		t.assumeQuery(e)
	case e.Query != nil:
		// A heuristic, or a false result, says nothing about the values.
	case e.Calls(builtin.ValueEq) && !expected:
		// Two different SSA values may still be equal.
	case expected:
		t.addAssumption(t.translateExpr(e, t.caseScope).value)
	default:
		t.addAssumption(t.createNot(t.translateExpr(e, t.caseScope).value))
	}
}

// assumeQuery assumes the contract of e, a boolean query whose result is true.
func (t *translator) assumeQuery(e *types.Expr) {
	subject := t.translateExpr(e.Args[0], t.caseScope).value
	isInput := t.inputs[subject] != nil
	switch {
	case isInput && e.Calls(builtin.NotPoison):
		t.excludePoison(subject)
	case isInput && e.Calls(builtin.NotUndef):
		t.function.SetFacts(t.getShadow(subject).number, ir.Facts{NoUndef: true})
	default:
		t.addAssumption(t.translateExpr(e.Query.Ensures, t.bindQuery(e, t.caseScope, t.newBool(true))).value)
	}
}

// bindQuery returns the scope of the contract of the call e, which occurs in s and returns result.
func (t *translator) bindQuery(e *types.Expr, s *scope, result *ir.Value) *scope {
	contract := newScope()
	for i, v := range e.Query.Vars {
		contract.variables[v] = t.translateExpr(e.Args[i], s)
	}
	contract.variables[e.Query.Result] = term{value: result}
	return contract
}

// translateQuery returns a parameter for the result of the call e, and assumes its contract.
func (t *translator) translateQuery(e *types.Expr, s *scope) *ir.Value {
	query := e.Query
	if s != t.caseScope {
		failInexpressible("a contract refers to the query %s", query.Name)
	}
	subject := t.translateExpr(e.Args[0], s).value
	if subject == nil || e.Calls(builtin.External) && e.Kind != builtin.Bool {
		failInexpressible("the type of the query %s is unknown", query.Name)
	}
	name := concrete.SanitizeName(subject.Name + "_" + query.Name)
	var result *ir.Value
	switch {
	case e.Kind == builtin.Bool:
		result = t.addNumberParameter(t.Context.Int(1), name)
	case e.Kind == builtin.Num && query.Best != nil:
		best := t.translateExpr(query.Best, t.bindQuery(e, s, nil)).value
		result = t.addNumberParameter(best.Type, name)
		t.bestResults[result] = best
	case e.Calls(builtin.Replaced) || e.Calls(builtin.LogicInput):
		t.hasExplicitPoison[query.Result] = true
		result = t.addInput(subject.Type, name, query.Result)
	default:
		failInexpressible("the result of the query %s cannot be a parameter", query.Name)
	}
	if query.Ensures == nil {
		return result
	}
	contract := t.translateExpr(query.Ensures, t.bindQuery(e, s, result)).value
	if e.Kind == builtin.Bool {
		contract = t.createOr(t.createNot(result), contract)
	}
	t.addAssumption(contract)
	return result
}
