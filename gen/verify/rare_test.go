package verify_test

import (
	"testing"

	"github.com/rulegen/rulegen/gen"
	"github.com/rulegen/rulegen/gen/verify"
)

func TestRulesThatFailOnlyAtRareValuesAreRefuted(t *testing.T) {
	program, err := gen.Load(gen.File("testdata/rare_values.rules"))
	if err != nil {
		t.Fatal(err)
	}
	for _, verdict := range verify.Check(t.Context(), program, program.Rules, verify.Options{NoCache: true}) {
		if verdict.Status != verify.Refuted {
			t.Errorf("%s is %s, expected a counterexample", verdict.Rule.Name, verdict)
		}
	}
}

func TestAnUndecidedEqualityOfAResidueIsNotAdmitted(t *testing.T) {
	const text = "fold f: icmp(eq, urem(mul[nuw](x: i64, x), 1000000007), 643499475) => false;"
	program, err := gen.Load(gen.Text("a.rules", text))
	if err != nil {
		t.Fatal(err)
	}
	verdict := verify.Check(t.Context(), program, program.Rules, verify.Options{NoCache: true})[0]
	if !verdict.Wrong() {
		t.Errorf("the rule is %s, expected an error", verdict)
	}
}
