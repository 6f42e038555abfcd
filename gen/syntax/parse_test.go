package syntax_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/rulegen/rulegen/gen/syntax"
)

// formatTree prints e with explicit parentheses around each operator.
func formatTree(e *syntax.Expr) string {
	switch e.Kind {
	case syntax.Binary:
		return fmt.Sprintf("(%s %s %s)", formatTree(e.Args[0]), e.Text, formatTree(e.Args[1]))
	case syntax.Unary:
		return fmt.Sprintf("(%s%s)", e.Text, formatTree(e.Args[0]))
	case syntax.Cond:
		return fmt.Sprintf("(%s ? %s : %s)", formatTree(e.Args[0]), formatTree(e.Args[1]), formatTree(e.Args[2]))
	}
	return e.Source()
}

func TestOperatorPrecedenceAndScanning(t *testing.T) {
	for source, expected := range map[string]string{
		"a & b == 0":            "((a & b) == 0)",
		"a - b - c":             "((a - b) - c)",
		"a + b << c":            "(a + (b << c))",
		"-a * ~b":               "((-a) * (~b))",
		"a || b && c is d | e":  "(a || (b && (c is (d | e))))",
		"a ? b : c ? d : e":     "(a ? b : (c ? d : e))",
		"a >>u b <s c":          "((a >>u b) <s c)",
		"a <size":               "(a < size)",
		"zext<T>(a) < b":        "(zext<T>(a) < b)",
		"a<b && c>(d)":          "((a < b) && (c > (d)))",
		"1.5e-3 - add[nsw](a)":  "(1.5e-3 - add[nsw](a))",
		"a // comment\n + b[0]": "(a + b[0])",
	} {
		file, errs := syntax.Parse("test.rules", []byte("fn f = "+source+";"))
		if errs != nil {
			t.Errorf("%s: %v", source, errs)
		} else if actual := formatTree(file.Decls[0].Body); actual != expected {
			t.Errorf("%s parses as %s, expected %s", source, actual, expected)
		}
	}
}

func TestParsingContinuesAfterAnError(t *testing.T) {
	file, errs := syntax.Parse("test.rules", []byte("fn a = 1;\nfn b = (2;\nfn c = 3\nfn d = 4;"))
	if len(errs) != 2 || errs[0].Pos.String() != "test.rules:2:8" || errs[1].Pos.Line() != 3 {
		t.Errorf("unexpected errors:\n%v", errs)
	}
	if len(file.Decls) != 2 || file.Decls[0].Name.Text != "a" || file.Decls[1].Name.Text != "d" {
		t.Errorf("parsed %d declarations, expected a and d", len(file.Decls))
	}
}

func TestColumnsCountCharacters(t *testing.T) {
	_, errs := syntax.Parse("test.rules", []byte("\ufeff// é\r\ntrusted \"é\" $"))
	if len(errs) == 0 || errs[0].Pos.String() != "test.rules:2:13" {
		t.Errorf("unexpected errors:\n%v", errs)
	}
}

func TestInputPastALimitIsRefused(t *testing.T) {
	for expected, source := range map[string]string{
		"nested more than 100":   "fn f = " + strings.Repeat("not(", 1000) + "x" + strings.Repeat(")", 1000) + ";",
		"more than 20000 tokens": "fn f = 1" + strings.Repeat(" + 1", 30000) + ";",
		"too many errors":        strings.Repeat("fold ;\n", 100_000),
		"file has more than":     strings.Repeat("(", 3_000_000),
		"CR alone":               "// A comment.\rfold f: sub(x, x) => 0;\r",
		":1:1: error":            "\xFF\xFEf\x00",
	} {
		if _, errs := syntax.Parse("big.rules", []byte(source)); !strings.Contains(errs.Error(), expected) {
			t.Errorf("expected an error with %q, got %.200v", expected, errs)
		}
	}
}
