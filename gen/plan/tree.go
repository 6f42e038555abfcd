package plan

import (
	"fmt"
	"slices"

	"github.com/rulegen/rulegen/gen/builtin"
	"github.com/rulegen/rulegen/gen/types"
)

// Node is a node of a decision tree. The tree only collects the variants whose structure matches, and those are then
// tried in priority order. So it may order its tests freely, and runs each once for all the variants that need it.
type Node struct {
	// Variants holds the indices of the variants that match when this node is reached.
	Variants []int
	// Tests all run, whatever their outcomes.
	Tests []*Test

	pending []pendingVariant
}

// Test branches on Subject, which is a nat or a condition. A condition has one branch, with the value 1.
type Test struct {
	Subject  *types.Expr
	Branches []Branch
}

// Branch is the subtree of a [Test] for one value of its subject.
type Branch struct {
	Value int
	*Node
}

// treeTest is the value that one variant requires of a subject.
type treeTest struct {
	subject  *types.Expr
	expected int
}

// pendingVariant is a variant, with the tests that are not yet in the tree.
type pendingVariant struct {
	index int
	tests []treeTest
}

type treeBuilder struct {
	*Matcher
	builder
}

func newTreeBuilder(c *types.Case) *treeBuilder {
	root := &types.Var{Name: "root", Kind: builtin.Value}
	m := &Matcher{Def: c.Pattern.Def, Code: getRootOpcode(c), Demand: c.Demand, Root: root, Tree: &Node{}}
	return &treeBuilder{Matcher: m}
}

// addCase adds a variant of c for each operand order that can fire where the earlier orders do not.
func (t *treeBuilder) addCase(c *Case) {
	testedVars := listTestedVars(c)
	seen := map[string]bool{}
	for swap := range 1 << c.SwapCount {
		l := &lowering{builder: &t.builder, inTree: true}
		l.getSwapBit = func(k int) *types.Expr { return t.newNat(swap >> k & 1) }
		l.substitutions = map[*types.Var]*types.Expr{c.Root: t.newRef(t.Root)}
		l.lowerConstraints(c.Source.Pattern, t.newRef(t.Root))
		keyParts := []string{fmt.Sprint(swap >> l.swapCount)} // the operand orders within `is` patterns
		for i := range l.treeTests {
			test := &l.treeTests[i]
			if e := test.subject; e.Calls(builtin.ValueEq) && t.pool.Before(e.Args[1], e.Args[0]) {
				test.subject = t.newEquality(e.Args[1], e.Args[0])
			}
			keyParts = append(keyParts, fmt.Sprintf("%p=%d", test.subject, test.expected))
		}
		for _, v := range testedVars {
			keyParts = append(keyParts, fmt.Sprintf("%p:%p", v, l.substitutions[v]))
		}
		slices.Sort(keyParts)
		if key := fmt.Sprint(keyParts); !seen[key] {
			seen[key] = true
			t.Tree.pending = append(t.Tree.pending, pendingVariant{len(t.Variants), l.treeTests})
			t.Variants = append(t.Variants, Variant{Case: len(t.Cases), Swap: uint8(swap)})
		}
	}
	t.Cases = append(t.Cases, c)
}

// listTestedVars returns the pattern variables that decide whether c fires once its structure has matched. It ignores
// the domain test, whose outcome an operand order seldom changes.
func listTestedVars(c *Case) (vars []*types.Var) {
	inPattern := map[*types.Var]bool{}
	c.Source.Pattern.Walk(func(p *types.Pattern) { inPattern[p.Var] = true })
	unvisitedBindings := map[*types.Var]*types.Expr{}
	var visit func(e *types.Expr)
	visit = func(e *types.Expr) {
		switch {
		case e.Form != types.Ref:
		case inPattern[e.Var]:
			vars = append(vars, e.Var)
		case unvisitedBindings[e.Var] != nil:
			value := unvisitedBindings[e.Var]
			delete(unvisitedBindings, e.Var)
			value.Walk(visit)
		}
	}
	for _, s := range c.Steps {
		unvisitedBindings[s.Var] = s.Expr
		if s.Var == nil && s.Expr.Form != types.InDomain || s.Expr.Form == types.Try {
			s.Expr.Walk(visit)
		}
	}
	if c.Traits.Shrinks || c.Traits.NeedsDominanceCheck || c.Source.Created > 0 && c.Traits.IsFold {
		c.Source.Result.Walk(visit)
	}
	return vars
}

// canRunTest reports whether test i reads only ops whose opcodes and operand counts have already been tested.
func (p pendingVariant) canRunTest(i int) bool {
	var readsUntestedOp func(e *types.Expr) bool
	readsUntestedOp = func(e *types.Expr) bool {
		readsOp := e.Calls(builtin.Operand) || e.Calls(builtin.FlagsOf) || e.Calls(builtin.PredCode) ||
			e.Calls(builtin.OperandCount)
		isPrerequisite := func(t treeTest) bool {
			subject := t.subject
			if subject.Calls(builtin.NatLT) {
				subject = subject.Args[1]
			}
			boundsIndex := subject.Calls(builtin.OperandCount) && e.Calls(builtin.Operand)
			return (subject.Calls(builtin.OpcodeOf) || boundsIndex) && subject.Args[0] == e.Args[0]
		}
		return readsOp && slices.ContainsFunc(p.tests, isPrerequisite) || slices.ContainsFunc(e.Args, readsUntestedOp)
	}
	return !readsUntestedOp(p.tests[i].subject)
}

// buildTests turns the pending variants of n into subtrees, starting with the test that the most variants need.
func (n *Node) buildTests() {
	var remaining []pendingVariant
	for _, p := range n.pending {
		if len(p.tests) == 0 {
			n.Variants = append(n.Variants, p.index)
		} else {
			remaining = append(remaining, p)
		}
	}
	n.pending = nil
	for len(remaining) > 0 {
		t := &Test{Subject: findMostCommonSubject(remaining)}
		remaining = slices.DeleteFunc(remaining, t.tryAddVariant)
		slices.SortFunc(t.Branches, func(a, b Branch) int { return a.Value - b.Value })
		for _, b := range t.Branches {
			b.buildTests()
		}
		n.Tests = append(n.Tests, t)
	}
}

func findMostCommonSubject(variants []pendingVariant) (best *types.Expr) {
	counts := map[*types.Expr]int{}
	for _, p := range variants {
		for i, t := range p.tests {
			if !p.canRunTest(i) {
				continue
			}
			counts[t.subject]++
			if counts[t.subject] > counts[best] {
				best = t.subject
			}
		}
	}
	return best
}

// tryAddVariant adds p to the branch that it requires. It reports false if p does not need t, or cannot run it yet.
func (t *Test) tryAddVariant(p pendingVariant) bool {
	i := slices.IndexFunc(p.tests, func(test treeTest) bool { return test.subject == t.Subject })
	if i < 0 || !p.canRunTest(i) {
		return false
	}
	expected := p.tests[i].expected
	branch := slices.IndexFunc(t.Branches, func(b Branch) bool { return b.Value == expected })
	if branch < 0 {
		branch = len(t.Branches)
		t.Branches = append(t.Branches, Branch{expected, &Node{}})
	}
	p.tests = slices.Delete(p.tests, i, i+1)
	t.Branches[branch].pending = append(t.Branches[branch].pending, p)
	return true
}
