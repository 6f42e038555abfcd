package symbolic

import (
	"slices"

	"github.com/rulegen/rulegen/gen/builtin"
	"github.com/rulegen/rulegen/gen/types"
	"github.com/rulegen/rulegen/gen/verify/term"
	"github.com/rulegen/rulegen/ir"
)

// queryCall is one call of a query. Its answer is arbitrary until assumeContracts constrains it.
type queryCall struct {
	query  *types.Query
	args   []value
	answer value
}

func isSameArgument(a, b value) bool {
	return a.t == b.t && a.n.resolve() == b.n.resolve() && a.typ == b.typ &&
		slices.Equal(a.ts, b.ts) && slices.Equal(a.ns, b.ns)
}

// findQueryCall returns the call of query with args, or nil.
func (x *execution) findQueryCall(query *types.Query, args []value) *queryCall {
	for _, q := range x.queryCalls {
		if q.query == query && slices.EqualFunc(q.args, args, isSameArgument) {
			return q
		}
	}
	return nil
}

// isQueryAnswer reports whether a query returned n.
func (x *execution) isQueryAnswer(n *node) bool {
	return slices.ContainsFunc(x.queryCalls, func(q *queryCall) bool { return q.answer.n.resolve() == n })
}

// evalQuery returns the answer of the query that e calls with args. Equal calls have equal answers.
func (x *execution) evalQuery(e *types.Expr, args []value) value {
	if x.scope.contract != nil {
		return x.scope.contract.findEarlierAnswer(e.Query, args)
	}
	if q := x.findQueryCall(e.Query, args); q != nil {
		return q.answer
	}
	q := &queryCall{query: e.Query, args: slices.Clone(args)}
	switch e.Kind {
	case builtin.Bool:
		q.answer.t = x.Var(term.Bool())
		if e.Calls(builtin.SameIncoming) {
			q.answer.t = x.sameIncoming(args[0].n, args[1].n, q.answer.t)
		}
	case builtin.Nat:
		q.answer.t = x.Var(term.Int(natBits))
	case builtin.Num:
		q.answer.t = x.Var(x.inferAnswerSort(q))
	case builtin.Value:
		q.answer = x.forkOnAnswer(q)
	default:
		panic(Unmodelled("the query " + e.Query.Name))
	}
	x.queryCalls = append(x.queryCalls, q)
	return q.answer
}

// forkOnAnswer forks on whether q gives no value, its `best` value, or an arbitrary one. A query that has a `best`
// value and no `ensures` gives no other.
func (x *execution) forkOnAnswer(q *queryCall) value {
	switch {
	case x.fork(2) == 0:
		return value{}
	case q.query.Best != nil && (q.query.Ensures == nil || x.fork(2) == 0):
		x.bindContractVariables(q, nil)
		return x.evalInLane(0, q.query.Best)
	}
	return value{n: x.addNode(node{kind: input})}
}

func (x *execution) sameIncoming(a, b *node, answer *term.Term) *term.Term {
	if !a.is(ir.Phi) || !b.is(ir.Phi) || len(a.args) != len(b.args) {
		return x.Bool(false)
	}
	x.assume(x.Implies(answer, x.Eq(a.incomingIndex, b.incomingIndex)))
	return answer
}

// inferAnswerSort returns the sort of the `best` answer of q, or else that of its first value: of its lanes, or of the
// indices of a pointer.
func (x *execution) inferAnswerSort(q *queryCall) term.Sort {
	if q.query.Best != nil {
		x.bindContractVariables(
			q,
			func(n *node) value { return value{n: n, elements: x.makeElements(n.typ, x.Bool(false), x.makeZero)} },
		)
		return x.evalInLane(0, q.query.Best).t.Sort
	}
	for _, a := range q.args {
		if a.n != nil && a.n.typ.Scalar.Kind == ir.Pointer {
			return term.Int(x.requirePointer(a.n.typ).IndexBits)
		}
		if a.n != nil {
			x.requireNumeric(a.n.typ)
			return x.sortOf(a.n.typ.Scalar)
		}
	}
	return q.args[0].t.Sort
}

// listSubjects lists the values among the arguments and the answer of q.
func (q *queryCall) listSubjects() (list []*node) {
	for _, a := range append(slices.Clip(q.args), q.answer) {
		if n := a.n.resolve(); n != nil && n.typ != nil && !slices.Contains(list, n) {
			list = append(list, n)
		}
	}
	return list
}

// bindContractVariables binds the variables of the contract of q. read, unless it is nil, returns a reading of a node.
func (x *execution) bindContractVariables(q *queryCall, read func(*node) value) {
	for i, v := range append(slices.Clip(q.query.Vars), q.query.Result) {
		a := q.answer
		if i < len(q.query.Vars) {
			a = q.args[i]
		}
		if a.n != nil && read != nil {
			a = read(a.n.resolve())
		}
		x.vars[v] = a
	}
}

// findGuardedValues lists the values of which the guards require a query to be true.
func (x *execution) findGuardedValues(query builtin.ID, clauses []*term.Term) map[*node]bool {
	shown := map[*node]bool{}
	for _, q := range x.queryCalls {
		if q.query.Func.ID == query && slices.Contains(clauses, q.answer.t) {
			shown[q.args[0].n.resolve()] = true
		}
	}
	return shown
}
