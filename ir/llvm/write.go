package llvm

import (
	"slices"
	"strings"

	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/ir/text"
)

// writer prints functions, copying unchanged text from the source.
type writer struct {
	printer
	// nextNumber is the number that LLVM assigns to the next implicitly numbered value.
	nextNumber int
	// copiedEnd is the end of the source text that was printed last. Text that starts there needs no separator.
	copiedEnd uint32
	// cursor is the index of the first unvisited item of cursorBlock. Debug records and the comments of erased ops are
	// printed as it advances over them.
	cursor      int
	cursorBlock *ir.Block
	// mergedBlocks is the set of erased blocks that the cursor has visited.
	mergedBlocks map[*ir.Block]bool
	// hasStaleComments means that some "; preds =" comment may be outdated.
	hasStaleComments bool
	// preds is a reusable buffer for the predecessor names of one block.
	preds []string
}

func (w *writer) writeFunction(out *text.Output, b *parsedFunc) {
	isUnchanged := b.isUnchanged()
	if isUnchanged && (!b.hasUseListOrder || !w.shared.hasStaleUseListOrder) {
		out.AppendView(b.text)
		return
	}
	if b.module.hasUseListOrder {
		w.shared.hasStaleUseListOrder = true
	}
	w.parsedFunc = b
	w.out = out
	w.pending = ir.Span{}
	w.nextNumber = 0
	w.mergedBlocks = nil
	w.assignNames()
	w.hasStaleComments = w.hasRenamedValues || b.hasChangedEdges()
	w.writeHeader()
	for block := range b.fn.Body.Blocks() {
		w.writeLabel(block)
		for op := block.First(); op != nil; op = op.Next() {
			if op.IsNew() || int(op.SourceIndex) != w.cursor || w.items[op.SourceIndex].block != w.cursorBlock {
				w.writePrecedingItems(op)
			}
			w.writeOp(op)
		}
	}
	w.prepareCopyFrom(b.bodyEnd)
	w.copyRange(b.bodyEnd, uint32(len(b.text)))
	w.flushPending()
}

// isUnchanged reports whether the function is identical to its source.
func (b *parsedFunc) isUnchanged() bool {
	var block *ir.Block
	var op *ir.Op
	next := b.fn.Body.Entry()
	for i := range b.items {
		it := &b.items[i]
		switch it.kind {
		case labelItem:
			block = next
			if block != it.block || op != nil {
				return false
			}
			op, next = block.First(), block.Next()
		case opItem:
			if op != it.value.Op || b.isModified(op) {
				return false
			}
			op = op.Next()
		}
		if it.value != nil && it.value.Name != it.name {
			return false
		}
	}
	return op == nil && next == nil
}

// isModified reports whether the parsed op has changed other than in its name or position.
func (b *parsedFunc) isModified(op *ir.Op) bool {
	return op.OperandsChanged || op.Edited || b.hasNewIncomingBlocks(op)
}

// hasNewIncomingBlocks reports whether op, a phi that is not Edited, has incoming blocks other than those in its
// source.
func (b *parsedFunc) hasNewIncomingBlocks(op *ir.Op) bool {
	from := op.IncomingBlocks()
	if len(from) == 0 {
		return false
	}
	limit := int(b.items[op.SourceIndex].endIndex)
	return !slices.Equal(from, b.incoming[limit-len(from):limit])
}

// hasChangedEdges reports whether any edge between blocks may have changed.
func (b *parsedFunc) hasChangedEdges() bool {
	blocks := 0
	for block := range b.fn.Body.Blocks() {
		blocks++
		last := block.Last()
		if last == nil || last.IsNew() || last.Edited || b.items[last.SourceIndex].block != block {
			return true
		}
		for i := 0; last.OperandsChanged && i < len(last.Args); i++ {
			if last.Use(i).Changed && last.Args[i].IsLabel() {
				return true
			}
		}
	}
	return blocks != len(b.labels)
}

// resolveName returns the output name of the item's value, and whether the source text would give it another name.
func (w *writer) resolveName(it *item) (string, bool) {
	name, number := it.name, it.number
	if w.hasRenamedValues && w.names[it.value] != "" {
		name = w.names[it.value]
		number = parseValueNumber(name)
	}
	needsName := name != it.name || it.hasImplicitNumber() && number != w.nextNumber
	w.advanceNumber(number)
	return name, needsName
}

