package contracttest_test

import (
	"reflect"
	"testing"

	"github.com/rulegen/rulegen/gen/builtin"
	"github.com/rulegen/rulegen/gen/types"
	"github.com/rulegen/rulegen/ir"
)

// A contract is worth something only if the test can falsify it. This file breaks each query in turn.

// mutation returns a wrong answer to a query on subject, given the right one.
type mutation func(subject *ir.Value, answer reflect.Value) reflect.Value

func alwaysTrue(*ir.Value, reflect.Value) reflect.Value { return reflect.ValueOf(true) }

// addToNat makes a query add amount to each answer that is not negative.
func addToNat(amount int) mutation {
	return func(_ *ir.Value, answer reflect.Value) reflect.Value {
		if answer.Int() < 0 {
			return answer
		}
		return reflect.ValueOf(int(answer.Int()) + amount)
	}
}

func flipLowBit(_ *ir.Value, answer reflect.Value) reflect.Value {
	n := answer.Interface().(ir.Num)
	return reflect.ValueOf(n.Xor(ir.Uint(n.Width(), 1)))
}

// guessValue makes a query return the result of guess wherever it would have no answer.
func guessValue(guess func(subject *ir.Value) *ir.Value) mutation {
	return func(subject *ir.Value, answer reflect.Value) reflect.Value {
		if answer.IsNil() {
			return reflect.ValueOf(guess(subject))
		}
		return answer
	}
}

// findOp returns the first op of kind that repeated calls of advance reach from op, or nil.
func findOp(op *ir.Op, kind ir.OpKind, advance func(*ir.Op) *ir.Op) *ir.Op {
	for op = advance(op); op != nil && op.Def.Kind != kind; {
		op = advance(op)
	}
	return op
}

// guessLastStoredValue ignores aliasing: it returns the value of the previous store in the block of access.
func guessLastStoredValue(access *ir.Value) *ir.Value {
	store := findOp(access.Op, ir.Store, (*ir.Op).Prev)
	if store == nil || store.Args[1] != access.Arg(0) || store.Args[0].Type != access.Type {
		return nil
	}
	return store.Args[0]
}

func guessFirstOperand(subject *ir.Value) *ir.Value {
	if subject.Op == nil || len(subject.Op.Args) == 0 || subject.Arg(0).Type != subject.Type {
		return nil
	}
	return subject.Arg(0)
}

// guessNextOp returns a guess of the next op of kind in the subject's block, if that has the subject's type.
func guessNextOp(kind ir.OpKind) func(*ir.Value) *ir.Value {
	return func(subject *ir.Value) *ir.Value {
		if next := findOp(subject.Op, kind, (*ir.Op).Next); next != nil && next.Type == subject.Type {
			return &next.Value
		}
		return nil
	}
}

// guessParam returns a guess of the first parameter that has the subject's type.
func guessParam(subject *ir.Value) *ir.Value {
	for _, param := range subject.Block().Func.Body.Entry().Args {
		if param.Type == subject.Type {
			return param
		}
	}
	return nil
}

// replaceValue makes a query return the result of replace in place of each answer.
func replaceValue(replace func(answer *ir.Value) *ir.Value) mutation {
	return func(_ *ir.Value, answer reflect.Value) reflect.Value {
		if answer.IsNil() {
			return answer
		}
		return reflect.ValueOf(replace(toValue(answer)))
	}
}

func toZero(v *ir.Value) *ir.Value { return v.Type.Zero() }

// skipInsert returns the aggregate into which v inserts, or else v.
func skipInsert(v *ir.Value) *ir.Value {
	if v.OpKind() == ir.InsertValue {
		return v.Arg(0)
	}
	return v
}

