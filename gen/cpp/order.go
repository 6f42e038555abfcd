package cpp

import (
	"slices"

	"github.com/rulegen/rulegen/gen/builtin"
	"github.com/rulegen/rulegen/gen/plan"
	"github.com/rulegen/rulegen/gen/types"
	"github.com/rulegen/rulegen/ir"
)

// The Go back ends try every order of the commutative operands of a case, and prefer to keep the later ops unswapped.
// m_c_Add and its like commit to the first order that matches. So they are used only where that gives the same result,
// and otherwise a loop selects the order.

// needsOrderLoop reports whether a loop must select the order of the commutative op p. It must be called for the ops
// of a case in preorder.
func (t *caseTranslator) needsOrderLoop(p *types.Pattern) bool {
	inner := listInnerVars(p)
	dependsOnEarlierOrder := slices.ContainsFunc(t.ambiguousOps, func(earlier *types.Pattern) bool {
		return t.dependsOnOrder(p, earlier)
	})
	isAmbiguous := t.mayMatchBothOrders(p, inner)
	if isAmbiguous {
		t.ambiguousOps = append(t.ambiguousOps, p)
	}
	// PatternMatch.h has no commutative matcher for an fcmp or for three operands.
	hasMatcher := p.Def.Kind != ir.FCmp && len(p.Def.Operands()) == 2
	return !hasMatcher || dependsOnEarlierOrder || isAmbiguous && t.isTestedLater(p, inner)
}

// listInnerVars maps the variable of each node under p to whether that node binds it.
func listInnerVars(p *types.Pattern) map[*types.Var]bool {
	inner := map[*types.Var]bool{}
	for _, arg := range p.Args {
		arg.Walk(func(q *types.Pattern) { inner[q.Var] = q.Kind != types.Same })
	}
	return inner
}

// dependsOnOrder reports whether the order in which p matches may depend on the order of the op earlier.
func (t *caseTranslator) dependsOnOrder(p, earlier *types.Pattern) bool {
	inner := listInnerVars(earlier)
	_, isInMainPattern := listInnerVars(t.source.Pattern)[p.Var]
	depends := inner[p.Var] || !isInMainPattern
	p.Walk(func(q *types.Pattern) { depends = depends || q.Kind == types.Same && inner[t.resolveVar(q.Earlier)] })
	return depends
}

// mayMatchBothOrders reports whether both orders of p may match one op with different bindings.
func (t *caseTranslator) mayMatchBothOrders(p *types.Pattern, inner map[*types.Var]bool) bool {
	left, right := plan.ListCommutedOperands(p)
	if areExclusivePatterns(left, right) || t.refersToSibling(left, right) || t.refersToSibling(right, left) {
		return false
	}
	// If one operand is already bound, both orders match only if the operands are equal.
	isBound := func(q *types.Pattern) bool {
		return q.Kind == types.Same && !q.Earlier.Constant && !inner[t.resolveVar(q.Earlier)]
	}
	hasPredicate := p.Def.Params[0].Kind != ir.Operand
	return hasPredicate || !isBound(left) && !isBound(right)
}

func isConstantReference(p *types.Pattern) bool { return p.Kind == types.Same && p.Earlier.Constant }

// areExclusivePatterns reports whether no value matches both a and b.
func areExclusivePatterns(a, b *types.Pattern) bool {
	return a.Kind == types.Op && b.Kind == types.Op && a.Def != b.Def
}

// refersToSibling reports whether the operand a is a proper subexpression of the operand b, which excludes the reverse.
func (t *caseTranslator) refersToSibling(a, b *types.Pattern) (found bool) {
	for _, arg := range b.Args {
		arg.Walk(func(q *types.Pattern) { found = found || t.resolveVar(q.Var) == t.resolveVar(a.Var) })
	}
	return found
}

// isTestedLater reports whether a test that follows the matcher of p may depend on the variables in inner.
func (t *caseTranslator) isTestedLater(p *types.Pattern, inner map[*types.Var]bool) (isTested bool) {
	isDirectOperand := func(v *types.Var) bool {
		return slices.ContainsFunc(p.Args, func(arg *types.Pattern) bool { return arg.Var == v })
	}
	checkReads := func(e *types.Expr) {
		(&types.Expr{Form: types.ListOf, Args: []*types.Expr{e}}).Walk(func(e *types.Expr) {
			for _, arg := range e.Args {
				// Both operands have one type, so reading it does not depend on their order.
				isInner := arg.Form == types.Ref && inner[arg.Var]
				isTested = isTested || isInner && (!e.Calls(builtin.TypeOf) || !isDirectOperand(arg.Var))
			}
		})
	}
	for _, g := range t.guards {
		checkReads(g.expr)
	}
	for _, argument := range t.domainArguments {
		checkReads(argument)
	}
	for _, root := range t.source.Patterns() {
		root.Walk(func(q *types.Pattern) {
			_, isInside := inner[q.Var]
			isTested = isTested || !isInside && q.Kind == types.Same && inner[t.resolveVar(q.Earlier)] ||
				isInside && hasSeparateTests(q)
		})
	}
	return isTested || t.traits.Shrinks || t.mayFailToBuild(t.result)
}

// mayFailToBuild reports whether the value e may have a precondition.
func (t *caseTranslator) mayFailToBuild(e *types.Expr) (mayFail bool) {
	hasLaterTypeTest := t.hasLaterTypeTest
	t.hasLaterTypeTest = false
	e.Walk(func(e *types.Expr) { mayFail = mayFail || e.Form == types.Try || len(t.listPreconditions(e)) > 0 })
	t.hasLaterTypeTest = hasLaterTypeTest
	return mayFail
}
