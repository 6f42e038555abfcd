package rules_test

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/rulegen/rulegen/gen/example"
	"github.com/rulegen/rulegen/gen/report"
	"github.com/rulegen/rulegen/gen/syntax"
	"github.com/rulegen/rulegen/gen/types"
	"github.com/rulegen/rulegen/gen/verify"
	"github.com/rulegen/rulegen/internal/formats"
	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/ir/text"
	"github.com/rulegen/rulegen/runtime"
	"github.com/rulegen/rulegen/runtime/coverage"
)

var profilePath = flag.String("profile", "", "write the coverage profile of the library's tests to this file")

// testCase is an input, and its output from the library as loaded from source.
type testCase struct {
	name, input, output string
	foldsOnly           bool
}

// libraryRun is a run of the whole library over inputs that are intended to fire every rule.
type libraryRun struct {
	program *types.Program
	library *runtime.Library
	// allRules and foldsOnly count the runs without and with [runtime.Options.FoldsOnly].
	allRules, foldsOnly *coverage.Counter
	cases               []testCase
	// errs are rewrite cycles, invalid results, and parse errors in inputs from examples or testdata.
	errs []error
}

// rewriteCase applies rewriteFunc to each function of c.input. parseErr is an error in the input, and rewriteErr an
// error in the rules.
func rewriteCase(
	c testCase, table *ir.Table, rewriteFunc func(*ir.Func) (bool, error),
) (output string, parseErr, rewriteErr error) {
	recordError := func(err error) { rewriteErr = errors.Join(rewriteErr, err) }
	newWorker := func() func(*ir.Func) {
		return func(f *ir.Func) {
			_, err := rewriteFunc(f)
			recordError(err)
		}
	}
	var buffer bytes.Buffer
	options := text.Options{Table: table, Jobs: 1, Verify: true, Tidy: true, Warn: recordError}
	parseErr = formats.Of(c.name, []byte(c.input)).Transform(&buffer, c.name, []byte(c.input), options, newWorker)
	return buffer.String(), parseErr, rewriteErr
}

// checkOutputContains rewrites input with library, and fails t unless the output contains expected.
func checkOutputContains(t *testing.T, library *runtime.Library, name, input, expected string) {
	t.Helper()
	rewriter := runtime.NewRewriter(runtime.Options{Verify: true}, library)
	output, parseErr, rewriteErr := rewriteCase(testCase{name: name, input: input}, library.Table, rewriter.Run)
	if err := errors.Join(parseErr, rewriteErr); err != nil || !strings.Contains(output, expected) {
		t.Errorf("%s: expected %q in\n%s\nerror: %v", name, expected, output, err)
	}
}

// addCase rewrites input and records the result. It returns an error only if input cannot be parsed.
func (r *libraryRun) addCase(name, input string, foldsOnly bool) error {
	counter := r.allRules
	if foldsOnly {
		counter = r.foldsOnly
	}
	counter.StartFile(name)
	c := testCase{name: name, input: input, foldsOnly: foldsOnly}
	output, parseErr, rewriteErr := rewriteCase(c, r.library.Table, counter.Run)
	if parseErr != nil {
		counter.DiscardFile()
		return parseErr
	}
	c.output = output
	r.cases = append(r.cases, c)
	if rewriteErr != nil {
		r.errs = append(r.errs, fmt.Errorf("%s: %w\n%.2000s", name, rewriteErr, input))
	}
	return nil
}

// addValidInput adds input with and without FoldsOnly, and records a parse error as a failure.
func (r *libraryRun) addValidInput(name, input string) {
	if err := errors.Join(r.addCase(name, input, false), r.addCase(name, input, true)); err != nil {
		r.errs = append(r.errs, err)
	}
}

// addGeneratedInputs adds sampleCount generated inputs for each rule that has not fired, and then their variants.
// A generated input may be invalid, so parse errors are ignored.
func (r *libraryRun) addGeneratedInputs(t *testing.T, sampleCount int) {
	rules := slices.DeleteFunc(slices.Clone(r.program.Rules), r.hasFired)
	for i, samples := range verify.Samples(t.Context(), r.program, rules, sampleCount, verify.Options{}) {
		rule := rules[i]
		for _, sample := range samples {
			_ = r.addCase(rule.Name+".ll", sample, false)
		}
		for input := range generateVariants(samples) {
			if r.hasFired(rule) {
				break
			}
			// Some folds fire only under -passes=instsimplify, where no rule rewrites their operands first.
			parseErr := r.addCase(rule.Name+".ll", input, false)
			if parseErr == nil && rule.Fold && !r.hasFired(rule) {
				_ = r.addCase(rule.Name+".ll", input, true)
			}
		}
	}
}

func (r *libraryRun) hasFired(rule *types.Rule) bool {
	return r.allRules.FiredCount(rule.Name)+r.foldsOnly.FiredCount(rule.Name) > 0
}

var (
	sharedRun     *libraryRun
	sharedRunOnce sync.Once
)

// getLibraryRun returns the run that all tests share, and computes it on the first call.
func getLibraryRun(t *testing.T) *libraryRun {
	sharedRunOnce.Do(func() { sharedRun = runLibrary(t) })
	if sharedRun == nil {
		t.Fatal("the library did not load")
	}
	return sharedRun
}

func runLibrary(t *testing.T) *libraryRun {
	program, library := loadLibrary(t)
	run := &libraryRun{
		program:   program,
		library:   library,
		allRules:  coverage.NewCounter(runtime.Options{Verify: true}, library),
		foldsOnly: coverage.NewCounter(runtime.Options{FoldsOnly: true, Verify: true}, library),
	}
	run.addGeneratedInputs(t, 2)
	for _, x := range program.Examples {
		run.addValidInput("the example at "+x.Decl.Pos.String(), example.Dedent(x.Input))
	}
	llvmPaths, _ := filepath.Glob("testdata/*.ll") // the patterns are well formed
	mlirPaths, _ := filepath.Glob("testdata/*.mlir")
	for _, path := range append(llvmPaths, mlirPaths...) {
		input, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		run.addValidInput(path, string(input))
	}
	run.addGeneratedInputs(t, 16)
	return run
}

func TestEveryRuleFires(t *testing.T) {
	run := getLibraryRun(t)
	profile := coverage.Merge(run.allRules.Profile(), run.foldsOnly.Profile())
	if *profilePath != "" {
		var encoded bytes.Buffer
		if err := profile.Write(&encoded); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(*profilePath, encoded.Bytes(), 0o666); err != nil {
			t.Error(err)
		}
	}
	r := report.New(run.program, profile, func(*syntax.File) bool { return true })
	for _, rule := range r.Rules() {
		if rule.Fired == 0 {
			t.Errorf("%s:%d: %s never fired: %s", rule.File, rule.Line, rule.Name, rule.ExplainNeverFired())
		}
	}
	t.Logf("%d of %d rules fired on %d inputs", r.Sum.Covered, r.Sum.Rules, len(run.cases))
	if t.Failed() {
		t.Log("Add an example or an input in testdata for each, or delete it if other rules always match first.")
	}
}

func TestNoCycleOrInvalidResult(t *testing.T) {
	for _, err := range getLibraryRun(t).errs {
		t.Error(err)
	}
}
