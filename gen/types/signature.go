package types

import (
	"slices"

	"github.com/rulegen/rulegen/gen/builtin"
	"github.com/rulegen/rulegen/gen/syntax"
	"github.com/rulegen/rulegen/ir"
)

// signature holds the parameters, results and constraints of an op, a builtin or a query.
type signature struct {
	params []param
	// results holds all results of an op. result is the first, or the only result of a function.
	results []param
	result  param
	where   []*syntax.Expr
}

type param struct {
	name string
	kind builtin.Kind
	// class is IntPred or FloatPred for a predicate, and Other for a label.
	class Class
	// typ is the type of a value or number.
	typ *syntax.Expr
	pos syntax.Pos
}

var paramKinds = map[string]param{
	"bool": {
		kind: builtin.Bool,
	},
	"nat":    {kind: builtin.Nat},
	"type":   {kind: builtin.Type},
	"list":   {kind: builtin.List},
	"values": {kind: builtin.Values},
	"flags":  {kind: builtin.Flags},
	"op":     {kind: builtin.Opcode},
	"pred": {
		kind:  builtin.Num,
		class: IntPred,
	},
	"fpred": {kind: builtin.Num, class: FloatPred},
	"label": {kind: builtin.Value, class: Other},
}

func (c *context) parseSignature(params []*syntax.Expr, returns *syntax.Expr, where []*syntax.Expr) *signature {
	sig := &signature{where: where}
	for _, p := range params {
		sig.params = append(sig.params, c.parseNamedParam(p))
	}
	switch {
	case returns == nil:
		return sig
	case returns.Kind == syntax.Tuple:
		for _, r := range returns.Args {
			sig.results = append(sig.results, c.parseNamedParam(r))
		}
	case returns.Kind == syntax.Typed:
		sig.results = []param{c.parseNamedParam(returns)}
	case returns.Is(syntax.Unary, "#"):
		sig.results = []param{{name: "result", kind: builtin.Num, typ: returns.Args[0], pos: returns.Pos}}
	default:
		sig.results = []param{newParam("result", returns)}
	}
	if len(sig.results) > 0 {
		sig.result = sig.results[0]
	}
	names := map[string]bool{}
	for _, p := range slices.Concat(sig.params, sig.results) {
		if names[p.name] {
			c.failAt(p.pos, "the name %s is declared twice", p.name)
		}
		names[p.name] = true
	}
	return sig
}

func (c *context) parseNamedParam(e *syntax.Expr) param {
	if e.Kind == syntax.Typed {
		if name := e.Args[0]; name.Kind == syntax.Name {
			return newParam(name.Text, e.Args[1])
		} else if name.Is(syntax.Unary, "#") && name.Args[0].Kind == syntax.Name {
			return param{name: name.Args[0].Text, kind: builtin.Num, typ: e.Args[1], pos: e.Pos}
		}
	}
	c.failAt(e.Pos, "expected name: type")
	return param{}
}

func newParam(name string, typ *syntax.Expr) param {
	p, ok := paramKinds[typ.DottedName()]
	if !ok {
		p = param{kind: builtin.Value, typ: typ}
	}
	p.name, p.pos = name, typ.Pos
	return p
}

// newType returns a new type for p, constrained only by the kind and class of p.
func (p param) newType() typeRef {
	switch {
	case p.class == Other:
		return typeRef{newTypeVar(Scalar), newTypeVar(Other)}
	case p.class != 0:
		return newNumberType(newTypeVar(p.class))
	case p.kind == builtin.Value || p.kind == builtin.Type:
		return newUnknownType()
	case p.kind == builtin.Num:
		return newNumberType(newTypeVar(Int | Float | IntPred | FloatPred))
	}
	return typeRef{}
}

// instance is a signature with fresh type variables, for one use site.
type instance struct {
	c     *context
	scope *scope
	pos   syntax.Pos
}

