package runtime_test

import (
	"bytes"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/aymanbagabas/go-udiff"
	"golang.org/x/tools/txtar"

	"github.com/rulegen/rulegen/gen"
	"github.com/rulegen/rulegen/gen/interp"
	"github.com/rulegen/rulegen/gen/verify"
	"github.com/rulegen/rulegen/generated"
	"github.com/rulegen/rulegen/internal/formats"
	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/ir/llvm"
	"github.com/rulegen/rulegen/ir/text"
	"github.com/rulegen/rulegen/runtime"
)

var update = flag.Bool("update", false, "rewrite the expected outputs")

// TestArchives applies the rules in the first file of each archive to its second file, and compares the
// output with its third file.
func TestArchives(t *testing.T) {
	paths, err := filepath.Glob("testdata/*.txtar")
	if err != nil || len(paths) == 0 {
		t.Fatal("no archives", err)
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			archive, err := txtar.ParseFile(path)
			if err != nil {
				t.Fatal(err)
			}
			rules := archive.Files[0]
			input := archive.Files[1]
			expected := &archive.Files[2]
			actual := applyRules(t, rules, input)
			if *update {
				expected.Data = actual
				if err := os.WriteFile(path, txtar.Format(archive), 0o666); err != nil {
					t.Fatal(err)
				}
			}
			if !bytes.Equal(actual, expected.Data) {
				t.Error(udiff.Unified("expected", "actual", string(expected.Data), string(actual)))
			}
		})
	}
}

// checkedRulesName is the name of an archive's rule file if the rules are checked, which gives them their domains.
const checkedRulesName = "checked rules"

// loadLibrary compiles rules for the interpreter. It checks them first if isChecked is set.
func loadLibrary(t *testing.T, rules string, isChecked bool) *runtime.Library {
	t.Helper()
	program, err := gen.Load(gen.Text("test.rules", rules))
	if err != nil {
		t.Fatal(err)
	}
	if isChecked {
		if err := verify.Errors(verify.Check(t.Context(), program, program.Rules, verify.Options{})); err != nil {
			t.Fatal(err)
		}
	}
	library, err := interp.Library(interp.Table(program), program.Rules)
	if err != nil {
		t.Fatal(err)
	}
	return library
}

func applyRules(t *testing.T, rules, input txtar.File) []byte {
	library := loadLibrary(t, string(rules.Data), rules.Name == checkedRulesName)
	var out, errs bytes.Buffer
	rewriter := runtime.NewRewriter(runtime.Options{Verify: true}, library)
	opts := text.Options{Table: library.Table, Jobs: 1, Verify: true, Tidy: true}
	err := formats.Of(input.Name, nil).Transform(&out, input.Name, input.Data, opts, func() func(*ir.Func) {
		return func(f *ir.Func) {
			if _, err := rewriter.Run(f); err != nil {
				fmt.Fprintln(&errs, "error:", err)
			}
		}
	})
	if err != nil {
		t.Fatal(err)
	}
	return append(out.Bytes(), errs.Bytes()...)
}

const alreadyCanonical = `define i32 @f(i32 %x, i32 %y, ptr %p) {
  %a = mul i32 %x, %y
  %b = xor i32 %a, 77
  %l = load i32, ptr %p, align 4
  %c = icmp ult i32 %b, %l
  %d = lshr i32 %b, %y
  %s = select i1 %c, i32 %d, i32 %x
  %r = add i32 %s, 9
  ret i32 %r
}
`

func parseModule(t *testing.T, src string) *llvm.Module {
	t.Helper()
	m, err := llvm.Parse("test.ll", []byte(src), text.Options{Table: generated.Table})
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func TestMatchingDoesNotAllocate(t *testing.T) {
	f, rewriter := parseModule(t, alreadyCanonical).Funcs()[0], runtime.NewRewriter(
		runtime.Options{},
		generated.Library,
	)
	allocations := testing.AllocsPerRun(10, func() {
		if changed, err := rewriter.Run(f); changed || err != nil {
			t.Fatal(changed, err)
		}
	})
	if allocations != 0 {
		t.Errorf("a run that changes nothing allocates %v times", allocations)
	}
}

func TestFunctionsOfOneModuleAreRewrittenInParallel(t *testing.T) {
	var src strings.Builder
	for i := range 64 {
		fmt.Fprintf(&src, "define <2 x i65> @f%d(<2 x i65> %%x) {\n  %%a = add <2 x i65> %%x, <i65 %d, i65 1>\n"+
			"  %%b = add <2 x i65> %%a, splat (i65 5)\n  ret <2 x i65> %%b\n}\n", i, i%8)
	}
	m := parseModule(t, src.String())
	var group sync.WaitGroup
	for _, f := range m.Funcs() {
		group.Go(func() {
			if _, err := runtime.NewRewriter(runtime.Options{}, generated.Library).Run(f); err != nil || f.Size() != 2 {
				t.Errorf("@%s has %d ops: %v", f.Name, f.Size(), err)
			}
		})
	}
	group.Wait()
}
