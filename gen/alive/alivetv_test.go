//go:build alive2

package alive

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rulegen/rulegen/gen/internal/gentest"
)

// checkEachRule returns the output of alive-tv for the pairs of each rule in the file at path.
func checkEachRule(t *testing.T, path string) map[string]string {
	program, outputs := gentest.LoadSource(t, gentest.ReadFile(t, path)), map[string]string{}
	pairsPath := filepath.Join(t.TempDir(), "pairs.ll")
	for i, r := range program.Rules {
		file, err := Generate(t.Context(), program, program.Rules[i:i+1])
		if err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(pairsPath, []byte(file.Format()), 0o666); err != nil {
			t.Fatal(err)
		}
		output, err := exec.Command("alive-tv", "--disable-undef-input", "--smt-to=60000", pairsPath).CombinedOutput()
		if !strings.Contains(string(output), "Transformation ") {
			t.Fatalf("%s: %v\n%s", r.Name, err, output)
		}
		outputs[r.Name] = string(output)
	}
	return outputs
}

func TestAliveProvesCorrectRules(t *testing.T) {
	for name, output := range checkEachRule(t, "testdata/correct.rules") {
		isProved := strings.Count(output, "seems to be correct") == strings.Count(output, "@src_")
		if !isProved || strings.Contains(output, "always UB") {
			t.Errorf("%s:\n%s", name, output)
		}
	}
}

func TestAliveRejectsWrongRules(t *testing.T) {
	for name, output := range checkEachRule(t, "testdata/wrong.rules") {
		if !strings.Contains(output, "Transformation doesn't verify") {
			t.Errorf("%s:\n%s", name, output)
		}
	}
}
