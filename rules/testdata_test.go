package rules_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rulegen/rulegen/gen"
	"github.com/rulegen/rulegen/gen/interp"
	"github.com/rulegen/rulegen/gen/types"
	"github.com/rulegen/rulegen/gen/verify"
	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/ir/llvm"
	"github.com/rulegen/rulegen/ir/text"
	"github.com/rulegen/rulegen/runtime"
)

// firedRules is an observer that collects the rules which fire.
type firedRules map[int]bool

func (firedRules) Failed(int, *ir.Value, runtime.Outcome)                {}
func (firedRules) Fired(int, int)                                        {}
func (f firedRules) Firing(rule int, _, _ *ir.Value, _ []*ir.Op, _ bool) { f[rule] = true }

func loadLibrary(t *testing.T) (*types.Program, *runtime.Library) {
	t.Helper()
	program, err := gen.Load(gen.File("all.rules"))
	if err != nil {
		t.Fatal(err)
	}
	if err := verify.Errors(verify.Check(t.Context(), program, program.Rules, verify.Options{})); err != nil {
		t.Fatal(err)
	}
	library, err := interp.Library(interp.Table(program), program.Rules)
	if err != nil {
		t.Fatal(err)
	}
	return program, library
}

// The checker generates no inputs for a trusted rule, and few for a rule that needs constants. In these files each
// function must fire the rule that it is named after, or remain unchanged if its name starts with "kept.".
func TestTestdataFiresNamedRules(t *testing.T) {
	_, library := loadLibrary(t)
	fired := firedRules{}
	rewriter := runtime.NewRewriter(runtime.Options{Observer: fired, Verify: true}, library)
	for _, name := range []string{"pointers.ll", "memory.ll", "flow.ll", "phis.ll"} {
		src, err := os.ReadFile(filepath.Join("testdata", name))
		if err != nil {
			t.Fatal(err)
		}
		module, err := llvm.Parse(name, src, text.Options{Table: library.Table, Verify: true})
		if err != nil {
			t.Fatal(err)
		}
		for _, f := range module.Funcs() {
			clear(fired)
			changed, err := rewriter.Run(f)
			var names []string
			for rule := range fired {
				names = append(names, rewriter.Rules()[rule])
			}
			passed := slices.Contains(names, f.Name)
			if strings.HasPrefix(f.Name, "kept.") {
				passed = !changed
			}
			if err != nil || !passed {
				t.Errorf("%s: in @%s these rules fired: %v (error: %v)", name, f.Name, names, err)
			}
		}
	}
}
