package format_test

import (
	"strings"
	"testing"

	"github.com/rulegen/rulegen/gen/format"
	"github.com/rulegen/rulegen/gen/internal/gentest"
	"github.com/rulegen/rulegen/gen/syntax"
)

func formatSource(t *testing.T, source string) string {
	t.Helper()
	file, errs := syntax.Parse("test.rules", []byte(source))
	if errs != nil {
		t.Fatal(errs)
	}
	return format.File(file)
}

func TestFormatMatchesGolden(t *testing.T) {
	formatted := formatSource(t, gentest.ReadFile(t, "testdata/unformatted.txt"))
	gentest.CompareWithGolden(t, "testdata/formatted.golden", formatted)
	if formatSource(t, formatted) != formatted {
		t.Error("formatting is not idempotent")
	}
}

func TestLongLineBreaksAtLowestPrecedence(t *testing.T) {
	guard := "c != 1" + strings.Repeat(" && c != 2", 9)
	actual := formatSource(t, "fold f: add(x, #c) if "+guard+" => x;")
	if expected := "fold f: add(x, #c) if " + guard + "\n  => x;\n"; actual != expected {
		t.Errorf("got:\n%sexpected:\n%s", actual, expected)
	}
}
