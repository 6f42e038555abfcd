package types

import (
	"slices"
	"strings"

	"github.com/rulegen/rulegen/gen/builtin"
	"github.com/rulegen/rulegen/gen/spec"
	"github.com/rulegen/rulegen/gen/syntax"
	"github.com/rulegen/rulegen/ir"
)

// maxLaneOperands is the number of operands that an [ir.Lane] holds.
const maxLaneOperands = len(ir.Lane{}.Args)

// checkLaneSemantics checks the fields value, poison and ub of def, and derives its traits and kind from them.
func (c *context) checkLaneSemantics(def *Def, r *flattenedDecl, inst instance) {
	value := r.lets["value"]
	switch {
	case len(def.Results) > 1 && r.lets[def.Results[0].Name] != nil:
		for _, result := range def.Results {
			if r.lets[result.Name] == nil {
				c.failAt(def.Decl.Name.Pos, "the result %s has no value", result.Name)
			}
			def.valueSources = append(def.valueSources, r.lets[result.Name].Value)
		}
	case value == nil:
	case len(def.Results) > 1:
		c.failAt(value.Name.Pos, "an op with several results defines each in a field named after it")
	case value.Value.Kind == syntax.Call && c.isStructural(value.Value.Head):
		c.defineStructuralOp(def, value.Value)
	case value.Value.Kind == syntax.List:
		for _, field := range value.Value.Args {
			def.Fields = append(def.Fields, c.resolveTerm(c.evalAs(builtin.Num, field, inst.scope)))
		}
	default:
		def.valueSources = []*syntax.Expr{value.Value}
	}
	operands, variadic := def.Arity()
	if def.valueSources != nil &&
		(!def.Is(ir.Lanewise) || variadic || operands > maxLaneOperands || len(def.Results) == 0) {
		c.failAt(
			def.valueSources[0].Pos,
			"such a value is for a Lanewise op with a result and at most %d operands",
			maxLaneOperands,
		)
	}
	for i, source := range def.valueSources {
		t := c.evalAs(builtin.Num, source, inst.scope)
		c.unifyVars(source.Pos, inst.evalResultType(def.signature.results[i]).elem, t.ty.elem)
		inst.scope.names[def.Results[i].Name], inst.scope.names["value"] = t, t
		def.Values = append(def.Values, c.resolveTerm(t))
	}
	def.Poison, def.UB = c.checkLaneCondition(
		def,
		r.lets["poison"],
		inst,
	), c.checkLaneCondition(
		def,
		r.lets["ub"],
		inst,
	)
	if def.UB != nil {
		def.Traits |= ir.MayTrap
	}
	if def.Poison != nil && !needsFlag(def.Poison) {
		def.Traits |= ir.MayPoison
	}
	if def.Values != nil || def.Fields != nil {
		def.PropagatesPoison = computePoisonPropagation(def)
	}
	if len(def.Values) == 1 {
		def.Kind = c.classifyOp(def)
	}
}

func (c *context) checkLaneCondition(def *Def, let *syntax.Let, inst instance) *Expr {
	if let == nil {
		return nil
	}
	if def.Values == nil && def.Kind != ir.UnknownKind || !def.Is(ir.Lanewise) {
		c.failAt(let.Name.Pos, "only a Lanewise op has the field %s", let.Name.Text)
	}
	if def.Values == nil {
		return nil // the field is inherited by an op that has no value
	}
	return c.resolveTerm(c.evalAs(builtin.Bool, let.Value, inst.scope))
}

// needsFlag reports whether the poison condition e is false when no flag is set and no operand is poison.
func needsFlag(e *Expr) bool {
	switch e.Form {
	case And:
		return needsFlag(e.Args[0]) || needsFlag(e.Args[1])
	case Or:
		return needsFlag(e.Args[0]) && needsFlag(e.Args[1])
	case Cond:
		return needsFlag(e.Args[1]) && needsFlag(e.Args[2])
	}
	return e.Form == IsPoison || e.Calls(builtin.HasFlags)
}

// computePoisonPropagation returns a bit for each operand of def to which neither value nor poison applies isPoison.
func computePoisonPropagation(def *Def) (mask uint8) {
	asked := map[*Var]bool{}
	for _, e := range append([]*Expr{def.Poison}, def.Values...) {
		e.Walk(func(e *Expr) {
			if e.Form == IsPoison {
				asked[e.Args[0].Var] = true
			}
		})
	}
	for i, v := range def.Operands() {
		if !asked[v] {
			mask |= 1 << i
		}
	}
	return mask
}

