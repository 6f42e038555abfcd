package testgen_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/rulegen/rulegen/gen/internal/gentest"
	"github.com/rulegen/rulegen/gen/testgen"
	"github.com/rulegen/rulegen/gen/types"
)

func generatePlan(t *testing.T, program *types.Program) *testgen.Plan {
	t.Helper()
	plan, err := testgen.Generate(t.Context(), program, program.Rules)
	if err != nil {
		t.Fatal(err)
	}
	return plan
}

// listFailures applies rule to the tests of the first suite of plan, and returns "name: error" for each that fails.
func listFailures(t *testing.T, plan *testgen.Plan, rule *types.Rule) (failures []string) {
	t.Helper()
	runner, err := plan.NewRunner(rule)
	if err != nil {
		t.Fatal(err)
	}
	for _, test := range plan.Suites[0].Tests {
		if err := runner.Check(test); err != nil {
			failures = append(failures, test.Name+": "+err.Error())
		}
	}
	return failures
}

func TestSuiteContainsExpectedInputs(t *testing.T) {
	for source, expectedLines := range map[string]map[string]string{
		"rule f: add(inner @ add[nsw](x, #a), #b) if a == -b + 1 => add[nuw if inner.nuw && root.nuw](x, 1);": {
			"f":                          "add nsw i8 %x",
			"f_negative_guard1":          "add nsw i8 %x",
			"f_negative_add_without_nsw": "%inner = add i8 %x",
			"f_multi_use_inner":          "call void @use_i8(i8 %inner)",
			"f_flags_r":                  "%r = add nuw nsw i8",
			"f_splat":                    "splat (i8",
			"f_splat_poison":             "i8 poison>",
			"f_non_splat":                "%x, <i8",
		},
		"rule f: and(once(or(not(x), y)), x) => and(x, y);": {
			"f_commuted1":             "%x = call i8 @opaque_i8(i8 %x_arg)",
			"f_negative_multi_use_or": "call void @use_i8(i8 %or)",
			"f_negative_constant":     "xor i8 %x, 1",
			"f_negative_different_x":  "%other",
		},
		"fold f: umax(x, y) if compares(ugt, x, y) => x;":  {"f": "call void @llvm.assume(i1 %fact)"},
		"fold f: freeze(x) if wellDefined(x) => x;":        {"f": "(i8 noundef %x)"},
		"fold f: ctpop(y) if powerOfTwo(y) => 1;":          {"f": "%y = shl nuw i8 1, %y_arg"},
		"fold f: fadd(x, 0.0) if never(x, negZero) => x;":  {"f": "nofpclass(nzero)"},
		"fold f: or(x, #c) if c & demandedBits == 0 => x;": {"f": "%demanded = and i8 %r"},

		"rule f: phi(each(z[] @ zext(x[]))) if all(oneUse(z)) => zext(phi(x));": {"f": "%r = phi i16"},

		"rule f: br(not(c), t, e) => br(c, e, t);":    {"f": "br i1 %xor, label %t, label %e"},
		"fold f: icmp(ult, x, x) => false;":           {"f_negative_predicate": "icmp eq"},
		"fold f: add(xor(x, signMin), signMin) => x;": {"f": "-128", "f_negative_guard2": "-128"},
	} {
		program := gentest.LoadSource(t, source)
		plan := generatePlan(t, program)
		inputs := map[string]string{}
		for _, test := range plan.Suites[0].Tests {
			inputs[test.Name], _ = test.FormatInput()
		}
		for name, expected := range expectedLines {
			if !strings.Contains(inputs[name], expected) {
				t.Errorf("%s\ntest %s lacks %q:\n%s", source, name, expected, inputs[name])
			}
		}
		if failures := listFailures(t, plan, program.Rules[0]); failures != nil {
			t.Errorf("%s\n%q", source, failures)
		}
	}
}

func TestNegativeTestBreaksOnlyItsGuard(t *testing.T) {
	guards := []string{"nonNegative(x)", "isPowerOf2(c)", "c >s 2", "width(x) < 32"}
	formatRule := func(guards []string) string {
		return "rule f: srem(x, #c) if " + strings.Join(guards, " && ") + " => and(x, c - 1);"
	}
	plan := generatePlan(t, gentest.LoadSource(t, formatRule(guards)))
	for i := range guards {
		mutant := gentest.LoadSource(t, formatRule(slices.Delete(slices.Clone(guards), i, i+1)))
		failures := slices.DeleteFunc(listFailures(t, plan, mutant.Rules[0]), func(failure string) bool {
			return !strings.Contains(failure, "_guard")
		})
		expected := "f_negative_guard" + string(rune('1'+i)) + ": the rule fires, and must not"
		if !slices.Equal(failures, []string{expected}) {
			t.Errorf("without %s: got %q, expected %q", guards[i], failures, expected)
		}
	}
}

func TestCheckReportsFaultyRules(t *testing.T) {
	for source, expected := range map[string]string{
		`trusted "wrong" fold f: add(x, #c) => x;`:                      "f: for the arguments",
		`trusted "wrong" rule f: sub(x, #c) => add[root.flags](x, -c);`: "f_flags: for the arguments",
		"rule f: sub(x, y) => sub(y, x);":                               "f: ",
	} {
		program := gentest.LoadSource(t, source)
		failures := listFailures(t, generatePlan(t, program), program.Rules[0])
		if len(failures) == 0 || !strings.HasPrefix(failures[0], expected) {
			t.Errorf("%s\ngot %q, expected %q first", source, failures, expected)
		}
	}
}

func TestInputsAreInsideTheCheckedDomain(t *testing.T) {
	program := gentest.LoadSource(t, "fold f: sub(x, x) => 0;")
	gentest.RestrictToWidths(program, 20, 40)
	definition, _ := generatePlan(t, program).Suites[0].Tests[0].FormatInput()
	if !strings.Contains(definition, "sub i32") {
		t.Errorf("expected the type i32:\n%s", definition)
	}
}

func TestRedundantAndUnsatisfiableGuardsAreReported(t *testing.T) {
	plan := generatePlan(t, gentest.LoadSource(t, `
		fold redundant: and(x, #c) if c == -1 && c != 0 => x;
		fold unsatisfiable: and(x, #c) if c != c => x;`))
	if actual := plan.Suites[0].UntestedGuards; !slices.Equal(actual, []string{"c != 0"}) {
		t.Errorf("UntestedGuards = %q", actual)
	}
	suite := plan.Suites[1]
	if !errors.Is(suite.Err, testgen.ErrNoInput) || len(suite.Tests) != 1 || suite.Tests[0].Fires {
		t.Errorf("got %d tests and the error %v, expected one negative test", len(suite.Tests), suite.Err)
	}
}
