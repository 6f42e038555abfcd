package lit

import (
	"regexp"
	"strings"

	"github.com/rulegen/rulegen/gen/internal/concrete"
)

// localName matches a value or a label. The names of generated functions need no quotes.
var localName = regexp.MustCompile(`%\w+`)

// formatChecks returns the CHECK lines for definition, the text of a function, in the style of update_test_checks.py.
// Values become FileCheck variables, so their names in the actual output do not matter.
func formatChecks(definition string) string {
	lines := strings.Split(strings.TrimSuffix(definition, "\n}\n"), "\n")
	isLabel := map[string]bool{}
	for _, line := range lines {
		if label, ok := strings.CutSuffix(line, ":"); ok {
			isLabel["%"+label] = true
		}
	}
	variables, reserved := map[string]string{}, concrete.NameSet{}
	replaceName := func(name string) string {
		switch {
		case isLabel[name]:
			return name
		case variables[name] != "":
			return "[[" + variables[name] + "]]"
		}
		variables[name] = reserved.Reserve(strings.ToUpper(name[1:]))
		return "[[" + variables[name] + ":%.*]]"
	}
	formatPattern := func(text string) string {
		return localName.ReplaceAllStringFunc(strings.ReplaceAll(text, "[[", `{{\[\[}}`), replaceName)
	}
	var out strings.Builder
	prefix, parameters, _ := strings.CutLast(lines[0], "@")
	name, parameters, _ := strings.Cut(parameters, "(")
	out.WriteString("; CHECK-LABEL: " + formatPattern(prefix) + "@" + name + "(\n")
	out.WriteString("; CHECK-SAME: " + formatPattern(parameters) + "\n")
	for i, line := range lines[1:] {
		switch {
		case !strings.HasSuffix(line, ":"):
			out.WriteString("; CHECK-NEXT:  " + formatPattern(line) + "\n")
		case i == 0:
			out.WriteString("; CHECK-NEXT:  " + line + "\n")
		default: // opt prints a blank line before a label
			out.WriteString("; CHECK:       " + line + "\n")
		}
	}
	return out.String() + ";\n"
}
