package mlir

import (
	"strings"
	"sync"

	"github.com/rulegen/rulegen/ir"
)

// opForm is a definition and its lazily compiled format.
type opForm struct {
	def *ir.OpDef
	// opaqueDef replaces def for an op that has the effects of def but not its semantics. No rule matches such an op.
	opaqueDef *ir.OpDef
	// next is the next definition with the same spelling, which is tried if this format does not match.
	next *opForm

	once   sync.Once
	format *format
	err    error
	// isStandard means that def belongs to one of the dialects whose syntax the library describes in full. A user's
	// definition may describe only some of the valid forms of its op.
	isStandard bool
}

func (f *opForm) getFormat() (*format, error) {
	f.once.Do(func() {
		f.format, f.err = compileFormat(f.def)
		f.isStandard = isStandardOp(f.def)
		f.opaqueDef = &ir.OpDef{
			Name:     f.def.Name,
			Spelling: f.def.Spelling,
			Dialect:  f.def.Dialect,
			Effects:  f.def.Effects,
		}
		// An opaque op may have any operands, so it inherits only requirements on a list of operands.
		if len(f.def.Params) == 1 && f.def.Params[0].Kind == ir.Operands {
			f.opaqueDef.Requires = f.def.Requires
		}
	})
	return f.format, f.err
}

// formTable maps spellings to the MLIR ops of a table. It is safe for concurrent use.
type formTable struct {
	table      *ir.Table
	bySpelling map[string]*opForm
}

func newFormTable(table *ir.Table) *formTable {
	t := &formTable{table: table, bySpelling: make(map[string]*opForm, 512)}
	if table == nil {
		t.table = new(ir.Table)
	}
	for _, dialect := range t.table.Dialects {
		if dialect.Name == "llvm" {
			continue
		}
		all := make([]opForm, len(dialect.Ops))
		for i := len(all) - 1; i >= 0; i-- {
			def := dialect.Ops[i]
			all[i].def, all[i].next = def, t.bySpelling[def.Spelling]
			t.bySpelling[def.Spelling] = &all[i]
		}
	}
	return t
}

// lookupUnprefixed returns the op that name denotes without a dialect prefix, or nil. next is the first byte of the
// following token.
func (t *formTable) lookupUnprefixed(name string, next byte) *opForm {
	if name == "constant" && next != '@' {
		return t.bySpelling["arith.constant"]
	}
	if f := t.bySpelling["func."+name]; f != nil {
		return f
	}
	return t.bySpelling["builtin."+name]
}

// lookupDef returns the form of def, or nil if def is not an MLIR op of the table.
func (t *formTable) lookupDef(def *ir.OpDef) *opForm {
	f := t.bySpelling[def.Spelling]
	for f != nil && f.def != def {
		f = f.next
	}
	return f
}

// findConstantFormat returns the format of the op that defines constants of kind in the dialect prefix, or nil.
func (t *formTable) findConstantFormat(prefix string, kind ir.ConstKind) *format {
	for _, dialect := range t.table.Dialects {
		if len(dialect.Ops) == 0 || dialect.Name == "llvm" || getDialectPrefix(dialect.Ops[0]) != prefix {
			continue
		}
		for _, def := range dialect.Ops {
			if !strings.Contains(def.Format, "constant") && !strings.Contains(def.Format, "is(") {
				continue
			}
			if f, err := t.lookupDef(def).getFormat(); err == nil && f.isConstant && f.constant == kind {
				return f
			}
		}
	}
	return nil
}

func getDialectPrefix(def *ir.OpDef) string {
	prefix, _, _ := strings.Cut(def.Spelling, ".")
	return prefix
}

func isStandardOp(def *ir.OpDef) bool {
	switch getDialectPrefix(def) {
	case "builtin", "func", "arith", "math", "ub", "cf", "scf", "llvm", "memref", "tensor", "vector":
		return true
	}
	return false
}
