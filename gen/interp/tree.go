package interp

import (
	"github.com/rulegen/rulegen/gen/builtin"
	"github.com/rulegen/rulegen/gen/internal/gofunc"
	"github.com/rulegen/rulegen/gen/plan"
	"github.com/rulegen/rulegen/gen/types"
	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/runtime/match"
)

// node is a compiled [plan.Node]. A decision tree has no variables, so it runs without a frame.
type node struct {
	variants []int
	tests    []test
}

type test struct {
	evaluate func(root *ir.Value) int
	// branches is indexed by the result of evaluate.
	branches []*node
}

func (n *node) findCandidates(root *ir.Value, found *match.Candidates) {
	for _, v := range n.variants {
		found.Add(v)
	}
	for i := range n.tests {
		t := &n.tests[i]
		if v := t.evaluate(root); v < len(t.branches) && t.branches[v] != nil {
			t.branches[v].findCandidates(root, found)
		}
	}
}

func compileTree(n *plan.Node) *node {
	compiled := &node{variants: n.Variants}
	for _, t := range n.Tests {
		branches := make([]*node, t.Branches[len(t.Branches)-1].Value+1)
		for _, b := range t.Branches {
			branches[b.Value] = compileTree(b.Node)
		}
		compiled.tests = append(compiled.tests, test{compileSubject(t.Subject), branches})
	}
	return compiled
}

// operandPath locates a value by the operand indices that lead to it from the root.
type operandPath struct {
	indices []int
	// readsNumbers means that the path ends with a call of [builtin.Numbers].
	readsNumbers bool
}

// findOperandPath returns the path to the first value that e reads.
func findOperandPath(e *types.Expr) (p operandPath) {
	if e.Form != types.Ref {
		p = findOperandPath(e.Args[0])
	}
	if e.Calls(builtin.Operand) {
		p.indices = append(p.indices, e.Args[1].Int)
	}
	p.readsNumbers = p.readsNumbers || e.Calls(builtin.Numbers)
	return p
}

func (p *operandPath) getValue(root *ir.Value) *ir.Value {
	v := root
	for _, i := range p.indices {
		v = v.Op.Args[i]
	}
	if p.readsNumbers {
		return v.PoisonFreeNumbers()
	}
	return v
}

func boolToInt(b bool) int {
	if b {
		return 1
	}
	return 0
}

// compileSubject compiles the subject of a [plan.Test] to a function of the root.
func compileSubject(e *types.Expr) func(root *ir.Value) int {
	if e.Calls(builtin.NatLT) {
		index := e.Args[0].Int
		count := compileSubject(e.Args[1])
		return func(root *ir.Value) int { return boolToInt(index < count(root)) }
	}
	p := findOperandPath(e)
	switch e.Func.ID {
	case builtin.OperandCount:
		return func(root *ir.Value) int { return len(p.getValue(root).Op.Args) }
	case builtin.OpcodeOf:
		return func(root *ir.Value) int { return int(p.getValue(root).Code) }
	case builtin.PredCode:
		return func(root *ir.Value) int { return int(p.getValue(root).Op.Pred) }
	case builtin.IsNonNil:
		return func(root *ir.Value) int { return boolToInt(p.getValue(root) != nil) }
	case builtin.ValueEq:
		other := findOperandPath(e.Args[1])
		return func(root *ir.Value) int { return boolToInt(p.getValue(root) == other.getValue(root)) }
	case builtin.IsLiteral:
		n := e.Args[1].Int
		return func(root *ir.Value) int { return boolToInt(p.getValue(root).Is(n)) }
	case builtin.HasFlags:
		required := ir.Flags(e.Args[1].Int)
		return func(root *ir.Value) int { return boolToInt(p.getValue(root).Op.Flags.Has(required)) }
	case builtin.FlagsEq:
		forbidden := ir.Flags(e.Args[0].Args[1].Int)
		return func(root *ir.Value) int { return boolToInt(p.getValue(root).Op.Flags&forbidden == 0) }
	}
	predicate := gofunc.Lookup(e.Func.ID).Value.Interface().(func(*ir.Value) bool)
	return func(root *ir.Value) int { return boolToInt(predicate(p.getValue(root))) }
}
