package flow_test

import (
	"testing"

	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/runtime/analysis/flow"
	"github.com/rulegen/rulegen/runtime/analysis/internal/irtest"
)

func TestPhiQueriesInLoop(t *testing.T) {
	b := irtest.NewBuilder(t)
	i8 := b.Int(8)
	x, y := b.AddParam(i8), b.AddParam(i8)
	loop := b.AddBlock()
	predecessors := []*ir.Block{b.Block, loop}
	b.AddVoidOp(ir.Jump, &loop.Label)
	b.Block = loop
	first, second := b.AddPhi(predecessors, x, x), b.AddPhi(predecessors, x, x)
	mixed, duplicate := b.AddPhi(predecessors, x, y), b.AddPhi(predecessors, x, y)
	loopCarried := b.AddPhi(predecessors, i8.Poison(), x)
	counter := b.AddPhi(predecessors, y, x)
	withUndef := b.AddPhi(predecessors, i8.Undef(), x)
	first.Op.SetArg(1, second)
	second.Op.SetArg(1, first)
	loopCarried.Op.SetArg(1, b.AddOp(ir.Add, i8, ir.Attrs{}, x, y))
	counter.Op.SetArg(1, b.AddOp(ir.Add, i8, ir.Attrs{}, counter, y))
	b.AddVoidOp(ir.Call, second)
	b.AddVoidOp(ir.Jump, &loop.Label)
	b.Reset(b.Func)
	irtest.AssertAll(t, map[string]bool{
		"phi cycle with one input": b.Flow.UniqueIncomingValue(first, false) == x,
		"two inputs":               b.Flow.UniqueIncomingValue(mixed, true) == nil,
		"loop-carried input":       b.Flow.UniqueIncomingValue(loopCarried, true) == nil,
		"undef is an input":        b.Flow.UniqueIncomingValue(withUndef, false) == nil,
		"undef is ignored":         b.Flow.UniqueIncomingValue(withUndef, true) == x,
		"identical phi":            flow.IdenticalPhi(duplicate) == mixed && flow.IdenticalPhi(counter) == nil,
		"dead cycle":               flow.IsDeadPhiCycle(counter) && !flow.IsDeadPhiCycle(first),
	})
}

func TestPhiBranchCondition(t *testing.T) {
	b := irtest.NewBuilder(t)
	i1 := b.Int(1)
	condition := b.AddParam(i1)
	then, merge := b.AddBlock(), b.AddBlock()
	predecessors := []*ir.Block{b.Block, then}
	b.AddVoidOp(ir.Branch, condition, &then.Label, &merge.Label)
	b.Block = then
	b.AddVoidOp(ir.Jump, &merge.Label)
	b.Block = merge
	b.Reset(b.Func)
	isCondition := func(ifFalse, ifTrue int, isInverted bool) bool {
		phi := b.AddPhi(predecessors, i1.Int(ifFalse), i1.Int(ifTrue))
		return b.Flow.PhiBranchCondition(phi, isInverted) == condition
	}
	irtest.AssertAll(t, map[string]bool{
		"equals the condition":  isCondition(0, 1, false) && !isCondition(0, 1, true),
		"equals its complement": isCondition(1, 0, true) && !isCondition(1, 0, false),
		"is constant":           !isCondition(1, 1, false) && !isCondition(0, 0, false),
	})
}

func TestKnownSwitchSuccessor(t *testing.T) {
	b := irtest.NewBuilder(t)
	i8 := b.Int(8)
	x := b.AddParam(i8)
	defaultLabel, caseLabel := &b.AddBlock().Label, &b.AddBlock().Label
	findSuccessor := func(condition, label *ir.Value) *ir.Value {
		return flow.KnownSwitchSuccessor(b.AddVoidOp(ir.Switch, condition, defaultLabel, i8.Int(1), label))
	}
	irtest.AssertAll(t, map[string]bool{
		"matching case":      findSuccessor(i8.Int(1), caseLabel) == caseLabel,
		"no matching case":   findSuccessor(i8.Int(2), caseLabel) == defaultLabel,
		"variable condition": findSuccessor(x, caseLabel) == nil,
		"equal labels":       findSuccessor(x, defaultLabel) == defaultLabel,
	})
}

func TestIsFollowedByUnreachable(t *testing.T) {
	b := irtest.NewBuilder(t)
	x, pointer := b.AddParam(b.Int(8)), b.AddParam(b.Pointer(0))
	beforeCall := b.AddVoidOp(ir.Store, x, pointer)
	b.AddVoidOp(ir.Call)
	afterCall := b.AddVoidOp(ir.Store, x, pointer)
	b.AddVoidOp(ir.Unreachable)
	irtest.AssertAll(t, map[string]bool{
		"directly before unreachable": b.Flow.IsFollowedByUnreachable(afterCall),
		"the call may not return":     !b.Flow.IsFollowedByUnreachable(beforeCall),
	})
}
