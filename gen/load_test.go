package gen_test

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rulegen/rulegen/gen"
	"github.com/rulegen/rulegen/gen/format"
	"github.com/rulegen/rulegen/gen/internal/gentest"
	"github.com/rulegen/rulegen/gen/interp"
	"github.com/rulegen/rulegen/gen/syntax"
	"github.com/rulegen/rulegen/gen/types"
)

func TestEveryErrorIsReportedInOneRun(t *testing.T) {
	for _, name := range []string{"syntax", "rules", "definitions"} {
		_, err := gen.Load(gen.File("testdata/errors/" + name + ".rules"))
		if _, hasPositions := errors.AsType[syntax.Errors](err); !hasPositions {
			t.Fatalf("%s: expected syntax.Errors, got %v", name, err)
		}
		gentest.CompareWithGolden(t, "testdata/errors/"+name+".golden", err.Error()+"\n")
	}
}

func TestIncludesAreReadOnce(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "règles [1]")
	if err := os.CopyFS(dir, os.DirFS("testdata/includes")); err != nil {
		t.Fatal(err)
	}
	program, err := gen.Load(gen.File(filepath.Join(dir, "a.rules")))
	if err != nil {
		t.Fatal(err)
	}
	if len(program.Rules) != 2 || program.Rules[0].Name != "from_b" || program.Rules[1].Name != "from_a" {
		t.Errorf("got %d rules, expected from_b and then from_a", len(program.Rules))
	}
}

// TestUserFileMayRedeclareEveryShippedMacro shadows each fn, pred and pattern, and checks that the library's rules
// still type-check to the same cases.
func TestUserFileMayRedeclareEveryShippedMacro(t *testing.T) {
	original, err := gen.Load(gen.Library())
	if err != nil {
		t.Fatal(err)
	}
	var source strings.Builder
	for _, f := range original.Files {
		for _, d := range f.Decls {
			if slices.Contains([]string{"fn", "pred", "pattern"}, d.Keyword) {
				fmt.Fprintf(&source, "fn %s = 0;\n", d.Name.Text)
			}
		}
	}
	shadowed, err := gen.Load(gen.Library(), gen.Text("user.rules", source.String()))
	if err != nil {
		t.Fatal(err)
	}
	if source.Len() == 0 || !bytes.Equal(encodeRules(original), encodeRules(shadowed)) {
		t.Error("the user's declarations changed the library's rules")
	}
}

func encodeRules(program *types.Program) []byte {
	enc := types.NewEncoder(
		func(enc *types.Encoder, def *types.Def) { enc.WriteString(def.Spelling) },
		func(enc *types.Encoder, q *types.Query) { enc.WriteString(q.Name) })
	for _, r := range program.Rules {
		for _, c := range r.Cases {
			enc.WriteCase(c)
		}
	}
	return enc.Bytes
}

// FuzzLoad checks that no phase from parsing to planning panics, and that formatting is idempotent and preserves
// tokens and comments.
func FuzzLoad(f *testing.F) {
	for _, path := range []string{
		"testdata/forms.rules", "format/testdata/unformatted.txt", "testdata/errors/syntax.rules",
		"testdata/errors/rules.rules", "testdata/errors/definitions.rules",
	} {
		for decl := range strings.SplitSeq(gentest.ReadFile(f, path), "\n\n") {
			f.Add(decl)
		}
	}
	f.Add("rule}\x9f\x1e stray: add(x, 0) => x $;")    // two errors at one position
	paths, _ := filepath.Glob("../rules/llvm/*.rules") // the pattern is well formed
	for _, path := range paths {
		paragraphs := strings.Split(gentest.ReadFile(f, path), "\n\n")
		f.Add(paragraphs[len(paragraphs)/2])
	}
	f.Fuzz(func(t *testing.T, text string) {
		file, parseErrors := syntax.Parse("fuzz.rules", []byte(text))
		switch {
		case parseErrors == nil:
			checkFormatting(t, file)
		case parseErrors.Err().Error() == "":
			t.Fatal("an error has no message")
		case len(text)%32 != 0:
			return // most inputs do not parse, and type checking costs far more than parsing
		}
		program, typeErrors := gentest.CheckFile(t, file)
		err := append(parseErrors, typeErrors...).Err()
		if err == nil {
			_, err = interp.Library(nil, interp.FilterInterpretable(program.Rules))
		}
		if err != nil {
			_ = err.Error() // formatting the error must not panic either
		}
	})
}

func checkFormatting(t *testing.T, file *syntax.File) {
	formatted := format.File(file)
	reparsed, errs := syntax.Parse(file.Name, []byte(formatted))
	keepsTokens := len(reparsed.Comments) == len(file.Comments) && len(reparsed.Tokens()) == len(file.Tokens())
	if errs != nil || !keepsTokens || format.File(reparsed) != formatted {
		t.Fatalf("%q is formatted as %q, and then as %q: %v", file.Text, formatted, format.File(reparsed), errs)
	}
}