// Operands returns the variables of the non-variadic operands of d.
func (d *Def) Operands() []*Var {
	return slices.DeleteFunc(slices.Clone(d.Vars), func(v *Var) bool { return v.Kind != builtin.Value })
}

func (c *context) isStructural(name *syntax.Expr) bool {
	callee := c.resolveName(name)
	return callee.op == nil && callee.function != nil && callee.function.callee == nil && callee.function.spec == 0
}

func (c *context) defineStructuralOp(def *Def, e *syntax.Expr) {
	def.Kind = builtin.StructuralOpKind(strings.TrimPrefix(e.Head.DottedName(), "core."))
	args := e.Args
	if def.Kind == ir.Reduce && len(args) > 0 {
		step := c.findOp(args[0])
		if step == nil || len(step.Values) != 1 || len(step.Params) != 2 {
			c.failAt(args[0].Pos, "expected a lanewise op of two operands")
		}
		def.ReductionOp, args = step.Code, args[1:]
	}
	same := func(arg *syntax.Expr, p ir.Param) bool { return arg.Is(syntax.Name, p.Name) }
	if !slices.EqualFunc(args, def.Params, same) {
		c.failAt(e.Pos, "%s takes the op's parameters, in order", e.Head.DottedName())
	}
	switch def.Kind {
	case ir.PtrToInt, ir.IntToPtr, ir.GEP:
		def.PropagatesPoison = 1
	}
}

// classifyOp returns the op kind whose semantics the lanewise value of def has, or [ir.UnknownKind].
func (c *context) classifyOp(def *Def) ir.OpKind {
	e := def.Values[0]
	if e.Calls(builtin.BoolToNum) {
		e = e.Args[0]
	}
	inOrder := func(args ...*Expr) bool {
		return slices.EqualFunc(args, def.Vars, func(arg *Expr, v *Var) bool {
			if arg.Calls(builtin.NumToBool) {
				arg = arg.Args[0]
			}
			if arg.Form == Lane {
				arg = arg.Args[0]
			}
			return arg.Form == Ref && arg.Var == v
		})
	}
	class := ir.UnknownKind
	switch {
	case e.Form == Cond && e.Args[0].Form == IsPoison && e.Args[1].Form == Nondeterministic && inOrder(e.Args[2]):
		return ir.Freeze
	case e.Form == Cond && inOrder(e.Args...):
		class = ir.Select
	case e.Form == Call && inOrder(e.Args[:min(len(e.Args), len(def.Vars))]...):
		class = e.Func.OpKind
		if len(e.Args) > len(def.Vars) && e.Args[len(def.Vars)].Kind == builtin.Num {
			class = ir.UnknownKind
		}
	}
	if c.dialect.Name == "llvm" {
		if class == ir.ZExt && def.Flags&ir.NUW != 0 {
			return ir.Trunc
		}
		return class
	}
	// The analyses assume LLVM's semantics for flags, poison and casts, so an op of another dialect must use none.
	partial := []ir.OpKind{
		ir.Shl,
		ir.LShr,
		ir.AShr,
		ir.UDiv,
		ir.SDiv,
		ir.URem,
		ir.SRem,
		ir.ZExt,
		ir.SExt,
		ir.FPToSI,
		ir.FPToUI,
		ir.Select,
	}
	if slices.Contains(partial, class) || def.Flags&(ir.FirstUserFlag-1) != 0 || def.Poison != nil ||
		int(def.PropagatesPoison) != 1<<len(def.Operands())-1 {
		return ir.UnknownKind
	}
	return class
}

// function is a builtin or a query. A structural builtin has no callee.
type function struct {
	signature *signature
	callee    *builtin.Func
	query     *Query
	// spec identifies a specification function, which has no callee.
	spec spec.Function
}

