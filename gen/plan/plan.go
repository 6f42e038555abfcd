// Package plan lowers typed rules to a form that every back end shares: a decision tree for each root op, and
// straight-line code for each case. The emitter prints a plan as Go, and the interpreter compiles it to closures.
package plan

import (
	"cmp"
	"slices"
	"sync"

	"github.com/rulegen/rulegen/gen/builtin"
	"github.com/rulegen/rulegen/gen/syntax"
	"github.com/rulegen/rulegen/gen/types"
	"github.com/rulegen/rulegen/ir"
)

// MaxVariants is the maximum number of variants in a [Matcher]. Further cases for the opcode go in another matcher.
const MaxVariants = 2048

// maxSwaps is the number of bits in [Variant.Swap].
const maxSwaps = 8

// Matcher holds cases that have one root opcode and one demand.
type Matcher struct {
	Def    *types.Def
	Code   ir.Opcode
	Demand types.Demand
	// Root is the variable from which the tests of Tree start.
	Root  *types.Var
	Tree  *Node
	Cases []*Case
	// Variants are in priority order.
	Variants []Variant
}

// Variant is a case with one order of its commutative operands.
type Variant struct {
	// Case is an index into [Matcher.Cases].
	Case int
	// Swap has one bit for each commutative op of the case, set if that op's operands are swapped.
	Swap uint8
}

// Case is the code that runs once the decision tree has matched the structure of a pattern.
type Case struct {
	Source *types.Case
	Traits Traits
	// Swap is the variable that holds [Variant.Swap], of which SwapCount bits are used.
	Swap      *types.Var
	SwapCount int
	// Body has no result if the case erases its root.
	Body
}

// Body is straight-line code: a sequence of steps, followed by the results.
type Body struct {
	// Root is the variable for the matched value.
	Root    *types.Var
	Steps   []Step
	Results []*types.Expr
}

// Step binds Var to Expr. If Var is nil, the step is a test, and the body fails unless Expr is true.
type Step struct {
	Var  *types.Var
	Expr *types.Expr
	Origin
}

// Origin identifies the part of a rule that a test implements. It is zero for the test of the checked domain.
type Origin struct {
	// Guard is nil for a test of the case's own pattern.
	Guard *types.Guard
	// Pattern is the pattern node that is tested, and Subject holds the value that the node is matched against, or the
	// op that has the attribute or operand list. Only [BuildStandaloneCase] sets them.
	Pattern *types.Pattern
	Subject *types.Var
}

// Build plans the matchers for rules. For each op, folds come before other rules; otherwise the order is kept.
//
// A case tests the domain that its source has when Build is called, so the rules must be checked first.
func Build(rules []*types.Rule) ([]*Matcher, error) {
	groups := groupCases(rules)
	matchers, errs := make([][]*Matcher, len(groups)), make([]syntax.Errors, len(groups))
	var workers sync.WaitGroup
	for i, group := range groups {
		workers.Go(func() { matchers[i], errs[i] = buildGroup(group) })
	}
	workers.Wait()
	return slices.Concat(matchers...), slices.Concat(errs...).Err()
}

// groupCases partitions the cases of rules by root opcode and demand, each group in priority order.
func groupCases(rules []*types.Rule) (groups [][]*types.Case) {
	var folds, others []*types.Case
	for _, r := range rules {
		if r.Fold {
			folds = append(folds, r.Cases...)
		} else {
			others = append(others, r.Cases...)
		}
	}
	compareGroups := func(a, b *types.Case) int {
		return cmp.Or(cmp.Compare(getRootOpcode(a), getRootOpcode(b)), cmp.Compare(a.Demand, b.Demand))
	}
	cases := slices.Concat(folds, others)
	slices.SortStableFunc(cases, compareGroups)
	for i, c := range cases {
		if i == 0 || compareGroups(c, cases[i-1]) != 0 {
			groups = append(groups, nil)
		}
		groups[len(groups)-1] = append(groups[len(groups)-1], c)
	}
	return groups
}

// buildGroup plans cases that have the same root opcode and demand.
func buildGroup(cases []*types.Case) (matchers []*Matcher, errs syntax.Errors) {
	var tree *treeBuilder
	for _, source := range cases {
		c := lowerCase(source, false)
		if c.SwapCount > maxSwaps {
			pos := source.Rule.Decl.Name.Pos
			errs = append(errs, syntax.Errorf(pos, "the pattern has more than %d commutative ops", maxSwaps))
			continue
		}
		if tree == nil || len(tree.Variants)+1<<c.SwapCount > MaxVariants {
			tree = newTreeBuilder(source)
			matchers = append(matchers, tree.Matcher)
		}
		tree.addCase(c)
	}
	for _, m := range matchers {
		m.Tree.buildTests()
	}
	return matchers, errs
}

// BuildStandaloneCase plans source without a decision tree, for diagnostics. The steps test the whole pattern, each
// has its [Origin], and every variable is bound as soon as its node has matched.
func BuildStandaloneCase(source *types.Case) *Matcher {
	c := lowerCase(source, true)
	m := newTreeBuilder(source).Matcher
	m.Cases = []*Case{c}
	for swap := range 1 << min(c.SwapCount, maxSwaps) {
		m.Tree.Variants = append(m.Tree.Variants, swap)
		m.Variants = append(m.Variants, Variant{Swap: uint8(swap)})
	}
	return m
}

func getRootOpcode(c *types.Case) ir.Opcode { return c.Pattern.Def.Code + ir.Opcode(c.Pattern.Result) }

func lowerCase(source *types.Case, standalone bool) *Case {
	c := &Case{
		Source: source,
		Traits: ComputeTraits(source),
		Swap:   &types.Var{Name: "swap", Kind: builtin.Nat},
		Body:   Body{Root: source.Pattern.Var},
	}
	b := &builder{}
	l := &lowering{builder: b, inTree: !standalone, recordsOrigins: standalone}
	l.getSwapBit = func(k int) *types.Expr { return b.newCall(builtin.SwapBit, b.newRef(c.Swap), b.newNat(k)) }
	if standalone {
		l.origin = Origin{Pattern: source.Pattern, Subject: c.Root}
	}
	l.lowerConstraints(source.Pattern, b.newRef(c.Root))
	l.inTree = false
	for _, g := range source.Guards {
		l.lowerGuard(g)
	}
	if source.Domain != nil {
		l.lowerDomainTest(source.DomainArguments)
	}
	c.Steps, c.SwapCount = l.steps, l.swapCount
	if source.Result != nil {
		c.Results = []*types.Expr{b.importExpr(source.Result)}
	}
	b.bindCommonSubexpressions(&c.Body)
	if !standalone {
		c.sinkBindings()
	}
	return c
}
