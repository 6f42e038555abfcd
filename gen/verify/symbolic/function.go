package symbolic

import (
	"fmt"
	"slices"

	"github.com/rulegen/rulegen/gen/types"
	"github.com/rulegen/rulegen/gen/verify/term"
	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/ir/llvm"
)

// funcBuilder builds an IR function from the nodes of an instance.
type funcBuilder struct {
	*instance
	built llvm.BuiltFunc
	// block is where ops are appended.
	block  *ir.Block
	values map[*node]*ir.Value
	// emitted lists the nodes for which ops were created, in order.
	emitted []*node
	// root is the node whose phis share their predecessors.
	root *node
	// inputs lists the nodes of the first parameters. Each further parameter selects the predecessor of some phis.
	inputs []*node
}

// newFuncBuilder returns a builder of a function called name, with a parameter for each input of the problem.
func (in *instance) newFuncBuilder(name string, root *node) *funcBuilder {
	f := ir.NewFunc(in.encoder.context, name, nil)
	b := &funcBuilder{
		instance: in, root: root, values: map[*node]*ir.Value{},
		built: llvm.BuiltFunc{Func: f, Results: map[*ir.Block]*ir.Value{}},
	}
	b.startBlock(f.NewBlock("entry"))
	for _, n := range in.encoder.nodes {
		switch {
		case n.kind != input || n.replacement != nil || n.typ == nil || n.typ.Kind == ir.Void:
		case n.typ.Kind == ir.Label:
			b.values[n] = &f.NewBlock(in.getName(n)).Label
		default:
			b.inputs = append(b.inputs, n)
			b.values[n] = b.addParam(in.getType(n.typ), in.getName(n))
		}
	}
	return b
}

func (b *funcBuilder) addParam(t *ir.Type, name string) *ir.Value {
	b.built.ParamAttrs = append(b.built.ParamAttrs, "noundef")
	return b.built.Body.Entry().AddArg(t, name)
}

// addSelectorParam adds a parameter that selects the predecessor of a block with phis.
func (b *funcBuilder) addSelectorParam() *ir.Value {
	return b.addParam(b.encoder.context.Int(8), fmt.Sprint("edge.", len(b.built.ParamAttrs)-len(b.inputs)+1))
}

func (b *funcBuilder) startBlock(block *ir.Block) {
	b.built.Body.Append(block)
	b.block = block
}

// findLLVMDef returns the op of the LLVM dialect with this name.
func (b *funcBuilder) findLLVMDef(name string) *types.Def {
	defs := b.encoder.program.Dialects[b.encoder.llvmDialect].Defs
	return defs[slices.IndexFunc(defs, func(def *types.Def) bool { return def.Name == name })]
}

// appendOp appends an op of def, without folding it.
func (b *funcBuilder) appendOp(def *types.Def, t *ir.Type, attrs ir.Attrs, args ...*ir.Value) *ir.Op {
	op := b.built.NewOp(&def.Origin.OpDef, t, len(args))
	op.Attrs = attrs
	for i, arg := range args {
		op.InitArg(i, arg)
	}
	if len(def.Results) > 1 {
		b.built.InitResults(op, slices.Repeat([]*ir.Type{t}, len(def.Results)-1))
	}
	b.block.Insert(op, nil)
	return op
}

// appendNamed appends an op of the LLVM dialect that no node stands for, and returns its result, which has type t.
func (b *funcBuilder) appendNamed(name, defName string, t *ir.Type, attrs ir.Attrs, args ...*ir.Value) *ir.Value {
	op := b.appendOp(b.findLLVMDef(defName), t, attrs, args...)
	op.Name = b.reserveName(name)
	return &op.Value
}

// appendVoid appends an op of the LLVM dialect that has no result.
func (b *funcBuilder) appendVoid(defName string, args ...*ir.Value) {
	b.appendOp(b.findLLVMDef(defName), b.encoder.context.Void(), ir.Attrs{}, args...)
}

// appendCall appends a call of an external function.
func (b *funcBuilder) appendCall(callee string, args ...*ir.Value) {
	b.appendVoid("call", append([]*ir.Value{b.encoder.context.Pointer(0).Global(callee)}, args...)...)
}

