// Package concrete builds small IR functions from rules, prints them as LLVM IR, and evaluates them on constants.
package concrete

import (
	"strings"
	"sync"

	"github.com/rulegen/rulegen/gen/interp"
	"github.com/rulegen/rulegen/gen/types"
	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/ir/llvm"
)

// DataLayout is the data layout of every function.
const DataLayout = "e-p:64:64-i64:64-n8:16:32:64"

// Environment holds the ops and types that the functions of one program share. It is safe for concurrent use.
type Environment struct {
	Table   *ir.Table
	Context *ir.Context
	// LLVM is the dialect of LLVM IR.
	LLVM *ir.Dialect

	opsByKind map[ir.OpKind]*ir.OpDef
	// numberLists caches the results of ListNumbers by scalar type.
	numberLists sync.Map
}

// NewEnvironment returns the environment for the ops of program.
func NewEnvironment(program *types.Program) *Environment {
	e := &Environment{Table: interp.Table(program), Context: ir.NewContext(), opsByKind: map[ir.OpKind]*ir.OpDef{}}
	e.Context.Layout, _ = ir.ParseLayout(DataLayout) // the constant is well formed
	e.LLVM = e.Table.Dialect("llvm")
	for _, def := range e.LLVM.Ops {
		if e.opsByKind[def.Kind] == nil {
			e.opsByKind[def.Kind] = def
		}
	}
	return e
}

// LookupOp returns the first op of LLVM IR that has this kind.
func (e *Environment) LookupOp(kind ir.OpKind) *ir.OpDef { return e.opsByKind[kind] }

// Function is a function under construction. It implements [ir.Source], to supply the attributes of its parameters.
type Function struct {
	*ir.Func
	facts map[*ir.Value]ir.Facts
}

// NewFunction returns a function with an empty entry block. arena may be nil.
func (e *Environment) NewFunction(name string, arena *ir.Arena) *Function {
	f := &Function{Func: ir.NewFunc(e.Context, name, arena), facts: map[*ir.Value]ir.Facts{}}
	f.Source = f
	f.AppendBlock("entry")
	return f
}

// AppendBlock adds an empty block at the end of f.
func (f *Function) AppendBlock(name string) *ir.Block {
	block := f.NewBlock(name)
	f.Body.Append(block)
	return block
}

// ListParameters returns the parameters of f.
func (f *Function) ListParameters() []*ir.Value { return f.Body.Entry().Args }

// AddParameter appends a parameter. Of facts, only NoUndef and NoFPClass are printed.
func (f *Function) AddParameter(t *ir.Type, name string, facts ir.Facts) *ir.Value {
	parameter := f.Body.Entry().AddArg(t, name)
	f.facts[parameter] = facts
	return parameter
}

// SetFacts replaces the attributes of parameter.
func (f *Function) SetFacts(parameter *ir.Value, facts ir.Facts) { f.facts[parameter] = facts }

// Facts implements [ir.Source].
func (f *Function) Facts(v *ir.Value) ir.Facts { return f.facts[v] }

// Initializer implements [ir.Source].
func (*Function) Initializer(*ir.Value) *ir.Value { return nil }

// Line implements [ir.Source].
func (*Function) Line(*ir.Op) int { return 0 }

// Describe implements [ir.Source].
func (*Function) Describe(op *ir.Op) string { return llvm.FormatOp(op) }

// returnDef defines `ret`, which no dialect declares.
var returnDef = ir.OpDef{Name: "ret", Spelling: "ret", Effects: ir.IsTerminator}

// AppendReturn terminates block with a return of result, or of void if result is absent.
func (f *Function) AppendReturn(block *ir.Block, result ...*ir.Value) {
	op := f.NewOp(&returnDef, f.Context.Void(), len(result))
	for i, v := range result {
		op.InitArg(i, v)
	}
	block.Insert(op, nil)
}

// Format prints f, which it leaves without its returns. It returns the definition and the declarations that it needs.
func (f *Function) Format() (definition string, declarations []string) {
	built := llvm.BuiltFunc{Func: f.Func, Results: map[*ir.Block]*ir.Value{}}
	for _, parameter := range f.ListParameters() {
		built.ParamAttrs = append(built.ParamAttrs, formatAttributes(f.facts[parameter]))
	}
	for block := range f.Body.Blocks() {
		last := block.Last()
		if last == nil || last.Def != &returnDef {
			continue
		}
		for _, result := range last.Args {
			built.Results[block] = result
		}
		last.Erase()
	}
	definition, rest, _ := strings.Cut(llvm.FormatModule("", built), "\n}\n")
	return definition + "\n}\n", strings.FieldsFunc(rest, func(r rune) bool { return r == '\n' })
}

// floatClassNames is in the order in which LLVM prints nofpclass.
var floatClassNames = []struct {
	classes uint16
	name    string
}{
	{ir.SignalingNaN | ir.QuietNaN, "nan"}, {ir.SignalingNaN, "snan"}, {ir.QuietNaN, "qnan"},
	{ir.NegInf | ir.PosInf, "inf"}, {ir.NegInf, "ninf"}, {ir.PosInf, "pinf"},
	{ir.NegZero | ir.PosZero, "zero"}, {ir.NegZero, "nzero"}, {ir.PosZero, "pzero"},
	{ir.NegSubnormal | ir.PosSubnormal, "sub"}, {ir.NegSubnormal, "nsub"}, {ir.PosSubnormal, "psub"},
	{ir.NegNormal | ir.PosNormal, "norm"}, {ir.NegNormal, "nnorm"}, {ir.PosNormal, "pnorm"},
}

func formatAttributes(facts ir.Facts) string {
	var attributes, classNames []string
	if facts.NoUndef {
		attributes = append(attributes, "noundef")
	}
	remaining := facts.NoFPClass
	for _, entry := range floatClassNames {
		if remaining&entry.classes == entry.classes {
			classNames = append(classNames, entry.name)
			remaining &^= entry.classes
		}
	}
	if classNames != nil {
		attributes = append(attributes, "nofpclass("+strings.Join(classNames, " ")+")")
	}
	return strings.Join(attributes, " ")
}
