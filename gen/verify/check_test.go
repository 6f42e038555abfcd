package verify_test

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rulegen/rulegen/gen"
	"github.com/rulegen/rulegen/gen/types"
	"github.com/rulegen/rulegen/gen/verify"
)

func loadProgram(t testing.TB, source gen.Source) *types.Program {
	t.Helper()
	program, err := gen.Load(source)
	if err != nil {
		t.Fatal(err)
	}
	return program
}

func checkRules(t testing.TB, source gen.Source, opts verify.Options) []verify.Verdict {
	t.Helper()
	program := loadProgram(t, source)
	opts.NoCache = opts.CacheDir == ""
	return verify.Check(t.Context(), program, program.Rules, opts)
}

func expectStatus(t *testing.T, verdicts []verify.Verdict, expected verify.Status) {
	t.Helper()
	for _, v := range verdicts {
		if v.Status != expected {
			t.Errorf("%s: %s, expected %s\n%v", v.Rule.Name, v, expected, verify.Errors([]verify.Verdict{v}))
		}
	}
}

func TestCorrectRulesPass(t *testing.T) {
	expectStatus(t, checkRules(t, gen.File("testdata/right.rules"), verify.Options{SkipProof: true}), verify.Tested)
}

func TestWrongRulesAreExplained(t *testing.T) {
	for _, v := range checkRules(t, gen.File("testdata/wrong.rules"), verify.Options{}) {
		pos := v.Rule.Decl.Pos
		expected := strings.TrimPrefix(strings.Split(pos.File.Text, "\n")[pos.Line()-2], "// ")
		if !v.Wrong() {
			t.Errorf("%s: %s", v.Rule.Name, v)
		} else if got := v.Diagnostic().Error(); !strings.Contains(got, expected) {
			t.Errorf("no %q in\n%s", expected, got)
		}
	}
}

func TestCache(t *testing.T) {
	const halve = "dialect demo; def halve(a: T) -> T where T: int {" +
		" let traits = [Pure, Lanewise]; let hasFolder = 1; let value = a >>s 1; }\n"
	const rule = "fold f: halve(-1) => -1;"
	opts := verify.Options{CacheDir: t.TempDir(), SkipProof: true}
	for _, step := range []struct {
		name, text string
		status     verify.Status
		cached     bool
	}{
		{"first", halve + rule, verify.Tested, false},
		{"moved and renamed", halve + "\n\nfold g: halve(-1) => -1;", verify.Tested, true},
		{"another result", halve + "fold f: halve(-1) => 0;", verify.Refuted, false},
		{"other semantics", strings.Replace(halve, ">>s", ">>u", 1) + rule, verify.Refuted, false},
		{"wrong again", strings.Replace(halve, ">>s", ">>u", 1) + rule, verify.Refuted, false},
		{"trusted", halve + `trusted "why" fold f: halve(-1) => 0;`, verify.Trusted, false},
	} {
		if v := checkRules(t, gen.Text("a.rules", step.text), opts)[0]; v.Status != step.status ||
			v.Cached != step.cached {
			t.Errorf("%s: %s, cached %t", step.name, v, v.Cached)
		}
	}
	files, _ := filepath.Glob(filepath.Join(opts.CacheDir, "*"))
	if len(files) != 1 {
		t.Fatalf("the cache has %v", files)
	}
	if err := os.Truncate(files[0], 9); err != nil {
		t.Fatal(err)
	}
	if v := checkRules(t, gen.Text("a.rules", halve+rule), opts)[0]; v.Status != verify.Tested || v.Cached {
		t.Errorf("with a truncated file: %s, cached %t", v, v.Cached)
	}
}

func TestInterruptLeavesNoVerdict(t *testing.T) {
	program, opts := loadProgram(t, gen.File("testdata/reals.rules")), verify.Options{CacheDir: t.TempDir()}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	expectStatus(t, verify.Check(ctx, program, program.Rules, opts), verify.Unfinished)
	if files, _ := os.ReadDir(opts.CacheDir); len(files) > 0 {
		t.Errorf("the cache has %v", files)
	}
}

func BenchmarkCheck(b *testing.B) {
	program := loadProgram(b, gen.File("testdata/right.rules"))
	for b.Loop() {
		verify.Check(b.Context(), program, program.Rules, verify.Options{NoCache: true, SkipProof: true})
	}
	b.ReportMetric(float64(b.Elapsed().Milliseconds())/float64(b.N*len(program.Rules)), "ms/rule")
}
