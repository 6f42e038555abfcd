package cmd_test

import (
	"errors"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rulegen/rulegen/gen"
	"github.com/rulegen/rulegen/gen/interp"
	"github.com/rulegen/rulegen/ir/llvm"
	"github.com/rulegen/rulegen/ir/text"
	"github.com/rulegen/rulegen/runtime"
)

// Each rule file is correct, but does not terminate on the .ll file of the same name.
func TestRewriteCyclesAreReported(t *testing.T) {
	inputs, err := filepath.Glob("testdata/cycles/*.ll")
	requireNoError(t, err)
	for _, input := range inputs {
		t.Run(filepath.Base(input), func(t *testing.T) {
			rules := strings.TrimSuffix(input, ".ll") + ".rules"
			program, err := gen.Load(gen.File(rules))
			requireNoError(t, err)
			var names []string
			for _, r := range program.Rules {
				names = append(names, r.Name)
			}
			slices.Sort(names)

			out, _ := exec.Command("ruleopt", "--rules", rules, "--no-builtins", "--disable-output", input).
				CombinedOutput()
			message := string(out)
			if !strings.Contains(message, "without end") && !strings.Contains(message, "in a cycle") ||
				!strings.Contains(message, strings.Join(names, ", ")) {
				t.Errorf("ruleopt does not name the cycle of %v:\n%s", names, out)
			}

			// Without the static check, the rewriter still stops the cycle and leaves valid IR.
			library, err := interp.Library(interp.Table(program), program.Rules)
			requireNoError(t, err)
			module, err := llvm.Parse(input, []byte(readFile(t, input)), text.Options{Table: library.Table})
			requireNoError(t, err)
			_, err = runtime.NewRewriter(runtime.Options{Verify: true}, library).Run(module.Func("f"))
			if cycle, ok := errors.AsType[*runtime.CycleError](err); !ok || !slices.Equal(cycle.Rules, names) {
				t.Errorf("the rewriter returns %v, not with the cycle of %v", err, names)
			}
			requireNoError(t, module.Func("f").Verify())
		})
	}
}
