// Package llvm parses and prints LLVM IR text.
//
// Only function bodies are parsed in full. Globals, attributes and metadata are indexed, and parsed on demand. The
// writer copies unchanged text from the input, so a diff of the two shows only the changes.
package llvm

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/ir/text"
)

// Format is LLVM IR text. Its methods are [Parse] and [Transform].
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

// Module is a parsed LLVM IR file. Different functions may be modified on different goroutines.
type Module struct {
	*moduleIndex
	bodies []*parsedFunc
}

// Parse parses a module. src must not be modified while the module is in use. Invalid input gives a [*text.Error].
func Parse(name string, src []byte, opts text.Options) (*Module, error) {
	x, err := indexModule(name, src, opts)
	if err != nil {
		return nil, err
	}
	m := &Module{moduleIndex: x, bodies: make([]*parsedFunc, len(x.definitions))}
	_, err = text.ProcessUnits(io.Discard, len(m.bodies), opts, func() text.UnitFunc {
		r := newFuncParser(x)
		return func(i int, _ *ir.Arena, _ *text.Output) error {
			m.bodies[i] = new(parsedFunc)
			return r.parseInto(m.bodies[i], x.definitions[i], nil)
		}
	})
	if err != nil {
		return nil, err
	}
	return m, nil
}

// Context returns the owner of the module's types and constants.
func (m *Module) Context() *ir.Context { return m.context }

// Funcs returns the function definitions in source order.
func (m *Module) Funcs() []*ir.Func {
	funcs := make([]*ir.Func, len(m.bodies))
	for i, b := range m.bodies {
		funcs[i] = b.fn
	}
	return funcs
}

// Func returns the function definition called name, without its sigil, or nil.
func (m *Module) Func(name string) *ir.Func {
	quoted := quoteName(name)
	i := slices.IndexFunc(m.bodies, func(b *parsedFunc) bool { return b.fn.Name == name || b.fn.Name == quoted })
	if i < 0 {
		return nil
	}
	return m.bodies[i].fn
}

// WriteTo prints the module with the current state of its functions.
func (m *Module) WriteTo(w io.Writer) (int64, error) {
	return m.writeModule(w, func() funcSupplier {
		return func(i int, _ *ir.Arena) (*parsedFunc, error) { return m.bodies[i], nil }
	})
}

// Transform parses each function of src, passes it to a worker and writes it to w, in parallel. A worker must not
// retain the function, whose memory is reused. newWorker is called once on each goroutine. After an error, w may have
// received a prefix of the module.
func Transform(w io.Writer, name string, src []byte, opts text.Options, newWorker func() func(*ir.Func)) error {
	x, err := indexModule(name, src, opts)
	if err != nil {
		return err
	}
	_, err = x.writeModule(w, func() funcSupplier {
		// Untouched pages cost nothing, so preallocating for a long function is cheaper than growing the slice.
		r := newFuncParser(x)
		b := &parsedFunc{items: make([]item, 0, min(len(src)>>8, 1<<13))}
		work := newWorker()
		return func(i int, arena *ir.Arena) (*parsedFunc, error) {
			if err := r.parseInto(b, x.definitions[i], arena); err != nil {
				return nil, err
			}
			work(b.fn)
			return b, nil
		}
	})
	return err
}

func indexModule(name string, src []byte, opts text.Options) (*moduleIndex, error) {
	if bytes.HasPrefix(src, []byte("BC\xC0\xDE")) || bytes.HasPrefix(src, []byte("\xDE\xC0\x17\x0B")) {
		return nil, &text.Error{
			File:    name,
			Line:    1,
			Col:     1,
			Message: "the input is LLVM bitcode; convert it to text with llvm-dis",
		}
	}
	if opts.Table == nil || opts.Table.Dialect("llvm") == nil {
		return nil, fmt.Errorf("%s: the table of ops has no dialect \"llvm\"", name)
	}
	file := text.NewFile(name, src)
	if err := file.CheckLineEndings(); err != nil {
		return nil, err
	}
	x := newModuleIndex(file, opts)
	f := x.scanModule()
	if f == nil {
		return x, nil
	}
	// A function that precedes the scan error may contain an earlier error.
	x.isIncomplete = true
	first := x.toTextError(f)
	r, b := newFuncParser(x), new(parsedFunc)
	var arena ir.Arena
	for _, g := range x.definitions {
		if g.start > f.offset {
			break
		}
		arena.Reset()
		e, ok := errors.AsType[*text.Error](r.parseInto(b, g, &arena))
		if ok && (e.Line < first.Line || e.Line == first.Line && e.Col <= first.Col) {
			return nil, e
		}
	}
	return nil, first
}

func (x *moduleIndex) toTextError(f *parseError) *text.Error {
	return x.file.Errorf(f.offset, "%s", f.message)
}

// funcSupplier returns the function at index i, ready to be written.
type funcSupplier func(i int, arena *ir.Arena) (*parsedFunc, error)

// sharedWriterState is shared by all writers of one module.
type sharedWriterState struct {
	mu sync.Mutex
	// declarations maps each newly called intrinsic to the text of its declaration.
	declarations map[string]string
	// hasStaleUseListOrder means that a function has changed, so later uselistorder directives may be invalid. It is
	// set only in a module with such directives, which is written by a single goroutine.
	hasStaleUseListOrder bool
}

func (x *moduleIndex) writeModule(w io.Writer, newSource func() funcSupplier) (int64, error) {
	opts, shared := x.opts, &sharedWriterState{declarations: map[string]string{}}
	if x.hasUseListOrder {
		opts.Jobs = 1
	}
	n, err := text.ProcessUnits(w, len(x.definitions)+1, opts, func() text.UnitFunc {
		source, out := newSource(), &writer{printer: printer{shared: shared}}
		return func(i int, arena *ir.Arena, to *text.Output) error {
			x.copyTextBefore(to, i, shared.hasStaleUseListOrder)
			if i == len(x.definitions) {
				return nil
			}
			b, err := source(i, arena)
			if err == nil {
				out.writeFunction(to, b)
			}
			return err
		}
	})
	if err != nil || len(shared.declarations) == 0 {
		return n, err
	}
	lines := []string{""}
	for _, name := range slices.Sorted(maps.Keys(shared.declarations)) {
		lines = append(lines, shared.declarations[name])
	}
	more, err := io.WriteString(w, strings.Join(append(lines, ""), x.file.Newline))
	return n + int64(more), err
}

// copyTextBefore copies the text between function i and its predecessor.
func (x *moduleIndex) copyTextBefore(out *text.Output, i int, dropOrders bool) {
	src := x.file.Text
	start, end := 0, len(src)
	if i > 0 {
		start = x.definitions[i-1].end
	}
	if i < len(x.definitions) {
		end = x.definitions[i].start
	}
	if dropOrders {
		first, _ := slices.BinarySearchFunc(x.useListOrders, start,
			func(s span, offset int) int { return s.start - offset })
		for _, order := range x.useListOrders[first:] {
			if order.start >= end {
				break
			}
			out.AppendView(src[start:order.start])
			start = order.end
		}
	}
	out.AppendView(src[start:end])
}
