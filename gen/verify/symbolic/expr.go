package symbolic

import (
	"slices"

	"github.com/rulegen/rulegen/gen/builtin"
	"github.com/rulegen/rulegen/gen/types"
	"github.com/rulegen/rulegen/gen/verify/term"
	"github.com/rulegen/rulegen/ir"
)

// natBits is the width of the terms that represent nats, which are ints in Go.
const natBits = 64

// value is the result of an expression, in the field for its kind.
type value struct {
	t     *term.Term // a condition, number, nat, format or opcode
	n     *node      // nil if it failed
	ns    []*node
	ts    []*term.Term
	typ   *ir.Type
	flags *flagSet
	real  float64
	// elements is one read of n, in the semantics of an op or in a contract. baseElements is then its base value.
	elements, baseElements []element
}

// scope holds what the value of an expression depends on, besides the variables of the pattern.
type scope struct {
	id   int
	lane int
	// part is the index into [element.listParts] of the term that a lane evaluates to.
	part int
	// path is the condition under which the expression is evaluated.
	path *term.Term
	// op is the op whose semantics are being evaluated, or nil.
	op *opContext
	// contract is set while the contract of a query is being encoded.
	contract *contractScope
}

type memoKey struct {
	e     *types.Expr
	scope int
}

// runInScope calls run in a copy of the current scope, to which it has applied modify.
func (x *execution) runInScope(modify func(*scope), run func()) {
	outer := x.scope
	x.scopeCount++
	x.scope.id = x.scopeCount
	modify(&x.scope)
	run()
	x.scope = outer
}

func (x *execution) evalInLane(lane int, e *types.Expr) (v value) {
	x.runInScope(func(s *scope) { s.lane = lane }, func() { v = x.eval(e) })
	return v
}

// evalUnderCondition evaluates e, which the engine evaluates only if c holds.
func (x *execution) evalUnderCondition(c *term.Term, e *types.Expr) value {
	outer := x.scope.path
	if x.scope.op == nil {
		x.scope.path = x.And(outer, c)
	}
	v := x.eval(e)
	x.scope.path = outer
	return v
}

// makeNat returns the nat constant v.
func (x *execution) makeNat(v int) *term.Term {
	if v < 0 || v >= len(x.smallNats) {
		return x.Int(term.Int(natBits), v)
	}
	if x.smallNats[v] == nil {
		x.smallNats[v] = x.Int(term.Int(natBits), v)
	}
	return x.smallNats[v]
}

func (x *execution) eval(e *types.Expr) value {
	switch e.Form {
	case types.Ref:
		v := x.vars[e.Var]
		v.n = v.n.resolve()
		return v
	case types.Lit:
		return x.evalLiteral(e)
	default:
	}
	key := memoKey{e, x.scope.id}
	at, ok := x.memo[key]
	if !ok {
		v := x.evalUncached(e)
		at, x.values = len(x.values), append(x.values, v)
		x.memo[key] = at
	}
	v := x.values[at]
	v.n = v.n.resolve()
	return v
}

func (x *execution) evalLiteral(e *types.Expr) value {
	switch e.Kind {
	case builtin.Bool:
		return value{t: x.Bool(e.Int != 0)}
	case builtin.Flags:
		return value{flags: x.makeFlagSet(ir.Flags(e.Int), func(int) *term.Term { return x.Bool(true) })}
	case builtin.Nat, builtin.Format, builtin.Opcode:
		return value{t: x.makeNat(e.Int)}
	default:
		return value{real: e.Real}
	}
}

func (x *execution) evalAll(exprs []*types.Expr) []value {
	values := make([]value, len(exprs))
	for i, e := range exprs {
		values[i] = x.eval(e)
	}
	return values
}