// addUse gives n one more user.
func (b *funcBuilder) addUse(n *node) { b.appendCall("use."+b.getName(n.resolve()), b.emitNode(n)) }

// emitNode returns the value of n, and appends the ops that compute it on first use.
func (b *funcBuilder) emitNode(n *node) *ir.Value {
	n = n.resolve()
	if b.values[n] == nil {
		b.values[n] = b.createValue(n)
	}
	return b.values[n]
}

func (b *funcBuilder) createValue(n *node) *ir.Value {
	t := b.getType(n.typ)
	switch {
	case n.kind == constant:
		return b.makeConstant(t, n.elements)
	case n.kind == undef || n.kind == input:
		return t.Undef()
	case n.kind == refined:
		return b.emitNode(n.args[0])
	case n.is(ir.Phi):
		b.emitPhis(n)
		return b.values[n]
	case n.is(ir.ICmp) && ir.IntPredNames[ir.Pred(b.evalInt(n.pred))&^ir.Signed] == "":
		// The predicate is always or never true.
		return t.Int(b.evalInt(n.pred) & int(ir.Equal))
	}
	args := make([]*ir.Value, len(n.args))
	for i, arg := range n.args {
		args[i] = b.emitNode(arg)
	}
	var result *ir.Value
	switch n.kind {
	case frozen:
		result = &b.appendOp(b.findLLVMDef("freeze"), t, ir.Attrs{}, args...).Value
	case vector:
		result = t.Poison()
		for i, lane := range args {
			result = b.appendNamed("part", "insertelement", t, ir.Attrs{}, result, lane, t.Context.Int(64).Int(i))
		}
	default:
		op := b.appendOp(n.def, t, b.evalAttrs(n), args...)
		op.Flags = b.evalFlags(n) &^ ir.Annotated
		result = op.Result(n.result)
	}
	b.recordNode(n, result)
	return result
}

func (b *funcBuilder) recordNode(n *node, v *ir.Value) {
	if v.Type.Kind != ir.Void {
		v.Name = b.getName(n)
	}
	b.values[n] = v
	b.emitted = append(b.emitted, n)
}

// evalAttrs returns the attributes of the op n.
func (b *funcBuilder) evalAttrs(n *node) (attrs ir.Attrs) {
	if n.elem != nil {
		attrs.Elem = b.getType(n.elem)
	}
	for _, entry := range n.list {
		attrs.List = append(attrs.List, b.evalInt(entry))
	}
	if n.nat != nil {
		attrs.Nat = b.evalInt(n.nat)
	}
	if n.is(ir.Alloca) {
		attrs.Nat = max(attrs.Nat, 1)
	}
	if n.pred != nil {
		attrs.Pred = ir.Pred(b.evalInt(n.pred))
	}
	if n.is(ir.ICmp) && ir.IntPredNames[attrs.Pred] == "" {
		attrs.Pred &^= ir.Signed
	}
	return attrs
}

// emitPhis starts a block with first and the other phis that select the same entry. A new parameter selects its
// predecessor.
func (b *funcBuilder) emitPhis(first *node) {
	phis := []*node{first}
	b.root.walk(func(n *node) bool {
		if n.is(ir.Phi) && b.values[n] == nil && !slices.Contains(phis, n) && len(n.args) == len(first.args) &&
			b.evalInt(n.incomingIndex) == b.evalInt(first.incomingIndex) && !n.dependsOn(first) && !first.dependsOn(n) {
			phis = append(phis, n)
		}
		return true
	})
	for _, phi := range phis {
		for _, arg := range phi.args {
			b.emitNode(arg)
		}
	}
	selector := b.addSelectorParam()
	predecessors, operands := make([]*ir.Block, len(first.args)), []*ir.Value{selector}
	for i := range predecessors {
		predecessors[i] = b.built.NewBlock("from")
		if i > 0 {
			operands = append(operands, selector.Type.Int(i))
		}
		operands = append(operands, &predecessors[i].Label)
	}
	b.appendVoid("switch", operands...)
	join := b.built.NewBlock("join")
	for _, predecessor := range predecessors {
		b.startBlock(predecessor)
		b.appendVoid("jump", &join.Label)
	}
	b.startBlock(join)
	for _, phi := range slices.DeleteFunc(phis, func(n *node) bool { return b.values[n] != nil }) {
		args := make([]*ir.Value, len(phi.args))
		for i, arg := range phi.args {
			args[i] = b.emitNode(arg)
		}
		op := b.appendOp(phi.def, b.getType(phi.typ), ir.Attrs{}, args...)
		op.Flags = b.evalFlags(phi)
		copy(b.built.InitIncomingBlocks(op), predecessors)
		b.recordNode(phi, &op.Value)
	}
}

