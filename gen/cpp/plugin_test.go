//go:build llvm

package cpp_test

import (
	"flag"
	"hash/fnv"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"

	"github.com/rulegen/rulegen/gen"
	"github.com/rulegen/rulegen/gen/cpp"
	"github.com/rulegen/rulegen/gen/internal/gentest"
	"github.com/rulegen/rulegen/gen/lit"
	"github.com/rulegen/rulegen/gen/types"
	"github.com/rulegen/rulegen/gen/verify"
)

var sampleRate = flag.Uint("sample-rate", 40, "test one in this many of the library's rules")

// runShell runs script in directory with bash, and returns its output.
func runShell(t *testing.T, directory, script string) string {
	t.Helper()
	command := exec.CommandContext(t.Context(), "bash", "-e", "-o", "pipefail", "-c", script)
	command.Dir = directory
	output, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", script, err, output)
	}
	return string(output)
}

func writeFile(t *testing.T, path, contents string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(contents), 0o666); err != nil {
		t.Fatal(err)
	}
}

// checkRules sets the domains of rules.
func checkRules(t *testing.T, program *types.Program, rules []*types.Rule) {
	t.Helper()
	if err := verify.Errors(verify.Check(t.Context(), program, rules, verify.Options{SkipProof: true})); err != nil {
		t.Fatal(err)
	}
}

// appendUnusedHelpers returns source with the helpers that it lacks, so that they are compiled too.
func appendUnusedHelpers(t *testing.T, source string) string {
	t.Helper()
	unused := "#pragma clang diagnostic ignored \"-Wunused\"\nnamespace rulegen {\n"
	for _, section := range strings.Split(gentest.ReadFile(t, "support/helpers.cpp"), "\n//@ ")[1:] {
		if _, definition, _ := strings.Cut(section, "\n"); !strings.Contains(source, definition) {
			unused += definition + "\n"
		}
	}
	return source + unused + "}\n"
}

// compiler has no NDEBUG, so the assertions in LLVM's headers are active.
const compiler = "clang++-22 -fPIC -Wall -Werror $(llvm-config-22 --cxxflags) "

// buildPlugin builds rules into rules.so, in the directory that it returns. header is the precompiled prologue.
func buildPlugin(t *testing.T, header string, program *types.Program, rules []*types.Rule) (directory string) {
	t.Helper()
	plugin := cpp.Translate(program, rules)
	for _, skipped := range plugin.Skipped {
		t.Fatalf("%s is skipped: %s", skipped.Rule.Name, skipped.Cause)
	}
	directory = t.TempDir()
	writeFile(t, filepath.Join(directory, "rules.cpp"), appendUnusedHelpers(t, formatSource(t, plugin)))
	runShell(t, directory, compiler+"-shared -include-pch '"+header+"' rules.cpp -o rules.so")
	return directory
}

// runLitFile runs the RUN lines of source with the plugin in directory.
func runLitFile(t *testing.T, directory, source string) {
	t.Helper()
	writeFile(t, filepath.Join(directory, "test.ll"), source)
	substitutions := strings.NewReplacer(
		"%rulegen_plugin", "./rules.so", "%s", "test.ll", " opt ", " opt-22 ", " FileCheck ", " FileCheck-22 ",
		" llvm-lto2 ", " llvm-lto2-22 ", " llvm-dis ", " llvm-dis-22 ", " llvm-extract ", " llvm-extract-22 ")
	runCount := 0
	for line := range strings.Lines(source) {
		if script, ok := strings.CutPrefix(line, "; RUN:"); ok {
			runShell(t, directory, substitutions.Replace(script))
			runCount++
		}
	}
	if runCount == 0 {
		t.Fatal("there is no RUN line")
	}
}

// runExportedTests runs the generated tests of rules, whose CHECK lines hold the output of ruleopt's engine.
func runExportedTests(t *testing.T, directory string, program *types.Program, rules []*types.Rule) {
	t.Helper()
	file, err := lit.Generate(t.Context(), program, rules)
	if err != nil {
		t.Fatal(err)
	}
	t.Logf("%d rules, %d tests, %d of them negative", len(rules), file.TestCount, file.NegativeCount)
	if file.TestCount < len(rules) {
		t.Errorf("%d rules have only %d tests", len(rules), file.TestCount)
	}
	runLitFile(t, directory, file.Text)
}

// TestPlugin precompiles LLVM's headers for its subtests, since they take most of the time.
func TestPlugin(t *testing.T) {
	directory := t.TempDir()
	writeFile(t, filepath.Join(directory, "prologue.h"), gentest.ReadFile(t, "support/prologue.cpp"))
	runShell(t, directory, compiler+"-w -fpch-instantiate-templates -x c++-header prologue.h -o prologue.pch")
	header := filepath.Join(directory, "prologue.pch")
	t.Run("LibrarySample", func(t *testing.T) { testLibrarySample(t, header) })
	t.Run("EdgeCases", func(t *testing.T) { testEdgeCases(t, header) })
}

func testLibrarySample(t *testing.T, header string) {
	program := loadProgram(t, gen.Library())
	// A hash of the name selects a rule, so that editing the library keeps the rest of the sample.
	rules := slices.DeleteFunc(slices.Clone(program.Rules), func(r *types.Rule) bool {
		hash := fnv.New32a()
		hash.Write([]byte(r.Name))
		return uint(hash.Sum32())%*sampleRate != 0
	})
	checkRules(t, program, rules)
	rules = cpp.Translate(program, rules).Exported
	runExportedTests(t, buildPlugin(t, header, program, rules), program, rules)
}

func testEdgeCases(t *testing.T, header string) {
	program := gentest.LoadSource(t, formatNumberRules()+gentest.ReadFile(t, "testdata/semantics.rules"))
	numberRules := program.Rules[:len(numberExpressions)]
	checkRules(t, program, program.Rules[len(numberRules):])
	directory := buildPlugin(t, header, program, program.Rules)

	t.Run("Semantics", func(t *testing.T) { runLitFile(t, directory, gentest.ReadFile(t, "testdata/semantics.ll")) })
	t.Run("NumbersAgreeWithGo", func(t *testing.T) {
		input := formatNumberInputs()
		writeFile(t, filepath.Join(directory, "input.ll"), input)
		writeFile(t, filepath.Join(directory, "expected.ll"), gentest.RewriteModule(t, program, input))
		actual := runShell(
			t,
			directory,
			"opt-22 -S -load-pass-plugin=./rules.so -passes='function(rulegen),strip' < input.ll",
		)
		if expected := runShell(t, directory, "opt-22 -S -passes=strip < expected.ll"); actual != expected {
			t.Errorf("%.4000s", udiff.Unified("Go", "C++", expected, actual))
		}
		if strings.Contains(actual, " = sub ") {
			t.Errorf("a rule did not fire in:\n%.4000s", actual[strings.Index(actual, " = sub "):])
		}
	})
}
