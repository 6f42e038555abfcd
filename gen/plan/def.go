package plan

import (
	"cmp"
	"slices"

	"github.com/rulegen/rulegen/gen/builtin"
	"github.com/rulegen/rulegen/gen/types"
	"github.com/rulegen/rulegen/ir"
)

// Op holds the bodies of the functions of an [ir.OpDef]. A body is nil if the definition has no such function.
type Op struct {
	// Infer, Valid and Requires have one result each.
	Infer, Valid, Requires *Body
	// Evals has a body for each result of the op. A body's three results are the value of a lane, whether it is
	// poison, and whether it must not be folded because it is undefined or nondeterministic.
	Evals []*Body
}

// BuildOp plans the functions of def.
func BuildOp(def *types.Def) Op {
	op := Op{
		Infer:    buildOpBody(def, def.InferType),
		Valid:    buildOpBody(def, def.ValidTypes),
		Requires: buildOpBody(def, def.Requires),
	}
	for _, value := range def.Values {
		b := &builder{}
		never := b.newLiteral(builtin.Bool, 0)
		undefined := b.joinConditions(types.Or, b.importExpr(def.UB), b.buildNondetCondition(b.importExpr(value)))
		op.Evals = append(op.Evals, buildOpBody(def, value, cmp.Or(def.Poison, never), cmp.Or(undefined, never)))
	}
	return op
}

// buildNondetCondition returns the condition under which e depends on `any`, or nil if it never does.
func (b *builder) buildNondetCondition(e *types.Expr) (condition *types.Expr) {
	if e.Form == types.Nondeterministic {
		return b.newLiteral(builtin.Bool, 1)
	}
	for i, arg := range e.Args {
		inner := b.buildNondetCondition(arg)
		if inner != nil && e.Form == types.Cond && i > 0 {
			isTaken := e.Args[0]
			if i == 2 {
				isTaken = b.newExpr(types.Not, builtin.Bool, isTaken)
			}
			inner = b.joinConditions(types.And, isTaken, inner)
		}
		condition = b.joinConditions(types.Or, condition, inner)
	}
	return condition
}

// buildOpBody rewrites results, which refer to the parameters of def, as reads of the op itself. It returns nil if
// the first result is nil.
func buildOpBody(def *types.Def, results ...*types.Expr) *Body {
	if results[0] == nil {
		return nil
	}
	b := &builder{}
	getOperandIndex := func(ref *types.Expr) *types.Expr { return b.newNat(slices.Index(def.Operands(), ref.Var)) }
	var replace func(e *types.Expr) *types.Expr
	replace = func(e *types.Expr) *types.Expr {
		switch {
		case e.Form == types.Lane:
			return b.newCall(builtin.LaneOperand, getOperandIndex(e.Args[0]))
		case e.Form == types.IsPoison:
			return b.newCall(builtin.LaneIsPoison, getOperandIndex(e.Args[0]))
		case e.Form == types.IsUndef:
			return b.newLiteral(builtin.Bool, 0)
		case e.Form == types.Nondeterministic:
			width := b.newCall(builtin.Width, b.pool.Substitute(e.Args[0], replace))
			return b.newCall(builtin.NatToNum, width, b.newNat(0))
		case e.Form == types.Ref && e.Var != def.Self:
			return b.readParameter(def, slices.Index(def.Vars, e.Var), b.newRef(def.Self), b.newNat(0))
		}
		return nil
	}
	body := &Body{Root: def.Self}
	for _, e := range results {
		body.Results = append(body.Results, b.pool.Substitute(e, replace))
	}
	b.bindCommonSubexpressions(body)
	body.sinkBindings()
	return body
}

// BuildTable builds the dialects of p. It calls addFunctions for each op, to set its functions.
func BuildTable(p *types.Program, addFunctions func(def *types.Def, op *ir.OpDef)) *ir.Table {
	table := &ir.Table{}
	for _, d := range p.Dialects {
		dialect := &ir.Dialect{Name: d.Name, FoldsPoison: d.FoldsPoison, ConstExprs: d.ConstExprs}
		for _, def := range d.Defs {
			op := def.OpDef
			op.Results = slices.Clone(op.Results)
			addFunctions(def, &op)
			dialect.Ops = append(dialect.Ops, &op)
			if missing := int(op.Code) + 1 - len(dialect.ByCode); missing > 0 {
				dialect.ByCode = append(dialect.ByCode, make([]*ir.OpDef, missing)...)
			}
			if dialect.ByCode[op.Code] == nil {
				dialect.ByCode[op.Code] = &op
			}
		}
		table.Dialects = append(table.Dialects, dialect)
	}
	return table
}
