package llvm

import (
	"strings"

	"github.com/rulegen/rulegen/ir"
)

// Facts implements [ir.Source].
func (b *parsedFunc) Facts(v *ir.Value) (facts ir.Facts) {
	if o := b.module.findObject(v); o != nil {
		facts = o.facts
		facts.NonNull = facts.NonNull && !b.fn.NullIsValid
		return facts
	}
	if v.Const != nil || v.Op != nil && (v.Op.IsNew() || v.Op.Flags&ir.Annotated == 0) {
		return facts
	}
	if tryParse(func() { b.parseLocalFacts(v, &facts) }) != nil || facts.HasRange && facts.Low.Width() != v.Type.Bits {
		return ir.Facts{}
	}
	if facts.Dereferenceable > 0 {
		facts.NoUndef = true
		facts.NonNull = facts.NonNull || v.Type.Space == 0 && !b.fn.NullIsValid
	}
	return facts
}

func (b *parsedFunc) parseLocalFacts(v *ir.Value, facts *ir.Facts) {
	attributes := func(p parser, position attributePosition) {
		facts.Align = max(facts.Align, p.parseAttributes(position, facts).align)
	}
	if v.Op == nil {
		if it := b.findParamItem(v); it != nil {
			attributes(b.newParserAt(it.extra.Start), beforeValue)
		}
		return
	}
	op, it := v.Op, &b.items[v.Op.SourceIndex]
	p := b.newParserAt(it.attachmentsStart)
	p.parseMetadataFacts(v.Type, facts)
	if syntax := b.module.ops.lookupSyntax(op.Def); syntax != callSyntax && syntax != invokeSyntax {
		return
	}
	attributes(b.newParserAt(it.extra.Start), beforeType)
	if isIntrinsic(op.Def) || op.Args[0].Const == nil || op.Args[0].Const.Kind != ir.GlobalConst {
		return
	}
	if callee := b.module.globals[op.Args[0].Const.Text]; callee != nil && callee.kind == functionKind {
		declared := *facts
		p = b.module.newParserAt(callee.start)
		if a, result := p.parseFunctionResult(&declared); result == v.Type {
			declared.Align = max(declared.Align, a.align)
			*facts = declared
		}
	}
}

func (b *parsedFunc) findParamItem(v *ir.Value) *item {
	for i := 0; b.items[i].kind == paramItem; i++ {
		if b.items[i].value == v {
			return &b.items[i]
		}
	}
	return nil
}

// Initializer implements [ir.Source].
func (b *parsedFunc) Initializer(global *ir.Value) *ir.Value {
	if o := b.module.findObject(global); o != nil && o.initializer != nil {
		return o.initializer()
	}
	return nil
}

// Line implements [ir.Source].
func (b *parsedFunc) Line(op *ir.Op) int {
	if it := b.findOriginItem(op); it != nil {
		return b.module.file.Line(b.base + int(it.start))
	}
	return 0
}

// Describe implements [ir.Source]. It prints one line without metadata. Unnamed values appear as %new.1, %new.2 and so
// on.
func (b *parsedFunc) Describe(op *ir.Op) string {
	if b.generatedNames == nil {
		b.generatedNames = map[*ir.Value]string{}
	}
	b.description.Reset()
	p := printer{
		parsedFunc:       b,
		out:              &b.description,
		names:            b.generatedNames,
		hasRenamedValues: true,
		isDescribing:     true,
	}
	if op.Type.Kind != ir.Void {
		p.printValue(&op.Value)
		p.writeStrings(" = ")
	}
	p.printInstruction(op)
	p.flushPending()
	printed := p.out.String()
	if !strings.Contains(printed, "\n") {
		return strings.TrimSpace(printed)
	}
	lines := strings.Split(printed, "\n")
	for i, line := range lines {
		lines[i] = strings.TrimSpace(line)
	}
	return strings.Join(lines, " ")
}
