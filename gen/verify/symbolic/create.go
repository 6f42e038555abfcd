package symbolic

import (
	"slices"

	"github.com/rulegen/rulegen/gen/types"
	"github.com/rulegen/rulegen/gen/verify/term"
	"github.com/rulegen/rulegen/ir"
)

// This file creates the ops of a result.

// evalResult evaluates a case's result, with the repair's freeze.
func (x *execution) evalResult(e *types.Expr) *node {
	if v := x.vars[x.Repair.Freeze]; v.n != nil {
		x.frozen = x.addNode(node{kind: frozen, typ: v.n.resolve().typ, args: []*node{v.n}, isNew: true})
	}
	return x.applyRepairFreeze(x.evalInLane(0, e).n)
}

// applyRepairFreeze returns the freeze of n if the repair names n, and otherwise n.
func (x *execution) applyRepairFreeze(n *node) *node {
	if x.frozen != nil && n.resolve() == x.frozen.args[0].resolve() {
		return x.frozen
	}
	return n.resolve()
}

// bindParams binds the variables of n's definition. operands has the elements of each operand, or is nil.
func (x *execution) bindParams(n *node, operands [][]element) {
	x.vars[n.def.Self] = value{n: n}
	next := 0
	for i, param := range n.def.Params {
		var v value
		switch param.Kind {
		case ir.Operand:
			v.n = n.args[next]
			if operands != nil {
				v.elements = operands[next]
			}
			next++
		case ir.Operands:
			v.ns = n.args[next:]
		default:
			v = n.getAttribute(param.Kind)
		}
		x.vars[n.def.Vars[i]] = v
	}
}

// evalTypeExpr evaluates e, an expression of the definition of n that depends only on types and attributes.
func (x *execution) evalTypeExpr(n *node, e *types.Expr) value {
	x.bindParams(n, nil)
	return x.evalInLane(0, e)
}

// encodeIsWellTyped returns the condition that the types of the op n satisfy its definition.
func (x *execution) encodeIsWellTyped(n *node) *term.Term {
	if n.def.ValidTypes == nil {
		return x.Bool(true)
	}
	return x.evalTypeExpr(n, n.def.ValidTypes).t
}

// resolveOperands makes the types of the op n as concrete as its encoding needs, and reports whether its operands
// satisfy the constraints that are not in its definition.
func (x *execution) resolveOperands(n *node) bool {
	last := len(n.args) - 1
	switch n.def.Kind {
	case ir.GEP:
		return x.resolveGEPIndices(n)
	case ir.Switch:
		return x.resolveSwitchCases(n)
	case ir.ExtractElement, ir.InsertElement:
		x.requireConcreteShape(getShape(n.args[0].resolve().typ))
		x.requireNumeric(n.args[last].resolve().typ)
	case ir.PtrToInt, ir.IntToPtr:
		x.requireNumeric(n.args[0].resolve().typ)
		x.requireNumeric(n.typ)
	case ir.Broadcast:
		if n.args[0].resolve().typ.Kind == ir.Vector {
			x.requireFixedShapes(n)
		}
	case ir.Reduce:
		x.requireFixedShapes(n)
	case ir.Bitcast:
		return x.resolveBitcast(n)
	default:
		x.resolveOpWithoutLanewiseValue(n)
	}
	return true
}

// requireFixedShapes ensures that the result and the operands of n have concrete shapes that are not scalable.
func (x *execution) requireFixedShapes(n *node) {
	for _, v := range append([]*node{n}, n.args...) {
		t := v.resolve().typ
		x.requireConcreteShape(getShape(t))
		if t.Scalable {
			panic(unsupportedPath("the result of " + n.def.Name + " depends on vscale"))
		}
	}
}

func (x *execution) resolveBitcast(n *node) bool {
	from := n.args[0].resolve().typ
	if !x.canBitcast(from, n.typ) {
		return false
	}
	if getShape(from) != getShape(n.typ) {
		x.requireFixedShapes(n)
	}
	if n.typ.Format == ir.X87 {
		panic(unsupportedPath("a bitcast to x86_fp80 can give an invalid encoding"))
	}
	return true
}

// resolveOpWithoutLanewiseValue refines the types of n if it is a memory op, an intrinsic or an uninterpreted op.
func (x *execution) resolveOpWithoutLanewiseValue(n *node) {
	def := n.def
	switch {
	case def.Values != nil || def.Fields != nil || def.Semantics != nil || hasUnknownEffects(def):
	case def.Kind == ir.UnknownKind && def.Intrinsic == 0:
		// A lane of the result may depend on any lane of an operand.
		for _, v := range append([]*node{n}, n.args...) {
			if s := x.findAbstractShape(getShape(v.resolve().typ)); s != nil && s.id < len(x.dimensions) {
				x.requireConcreteShape(s.shape)
			}
		}
	case def.Intrinsic != 0 || touchesMemory(def):
		x.resolveIntrinsicOperands(n)
	}
}

// asConstant returns operand as an integer constant, or nil if it is none. The IR requires user to have a constant
// there, so a matched input becomes one.
func (x *execution) asConstant(user, operand *node) *node {
	operand = operand.resolve()
	if operand.kind == input && !user.isNew {
		x.unify(operand, x.makeArbitraryConstant(operand.typ))
	}
	if operand.resolve().kind != constant {
		return nil
	}
	return operand.resolve()
}