// instantiate unifies the types of args with sig. A mismatch is reported at the argument's entry of sources, or at pos.
func (c *context) instantiate(pos syntax.Pos, sig *signature, args []*term, sources []*syntax.Expr) instance {
	inst := instance{c, newScope(nil, nil), pos}
	inst.scope.allowsNewTypeVars = true
	for i, p := range sig.params {
		inst.scope.names[p.name] = args[i]
	}
	c.evalOnBehalfOf(pos, func() {
		for _, w := range sig.where {
			inst.applyConstraint(w)
		}
	})
	for i, p := range sig.params {
		at := pos
		if sources != nil {
			at = sources[i].Pos
		}
		switch {
		case p.class != 0:
			c.restrictClass(at, args[i].ty.elem, p.class)
		case p.kind == builtin.Num:
			c.unifyVars(at, inst.evalParamType(p).elem, args[i].ty.elem)
		case p.kind == builtin.Value:
			c.unifyTypes(at, inst.evalParamType(p), args[i].ty)
		}
	}
	return inst
}

func (inst instance) evalParamType(p param) (ty typeRef) {
	c, loops := inst.c, inst.c.loops
	c.loops = nil
	c.evalOnBehalfOf(inst.pos, func() { ty = c.evalAs(builtin.Type, p.typ, inst.scope).ty })
	c.loops = loops
	return ty
}

// evalResultType returns the type of the result p in this instance.
func (inst instance) evalResultType(p param) typeRef {
	if p.typ == nil {
		return p.newType()
	}
	if p.kind == builtin.Num {
		return newNumberType(inst.evalParamType(p).elem)
	}
	return inst.evalParamType(p)
}

// applyConstraint applies w, an entry of a `where`, if type inference can use it. The builder tests other entries.
func (inst instance) applyConstraint(w *syntax.Expr) {
	c := inst.c
	switch {
	case w.Kind == syntax.Typed:
		var class Class
		ty := c.evalAs(builtin.Type, w.Args[0], inst.scope).ty
		for _, name := range w.Args[1].Split("|") {
			i := slices.Index(listClassNames(allClasses), name.DottedName())
			if i < 0 {
				if t := c.evalTypeName(name); t != nil {
					if w.Args[1] != name {
						c.failAt(name.Pos, "| joins classes of types, and %s is one type", name.Text)
					}
					c.unifyVars(w.Pos, t.ty.elem, ty.elem)
					return
				}
				suggestion := syntax.SuggestName(name.DottedName(), listClassNames(allClasses))
				c.failAt(name.Pos, "unknown class of type%s", suggestion)
			}
			class |= namedClasses[i].class
		}
		if class&AnyShape != 0 {
			c.restrictClass(w.Pos, ty.shape, class&AnyShape)
		} else if v := ty.elem.findRoot(); v.Class == AnyElem && class&AnyElem == 0 {
			v.Class = class
		} else {
			c.restrictClass(w.Pos, v, class)
		}
		if class == Aggregate {
			c.restrictClass(w.Pos, ty.shape, Scalar)
		}
	case c.isShapeConstraint(w):
		c.unifyVars(w.Pos, c.evalAs(builtin.Type, w.Args[0], inst.scope).ty.shape,
			c.evalAs(builtin.Type, w.Args[1], inst.scope).ty.shape)
	}
}

func (c *context) isShapeConstraint(w *syntax.Expr) bool {
	return c.isStandardCall(w, "sameShape", 2)
}

// getParamKind returns how an op stores p, and whether an op can have such a parameter.
func (p param) getParamKind() (ir.ParamKind, bool) {
	kind, ok := map[builtin.Kind]ir.ParamKind{
		builtin.Value: ir.Operand, builtin.Values: ir.Operands, builtin.Type: ir.TypeAttr,
		builtin.List: ir.ListAttr, builtin.Nat: ir.NatAttr,
	}[p.kind]
	switch p.class {
	case IntPred:
		return ir.IntPred, true
	case FloatPred:
		return ir.FloatPred, true
	}
	return kind, ok
}