func (x *execution) evalUncached(e *types.Expr) value {
	switch e.Form {
	case types.Call:
		var few [3]value
		args := few[:0]
		for _, arg := range e.Args {
			args = append(args, x.eval(arg))
		}
		return x.evalCall(e, args)
	case types.Not:
		return value{t: x.Not(x.eval(e.Args[0]).t)}
	case types.And:
		first := x.eval(e.Args[0])
		if !first.t.Is(0) {
			first.t = x.And(first.t, x.evalUnderCondition(first.t, e.Args[1]).t)
		}
		return first
	case types.Or:
		first := x.eval(e.Args[0])
		if !first.t.Is(1) {
			x.recordBranches(first.t)
			first.t = x.Or(first.t, x.evalUnderCondition(x.Not(first.t), e.Args[1]).t)
		}
		return first
	case types.Cond:
		return x.evalConditional(e)
	case types.Lane:
		return value{t: x.evalLane(x.eval(e.Args[0]))}
	case types.IsPoison:
		return value{t: x.getCurrentLane(x.eval(e.Args[0])).poison}
	case types.IsUndef:
		v := x.eval(e.Args[0])
		if v.baseElements == nil {
			return value{t: x.Bool(false)}
		}
		return value{
			t: x.Not(
				x.encodeIdentical(
					[]element{x.getCurrentLane(v)},
					[]element{x.getCurrentLane(value{elements: v.baseElements})},
				),
			),
		}
	case types.Nondeterministic:
		sort := x.sortOf(x.listLeafTypes(x.scope.op.typ)[x.scope.lane])
		return value{t: x.canonicalize(x.scope.op.encodeAny(sort))}
	case types.AllLanes:
		return value{t: x.evalAllLanes(e)}
	case types.Const:
		return value{n: x.evalConstant(e)}
	case types.All, types.Collect:
		return x.evalLoop(e)
	case types.ListOf:
		return collectList(e.Kind, x.evalAll(e.Args))
	case types.Make:
		return value{n: x.createOp(e)}
	case types.Spec:
		return x.evalSpecFunction(e)
	case types.Try:
		return value{n: x.evalTry(e)}
	default:
		panic(Unmodelled("an expression of a match plan"))
	}
}

func (x *execution) getCurrentLane(v value) element {
	elements := v.elements
	if elements == nil {
		x.require(v.n != nil && v.n.kind == constant)
		elements = v.n.elements
	}
	if x.scope.lane < len(elements) {
		return elements[x.scope.lane]
	}
	return elements[0]
}

func (x *execution) evalConditional(e *types.Expr) value {
	c := x.eval(e.Args[0]).t
	if c.IsConst() ||
		e.Kind != builtin.Bool && e.Kind != builtin.Num && e.Kind != builtin.Nat && e.Kind != builtin.Flags {
		if x.forkOnCondition(c) {
			return x.eval(e.Args[1])
		}
		return x.eval(e.Args[2])
	}
	x.recordBranches(c)
	a, b := x.evalUnderCondition(c, e.Args[1]), x.evalUnderCondition(x.Not(c), e.Args[2])
	if e.Kind != builtin.Flags {
		return value{t: x.Ite(c, a.t, b.t)}
	}
	return value{flags: x.makeFlagSet(a.flags.getPossibleFlags()|b.flags.getPossibleFlags(), func(i int) *term.Term {
		return x.Ite(c, x.getFlag(a.flags, i), x.getFlag(b.flags, i))
	})}
}

// recordBranches records both outcomes of condition, on which a guard or the result branches in the first lane.
func (x *execution) recordBranches(condition *term.Term) {
	if x.scope.op != nil || x.scope.contract != nil || x.scope.lane != 0 || condition.IsConst() {
		return
	}
	for _, outcome := range []*term.Term{condition, x.Not(condition)} {
		if branch := x.And(x.scope.path, outcome); !slices.Contains(x.branchConditions, branch) {
			x.branchConditions = append(x.branchConditions, branch)
		}
	}
}