func (k *checker) declareFunction(d *syntax.Decl) {
	c, name := k.newContext(nil, d.Name.Pos), d.Name.Text
	ns := k.getNamespace(d.Pos)
	ok := k.recoverError(func() {
		r := c.flattenDecl(d)
		f := &function{signature: c.parseSignature(r.params, r.returns, r.where), callee: builtin.Lookup(name)}
		if d.Keyword == "builtin" && builtin.StructuralOpKind(name) != ir.UnknownKind {
			ns.functions[name] = &function{}
			return
		}
		if id := spec.Lookup(name); d.Keyword == "builtin" && id != 0 {
			f.spec = id
			ns.functions[name] = f
			return
		}
		if r.returns == nil {
			c.failAt(d.Name.Pos, "%s needs a result, as in -> bool", name)
		}
		c.checkFieldNames(r, "ensures", "best", "readsAlike", "go")
		if let := r.lets["go"]; let != nil {
			f.callee = c.declareExternalFunc(name, c.getStringField(r, "go", ""), let.Value.Pos, f.signature)
		}
		if ns != k.standard && k.standard.functions[name] != nil && r.lets["go"] == nil {
			c.failAt(d.Name.Pos, "%s shadows a standard function, so it needs let go = \"path/to/package.Func\"", name)
		}
		c.checkBuiltinSignature(d, f)
		if d.Keyword == "query" {
			f.query = &Query{Name: name, Decl: d, Func: f.callee, signature: f.signature}
			k.program.Queries = append(k.program.Queries, f.query)
		}
		ns.functions[name] = f
	})
	k.invalidNames[name] = k.invalidNames[name] || !ok
}

// declareExternalFunc returns the signature of the user's Go function symbol. The emitter checks that it exists.
func (c *context) declareExternalFunc(name, symbol string, pos syntax.Pos, sig *signature) *builtin.Func {
	dot := strings.LastIndex(symbol, ".")
	if dot <= strings.LastIndex(symbol, "/") || dot == len(symbol)-1 {
		c.failAt(pos, "expected an import path, a dot and the name of a function")
	}
	p := &builtin.Func{
		ID:        builtin.External,
		Name:      name,
		GoPackage: symbol[:dot],
		GoName:    symbol[dot+1:],
		Result:    sig.result.kind,
	}
	for _, param := range sig.params {
		p.Params = append(p.Params, param.kind)
	}
	return p
}

func (c *context) checkBuiltinSignature(d *syntax.Decl, f *function) {
	if f.callee == nil {
		c.failAt(
			d.Name.Pos,
			"no built-in function is named %s; "+
				"an external query names its Go function with let go = \"path/to/package.Func\"",
			d.Name.Text,
		)
	}
	expected, sig := f.callee.Params, f.signature
	if len(expected) == len(sig.params)+1 && sig.result.kind == builtin.Num {
		expected = expected[:len(sig.params)]
	}
	if f.callee.Result != sig.result.kind ||
		!slices.EqualFunc(expected, sig.params, func(k builtin.Kind, p param) bool { return k == p.kind }) {
		c.failAt(
			d.Name.Pos,
			"the built-in function %s takes %v and returns a %s",
			d.Name.Text,
			f.callee.Params,
			f.callee.Result,
		)
	}
}

// checkContract type-checks the fields ensures and best of q.
func (k *checker) checkContract(q *Query, dialect *Dialect) {
	k.recoverError(func() {
		c, sig := k.newContext(dialect, q.Decl.Name.Pos), q.signature
		c.inDefinition, c.contractOf = true, q
		for _, p := range sig.params {
			q.Vars = append(q.Vars, &Var{Name: p.name, Kind: p.kind})
		}
		q.Result = &Var{Name: "result", Kind: sig.result.kind}
		inst := c.instantiate(c.pos, sig, c.bindParams(sig, q.Vars), nil)
		result := newRef(q.Result, inst.evalResultType(sig.result))
		inst.scope.names["result"], inst.scope.allowsNewTypeVars = result, false
		c.observeValueType(result)
		r := c.flattenDecl(q.Decl)
		if let := r.lets["ensures"]; let != nil {
			q.Ensures = c.resolveTerm(c.evalAs(builtin.Bool, let.Value, inst.scope))
		}
		q.ReadsAlike = c.getBoolField(r, "readsAlike")
		if let := r.lets["best"]; let != nil {
			best := c.evalAs(result.Kind, let.Value, inst.scope)
			if result.ty.elem != nil {
				c.unifyVars(let.Value.Pos, result.ty.elem, best.ty.elem)
			}
			q.Best = c.resolveTerm(best)
		}
	})
}
