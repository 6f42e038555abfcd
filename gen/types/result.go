package types

import (
	"slices"

	"github.com/rulegen/rulegen/gen/builtin"
	"github.com/rulegen/rulegen/gen/syntax"
	"github.com/rulegen/rulegen/ir"
)

// applyOp evaluates the op call e in a guard or result: to a number if all operands are numbers, or else to the form f.
func (c *context) applyOp(e *syntax.Expr, s *scope, op *opRef, f Form, mode int) *term {
	def := op.Def
	sig := def.signature
	c.checkArgCount(e, len(sig.params))
	args := make([]*term, len(e.Args))
	for i, arg := range e.Args {
		if f == Try {
			args[i] = c.evalTryOperand(arg, s, mode)
		} else {
			args[i] = c.evalExpr(arg, s)
		}
	}
	arithmetic := def.Values != nil && e.Flags == nil && !def.isNondeterministic()
	if arithmetic && (c.inDefinition || !slices.ContainsFunc(args, func(t *term) bool { return !t.isArithmetic() })) {
		return c.inlineOp(e, s, op, args)
	}
	switch {
	case c.inDefinition:
		c.failAt(e.Pos, "%s has no lanewise semantics, so it is not allowed in a definition", def.Name)
	case len(def.Results) > 1:
		c.failAt(e.Pos, "a rule cannot create %s, which has several results", def.Name)
	case f == Make && c.insertionPoint == nil:
		c.failAt(e.Pos, "a guard cannot create %[1]s; use simplify(%[1]s(…)), or match with `is`", def.Name)
	}
	for i, p := range sig.params {
		args[i] = c.coerceTo(e.Args[i].Pos, args[i], p.kind)
		if p.kind == builtin.Num {
			p := args[i]
			args[i] = newDeferred(builtin.Num, p.ty, func() *term { return p })
			args[i].needsSplat, args[i].pos = true, e.Args[i].Pos
		}
	}
	inst := c.instantiate(e.Pos, sig, args, e.Args)
	ty := newVoidType()
	if len(sig.results) > 0 {
		ty = inst.evalResultType(sig.result)
	}
	c.applyTypeArgument(e, s, ty)
	// A select accepts a scalar condition too, but a computed condition may differ between lanes.
	if def.Kind == ir.Select && args[0].Form == Const {
		c.unifyVars(e.Args[0].Pos, ty.shape, args[0].ty.shape)
	}
	insertionPoint := c.insertionPoint
	if insertionPoint == nil {
		insertionPoint = c.root
	}
	given := newLiteral(builtin.Type, 0)
	if def.InferType == nil && len(sig.results) > 0 {
		given = c.newTypeValue(e.Pos, ty)
	}
	if def.Kind == ir.Phi {
		insertionPoint = args[0].owner
		if !c.isPhi(insertionPoint) {
			c.failAt(e.Args[0].Pos, "a new phi takes a list from a matched phi")
		}
		c.unifyElementTypes(e.Args[0].Pos, args[0], ty)
	}
	c.addDefaultedTypes(args)
	t := newTerm(
		f,
		builtin.Value,
		slices.Concat([]*term{insertionPoint, given, c.evalFlagList(e, s, def)}, args)...).withType(ty)
	t.Def = def.Origin
	t.Int = mode
	t.mayFail = true
	return t
}

func newVoidType() typeRef { return typeRef{newTypeVar(Scalar), newTypeVar(Other)} }

// isNondeterministic reports whether the value of d contains `any`.
func (d *Def) isNondeterministic() (open bool) {
	for _, v := range d.Values {
		v.Walk(func(e *Expr) { open = open || e.Form == Nondeterministic })
	}
	return open
}

// addDefaultedTypes makes each literal in args, such as a lane index, an i64 unless its width is inferred.
func (c *context) addDefaultedTypes(args []*term) {
	for _, arg := range args {
		switch {
		case arg.Form == Const && arg.deferred == nil:
			c.defaults = append(c.defaults, arg.ty)
		case arg.Kind == builtin.Values:
			c.addDefaultedTypes(arg.args)
		}
	}
}

func (c *context) applyDefaults() {
	for _, ty := range c.defaults {
		if elem := ty.elem.findRoot(); !ty.hasKnownElem() && elem.Class&Int != 0 {
			elem.Class, elem.Bits = Int, 64
		}
	}
	c.defaults = nil
}