var mutations = map[builtin.ID]mutation{
	builtin.ReconstructedAggregate:  guessValue(guessFirstOperand),
	builtin.IsDeadInsertValue:       alwaysTrue,
	builtin.LastInsert:              replaceValue(skipInsert),
	builtin.HasPoisonLane:           alwaysTrue,
	builtin.HasConstantOffset:       alwaysTrue,
	builtin.ConstantOffset:          flipLowBit,
	builtin.VariableIndex:           replaceValue(toZero),
	builtin.IndexStride:             addToNat(1),
	builtin.ResidualOffset:          addToNat(1),
	builtin.PointerBase:             replaceValue(toZero),
	builtin.PointerOffset:           addToNat(1),
	builtin.HasInBoundsOffset:       alwaysTrue,
	builtin.ComparesDistinctObjects: alwaysTrue,
	builtin.RemainingObjectSize:     addToNat(1),
	builtin.UnderlyingObjectOfSize:  guessValue(guessFirstOperand),
	builtin.ConstantCastOperand:     replaceValue(toZero),
	builtin.NullIsInvalid:           alwaysTrue,
	builtin.TableIndex:              replaceValue(toZero),
	builtin.TableLength:             addToNat(-1),
	builtin.TableEntry:              flipLowBit,
	builtin.AvailableLoadedValue:    guessValue(guessLastStoredValue),
	builtin.MemTransferValue:        replaceValue(toZero),
	builtin.CanSinkLoadToPhi:        alwaysTrue,
	builtin.IsRedundantStore:        alwaysTrue,
	builtin.IsDeadStore:             alwaysTrue,
	builtin.IsNeverRead:             alwaysTrue,
	builtin.IsNeverWritten:          alwaysTrue,
	builtin.PointsToConstantMemory:  alwaysTrue,
	builtin.NextLifetimeMarker:      guessValue(guessNextOp(ir.Lifetime)),
	builtin.UniqueIncomingValue:     guessValue(guessParam),
	builtin.IdenticalPhi:            guessValue(guessNextOp(ir.Phi)),
	builtin.IsDeadPhiCycle:          alwaysTrue,
	builtin.PhiBranchCondition:      guessValue(guessParam),
	builtin.KnownSwitchSuccessor:    guessValue(func(terminator *ir.Value) *ir.Value { return terminator.Arg(1) }),
	builtin.IsFollowedByUnreachable: alwaysTrue,
	builtin.ReversalSource:          replaceValue(toZero),
	builtin.ReversalSpan:            addToNat(8),
	builtin.ReversalMask:            flipLowBit,
}

// listDependentQueries returns those of queries whose contracts depend on the answers of the query id.
func listDependentQueries(queries []*types.Query, id builtin.ID) []*types.Query {
	var dependents []*types.Query
	for _, q := range queries {
		depends := q.Func.ID == id
		q.Ensures.Walk(func(e *types.Expr) { depends = depends || e.Calls(id) })
		if depends {
			dependents = append(dependents, q)
		}
	}
	return dependents
}

func TestBrokenQueriesViolateTheirContracts(t *testing.T) {
	const maxFunctionCount = 1500
	l := loadLibrary(t)
	queries, survivors := l.listQueries(), map[builtin.ID][]*types.Query{}
	for _, q := range queries {
		if mutations[q.Func.ID] == nil {
			t.Errorf("%s has no mutation", q.Name)
		}
	}
	for id := range mutations {
		survivors[id] = listDependentQueries(queries, id)
	}
	for seed := uint64(0); seed < maxFunctionCount && len(survivors) > 0; seed++ {
		p := generateProgram(t, l.table, seed)
		callQuery, runs := newQueryCaller(p.function), listRuns(p)
		for id, dependents := range survivors {
			callBrokenQuery := func(q *types.Query, args []reflect.Value) reflect.Value {
				if q.Func.ID == id {
					return mutations[id](toValue(args[0]), callQuery(q, args))
				}
				return callQuery(q, args)
			}
			if findViolation(runs, dependents, callBrokenQuery, map[*types.Query]int{}) != "" {
				delete(survivors, id)
			}
		}
	}
	for id := range survivors {
		t.Errorf("no contract fails when %s is broken", id)
	}
}
