package verify_test

import (
	"testing"

	"github.com/rulegen/rulegen/gen"
	"github.com/rulegen/rulegen/gen/verify"
)

func TestEachFastMathFlagPermitsOnlyItsOwnRewrites(t *testing.T) {
	for path, expected := range map[string]verify.Status{
		"testdata/fast_math_wrong.rules": verify.Refuted,
		"testdata/reals.rules":           verify.OverReals,
	} {
		program, err := gen.Load(gen.File(path))
		if err != nil {
			t.Fatal(err)
		}
		for _, verdict := range verify.Check(t.Context(), program, program.Rules, verify.Options{NoCache: true}) {
			if verdict.Status != expected {
				t.Errorf("%s is %s, expected %s", verdict.Rule.Name, verdict, expected)
			}
		}
	}
}

func TestContractionsAndReciprocalsAreCheckedExactly(t *testing.T) {
	program, err := gen.Load(gen.File("testdata/fast_math_exact.rules"))
	if err != nil {
		t.Fatal(err)
	}
	for _, verdict := range verify.Check(t.Context(), program, program.Rules, verify.Options{NoCache: true}) {
		if verdict.Status != verify.Tested && verdict.Status != verify.Proved {
			t.Errorf("%s is %s", verdict.Rule.Name, verdict)
		}
	}
}
