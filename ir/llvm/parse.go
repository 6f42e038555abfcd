package llvm

import (
	"strconv"
	"strings"

	"github.com/rulegen/rulegen/ir"
)

// funcParser parses function definitions into IR, one at a time.
type funcParser struct {
	parser
	*parsedFunc
	resultType *ir.Type
	block      *ir.Block // nil after a terminator
	nextNumber int       // the smallest number that the next value may have
	// forwardReferences lists the values that were used before their definition.
	forwardReferences []valueReference
	// afterMustTail means that the block contains a musttail or deoptimize call, whose result must be returned
	// unchanged.
	afterMustTail bool
	// mayHavePersonality means that prefix, prologue or personality follows the function's attributes.
	mayHavePersonality bool
	ssa                ir.SSAVerifier

	// The state of the current instruction. pendingOp holds its operands, type, flags and attributes.
	item           *item
	pendingOp      ir.Op
	operandSpans   []ir.Span
	incomingBlocks []*ir.Block
	aligns         []int // the alignments of a call's pointer arguments
}

func newFuncParser(x *moduleIndex) *funcParser {
	return &funcParser{
		parser: parser{index: x, cache: &parserCache{types: map[string]*ir.Type{}, intrinsics: map[string]*global{}}},
	}
}

// parseInto parses the definition of the function g into b.
func (r *funcParser) parseInto(b *parsedFunc, g *global, arena *ir.Arena) error {
	x := r.index
	b.reset(x, g, arena)
	r.parsedFunc = b
	r.src = x.file.Text[:g.end]
	r.depth = 0
	r.nextNumber = 0
	r.forwardReferences = r.forwardReferences[:0]
	if f := tryParse(func() { r.parseFunction(g) }); f != nil {
		return x.toTextError(f)
	}
	return nil
}

// toFuncOffset converts a file offset to an offset relative to the function.
func (r *funcParser) toFuncOffset(offset int) uint32 { return uint32(offset - r.base) }

// spanFrom returns the span from the file offset start through the previous token.
func (r *funcParser) spanFrom(start int) ir.Span {
	return ir.Span{Start: r.toFuncOffset(start), End: r.toFuncOffset(max(start, r.previousEnd))}
}

// beginItem starts an item at the current token.
func (r *funcParser) beginItem(leadingStart int) {
	start := r.toFuncOffset(r.pos)
	r.items = append(r.items, item{})
	it := &r.items[len(r.items)-1]
	r.item = it
	it.number = -1
	it.leadingStart = r.toFuncOffset(leadingStart)
	it.start, it.opcodeStart = start, start
}

func (r *funcParser) parseFunction(g *global) {
	r.seek(g.start)
	_, r.resultType = r.parseFunctionResult(nil)
	if r.c != '@' {
		r.failExpected("the name of a function")
	}
	r.parseName()
	entry := r.fn.NewBlock("")
	r.parseParameters(entry)
	set, f := r.parseAttributes(afterSignature, nil).set, r.fn
	f.NoOpt, f.NonDefaultFloatEnv = set&optNone != 0, set&(strictFP|flushesDenormals) != 0
	r.mayHavePersonality = isLetter(r.c)
	f.Denormals = set.decodeDenormalModes()
	f.NullIsValid, f.Sanitized = set&nullIsValid != 0, set&sanitized != 0

	r.headerTail = ir.Span{Start: r.toFuncOffset(r.pos), End: r.toFuncOffset(g.bodyStart)}
	r.seek(g.bodyStart + 1)
	leadingStart := r.parseLabel(entry, r.findLineEnd())
	for r.block != nil || r.c != '}' {
		if r.block == nil && !r.atWord("uselistorder") {
			leadingStart = r.parseLabel(nil, leadingStart)
		}
		leadingStart = r.parseStatement(leadingStart)
	}
	r.bodyEnd = r.toFuncOffset(leadingStart)
	if r.pos != g.end-1 && !r.index.isIncomplete {
		r.failAt(r.pos, "unmatched '}'")
	}
	for _, use := range r.forwardReferences {
		if v := use.value; v.ResolveReplacement() == nil {
			r.failAt(r.base+int(use.text.Start), "%%%s is not defined", v.Name)
		}
	}
	if r.index.opts.VerifiesBodies() {
		r.verifyFunction()
	} else {
		r.verifyPhiEntryCounts()
	}
}