// resolveSwitchCases makes the cases of a switch distinct numbers.
func (x *execution) resolveSwitchCases(n *node) bool {
	var numbers []*term.Term
	for i := 2; i < len(n.args); i += 2 {
		c := x.asConstant(n, n.args[i])
		if c == nil || !x.sameType(c.typ, n.args[0].resolve().typ) {
			return false
		}
		for _, earlier := range numbers {
			if !n.isNew {
				x.assume(x.Not(x.Eq(earlier, c.elements[0].bits)))
			}
		}
		numbers = append(numbers, c.elements[0].bits)
	}
	return len(n.args)%2 == 0
}

// createOp returns the op of a Make or Try, or nil if it cannot be made.
func (x *execution) createOp(e *types.Expr) *node {
	args := x.evalAll(e.Args)
	n := &node{kind: op, def: e.Def, typ: args[1].typ, isNew: true}
	for i, param := range e.Def.Params {
		switch v := args[3+i]; param.Kind {
		case ir.Operand:
			n.args = append(n.args, x.applyRepairFreeze(v.n))
		case ir.Operands:
			for _, a := range v.ns {
				n.args = append(n.args, x.applyRepairFreeze(a))
			}
		default:
			n.setAttribute(param.Kind, v)
		}
	}
	if slices.Contains(n.args, nil) {
		return nil
	}
	x.setInsertionPoint(n, e, args[0].n)
	for _, a := range n.args {
		x.assignDefaultType(a, x.demands.root.typ)
	}
	switch {
	case len(e.Def.Results) == 0:
		n.typ = x.context.Void()
	case n.is(ir.Phi):
		place := args[0].n
		if !place.is(ir.Phi) || len(place.args) != len(n.args) {
			return nil
		}
		n.typ, n.incomingIndex = n.args[0].typ, place.incomingIndex
		if slices.ContainsFunc(n.args, func(a *node) bool { return !x.sameType(a.typ, n.typ) }) {
			return nil
		}
	case n.typ == nil && e.Def.InferType != nil:
		n.typ = x.evalTypeExpr(n, e.Def.InferType).typ
	}
	if n.typ == nil || n.typ.Kind == ir.Void && len(e.Def.Results) > 0 {
		return nil
	}
	isCast := slices.Contains([]ir.OpKind{ir.ZExt, ir.SExt, ir.Trunc, ir.FPConvert, ir.Bitcast}, e.Def.Kind)
	if isCast && x.sameType(n.args[0].typ, n.typ) {
		return n.args[0]
	}
	if !x.forkOnCondition(x.encodeIsWellTyped(n)) || !x.resolveOperands(n) {
		return nil
	}
	flags := args[2].flags
	if x.region.DropsFlags {
		flags = nil
	}
	x.setFlags(n, flags.getPossibleFlags()&^ir.Annotated&^x.Repair.Drop, func(i int) *term.Term { return flags[i] })
	// The rewriter may commute a new op, so both orders must be correct if a user declared the trait.
	if n.def.Is(ir.Commutative) && isUserDef(n.def) && x.fork(2) == 1 {
		x.swapOperands(n)
	}
	return x.internNode(n)
}

// internNode returns an earlier new op that equals n, or n, so that a repeated expression is one op.
func (x *execution) internNode(n *node) *node {
	for _, m := range x.nodes {
		if m.isNew && m.kind == n.kind && m.def == n.def && m.typ == n.typ && m.incomingIndex == n.incomingIndex &&
			m.mayTrap == n.mayTrap && m.insertionPoint == n.insertionPoint && slices.Equal(m.args, n.args) &&
			(n.kind != op || x.sameOp(m, n).Is(1)) {
			return m
		}
	}
	x.nodes = append(x.nodes, n)
	return n
}

// evalTry forks on whether simplify or free finds a value.
func (x *execution) evalTry(e *types.Expr) *node {
	n := x.createOp(e)
	if n == nil || x.fork(2) == 0 {
		return nil
	}
	return x.internNode(&node{kind: refined, typ: n.typ, args: []*node{n}, isNew: true, mayTrap: e.Int == 1})
}

func (x *execution) buildVector(t *ir.Type, lanes []*node) *node {
	if len(lanes) == 0 || slices.Contains(lanes, nil) {
		return nil
	}
	n := &node{kind: vector, typ: t, isNew: true}
	for _, lane := range lanes {
		n.args = append(n.args, x.applyRepairFreeze(lane))
	}
	if first := n.args[0].typ; t == nil && x.forkOnClass(first, types.Int|types.Float|types.Ptr) {
		n.typ = first.Scalar.Vector(len(lanes))
	}
	if n.typ == nil {
		return nil
	}
	x.requireConcreteShape(getShape(n.typ))
	hasOtherType := func(lane *node) bool { return !x.sameType(lane.typ, n.typ.Elem) }
	if n.typ.Lanes() != len(lanes) || slices.ContainsFunc(n.args, hasOtherType) {
		return nil
	}
	return x.internNode(n)
}
