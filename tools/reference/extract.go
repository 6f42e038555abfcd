package main

import (
	"slices"
	"strings"

	"github.com/rulegen/rulegen/gen/syntax"
)

// section is the documentation of one rule file.
type section struct {
	path, header string
	entries      []entry
}

// entry is a comment and the signatures of the declarations that it documents.
type entry struct {
	signatures  []string
	description string
}

// extractSection pairs the function declarations of file with their comments.
func extractSection(file *syntax.File) section {
	lines := strings.Split(file.Text, "\n")
	header, _, _ := strings.Cut(file.Text, "\n\n")
	result := section{path: file.Name, header: joinComment(strings.Split(header, "\n"))}
	for _, d := range file.Decls {
		signatures := listSignatures(d)
		if signatures == nil {
			continue
		}
		description := findComment(lines, d.Pos.Line()-1)
		trailing, _, _ := strings.Cut(file.Text[d.End:], "\n")
		if strings.Contains(trailing, "//") {
			description = joinComment([]string{trailing})
		}
		last := len(result.entries) - 1
		if last >= 0 && result.entries[last].description == description {
			result.entries[last].signatures = append(result.entries[last].signatures, signatures...)
		} else {
			result.entries = append(result.entries, entry{signatures, description})
		}
	}
	return result
}

// findComment returns the nearest comment above lines[index] that no blank line separates from it, or "".
func findComment(lines []string, index int) string {
	end := index
	for end > 0 && lines[end-1] != "" && !strings.HasPrefix(lines[end-1], "//") {
		end--
	}
	start := end
	for start > 0 && strings.HasPrefix(lines[start-1], "//") {
		start--
	}
	return joinComment(lines[start:end])
}

// joinComment returns the text of the comment in lines, as one line.
func joinComment(lines []string) string {
	var words []string
	for _, line := range lines {
		_, text, _ := strings.Cut(line, "//")
		words = append(words, strings.Fields(text)...)
	}
	return strings.Join(words, " ")
}

// listSignatures returns the signature of d if it declares a function, or of each function that a foreach declares.
func listSignatures(d *syntax.Decl) []string {
	if d.Keyword != "foreach" {
		return formatSignature(d, d.Name.Text)
	}
	var signatures []string
	for _, element := range d.Body.Args {
		for _, inner := range d.Decls {
			name := element
			if d.Name.Kind == syntax.Tuple {
				index := slices.IndexFunc(d.Name.Args, func(v *syntax.Expr) bool { return v.Text == inner.Name.Text })
				name = element.Args[max(index, 0)]
			}
			signatures = append(signatures, formatSignature(inner, name.Text)...)
		}
	}
	return signatures
}

// formatSignature returns the signature of d under name as a single element, or nil if d is not a function.
func formatSignature(d *syntax.Decl, name string) []string {
	if !slices.Contains([]string{"pattern", "pred", "fn", "builtin", "query"}, d.Keyword) {
		return nil
	}
	signature := d.Keyword + " " + name
	if d.Params != nil {
		var params []string
		for _, param := range d.Params {
			params = append(params, param.Source())
		}
		signature += "(" + strings.Join(params, ", ") + ")"
	}
	if d.Returns != nil {
		signature += " -> " + d.Returns.Source()
	}
	return []string{signature}
}
