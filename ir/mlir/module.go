// Package mlir parses and prints MLIR text.
//
// Only function bodies become IR; all other text is copied. An op is parsed in generic form, or in the custom form that
// the assemblyFormat of its definition gives. The uses of a constant op become constant operands. Unchanged text is
// copied from the input.
package mlir

import (
	"bytes"
	"errors"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/ir/text"
)

// Format is MLIR text. Its methods are [Parse] and [Transform].
var Format text.Format = textFormat{}

type textFormat struct{}

func (textFormat) Parse(name string, src []byte, opts text.Options) (text.Module, error) {
	module, err := Parse(name, src, opts)
	if err != nil {
		return nil, err
	}
	return module, nil
}

func (textFormat) Transform(
	w io.Writer, name string, src []byte, opts text.Options, newWorker func() func(*ir.Func),
) error {
	return Transform(w, name, src, opts, newWorker)
}

// Module is a parsed MLIR file. It references the source, which must not be modified.
type Module struct {
	file  *text.File
	opts  text.Options
	units []unit
	// funcs and names are parallel to units. An entry is nil if the unit is only copied.
	funcs []*parsedFunc
	// names maps each parsed value to its source name, which the output preserves.
	names []map[*ir.Value]string
}

// Parse parses a file. A function that contains an unknown custom form is kept as text, with a warning.
func Parse(name string, src []byte, opts text.Options) (*Module, error) {
	m, forms := &Module{file: text.NewFile(name, src), opts: opts}, newFormTable(opts.Table)
	var err error
	m.units, err = scanFile(m.file, opts.SplitInput)
	if err != nil {
		return nil, err
	}
	m.funcs, m.names = make([]*parsedFunc, len(m.units)), make([]map[*ir.Value]string, len(m.units))
	_, err = text.ProcessUnits(io.Discard, len(m.units), opts, func() text.UnitFunc {
		r := newFuncParser(forms, opts)
		return func(i int, _ *ir.Arena, out *text.Output) error {
			fn := new(parsedFunc)
			ok, err := r.parseUnit(fn, m.units[i], nil, out)
			if ok {
				m.funcs[i], m.names[i] = fn, collectOriginalNames(fn)
			}
			return err
		}
	})
	if err != nil {
		return nil, err
	}
	return m, nil
}

// parseUnit parses the function of u into fn. It returns false if u has no function, or must be copied.
func (r *funcParser) parseUnit(fn *parsedFunc, u unit, arena *ir.Arena, out *text.Output) (bool, error) {
	if u.chunk == nil {
		return false, nil
	}
	err := r.parseFunction(fn, u, arena)
	if unknown, ok := errors.AsType[skippedFunctionError](err); ok {
		out.AddWarning(unknown.warning)
		return false, nil
	}
	for _, warning := range r.warnings {
		out.AddWarning(warning)
	}
	return err == nil && fn.Body.Entry() != nil, err
}

func collectOriginalNames(fn *parsedFunc) map[*ir.Value]string {
	names := map[*ir.Value]string{}
	recordName := func(v *ir.Value) {
		if v.Name != "" {
			names[v] = v.Name
		}
	}
	for _, region := range append(slices.Clone(fn.regions), fn.body) {
		for b := range region.region.Blocks() {
			recordName(&b.Label)
			for _, arg := range b.Args {
				recordName(arg)
			}
		}
	}
	for op := range fn.Ops() {
		for i := range op.NumResults() {
			recordName(op.Result(i))
		}
	}
	return names
}

// Funcs returns the parsed functions in source order.
func (m *Module) Funcs() []*ir.Func {
	var funcs []*ir.Func
	for _, fn := range m.funcs {
		if fn != nil {
			funcs = append(funcs, fn.Func)
		}
	}
	return funcs
}

// WriteTo prints the module with the current state of its functions. Parsed values keep their source names.
func (m *Module) WriteTo(w io.Writer) (int64, error) {
	style := newOutputStyle(m.file, m.opts)
	return text.ProcessUnits(w, len(m.units), m.opts, func() text.UnitFunc {
		var writer writer
		return func(i int, _ *ir.Arena, out *text.Output) error {
			return writer.writeUnit(out, style, m.units[i], m.funcs[i], maps.Clone(m.names[i]))
		}
	})
}

