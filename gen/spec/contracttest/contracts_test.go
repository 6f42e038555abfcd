package contracttest_test

import (
	"flag"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/rulegen/rulegen/gen"
	"github.com/rulegen/rulegen/gen/builtin"
	"github.com/rulegen/rulegen/gen/internal/gofunc"
	"github.com/rulegen/rulegen/gen/interp"
	"github.com/rulegen/rulegen/gen/types"
	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/runtime/analysis"
)

var functionCount = flag.Uint64("functions", 1500, "the number of random functions that each test runs")

const runsPerFunction = 4

// library is the built-in rules and their op table.
type library struct {
	*types.Program
	table *ir.Table
}

var loadLibraryOnce = sync.OnceValues(func() (library, error) {
	program, err := gen.Load(gen.Library())
	if err != nil {
		return library{}, err
	}
	return library{program, interp.Table(program)}, nil
})

func loadLibrary(t testing.TB) library {
	t.Helper()
	l, err := loadLibraryOnce()
	if err != nil {
		t.Fatal(err)
	}
	return l
}

// listQueries returns the queries whose contracts this package checks: those that use a specification function or
// another query, and the others of memory.rules and reversal.rules.
func (l library) listQueries() []*types.Query {
	return slices.DeleteFunc(slices.Clone(l.Queries), func(q *types.Query) bool {
		file := q.Decl.Pos.File.Name
		isChecked := strings.HasSuffix(file, "memory.rules") || strings.HasSuffix(file, "reversal.rules")
		q.Ensures.Walk(func(e *types.Expr) { isChecked = isChecked || e.Form == types.Spec })
		return !isChecked || q.Ensures == nil
	})
}

// queryCall is a call of a query, with its answer.
type queryCall struct {
	query  *types.Query
	args   []reflect.Value
	answer reflect.Value
}

func (c queryCall) String() string {
	describe := func(v reflect.Value) string {
		value, isValue := reflect.TypeAssert[*ir.Value](v)
		switch {
		case !isValue:
			return fmt.Sprint(v)
		case value.IsConst():
			return fmt.Sprintf("a constant of kind %d (%s)", value.Const.Kind, value.Const.Text)
		case value.Name == "" && value.Op != nil:
			return value.Op.Block.Func.Source.Describe(value.Op)
		}
		return "%" + value.Name
	}
	var args []string
	for _, arg := range c.args {
		args = append(args, describe(arg))
	}
	return fmt.Sprintf("%s(%s) = %s", c.query.Name, strings.Join(args, "; "), describe(c.answer))
}

// queryCaller runs the Go code of a query.
type queryCaller func(q *types.Query, args []reflect.Value) reflect.Value

// newQueryCaller returns a caller of the queries on function.
func newQueryCaller(function *ir.Func) queryCaller {
	state := new(analysis.State)
	state.Reset(function)
	return func(q *types.Query, args []reflect.Value) reflect.Value {
		f := gofunc.Lookup(q.Func.ID)
		if f.HasReceiver {
			field := f.ReceiverPath[strings.LastIndex(f.ReceiverPath, ".")+1:]
			args = append([]reflect.Value{reflect.ValueOf(state).Elem().FieldByName(field).Addr()}, args...)
		}
		return f.Value.Call(args)[0]
	}
}

func toArgs[T any](values ...T) []reflect.Value {
	var args []reflect.Value
	for _, v := range values {
		args = append(args, reflect.ValueOf(v))
	}
	return args
}

// listArguments returns the argument lists with which a rule whose root is op might call q.
func listArguments(q *types.Query, op *ir.Op) [][]reflect.Value {
	var lists [][]reflect.Value
	addIf := func(condition bool, first *ir.Value, rest ...reflect.Value) {
		if condition {
			lists = append(lists, append(toArgs(first), rest...))
		}
	}
	root, kind := &op.Value, op.Def.Kind
	switch q.Func.ID {
	case builtin.PointerOffset, builtin.HasInBoundsOffset, builtin.RemainingObjectSize, builtin.NullIsInvalid,
		builtin.IsNeverRead, builtin.IsNeverWritten, builtin.PointsToConstantMemory:
		for _, operand := range listEvaluatedOperands(op) {
			addIf(operand.Type.Kind == ir.Pointer, operand)
		}
	case builtin.ConstantCastOperand, builtin.HasPoisonLane:
		for _, operand := range listEvaluatedOperands(op) {
			addIf(true, operand)
		}
	case builtin.UnderlyingObjectOfSize:
		for _, operand := range listEvaluatedOperands(op) {
			for _, bits := range []int{16, 32, 64} {
				addIf(operand.Type.Kind == ir.Pointer, operand, toArgs(op.Type.Context.Int(bits))...)
			}
		}
	case builtin.AvailableLoadedValue:
		for i := 0; kind == ir.Load && i < 3; i++ {
			if pointer := op.Args[0]; i == 0 {
				addIf(true, root, toArgs(pointer)...)
			} else if pointer.OpKind() == ir.Select {
				addIf(true, root, toArgs(pointer.Arg(i))...)
			}
		}
	case builtin.LastInsert:
		if kind == ir.ExtractValue {
			addIf(true, op.Args[0], toArgs(op.List)...)
		}
	case builtin.TableEntry:
		for index := range 4 {
			addIf(kind == ir.Load && op.Type.Kind == ir.Integer, root, toArgs(index)...)
		}
	case builtin.UniqueIncomingValue, builtin.PhiBranchCondition:
		addIf(kind == ir.Phi, root, toArgs(false)...)
		addIf(kind == ir.Phi, root, toArgs(true)...)
	case builtin.ReversalSource, builtin.ReversalSpan, builtin.ReversalMask:
		addIf(kind == ir.Or, root, toArgs(1)...)
		addIf(kind == ir.Or, root, toArgs(8)...)
	default:
		addIf(slices.Contains(rootKinds[q.Func.ID], kind), root)
	}
	return lists
}

