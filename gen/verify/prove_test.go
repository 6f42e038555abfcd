//go:build llvm

package verify_test

import (
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/rulegen/rulegen/gen"
	"github.com/rulegen/rulegen/gen/verify"
)

func proveRules(t *testing.T, source gen.Source) []verify.Verdict {
	program := loadProgram(t, source)
	return verify.Prove(t.Context(), program, program.Rules, verify.Options{NoCache: true})
}

func TestCorrectRulesAreProved(t *testing.T) {
	verdicts := proveRules(t, gen.File("testdata/right.rules"))
	// The solver takes minutes over the multiplications in this one.
	expectStatus(
		t,
		slices.DeleteFunc(
			verdicts,
			func(v verify.Verdict) bool { return v.Rule.Name == "extract_of_geps" && !v.Wrong() },
		),
		verify.Proved,
	)
	if first := verdicts[0]; !first.IsProvedAtEveryWidth() {
		t.Errorf("%s is %s", first.Rule.Name, first)
	}
}

// No test guesses the one number on which this rule fails.
func TestProofFindsWhatTestsMiss(t *testing.T) {
	source := gen.Text("a.rules", "fold f: icmp(eq, mul(t @ xor(x: i16, lshr(x, 7)), or(t, 1)), 12345) => false;")
	if v := proveRules(t, source)[0]; v.Status != verify.Refuted ||
		!strings.Contains(v.Why, "where the pattern gives true") {
		t.Errorf("it is %s", v)
	}
}

func expectValidIR(t *testing.T, name, module string) {
	t.Helper()
	opt := exec.CommandContext(t.Context(), "opt-22", "-passes=verify", "-disable-output")
	opt.Stdin = strings.NewReader(module)
	if out, err := opt.CombinedOutput(); err != nil {
		t.Errorf("%s: %v\n%s\n%s", name, err, out, module)
	}
}

func TestPairsAreValidIR(t *testing.T) {
	for _, v := range checkRules(t, gen.File("testdata/wrong.rules"), verify.Options{}) {
		if v.Status == verify.Refuted {
			if !strings.Contains(v.Pair(), "@src(") || !strings.Contains(v.Pair(), "@tgt(") {
				t.Errorf("%s has the pair %q", v.Rule.Name, v.Pair())
			}
			expectValidIR(t, v.Rule.Name, v.Pair())
		}
	}
}

func TestWitnessesAreValidIR(t *testing.T) {
	program := loadProgram(t, gen.File("testdata/right.rules"))
	for _, rule := range program.Rules {
		modules := verify.Witnesses(program, rule, 1)
		if len(modules) != 1 {
			t.Errorf("%s has %d witnesses", rule.Name, len(modules))
		}
		for _, module := range modules {
			expectValidIR(t, rule.Name, module)
		}
	}
}
