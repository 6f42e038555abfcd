package symbolic

import (
	"slices"

	"github.com/rulegen/rulegen/gen/builtin"
	"github.com/rulegen/rulegen/gen/types"
	"github.com/rulegen/rulegen/gen/verify/term"
	"github.com/rulegen/rulegen/ir"
)

// demands holds the root's demanded bits and lanes, which are created when the rule reads them.
type demands struct {
	root  *node
	bits  *term.Term
	lanes []*term.Term
}

// evalCall evaluates e, a call of a built-in function or a query, on the values args.
func (x *execution) evalCall(e *types.Expr, args []value) value {
	id := e.Func.ID
	if id == builtin.IsNonNil {
		return value{t: x.Bool(args[0].n != nil)}
	}
	terms := make([]*term.Term, 0, 3)
	for i, a := range args {
		switch {
		case a.t != nil:
			terms = append(terms, a.t)
		case e.Args[i].Kind == builtin.Value && id != builtin.ValueEq && id != builtin.BuildVector:
			x.require(a.n != nil)
			x.assignDefaultType(a.n, x.demands.root.typeOrNil())
		}
	}
	var v value
	switch {
	case e.Query != nil && id != builtin.DemandedBits && id != builtin.DemandedLane:
		return x.evalQuery(e, args)
	case id == builtin.NatToNum && args[0].typ != nil && args[0].t.Is(0):
		// A number that is compared with a pointer has the pointer's width.
		v.t = x.SExtOrTrunc(args[1].t, x.requirePointer(args[0].typ).Bits)
	case len(terms) == len(args) && len(args) > 0 && e.Kind != builtin.Type:
		v.t = x.evalNumberBuiltin(id, terms)
	case e.Kind == builtin.Type:
		v.typ = x.evalTypeConstructor(id, args)
	case len(args) == 1 && e.Args[0].Kind == builtin.Type:
		v.t = x.evalTypeProperty(id, args[0].typ)
	case len(args) == 2 && e.Args[0].Kind == builtin.Type:
		v.t = x.evalTypeRelation(id, args[0].typ, args[1].typ)
	}
	if id == builtin.Width {
		v.typ = args[0].typ
	}
	if v.t != nil || v.typ != nil {
		return v
	}
	for _, evaluate := range []func(builtin.ID, []value) (value, bool){
		x.evalValueBuiltin, x.evalAccessorBuiltin, x.evalListBuiltin, x.evalCaseBuiltin,
	} {
		if v, ok := evaluate(id, args); ok {
			return v
		}
	}
	panic(Unmodelled("the function " + e.Func.Name))
}

func (n *node) typeOrNil() *ir.Type {
	if n == nil {
		return nil
	}
	return n.typ
}

func (x *execution) evalValueBuiltin(id builtin.ID, args []value) (v value, ok bool) {
	switch id {
	case builtin.RealToNum:
		v.t = x.Const(ir.FloatOf(x.concretizeFormat(args[0].t).Format, args[1].real))
	case builtin.ValueEq:
		v.t = x.sameValue(args[0].n, args[1].n)
	case builtin.ValuesEq:
		v.t = x.Bool(len(args[0].ns) == len(args[1].ns))
		for i := 0; i < len(args[0].ns) && !v.t.Is(0); i++ {
			v.t = x.And(v.t, x.sameValue(args[0].ns[i], args[1].ns[i]))
		}
	case builtin.ValuesLen:
		v.t = x.makeNat(len(args[0].ns))
	case builtin.ValuesAt:
		i := x.forkOnValue(args[1].t, 0, len(args[0].ns))
		x.require(i >= 0 && i < len(args[0].ns))
		v.n = args[0].ns[i]
	case builtin.IsSplat:
		v.t = x.Bool(false)
		if x.forkOnConstant(args[0].n) {
			v.t = x.encodeIsSplat(args[0].n.resolve())
		}
	case builtin.Lane:
		v.t = x.getConstantLane(args[0].n, args[1].t)
	case builtin.Poison, builtin.Zero:
		x.require(args[0].typ.Kind != ir.Void)
		v.n = x.makeUniformConstant(args[0].typ, id == builtin.Poison)
	case builtin.Undef:
		v.n = x.addNode(node{kind: undef, typ: args[0].typ, isNew: true})
	case builtin.BuildVector:
		v.n = x.buildVector(args[1].typ, args[2].ns)
	case builtin.PredecessorEnd:
		v.n = args[0].n // the insertion point does not affect the op's value
	case builtin.DemandedBits:
		if x.demands.bits == nil {
			t := x.demands.root.typ
			x.restrictClass(t, types.Int|types.Float)
			x.requireNumeric(t)
			sort := x.sortOf(t.Scalar)
			x.demands.bits = x.Var(term.Sort{Bits: sort.Bits, Width: sort.Width})
		}
		v.t = x.demands.bits
	case builtin.DemandedLane:
		v.t = x.selectEntry(args[len(args)-1].t, x.getDemandedLanes(), x.Bool(false))
	default:
		return v, false
	}
	return v, true
}

// getDemandedLanes returns, for each lane of the root, the condition that it is demanded.
func (x *execution) getDemandedLanes() []*term.Term {
	t := x.demands.root.typ
	x.requireConcreteShape(getShape(t))
	if t.Scalable || x.forkOnClass(t, types.Aggregate) {
		panic(unsupportedPath("only a fixed vector has demanded lanes"))
	}
	for len(x.demands.lanes) < x.countElements(x.demands.root.typ) {
		x.demands.lanes = append(x.demands.lanes, x.Var(term.Bool()))
	}
	return x.demands.lanes
}