// listEvaluatedOperands returns the operands of op that have a value whenever op runs.
func listEvaluatedOperands(op *ir.Op) []*ir.Value {
	switch op.Def.Kind {
	case ir.Phi:
		return nil
	case ir.Call:
		return op.Args[1:]
	}
	return op.Args
}

var writeKinds = []ir.OpKind{ir.Store, ir.MemSet, ir.MemCopy, ir.MemMove}

// rootKinds lists, for each query that takes only the root, the kinds of op that it is asked about.
var rootKinds = map[builtin.ID][]ir.OpKind{
	builtin.ReconstructedAggregate:  {ir.InsertValue},
	builtin.IsDeadInsertValue:       {ir.InsertValue},
	builtin.ConstantOffset:          {ir.GEP},
	builtin.VariableIndex:           {ir.GEP},
	builtin.IndexStride:             {ir.GEP},
	builtin.ResidualOffset:          {ir.GEP},
	builtin.ComparesDistinctObjects: {ir.ICmp},
	builtin.TableIndex:              {ir.Load},
	builtin.TableLength:             {ir.Load},
	builtin.MemTransferValue:        {ir.MemCopy, ir.MemMove},
	builtin.CanSinkLoadToPhi:        {ir.Load},
	builtin.IsRedundantStore:        {ir.Store},
	builtin.IsDeadStore:             writeKinds,
	builtin.NextLifetimeMarker:      {ir.Lifetime},
	builtin.IdenticalPhi:            {ir.Phi},
	builtin.IsDeadPhiCycle:          {ir.Phi},
	builtin.KnownSwitchSuccessor:    {ir.Switch},
	builtin.IsFollowedByUnreachable: append([]ir.OpKind{ir.Call, ir.Lifetime}, writeKinds...),
}

// listAnswers calls each of queries at op, and returns the calls whose answers promise something.
func listAnswers(queries []*types.Query, op *ir.Op, callQuery queryCaller) []queryCall {
	var calls []queryCall
	for _, q := range queries {
		for _, args := range listArguments(q, op) {
			answer := callQuery(q, args)
			if kind := q.Func.Result; kind != builtin.Bool && kind != builtin.Value || !answer.IsZero() {
				calls = append(calls, queryCall{q, args, answer})
			}
		}
	}
	return calls
}

// listRuns runs p on several inputs.
func listRuns(p *program) []*machine {
	runs := make([]*machine, runsPerFunction)
	for i := range runs {
		runs[i] = runFunction(p, uint64(len(p.text)*runsPerFunction+i), nil)
	}
	return runs
}

// findViolation checks the contracts of queries on runs of one program, and describes the first that fails, or returns
// "". It adds the number of applicable contracts to checkCounts.
func findViolation(
	runs []*machine,
	queries []*types.Query,
	callQuery queryCaller,
	checkCounts map[*types.Query]int,
) string {
	p, answers := runs[0].program, map[*ir.Op][]queryCall{}
	for op := range p.function.Ops() {
		answers[op] = listAnswers(queries, op, callQuery)
	}
	for _, m := range runs {
		for stepIndex, s := range m.steps {
			for _, call := range answers[s.op] {
				// A call that exits is incomplete, but defined.
				if !s.isComplete && (m.outcome != exited || call.query.Func.ID != builtin.IsFollowedByUnreachable) {
					continue
				}
				e := evaluator{machine: m, stepIndex: stepIndex, callQuery: callQuery}
				holds, isApplicable := e.checkContract(call)
				if !holds {
					return fmt.Sprintf(
						"%s violates its contract at step %d, %s",
						call,
						stepIndex,
						p.function.Source.Describe(s.op),
					)
				}
				if isApplicable {
					checkCounts[call.query]++
				}
			}
		}
	}
	return ""
}

func TestQueriesMeetTheirContracts(t *testing.T) {
	const minCheckCount = 10
	l := loadLibrary(t)
	queries, checkCounts := l.listQueries(), map[*types.Query]int{}
	for seed := range *functionCount {
		p := generateProgram(t, l.table, seed)
		if violation := findViolation(listRuns(p), queries, newQueryCaller(p.function), checkCounts); violation != "" {
			t.Fatalf("seed %d: %s\n%s", seed, violation, p.text)
		}
	}
	for _, q := range queries {
		t.Logf("%s: %d checks", q.Name, checkCounts[q])
		if checkCounts[q] < minCheckCount {
			t.Errorf("the contract of %s was checked only %d times", q.Name, checkCounts[q])
		}
	}
}
