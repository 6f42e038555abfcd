package bitwise_test

import (
	"math/rand/v2"
	"testing"

	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/runtime/analysis/bitwise"
	"github.com/rulegen/rulegen/runtime/analysis/internal/irtest"
)

const (
	paramCount = 8
	rowCount   = 1 << paramCount
)

// logicNetwork is a function of bitwise ops, with the truth table of each value over all parameters.
type logicNetwork struct {
	builder *irtest.Builder
	values  []*ir.Value
	tables  map[*ir.Value]ir.Num
}

func newLogicNetwork(t *testing.T) *logicNetwork {
	n := &logicNetwork{builder: irtest.NewBuilder(t), tables: map[*ir.Value]ir.Num{}}
	i8 := n.builder.Int(8)
	n.tables[i8.Zero()] = ir.Int(rowCount, 0)
	n.addValue(i8.Int(-1), ir.Int(rowCount, -1))
	for i := range paramCount {
		table := ir.Int(rowCount, 0)
		for row := range rowCount {
			table = table.Or(ir.Int(rowCount, row>>i&1).ShiftLeft(row))
		}
		n.addValue(n.builder.AddParam(i8), table)
	}
	return n
}

func (n *logicNetwork) addValue(v *ir.Value, table ir.Num) *ir.Value {
	n.values = append(n.values, v)
	n.tables[v] = table
	return v
}

var logicFunctions = map[ir.OpKind]func(ir.Num, ir.Num) ir.Num{ir.And: ir.Num.And, ir.Or: ir.Num.Or, ir.Xor: ir.Num.Xor}

func (n *logicNetwork) addLogicOp(kind ir.OpKind, a, b *ir.Value) *ir.Value {
	return n.addValue(n.builder.AddOp(kind, a.Type, ir.Attrs{}, a, b), logicFunctions[kind](n.tables[a], n.tables[b]))
}

// expandTable converts a truth table over inputs to one over all parameters.
func (n *logicNetwork) expandTable(table ir.Num, inputs [3]*ir.Value) ir.Num {
	expanded := ir.Int(rowCount, 0)
	for row := range 8 {
		assignments := ir.Int(rowCount, -1)
		for i, v := range inputs {
			assignments = assignments.And(n.tables[v].Xor(ir.Int(rowCount, row>>i&1-1)))
		}
		if table.Bit(row) {
			expanded = expanded.Or(assignments)
		}
	}
	return expanded
}

func TestLogicInputsHaveCorrectTruthTable(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	reducedCount := 0
	for range 100 {
		n := newLogicNetwork(t)
		pickValue := func() *ir.Value { return n.values[rng.IntN(len(n.values))] }
		for range 40 {
			x := n.addLogicOp([]ir.OpKind{ir.And, ir.Or, ir.Xor}[rng.IntN(3)], pickValue(), pickValue())
			inputs := [3]*ir.Value{bitwise.LogicInput(x, 0), bitwise.LogicInput(x, 1), bitwise.LogicInput(x, 2)}
			isReduced := inputs[0] != x
			if isReduced {
				reducedCount++
			} else {
				inputs = [3]*ir.Value{x.Arg(0), pickValue(), pickValue()}
			}
			switch table := bitwise.TruthTable(x, inputs[0], inputs[1], inputs[2]); {
			case table.Uint64() == bitwise.NoTable && isReduced:
				t.Fatal("the results of LogicInput have no truth table")
			case table.Uint64() != bitwise.NoTable && !n.expandTable(table, inputs).Eq(n.tables[x]):
				t.Fatalf("the table %#x is wrong", table.Uint64())
			}
		}
	}
	if reducedCount < 100 {
		t.Errorf("only %d expressions had a cheaper formula", reducedCount)
	}
}

func TestTruthTableRejectsInputsThatShareLeaves(t *testing.T) {
	n := newLogicNetwork(t)
	a, b := n.values[1], n.values[2]
	and, or := n.addLogicOp(ir.And, a, b), n.addLogicOp(ir.Or, a, b)
	x := n.addLogicOp(ir.Xor, and, or)
	unused := a.Type.Zero()
	if actual := bitwise.TruthTable(x, a, b, unused).Uint64(); actual != 0b0110 {
		t.Errorf("the table over the parameters is %#b, expected 0b110", actual)
	}
	if actual := bitwise.TruthTable(x, and, or, unused).Uint64(); actual != bitwise.NoTable {
		t.Errorf("the table over two values that share parameters is %#b, expected NoTable", actual)
	}
}
