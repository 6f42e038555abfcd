package syntax

import "strings"

// Edit replaces the bytes from offset Start up to End of a source text by Text.
type Edit struct {
	Start, End int
	Text       string
}

// ApplyEdits returns text[start:end] with edits applied. The edits must be sorted, disjoint and within that range.
func ApplyEdits(text string, start, end int, edits []Edit) string {
	var result strings.Builder
	for _, edit := range edits {
		result.WriteString(text[start:edit.Start])
		result.WriteString(edit.Text)
		start = edit.End
	}
	result.WriteString(text[start:end])
	return result.String()
}
