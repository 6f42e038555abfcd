package emit_test

import (
	"bytes"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"

	"github.com/rulegen/rulegen/gen/emit"
	"github.com/rulegen/rulegen/gen/internal/gentest"
	"github.com/rulegen/rulegen/gen/plan"
	"github.com/rulegen/rulegen/gen/types"
)

func renderProgram(t *testing.T, program *types.Program) emit.Files {
	t.Helper()
	matchers, err := plan.Build(program.Rules)
	if err != nil {
		t.Fatal(err)
	}
	files, err := emit.Render(program, matchers, "example.com/generated")
	if err != nil {
		t.Fatal(err)
	}
	return files
}

// renderAddMatcher returns the file that is generated for the rules of source whose root is add.
func renderAddMatcher(t *testing.T, source string) string {
	t.Helper()
	return string(renderProgram(t, gentest.LoadSource(t, source))["match/llvmrules/add.go"])
}

func TestOnlyModifiedDialectsAreGenerated(t *testing.T) {
	for source, expected := range map[string]string{
		"rule twice: add(x, x) => shl(x, 1);":         "",
		"dialect llvm;":                               "",
		"dialect llvm { let foldsPoison = 1; }":       "llvmops",
		"dialect llvm { let requires = isOp(root); }": "llvmops",
		"def plus = llvm.add {}":                      "llvmops",
		"dialect mine;\ndef plus = llvm.add {}":       "mineops",
	} {
		var actual []string
		for name := range renderProgram(t, gentest.LoadSource(t, source)) {
			if dir, ok := strings.CutSuffix(name, "/ops.go"); ok {
				actual = append(actual, dir)
			}
		}
		if strings.Join(actual, " ") != expected {
			t.Errorf("%s\ngenerates %q, expected %q", source, actual, expected)
		}
	}
}

func TestCasesShareOnlyIdenticalCode(t *testing.T) {
	for source, expected := range map[string]int{
		"foreach op in [and, or] { rule inner: add(op(x, y), 0) => x; }":        1,
		"foreach op in [and, or] { rule inner: add(op(x, y), 0) => op(y, x); }": 2,
		"foreach k in [1, 2] { rule inner: add(x, 0) => shl(x, k); }":           2,
	} {
		if actual := strings.Count(renderAddMatcher(t, source), "\nfunc try"); actual != expected {
			t.Errorf("%s\nhas %d functions, expected %d", source, actual, expected)
		}
	}
}

func TestGuardsAreNegated(t *testing.T) {
	for guard, expected := range map[string]string{
		"width(x) == 8":               "if root.Type.Bits != 8 {",
		"width(x) != 8":               "if root.Type.Bits == 8 {",
		"width(x) < 8":                "if root.Type.Bits >= 8 {",
		"width(x) + 1 <= 8":           "if (root.Type.Bits + 1) > 8 {",
		"width(x) < 8 || isVector(x)": "if !(root.Type.Bits < 8 || root.Type.Kind == ir.Vector) {",
	} {
		if actual := renderAddMatcher(t, "fold f: add(x, 0) if "+guard+" => x;"); !strings.Contains(actual, expected) {
			t.Errorf("%s: expected %q in:\n%s", guard, expected, actual)
		}
	}
}

func TestOutputDoesNotDependOnFileEncoding(t *testing.T) {
	const clean = "// Café.\nrule twice: add(x, x)\n  => shl(x, 1);\n"
	expected := renderAddMatcher(t, clean)
	for name, source := range map[string]string{
		"CRLF":             strings.ReplaceAll(clean, "\n", "\r\n"),
		"byte-order mark":  "\ufeff" + clean,
		"no final newline": strings.TrimSpace(clean),
		"tabs":             strings.ReplaceAll(clean, ": ", ":\t"),
		"Latin-1":          strings.Replace(clean, "é", "\xe9", 1),
	} {
		if actual := renderAddMatcher(t, source); actual != expected {
			t.Errorf("%s: %s", name, udiff.Unified("clean", name, expected, actual))
		}
	}
}

func TestCommentsStayCommentsInGo(t *testing.T) {
	const source = "rule twice: add(x, x) // */ func init() { panic(0) } \x00\ufeff\r\u2028\n  => shl(x, 1);"
	for line := range strings.Lines(renderAddMatcher(t, source)) {
		if strings.Contains(line, "panic") && !strings.HasPrefix(line, "//") {
			t.Errorf("a comment became code: %s", line)
		}
	}
}

// TestDomainTestsTypeCheck passes every kind of variable to a domain, with names that generated code also uses.
func TestDomainTestsTypeCheck(t *testing.T) {
	program := gentest.LoadSource(t, `
		fold a: getelementptr(domain, checkedDomain, indices) => checkedDomain;
		fold b: shufflevector(match, _, mask) => match;
		rule c: load(p, align) => load(p, align + 1);`)
	gentest.RestrictToWidths(program, 1, 64)
	for _, r := range program.Rules {
		c := r.Cases[0]
		for _, p := range c.Pattern.Args {
			c.DomainArguments = append(c.DomainArguments, p.Var)
		}
	}
	matchers, err := plan.Build(program.Rules)
	if err != nil {
		t.Fatal(err)
	}
	directory, err := emit.FindOutputDirectory("unwritten")
	if err != nil {
		t.Fatal(err)
	}
	change, err := directory.Compare(program, matchers)
	if err != nil {
		t.Fatal(err)
	}
	source := bytes.Join(slices.Collect(maps.Values(change.Write)), nil)
	tests, tables := bytes.Count(source, []byte("InDomain(")), bytes.Count(source, []byte("domain.Domain{"))
	if tests != 3 || tables != 1 {
		t.Errorf("found %d domain tests and %d tables, expected 3 and 1", tests, tables)
	}
	if err := change.Check(t.Context()); err != nil {
		t.Error(err)
	}
}

func TestOnlyGeneratedFilesAreReplacedOrRemoved(t *testing.T) {
	directory := emit.OutputDirectory{Dir: t.TempDir(), ImportPath: "example.com/generated"}
	writeFile := func(name, contents string) {
		if err := os.WriteFile(filepath.Join(directory.Dir, name), []byte(contents), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	program := gentest.LoadSource(t, "")
	writeFile("handwritten.go", "package generated\n")
	writeFile("obsolete.go", emit.Header+"\n")
	change, err := directory.Compare(program, nil)
	if err != nil || !slices.Equal(change.Remove, []string{"obsolete.go"}) {
		t.Fatalf("got the change %v and the error %v", change, err)
	}
	writeFile("library.go", "package generated\n")
	if _, err := directory.Compare(program, nil); err == nil || !strings.Contains(err.Error(), "cannot overwrite") {
		t.Errorf("unexpected error: %v", err)
	}
}
