package types

import (
	"maps"
	"slices"
	"strings"

	"github.com/rulegen/rulegen/gen/builtin"
	"github.com/rulegen/rulegen/gen/syntax"
)

// maxInliningDepth bounds the nesting of macro expansions, and so terminates a recursive macro.
const maxInliningDepth = 64

// specialForms maps each call that the language itself defines to its argument count, or to -1 if it is variadic.
var specialForms = map[string]int{
	"all": 1, "some": 1, "each": 1, "simplify": 1, "free": 1, "holds": 1, "at": 2, "buildVector": 1, "common": -1,
	"len": 1, "nat": 1, "demandedLane": 1, "isPoison": 1, "isUndef": 1, "poison": 0, "undef": 0, "zero": 0,
	"type": 1, "elem": 1, "bool": 1, "int": 1, "vector": 2, "like": 2,
}

func (c *context) evalCall(e *syntax.Expr, s *scope) *term {
	name := e.Head.DottedName()
	callee := c.resolveName(e.Head)
	if callee.op != nil {
		return c.applyOp(e, s, callee.op, Make, 0)
	}
	if e.Flags != nil {
		c.failUnknownCallee(e, name, "only an op takes flags")
	}
	name = strings.TrimPrefix(name, "core.")
	if n, ok := specialForms[name]; ok {
		if n >= 0 {
			c.checkArgCount(e, n)
		}
		return c.evalSpecialForm(name, e, s)
	}
	if f := callee.function; f != nil && f.callee != nil {
		return c.applyFunction(e, s, f)
	}
	if f := callee.function; f != nil && f.spec != 0 {
		return c.applySpecFunction(e, s, f)
	}
	m := callee.macro
	if m == nil {
		c.failUnknownCallee(e, name, "a structural function is allowed only as the whole value of a def")
	}
	c.checkArgCount(e, len(m.Params))
	args := make([]*term, len(e.Args))
	for i, arg := range e.Args {
		args[i] = c.evalExpr(arg, s)
	}
	t := c.inlineMacro(e, m, args)
	c.applyTypeArgument(e, s, t.ty)
	return t
}

// failUnknownCallee reports that name is undeclared or, if it is declared, reports problem.
func (c *context) failUnknownCallee(e *syntax.Expr, name, problem string) {
	if name == "" {
		c.failAt(e.Pos, "this cannot be called")
	}
	visible := c.listVisibleNames(e.Head.Pos)
	known := slices.Concat(visible.ops, visible.macros, visible.functions, slices.Collect(maps.Keys(specialForms)))
	if c.invalidNames[name] {
		panic(errReported)
	}
	if slices.Contains(known, name) {
		c.failAt(e.Pos, "%s", problem)
	}
	c.failAt(e.Head.Pos, "unknown op or function %s%s", name, syntax.SuggestName(name, known))
}

func (c *context) checkArgCount(e *syntax.Expr, expected int) {
	if len(e.Args) == expected {
		return
	}
	noun := "arguments"
	if expected == 1 {
		noun = "argument"
	}
	c.failAt(e.Pos, "%s takes %d %s, not %d", e.Head.DottedName(), expected, noun, len(e.Args))
}

// applyTypeArgument unifies ty with the <T> of the call e, if it has one.
func (c *context) applyTypeArgument(e *syntax.Expr, s *scope, ty typeRef) {
	if e.Type == nil {
		return
	}
	if ty.elem == nil {
		c.failAt(e.Type.Pos, "%s returns neither a value nor a number, so it takes no type argument",
			e.Head.DottedName())
	}
	c.unifyTypes(e.Type.Pos, ty, c.evalAs(builtin.Type, e.Type, s).ty)
}

// evalOnBehalfOf runs evaluate on part of another declaration. Its errors are reported at the use site pos.
func (c *context) evalOnBehalfOf(pos syntax.Pos, evaluate func()) {
	if c.depth == 0 {
		defer func(outer syntax.Pos) { c.pos = outer }(c.pos)
		c.pos = pos
	}
	c.depth++
	if c.depth > maxInliningDepth {
		c.failAt(c.pos, "this macro is recursive, or is nested more than %d levels deep", maxInliningDepth)
	}
	evaluate()
	c.depth--
}

