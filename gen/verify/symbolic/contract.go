package symbolic

import (
	"slices"

	"github.com/rulegen/rulegen/gen/builtin"
	"github.com/rulegen/rulegen/gen/spec"
	"github.com/rulegen/rulegen/gen/types"
	"github.com/rulegen/rulegen/gen/verify/term"
	"github.com/rulegen/rulegen/ir"
)

// This file encodes the contracts of queries, and the specification functions on values that they use.

// contractScope is the context in which one contract is encoded.
type contractScope struct {
	*refinementEncoder
	// read returns one reading of a node.
	read func(*node) value
}

// inapplicableContract is the panic of a contract that names something which the rule does not have.
type inapplicableContract struct{}

// encodeContract returns what the answer of q promises about the readings that read gives.
func (x *refinementEncoder) encodeContract(q *queryCall, read func(*node) value) *term.Term {
	all := x.Bool(true)
	for _, conjunct := range splitConjunction(q.query.Ensures) {
		all = x.And(all, x.encodeConjunct(q, conjunct, read))
	}
	if q.query.Func.Result == builtin.Bool {
		all = x.Implies(q.answer.t, all)
	}
	return x.Implies(x.mem.isRootReached, all)
}

func splitConjunction(e *types.Expr) []*types.Expr {
	if e.Form != types.And {
		return []*types.Expr{e}
	}
	return append(splitConjunction(e.Args[0]), splitConjunction(e.Args[1])...)
}

// readsLanes reports whether e depends on the current lane.
func readsLanes(e *types.Expr) (found bool) {
	e.Walk(func(e *types.Expr) {
		found = found || e.Form == types.Lane || e.Form == types.IsPoison || e.Form == types.IsUndef ||
			e.Form == types.Spec && spec.Function(e.Int).IsLanewise()
	})
	return found
}

// countContractLanes returns the number of lanes in which a lanewise contract of q holds. It is 0 if the values of q
// have no lanes in common.
func (x *execution) countContractLanes(q *queryCall) int {
	lanes := 1
	for _, n := range q.listSubjects() {
		switch length := x.countElements(n.typ); {
		case length == 0 || length > 1 && lanes > 1 && length != lanes:
			return 0
		case length > 1:
			lanes = length
		}
	}
	return lanes
}

// encodeConjunct returns the condition e, a part of the contract of q, or true if e does not apply.
func (x *refinementEncoder) encodeConjunct(q *queryCall, e *types.Expr, read func(*node) value) (all *term.Term) {
	lanes := 1
	if readsLanes(e) {
		lanes = x.countContractLanes(q)
	}
	// Reading a value rebinds variables, so all are read first.
	readings := map[*node]value{}
	for _, n := range q.listSubjects() {
		readings[n] = read(n)
	}
	x.bindContractVariables(q, func(n *node) value { return readings[n] })
	outer := x.scope
	defer func() {
		x.scope = outer
		if r := recover(); r == (inapplicableContract{}) {
			all = x.Bool(true)
		} else if r != nil {
			panic(r)
		}
	}()
	x.scope.contract = &contractScope{refinementEncoder: x, read: read}
	all = x.Bool(true)
	for lane := range lanes {
		all = x.And(all, x.evalInLane(lane, e).t)
	}
	return all
}

// findEarlierAnswer returns the answer that the rule got from a query that a contract names. The contract does not
// apply if the rule has not called that query with these arguments, or got no value.
func (c *contractScope) findEarlierAnswer(query *types.Query, args []value) value {
	q := c.findQueryCall(query, args)
	switch {
	case q == nil || query.Func.Result == builtin.Value && (q.answer.n == nil || q.answer.n.resolve().typ == nil):
		panic(inapplicableContract{})
	case q.answer.n != nil:
		return c.read(q.answer.n.resolve())
	}
	return q.answer
}

// usesSpecFunction reports whether the contract of a query that the rule calls uses one of functions.
func (x *execution) usesSpecFunction(functions ...spec.Function) (found bool) {
	for _, q := range x.queryCalls {
		q.query.Ensures.Walk(func(e *types.Expr) {
			found = found || e.Form == types.Spec && slices.Contains(functions, spec.Function(e.Int))
		})
	}
	return found
}

// newFact returns a condition that the model cannot decide, of which only consequence is known.
func (c *contractScope) newFact(consequence *term.Term) value {
	fact := c.Var(term.Bool())
	c.assume(c.Implies(fact, consequence))
	return value{t: fact}
}

// requireOp returns the node of v, or abandons the contract unless that is an op of one of kinds. No kinds means any.
func requireOp(v value, kinds ...ir.OpKind) *node {
	if v.n.kind != op || len(kinds) > 0 && !slices.Contains(kinds, v.n.def.Kind) {
		panic(inapplicableContract{})
	}
	return v.n
}

