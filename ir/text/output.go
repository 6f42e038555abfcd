package text

import (
	"bytes"
	"io"
	"strings"

	"github.com/rulegen/rulegen/internal/bulk"
)

// Output buffers the text of consecutive units until it can be written in order.
type Output struct {
	// Buf is for a writer to append to. It may already hold the text of earlier units.
	Buf []byte

	views    []view
	warnings []error
	err      error
}

// view is a slice of the source that is inserted at offset in Buf.
type view struct {
	offset int
	text   string
}

// minViewLength is the minimum length at which a view takes clearly less memory than a copy.
const minViewLength = 64

// AppendView appends text, which must be immutable. A long text is referenced instead of copied.
func (o *Output) AppendView(text string) {
	// A writer usually appends fewer bytes than this between two calls.
	const line = 512
	o.Buf = bulk.Grow(o.Buf, line)
	if len(text) < minViewLength {
		o.Buf = append(o.Buf, text...)
	} else {
		o.views = append(bulk.Grow(o.views, 1), view{len(o.Buf), text})
	}
}

// EndsWithNewline reports whether the buffered text ends in a newline.
func (o *Output) EndsWithNewline() bool {
	if last := len(o.views) - 1; last >= 0 && o.views[last].offset == len(o.Buf) {
		return strings.HasSuffix(o.views[last].text, "\n")
	}
	return bytes.HasSuffix(o.Buf, []byte("\n"))
}

// String returns the buffered text.
func (o *Output) String() string {
	var text strings.Builder
	size := len(o.Buf)
	for _, v := range o.views {
		size += len(v.text)
	}
	text.Grow(size)
	o.writeTo(&text)
	return text.String()
}

// stringWriter is a writer that cannot fail, or that retains its first error.
type stringWriter interface {
	io.Writer
	io.StringWriter
}

func (o *Output) writeTo(w stringWriter) {
	copied := 0
	for _, v := range o.views {
		_, _ = w.Write(o.Buf[copied:v.offset])
		_, _ = w.WriteString(v.text)
		copied = v.offset
	}
	_, _ = w.Write(o.Buf[copied:])
}

// Reset clears the output, and keeps its buffers.
func (o *Output) Reset() { *o = Output{Buf: o.Buf[:0], views: o.views[:0]} }

// AddWarning queues err for [Options.Warn].
func (o *Output) AddWarning(err error) { o.warnings = append(o.warnings, err) }
