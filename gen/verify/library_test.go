package verify_test

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"github.com/rulegen/rulegen/gen"
	"github.com/rulegen/rulegen/gen/syntax"
	"github.com/rulegen/rulegen/gen/verify"
)

func TestStoredLibraryVerdictsAreReusedAndCompared(t *testing.T) {
	program := loadProgram(t, gen.Text("a.rules", "fold f: add(x, 0) => x;"))
	program.Rules[0].Decl.Pos.File.Origin = syntax.LibraryOrigin
	stored, err := verify.FormatLibraryVerdicts(t.Context(), program, verify.Options{NoCache: true})
	if err != nil {
		t.Fatal(err)
	}
	program.ReadLibraryVerdicts = func() ([]byte, error) { return slices.Clone(stored), nil }
	if v := verify.Check(t.Context(), program, program.Rules, verify.Options{CacheDir: t.TempDir()})[0]; !v.Cached {
		t.Errorf("with an empty cache, the stored verdict was not used: %s", v)
	}
	expectStatus(t, verify.Prove(t.Context(), program, program.Rules, verify.Options{NoCache: true}), verify.Proved)

	stored = bytes.Replace(stored, []byte(`"Table":[`), []byte(`"Table":[0,`), 1)
	v := verify.Prove(t.Context(), program, program.Rules, verify.Options{NoCache: true})[0]
	if !v.Wrong() || !strings.Contains(v.Why, "differs from the stored one") {
		t.Errorf("with another stored domain, the rule is %s", v)
	}
}