// evalSpecFunction evaluates a call of a specification function.
func (x *execution) evalSpecFunction(e *types.Expr) value {
	f, args := spec.Function(e.Int), x.evalAll(e.Args)
	if f == spec.Unspecified {
		return value{t: x.scope.op.encoder.encodeUnspecified(x.scope.op.def, args[0].t, args[1].t)}
	}
	c := x.scope.contract
	for _, evaluate := range []func(spec.Function, []value) (value, bool){
		c.evalValueFunction, c.evalPointerFunction, c.evalMemoryFunction,
	} {
		if v, ok := evaluate(f, args); ok {
			return v
		}
	}
	panic(Unmodelled("the function " + f.String()))
}

func (c *contractScope) evalValueFunction(f spec.Function, args []value) (v value, ok bool) {
	subject := args[0]
	switch f {
	case spec.OperandOf:
		operands, i := requireOp(subject).args, c.concretizeNat(args[1].t)
		if i < 0 || i >= len(operands) {
			panic(inapplicableContract{})
		}
		v = c.read(operands[i].resolve())
	case spec.PositionOf:
		v.ts = requireOp(subject, ir.InsertValue, ir.ExtractValue).list
	case spec.UnsignedValue:
		v.t = c.encodeUnsignedValue(subject)
	case spec.ContainsPoison:
		c.requireConcreteShape(getShape(subject.n.typ))
		if subject.n.typ.Scalable || c.forkOnClass(subject.n.typ, types.Aggregate) {
			panic(unsupportedPath("containsPoison needs every element of its argument"))
		}
		v.t = c.Bool(false)
		for _, e := range subject.elements {
			v.t = c.Or(v.t, e.poison)
		}
	case spec.Refines:
		v.t = c.Bool(c.sameType(subject.n.typ, args[1].n.typ))
		if v.t.Is(1) {
			v.t = c.encodeElementRefinement(c.getCurrentLane(subject), c.getCurrentLane(args[1]))
		}
	case spec.RefinesField:
		v.t = c.encodeFieldRefinement(subject, args[1], args[2].ts)
	case spec.IsFieldUnobserved:
		isUsed := c.Bool(false)
		for i, end := c.findFieldElements(subject.n.typ, args[1].ts); i < end && subject.n == c.root; i++ {
			isUsed = c.Or(isUsed, c.isElementUsed(i))
		}
		v = c.newFact(c.Not(isUsed))
	case spec.BranchesTo:
		requireOp(subject, ir.Jump, ir.Branch, ir.Switch)
		v.t = c.Bool(args[1].n.typ.Kind == ir.Label)
		if v.t.Is(1) {
			v.t = c.encodeIdentical(subject.elements, args[1].elements)
		}
	case spec.PrecedesUndefinedBehavior:
		v = c.newFact(c.Or(c.Bool(subject.n != c.root), c.mem.isRootDoomed))
	default:
		return v, false
	}
	return v, true
}

// encodeUnsignedValue returns the scalar integer v as a nat, or -1.
func (c *contractScope) encodeUnsignedValue(v value) *term.Term {
	if !c.forkOnClass(v.n.typ, types.Int) || c.forkOnCondition(c.encodeIsVector(getShape(v.n.typ))) {
		return c.makeNat(-1)
	}
	c.requireNumeric(v.n.typ)
	e := v.elements[0]
	n := c.ZExtOrTrunc(e.bits, natBits)
	fits := c.And(c.Not(e.poison), c.Not(c.IsNegative(n)), c.Eq(c.Make(term.ZExtOrTrunc, e.bits.Sort, n), e.bits))
	return c.Ite(fits, n, c.makeNat(-1))
}

// findFieldElements returns the range of the elements of a value of type t that make up the field at position.
func (c *contractScope) findFieldElements(t *ir.Type, position []*term.Term) (first, end int) {
	// The elements of t are fixed by now, so a contract applies only to the fields that the rule has expanded.
	for _, index := range position {
		fields, _ := c.listKnownFields(t)
		i := slices.IndexFunc(
			fields,
			func(f field) bool { return f.index == index || c.decided[c.Eq(f.index, index)] == 1 },
		)
		if i < 0 {
			panic(inapplicableContract{})
		}
		for _, earlier := range fields[:i] {
			first += c.countElements(earlier.typ)
		}
		t = fields[i].typ
	}
	return first, first + c.countElements(t)
}

// encodeFieldRefinement holds if replacement has the type of original, and refines it in the field at position.
func (c *contractScope) encodeFieldRefinement(original, replacement value, position []*term.Term) *term.Term {
	all := c.Bool(c.sameType(original.n.typ, replacement.n.typ))
	for i, end := c.findFieldElements(original.n.typ, position); i < end && !all.Is(0); i++ {
		all = c.And(all, c.encodeElementRefinement(original.elements[i], replacement.elements[i]))
	}
	return all
}

func (x *execution) encodeElementRefinement(original, replacement element) *term.Term {
	return x.Or(original.poison, x.And(x.Not(replacement.poison), x.encodeEqual(original, replacement)))
}