func (w *writer) advanceNumber(number int) {
	if number >= 0 {
		w.nextNumber = number + 1
	}
}

// writeHeader prints the function up to its first block.
func (w *writer) writeHeader() {
	i, copied := 0, uint32(0)
	for ; w.items[i].kind == paramItem; i++ {
		it := &w.items[i]
		if name, needsName := w.resolveName(it); needsName {
			w.copyRange(copied, it.start)
			w.writeStrings(" "[:boolToInt(it.hasImplicitNumber())], "%", name)
			copied = it.opcodeStart
		}
	}
	w.copiedEnd = w.items[i].leadingStart
	w.copyRange(copied, w.copiedEnd)
}

// ensureLineStart ends the current line, unless it is empty.
func (w *writer) ensureLineStart() {
	w.flushPending()
	if !w.out.EndsWithNewline() {
		w.writeStrings(w.module.file.Newline)
	}
}

// prepareCopyFrom ends the current line if the source text at offset does not continue the output.
func (w *writer) prepareCopyFrom(offset uint32) {
	if offset != w.copiedEnd && (w.pending.Start == w.pending.End || w.text[w.pending.End-1] != '\n') {
		w.ensureLineStart()
	}
}

func (w *writer) writeLabel(block *ir.Block) {
	it, newline := w.findLabelItem(block), w.module.file.Newline
	w.cursorBlock = nil
	if it == nil {
		name := w.lookupName(&block.Label)
		w.advanceNumber(parseValueNumber(name))
		w.ensureLineStart()
		w.writeStrings(newline, name, ":", newline)
		return
	}
	w.cursorBlock, w.cursor = block, int(w.labels[block.ID])+1
	w.prepareCopyFrom(it.leadingStart)
	w.copyRange(it.leadingStart, it.start)
	name, needsName := w.resolveName(it)
	switch {
	case needsName && it.hasImplicitNumber():
		w.ensureLineStart()
		w.writeStrings(name, ":", newline)
	case needsName:
		w.writeStrings(name, ":")
	default:
		w.copyRange(it.start, it.opcodeStart)
	}
	w.writePredecessorComment(block, it)
	w.copiedEnd = it.end
}

// writePredecessorComment prints the remainder of a label's line, and updates its "; preds =" comment.
func (w *writer) writePredecessorComment(block *ir.Block, it *item) {
	const prefix = "; preds = "
	var padding, listed string
	if w.hasStaleComments {
		padding, listed, _ = strings.Cut(w.text[it.trailingStart:it.end], prefix)
	}
	if listed == "" || w.hasOriginalEdges(block, strings.Count(listed, "%")) {
		w.copyRange(it.trailingStart, it.end)
		return
	}
	w.preds = w.preds[:0]
	for pred := range block.Preds() {
		w.preds = append(w.preds, w.lookupName(&pred.Label))
	}
	if len(w.preds) == 0 {
		w.writeStrings(padding, "; No predecessors!", w.module.file.Newline)
		return
	}
	if listsExactly(listed, w.preds) {
		w.copyRange(it.trailingStart, it.end)
		return
	}
	w.writeStrings(padding, prefix, "%", w.preds[0])
	for _, name := range w.preds[1:] {
		w.writeStrings(", %", name)
	}
	w.writeStrings(w.module.file.Newline)
}

// listsExactly reports whether the comment text listed contains exactly names, in any order.
func listsExactly(listed string, names []string) bool {
	listed = strings.TrimPrefix(strings.TrimSpace(listed), "%")
	if len(names) == 1 || strings.Count(listed, ", %") != len(names)-1 {
		return len(names) == 1 && listed == names[0]
	}
	oldNames, newNames := strings.Split(listed, ", %"), slices.Clone(names)
	slices.Sort(oldNames)
	slices.Sort(newNames)
	return slices.Equal(oldNames, newNames)
}

// hasOriginalEdges reports whether block has n incoming edges, all unchanged from the source.
func (w *writer) hasOriginalEdges(block *ir.Block, n int) bool {
	for u := range block.Label.Uses() {
		pred := u.User.Block
		if u.Changed || u.User.IsNew() || w.items[u.User.SourceIndex].block != pred ||
			w.hasRenamedValues && w.names[&pred.Label] != "" {
			return false
		}
		n--
	}
	return n == 0
}

