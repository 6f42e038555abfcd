package cpp

import (
	"reflect"
	"slices"

	"github.com/rulegen/rulegen/gen/builtin"
	"github.com/rulegen/rulegen/gen/internal/gofunc"
	"github.com/rulegen/rulegen/gen/types"
	"github.com/rulegen/rulegen/ir"
)

// Inlining leaves expressions that a Go compiler folds but that a reader would have to. This file rewrites them to
// equal ones.

// simplifyExpr returns e, which is in t.pool, with its literals folded and its types in their shortest form.
func (t *caseTranslator) simplifyExpr(e *types.Expr) *types.Expr {
	simplified := map[*types.Expr]*types.Expr{}
	e.Walk(func(e *types.Expr) {
		node := *e
		node.Args = make([]*types.Expr, len(e.Args))
		for i, arg := range e.Args {
			node.Args[i] = simplified[arg]
		}
		simplified[e] = t.simplifyNode(t.pool.Intern(node))
	})
	return simplified[e]
}

// simplifyNode is simplifyExpr for an e whose arguments are simplified.
func (t *caseTranslator) simplifyNode(e *types.Expr) *types.Expr {
	switch args := e.Args; {
	case e.Form == types.Not && args[0].Form == types.Lit:
		return t.newLiteral(builtin.Bool, 1-args[0].Int)
	case e.Form == types.Cond && args[0].Form == types.Lit:
		return args[2-args[0].Int]
	case e.Form == types.And || e.Form == types.Or:
		return simplifyLogicalOp(e)
	case e.Form == types.AllLanes:
		return t.hoistFromLanes(e)
	case e.Form == types.Call && binaryOperators[e.Func.ID] == "==" && args[0] == args[1] && !createsOps(args[0]):
		return t.newLiteral(builtin.Bool, 1)
	case e.Form == types.Call && (e.Kind == builtin.Type || e.Calls(builtin.Width)) && !t.hasLaterTypeTest:
		return t.canonicalizeType(e)
	case e.Form == types.Call && e.Query == nil && !e.Calls(builtin.NatToNum):
		return t.foldLiterals(e)
	}
	return e
}

func simplifyLogicalOp(e *types.Expr) *types.Expr {
	for i, arg := range e.Args {
		if arg.Form != types.Lit {
			continue
		}
		if isIdentity := (arg.Int != 0) == (e.Form == types.And); isIdentity {
			return e.Args[1-i]
		}
		return arg
	}
	return e
}

func readsLane(e *types.Expr) (reads bool) {
	e.Walk(func(e *types.Expr) { reads = reads || e.Form == types.Lane })
	return reads
}

// hoistFromLanes moves the leading conjuncts that read no lane out of the [types.AllLanes] e.
func (t *caseTranslator) hoistFromLanes(e *types.Expr) *types.Expr {
	body := e.Args[0]
	if !readsLane(body) && len(e.Args) == 2 {
		return body
	}
	if body.Form != types.And || readsLane(body.Args[0]) {
		return e
	}
	rest := t.replaceLaneBody(e, body.Args[1])
	return t.newExpr(types.And, builtin.Bool, body.Args[0], t.hoistFromLanes(rest))
}

// replaceLaneBody returns the condition that body holds in all lanes of the constants of allLanes.
func (t *caseTranslator) replaceLaneBody(allLanes, body *types.Expr) *types.Expr {
	return t.newExpr(types.AllLanes, builtin.Bool, append([]*types.Expr{body}, allLanes.Args[1:]...)...)
}

// mergeLaneGuards joins consecutive guards over the lanes of the same constants, unless one runs an analysis.
func (t *caseTranslator) mergeLaneGuards() {
	isCheapLaneGuard := func(g guard) bool {
		isCheap := g.expr.Form == types.AllLanes
		g.expr.Walk(func(e *types.Expr) { isCheap = isCheap && e.Query == nil && !isOpExpr(e) })
		return isCheap
	}
	for i := len(t.guards) - 1; i > 0; i-- {
		first, second := t.guards[i-1].expr, t.guards[i].expr
		areCheap := isCheapLaneGuard(t.guards[i-1]) && isCheapLaneGuard(t.guards[i])
		if areCheap && slices.Equal(first.Args[1:], second.Args[1:]) {
			body := t.newExpr(types.And, builtin.Bool, first.Args[0], second.Args[0])
			t.guards[i-1].expr = t.replaceLaneBody(first, body)
			t.guards = slices.Delete(t.guards, i, i+1)
		}
	}
}

// maxFoldedBits is the width of the widest number that foldLiterals folds.
const maxFoldedBits = 32

// foldLiterals evaluates the call e with its Go implementation, if its arguments are literals.
func (t *caseTranslator) foldLiterals(e *types.Expr) *types.Expr {
	f := gofunc.Lookup(e.Func.ID)
	if f == nil || f.HasReceiver || e.Func == isValidTypeFunc {
		return e
	}
	var args []reflect.Value
	for _, arg := range e.Args {
		n, isNumber := getIntLiteral(arg)
		switch {
		case isNumber && arg.Args[0].Form == types.Lit && arg.Args[0].Int >= 1:
			args = append(args, reflect.ValueOf(ir.Int(arg.Args[0].Int, n)))
		case arg.Form == types.Lit && arg.Kind == builtin.Nat:
			args = append(args, reflect.ValueOf(arg.Int))
		case arg.Form == types.Lit && arg.Kind == builtin.Bool:
			args = append(args, reflect.ValueOf(arg.Int != 0))
		default:
			return e
		}
	}
	switch result := f.Value.Call(args)[0].Interface().(type) {
	case int:
		return t.newLiteral(builtin.Nat, result)
	case bool:
		return t.newLiteral(builtin.Bool, int(ir.Bool(result).Uint64()))
	case ir.Num:
		if result.Width() <= maxFoldedBits {
			return t.newBuiltinCall(builtin.NatToNum,
				t.newLiteral(builtin.Nat, result.Width()), t.newLiteral(builtin.Nat, int(result.Uint64())))
		}
	}
	return e
}

// canonicalizeType returns e, a type or a width, as that of the first matched value that has it.
func (t *caseTranslator) canonicalizeType(e *types.Expr) *types.Expr {
	isWidth := e.Calls(builtin.Width)
	described := t.describeType(e)
	if isWidth {
		described = t.describeType(e.Args[0])
	}
	switch {
	case e.Calls(builtin.WithScalar) && t.describeType(e.Args[0]).elem == t.describeType(e.Args[1]).elem:
		return e.Args[0]
	case described.class == 0:
		return e
	case isWidth && described.elem.intBits > 0:
		return t.newLiteral(builtin.Nat, described.elem.intBits)
	}
	for _, v := range t.typeWitnesses {
		_, isBound := t.varCode[v]
		candidate := t.describeTypeVars(t.typeVars[v])
		if !isBound && t.isTranslating || candidate.elem != described.elem {
			continue
		}
		typeOf := t.newBuiltinCall(builtin.TypeOf, t.newRef(v))
		if isWidth {
			return t.newBuiltinCall(builtin.Width, typeOf)
		}
		if candidate.shape == described.shape {
			return typeOf
		}
	}
	return e
}
