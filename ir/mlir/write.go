package mlir

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/rulegen/rulegen/ir"
)

// writer writes the body of one function at a time.
type writer struct {
	// mergesConstants merges equal constants and drops unused ones. isDescribing prints constant operands as literals.
	mergesConstants, isDescribing bool
	constantFormats               map[constantFormatKey]*format

	fn  *parsedFunc
	src string
	// buf is the body without the constant ops, which are inserted at insertionPoints once all uses are known.
	buf              []byte
	insertionPoints  []insertionPoint
	scope            *constantScope
	constantDefs     map[constantKey]*constantDef
	visibleConstants []*constantDef
	// isMoved means that the current op is not at its source position.
	isMoved bool
	uses    []*ir.Use

	// names overrides the Name of values, and reservedNames is the set of generated names.
	names         map[*ir.Value]string
	reservedNames map[string]bool
	serial        int
}

// writeBody appends the body of fn, from brace to brace, to out.
func (w *writer) writeBody(out []byte, fn *parsedFunc, names map[*ir.Value]string) (_ []byte, err error) {
	defer recoverError(&err)
	w.fn, w.src = fn, fn.chunk.file.Text
	w.buf = w.buf[:0]
	w.insertionPoints = w.insertionPoints[:0]
	w.visibleConstants = w.visibleConstants[:0]
	w.scope = nil
	w.names = names
	w.reservedNames = nil
	w.serial = fn.symbols.highest
	if w.constantDefs == nil || len(w.constantDefs) > 256 {
		w.constantDefs = map[constantKey]*constantDef{}
	}
	clear(w.constantDefs)
	w.writeRegion(fn.body)
	return w.appendBody(out), nil
}

func (w *writer) copyRange(from, to uint32) { w.buf = append(w.buf, w.src[from:to]...) }

func (w *writer) writeRegion(text regionText) {
	outer, open := w.scope, len(w.visibleConstants)
	w.copyRange(text.start, text.contentStart)
	for b := range text.region.Blocks() {
		w.writeLabel(b)
		if b != text.region.Entry() {
			inBlock := len(w.visibleConstants)
			w.writeBlock(b)
			w.hideConstantsFrom(inBlock)
			continue
		}
		if text.isIsolated {
			w.scope = &constantScope{outer: outer, text: text, indent: w.getIndent(b)}
			w.insertionPoints = append(w.insertionPoints, insertionPoint{offset: len(w.buf), scope: w.scope})
		}
		w.writeBlock(b)
	}
	w.hideConstantsFrom(open)
	w.scope = outer
	w.copyRange(text.contentEnd, text.end)
}

func (w *writer) writeLabel(b *ir.Block) {
	if text := w.fn.getBlockText(b); b.Text.End > 0 || b == b.Region.Entry() {
		w.copyRange(text.leadingStart, text.trailingEnd)
		return
	}
	w.buf = append(append(appendSeparator(w.buf), '^'), w.getName(&b.Label)...)
	if len(b.Args) > 0 {
		w.buf = append(w.buf, '(')
		for i, arg := range b.Args {
			w.buf = append(append(append(appendComma(w.buf, i), '%'), w.getName(arg)...), ": "...)
			w.printType(arg.Type)
		}
		w.buf = append(w.buf, ')')
	}
	w.buf = append(append(w.buf, ':'), w.fn.chunk.file.Newline...)
}

// appendSeparator appends a space unless buf ends in whitespace, since erasing an op can make two tokens adjacent.
func appendSeparator(buf []byte) []byte {
	if len(buf) > 0 && !hasClass(buf[len(buf)-1], space) {
		return append(buf, ' ')
	}
	return buf
}

// getIndent returns the indentation of the first parsed op in b.
func (w *writer) getIndent(b *ir.Block) string {
	it := &w.fn.items[w.fn.getBlockText(b).first]
	if it.trailingEnd == 0 {
		return "  "
	}
	leadingStart := w.src[it.leadingStart:it.text.Start]
	return leadingStart[strings.LastIndexByte(leadingStart, '\n')+1:]
}

func (w *writer) writeBlock(b *ir.Block) {
	items, next := w.fn.items, w.fn.getBlockText(b).first
	// advanceItems visits the items through the index last, whose ops are constants, erased or moved.
	advanceItems := func(last int32) {
		for ; next != 0 && next <= last; next = items[next].next {
			if it := &items[next]; it.constant != nil {
				w.visitConstantItem(it)
			} else if it.op.Block == nil {
				w.buf = w.appendComments(w.buf, it)
			}
		}
	}
	for op := b.First(); op != nil; op = op.Next() {
		if op.IsNew() {
			if origin := findParsedOrigin(op); origin != nil && items[origin.SourceIndex].block == b {
				for next != 0 && next <= origin.SourceIndex && (items[next].op == nil || items[next].op.Block != b) {
					advanceItems(next)
				}
			}
			w.buf = append(appendSeparator(w.buf), w.getIndent(b)...)
			w.printOp(op)
			w.buf = append(w.buf, w.fn.chunk.file.Newline...)
			continue
		}
		it := &items[op.SourceIndex]
		w.isMoved = it.block != b || next == 0 || op.SourceIndex < next
		if w.isMoved {
			w.buf = appendSeparator(w.buf)
		} else {
			advanceItems(op.SourceIndex)
		}
		w.writeParsedOp(op, it)
	}
	advanceItems(int32(len(items)))
}

