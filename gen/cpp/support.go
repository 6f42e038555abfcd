package cpp

import (
	_ "embed"
	"regexp"
	"slices"
	"strings"
	"sync"
)

var (
	//go:embed support/prologue.cpp
	prologueSource string
	//go:embed support/builder.cpp
	builderSource string
	//go:embed support/helpers.cpp
	helpersSource string
	//go:embed support/pass.cpp
	passSource string
)

// helper is a definition in support/helpers.cpp. It may use only the helpers before it.
type helper struct{ name, source string }

var listHelpers = sync.OnceValue(func() (helpers []helper) {
	for _, section := range strings.Split(helpersSource, "\n//@ ")[1:] {
		name, source, _ := strings.Cut(section, "\n")
		helpers = append(helpers, helper{name, source + "\n"})
	}
	return helpers
})

// tokenPattern matches a comment, a string literal, a member access or an identifier.
var tokenPattern = regexp.MustCompile(`//.*|"[^"\n]*"|(?:\.|->|::)?\w+`)

// selectHelpers returns the definitions of the helpers that code uses, directly or not.
func selectHelpers(code string) string {
	isUsed := map[string]bool{}
	markUses := func(code string) {
		for _, token := range tokenPattern.FindAllString(code, -1) {
			isUsed[token] = true
		}
	}
	markUses(code)
	var selected []string
	for _, h := range slices.Backward(listHelpers()) {
		if isUsed[h.name] {
			selected = append(selected, h.source)
			markUses(h.source)
		}
	}
	slices.Reverse(selected)
	return strings.Join(selected, "")
}