// inlineMacro evaluates the body of m, an fn, a pred or a pattern in a result, with its parameters bound to args.
func (c *context) inlineMacro(use *syntax.Expr, m *syntax.Decl, args []*term) (t *term) {
	s := newScope(nil, m.Lets)
	for i, param := range m.Params {
		s.names[param.Text] = args[i]
	}
	body := m.Body
	if m.Keyword == "pattern" && (m.Guard != nil || body.Is(syntax.Binary, "|")) {
		c.failAt(use.Pos, "%s has a guard or alternatives, so it is allowed only in a pattern", m.Name.Text)
	}
	outer := c.macro
	defer func() { c.macro = outer }()
	c.macro = m
	c.evalOnBehalfOf(use.Pos, func() {
		t = c.evalExpr(body, s)
		if m.Keyword == "pred" {
			t = c.coerceTo(body.Pos, t, builtin.Bool)
		}
	})
	return t
}

func (c *context) evalSpecialForm(name string, e *syntax.Expr, s *scope) *term {
	switch name {
	case "all", "some":
		return c.evalQuantifier(e.Args[0], s, name == "some")
	case "each":
		return c.evalEach(e.Args[0], s)
	case "simplify", "free":
		return c.evalTry(e.Args[0], s, map[string]int{"free": 1}[name])
	case "holds":
		return c.evalHolds(e.Args[0], s, true)
	case "at":
		insertionPoint := c.insertionPoint
		defer func() { c.insertionPoint = insertionPoint }()
		c.insertionPoint = c.evalAs(builtin.Value, e.Args[0], s)
		c.getMatchedDef(e.Args[0].Pos, c.insertionPoint)
		return c.evalAs(builtin.Value, e.Args[1], s)
	case "buildVector":
		return c.evalBuildVector(e, s)
	case "common":
		return c.evalCommonFlags(e, s)
	case "len":
		if t := c.evalExpr(e.Args[0], s); t.Kind == builtin.Values {
			return newCall(builtin.ValuesLen, t)
		}
		return newCall(builtin.ListLen, c.evalAs(builtin.List, e.Args[0], s))
	case "nat":
		n := c.evalAs(builtin.Num, e.Args[0], s)
		c.requireIntegral(e.Pos, n)
		t := newCall(builtin.NumToNat, n)
		t.needsSplat = true
		return t
	case "demandedLane":
		if c.root == nil {
			c.failAt(e.Pos, "demandedLane is allowed only in a rule")
		}
		c.restrictClass(e.Pos, c.root.ty.shape, Vector)
		return newCall(builtin.DemandedLane, c.evalAs(builtin.Nat, e.Args[0], s))
	case "isPoison", "isUndef":
		v := c.evalExpr(e.Args[0], s)
		if !c.inDefinition || v.Kind != builtin.Value {
			c.failAt(e.Pos,
				"%s applies only to an operand in a definition; in a rule, use `x is poison` or notPoison(x)", name)
		}
		return newTerm(map[string]Form{"isPoison": IsPoison, "isUndef": IsUndef}[name], builtin.Bool, v)
	case "poison", "undef", "zero":
		t := c.evalSpecialConstant(e.Pos, name, newUnknownType())
		c.applyTypeArgument(e, s, t.ty)
		return t
	}
	return c.evalTypeConstructor(name, e, s)
}

// evalTypeConstructor evaluates a call such as vector(n, T), which builds a type from a shape and an element type.
func (c *context) evalTypeConstructor(name string, e *syntax.Expr, s *scope) *term {
	typeArg := func(i int) *term { return c.evalAs(builtin.Type, e.Args[i], s) }
	var ty typeRef
	switch name {
	case "type":
		return typeArg(0)
	case "elem":
		ty = typeRef{newTypeVar(Scalar), typeArg(0).ty.elem}
	case "bool":
		ty = typeRef{typeArg(0).ty.shape, newIntElem(1)}
	case "like":
		ty = typeRef{typeArg(0).ty.shape, typeArg(1).ty.elem}
	case "int":
		computed := c.newComputedType(e.Pos, newCall(builtin.IntType, c.anchor, c.evalAs(builtin.Nat, e.Args[0], s)))
		c.restrictClass(e.Pos, computed.ty.elem, Int)
		ty = newNumberType(computed.ty.elem)
	case "vector":
		lanes := typeArg(1)
		computed := c.newComputedType(
			e.Pos,
			newCall(builtin.VectorType, c.evalAs(builtin.Nat, e.Args[0], s),
				c.newTypeValue(e.Pos, typeRef{newTypeVar(Scalar), lanes.ty.elem})),
		)
		c.restrictClass(e.Pos, computed.ty.shape, Vector)
		ty = typeRef{computed.ty.shape, lanes.ty.elem}
	}
	return c.newTypeValue(e.Pos, ty)
}

