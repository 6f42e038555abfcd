package lit_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/rulegen/rulegen/gen/internal/gentest"
	"github.com/rulegen/rulegen/gen/lit"
	"github.com/rulegen/rulegen/gen/types"
)

func generateFile(t *testing.T, source string) (*types.Program, lit.File) {
	t.Helper()
	program := gentest.LoadSource(t, source)
	file, err := lit.Generate(t.Context(), program, program.Rules)
	if err != nil {
		t.Fatal(err)
	}
	return program, file
}

func TestOutputMatchesGoldenFile(t *testing.T) {
	firstRule, _, _ := strings.Cut(gentest.ReadFile(t, "testdata/sample.rules"), "\n")
	_, file := generateFile(t, firstRule)
	gentest.CompareWithGolden(t, "testdata/clear_high_bits.ll", file.Text)
}

func TestOutputIsDeterministicAndIndependentOfLineEndings(t *testing.T) {
	source := gentest.ReadFile(t, "testdata/sample.rules")
	_, first := generateFile(t, source)
	_, second := generateFile(t, strings.ReplaceAll(source, "\n", "\r\n"))
	if first.Text != second.Text || first.Omissions != nil {
		t.Errorf("the outputs differ, or rules are omitted: %v", first.Omissions)
	}
}

func TestRuleTextContainsNoDirective(t *testing.T) {
	_, file := generateFile(t, gentest.ReadFile(t, "testdata/sample.rules"))
	_, comment, isFound := strings.Cut(file.Text, "; rule RUN")
	comment, _, _ = strings.Cut("RUN"+comment, "\n\n")
	if !isFound || regexp.MustCompile(`(RUN|CHECK|NOT|XFAIL):|END\.`).MatchString(comment) {
		t.Errorf("the comment is missing or has a directive:\n%s", comment)
	}
}

func TestChecksIncludeRewritesByOtherRules(t *testing.T) {
	_, file := generateFile(t, "fold guarded: sub(x, x) if nonZero(x) => 0;\nfold general: sub(x, x) => 0;")
	_, test, _ := strings.Cut(file.Text, "`nonZero(x)` is false.\n")
	test, _, _ = strings.Cut(test, "\n}")
	if !strings.HasPrefix(test, "; Rewritten by general.") || !strings.Contains(test, "CHECK-NEXT:    ret i8 0") {
		t.Errorf("unexpected negative test:\n%s", test)
	}
}

func TestRuleWithoutInputIsReported(t *testing.T) {
	_, file := generateFile(t, "fold unreachable_guard: sub(x, x) if width(x) == 77 => 0;")
	if len(file.Omissions) != 1 || file.TestCount != 0 {
		t.Errorf("got %d tests and the omissions %v", file.TestCount, file.Omissions)
	}
}
