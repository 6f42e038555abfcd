package symbolic

import (
	"github.com/rulegen/rulegen/gen/types"
	"github.com/rulegen/rulegen/gen/verify/term"
	"github.com/rulegen/rulegen/ir"
)

// This file matches the patterns of `is` guards against existing nodes.

// equalityConstraint records that a guard requires a and b to be one value, or b to refine a.
type equalityConstraint struct {
	a, b    *node
	refines bool
}

// matchValue constrains n to match p, or aborts the path.
func (x *execution) matchValue(p *types.Pattern, n *node, entry int) {
	n = n.resolve()
	if n.typ == nil {
		n.typ = x.context.Void()
		if p.Kind != types.Op || len(p.Def.Results) > 0 {
			n.typ = x.typeOf(p.Type)
		}
	}
	if n.typ.Kind != ir.Void {
		x.bindType(p.Type, n.typ)
	}
	switch {
	case p.Kind == types.Any && !isBoundByFirstEntry(p, entry):
		x.bindVariable(p, n, entry)
	case n.kind == op && p.Kind == types.Op:
		x.matchOp(p, n, entry)
	default:
		x.unify(n, x.buildValue(p, entry))
	}
}

func (x *execution) matchOp(p *types.Pattern, n *node, entry int) {
	x.require(n.def.Code == p.Def.Code && n.result == p.Result)
	x.assume(x.And(x.hasFlags(n.flags, p.Flags), x.Not(x.Or(x.listFlags(n.flags, p.NoFlags)...))))
	x.bindVariable(p, n, entry)
	if p.Def.Is(ir.Commutative) && x.fork(2) == 1 {
		n = new(*n)
		x.swapOperands(n)
	}
	rest := n.args
	for i, param := range p.Def.Params {
		switch arg := p.Args[i]; param.Kind {
		case ir.Operand:
			x.matchValue(arg, rest[0], entry)
			rest = rest[1:]
		case ir.Operands:
			x.matchList(arg, rest, entry)
		default:
			x.matchAttribute(arg, n.getAttribute(param.Kind), entry)
		}
	}
}

// swapOperands exchanges the first two operands of the commutative op n, and swaps its predicate.
func (x *execution) swapOperands(n *node) {
	n.args = append([]*node{n.args[1], n.args[0]}, n.args[2:]...)
	if n.pred != nil {
		n.pred = x.SwapPredicate(n.pred)
	}
}

func (x *execution) matchList(p *types.Pattern, list []*node, entry int) {
	x.require(p.Kind != types.Elements || len(list) == len(p.Args))
	x.require(p.Kind != types.Same || len(list) == len(x.vars[p.Earlier].ns))
	for i, n := range list {
		switch p.Kind {
		case types.Elements:
			x.matchValue(p.Args[i], n, entry)
		case types.Each:
			x.matchValue(p.Args[0], n, i)
		case types.Same:
			x.unify(n, x.vars[p.Earlier].ns[i])
		default:
		}
	}
	x.vars[p.Var] = value{ns: list}
}

// mayBeSame reports whether the distinct nodes a and b can represent one value.
func (x *execution) mayBeSame(a, b *node) bool {
	isUnconstrained := func(n *node) bool { return n.kind == input || n.kind == refined }
	switch {
	case !x.sameType(a.typ, b.typ):
		return false
	case a.kind == refined || b.kind == refined:
		return true
	case a.dependsOn(b) || b.dependsOn(a):
		return false
	case isUnconstrained(a) || isUnconstrained(b):
		return true
	case a.kind == op && b.kind == op:
		return a.def.Code == b.def.Code && len(a.args) == len(b.args)
	}
	return a.kind == b.kind || a.is(ir.InsertElement) && b.kind == vector || b.is(ir.InsertElement) && a.kind == vector
}

// unify constrains a and b to be one value, or aborts the path.
func (x *execution) unify(a, b *node) {
	a, b = x.assignDefaultType(a, b.resolve().typ), x.assignDefaultType(b, a.resolve().typ)
	if a == b {
		return
	}
	x.require(x.mayBeSame(a, b))
	if b.kind == refined || b.kind == input && a.kind != refined && a.kind != input {
		a, b = b, a
	}
	switch {
	case a.kind == refined && !b.dependsOn(a):
		x.equalities = append(x.equalities, equalityConstraint{a: a.args[0], b: b, refines: true})
		a.replacement = b
	case a.kind == input:
		a.replacement = b
	case a.kind == op && b.kind == op:
		x.assume(x.sameOp(a, b))
		for i, arg := range a.args {
			x.unify(arg, b.args[i])
		}
		a.replacement = b
	default:
		x.equalities = append(x.equalities, equalityConstraint{a: a, b: b})
	}
	if b.name == "" {
		b.name = a.name
	}
}

// sameOp returns the condition that the ops a and b have equal flags and attributes.
func (x *execution) sameOp(a, b *node) *term.Term {
	all := x.sameFlags(a.flags, b.flags)
	for _, param := range a.def.Params {
		if param.Kind != ir.Operand && param.Kind != ir.Operands {
			all = x.And(all, x.sameAttribute(a.getAttribute(param.Kind), b.getAttribute(param.Kind)))
		}
	}
	return all
}

func (x *execution) sameFlags(a, b *flagSet) *term.Term {
	all := x.Bool(true)
	forEachFlag(
		a.getPossibleFlags()|b.getPossibleFlags(),
		func(i int) { all = x.And(all, x.Eq(x.getFlag(a, i), x.getFlag(b, i))) },
	)
	return all
}

// sameValue returns the condition a == b. It forks if the nodes can be one value.
func (x *execution) sameValue(a, b *node) *term.Term {
	a, b = a.resolve(), b.resolve()
	switch {
	case a == b:
		return x.Bool(true)
	case a == nil || b == nil || !x.mayBeSame(x.assignDefaultType(a, b.typ), x.assignDefaultType(b, a.typ)):
		return x.Bool(false)
	case a.kind == constant && b.kind == constant:
		return x.encodeEqualConstants(a, b)
	case x.fork(2) == 0:
		return x.Bool(false)
	}
	x.unify(a, b)
	return x.Bool(true)
}

// encodeEqualConstants returns the condition that the constants a and b, of one type, are the same value.
func (x *execution) encodeEqualConstants(a, b *node) *term.Term {
	// The constants of an aggregate type are uniform, and may have been created with different numbers of elements.
	count := min(len(a.elements), len(b.elements))
	isEqual := x.encodeIdentical(a.elements[:count], b.elements[:count])
	if shape := x.findAbstractShape(getShape(a.typ)); shape != nil {
		areOtherLanesEqual := x.Var(term.Bool())
		isEqual = x.And(isEqual, x.Or(x.Not(shape.isVector), areOtherLanesEqual))
	}
	return isEqual
}
