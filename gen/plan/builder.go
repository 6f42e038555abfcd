package plan

import (
	"cmp"
	"slices"

	"github.com/rulegen/rulegen/gen/builtin"
	"github.com/rulegen/rulegen/gen/types"
	"github.com/rulegen/rulegen/ir"
)

// builder creates the expressions of one body or decision tree. Equal expressions are interned to one pointer.
type builder struct{ pool types.Pool }

// importExpr copies e, which belongs to another pool, into the builder's pool. It returns nil for nil.
func (b *builder) importExpr(e *types.Expr) *types.Expr {
	if e == nil {
		return nil
	}
	return b.pool.Substitute(e, func(*types.Expr) *types.Expr { return nil })
}

func (b *builder) newExpr(form types.Form, kind builtin.Kind, args ...*types.Expr) *types.Expr {
	return b.pool.Intern(types.Expr{Form: form, Kind: kind, Args: args})
}

func (b *builder) newLoop(form types.Form, kind builtin.Kind, index *types.Var, count, body *types.Expr) *types.Expr {
	return b.pool.Intern(types.Expr{Form: form, Kind: kind, Var: index, Args: []*types.Expr{count, body}})
}

func (b *builder) newRef(v *types.Var) *types.Expr {
	return b.pool.Intern(types.Expr{Form: types.Ref, Kind: v.Kind, Var: v})
}

func (b *builder) newLiteral(kind builtin.Kind, n int) *types.Expr {
	return b.pool.Intern(types.Expr{Form: types.Lit, Kind: kind, Int: n})
}

func (b *builder) newNat(n int) *types.Expr { return b.newLiteral(builtin.Nat, n) }

func (b *builder) newFlags(flags ir.Flags) *types.Expr {
	return b.newLiteral(builtin.Flags, int(flags))
}

func (b *builder) newCall(id builtin.ID, args ...*types.Expr) *types.Expr {
	f := id.Func()
	return b.pool.Intern(types.Expr{Form: types.Call, Kind: f.Result, Func: f, Args: args})
}

func (b *builder) newEquality(x, y *types.Expr) *types.Expr {
	id, _ := types.EqualityFunc(x.Kind)
	return b.newCall(id, x, y)
}

// joinConditions returns x && y or x || y, as form says. A nil operand is omitted.
func (b *builder) joinConditions(form types.Form, x, y *types.Expr) *types.Expr {
	if x == nil || y == nil {
		return cmp.Or(x, y)
	}
	return b.newExpr(form, builtin.Bool, x, y)
}

// readParameter returns the expression for parameter i of the op that defines v. swap applies only to a predicate.
func (b *builder) readParameter(def *types.Def, i int, v, swap *types.Expr) *types.Expr {
	switch def.Params[i].Kind {
	case ir.Operands:
		return b.newCall(builtin.Operands, v, b.newNat(len(def.Operands())))
	case ir.TypeAttr:
		return b.newCall(builtin.ElemOf, v)
	case ir.ListAttr:
		return b.newCall(builtin.ListOf, v)
	case ir.NatAttr:
		return b.newCall(builtin.NatOf, v)
	case ir.Operand:
		return b.newCall(builtin.Operand, v, b.newNat(slices.Index(def.Operands(), def.Vars[i])))
	}
	return b.newCall(builtin.PredOf, v, swap)
}
