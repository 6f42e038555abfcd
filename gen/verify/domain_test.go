package verify_test

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rulegen/rulegen/gen"
	"github.com/rulegen/rulegen/gen/interp"
	"github.com/rulegen/rulegen/gen/verify"
	"github.com/rulegen/rulegen/internal/formats"
	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/ir/text"
	"github.com/rulegen/rulegen/runtime"
	"github.com/rulegen/rulegen/runtime/coverage"
)

// checkAndApplyRule checks the only rule in rulesPath, and reports whether it then fires on the input of the same name.
func checkAndApplyRule(t *testing.T, rulesPath string) (verdict verify.Verdict, hasFired bool) {
	t.Helper()
	program := loadProgram(t, gen.File(rulesPath))
	verdict = verify.Check(t.Context(), program, program.Rules, verify.Options{NoCache: true})[0]
	if verdict.Wrong() {
		return verdict, false
	}
	library, err := interp.Library(interp.Table(program), program.Rules)
	if err != nil {
		t.Fatal(err)
	}
	inputPaths, _ := filepath.Glob(strings.TrimSuffix(rulesPath, "rules") + "[lm]*") // the pattern is well formed
	input, err := os.ReadFile(inputPaths[0])
	if err != nil {
		t.Fatal(err)
	}
	counter := coverage.NewCounter(runtime.Options{Verify: true}, library)
	counter.StartFile(inputPaths[0])
	newWorker := func() func(*ir.Func) {
		return func(f *ir.Func) {
			if _, err := counter.Run(f); err != nil {
				t.Error(err)
			}
		}
	}
	options := text.Options{Table: library.Table, Jobs: 1}
	err = formats.Of(inputPaths[0], input).Transform(new(bytes.Buffer), inputPaths[0], input, options, newWorker)
	if err != nil {
		t.Fatal(err)
	}
	return verdict, counter.FiredCount(verdict.Rule.Name) > 0
}

// checkRulesFire fails t unless each rule in directory fires on its input exactly if shouldFire. It hides Z3.
func checkRulesFire(t *testing.T, directory string, shouldFire bool) {
	t.Setenv("PATH", "")
	paths, _ := filepath.Glob(filepath.Join(directory, "*.rules")) // the pattern is well formed
	if len(paths) == 0 {
		t.Fatalf("%s has no rule files", directory)
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			verdict, hasFired := checkAndApplyRule(t, path)
			if hasFired != shouldFire || verdict.Status == verify.Unfinished {
				t.Errorf("fired: %t, verdict: %s, domain: %q", hasFired, verdict, verdict.DescribeChecked())
			}
		})
	}
}

func TestWrongRulesAreRefutedOrDecline(t *testing.T) {
	checkRulesFire(t, "testdata/verdicts/wrong", false)
}

func TestCorrectRulesFireAtUnusualTypes(t *testing.T) {
	checkRulesFire(t, "testdata/verdicts/right", true)
}