// emitReturn appends n, which is nil for an erased root, and returns what the root's users read of it.
func (b *funcBuilder) emitReturn(n *node) {
	x, matched := b.encoder, b.Problem.root
	var result *ir.Value
	if n != nil {
		result = b.emitNode(n)
	}
	t := b.getType(matched.typ)
	switch {
	case matched.kind == op && matched.def.Effects&ir.IsTerminator != 0:
		b.emitSuccessors()
		return
	case t.Kind == ir.Void || result == nil:
		return
	case x.demands.bits != nil && t.Scalar.Kind == ir.Integer:
		result = b.appendNamed("demanded", "and", t, ir.Attrs{}, result, t.Number(b.model.Eval(x.demands.bits)))
	case x.demands.lanes != nil && t.Kind == ir.Vector:
		var mask []int
		for i, isDemanded := range x.demands.lanes {
			if b.model.Holds(isDemanded) {
				mask = append(mask, i)
			}
		}
		mask = append(mask, -1)
		result = b.appendNamed(
			"demanded",
			"shufflevector",
			t.Elem.Vector(len(mask)),
			ir.Attrs{List: mask},
			result,
			t.Poison(),
		)
	}
	b.built.Results[b.block] = result
}

// emitSuccessors appends, for each label among the inputs, a block that returns a distinct number.
func (b *funcBuilder) emitSuccessors() {
	for _, n := range b.encoder.nodes {
		if v := b.values[n]; v != nil && n.kind == input && v.IsLabel() {
			b.startBlock(v.Block())
			b.built.Results[b.block] = b.encoder.context.Int(32).Int(len(b.built.Results))
		}
	}
}

// emitEarlierAccesses appends the matched accesses other than the root, each followed by a call that may change memory.
// If isTarget, it also appends the new accesses that are inserted before them.
func (b *funcBuilder) emitEarlierAccesses(isTarget bool) {
	for _, point := range b.listProgramPoints() {
		if point == b.Problem.root || b.Problem.root.is(ir.Phi) || b.encoder.isQueryAnswer(point) {
			continue
		}
		for _, n := range b.encoder.nodes {
			if isTarget && n.isNew && b.encoder.reused[n] && n.getProgramPoint() == point {
				b.emitNode(n)
			}
		}
		b.emitNode(point)
		b.appendCall("clobber")
	}
}

// FormatPair returns the counterexample model as a module with the functions @src and @tgt.
func (p *Problem) FormatPair(model term.Model) string {
	in, x := p.instantiate(model), p.encoder
	source, target := in.newFuncBuilder("src", p.root), in.newFuncBuilder("tgt", p.result)
	for _, b := range []*funcBuilder{source, target} {
		b.emitEarlierAccesses(b == target)
		for _, n := range x.nodes {
			if n.replacement == nil && n.isFreeze() && x.externallyUsed[n] && !x.reused[n] {
				b.addUse(n)
			}
		}
		b.emitReturn(b.root)
		for i, n := range b.inputs {
			isPoison := slices.ContainsFunc(n.elements, func(e element) bool { return model.Holds(e.poison) })
			if isPoison || len(x.undefReads[n]) > 1 {
				b.built.ParamAttrs[i] = ""
			}
		}
	}
	for len(source.built.ParamAttrs) < len(target.built.ParamAttrs) {
		source.addSelectorParam()
	}
	for len(target.built.ParamAttrs) < len(source.built.ParamAttrs) {
		target.addSelectorParam()
	}
	dataLayout := ""
	if len(x.layoutVars) > 0 || len(in.spaces) > 0 {
		dataLayout = in.formatDataLayout()
	}
	return llvm.FormatModule(dataLayout, source.built, target.built)
}