// verifyPhiEntryCounts is the part of phi verification that is cheap enough to run under DisableVerify.
func (r *funcParser) verifyPhiEntryCounts() {
	for b := range r.fn.Body.Blocks() {
		edges := -1
		for op := b.First(); op.Def.Kind == ir.Phi; op = op.Next() {
			if edges < 0 {
				edges = b.Label.CountUses(len(r.text))
			}
			if len(op.Args) != edges {
				r.failAt(
					r.base+int(op.Text.Start),
					"expected one entry for each of %d incoming edges, got %d",
					edges,
					len(op.Args),
				)
			}
		}
	}
}

func (r *funcParser) parseParameters(entry *ir.Block) {
	r.expect('(')
	for more := r.c != ')'; more; more = r.accept(',') {
		if strings.HasPrefix(r.src[r.pos:], "...") {
			r.seek(r.pos + len("..."))
			break
		}
		t := r.parseValueType()
		start := r.previousEnd
		r.parseAttributes(beforeValue, nil)
		r.beginItem(r.pos)
		r.item.extra = r.spanFrom(start)
		var name localName
		r.item.start = r.toFuncOffset(r.previousEnd)
		if r.c == '%' {
			r.item.start = r.toFuncOffset(r.pos)
			name = r.parseLocalName(r.pos + 1)
		}
		r.item.opcodeStart = r.toFuncOffset(r.previousEnd)
		r.defineValue(r.numberIfUnnamed(name), entry.AddArg(t, ""))
	}
	r.expect(')')
}

// parseLabel parses an optional label and starts its block, which is block unless that is nil. It returns the end of
// the label's line.
func (r *funcParser) parseLabel(block *ir.Block, leadingStart int) int {
	r.beginItem(leadingStart)
	it := r.item
	it.kind = labelItem
	var name localName
	if colon := r.findLabelColon(); colon > 0 {
		name = r.parseLocalName(r.pos)
		r.seek(colon + 1)
		it.opcodeStart, leadingStart = r.toFuncOffset(r.previousEnd), r.findLineEnd()
	} else {
		it.start, it.opcodeStart = it.leadingStart, it.leadingStart
	}
	it.trailingStart, it.end = it.opcodeStart, r.toFuncOffset(leadingStart)
	name = r.numberIfUnnamed(name)
	if known := *r.symbols.findOrInsert(name); known != nil && known.IsLabel() && known.Block().Region == nil {
		block = known.Block()
	} else if block == nil {
		block = r.fn.NewBlock("")
	}
	r.defineValue(name, &block.Label)
	block.Text = ir.Span{Start: it.start, End: it.opcodeStart}
	block.AddressTaken = len(r.index.addressTakenBlocks) > 0 &&
		r.index.addressTakenBlocks[blockName{r.fn.Name, name.text}]
	for len(r.labels) <= int(block.ID) {
		r.labels = append(r.labels, 0)
	}
	r.labels[block.ID] = int32(len(r.items) - 1)
	r.fn.Body.Append(block)
	r.block, it.block = block, block
	r.afterMustTail = false
	return leadingStart
}

// parseStatement parses an instruction, debug record or directive, and returns the end of its line.
func (r *funcParser) parseStatement(leadingStart int) int {
	r.beginItem(leadingStart)
	it := r.item
	it.kind, it.block = opItem, r.block
	r.pendingOp.Args, r.operandSpans = r.pendingOp.Args[:0], r.operandSpans[:0]
	switch {
	case r.c == '#':
		r.parseDebugRecord()
	case r.block == nil:
		r.expectWord("uselistorder")
		r.skipUseListOrder()
		it.kind, r.hasUseListOrder = useListOrderItem, true
		if r.c != '}' && !r.atWord("uselistorder") {
			r.failExpected("'}'")
		}
	default:
		r.parseOperation()
	}
	end := r.findLineEnd()
	it.trailingStart, it.end = r.toFuncOffset(r.previousEnd), r.toFuncOffset(end)
	return end
}

