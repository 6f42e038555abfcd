package symbolic

import (
	"slices"

	"github.com/rulegen/rulegen/gen/builtin"
	"github.com/rulegen/rulegen/gen/types"
	"github.com/rulegen/rulegen/gen/verify/term"
	"github.com/rulegen/rulegen/ir"
)

// This file builds the most general value that a pattern matches. The parameter entry is the index in the list that an
// `each` is matching, or -1 outside an `each`.

// bindVariable binds the variable of p to n.
func (x *execution) bindVariable(p *types.Pattern, n *node, entry int) {
	if n.name == "" {
		n.name = p.Var.Name
	}
	if entry >= 0 && p.Var.Kind == builtin.Values {
		x.vars[p.Var] = value{ns: append(x.vars[p.Var].ns[:entry:entry], n)}
	} else {
		x.vars[p.Var] = value{n: n}
	}
}

// lookupVariable returns the node that v is bound to, or its node for entry if v is a list.
func (x *execution) lookupVariable(v *types.Var, entry int) *node {
	if list := x.vars[v].ns; v.Kind == builtin.Values {
		x.require(entry >= 0 && entry < len(list))
		return list[entry].resolve()
	}
	return x.vars[v].n.resolve()
}

// isBoundByFirstEntry reports whether the first entry of an `each` has bound p for all entries.
func isBoundByFirstEntry(p *types.Pattern, entry int) bool {
	return entry > 0 && p.Kind != types.Literal && p.Var.Kind != builtin.Values
}

// buildValue returns a node that p matches.
func (x *execution) buildValue(p *types.Pattern, entry int) *node {
	if p.Kind == types.Same || isBoundByFirstEntry(p, entry) {
		v := p.Var
		if p.Kind == types.Same {
			v = p.Earlier
		}
		n := x.lookupVariable(v, entry)
		if n == nil {
			panic(Unmodelled("a pattern that contains itself"))
		}
		x.bindType(p.Type, n.typ)
		x.bindVariable(p, n, entry)
		if v.Constant {
			return x.withPoisonLanes(n, p.Strict)
		}
		return n
	}
	var n *node
	switch p.Kind {
	case types.Op:
		n = x.buildOp(p, entry)
	case types.BuildVector:
		t := x.typeOf(p.Type)
		x.requireConcreteShape(getShape(t))
		x.require(t.Kind == ir.Vector && !t.Scalable)
		lanes := x.buildList(p.Args[0], entry, func() int { return t.Len }, func(int) *ir.Type { return t.Elem })
		x.require(len(lanes) == t.Len)
		n = x.addNode(node{kind: vector, typ: t, args: lanes})
	case types.Number:
		n = x.makeArbitraryConstant(x.typeOf(p.Type))
		x.bindVariable(p, n, entry)
		return x.withPoisonLanes(n, p.Strict)
	case types.Literal:
		t := x.typeOf(p.Type)
		n = x.makeConstant(t, func(int) *term.Term { return x.Int(x.sortOf(t.Scalar), p.Int) })
		n.isSplat = x.Bool(true)
		n = x.withPoisonLanes(n, p.Strict)
	case types.Poison, types.Zero:
		n = x.makeUniformConstant(x.typeOf(p.Type), p.Kind == types.Poison)
	case types.Undef:
		n = x.addNode(node{kind: undef, typ: x.typeOf(p.Type)})
	default:
		n = x.addNode(node{kind: input, typ: x.typeOf(p.Type)})
	}
	x.bindVariable(p, n, entry)
	return n
}

// buildList returns the operands that the list pattern p matches. It calls getLength if p allows any length. getType
// returns the type that the op requires of operand i, or nil if it allows several.
func (x *execution) buildList(p *types.Pattern, entry int, getLength func() int, getType func(i int) *ir.Type) []*node {
	var list []*node
	appendOperand := func(operand *types.Pattern, entry int) {
		if t := getType(len(list)); t != nil {
			x.bindType(operand.Type, t)
		}
		list = append(list, x.buildValue(operand, entry))
	}
	switch {
	case p.Kind == types.Same:
		list = x.vars[p.Earlier].ns
	case entry > 0 && p.Kind == types.Any:
		list = x.vars[p.Var].ns
	case p.Kind == types.Elements:
		for _, operand := range p.Args {
			appendOperand(operand, entry)
		}
	case p.Kind == types.Each:
		for i := range getLength() {
			appendOperand(p.Args[0], i)
		}
	default:
		for i := range getLength() {
			t := getType(i)
			if t == nil {
				t = x.makeOperandType(p, i)
			}
			list = append(list, x.addNode(node{kind: input, typ: t}))
		}
	}
	for i, operand := range list {
		t := getType(i)
		x.require(t == nil || x.sameType(operand.resolve().typ, t))
	}
	x.vars[p.Var] = value{ns: list}
	return list
}