// evalLane returns the number of v in the current lane.
func (x *execution) evalLane(v value) *term.Term {
	e := x.getCurrentLane(v)
	// LLVM's select and freeze only copy their operands, whatever their type.
	op := x.scope.op
	if op == nil || op.def.Origin.Dialect != x.llvmDialect || !op.is(ir.Select) && !op.is(ir.Freeze) {
		x.requireNumeric(v.n.typ)
	}
	parts := e.listParts()
	return *parts[x.scope.part%len(parts)]
}

// evalConstants evaluates exprs, each of which must be a constant.
func (x *execution) evalConstants(exprs []*types.Expr) []*node {
	constants := make([]*node, len(exprs))
	for i, e := range exprs {
		constants[i] = x.eval(e).n
		x.require(constants[i] != nil && constants[i].kind == constant)
	}
	return constants
}

// evalConstant evaluates an expression of form Const.
func (x *execution) evalConstant(e *types.Expr) *node {
	t, sources := x.eval(e.Args[0]).typ, x.evalConstants(e.Args[2:])
	x.require(t.Kind != ir.Void)
	x.requireBroadcastable(t, sources)
	n := x.makeConstant(t, func(i int) *term.Term { return x.evalInLane(i, e.Args[1]).t })
	n.sources = sources
	if len(sources) == 0 {
		n.isSplat = x.Bool(true)
	}
	return n
}

// requireBroadcastable assumes that each of the constants is a splat or has the lane count of t, as the engine
// requires.
func (x *execution) requireBroadcastable(t *ir.Type, constants []*node) {
	for _, c := range constants {
		if getShape(c.typ) == getShape(t) {
			continue
		}
		isSplat := x.encodeIsSplat(c)
		if !isSplat.Is(1) && t.Kind == ir.Vector {
			x.sameShape(c.typ, t) // schedules the path on which the shapes are equal
		}
		x.assume(x.Implies(x.scope.path, isSplat))
	}
}

// evalAllLanes evaluates an expression of form AllLanes.
func (x *execution) evalAllLanes(e *types.Expr) *term.Term {
	constants := x.evalConstants(e.Args[1:])
	var vectorTypes []*ir.Type
	for _, c := range constants {
		isAbstract := x.findAbstractShape(getShape(c.typ)) != nil
		if (isAbstract || c.typ.Lanes() > 1) && !slices.ContainsFunc(vectorTypes, c.typ.SameShape) {
			vectorTypes = append(vectorTypes, c.typ)
		}
	}
	if len(vectorTypes) == 0 {
		return x.evalInLane(0, e.Args[0]).t
	}
	t, holds := vectorTypes[x.fork(len(vectorTypes))], x.Bool(true)
	x.requireBroadcastable(t, constants)
	for lane := range t.Len {
		holds = x.And(holds, x.evalInLane(lane, e.Args[0]).t)
	}
	if x.findAbstractShape(t.Shape) != nil && !x.summary.requiredConditions[e] {
		holdsInOtherLanes := x.Not(x.RareVar())
		holds = x.And(holds, x.Or(x.encodeAreSplats(constants), holdsInOtherLanes))
	}
	return holds
}

func (x *execution) evalLoop(e *types.Expr) value {
	n := x.concretizeNat(x.eval(e.Args[0]).t)
	all := x.Bool(true)
	var elements []value
	for i := 0; i < n && !all.Is(0); i++ {
		x.checkTermLimit()
		x.vars[e.Var] = value{t: x.makeNat(i)}
		elements = append(elements, x.evalInLane(x.scope.lane, e.Args[1]))
		if e.Form == types.All {
			all = x.And(all, elements[i].t)
		}
	}
	if e.Form == types.All {
		return value{t: all}
	}
	return collectList(e.Kind, elements)
}

func collectList(kind builtin.Kind, elements []value) (list value) {
	for _, v := range elements {
		if kind == builtin.Values {
			list.ns = append(list.ns, v.n)
		} else {
			list.ts = append(list.ts, v.t)
		}
	}
	return list
}