// forkOnConstant reports whether n is an integer or float constant on this path. An input may be one.
func (x *execution) forkOnConstant(n *node) bool {
	if !x.forkOnClass(n.typ, types.Int|types.Float) {
		return false
	}
	if n.kind == input && x.fork(2) == 1 {
		x.unify(n, x.withPoisonLanes(x.makeArbitraryConstant(n.typ), false))
	}
	return n.resolve().kind == constant
}

// getConstantLane returns the number in the lane of n at index, or 0 if n is no constant or has no such lane.
func (x *execution) getConstantLane(n *node, index *term.Term) *term.Term {
	x.requireNumeric(n.typ)
	zero := x.makeZero(x.sortOf(n.typ.Scalar))
	if !x.forkOnConstant(n) {
		return zero
	}
	n = n.resolve()
	if x.findAbstractShape(getShape(n.typ)) != nil && index.Is(0) {
		if n.firstLane == nil {
			n.firstLane = n.elements[0].bits
			if isSplat := x.encodeIsSplat(n); !slices.Contains(x.premises, isSplat) {
				n.firstLane = x.Ite(isSplat, n.firstLane, x.newValueVar(zero.Sort))
			}
		}
		return n.firstLane
	}
	x.requireConcreteShape(getShape(n.typ))
	var lanes []*term.Term
	for i := range max(1, getShape(n.typ).Len) {
		lanes = append(lanes, n.elements[i%len(n.elements)].bits)
	}
	return x.selectEntry(index, lanes, zero)
}

// selectEntry returns list[i], or otherwise if i is out of range.
func (x *execution) selectEntry(i *term.Term, list []*term.Term, otherwise *term.Term) *term.Term {
	if i.IsConst() {
		if at := i.Num.Uint64(); at < uint64(len(list)) {
			return list[at]
		}
		return otherwise
	}
	x.checkTermLimit()
	for at, t := range slices.Backward(list) {
		otherwise = x.Ite(x.Eq(i, x.makeNat(at)), t, otherwise)
	}
	return otherwise
}

func (x *execution) startsWith(list, prefix []*term.Term) *term.Term {
	all := x.Bool(len(prefix) <= len(list))
	for i := range min(len(prefix), len(list)) {
		all = x.And(all, x.Eq(list[i], prefix[i]))
	}
	return all
}

func (x *execution) evalListBuiltin(id builtin.ID, args []value) (v value, ok bool) {
	switch id {
	case builtin.ListLen:
		v.t = x.makeNat(len(args[0].ts))
	case builtin.ListAt:
		v.t = x.selectEntry(args[1].t, args[0].ts, x.makeNat(-1))
	case builtin.Concat:
		v.ts = slices.Concat(args[0].ts, args[1].ts)
	case builtin.Drop:
		v.ts = args[0].ts[max(0, min(x.concretizeNat(args[1].t), len(args[0].ts))):]
	case builtin.StartsWith:
		v.t = x.startsWith(args[0].ts, args[1].ts)
	case builtin.IndexOf:
		v.t = x.makeNat(-1)
		for at, t := range slices.Backward(args[0].ts) {
			v.t = x.Ite(x.Eq(t, args[1].t), x.makeNat(at), v.t)
		}
	case builtin.ListEq:
		v.t = x.sameAttribute(args[0], args[1])
	default:
		return v, false
	}
	return v, true
}

func (x *execution) evalAccessorBuiltin(id builtin.ID, args []value) (v value, ok bool) {
	both := func(op term.Op, a, b *flagSet) *flagSet {
		return x.makeFlagSet(
			a.getPossibleFlags()|b.getPossibleFlags(),
			func(i int) *term.Term { return x.Apply(op, x.getFlag(a, i), x.getFlag(b, i)) },
		)
	}
	switch id {
	case builtin.FlagsOf:
		v.flags = args[0].n.flags
	case builtin.FlagsAnd:
		v.flags = both(term.And, args[0].flags, args[1].flags)
	case builtin.FlagsOr:
		v.flags = both(term.Or, args[0].flags, args[1].flags)
	case builtin.FlagsEq:
		v.t = x.sameFlags(args[0].flags, args[1].flags)
	case builtin.HasFlags:
		v.t = x.Bool(true)
		forEachFlag(
			args[1].flags.getPossibleFlags(),
			func(i int) { v.t = x.And(v.t, x.Implies(args[1].flags[i], x.getFlag(args[0].flags, i))) },
		)
	case builtin.CommonFlags:
		for i, n := range args[0].ns {
			if i == 0 {
				v.flags = n.resolve().flags
			}
			v.flags = both(term.And, v.flags, n.resolve().flags)
		}
	case builtin.PredOf:
		v.t = args[0].n.pred
		if !args[1].t.Is(0) {
			v.t = x.SwapPredicate(v.t)
		}
	case builtin.ElemOf:
		v.typ = args[0].n.elem
	case builtin.ListOf:
		v.ts = args[0].n.list
	case builtin.NatOf:
		v.t = args[0].n.nat
	case builtin.Operand:
		v.n = args[0].n.args[x.concretizeNat(args[1].t)]
	case builtin.Operands:
		v.ns = args[0].n.args[x.concretizeNat(args[1].t):]
	default:
		return v, false
	}
	return v, true
}
