package types

import (
	"encoding/binary"
	"fmt"
	"math/bits"
	"slices"

	"github.com/rulegen/rulegen/gen/builtin"
	"github.com/rulegen/rulegen/gen/syntax"
	"github.com/rulegen/rulegen/ir"
)

// term is an expression whose types are still being inferred. [context.resolveTerm] converts it to an Expr.
type term struct {
	Expr // without its Args
	args []*term
	pos  syntax.Pos
	// ty is the type of a value, of a number or of the elements of a list of values, or the type that a term denotes.
	ty typeRef
	// deferred, unless it is nil, returns the actual term once types are inferred.
	deferred func() *term
	// fields is set for a record.
	fields map[string]*term
	// mayFail marks a value that can be nil.
	mayFail bool
	// owner, for a list of values, is the matched phi or vector with whose entries the elements correspond.
	owner *term
	// needsSplat marks a term whose constants must be splats.
	needsSplat bool
}

func newTerm(f Form, kind builtin.Kind, args ...*term) *term {
	return &term{Expr: Expr{Form: f, Kind: kind}, args: args}
}

func newLiteral(kind builtin.Kind, v int) *term {
	return &term{Expr: Expr{Form: Lit, Kind: kind, Int: v}}
}

func newRef(v *Var, ty typeRef) *term {
	return &term{Expr: Expr{Form: Ref, Kind: v.Kind, Var: v}, ty: ty}
}

func newDeferred(kind builtin.Kind, ty typeRef, f func() *term) *term {
	return &term{Expr: Expr{Kind: kind}, ty: ty, deferred: f}
}

func newCall(id builtin.ID, args ...*term) *term { return newFuncCall(id.Func(), args...) }

func newFuncCall(p *builtin.Func, args ...*term) *term {
	t := newTerm(Call, p.Result, args...)
	t.Func = p
	return t
}

func (t *term) isLiteral() bool { return t.Form == Lit && t.deferred == nil }

func (t *term) withType(ty typeRef) *term {
	t.ty = ty
	return t
}

func newNot(a *term) *term { return newTerm(Not, builtin.Bool, a) }

// newAnd returns a && b, or b if a is nil. newOr does the same for ||.
func newAnd(a, b *term) *term {
	if a == nil {
		return b
	}
	return newTerm(And, builtin.Bool, a, b)
}

func newOr(a, b *term) *term {
	if a == nil {
		return b
	}
	return newTerm(Or, builtin.Bool, a, b)
}

// Pool interns expressions, so that equal ones are one pointer.
type Pool struct{ exprs map[poolKey]*Expr }

type poolKey struct {
	v      *Var
	callee *builtin.Func
	query  *Query
	def    *Def
	n      int
	// args holds the IDs of the first arguments, and rest encodes those of the others.
	args [3]int32
	form Form
	kind builtin.Kind
	rest string
}

// Intern returns the pool's copy of e. The arguments of e must already be in the pool.
func (p *Pool) Intern(e Expr) *Expr {
	if p.exprs == nil {
		p.exprs = make(map[poolKey]*Expr, 32)
	}
	key := poolKey{v: e.Var, callee: e.Func, query: e.Query, def: e.Def, n: e.Int, form: e.Form, kind: e.Kind}
	var rest []byte
	if e.Kind == builtin.Real {
		rest = fmt.Appendf(rest, "%x", e.Real)
	}
	for i, arg := range e.Args {
		if i < len(key.args) {
			key.args[i] = arg.id
		} else {
			rest = binary.LittleEndian.AppendUint32(rest, uint32(arg.id))
		}
	}
	key.rest = string(rest)
	shared := p.exprs[key]
	if shared == nil {
		shared = new(e)
		p.exprs[key], shared.id = shared, int32(len(p.exprs)+1)
	}
	return shared
}

// Substitute returns e with each subexpression replaced by the result of replace, where that is not nil.
func (p *Pool) Substitute(e *Expr, replace func(*Expr) *Expr) *Expr {
	done := map[*Expr]*Expr{}
	var walk func(e *Expr) *Expr
	walk = func(e *Expr) *Expr {
		out := done[e]
		if out == nil {
			out = replace(e)
		}
		if out == nil {
			copied := *e
			copied.Args = make([]*Expr, len(e.Args))
			for i, arg := range e.Args {
				copied.Args[i] = walk(arg)
			}
			out = p.Intern(copied)
		}
		done[e] = out
		return out
	}
	return walk(e)
}

// listFreeLanes returns the constants whose current lane e reads outside a loop over lanes.
func (c *context) listFreeLanes(e *Expr) []*Expr {
	if e.Form == Lane {
		return e.Args
	}
	list, ok := c.freeLanes[e]
	if !ok && e.Form != AllLanes && e.Form != Const {
		for _, arg := range e.Args {
			for _, constant := range c.listFreeLanes(arg) {
				if !slices.Contains(list, constant) {
					list = append(list, constant)
				}
			}
		}
		c.freeLanes[e] = list
	}
	return list
}

