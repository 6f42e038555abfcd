// Package gentest has the helpers that the tests of the rule compiler share.
package gentest

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/aymanbagabas/go-udiff"

	"github.com/rulegen/rulegen/gen"
	"github.com/rulegen/rulegen/gen/interp"
	"github.com/rulegen/rulegen/gen/syntax"
	"github.com/rulegen/rulegen/gen/types"
	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/ir/domain"
	"github.com/rulegen/rulegen/ir/llvm"
	"github.com/rulegen/rulegen/ir/show"
	irtext "github.com/rulegen/rulegen/ir/text"
	"github.com/rulegen/rulegen/runtime"
)

var update = flag.Bool("update", false, "rewrite the golden files")

// ReadFile returns the contents of the file at path.
func ReadFile(t testing.TB, path string) string {
	t.Helper()
	contents, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(contents)
}

// CompareWithGolden fails if actual differs from the file at path. With -update, it first writes actual there.
func CompareWithGolden(t testing.TB, path, actual string) {
	t.Helper()
	if *update {
		if err := os.WriteFile(path, []byte(actual), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	if expected := ReadFile(t, path); expected != actual {
		t.Error(udiff.Unified(path, "actual", expected, actual))
	}
}

// loadStandardFiles parses the standard definitions of LLVM IR once. It omits the MLIR dialects, to save time.
var loadStandardFiles = sync.OnceValues(func() ([]*syntax.File, error) {
	program, err := gen.Load()
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(program.Files, func(f *syntax.File) bool {
		return !strings.Contains(f.Name, "/core/") && !strings.Contains(f.Name, "/llvm/")
	}), nil
})

// CheckFile type-checks file after the standard definitions of LLVM IR.
func CheckFile(t testing.TB, file *syntax.File) (*types.Program, syntax.Errors) {
	t.Helper()
	standard, err := loadStandardFiles()
	if err != nil {
		t.Fatal(err)
	}
	return types.Check(append(slices.Clip(standard), file))
}

// CheckSource parses and type-checks source as the file test.rules.
func CheckSource(t testing.TB, source string) (*types.Program, error) {
	t.Helper()
	file, parseErrors := syntax.Parse("test.rules", []byte(source))
	program, typeErrors := CheckFile(t, file)
	return program, append(parseErrors, typeErrors...).Err()
}

// LoadSource is like [CheckSource], but fails the test on an error.
func LoadSource(t testing.TB, source string) *types.Program {
	t.Helper()
	program, err := CheckSource(t, source)
	if err != nil {
		t.Fatal(err)
	}
	return program
}

// CompileRules compiles the rules of program for the interpreter, without checking them.
func CompileRules(t testing.TB, program *types.Program) *runtime.Library {
	t.Helper()
	library, err := interp.Library(interp.Table(program), program.Rules)
	if err != nil {
		t.Fatal(err)
	}
	return library
}

// ParseFunc parses the LLVM IR function @f, which has params and a body of instructions that are separated by "; ".
// The last instruction must be a ret.
func ParseFunc(t testing.TB, table *ir.Table, params, body string) *ir.Func {
	t.Helper()
	_, returned, _ := strings.CutLast(body, "ret ")
	resultType, _, _ := strings.CutLast(returned, " ")
	source := fmt.Sprintf("define %s @f(%s) {\n%s\n}\n", resultType, params, strings.ReplaceAll(body, "; ", "\n"))
	module, err := llvm.Parse("test.ll", []byte(source), irtext.Options{Table: table, Jobs: 1})
	if err != nil {
		t.Fatal(err)
	}
	return module.Func("f")
}

// RewriteFunc applies the rules of program to the function that [ParseFunc] parses, and returns its instructions in
// the format of body.
func RewriteFunc(t testing.TB, program *types.Program, params, body string) string {
	t.Helper()
	library := CompileRules(t, program)
	f := ParseFunc(t, library.Table, params, body)
	if _, err := runtime.NewRewriter(runtime.Options{Verify: true}, library).Run(f); err != nil {
		t.Fatal(err)
	}
	var instructions []string
	for op := f.Body.Entry().First(); op != nil; op = op.Next() {
		instructions = append(instructions, show.Op(op))
	}
	return strings.Join(instructions, "; ")
}

// RewriteModule applies the rules of program to source, the text of an LLVM IR module, and returns the new text.
func RewriteModule(t testing.TB, program *types.Program, source string) string {
	t.Helper()
	library := CompileRules(t, program)
	module, err := llvm.Parse("test.ll", []byte(source), irtext.Options{Table: library.Table, Jobs: 1})
	if err != nil {
		t.Fatal(err)
	}
	rewriter := runtime.NewRewriter(runtime.Options{}, library)
	for _, f := range module.Funcs() {
		if _, err := rewriter.Run(f); err != nil {
			t.Fatal(err)
		}
	}
	var output strings.Builder
	if _, err := module.WriteTo(&output); err != nil {
		t.Fatal(err)
	}
	return output.String()
}

// RestrictToWidths gives each case of program a domain in which the lanes of its root have minBits to maxBits bits.
func RestrictToWidths(program *types.Program, minBits, maxBits int32) {
	for _, r := range program.Rules {
		for _, c := range r.Cases {
			region := domain.Region{Keys: [][]domain.Range{{{Low: minBits, High: maxBits}}}, Membership: domain.Inside}
			c.Domain = domain.New([]domain.Dimension{{Property: domain.ScalarType}}, []domain.Region{region})
			c.DomainArguments = []*types.Var{c.Pattern.Var}
		}
	}
}
