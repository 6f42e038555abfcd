package text

import (
	"fmt"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
	"unsafe"
)

// File is the text of an input. It is safe for concurrent use.
type File struct {
	Name string
	// Text is the content, without a byte-order mark.
	Text string
	// Newline is the line ending of the first line, which inserted lines also use.
	Newline string

	once  sync.Once
	lines []int // the newline count before each multiple of lineIndexStride
}

const lineIndexStride = 4096

// NewFile returns a view of src, which must not be modified while the file or any IR parsed from it is in use.
func NewFile(name string, src []byte) *File {
	f := &File{Name: name, Newline: "\n"}
	f.Text = strings.TrimPrefix(unsafe.String(unsafe.SliceData(src), len(src)), "\uFEFF")
	if end := strings.IndexByte(f.Text, '\n'); end > 0 && f.Text[end-1] == '\r' {
		f.Newline = "\r\n"
	}
	return f
}

// CheckLineEndings returns an error if the file's line endings are unsupported.
func (f *File) CheckLineEndings() error {
	if why := DiagnoseLineEndings(f.Text); why != "" {
		return &Error{File: f.Name, Line: 1, Col: 1, Message: why}
	}
	return nil
}

// DiagnoseLineEndings returns an error message if text has CR-only line endings, and otherwise "".
func DiagnoseLineEndings(text string) string {
	if !strings.Contains(text, "\n") && strings.Contains(strings.TrimSpace(text), "\r") {
		return "the lines of this file end in CR alone; save it with LF or CRLF"
	}
	return ""
}

// Line returns the 1-based line number of offset in Text.
func (f *File) Line(offset int) int {
	f.once.Do(func() {
		f.lines = make([]int, len(f.Text)/lineIndexStride+1)
		for i := 1; i < len(f.lines); i++ {
			f.lines[i] = f.lines[i-1] + strings.Count(f.Text[(i-1)*lineIndexStride:i*lineIndexStride], "\n")
		}
	})
	return 1 + f.lines[offset/lineIndexStride] + strings.Count(f.Text[offset-offset%lineIndexStride:offset], "\n")
}

// Errorf returns an error at an offset in Text.
func (f *File) Errorf(offset int, format string, args ...any) *Error {
	offset = max(0, min(offset, len(f.Text)))
	before := f.Text[strings.LastIndexByte(f.Text[:offset], '\n')+1 : offset]
	after, _, _ := strings.Cut(f.Text[offset:], "\n")
	return &Error{
		File:    f.Name,
		Line:    f.Line(offset),
		Col:     utf8.RuneCountInString(before) + 1,
		Message: fmt.Sprintf(format, args...),
		excerpt: "\n" + FormatExcerpt(before, strings.TrimSuffix(after, "\r")),
	}
}

// Warningf is [File.Errorf] for a non-fatal diagnostic. It prints as one line.
func (f *File) Warningf(offset int, format string, args ...any) *Error {
	e := f.Errorf(offset, format, args...)
	e.warning = true
	return e
}

// Error is a diagnostic at a location in a file.
type Error struct {
	File string
	// Line and Col count from 1, and Col counts characters.
	Line, Col int
	Message   string

	excerpt string
	warning bool
}

// Error formats the location and message, followed by the source line and a caret.
func (e *Error) Error() string {
	if e.warning {
		return fmt.Sprintf("%s:%d:%d: warning: %s", e.File, e.Line, e.Col, e.Message)
	}
	return fmt.Sprintf("%s:%d:%d: error: %s%s", e.File, e.Line, e.Col, e.Message, e.excerpt)
}

// maxExcerptBytes is the maximum number of bytes of a line that are shown on each side of the caret.
const maxExcerptBytes = 80

// FormatExcerpt returns the line before+after, truncated if it is long, and a caret under the start of after.
func FormatExcerpt(before, after string) string {
	if len(before) > maxExcerptBytes {
		before = "..." + strings.ToValidUTF8(before[len(before)-maxExcerptBytes:], "")
	}
	if len(after) > maxExcerptBytes {
		after = strings.ToValidUTF8(after[:maxExcerptBytes], "") + "..."
	}
	// Control characters must not reach a terminal.
	shown := strings.Map(func(r rune) rune {
		if r != '\t' && unicode.IsControl(r) {
			return utf8.RuneError
		}
		return r
	}, before+after)
	indent := strings.Map(func(r rune) rune {
		if r == '\t' {
			return r
		}
		return ' '
	}, before)
	return shown + "\n" + indent + "^"
}
