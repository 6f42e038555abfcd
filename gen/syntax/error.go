package syntax

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"

	"github.com/rulegen/rulegen/ir/text"
)

// Pos is a byte offset in a file.
type Pos struct {
	File   *File
	Offset int
}

// Line returns the one-based line number of p.
func (p Pos) Line() int {
	line, _ := slices.BinarySearch(p.File.lineOffsets, p.Offset+1)
	return line
}

// Col returns the one-based column of p, in characters.
func (p Pos) Col() int {
	return utf8.RuneCountInString(p.File.Text[p.File.lineOffsets[p.Line()-1]:p.Offset]) + 1
}

// String formats p as file:line:col.
func (p Pos) String() string { return fmt.Sprintf("%s:%d:%d", p.File.Name, p.Line(), p.Col()) }

// Excerpt returns the source line of p, with a caret under p.
func (p Pos) Excerpt() string {
	start := p.File.lineOffsets[p.Line()-1]
	line, _, _ := strings.Cut(p.File.Text[start:], "\n")
	return "  " + strings.ReplaceAll(text.FormatExcerpt(line[:p.Offset-start], line[p.Offset-start:]), "\n", "\n  ")
}

// Error is an error at a position in a rule file.
type Error struct {
	Pos     Pos
	Message string
	// Detail is printed after the source line: for example, a counterexample.
	Detail string
	// Notes refer to related positions.
	Notes []*Error
}

// Errorf returns an error at pos.
func Errorf(pos Pos, format string, args ...any) *Error {
	return &Error{Pos: pos, Message: fmt.Sprintf(format, args...)}
}

// Note adds a note at pos to e, and returns e.
func (e *Error) Note(pos Pos, format string, args ...any) *Error {
	e.Notes = append(e.Notes, Errorf(pos, format, args...))
	return e
}

// Error formats the position, the message, the source line with a caret, the detail and the notes.
func (e *Error) Error() string { return e.formatAtLevel("error") }

func (e *Error) formatAtLevel(level string) string {
	message := e.Message
	// The message may quote a token of any length.
	if end := 500; len(message) > 2*end {
		message = strings.ToValidUTF8(message[:end]+"..."+message[len(message)-end:], "")
	}
	text := fmt.Sprintf("%s: %s: %s\n%s", e.Pos, level, message, e.Pos.Excerpt())
	if e.Detail != "" {
		text += "\n" + strings.TrimRight(e.Detail, "\n")
	}
	for _, note := range e.Notes {
		text += "\n" + note.formatAtLevel("note")
	}
	return text
}

// Errors holds all errors of one run.
type Errors []*Error

// MaxErrors is the number of errors at which a phase stops.
const MaxErrors = 100

// CheckLimit reports whether list has reached [MaxErrors]. The first time, it appends an error at pos that says so.
func (list *Errors) CheckLimit(pos Pos) bool {
	const limitMessage = "too many errors"
	n := len(*list)
	if n >= MaxErrors && (*list)[n-1].Message != limitMessage {
		*list = append(*list, Errorf(pos, limitMessage))
	}
	return n >= MaxErrors
}

// Error formats the errors, one after another.
func (list Errors) Error() string {
	texts := make([]string, len(list))
	for i, e := range list {
		texts[i] = e.Error()
	}
	return strings.Join(texts, "\n")
}

// Err returns the errors in source order, with one for each position, or nil if there are none.
func (list Errors) Err() error {
	if len(list) == 0 {
		return nil
	}
	list = slices.Clone(list) // compaction would otherwise leave nil entries in the caller's slice
	slices.SortStableFunc(list, func(a, b *Error) int {
		return cmp.Or(cmp.Compare(a.Pos.File.Name, b.Pos.File.Name), cmp.Compare(a.Pos.Offset, b.Pos.Offset))
	})
	return slices.CompactFunc(list, func(a, b *Error) bool { return a.Pos == b.Pos })
}

// SuggestName returns "; did you mean x?" for the entry of known that is closest to the misspelled name, or "".
func SuggestName(name string, known []string) string {
	best, least := "", min(len(name)/3+1, 3)+1
	for _, k := range known {
		if len(name) > len(k)+least {
			continue
		}
		d := levenshtein.ComputeDistance(strings.ToLower(name), strings.ToLower(k))
		if d < len(name) && (d < least || d == least && best != "" && k < best) {
			best, least = k, d
		}
	}
	if best == "" {
		return ""
	}
	return "; did you mean " + best + "?"
}