// writePrecedingItems prints the debug records and comments that precede op.
func (w *writer) writePrecedingItems(op *ir.Op) {
	it := w.findOriginItem(op)
	switch {
	case !op.IsNew() && it.block == w.cursorBlock:
		w.advanceCursor(int(op.SourceIndex), false)
	case op.Def.Kind == ir.Phi: // a debug record cannot precede a phi
	case it != nil && it.block == w.cursorBlock:
		w.advanceCursor(int(it.value.Op.SourceIndex)+1, true)
	case it != nil && it.block.Region == nil && !w.mergedBlocks[it.block]:
		// The op's block has been merged into this one, so its debug records move too.
		w.advanceCursor(len(w.items), true)
		if w.mergedBlocks == nil {
			w.mergedBlocks = map[*ir.Block]bool{}
		}
		w.mergedBlocks[it.block] = true
		w.cursorBlock, w.cursor = it.block, int(w.labels[it.block.ID])+1
		w.advanceCursor(int(it.value.Op.SourceIndex), false)
	case op.Effects&ir.IsTerminator != 0:
		w.advanceCursor(len(w.items), false)
	}
}

// advanceCursor advances the cursor to the item index limit. If stopAtLiveOp, it stops at an op that remains to be
// printed in this block.
func (w *writer) advanceCursor(limit int, stopAtLiveOp bool) {
	for ; w.cursor < limit && w.cursorBlock != nil && w.items[w.cursor].block == w.cursorBlock; w.cursor++ {
		switch it := &w.items[w.cursor]; {
		case it.kind == recordItem:
			w.writeDebugRecord(it)
		case it.value.Op.Block == nil:
			if end := strings.LastIndexByte(w.text[it.leadingStart:it.start], '\n'); end >= 0 {
				w.prepareCopyFrom(it.leadingStart)
				w.copyRange(it.leadingStart, it.leadingStart+uint32(end)+1)
				w.copiedEnd = w.pending.End
			}
		case stopAtLiveOp && it.value.Op.Block == w.cursorBlock:
			return
		}
	}
}

func (w *writer) writeDebugRecord(it *item) {
	w.prepareCopyFrom(it.leadingStart)
	w.copiedEnd = it.end
	operands := w.debugOperands[it.firstIndex:it.endIndex]
	isErased := func(o valueReference) bool { return resolveDebugOperand(o.value) == nil }
	if slices.ContainsFunc(operands, isErased) && w.writeSalvagedRecord(it) {
		return
	}
	copied := it.leadingStart
	for _, o := range operands {
		v := resolveDebugOperand(o.value)
		if v == nil {
			v = o.value.Type.Poison()
		}
		if v != o.value || w.hasRenamedValues {
			w.spliceValue(copied, o.text, v)
			copied = o.text.End
		}
	}
	w.copyRange(copied, it.end)
}

func (w *writer) writeOp(op *ir.Op) {
	if op.IsNew() {
		w.ensureLineStart()
		w.writeStrings("  ")
		if op.Type.Kind != ir.Void {
			name := w.lookupName(&op.Value)
			w.advanceNumber(parseValueNumber(name))
			w.writeStrings("%", name, " = ")
		}
		w.printInstruction(op)
		w.printAttachments(op)
		w.writeStrings(w.module.file.Newline)
		return
	}
	it := &w.items[op.SourceIndex]
	if w.cursor == int(op.SourceIndex) {
		w.cursor++
	}
	w.prepareCopyFrom(it.leadingStart)
	w.copiedEnd = it.end
	name, needsName := w.resolveName(it)
	if !needsName && !w.hasRenamedValues && !w.isModified(op) {
		w.copyRange(it.leadingStart, it.end)
		return
	}
	if needsName {
		w.copyRange(it.leadingStart, it.start)
		w.writeStrings("%", name, " = ")
	} else {
		w.copyRange(it.leadingStart, it.opcodeStart)
	}
	w.printInstruction(op)
	w.printAttachments(op)
	if isNameByte(w.text[it.trailingStart]) {
		w.writeStrings(" ") // the next statement follows without whitespace
	}
	w.copyRange(it.trailingStart, it.end)
}
