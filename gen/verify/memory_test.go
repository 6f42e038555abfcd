package verify_test

import (
	"strings"
	"testing"

	"github.com/rulegen/rulegen/gen"
	"github.com/rulegen/rulegen/gen/verify"
)

func TestCorrectMemoryRulesPass(t *testing.T) {
	for _, verdict := range checkRules(t, gen.File("testdata/memory/right.rules"), verify.Options{SkipProof: true}) {
		if verdict.Wrong() {
			t.Error(verdict.Diagnostic())
		}
	}
}

func TestMemoryRuleIsProved(t *testing.T) {
	const rule = "rule weaken: load<T>[!volatile, !atomic](p, align) if align > 1 => load<T>(p, 1);"
	if verdict := checkRules(t, gen.Text("weaken.rules", rule), verify.Options{})[0]; verdict.Status != verify.Proved {
		t.Errorf("expected a proof, got %s", verdict)
	}
}

func TestWrongMemoryRulesAreExplained(t *testing.T) {
	for _, verdict := range checkRules(t, gen.File("testdata/memory/wrong.rules"), verify.Options{SkipProof: true}) {
		position := verdict.Rule.Decl.Pos
		expected := strings.TrimPrefix(strings.Split(position.File.Text, "\n")[position.Line()-2], "// ")
		if !verdict.Wrong() {
			t.Errorf("%s: %s", verdict.Rule.Name, verdict)
		} else if diagnostic := verdict.Diagnostic().Error(); !strings.Contains(diagnostic, expected) {
			t.Errorf("expected %q in\n%s", expected, diagnostic)
		}
	}
}