// inlineOp returns the value field of op, applied to the numbers args.
func (c *context) inlineOp(e *syntax.Expr, s *scope, op *opRef, args []*term) (t *term) {
	sig := op.signature
	for i, p := range sig.params {
		if p.kind == builtin.Value || p.kind == builtin.Num {
			n := c.coerceTo(e.Args[i].Pos, args[i], builtin.Num)
			args[i] = newDeferred(builtin.Num, newNumberType(n.ty.elem), func() *term { return n })
		}
	}
	inst := c.instantiate(e.Pos, sig, args, e.Args)
	ty := newNumberType(inst.evalResultType(sig.results[op.result]).elem)
	c.applyTypeArgument(e, s, ty)
	for _, flag := range op.listFlagNames() {
		inst.scope.names[flag] = newLiteral(builtin.Bool, 0)
	}
	loops := c.loops
	c.loops = nil
	c.evalOnBehalfOf(e.Pos, func() { t = c.evalAs(builtin.Num, op.Origin.valueSources[op.result], inst.scope) })
	c.loops = loops
	c.unifyVars(e.Pos, ty.elem, t.ty.elem)
	return t
}

// evalTry evaluates simplify(e) if mode is 0, or free(e) if it is 1.
func (c *context) evalTry(e *syntax.Expr, s *scope, mode int) *term {
	if c.inDefinition {
		c.failAt(e.Pos, "simplify or free is not allowed in a definition")
	}
	if e.Kind == syntax.Call {
		if def := c.findOp(e.Head); def != nil {
			return c.coerceTo(e.Pos, c.applyOp(e, s, def, Try, mode), builtin.Value)
		}
		// A named pattern such as not(x) expands to its op.
		if m := c.resolveName(e.Head).getPatternMacro(); m != nil && m.Guard == nil {
			c.checkArgCount(e, len(m.Params))
			return c.evalTry(c.substituteParams(m, m.Body, e.Args), s, mode)
		}
		c.failUnknownCallee(e, e.Head.DottedName(), "expected an op")
	}
	c.failAt(e.Pos, "expected an op")
	return nil
}

// evalTryOperand evaluates an operand of a simplify or a free, where a nested op is also tried instead of created.
func (c *context) evalTryOperand(e *syntax.Expr, s *scope, mode int) *term {
	if e.Kind == syntax.Call {
		if def := c.findOp(e.Head); def != nil {
			return c.applyOp(e, s, def, Try, mode)
		}
		if m := c.resolveName(e.Head).getPatternMacro(); m != nil {
			return c.evalTry(e, s, mode)
		}
	}
	return c.evalExpr(e, s)
}

// evalFlagList evaluates the flags in brackets of e, a call that creates def.
func (c *context) evalFlagList(e *syntax.Expr, s *scope, def *Def) *term {
	fixed := newLiteral(builtin.Flags, 0)
	all := fixed
	for _, f := range e.Flags {
		var cond *term
		if f.Kind == syntax.If {
			f, cond = f.Args[0], c.evalAs(builtin.Bool, f.Args[1], s)
		}
		var set *term
		if f.Kind == syntax.Name && !s.hasName(f.Text) {
			set = newLiteral(builtin.Flags, int(c.resolveFlag(f.Pos, def, f.Text, cond == nil)))
		} else {
			set = c.evalAs(builtin.Flags, f, s)
		}
		switch {
		case cond != nil:
			all = newCall(builtin.FlagsOr, all, newTerm(Cond, builtin.Flags, cond, set, newLiteral(builtin.Flags, 0)))
		case set.Form == Lit:
			fixed.Int |= set.Int
		default:
			all = newCall(builtin.FlagsOr, all, set)
		}
	}
	return all
}

func (c *context) evalBuildVector(e *syntax.Expr, s *scope) *term {
	if c.insertionPoint == nil {
		c.failAt(e.Pos, "only a result can build a vector")
	}
	lanes, elem := c.evalAs(builtin.Values, e.Args[0], s), typeRef{newTypeVar(Scalar), newTypeVar(Int | Float | Ptr)}
	c.unifyElementTypes(e.Args[0].Pos, lanes, elem)
	ty := typeRef{newTypeVar(Vector), elem.elem}
	var count *term
	switch lanes.Form {
	case ListOf:
		count = newLiteral(builtin.Nat, len(lanes.args))
	case Collect:
		count = lanes.args[0]
	default:
		count = newCall(builtin.ValuesLen, lanes)
	}
	vector := newCall(builtin.VectorType, count, c.newTypeValue(e.Pos, elem))
	c.addWitness(typeRef{ty.shape, ty.shape}, vector)
	c.applyTypeArgument(e, s, ty)
	t := newCall(builtin.BuildVector, c.insertionPoint, vector, lanes).withType(ty)
	t.mayFail = true
	return t
}
