package mine

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/ir/llvm"
	"github.com/rulegen/rulegen/ir/text"
)

// This file converts fragments and rewrites to LLVM IR.

// functionBuilder fills a parsed function that has only its parameters, the calls that add uses, and a return.
type functionBuilder struct {
	operations *operationTable
	function   *ir.Func
	builder    ir.Builder
	// values has the value of each node that has been built.
	values  [maxNodes]*ir.Value
	opCount int
	err     error
}

// formatSkeleton returns the function for f, with poison in place of the results of its ops.
func formatSkeleton(name string, f *fragment, context *ir.Context) string {
	const parameterNames = "xyzwuvabc"
	var parameters []string
	var uses strings.Builder
	for i, n := range f.nodes {
		t := n.typ.toIRType(context).String()
		if n.isInput() {
			if slices.ContainsFunc(f.facts, func(k fact) bool { return k.kind == wellDefinedFact && k.input == i }) {
				t += " noundef"
			}
			parameters = append(parameters, fmt.Sprintf("%s %%%c", t, parameterNames[len(parameters)]))
		} else if n.isShared {
			fmt.Fprintf(&uses, "  call void @use_%s(%[1]s poison)\n", t)
		}
	}
	resultType := f.nodes[f.getRootIndex()].typ.toIRType(context)
	return fmt.Sprintf("define %s @%s(%s) {\n%s  ret %[1]s poison\n}\n",
		resultType, name, strings.Join(parameters, ", "), uses.String())
}

// parseSkeletons returns a module with a skeleton of f for each of names.
func (w *worker) parseSkeletons(f *fragment, names ...string) (*llvm.Module, error) {
	var source strings.Builder
	for _, name := range names {
		source.WriteString(formatSkeleton(name, f, w.operations.context))
	}
	var usedTypes []valueType
	for _, n := range f.nodes {
		if n.isShared && !slices.Contains(usedTypes, n.typ) {
			usedTypes = append(usedTypes, n.typ)
			fmt.Fprintf(&source, "declare void @use_%s(%[1]s)\n", n.typ.toIRType(w.operations.context))
		}
	}
	return llvm.Parse("fragment.ll", []byte(source.String()), text.Options{Table: w.table, Jobs: 1})
}

// buildFragment returns a module whose only function, @f, computes f.
func (w *worker) buildFragment(f *fragment) (*llvm.Module, error) {
	module, err := w.parseSkeletons(f, "f")
	if err != nil {
		return nil, err
	}
	return module, w.fillFunction(module.Func("f"), newIdentityRewrite(f))
}

// formatFragment returns f as the function @f.
func (w *worker) formatFragment(f *fragment) (string, error) {
	module, err := w.buildFragment(f)
	if err != nil {
		return "", err
	}
	return formatModule(module)
}

// formatPair returns r as the functions @src and @tgt.
func (w *worker) formatPair(r *rewrite) (string, error) {
	module, err := w.parseSkeletons(r.source, "src", "tgt")
	if err != nil {
		return "", err
	}
	if err := w.fillFunction(module.Func("src"), newIdentityRewrite(r.source)); err != nil {
		return "", err
	}
	target := *r
	target.source = &fragment{nodes: r.source.nodes}
	if err := w.fillFunction(module.Func("tgt"), &target); err != nil {
		return "", err
	}
	return formatModule(module)
}

func newIdentityRewrite(f *fragment) *rewrite {
	return &rewrite{source: f, result: operand{index: f.getRootIndex()}}
}

func formatModule(module *llvm.Module) (string, error) {
	var output strings.Builder
	_, err := module.WriteTo(&output)
	return output.String(), err
}

// fillFunction makes the skeleton function assume the facts of r.source, use its shared ops and return r.result.
func (w *worker) fillFunction(function *ir.Func, r *rewrite) error {
	entry := function.Body.Entry()
	user := entry.First()
	b := functionBuilder{operations: w.operations, function: function, builder: ir.Builder{}.Before(user)}
	parameters := entry.Args
	for i, n := range r.source.nodes {
		if n.isInput() {
			b.values[i] = parameters[0]
			parameters = parameters[1:]
		}
	}
	for _, known := range r.source.facts {
		b.buildAssume(known, r.source.nodes[known.input].typ)
	}
	nodes := slices.Concat(r.source.nodes, r.created)
	var used []*ir.Value
	for i, n := range r.source.nodes {
		if n.isShared {
			used = append(used, b.buildOperand(nodes, operand{index: i}, n.typ))
		}
	}
	used = append(used, b.buildOperand(nodes, r.result, nodes[r.source.getRootIndex()].typ))
	if b.err != nil {
		return b.err
	}
	for _, v := range used {
		user.SetArg(len(user.Args)-1, v)
		user = user.Next()
	}
	return nil
}

// buildOperand returns the value of o, which has type t, after creating those of nodes that it needs.
func (b *functionBuilder) buildOperand(nodes []node, o operand, t valueType) *ir.Value {
	if o.isConstant() {
		return t.toIRConstant(b.function.Context, o.constant)
	}
	if b.values[o.index] == nil {
		n := &nodes[o.index]
		var args []*ir.Value
		for position, arg := range n.getOperands() {
			args = append(args, b.buildOperand(nodes, arg, n.operation.getOperandType(position)))
		}
		b.values[o.index] = b.createOp(n.operation.signature, args...)
	}
	return b.values[o.index]
}

// buildAssume creates an llvm.assume of known, whose input has type t. A parameter attribute gives wellDefinedFact.
func (b *functionBuilder) buildAssume(known fact, t valueType) {
	if known.kind == wellDefinedFact {
		return
	}
	defs := b.operations.defsByName
	value, predicate := b.values[known.input], known.predicate
	if known.kind == knownBitsFact {
		mask := t.toIRConstant(b.function.Context, known.mask)
		value = b.createOp(signature{def: defs["and"], resultType: t}, value, mask)
		predicate = ir.EQ
	}
	comparison := signature{def: defs["icmp"], predicate: predicate, resultType: boolType}
	condition := b.createOp(comparison, value, b.buildOperand(nil, known.other, t))
	if b.err == nil {
		_, b.err = b.builder.Create(defs["assume"], ir.Attrs{}, []*ir.Value{condition})
	}
}

// createOp returns the result of a new op, or nil after an error.
func (b *functionBuilder) createOp(s signature, args ...*ir.Value) (result *ir.Value) {
	if b.err == nil {
		b.opCount++
		builder := b.builder.Flags(s.flags).Named(fmt.Sprint("v", b.opCount))
		context := b.function.Context
		result, b.err = builder.Create(s.def, s.getAttrs(context), args, s.resultType.toIRType(context))
	}
	return result
}

// countLiveOps returns the number of ops that the return and the calls of function depend on, apart from assumes.
func countLiveOps(function *ir.Func) int {
	var live []*ir.Op
	var addOperands func(op *ir.Op)
	addOperands = func(op *ir.Op) {
		for _, arg := range op.Args {
			if arg.Op != nil && !slices.Contains(live, arg.Op) {
				live = append(live, arg.Op)
				addOperands(arg.Op)
			}
		}
	}
	for op := range function.Ops() {
		if op.Type.Kind == ir.Void && op.Def.Kind != ir.Assume {
			addOperands(op)
		}
	}
	return len(live)
}