func (r *funcParser) parseOperation() {
	it, start := r.item, r.pos
	var name localName
	if r.c == '%' {
		name = r.parseLocalName(r.pos + 1)
		r.expect('=')
		it.opcodeStart = r.toFuncOffset(r.pos)
	}
	word := r.peekWord()
	in := r.index.ops.lookupInstruction(word)
	if after := r.byteAt(r.pos + len(word)); in == nil || after == ':' || after == '.' {
		if r.pos == start && (r.c == '}' || r.findLabelColon() > 0) {
			r.failAt(r.pos, "the block %%%s has no terminator, such as br or ret", r.block.Label.Name)
		}
		r.failExpected("an instruction")
	}
	r.seek(r.pos + len(word))
	def := r.parseInstruction(in)
	it.attachmentsStart = r.toFuncOffset(r.previousEnd)
	d := &r.pendingOp
	for kind := r.parseAttachment(); kind != ""; kind = r.parseAttachment() {
		if isValueAttachment(kind) {
			d.Flags |= ir.Annotated
		}
	}
	if r.c == ',' {
		r.expect(',')
		r.failExpected("metadata")
	}
	if d.Type.Kind == ir.Void && it.opcodeStart > it.start {
		r.failAt(start, "an instruction of type void cannot have a name")
	}
	if it.kind == recordItem {
		return
	}

	op := r.fn.NewOp(def, d.Type, len(d.Args))
	op.Flags = d.Flags
	op.Effects = d.Effects
	op.Attrs = d.Attrs
	op.Text, op.SourceIndex = r.spanFrom(start), int32(len(r.items)-1)
	it.value = &op.Value
	for i, v := range d.Args {
		op.InitArg(i, v)
		op.Use(i).Text = r.operandSpans[i]
	}
	if def.Kind == ir.Phi {
		if last := r.block.Last(); last != nil && last.Def.Kind != ir.Phi {
			r.failAt(start, "a phi must come before the other instructions of its block")
		}
		copy(r.fn.InitIncomingBlocks(op), r.incomingBlocks)
		r.incoming = append(r.incoming, r.incomingBlocks...)
		it.endIndex = int32(len(r.incoming))
	}
	r.block.Insert(op, nil)
	if d.Type.Kind != ir.Void {
		r.defineValue(r.numberIfUnnamed(name), &op.Value)
	}
	if op.Effects&ir.IsTerminator != 0 {
		r.block = nil
	}
}

// parseLocalName parses the local name that starts at offset i.
func (r *funcParser) parseLocalName(i int) localName {
	src := r.src
	n, end := r.scanDigits(i)
	// A non-numeric name that starts with a digit may be unquoted only in a label definition.
	if end == i || r.c != '%' && isNameByte(r.byteAt(end)) {
		return r.parseIdentifierName(i)
	}
	if n > maxNumber || end-i > 18 {
		r.failAt(r.pos, "a value number must be at most %d", maxNumber)
	}
	for src[i] == '0' && i < end-1 {
		i++
	}
	r.seek(end)
	return localName{src[i:end], n}
}

func (r *funcParser) parseIdentifierName(i int) localName {
	text := r.src[i:r.findNameEnd(i)]
	if text == "" {
		r.failAt(r.pos, "expected a name after '%%'")
	}
	r.seek(i + len(text))
	if isDigit(text[0]) {
		return localName{quoteName(text), -1}
	}
	return localName{canonicalizeName(text), -1}
}

func (r *funcParser) numberIfUnnamed(name localName) localName {
	if name.text == "" {
		return localName{strconv.Itoa(r.nextNumber), r.nextNumber}
	}
	return name
}

// defineValue binds name to v, the value of the current item.
func (r *funcParser) defineValue(name localName, v *ir.Value) {
	it := r.item
	offset := r.base + int(it.start)
	slot := r.symbols.findOrInsert(name)
	switch known := *slot; {
	case known == nil || known == v:
	case known.ResolveReplacement() != nil || known.Block() != nil && !known.IsLabel():
		r.failAt(offset, "%%%s is defined twice", name.text)
	case known.Type != v.Type:
		r.failAt(offset, "%%%s has type %s, but was used as %s", name.text, v.Type, known.Type)
	default:
		known.ResolvePlaceholder(v)
	}
	if name.number >= 0 {
		if name.number < r.nextNumber {
			r.failAt(offset, "expected a value number of at least %d", r.nextNumber)
		}
		r.nextNumber = name.number + 1
	}
	*slot = v
	v.Name = name.text
	it.value = v
	it.name, it.number = name.text, name.number
}

