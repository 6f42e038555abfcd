package llvm

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/ir/text"
)

// BuiltFunc is a function that was built through package ir rather than parsed. The arguments of its entry block are
// its parameters.
type BuiltFunc struct {
	*ir.Func
	// ParamAttrs holds the attributes of each parameter as text, such as "noundef". It may be short.
	ParamAttrs []string
	// Results gives the value that each block without a terminator returns. If it is empty, they return void.
	Results map[*ir.Block]*ir.Value
}

// getEmptyIndex returns the index of an empty module, which supplies the syntax of LLVM's instructions.
var getEmptyIndex = sync.OnceValue(func() *moduleIndex {
	return &moduleIndex{file: text.NewFile("", nil), ops: newOpTable(new(ir.Dialect))}
})

func newBuiltPrinter(shared *sharedWriterState) *printer {
	return &printer{
		parsedFunc: &parsedFunc{module: getEmptyIndex()},
		out:        new(text.Output),
		names:      map[*ir.Value]string{},
		shared:     shared,
	}
}

// FormatModule prints funcs as a module, with dataLayout unless it is empty, and declarations of the globals that they
// use. An op that LLVM lacks is printed as a call of a function with its spelling.
func FormatModule(dataLayout string, funcs ...BuiltFunc) string {
	var sections []string
	if dataLayout != "" {
		sections = append(sections, `target datalayout = "`+dataLayout+"\"\n")
	}
	shared := &sharedWriterState{declarations: map[string]string{}}
	for _, f := range funcs {
		p := newBuiltPrinter(shared)
		p.printBuiltFunc(f)
		sections = append(sections, p.out.String())
	}
	for _, f := range funcs {
		delete(shared.declarations, quoteName(f.Name))
	}
	var declarations strings.Builder
	for _, name := range slices.Sorted(maps.Keys(shared.declarations)) {
		declarations.WriteString(shared.declarations[name] + "\n")
	}
	if declarations.Len() > 0 {
		sections = append(sections, declarations.String())
	}
	return strings.Join(sections, "\n")
}

// FormatOp prints op, which is in a block of a built function, as [FormatModule] does but on one line.
func FormatOp(op *ir.Op) string {
	p := newBuiltPrinter(nil)
	p.nameBuiltValues(op.Block.Func)
	p.printBuiltOp(op)
	lines := strings.Split(strings.TrimSpace(p.out.String()), "\n")
	for i, line := range lines {
		lines[i] = strings.TrimSpace(line)
	}
	return strings.Join(lines, " ")
}

// nameBuiltValues gives each value and block of f a unique name, which is its own with a numeric suffix if needed.
func (p *printer) nameBuiltValues(f *ir.Func) {
	isReserved := map[string]bool{}
	assignName := func(v *ir.Value, defaultName string) {
		prefix := cmp.Or(v.Name, defaultName)
		name := prefix
		for suffix := 2; isReserved[name]; suffix++ {
			name = prefix + strconv.Itoa(suffix)
		}
		isReserved[name] = true
		p.names[v] = quoteName(name)
	}
	for block := range f.Body.Blocks() {
		for _, arg := range block.Args {
			assignName(arg, "arg")
		}
		assignName(&block.Label, "bb")
		for op := range block.Ops() {
			for i := range op.NumResults() {
				assignName(op.Result(i), "t")
			}
		}
	}
}

