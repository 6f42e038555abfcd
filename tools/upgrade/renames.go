package main

import (
	_ "embed"
	"maps"
	"slices"
	"strings"
)

//go:embed renames.txt
var renamesText string

// renameTable maps former names to current ones.
type renameTable struct {
	// functions are patterns, preds, fns, builtins, queries and classes.
	functions map[string]string
	// files are paths relative to rules/.
	files map[string]string
	// rules has declared names. Where several declarations shared a name, it also has their foreach instances.
	rules map[string]string
	// suffixes are the dot-separated components that foreach appends to the names of library rules.
	suffixes map[string]string
}

// parseRenameTable parses renames.txt, whose rows are "KIND OLD NEW".
func parseRenameTable() renameTable {
	byKind := map[string]map[string]string{"function": {}, "file": {}, "rule": {}, "suffix": {}}
	for line := range strings.Lines(renamesText) {
		if !strings.HasPrefix(line, "#") {
			row := strings.Fields(line)
			byKind[row[0]][row[1]] = row[2]
		}
	}
	return renameTable{
		functions: byKind["function"],
		files:     byKind["file"],
		rules:     byKind["rule"],
		suffixes:  byKind["suffix"],
	}
}

// renameFunction returns the current name of a library function, or name if it is the user's or is unchanged.
func (u upgrader) renameFunction(name string) string {
	current, isRenamed := u.renames.functions[name]
	if !isRenamed || u.declared.functions[name] {
		return name
	}
	return current
}

// renameRule returns the current name of one rule. name may have foreach suffixes.
func (u upgrader) renameRule(name string) string {
	parts := strings.Split(name, ".")
	if u.declared.rules[parts[0]] {
		for i := 1; i < len(parts); i++ {
			parts[i] = u.renameFunction(parts[i])
		}
		return strings.Join(parts, ".")
	}
	if current, isRenamed := u.renames.rules[name]; isRenamed {
		return current
	}
	parts[0] = getOrKey(u.renames.rules, parts[0])
	for i := 1; i < len(parts); i++ {
		parts[i] = getOrKey(u.renames.suffixes, parts[i])
	}
	return strings.Join(parts, ".")
}

// renameSelector returns the current names of all rules that selector covered, including its foreach instances.
func (u upgrader) renameSelector(selector string) []string {
	var names []string
	if !u.declared.rules[selector] {
		for _, former := range slices.Sorted(maps.Keys(u.renames.rules)) {
			if former == selector || strings.HasPrefix(former, selector+".") {
				names = append(names, u.renames.rules[former])
			}
		}
	}
	if names == nil {
		return []string{u.renameRule(selector)}
	}
	return names
}

// getOrKey returns table[key], or key if it is absent.
func getOrKey(table map[string]string, key string) string {
	if value, isPresent := table[key]; isPresent {
		return value
	}
	return key
}