// parseValue parses a constant or local value of type t.
func (r *funcParser) parseValue(t *ir.Type) *ir.Value {
	if r.c != '%' {
		return r.parseConstant(t)
	}
	start := r.pos
	name := r.parseLocalName(start + 1)
	if name.text == "" {
		r.failAt(start, "a name cannot be empty")
	}
	slot := r.symbols.findOrInsert(name)
	v := *slot
	switch {
	case v == nil && t.Kind == ir.Label:
		v = &r.fn.NewBlock(name.text).Label
	case v == nil:
		v = r.fn.Placeholder(t, name.text)
	case v.Type != t:
		r.failAt(start, "%%%s has type %s, not %s", name.text, v.Type, t)
	default:
		return v
	}
	*slot = v
	r.forwardReferences = append(r.forwardReferences, valueReference{v, r.spanFrom(start)})
	return v
}

// parseOperand parses a value of type t, and appends it to the pending op.
func (r *funcParser) parseOperand(t *ir.Type) *ir.Value {
	start := r.pos
	v := r.parseValue(t)
	r.addOperand(v, r.spanFrom(start))
	return v
}

func (r *funcParser) addOperand(v *ir.Value, text ir.Span) {
	r.pendingOp.Args, r.operandSpans = append(r.pendingOp.Args, v), append(r.operandSpans, text)
}

// truncateOperands keeps the first n operands of the pending op.
func (r *funcParser) truncateOperands(n int) {
	r.pendingOp.Args, r.operandSpans = r.pendingOp.Args[:n], r.operandSpans[:n]
}

// parseTypedOperand parses a type and an operand, and returns the type.
func (r *funcParser) parseTypedOperand() *ir.Type { return r.parseOperand(r.parseValueType()).Type }

// parseSuccessor parses "label %name".
func (r *funcParser) parseSuccessor() {
	r.expectWord("label")
	if offset := r.pos; r.parseOperand(r.fn.Context.Label()).Block() == r.fn.Body.Entry() {
		r.failAt(offset, "the entry block cannot be a successor")
	}
}

// parseMetadataOperand parses a metadata argument of a call or debug record, and appends the values that it wraps as
// operands. It reports whether it wraps values.
func (r *funcParser) parseMetadataOperand() bool {
	if r.c != '!' {
		r.parseTypedOperand()
		return true
	}
	if !strings.HasPrefix(r.src[r.pos:], "!DIArgList") {
		r.skipMetadata()
		return false
	}
	r.parseMetadataName()
	r.expect('(')
	for more := r.c != ')'; more; more = r.accept(',') {
		r.parseTypedOperand()
	}
	r.expect(')')
	return true
}

// parseDebugRecord parses a #dbg_ record.
func (r *funcParser) parseDebugRecord() {
	kind := r.parseMetadataName()
	if r.block == nil || !strings.HasPrefix(kind, "dbg_") {
		r.failAt(r.base+int(r.item.start), "expected an instruction")
	}
	open := r.pos
	r.expect('(')
	// Only dbg_assign has a value after its first operand.
	for r.parseMetadataOperand(); kind == "dbg_assign" && r.accept(','); {
		r.parseMetadataOperand()
	}
	r.skipToClose(open)
	r.convertToDebugRecord()
}

// convertToDebugRecord turns the current item into a debug record, whose operands do not count as uses.
func (r *funcParser) convertToDebugRecord() {
	r.item.kind, r.item.firstIndex = recordItem, int32(len(r.debugOperands))
	for i, v := range r.pendingOp.Args {
		if v.Const == nil {
			r.debugOperands = append(r.debugOperands, valueReference{v, r.operandSpans[i]})
		}
	}
	r.item.endIndex = int32(len(r.debugOperands))
}
