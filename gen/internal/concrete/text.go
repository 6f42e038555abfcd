package concrete

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var nonIdentifierCharacters = regexp.MustCompile(`[^A-Za-z0-9_]+`)

// SanitizeName returns name with an underscore in place of the characters that are not valid in an ASCII identifier.
func SanitizeName(name string) string { return nonIdentifierCharacters.ReplaceAllString(name, "_") }

// NameSet makes names unique.
type NameSet map[string]bool

// Reserve returns name, with a numeric suffix if it is already in s, and adds the result to s.
func (s NameSet) Reserve(name string) string {
	unique := name
	for suffix := 2; s[unique]; suffix++ {
		unique = name + "_" + strconv.Itoa(suffix)
	}
	s[unique] = true
	return unique
}

// directive matches anything that lit or FileCheck may read as a directive, such as "RUN:", "CHECK-COUNT-2:",
// "CHECK{LITERAL}:" or "END.".
var directive = regexp.MustCompile(`[A-Z]{3}[-\w{},]*[:.]`)

// FormatComment returns text, which comes from a rule file, as comment lines of LLVM IR that contain no directive.
func FormatComment(text string) string {
	text = directive.ReplaceAllStringFunc(text, func(word string) string {
		return word[:len(word)-1] + " " + word[len(word)-1:]
	})
	var out strings.Builder
	for line := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == '\n' || r == '\r' }) {
		out.WriteString(strings.TrimRight("; "+line, " \t") + "\n")
	}
	return out.String()
}

// FormatDeclarations returns a blank line and each distinct member of declarations, in sorted order, or "" for none.
func FormatDeclarations(declarations []string) string {
	if len(declarations) == 0 {
		return ""
	}
	return "\n" + strings.Join(slices.Compact(slices.Sorted(slices.Values(declarations))), "\n") + "\n"
}