// makeOperandType returns the type of operand i of a list whose operands the pattern p does not name.
func (x *execution) makeOperandType(p *types.Pattern, i int) *ir.Type {
	id := x.getDerivedID(derivedKey{x.byVariable[p.Var], i})
	if !slices.Contains(x.indexLists, p.Var) {
		return x.getTypeByID(id)
	}
	t := x.getScalar(id)
	x.restrictClass(t, types.Int)
	if s := x.findAbstractScalar(t); s != nil && s.width == nil {
		x.makeParametric(s)
	}
	return t
}

// getListLength returns the length of the list that p matches, which is a multiple of step and at least minLength.
func (x *execution) getListLength(p *types.Pattern, minLength, step int) int {
	id := x.byVariable[p.Var]
	if c := x.region.constraints[id]; c.isFixed {
		return c.length
	}
	panic(splitRequest{id, x.listLengthCandidates(minLength, step)})
}

// buildVariadicOperands returns the trailing operands of n. whole is the pattern of n, and p that of the operands.
func (x *execution) buildVariadicOperands(n *node, whole, p *types.Pattern, entry int) []*node {
	minLength, step := 0, 1
	getType := func(int) *ir.Type { return nil }
	switch n.def.Kind {
	case ir.Phi:
		minLength = 1
		getType = func(int) *ir.Type { return x.typeOf(whole.Type) }
	case ir.Switch:
		step = 2
		getType = func(i int) *ir.Type { return [...]*ir.Type{n.args[0].resolve().typ, x.context.Label()}[i%2] }
	default:
	}
	if p.Kind == types.Each {
		minLength = 1
	}
	list := x.buildList(p, entry, func() int {
		if x.summary.isLengthIndependent && n.def.Kind != ir.GEP {
			return step * (minLength + x.fork(maxIndependentLength+1-minLength))
		}
		return x.getListLength(p, minLength, step)
	}, getType)
	x.require(len(list) >= minLength)
	return list
}

// buildOp returns the op that p matches.
func (x *execution) buildOp(p *types.Pattern, entry int) *node {
	n := &node{kind: op, def: p.Def, result: p.Result}
	for i, param := range p.Def.Params {
		switch arg := p.Args[i]; param.Kind {
		case ir.Operand:
			n.args = append(n.args, x.buildValue(arg, entry))
		case ir.Operands:
			n.args = append(n.args, x.buildVariadicOperands(n, p, arg, entry)...)
		default:
			x.buildAttribute(n, p, i, entry)
		}
	}
	// The matcher tries both orders. Only the standard definitions are assumed to be correct in that.
	if p.Def.Is(ir.Commutative) && isUserDef(p.Def) && x.fork(2) == 1 {
		x.swapOperands(n)
	}
	switch {
	case len(p.Def.Results) == 0:
		n.typ = x.context.Void()
	case p.Def.InferType != nil && p.Result == 0:
		n.typ = x.evalTypeExpr(n, p.Def.InferType).typ
		x.bindType(p.Type, n.typ)
	default:
		n.typ = x.typeOf(p.Type)
	}
	x.assume(x.encodeIsWellTyped(n))
	x.require(x.resolveOperands(n) && x.getAllowedFlags(n).Has(p.Flags))
	x.setFlags(n, ^p.NoFlags, func(i int) *term.Term {
		if p.Flags>>i&1 != 0 {
			return x.Bool(true)
		}
		return x.Var(term.Bool())
	})
	x.assume(x.Not(x.Or(x.listFlags(n.flags, p.NoFlags)...)))
	if n.is(ir.Phi) {
		n.incomingIndex = x.Var(term.Int(countBits(len(n.args))))
		x.assume(x.Apply(term.ULT, n.incomingIndex, x.Int(n.incomingIndex.Sort, len(n.args))))
	}
	x.nodes = append(x.nodes, n)
	return n
}

// getAttribute returns the attribute of n that has this kind.
func (n *node) getAttribute(kind ir.ParamKind) value {
	switch kind {
	case ir.TypeAttr:
		return value{typ: n.elem}
	case ir.ListAttr:
		return value{ts: n.list}
	case ir.NatAttr:
		return value{t: n.nat}
	default:
		return value{t: n.pred}
	}
}

