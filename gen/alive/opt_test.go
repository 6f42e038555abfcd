//go:build llvm

package alive

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/rulegen/rulegen/gen/internal/gentest"
)

func TestOptAcceptsPairs(t *testing.T) {
	for _, path := range []string{"testdata/correct.rules", "testdata/wrong.rules"} {
		command := exec.Command("opt-22", "-passes=verify", "-disable-output")
		program := gentest.LoadSource(t, gentest.ReadFile(t, path))
		command.Stdin = strings.NewReader(generateFile(t, program).Format())
		if output, err := command.CombinedOutput(); err != nil {
			t.Errorf("%s: %v\n%s", path, err, output)
		}
	}
}