// evalHolds returns the query of whether the analyses prove that the condition e equals truth.
func (c *context) evalHolds(e *syntax.Expr, s *scope, truth bool) *term {
	ask := func(id builtin.ID, args ...*syntax.Expr) *term {
		name := id.String()
		return c.applyFunction(&syntax.Expr{Kind: syntax.Call, Pos: e.Pos, Head: &syntax.Expr{Text: name}, Args: args},
			s, c.standard.functions[name])
	}
	switch {
	case c.isStandardCall(e, "not", 1):
		return c.evalHolds(e.Args[0], s, !truth)
	case c.isStandardCall(e, "icmp", 3):
		p := e.Args[0]
		if !truth {
			p = &syntax.Expr{
				Kind: syntax.Call,
				Pos:  p.Pos,
				Head: &syntax.Expr{Text: "inverse"},
				Args: []*syntax.Expr{p},
			}
		}
		return ask(builtin.Compares, p, e.Args[1], e.Args[2])
	case truth:
		return ask(builtin.IsTrue, e)
	}
	return ask(builtin.IsFalse, e)
}

func (c *context) evalCommonFlags(e *syntax.Expr, s *scope) *term {
	var flags *term
	for _, arg := range e.Args {
		t := c.evalExpr(arg, s)
		c.getMatchedDef(arg.Pos, t)
		t = newCall(
			map[builtin.Kind]builtin.ID{builtin.Value: builtin.FlagsOf, builtin.Values: builtin.CommonFlags}[t.Kind], t)
		if flags != nil {
			t = newCall(builtin.FlagsAnd, flags, t)
		}
		flags = t
	}
	if flags == nil {
		c.failAt(e.Pos, "common needs at least one op")
	}
	return flags
}

// applyFunction checks the call e of the builtin or query f.
func (c *context) applyFunction(e *syntax.Expr, s *scope, f *function) *term {
	sig := f.signature
	c.checkArgCount(e, len(sig.params))
	args := make([]*term, len(e.Args))
	for i, arg := range e.Args {
		switch kind := sig.params[i].kind; kind {
		case builtin.Opcode:
			def := c.findOp(arg)
			if def == nil {
				c.failAt(arg.Pos, "expected the name of an op%s",
					syntax.SuggestName(arg.DottedName(), c.listVisibleNames(arg.Pos).ops))
			}
			args[i] = newLiteral(builtin.Opcode, int(def.Code))
		default:
			args[i] = c.evalAs(kind, arg, s)
		}
		// The type of a new getelementptr depends on the types of its indices, which may be new ops too.
		if args[i].mayFail && f.callee.ID != builtin.AddressType {
			c.failAt(arg.Pos, "this expression may have no value; bind it with `is` first")
		}
	}
	inst := c.instantiate(e.Pos, sig, args, e.Args)
	t := newFuncCall(f.callee, args...)
	t.Query = f.query
	switch sig.result.kind {
	case builtin.Type:
		return c.newComputedType(e.Pos, t)
	case builtin.Num, builtin.Value:
		t.ty = inst.evalResultType(sig.result)
		t.mayFail = t.Kind == builtin.Value && c.contractOf == nil
		if t.mayFail && !t.ty.hasKnownElem() && e.Type == nil {
			t.ty = newUnknownType() // the `is` pattern supplies a witness
		}
	}
	c.applyTypeArgument(e, s, t.ty)
	if len(f.callee.Params) > len(args) {
		extra := c.newFormatTerm(e.Pos, t.ty)
		if f.callee.Params[len(args)] == builtin.Nat {
			extra = newDeferred(builtin.Nat, typeRef{}, func() *term { return c.buildWidthTerm(e.Pos, t.ty) })
		}
		t.args = append(t.args, extra)
	}
	if f.query != nil && c.contractOf != nil {
		c.checkDeclaredEarlier(e.Pos, f.query)
		c.observeValueType(t)
	} else if f.query != nil && c.inDefinition {
		c.failAt(e.Pos, "a query is not allowed in a definition")
	}
	return t
}
