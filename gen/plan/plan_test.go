package plan_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/rulegen/rulegen/gen/builtin"
	"github.com/rulegen/rulegen/gen/internal/gentest"
	"github.com/rulegen/rulegen/gen/plan"
	"github.com/rulegen/rulegen/gen/types"
)

func buildMatchers(t *testing.T, program *types.Program) []*plan.Matcher {
	t.Helper()
	matchers, err := plan.Build(program.Rules)
	if err != nil {
		t.Fatal(err)
	}
	return matchers
}

func TestFoldsPrecedeRules(t *testing.T) {
	program := gentest.LoadSource(t, `rule a: sub(x, 1) => add(x, -1); fold b: sub(x, 0) => x;
		rule c: sub(x, 2) => add(x, -2); fold d: sub(x, x) => 0;`)
	var order string
	for _, c := range buildMatchers(t, program)[0].Cases {
		order += c.Source.Rule.Name
	}
	if order != "bdac" {
		t.Errorf("the order is %s, expected bdac", order)
	}
}

func TestOnlyDistinctOperandOrdersAreVariants(t *testing.T) {
	for rule, expected := range map[string]int{
		"fold f: add(x, 0) => x;":                  1, // constants are on the right
		"fold f: and(x, x) => x;":                  1, // symmetric
		"fold f: add(sub(x, y), y) => x;":          2,
		"fold f: and(or(x, _), x) => x;":           4,
		"fold f: and(x, y) if isConstant(y) => x;": 2, // the guard distinguishes the orders
	} {
		program := gentest.LoadSource(t, rule)
		gentest.RestrictToWidths(program, 1, 64)
		if actual := len(buildMatchers(t, program)[0].Variants); actual != expected {
			t.Errorf("%s has %d variants, expected %d", rule, actual, expected)
		}
	}
}

func TestDecisionTreeSharesTests(t *testing.T) {
	program := gentest.LoadSource(t, "fold a: sub(add(x, 1), 1) => x; fold b: sub(xor(x, -1), -1) => x;")
	tests := buildMatchers(t, program)[0].Tree.Tests
	if len(tests) != 1 || !tests[0].Subject.Calls(builtin.OpcodeOf) || len(tests[0].Branches) != 2 {
		t.Errorf("expected one test of an opcode with two branches, found %d tests", len(tests))
	}
}

func TestDomainIsTestedAfterGuardsAndBeforeNewOps(t *testing.T) {
	program := gentest.LoadSource(t, "grows rule f: mul(x, #c) if c == 3 => add(shl(x, 1), x);")
	gentest.RestrictToWidths(program, 1, 64)
	steps := buildMatchers(t, program)[0].Cases[0].Steps
	i := slices.IndexFunc(steps, func(s plan.Step) bool { return s.Expr.Form == types.InDomain })
	isTest := func(s plan.Step) bool { return s.Var == nil }
	createsOp := func(s plan.Step) bool { return s.Expr.Form == types.Make }
	if i < 0 || slices.ContainsFunc(steps[i+1:], isTest) || slices.IndexFunc(steps, createsOp) < i {
		t.Errorf("the domain test is step %d of %d", i, len(steps))
	}
}

func TestLargeGroupIsSplitIntoMatchers(t *testing.T) {
	var source strings.Builder
	for i := range plan.MaxVariants/4 + 1 {
		fmt.Fprintf(&source, "fold f%d: and(or(x, sub(%[1]d, _)), x) => x;\n", i)
	}
	matchers := buildMatchers(t, gentest.LoadSource(t, source.String()))
	if len(matchers) != 2 || len(matchers[0].Variants) != plan.MaxVariants || len(matchers[1].Variants) != 4 {
		t.Errorf("found %d matchers, the first with %d variants", len(matchers), len(matchers[0].Variants))
	}
}

func TestTraits(t *testing.T) {
	for rule, hasTraits := range map[string]func(plan.Traits) bool{
		"fold f: sub(x, 0) => x;": func(t plan.Traits) bool { return t.IsFold && t.ReducesOpCount && !t.CreatesOps },
		"rule f: add(x, x) => shl(x, 1);": func(t plan.Traits) bool {
			return t.CreatesOps && t.DialectSpecific && !t.ReducesOpCount
		},
		"fold f: fneg(fneg(x)) => x;": func(t plan.Traits) bool { return t.UsesFloats && !t.DialectSpecific },
		"fold f: phi(each(x)) => x;":  func(t plan.Traits) bool { return t.MatchesThroughPhi && t.NeedsDominanceCheck },
	} {
		if traits := buildMatchers(t, gentest.LoadSource(t, rule))[0].Cases[0].Traits; !hasTraits(traits) {
			t.Errorf("%s has the traits %+v", rule, traits)
		}
	}
}

func TestTooManyCommutativeOpsAreRefused(t *testing.T) {
	program := gentest.LoadSource(t, "rule r: "+strings.Repeat("add(_, ", 9)+"x"+strings.Repeat(")", 9)+" => x;")
	if _, err := plan.Build(program.Rules); err == nil || !strings.Contains(err.Error(), "more than 8 commutative") {
		t.Errorf("unexpected error: %v", err)
	}
}