// resolveTerm converts t to an expression with inferred types, and adds the loops over lanes that its forms need.
func (c *context) resolveTerm(t *term) *Expr {
	e, seen := c.resolved[t]
	if e != nil {
		return e
	}
	if seen {
		c.failAt(c.pos, "a type here depends on itself")
	}
	c.resolved[t] = nil
	if t.deferred != nil {
		e = c.resolveTerm(t.deferred())
	} else {
		e = c.resolveForm(t)
	}
	// Only numbers and conditions may differ between lanes.
	if t.needsSplat ||
		e.Form == Call && e.Kind != builtin.Num && e.Kind != builtin.Bool && len(c.listFreeLanes(e)) > 0 {
		e = c.evalInFirstLane(t.pos, e)
	}
	c.resolved[t] = e
	return e
}

func (c *context) resolveForm(t *term) *Expr {
	e := t.Expr
	for _, arg := range t.args {
		e.Args = append(e.Args, c.resolveTerm(arg))
	}
	switch {
	case c.inDefinition:
	case e.Form == Const:
		e.Args = append(e.Args, c.listFreeLanes(e.Args[1])...)
	case e.Form == AllLanes:
		return c.quantifyOverLanes(e.Args[0])
	case e.Form == All:
		e.Args[1] = c.quantifyOverLanes(e.Args[1])
	case e.Form == Cond && e.Kind != builtin.Num && e.Kind != builtin.Bool:
		e.Args[0] = c.quantifyOverLanes(e.Args[0])
	}
	if e.Form == Not && e.Args[0].Form == Not {
		return e.Args[0].Args[0]
	}
	return c.pool.Intern(e)
}

func (c *context) quantifyOverLanes(cond *Expr) *Expr {
	constants := c.listFreeLanes(cond)
	if len(constants) == 0 {
		return cond
	}
	return c.pool.Intern(Expr{Form: AllLanes, Kind: builtin.Bool, Args: append([]*Expr{cond}, constants...)})
}

// evalInFirstLane returns e for lane 0, and adds tests that the constants that it reads are splats.
func (c *context) evalInFirstLane(pos syntax.Pos, e *Expr) *Expr {
	if c.inDefinition {
		return e
	}
	share := func(id builtin.ID, args ...*Expr) *Expr {
		p := id.Func()
		return c.pool.Intern(Expr{Form: Call, Kind: p.Result, Func: p, Args: args})
	}
	for _, constant := range c.listFreeLanes(e) {
		c.addImpliedGuard(pos, share(builtin.IsSplat, constant))
	}
	return c.pool.Substitute(e, func(e *Expr) *Expr {
		switch {
		case e.Form == Lane:
			return share(builtin.Lane, e.Args[0], c.resolveTerm(newLiteral(builtin.Nat, 0)))
		case len(c.listFreeLanes(e)) == 0:
			return e
		}
		return nil
	})
}

// convertNat converts n to a number of type ty. For a literal, it adds a test that it fits as signed or unsigned.
func (c *context) convertNat(n *term, ty typeRef) *term {
	if n.Form == Cond && n.deferred == nil {
		return newTerm(Cond, builtin.Num, n.args[0], c.convertNat(n.args[1], ty),
			c.convertNat(n.args[2], ty)).withType(ty)
	}
	return newDeferred(builtin.Num, ty, func() *term {
		width := c.buildWidthTerm(n.pos, ty)
		if n.isLiteral() {
			c.requireLiteralFits(n.pos, n.Int, width)
		}
		return newCall(builtin.NatToNum, width, n)
	})
}

func (c *context) requireLiteralFits(pos syntax.Pos, v int, width *term) {
	need := bits.Len(uint(v))
	if v < 0 {
		need = bits.Len(uint(^v)) + 1
	}
	// Nothing checks whether a trusted rule reads a literal as signed, so it must have the same value if it does.
	if c.isTrusted && v > 0 && width.Form != Lit {
		need++
	}
	switch {
	case width.Form == Lit && width.Int < need:
		c.failAt(pos, "%d does not fit in %d bits", v, width.Int)
	case width.Form != Lit && need > 1 && !c.inDefinition:
		c.addImpliedGuard(pos, c.resolveTerm(newCall(builtin.NatLE, newLiteral(builtin.Nat, need), width)))
	}
}

// newFormatTerm returns the term for the floating-point format of ty.
func (c *context) newFormatTerm(pos syntax.Pos, ty typeRef) *term {
	return newDeferred(builtin.Format, ty, func() *term {
		if f := ty.elem.findRoot().Format; f != ir.NotFloat {
			return newLiteral(builtin.Format, int(f))
		}
		return newCall(builtin.FormatOf, c.buildTypeTerm(pos, typeRef{newTypeVar(Scalar), ty.elem}))
	})
}

// newTypeValue returns the term of kind Type that denotes ty.
func (c *context) newTypeValue(pos syntax.Pos, ty typeRef) *term {
	return newDeferred(builtin.Type, ty, func() *term { return c.buildTypeTerm(pos, ty) })
}

// Before reports whether a was interned before b.
func (p *Pool) Before(a, b *Expr) bool { return a.id < b.id }
