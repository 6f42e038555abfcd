package verify_test

import (
	"strings"
	"testing"

	"github.com/rulegen/rulegen/gen"
	"github.com/rulegen/rulegen/gen/verify"
)

func TestSubtleErrorsAreRefutedAndRepairsAccepted(t *testing.T) {
	program, err := gen.Load(gen.File("testdata/traps.rules"))
	if err != nil {
		t.Fatal(err)
	}
	refuted := 0
	options := verify.Options{NoCache: true, SkipProof: true}
	for _, v := range verify.Check(t.Context(), program, program.Rules, options) {
		switch repair := strings.HasSuffix(v.Rule.Name, "_repaired"); {
		case repair && v.Status != verify.Tested:
			t.Errorf("%s is not accepted: %v\n%v", v.Rule.Name, v, v.Diagnostic())
		case !repair && (v.Status != verify.Refuted || !strings.Contains(v.Pair(), "@tgt")):
			t.Errorf("%s has no counterexample: %v", v.Rule.Name, v)
		case !repair:
			refuted++
		}
	}
	if refuted != 25 {
		t.Errorf("%d traps are refuted, expected 25", refuted)
	}
}
