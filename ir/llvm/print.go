package llvm

import (
	"slices"
	"strconv"

	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/ir/text"
)

// printer prints the instructions of one function.
type printer struct {
	*parsedFunc
	out *text.Output
	// pending is the source span that remains to be copied. Most output only extends it.
	pending ir.Span
	// names overrides the names of values. hasRenamedValues means that it may include parsed values.
	names            map[*ir.Value]string
	hasRenamedValues bool
	// isDescribing means that the output is a diagnostic, and names have not been assigned.
	isDescribing bool
	shared       *sharedWriterState
}

func (p *printer) copyRange(start, end uint32) {
	if start != p.pending.End {
		p.flushPending()
		p.pending.Start = start
	}
	p.pending.End = end
}

// flushPending copies the pending span, and returns the output buffer.
func (p *printer) flushPending() []byte {
	if p.pending.Start != p.pending.End {
		p.out.AppendView(p.sliceText(p.pending))
		p.pending.Start = p.pending.End
	}
	return p.out.Buf
}

func (p *printer) writeStrings(words ...string) {
	buf := p.flushPending()
	for _, w := range words {
		buf = append(buf, w...)
	}
	p.out.Buf = buf
}

func (p *printer) printNumber(before string, n int) {
	p.writeStrings(before)
	p.out.Buf = strconv.AppendInt(p.out.Buf, int64(n), 10)
}

func (p *printer) printType(before string, t *ir.Type) {
	p.writeStrings(before)
	p.out.Buf = appendType(p.out.Buf, t)
}

func (p *printer) lookupName(v *ir.Value) string {
	if p.isDescribing && v.Name != "" {
		return v.Name
	}
	if name, ok := p.names[v]; ok {
		return name
	}
	if p.isDescribing {
		p.names[v] = "new." + strconv.Itoa(len(p.names)+1)
		return p.names[v]
	}
	return v.Name
}

func (p *printer) printValue(v *ir.Value) {
	if v.Const == nil {
		p.writeStrings("%", p.lookupName(v))
	} else {
		p.out.Buf = appendConstant(p.flushPending(), v)
	}
}

// printTypedValues prints the prefix before, then values with their types, separated by commas.
func (p *printer) printTypedValues(before string, values ...*ir.Value) {
	for _, v := range values {
		p.printType(before, v.Type)
		p.writeStrings(" ")
		p.printValue(v)
		before = ", "
	}
}

// printInstruction prints op without its result name and metadata attachments.
func (p *printer) printInstruction(op *ir.Op) {
	if op.IsNew() {
		p.printFromFields(op, nil)
		return
	}
	it := &p.items[op.SourceIndex]
	if !op.Edited && !p.needsReprint(op) {
		p.spliceOperands(op, it.opcodeStart, it.attachmentsStart, nil)
		return
	}
	switch s := p.module.ops.lookupSyntax(op.Def); {
	case isIntrinsic(op.Def), s.isPrintable() && (op.Code != 0 || s != allocaSyntax):
		p.printFromFields(op, it)
	case s == callSyntax || s == invokeSyntax:
		var cuts []span
		if op.Flags&ir.Annotated == 0 {
			cuts = p.findValueAttributes(it)
		}
		p.copyRange(it.opcodeStart, it.flags.Start)
		p.out.Buf = appendFlags(p.flushPending(), op.Flags)
		p.spliceOperands(op, it.flags.End, it.attachmentsStart, cuts)
	default:
		p.spliceOperands(op, it.opcodeStart, it.attachmentsStart, nil)
	}
}

// needsReprint reports whether splicing the current operands of op into its source text would be insufficient.
func (p *printer) needsReprint(op *ir.Op) bool {
	for i := range op.Args {
		if u := op.Use(i); u.Retyped || u.Changed && u.Text.End == 0 {
			return true
		}
	}
	return p.hasNewIncomingBlocks(op) ||
		p.hasRenamedValues &&
			slices.ContainsFunc(op.IncomingBlocks(), func(b *ir.Block) bool { return p.names[&b.Label] != "" })
}

// spliceOperands copies the source of op from start to end with its current operands, omitting the spans in cuts.
func (p *printer) spliceOperands(op *ir.Op, start, end uint32, cuts []span) {
	cut := func(limit uint32) {
		for ; len(cuts) > 0 && cuts[0].start < p.base+int(limit); cuts = cuts[1:] {
			p.copyRange(start, uint32(cuts[0].start-p.base))
			start = uint32(cuts[0].end - p.base)
		}
	}
	for i, v := range op.Args {
		u := op.Use(i)
		isRenamed := p.hasRenamedValues && v.Const == nil && (p.isDescribing || p.names[v] != "")
		if u.Text.Start < u.Text.End && (u.Changed || isRenamed) {
			cut(u.Text.Start)
			p.spliceValue(start, u.Text, v)
			start = u.Text.End
		}
	}
	cut(end)
	p.copyRange(start, end)
}

// spliceValue copies the source from start up to the operand old, then prints v. It adds spaces where the source has
// none, as in i8%x.
func (p *printer) spliceValue(start uint32, old ir.Span, v *ir.Value) {
	p.copyRange(start, old.Start)
	if v.Const != nil && isNameByte(p.text[old.Start-1]) {
		p.writeStrings(" ")
	}
	p.printValue(v)
	if isNameByte(p.text[old.End]) {
		p.writeStrings(" ")
	}
}