func (n *node) setAttribute(kind ir.ParamKind, v value) {
	switch kind {
	case ir.TypeAttr:
		n.elem = v.typ
	case ir.ListAttr:
		n.list = v.ts
	case ir.NatAttr:
		n.nat = v.t
	default:
		n.pred = v.t
	}
}

// buildAttribute sets parameter i of n to the most general value that whole, the pattern of n, matches there.
func (x *execution) buildAttribute(n *node, whole *types.Pattern, i, entry int) {
	p, kind := whole.Args[i], n.def.Params[i].Kind
	var v value
	switch {
	case p.Kind == types.Same:
		v = x.vars[p.Earlier]
	case isBoundByFirstEntry(p, entry):
		v = x.vars[p.Var]
	case kind == ir.TypeAttr:
		v.typ = x.getTypeByID(x.byVariable[p.Var])
	case hasAlignments(n.def):
		v = x.buildAlignments(n, kind, p)
	case kind == ir.ListAttr:
		v.ts = x.buildListAttribute(n, whole, p)
	case p.Kind == types.Literal && kind == ir.NatAttr:
		v.t = x.makeNat(p.Int)
	case p.Kind == types.Literal:
		v.t = x.Const(ir.Pred(p.Int).Num())
	case kind == ir.NatAttr:
		v.t = x.ZExtOrTrunc(x.Var(term.Int(attributeBits)), natBits)
	default:
		v.t = x.Var(term.Int(4))
		if kind == ir.IntPred {
			outcomes := x.ZExtOrTrunc(v.t, 3)
			x.assume(x.Not(x.Or(x.EqInt(outcomes, 0), x.EqInt(outcomes, 7))))
			x.assume(x.Not(x.Or(x.EqInt(v.t, int(ir.Signed|ir.EQ)), x.EqInt(v.t, int(ir.Signed|ir.NE)))))
		}
	}
	n.setAttribute(kind, v)
	x.matchAttribute(p, v, entry)
}

// buildListAttribute returns the mask, position or other list of n that p matches. whole is the pattern of n.
func (x *execution) buildListAttribute(n *node, whole, p *types.Pattern) []*term.Term {
	isPosition := n.is(ir.ExtractValue) || n.is(ir.InsertValue)
	length, entryBits := len(p.Args), attributeBits
	if n.is(ir.ShuffleVector) {
		source := getShape(n.args[0].resolve().typ)
		x.requireConcreteShape(source)
		entryBits = countBits(2 * source.Len)
	}
	switch {
	case p.Kind == types.Elements:
	case n.is(ir.ShuffleVector):
		result := x.getShapeByID(x.findShapeDimension(whole.Type))
		x.requireConcreteShape(result)
		length = result.Len
	case isPosition:
		length = x.getListLength(p, 1, 1)
	default:
		length = x.getListLength(p, 0, 1)
	}
	list := make([]*term.Term, length)
	for i := range list {
		switch {
		case p.Kind == types.Elements && p.Args[i].Kind == types.Literal:
			list[i] = x.makeNat(p.Args[i].Int)
		case isPosition:
			list[i] = x.newBoundedNat(maxFieldCount)
		default:
			list[i] = x.Apply(term.Sub, x.ZExtOrTrunc(x.Var(term.Int(entryBits)), natBits), x.makeNat(1))
		}
	}
	return list
}

// matchAttribute assumes that p matches the attribute v.
func (x *execution) matchAttribute(p *types.Pattern, v value, entry int) {
	switch {
	case p.Kind == types.Same:
		x.assume(x.sameAttribute(x.vars[p.Earlier], v))
	case isBoundByFirstEntry(p, entry):
		x.assume(x.sameAttribute(x.vars[p.Var], v))
	case p.Kind == types.Literal:
		x.assume(x.EqInt(v.t, p.Int))
	case p.Kind == types.Elements:
		x.require(len(p.Args) == len(v.ts))
		for i, arg := range p.Args {
			x.matchAttribute(arg, value{t: v.ts[i]}, entry)
		}
	}
	x.vars[p.Var] = v
}

// sameAttribute returns the condition that the attributes a and b are equal.
func (x *execution) sameAttribute(a, b value) *term.Term {
	if a.t != nil {
		return x.Eq(a.t, b.t)
	}
	return x.And(x.Bool(x.sameType(a.typ, b.typ) && len(a.ts) == len(b.ts)), x.startsWith(a.ts, b.ts))
}
