package main

import (
	"errors"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
)

var (
	// ruleOption matches an option that selects rules, and captures its comma-separated list.
	ruleOption = regexp.MustCompile(`--(?:only|disable|why)(?:=|(?:[ \t]|\\\r?\n)+)['"]?([\w.*,]+)`)
	// ruleoptCommand matches from "ruleopt" to the end of that shell command, across continuation lines.
	ruleoptCommand = regexp.MustCompile(`(?i)ruleopt(?:\\\r?\n|[^\n|;&])*`)
)

// upgradeCommandLines returns content with the current rule names in each ruleopt command. The error lists the options
// that need a manual edit: those outside such a command, which may be another program's, and changed wildcards.
func (u upgrader) upgradeCommandLines(file, content string) (string, error) {
	commands := ruleoptCommand.FindAllStringIndex(content, -1)
	var output strings.Builder
	var errs []error
	copied := 0
	for _, match := range ruleOption.FindAllStringSubmatchIndex(content, -1) {
		start, end := match[2], match[3]
		location := fmt.Sprintf("%s:%d", file, 1+strings.Count(content[:start], "\n"))
		var selectors []string
		for selector := range strings.SplitSeq(content[start:end], ",") {
			selectors = append(selectors, u.renameSelector(selector)...)
			if err := u.checkWildcard(selector); err != nil {
				errs = append(errs, fmt.Errorf("%s: %w", location, err))
			}
		}
		list := strings.Join(selectors, ",")
		switch {
		case list == content[start:end]:
		case slices.ContainsFunc(commands, func(span []int) bool { return span[0] <= start && start < span[1] }):
			output.WriteString(content[copied:start] + list)
			copied = end
		default:
			errs = append(errs, fmt.Errorf("%s: if this option is for ruleopt, change its value to %s", location, list))
		}
	}
	return output.String() + content[copied:], errors.Join(errs...)
}

// checkWildcard returns an error if pattern has a wildcard and selects different library rules after the renames.
func (u upgrader) checkWildcard(pattern string) error {
	if !strings.Contains(pattern, "*") {
		return nil
	}
	var changes []string
	for _, former := range slices.Sorted(maps.Keys(u.renames.rules)) {
		current := u.renames.rules[former]
		matchedBefore, _ := path.Match(pattern, former) // ruleOption admits no malformed pattern
		matchesNow, _ := path.Match(pattern, current)
		switch {
		case matchedBefore && !matchesNow:
			changes = append(changes, "-"+current)
		case matchesNow && !matchedBefore:
			changes = append(changes, "+"+current)
		}
	}
	if changes == nil {
		return nil
	}
	return fmt.Errorf("%s now selects different rules: %s", pattern, strings.Join(changes, " "))
}