// outputStyle holds the output options for all units of a file.
type outputStyle struct {
	file            *text.File
	mergesConstants bool
	// dropsComments omits the comment lines of a lit test, in which FileCheck would match its own patterns.
	dropsComments bool
}

func newOutputStyle(file *text.File, opts text.Options) outputStyle {
	return outputStyle{file, opts.Tidy, opts.Tidy && hasTestDirective(file.Text)}
}

// hasTestDirective reports whether a comment in src starts with a lit or FileCheck directive.
func hasTestDirective(src string) bool {
	for offset := 0; ; {
		slash := strings.IndexByte(src[offset:], '/')
		if slash < 0 {
			return false
		}
		start := strings.LastIndexByte(src[:offset+slash], '\n') + 1
		offset = findLineEnd(src, offset+slash)
		comment := findComment(src[start:offset])
		if strings.HasPrefix(comment, "// RUN:") || strings.HasPrefix(comment, "// CHECK") {
			return true
		}
	}
}

// findComment returns the comment that ends line, or "". A string literal cannot span lines.
func findComment(line string) string {
	inString := false
	for i := 0; i < len(line); i++ {
		switch {
		case line[i] == '"':
			inString = !inString
		case inString && line[i] == '\\':
			i++
		case !inString && strings.HasPrefix(line[i:], "//"):
			return line[i:]
		}
	}
	return ""
}

// writeUnit writes the unit u. If fn is not nil, it replaces the source body.
func (w *writer) writeUnit(out *text.Output, s outputStyle, u unit, fn *parsedFunc, names map[*ir.Value]string) error {
	start, copied := len(out.Buf), s.file.Text[u.prefixStart:u.body]
	if fn == nil {
		copied = s.file.Text[u.prefixStart:max(u.body, u.end)]
	}
	if s.dropsComments {
		out.Buf = append(out.Buf, copied...)
	} else {
		out.AppendView(copied)
	}
	if fn != nil {
		w.mergesConstants = s.mergesConstants && !fn.NoOpt
		buf, err := w.writeBody(out.Buf, fn, names)
		if err != nil {
			return err
		}
		out.Buf = buf
	}
	if s.dropsComments {
		out.Buf = dropCommentLines(out.Buf, start, u.prefixStart == 0)
	}
	return nil
}

// dropCommentLines removes the comment lines other than separators from buf[start:], which may begin in the middle of a
// line.
func dropCommentLines(buf []byte, start int, atLineStart bool) []byte {
	kept := buf[:start]
	for line := range bytes.Lines(buf[start:]) {
		if !atLineStart || !bytes.HasPrefix(bytes.TrimSpace(line), []byte("//")) ||
			bytes.HasPrefix(line, []byte(separator)) {
			kept = append(kept, line...)
		}
		atLineStart = true
	}
	return kept
}

// Transform parses each function of src, passes it to a worker, and writes the result to w. It calls newWorker once on
// each goroutine. A worker must not retain the function, whose memory is reused.
func Transform(w io.Writer, name string, src []byte, opts text.Options, newWorker func() func(*ir.Func)) error {
	file, forms := text.NewFile(name, src), newFormTable(opts.Table)
	units, err := scanFile(file, opts.SplitInput)
	if err != nil {
		return err
	}
	style := newOutputStyle(file, opts)
	_, err = text.ProcessUnits(w, len(units), opts, func() text.UnitFunc {
		r, work := newFuncParser(forms, opts), newWorker()
		var writer writer
		var fn parsedFunc
		return func(i int, arena *ir.Arena, out *text.Output) error {
			ok, err := r.parseUnit(&fn, units[i], arena, out)
			if err != nil {
				return err
			}
			if !ok {
				return writer.writeUnit(out, style, units[i], nil, nil)
			}
			work(fn.Func)
			return writer.writeUnit(out, style, units[i], &fn, nil)
		}
	})
	return err
}
