package main

import (
	"bytes"
	"strings"

	"github.com/rulegen/rulegen/runtime/coverage"
)

// isProfile reports whether content has the version key of a coverage profile.
func isProfile(content []byte) bool { return bytes.Contains(content, []byte(`"rulegenCoverage"`)) }

// upgradeProfile returns the coverage profile in content with the current rule names, so that it can be merged or
// compared with a new one.
func (u upgrader) upgradeProfile(path, content string) (string, error) {
	profile, err := coverage.Parse(path, []byte(content))
	if err != nil {
		return content, err
	}
	// Merge adds up the counts where a profile has both the former and the current name of a rule.
	parts := []*coverage.Profile{profile}
	for name, counts := range profile.Rules {
		for i := range counts.Places {
			counts.Places[i].Within = u.renameRule(counts.Places[i].Within)
		}
		parts = append(parts, &coverage.Profile{Rules: map[string]*coverage.Rule{u.renameRule(name): counts}})
	}
	profile.Rules = nil
	var output strings.Builder
	if err := coverage.Merge(parts...).Write(&output); err != nil {
		return content, err
	}
	return output.String(), nil
}
