package eval

import (
	"sync"

	"github.com/rulegen/rulegen/gen/draft/internal/expr"
	"github.com/rulegen/rulegen/ir"
)

// A cell is a value of a small sort: a number, or poison, which is encoded as the number of values of the sort.
type cell = uint16

// undefinedBit is set in an entry of an op's table if the op has undefined behaviour.
const undefinedBit cell = 1 << 15

// maxTableSize limits the entries in the table of an op.
const maxTableSize = 300_000

func getPoison(sort expr.Sort) cell { return 1 << sort.Bits }

// tableKey identifies an op at small sorts. Unused operands have the zero sort.
type tableKey struct {
	semantics *ir.Result
	def       *ir.OpDef
	flags     ir.Flags
	predicate ir.Pred
	operands  [maxOperands]expr.Sort
	result    expr.Sort
}

// tables maps a tableKey to a func() []cell.
var tables sync.Map

// getTable returns the result of an op for every combination of operand cells, the last operand varying fastest. It
// returns nil if the op is ill typed at these sorts or the table would exceed maxTableSize.
func getTable(key tableKey) []cell {
	load, isCached := tables.Load(key)
	if !isCached {
		load, _ = tables.LoadOrStore(key, sync.OnceValue(func() []cell { return buildTable(key) }))
	}
	return load.(func() []cell)()
}

func buildTable(key tableKey) []cell {
	arity, _ := key.def.Arity()
	operands := key.operands[:arity]
	size := 1
	for _, sort := range operands {
		size *= int(getPoison(sort)) + 1
	}
	op := newDetachedOp(key.def, key.flags, key.predicate, operands, key.result)
	if op == nil || size > maxTableSize {
		return nil
	}
	table := make([]cell, size)
	lane := &ir.Lane{Op: op}
	for index := range table {
		remainder := index
		for i := arity - 1; i >= 0; i-- {
			poison := int(getPoison(operands[i]))
			value := remainder % (poison + 1)
			remainder /= poison + 1
			lane.Args[i] = operands[i].NewNum(uint64(value))
			lane.IsPoison[i] = value == poison
		}
		evalLane(key.semantics, lane)
		switch {
		case lane.Undefined:
			table[index] = undefinedBit | getPoison(key.result)
		case lane.Poison:
			table[index] = getPoison(key.result)
		default:
			table[index] = cell(lane.Value.Uint64())
		}
	}
	return table
}

// evalLane evaluates semantics on lane. Afterwards lane.Poison includes the poison that propagates from the operands,
// and lane.Undefined means undefined behaviour only: a nondeterministic op takes one fixed value.
func evalLane(semantics *ir.Result, lane *ir.Lane) {
	def := lane.Op.Def
	semantics.Eval(lane)
	lane.Undefined = lane.Undefined && def.Is(ir.MayTrap)
	for i := range lane.Op.Args {
		lane.Poison = lane.Poison || lane.IsPoison[i] && def.PropagatesPoison>>i&1 != 0
	}
}

// typeContext owns the types of the detached ops.
var typeContext = ir.NewContext()

func getType(sort expr.Sort) *ir.Type {
	if sort.IsFloat() {
		return typeContext.Float(sort.Format)
	}
	return typeContext.Int(sort.Bits)
}

// newDetachedOp returns a scalar op with the given sorts, or nil if it is ill typed.
func newDetachedOp(def *ir.OpDef, flags ir.Flags, predicate ir.Pred, operands []expr.Sort, result expr.Sort) *ir.Op {
	args := make([]*ir.Value, len(operands))
	for i, sort := range operands {
		args[i] = getType(sort).Poison()
	}
	op := new(ir.Op)
	if def.Infer == nil {
		op.Type = getType(result)
	}
	if !op.InitDetached(typeContext, def, flags, ir.Attrs{Pred: predicate}, args) {
		return nil
	}
	return op
}