// appendComments appends the comments that precede the erased op it.
func (w *writer) appendComments(buf []byte, it *item) []byte {
	leadingStart := w.src[it.leadingStart:it.text.Start]
	if strings.Contains(leadingStart, "//") {
		return append(buf, leadingStart[:strings.LastIndexByte(leadingStart, '\n')+1]...)
	}
	return appendSeparator(buf)
}

// mustPrint reports whether the parsed op has changed in a way that operand splicing cannot express.
func (w *writer) mustPrint(op *ir.Op) bool {
	if op.Edited || op.Code == 0 {
		return op.Edited
	}
	for i := range op.Args {
		u := op.Use(i)
		if u.Changed && (u.Text.End == 0 || op.Def.Kind == ir.GEP && i > 0 && isInlineIndex(op.Args[i])) {
			return true
		}
	}
	return false
}

func (w *writer) writeParsedOp(op *ir.Op, it *item) {
	if w.mustPrint(op) {
		w.copyRange(it.leadingStart, it.text.Start)
		w.printOp(op)
		w.copyRange(it.text.End, it.trailingEnd)
		return
	}
	from := it.leadingStart
	for _, text := range w.fn.regions[it.regions.Start:it.regions.End] {
		moved := w.isMoved
		w.spliceOperands(op, ir.Span{Start: from, End: text.start})
		w.writeRegion(text)
		from, w.isMoved = text.end, moved
	}
	w.spliceOperands(op, ir.Span{Start: from, End: it.trailingEnd})
}

// spliceOperands copies the span text of op, with the current names of its operands.
func (w *writer) spliceOperands(op *ir.Op, text ir.Span) {
	src, uses := w.fn.chunk.file.Text, w.uses[:0]
	for i, v := range op.Args {
		u := op.Use(i)
		if (u.Changed || v.Const != nil && (w.mergesConstants || w.isMoved)) && u.Text.Start >= text.Start &&
			u.Text.End <= text.End &&
			u.Text.End > 0 {
			uses = append(uses, u)
		}
	}
	w.uses = uses
	if len(uses) > 1 {
		slices.SortFunc(uses, func(a, b *ir.Use) int { return cmp.Compare(a.Text.Start, b.Text.Start) })
	}
	for _, u := range uses {
		w.buf = append(w.buf, src[text.Start:u.Text.Start]...)
		w.printOperand(u)
		// A numeric name may be directly followed by a keyword.
		text.Start = u.Text.End
		if hasClass(src[text.Start], nameByte) {
			w.buf = append(w.buf, ' ')
		}
	}
	w.buf = append(w.buf, src[text.Start:text.End]...)
}

func (w *writer) printOperand(u *ir.Use) {
	switch v := u.Value(); {
	case v.IsLabel():
		w.buf = append(append(w.buf, '^'), w.getName(v)...)
	case v.Const == nil:
		w.buf = append(append(w.buf, '%'), w.getName(v)...)
	case w.isDescribing:
		w.printLiteral(v)
	default:
		w.buf = append(append(w.buf, '%'), w.resolveConstantName(u)...)
	}
}

// getName returns the output name of the non-constant value v.
func (w *writer) getName(v *ir.Value) string {
	if name, ok := w.names[v]; ok {
		return name
	}
	if w.isDescribing {
		return cmp.Or(v.Name, "new")
	}
	if v.Op != nil && !v.Op.IsNew() ||
		v.Op == nil && (v.Block().Text.End > 0 || v.Block() == v.Block().Region.Entry()) {
		if v.Name == "" {
			panic(w.fn.chunk.file.Errorf(w.fn.start, "cannot print a use of a result that is unnamed in the source"))
		}
		return v.Name
	}
	if w.names == nil {
		w.names = map[*ir.Value]string{}
	}
	w.names[v] = w.reserveUniqueName(v.Name)
	return w.names[v]
}

// reserveUniqueName returns a name based on hint that is unique in the function.
func (w *writer) reserveUniqueName(hint string) string {
	prefix := strings.Map(func(c rune) rune {
		if c < 128 && hasClass(byte(c), nameByte) {
			return c
		}
		return '_'
	}, hint)
	name := prefix
	if prefix != "" && hasClass(prefix[0], digit) {
		prefix = ""
		if skipClass(name, 0, digit) < len(name) {
			name = ""
		}
	} else if prefix != "" {
		prefix += "_"
	}
	for name == "" || w.reservedNames[name] || !w.isNameAvailable(name) {
		w.serial++
		name = prefix + strconv.Itoa(w.serial)
	}
	if w.reservedNames == nil {
		w.reservedNames = map[string]bool{}
	}
	w.reservedNames[name] = true
	return name
}

// isNameAvailable reports whether name is absent from the source, or denotes only the result of an erased op.
func (w *writer) isNameAvailable(name string) bool {
	s := w.fn.symbols.lookupName(name)
	return s == nil || s.definitionCount == 1 && !s.namesBlock && s.value.Op != nil && s.value.Op.Block == nil
}
