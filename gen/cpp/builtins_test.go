package cpp

import (
	"slices"
	"strings"
	"testing"

	"github.com/rulegen/rulegen/gen/builtin"
)

func TestEveryBuiltinIsTranslatedOrHasCause(t *testing.T) {
	for f := range builtin.All() {
		entries := []bool{
			binaryOperators[f.ID] != "", prefixOperators[f.ID] != "", templates[f.ID] != "",
			predicateTemplates[f.ID] != "", slices.Contains(flagFunctions, f.ID), findUnsupportedCause(f.ID) != "",
		}
		if count := len(slices.DeleteFunc(entries, func(isListed bool) bool { return !isListed })); count != 1 {
			t.Errorf(
				"%s is in %d of the tables in builtins.go; expected a template or an unsupported cause",
				f.Name,
				count,
			)
		}
	}
}

func TestHelpersUseOnlyEarlierHelpers(t *testing.T) {
	helpers := listHelpers()
	for i, h := range helpers {
		tokens := tokenPattern.FindAllString(h.source, -1)
		if !slices.Contains(tokens, h.name) {
			t.Errorf("the helper %s does not declare that name", h.name)
		}
		for _, later := range helpers[i+1:] {
			if slices.Contains(tokens, later.name) {
				t.Errorf("the helper %s uses %s, which follows it", h.name, later.name)
			}
		}
	}
}

func TestNamesAreNoKeywordsOrMacros(t *testing.T) {
	names := newLocalNames()
	for _, test := range [][2]string{
		{"x", "X"}, {"X", "X1"}, {"class", "Class"}, {"EOF", "Eof"}, {"e_o_f", "Eof1"}, {"PRId64", "Prid64"},
		{"value", "Value1"}, {"low_bits", "LowBits"}, {"_", "V"}, {"_1", "V1"}, {"é", "V2"},
	} {
		if actual := names.allocateName(toLocalName(test[0])); actual != test[1] {
			t.Errorf("%s becomes %s, expected %s", test[0], actual, test[1])
		}
	}
}

func TestTextStaysInsideCommentsAndStrings(t *testing.T) {
	comment := formatComment("a \\\nb ??/\r\nc\rd\u2028e */")
	if expected := "/// a \\ //\n/// b ??/ //\n/// c d e */\n"; comment != expected {
		t.Errorf("the comment is %q, expected %q", comment, expected)
	}
	if actual, expected := quoteString("a\"\\\n(é"), `"a\042\134\012\050\303\251"`; actual != expected {
		t.Errorf("the literal is %s, expected %s", actual, expected)
	}
}

func TestLayoutChangesOnlyWhitespace(t *testing.T) {
	code := "if (" + strings.Repeat(
		"f(first, \"a, b && c\") && ",
		12,
	) + "g([&](int A) {\nreturn A;\n}, B)) {\nreturn X;\n}\n"
	laidOut := layOutCode(code)
	if !slices.Equal(strings.Fields(laidOut), strings.Fields(code)) || strings.Count(laidOut, `"a, b && c"`) != 12 {
		t.Errorf("the tokens differ in:\n%s", laidOut)
	}
	for line := range strings.SplitSeq(laidOut, "\n") {
		if len(line) > maxLineWidth {
			t.Errorf("the line %q has more than %d columns", line, maxLineWidth)
		}
	}
	if !strings.HasSuffix(laidOut, "\n  return X;\n}\n") {
		t.Errorf("the body is not indented from its statement:\n%s", laidOut)
	}
}