// printFromFields prints op from its fields. The item it is nil if op is new.
func (p *printer) printFromFields(op *ir.Op, it *item) {
	s, args := p.module.ops.lookupSyntax(op.Def), op.Args
	if s == callSyntax {
		p.printCall(op, it)
		return
	}
	p.writeStrings(op.Def.Spelling)
	p.out.Buf = appendFlags(p.out.Buf, op.Flags)
	switch s {
	case binarySyntax, compareSyntax:
		if s == compareSyntax {
			p.writeStrings(" ", lookupPredicateNames(op.Def.Spelling)[normalizePredicate(op)])
		}
		p.printTypedValues(" ", args[0])
		p.writeStrings(", ")
		p.printValue(args[1])
	case castSyntax:
		p.printTypedValues(" ", args...)
		p.printType(" to ", op.Type)
	case gepSyntax:
		p.printType(" ", op.Attrs.Elem)
		p.printTypedValues(", ", args...)
	case phiSyntax:
		p.printPhi(op)
	case allocaSyntax, loadSyntax, storeSyntax:
		p.printMemoryAccess(op, s, it)
	case switchSyntax:
		p.printTypedValues(" ", args[:2]...)
		p.writeStrings(" [")
		for pair := range slices.Chunk(args[2:], 2) {
			p.printTypedValues(p.module.file.Newline+"    ", pair...)
		}
		p.writeStrings(p.module.file.Newline, "  ]")
	default:
		p.printTypedValues(" ", args...)
		if s == returnSyntax && len(args) == 0 {
			p.writeStrings(" void")
		} else if s == shuffleSyntax && len(args) == 2 {
			p.printShuffleMask(makeMaskConstant(op))
		} else {
			for _, i := range op.List {
				p.printNumber(", ", i)
			}
		}
	}
}

// normalizePredicate returns the predicate of op, without the sign bit that predicate arithmetic may leave on eq or ne.
func normalizePredicate(op *ir.Op) ir.Pred {
	if op.Def.Spelling == "icmp" && ir.IntPredNames[op.Pred] == "" {
		return op.Pred &^ ir.Signed
	}
	return op.Pred
}

// printShuffleMask prints mask as LLVM does: unlike other constants, a nonzero splat lists its lanes.
func (p *printer) printShuffleMask(mask *ir.Value) {
	if mask.Const.Kind != ir.SplatConst || mask.IsZero() {
		p.printTypedValues(", ", mask)
		return
	}
	p.printType(", ", mask.Type)
	p.printTypedValues(" <", slices.Repeat(mask.Const.Elems, mask.Type.Len)...)
	p.writeStrings(">")
}

func makeMaskConstant(op *ir.Op) *ir.Value {
	i32 := op.Type.Context.Int(32)
	lanes := make([]*ir.Value, len(op.List))
	for i, lane := range op.List {
		lanes[i] = i32.Poison()
		if lane >= 0 {
			lanes[i] = i32.Int(lane)
		}
	}
	return op.Type.WithScalar(i32).List(lanes)
}

func (p *printer) printPhi(op *ir.Op) {
	p.printType(" ", op.Type)
	before := " [ "
	for i, v := range op.Args {
		p.writeStrings(before)
		p.printValue(v)
		p.writeStrings(", ")
		p.printValue(&op.IncomingBlocks()[i].Label)
		p.writeStrings(" ]")
		before = ", [ "
	}
}

func (p *printer) printMemoryAccess(op *ir.Op, s syntax, it *item) {
	if op.Flags&ir.Atomic != 0 {
		p.writeStrings(" atomic")
	}
	if op.Flags&ir.Volatile != 0 {
		p.writeStrings(" volatile")
	}
	t := op.Type
	switch s {
	case allocaSyntax:
		t = op.Attrs.Elem
		p.printType(" ", t)
		if op.Args[0] != op.Type.Context.Int(32).Int(1) {
			p.printTypedValues(", ", op.Args...)
		}
	case loadSyntax:
		p.printType(" ", t)
		p.printTypedValues(", ", op.Args...)
	default:
		t = op.Args[0].Type
		p.printTypedValues(" ", op.Args...)
	}
	if op.Flags&ir.Atomic != 0 {
		p.writeStrings(p.formatOrdering(op))
	}
	// An omitted alignment stays omitted, since op.Nat may be only a lower bound of it.
	if it == nil || !it.hasImplicitAlign || op.Nat != getDefaultAlign(s, t) || op.Use(0).Retyped {
		p.printNumber(", align ", max(op.Nat, 1))
	}
	if s == allocaSyntax && op.Type.Space != 0 {
		p.printNumber(", addrspace(", op.Type.Space)
		p.writeStrings(")")
	}
}

// formatOrdering returns the source ordering of the atomic op or its origin, or else the strongest ordering that its
// flags allow.
func (p *printer) formatOrdering(op *ir.Op) string {
	if it := p.findOriginItem(op); it != nil {
		if from := it.value.Op; from.Def == op.Def &&
			from.Flags&(ir.Atomic|ir.Ordered) == op.Flags&(ir.Atomic|ir.Ordered) {
			return p.sliceText(it.extra)
		}
	}
	if op.Flags&ir.Ordered != 0 {
		return " seq_cst"
	}
	return " unordered"
}
