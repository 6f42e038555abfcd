package types

import (
	"slices"

	"github.com/rulegen/rulegen/gen/builtin"
	"github.com/rulegen/rulegen/gen/spec"
	"github.com/rulegen/rulegen/gen/syntax"
	"github.com/rulegen/rulegen/ir"
)

// applySpecFunction checks the call e of the specification function f.
func (c *context) applySpecFunction(e *syntax.Expr, s *scope, f *function) *term {
	switch {
	case f.spec.DefinesOp():
		c.failAt(e.Pos, "%s is allowed only as the whole semantics of a def", f.spec)
	case f.spec == spec.Unspecified && !c.inSemantics:
		c.failAt(e.Pos, "%s is allowed only in the semantics of a def", f.spec)
	case f.spec != spec.Unspecified && c.contractOf == nil:
		c.failAt(e.Pos, "%s describes a run of the program, so it is allowed only in the contract of a query", f.spec)
	}
	sig := f.signature
	c.checkArgCount(e, len(sig.params))
	args := make([]*term, len(e.Args))
	for i, arg := range e.Args {
		args[i] = c.evalAs(sig.params[i].kind, arg, s)
	}
	t := newTerm(Spec, sig.result.kind, args...)
	t.Int = int(f.spec)
	t.ty = c.instantiate(e.Pos, sig, args, e.Args).evalResultType(sig.result)
	c.observeValueType(t)
	return t
}

// observeValueType makes the type of t available to a contract, if t is a value.
func (c *context) observeValueType(t *term) {
	if t.Kind == builtin.Value {
		c.addWitness(t.ty, newCall(builtin.TypeOf, t))
	}
}

// checkDeclaredEarlier reports a use of q in the contract of a query that is not declared after q, so that no contract
// depends on itself.
func (c *context) checkDeclaredEarlier(pos syntax.Pos, q *Query) {
	if slices.Index(c.program.Queries, q) >= slices.Index(c.program.Queries, c.contractOf) {
		c.failAt(pos, "the contract of %s may use only queries that are declared before it", c.contractOf.Name)
	}
}

// checkSemantics checks the field `semantics` of def, which only the rule checker reads.
func (c *context) checkSemantics(def *Def, let *syntax.Let, inst instance) {
	if let == nil {
		return
	}
	if def.Values != nil || def.Fields != nil || def.Kind != ir.UnknownKind && def.Kind != ir.Lifetime {
		c.failAt(let.Name.Pos, "%s has a value, which already gives its semantics", def.Name)
	}
	e := let.Value
	if e.Kind == syntax.Call {
		f := c.resolveName(e.Head).function
		if f != nil && f.spec.DefinesOp() {
			namesParam := func(arg *syntax.Expr, p ir.Param) bool { return arg.Is(syntax.Name, p.Name) }
			if !slices.EqualFunc(e.Args, def.Params, namesParam) || !f.spec.AcceptsParamCount(len(e.Args)) {
				c.failAt(e.Pos, "%s takes the op's parameters, in order", f.spec)
			}
			def.Intrinsic = f.spec
			return
		}
	}
	if _, variadic := def.Arity(); variadic || len(def.Results) != 1 || def.Effects != 0 {
		c.failAt(e.Pos, "a lanewise semantics needs a Pure op with one result and a fixed number of operands")
	}
	c.inSemantics = true
	lane := c.evalAs(builtin.Num, e, inst.scope)
	c.unifyVars(e.Pos, inst.evalResultType(def.signature.result).elem, lane.ty.elem)
	def.Semantics = c.resolveTerm(lane)
}
