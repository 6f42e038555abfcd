package emit

import (
	"go/token"
	gotypes "go/types"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// The identifiers that generated functions declare implicitly.
const (
	laneIndexName = "l"
	contextName   = "r"
)

// reservedNames holds the identifiers and package names that generated code relies on.
var reservedNames = []string{
	laneIndexName, contextName, "lane", "found", "ir", "domain", "runtime", "match", "core", "math",
	"aggregates", "bitwise", "flow", "memory", "_", "init", "main",
}

// nameSet holds the Go identifiers that are in use in one scope.
type nameSet map[string]bool

// allocateName returns an identifier that starts with base and is not in use, predeclared or reserved.
func (names nameSet) allocateName(base string) string {
	if slices.Contains(reservedNames, base) || token.IsKeyword(base) || gotypes.Universe.Lookup(base) != nil {
		base += "_"
	}
	name := base
	for n := 2; names[name]; n++ {
		name = base + strconv.Itoa(n)
	}
	names[name] = true
	return name
}

// toExportedName converts a name of the rule language to Go: merge_constants.and becomes MergeConstantsAnd.
func toExportedName(name string) string {
	var out strings.Builder
	for word := range strings.FieldsFuncSeq(name, func(r rune) bool { return r == '_' || r == '.' }) {
		out.WriteString(strings.ToUpper(word[:1]) + word[1:])
	}
	if out.Len() == 0 || !unicode.IsLetter(rune(out.String()[0])) {
		return "X" + out.String()
	}
	return out.String()
}

// toPackageName keeps only the ASCII letters and digits of name. It is also used for file names, where Go would
// read a _suffix as a build constraint.
func toPackageName(name string) string {
	name = strings.ToLower(toExportedName(strings.Map(func(r rune) rune {
		if r >= '0' && r <= '9' || r|0x20 >= 'a' && r|0x20 <= 'z' {
			return r
		}
		return -1
	}, name)))
	return strings.Replace(nameSet{}.allocateName(name), "_", "pkg", 1)
}
