// Package text holds what the parsers and writers of all formats share: the format interface, options, source files,
// diagnostics, and a pipeline that processes the functions of a module in parallel and writes them in order.
package text

import (
	"io"

	"github.com/rulegen/rulegen/ir"
)

// Format is a textual form of IR. The implementations are llvm.Format and mlir.Format.
type Format interface {
	// Parse parses src, which must not be modified while the module is in use. A syntax error is an [*Error].
	Parse(name string, src []byte, opts Options) (Module, error)
	// Transform parses each function of src, passes it to a worker, and writes the result to w. It calls newWorker
	// once on each goroutine. A worker must not retain the function, whose memory is reused.
	Transform(w io.Writer, name string, src []byte, opts Options, newWorker func() func(*ir.Func)) error
}

// Module is a parsed file that retains its functions.
type Module interface {
	// Funcs returns the function definitions in source order.
	Funcs() []*ir.Func
	// WriteTo prints the module with the current state of its functions.
	io.WriterTo
}

// Options configures parsing and printing.
type Options struct {
	// Table holds the definitions of the ops.
	Table *ir.Table
	// Jobs is the maximum number of goroutines; 0 means one for each processor.
	Jobs int
	// DisableVerify skips the checks of dominance, phi predecessors and switch cases, for input known to be valid.
	DisableVerify bool
	// Verify overrides DisableVerify, parses every metadata definition, and also runs [ir.Func.Verify] on each
	// function.
	Verify bool
	// SplitInput parses the chunks of an MLIR file between "// -----" lines as separate modules.
	SplitInput bool
	// Tidy lets the MLIR writer merge equal constants and drop unused ones. It is for runs that apply rules.
	Tidy bool
	// Warn, is called, if set, with each warning: serially, and in source order.
	Warn func(error)
}

// VerifiesBodies reports whether function bodies are verified as they are parsed.
func (o *Options) VerifiesBodies() bool { return o.Verify || !o.DisableVerify }
