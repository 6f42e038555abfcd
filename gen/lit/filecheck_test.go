//go:build llvm

package lit_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rulegen/rulegen/gen/internal/gentest"
	"github.com/rulegen/rulegen/gen/types"
)

func runTool(input, name string, args ...string) (string, error) {
	command := exec.Command(name, args...)
	command.Stdin = strings.NewReader(input)
	output, err := command.CombinedOutput()
	return string(output), err
}

// rewriteModule applies the rules of program to the text of a module, as `ruleopt | opt -S` does.
func rewriteModule(t *testing.T, program *types.Program, source string) string {
	reprinted, err := runTool(gentest.RewriteModule(t, program, source), "opt-22", "-S")
	if err != nil {
		t.Fatal(reprinted)
	}
	return reprinted
}

func TestFileCheckAcceptsOnlyTheRulesOutput(t *testing.T) {
	source := gentest.ReadFile(t, "testdata/sample.rules")
	program, file := generateFile(t, source)
	path := filepath.Join(t.TempDir(), "test.ll")
	if err := os.WriteFile(path, []byte(file.Text), 0o666); err != nil {
		t.Fatal(err)
	}
	if message, err := runTool(rewriteModule(t, program, file.Text), "FileCheck-22", path); err != nil {
		t.Error(message)
	}
	for _, removed := range []string{
		" if shiftInBounds(n)", " && nonNegative(y)", "a != b && ", "[nsw]", " if root.nsw",
	} {
		mutant := gentest.LoadSource(t, strings.Replace(source, removed, "", 1))
		if _, err := runTool(rewriteModule(t, mutant, file.Text), "FileCheck-22", path); err == nil {
			t.Errorf("FileCheck accepts the rules without %q", removed)
		}
	}
}