func (p *printer) printBuiltFunc(f BuiltFunc) {
	p.nameBuiltValues(f.Func)
	entry, resultType := f.Body.Entry(), f.Context.Void()
	for _, result := range f.Results {
		resultType = result.Type
	}
	p.printType("define ", resultType)
	p.writeStrings(" @", quoteName(f.Name), "(")
	for i, param := range entry.Args {
		p.printType(getListSeparator(i), param.Type)
		if i < len(f.ParamAttrs) && f.ParamAttrs[i] != "" {
			p.writeStrings(" ", f.ParamAttrs[i])
		}
		p.writeStrings(" %", p.names[param])
	}
	p.writeStrings(") {\n")
	for block := range f.Body.Blocks() {
		if block != entry || entry.Next() != nil {
			p.writeStrings(p.names[&block.Label], ":\n")
		}
		for op := range block.Ops() {
			p.printBuiltOp(op)
		}
		switch last, result := block.Last(), f.Results[block]; {
		case last != nil && last.Effects&ir.IsTerminator != 0:
		case result != nil:
			p.declareGlobals(result)
			p.printTypedValues("  ret ", result)
			p.writeStrings("\n")
		case resultType.Kind == ir.Void:
			p.writeStrings("  ret void\n")
		default:
			p.writeStrings("  unreachable\n")
		}
	}
	p.writeStrings("}\n")
}

func getListSeparator(index int) string {
	if index == 0 {
		return ""
	}
	return ", "
}

func (p *printer) printBuiltOp(op *ir.Op) {
	def := op.Def
	isLLVM := def.Format == "" && (isIntrinsic(def) || p.module.ops.lookupInstruction(def.Spelling) != nil)
	if def.Kind == ir.Call && p.shared != nil && op.Args[0].Const != nil && op.Args[0].Const.Kind == ir.GlobalConst {
		p.shared.addDeclaration(op.Args[0].Const.Text, op.Type, op.Args[1:])
	}
	p.declareGlobals(op.Args...)
	for i := range max(op.NumResults(), 1) {
		p.writeStrings("  ")
		if op.Type.Kind != ir.Void {
			p.writeStrings("%", p.names[op.Result(i)], " = ")
		}
		if isLLVM {
			p.printFromFields(op, nil)
		} else {
			p.printForeignOp(op, i)
		}
		p.writeStrings("\n")
	}
}

// declareGlobals declares each global in values that has no declaration yet as an external variable.
func (p *printer) declareGlobals(values ...*ir.Value) {
	for _, v := range values {
		if v.Const == nil || p.shared == nil {
			continue
		}
		p.declareGlobals(v.Const.Elems...)
		if name := v.Const.Text; v.Const.Kind == ir.GlobalConst && p.shared.declarations[name] == "" {
			addressSpace := strings.TrimPrefix(v.Type.String(), "ptr")
			p.shared.declarations[name] = "@" + name + " = external" + addressSpace + " global i8"
		}
	}
}

// printForeignOp prints result resultIndex of an op of another dialect as a call. Its attributes become further
// arguments, and its flags a comment.
func (p *printer) printForeignOp(op *ir.Op, resultIndex int) {
	name, context := op.Def.Spelling, op.Type.Context
	if len(op.Def.Results) > 1 {
		name += "." + op.Def.Results[resultIndex].Name
	}
	args := slices.Clone(op.Args)
	for _, param := range op.Def.Params {
		switch param.Kind {
		case ir.IntPred, ir.FloatPred:
			args = append(args, context.Int(8).Int(int(op.Pred)))
		case ir.NatAttr:
			args = append(args, context.Int(64).Int(op.Nat))
		case ir.ListAttr:
			for _, element := range op.List {
				args = append(args, context.Int(64).Int(element))
			}
		default:
		}
	}
	resultType := op.Result(resultIndex).Type
	p.printType("call ", resultType)
	p.writeStrings(" @", quoteName(name), "(")
	p.printTypedValues("", args...)
	p.writeStrings(")")
	flags := strings.Fields(op.Flags.String())
	for i, flag := range op.Def.UserFlags {
		if op.Flags&(ir.FirstUserFlag<<i) != 0 {
			flags = append(flags, flag)
		}
	}
	if len(flags) > 0 {
		p.writeStrings(" ; ", strings.Join(flags, " "))
	}
	if p.shared != nil {
		p.shared.addDeclaration(quoteName(name), resultType, args)
	}
}
