package mine

import (
	"fmt"
	"regexp"
	"slices"
	"testing"

	"github.com/rulegen/rulegen/gen"
)

// newTestSearch returns a search of three projects. Two add two constants, and all three shift twice.
func newTestSearch(t *testing.T) *search {
	t.Helper()
	formatAdds := func(name string, constant int) string {
		return formatFunction(name, "%a = add i32 %x, 1", fmt.Sprintf("%%r = add i32 %%a, %d", constant))
	}
	shifts := formatFunction("s", "%a = lshr i32 %x, %y", "%r = shl i32 %a, %y")
	writeFiles(t, map[string]string{
		"a--1.ll": formatAdds("f", 2) + formatAdds("g", 2) + formatAdds("h", 5) + shifts,
		"b--1.ll": formatAdds("f", 7) + shifts,
		"c--1.ll": shifts + formatFunction("t", "%a = xor i32 %x, %y", "%r = mul i32 %a, %y"),
	})
	m := newTestMiner(t)
	s, err := newSearch(m, readValidPaths(t, m, "."))
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// compileTestRule returns the rule with the source text declaration, which need not be correct, or nil if it is
// rejected. Its example is the first fragment with the ops opNames.
func compileTestRule(t *testing.T, s *search, declaration string, opNames ...string) *minedRule {
	t.Helper()
	program, err := gen.Load(gen.Text("test.rules", declaration))
	if err != nil {
		t.Fatal(err)
	}
	w, entry := s.workers[0], s.entriesByOps[formatOpMultiset(opNames)][0]
	r, err := s.newMinedRule(w, declaration, program.Rules[0], w.decodeEntry(entry), entry)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func TestRulesAreMergedRankedAndClassified(t *testing.T) {
	s := newTestSearch(t)
	s.rules = []*minedRule{
		compileTestRule(t, s, "shrinks rule mined_rule: add(add(x, 1), 2) => add(x, 3);", "add", "add"),
		compileTestRule(t, s, "shrinks rule mined_rule: add(add(x, #a), #b) => add(x, a + b);", "add", "add"),
		compileTestRule(t, s, "shrinks rule mined_rule: add(add(y, #c), #d) => add(y, c + d);", "add", "add"),
		compileTestRule(t, s, "fold mined_rule: shl(lshr(x, n), n) => x;", "shl", "lshr"),
	}
	result, err := s.formatResult()
	if err != nil {
		t.Fatal(err)
	}
	expected := []string{
		"// Fires in 3 projects, at 3 locations. The built-in library lacks this fold.",
		"fold mined_shl_lshr: shl(lshr(x, n), n) => x;",
		"// From a--1.ll:18",
		"// Fires in 2 projects, at 4 locations. The built-in library has this fold.",
		"shrinks rule mined_add_add: add(add(x, #a), #b) => add(x, a + b);",
		"// From a--1.ll:3",
	}
	actual := regexp.MustCompile(`(?m)^(// F|fold|shrinks).*`).FindAllString(result.Text, -1)
	if !slices.Equal(actual, expected) || result.RuleCount != 2 || result.NewRuleCount != 1 {
		t.Errorf(
			"the result has %d rules, of which %d are new:\n%s",
			result.RuleCount,
			result.NewRuleCount,
			result.Text,
		)
	}
	s.options.MinProjects = 3
	if rules := s.mergeRules(); len(rules) != 1 {
		t.Errorf("%d rules remain with MinProjects 3, expected 1", len(rules))
	}
}

func TestRuleThatMayCycleIsRejected(t *testing.T) {
	s := newTestSearch(t)
	for reason, declaration := range map[string]string{
		"it need not remove an op": "rule mined_rule: mul(xor(x, y), y) => udiv(x, y);",
		"it does not fire":         "fold mined_rule: mul(xor(x, y), 3) => x;",
	} {
		if compileTestRule(t, s, declaration, "mul", "xor") != nil {
			t.Errorf("%q is accepted, although %s", declaration, reason)
		}
	}
}

func TestResultThatInstCombineExpandsIsNoCandidate(t *testing.T) {
	writeFiles(t, map[string]string{
		"a.ll": formatFunction("f", "%a = icmp ne i32 %x, 0", "%r = zext i1 %a to i32") +
			formatFunction("g", "%a = add i32 %x, 1", "%r = add i32 %a, 2"),
	})
	m := newTestMiner(t)
	s, err := newSearch(m, readValidPaths(t, m, "."))
	if err != nil {
		t.Fatal(err)
	}
	s.synthesizeCandidates(t.Context(), "test")
	var actual []string
	for _, group := range s.groupsByShape {
		actual = append(actual, fmt.Sprint(group.candidates[0].opNames))
	}
	if expected := []string{"[add add]"}; !slices.Equal(actual, expected) {
		t.Errorf("the candidates have the ops %q, expected %q", actual, expected)
	}
}

func TestPathWithNewlineStaysInComment(t *testing.T) {
	s := newTestSearch(t)
	s.rules = []*minedRule{compileTestRule(t, s, "fold mined_rule: shl(lshr(x, n), n) => x;", "shl", "lshr")}
	s.rules[0].exampleLocation.path = "a\nfold injected: add(x, y) => x;\n//"
	result, err := s.formatResult()
	if err != nil {
		t.Fatal(err)
	}
	program, err := gen.Load(gen.Text("test.rules", result.Text))
	if err != nil || len(program.Rules) != 1 {
		t.Errorf("the result does not load as one rule: %v\n%s", err, result.Text)
	}
}
