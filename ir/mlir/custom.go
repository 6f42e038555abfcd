package mlir

import (
	"slices"
	"strings"

	"github.com/rulegen/rulegen/ir"
)

// mismatch is the greatest offset at which a format failed to match, and what it expected there.
type mismatch struct {
	offset    int
	expected  string
	isLiteral bool
}

func (r *funcParser) recordMismatch(expected string, literal bool) bool {
	if r.pos >= r.mismatch.offset {
		r.mismatch = mismatch{r.pos, expected, literal}
	}
	return false
}

// parseCustomForm parses an op with the first matching format in the list that starts at first.
func (r *funcParser) parseCustomForm(d *operationState, first *opForm) {
	pos, last := r.pos, r.previousEnd
	r.mismatch = mismatch{offset: pos, expected: "its generic form"}
	for f := first; f != nil; f = f.next {
		r.resetState(d, f)
		if !d.format.generic && r.parseElements(d, d.format.elements) {
			return
		}
		if len(d.regions) > 0 {
			break
		}
		r.pos, r.previousEnd = pos, last
	}
	if d.form.isStandard || len(d.regions) > 0 {
		r.failMismatch(d)
	}
	r.skipMismatchedOp(d)
}

// skipMismatchedOp parses a user's op that matches none of its formats as an unknown op, and records a warning.
func (r *funcParser) skipMismatchedOp(d *operationState) {
	const format = "%s is left unchanged, as it does not match its assemblyFormat: expected %s"
	r.warnings = append(r.warnings, r.file.Warningf(r.mismatch.offset, format, d.spelling, r.mismatch.formatExpected()))
	r.skippedOpOffset = r.mismatch.offset
	r.resetState(d, nil)
	r.skipToNextOp(d)
}

func (m mismatch) formatExpected() string {
	if m.isLiteral {
		return "'" + m.expected + "'"
	}
	return m.expected
}

func (r *funcParser) failMismatch(d *operationState) {
	if !d.form.isStandard {
		r.skipFunction(r.mismatch.offset, "the assemblyFormat of "+d.spelling+" expects "+r.mismatch.formatExpected())
	}
	r.pos = r.mismatch.offset
	r.failExpected(r.mismatch.formatExpected() + " in " + d.spelling)
}

func (r *funcParser) parseElements(d *operationState, elements []element) bool {
	for i := range elements {
		if !r.parseElement(d, &elements[i]) {
			return false
		}
	}
	return true
}

// parseOptionalGroup parses the optional group e, and reports whether it consumed any text. It backtracks on a
// mismatch.
func (r *funcParser) parseOptionalGroup(d *operationState, e *element) bool {
	if len(e.group) == 0 || e.group[0].kind == dLiteral && r.peek() != e.group[0].text[0] {
		return false
	}
	pos := r.pos
	last := r.previousEnd
	before := *d
	if r.parseElements(d, e.group) {
		d.isOpaque = d.isOpaque || e.anchor == nil
		return r.pos > pos
	}
	if len(d.regions) > len(before.regions) ||
		d.form.isStandard && e.anchor != nil && len(d.operands) > len(before.operands) {
		r.failMismatch(d)
	}
	r.pos, r.previousEnd = pos, last
	*d = before
	return false
}

func (r *funcParser) parseElement(d *operationState, e *element) bool {
	switch e.kind {
	case dLiteral:
		return r.acceptText(e.text) || r.recordMismatch(e.text, true)
	case dParam, dQuoted:
		return r.parseParam(d, e.slot)
	case dIndices:
		return r.parseIndices(d, e.slot)
	case dType:
		return r.parseSlotType(d, e.slot)
	case dOperandTypes:
		return r.parseOperandTypes(d, 0, anySlot)
	case dResultTypes:
		return r.parseTypeList(&d.results) || r.recordMismatch("a type", false)
	case dFunctionalType:
		return r.parseFunctionalType(d)
	case dAttrDict:
		r.parseAttrDict(d)
	case dAttrDictWithKeyword:
		if r.acceptText("attributes") {
			r.parseAttrDict(d)
		}
	case dFlag:
		if r.acceptText(e.text) {
			d.flags |= e.flag
		}
	case dOverflow, dFastMath:
		if r.acceptText(e.text) {
			r.parseFlagList(d)
		}
	case dNoWrap:
		for more := hasClass(r.peek(), letter); more; more = r.accept('|') {
			d.flags |= r.parseFlagKeyword(ir.InBounds | ir.NUSW | ir.NUW)
		}
	case dConstant:
		r.scanConstantAttribute(d)
	case dAtomic:
		r.parseAtomicOrdering(d)
	case dOptional:
		r.parseOptionalGroup(d, e)
	default:
		d.isOpaque = true
		return r.parseOpaqueElement(d, e)
	}
	return true
}

func (r *funcParser) parseOpaqueElement(d *operationState, e *element) bool {
	switch e.kind {
	case dRepeated:
		for r.parseOptionalGroup(d, e) {
		}
	case dOperand:
		return r.parseOperand(d, anySlot)
	case dOperands:
		return r.parseOperandList(d, anySlot)
	case dSuccessor:
		return r.parseSuccessor(d)
	case dRegion:
		if r.peek() != '{' {
			return r.recordMismatch("{", true)
		}
		r.parseNestedRegion(d)
	case dArgument:
		if r.peek() != '%' {
			return r.recordMismatch("an argument", false)
		}
		offset := r.pos
		d.arguments = append(d.arguments, argument{offset: offset, name: r.parseSigilName()})
	case dArrowTypes:
		return r.parseResultTypes(d)
	case dAnyType:
		return r.parseOptionalType(false) != nil || r.recordMismatch("a type", false)
	case dKeyword:
		return r.parseWord() != "" || r.recordMismatch("a keyword", false)
	case dSymbol:
		return r.peek() == '@' && r.skipAttribute() || r.recordMismatch("a symbol", false)
	case dAttribute:
		r.onReference = r.addSkippedOperand
		ok := r.skipAttribute()
		r.onReference = nil
		return ok || r.recordMismatch("an attribute", false)
	case dGroup:
		if !r.atGroup() || r.peek() == '{' {
			return r.recordMismatch("a bracket", false)
		}
		r.skipGroupCollectingOperands()
	default:
		r.skipToNextOp(d)
	}
	return true
}

func (r *funcParser) parseParam(d *operationState, slot int) bool {
	switch kind := d.format.def.Params[slot].Kind; kind {
	case ir.Operand:
		return r.parseOperand(d, slot)
	case ir.Operands:
		return r.peek() != '%' || r.parseOperandList(d, slot)
	case ir.IntPred, ir.FloatPred:
		pred, ok := r.parsePredicate(kind)
		if !ok {
			return r.recordMismatch("a predicate", false)
		}
		d.attrs.Pred = pred
	case ir.TypeAttr:
		d.attrs.Elem = r.parseOptionalType(false)
		if d.attrs.Elem == nil {
			return r.recordMismatch("a type", false)
		}
	case ir.ListAttr:
		for more := r.atNumber(); more; more = r.accept(',') {
			if !r.atNumber() {
				return r.recordMismatch("a number", false)
			}
			d.attrs.List = append(d.attrs.List, r.parseIntegerParam(d))
		}
	case ir.NatAttr:
		if !r.atNumber() {
			return r.recordMismatch("a number", false)
		}
		d.attrs.Nat = r.parseIntegerParam(d)
		d.isOpaque = d.isOpaque || d.attrs.Nat < 0
	}
	d.parsedParams |= 1 << slot
	return true
}

// parseIntegerParam consumes a number. If an int cannot hold it, the definition does not describe the op.
func (r *funcParser) parseIntegerParam(d *operationState) int {
	isNegative, digits := r.parseNumber()
	n, err := parseDigits(digits)
	d.isOpaque = d.isOpaque || err != nil
	if isNegative {
		return -n
	}
	return n
}

func (r *funcParser) parseOperand(d *operationState, slot int) bool {
	if r.peek() != '%' {
		return r.recordMismatch("an operand", false)
	}
	d.operands = append(d.operands, r.parseReference(slot))
	return true
}

// parseReference parses the name of a value or block.
func (r *funcParser) parseReference(slot int) operand {
	start := r.pos
	o := operand{slot: slot, isLabel: r.peek() == '^', name: r.parseSigilName()}
	if r.peek() == '#' && hasClass(r.byteAt(r.pos+1), digit) {
		r.advanceTo(r.pos + 1)
		o.result = r.parseSize()
	}
	o.text = r.spanFrom(start)
	return o
}

// parseOperandList parses one or more comma-separated operands. It leaves a comma that no operand follows.
func (r *funcParser) parseOperandList(d *operationState, slot int) bool {
	for r.parseOperand(d, slot) {
		pos, last := r.pos, r.previousEnd
		if !r.accept(',') || r.peek() != '%' {
			r.pos, r.previousEnd = pos, last
			return true
		}
	}
	return false
}

// parseIndices parses indices, each of which is an operand or an integer literal.
func (r *funcParser) parseIndices(d *operationState, slot int) bool {
	t := r.chunk.context.Int(32)
	if d.format.def.Kind != ir.GEP {
		t = r.indexType
	}
	for more := r.peek() == '%' || r.atNumber(); more; more = r.accept(',') {
		if start := r.pos; r.atNumber() {
			n := r.parseInteger()
			if t != r.indexType && n != int(int32(n)) {
				r.failAt(start, "a constant index must fit in 32 bits")
			}
			d.operands = append(d.operands, operand{slot: slot, inline: t.Int(n)})
		} else if !r.parseOperand(d, slot) {
			return false
		}
	}
	return true
}

func (r *funcParser) parseAtomicOrdering(d *operationState) {
	if !r.acceptText("atomic") {
		return
	}
	if r.acceptText("syncscope") {
		r.skipOptionalGroup('(')
	}
	order := r.parseWord()
	d.setOrdering(order != "not_atomic", order != "not_atomic" && order != "unordered")
}

func (r *funcParser) parseSlotType(d *operationState, slot int) bool {
	params := d.format.def.Params
	if slot < len(params) && params[slot].Kind == ir.Operands {
		return r.parseOperandTypes(d, 0, slot)
	}
	d.types[slot] = r.parseOptionalType(false)
	return d.types[slot] != nil || r.recordMismatch("a type", false)
}

// parseOperandTypes parses a type for each named operand of slot, starting at the operand index first.
func (r *funcParser) parseOperandTypes(d *operationState, first, slot int) bool {
	n := 0
	for i := first; i < len(d.operands); i++ {
		o := &d.operands[i]
		if o.isLabel || o.inline != nil || slot != anySlot && o.slot != slot {
			continue
		}
		n++
		if n > 1 && !r.accept(',') {
			return r.recordMismatch("a type for each operand", false)
		}
		o.typ = r.parseOptionalType(false)
		if o.typ == nil {
			return r.recordMismatch("a type for each operand", false)
		}
		if r.inParens {
			r.skipOptionalGroup('{')
		}
	}
	return true
}

func (r *funcParser) parseTypeList(list *[]*ir.Type) bool {
	for more := true; more; more = r.accept(',') {
		t := r.parseOptionalType(false)
		if t == nil {
			return false
		}
		*list = append(*list, t)
		if r.inParens {
			r.skipOptionalGroup('{')
		}
	}
	return true
}

// parseParenthesized calls types between parentheses, where each type may be followed by an attribute dictionary.
func (r *funcParser) parseParenthesized(types func() bool) bool {
	if !r.accept('(') {
		return r.recordMismatch("(", true)
	}
	r.inParens = true
	ok := types()
	r.inParens = false
	return ok && (r.accept(')') || r.recordMismatch(")", true))
}

func (r *funcParser) parseFunctionalType(d *operationState) bool {
	return r.parseParenthesized(func() bool { return r.parseOperandTypes(d, 0, anySlot) }) &&
		(r.acceptText("->") || r.recordMismatch("->", true)) && r.parseResultTypes(d)
}

// parseResultTypes parses one result type, or a parenthesized list.
func (r *funcParser) parseResultTypes(d *operationState) bool {
	d.hasAllResults = true
	if r.peek() == '(' {
		return r.parseParenthesized(func() bool {
			return r.peek() == ')' || r.parseTypeList(&d.results) || r.recordMismatch("a type", false)
		})
	}
	t := r.parseOptionalType(false)
	d.results = append(d.results, t)
	return t != nil || r.recordMismatch("a type", false)
}

func (r *funcParser) parseSuccessor(d *operationState) bool {
	if r.peek() != '^' {
		return r.recordMismatch("a block", false)
	}
	d.operands = append(d.operands, r.parseReference(anySlot))
	first := len(d.operands)
	ok := !r.accept('(') || r.accept(')') ||
		r.parseOperandList(d, anySlot) && (r.accept(':') || r.recordMismatch(":", true)) &&
			r.parseOperandTypes(d, first, anySlot) && (r.accept(')') || r.recordMismatch(")", true))
	d.operands[first-1].argumentCountPlusOne = int32(len(d.operands)-first) + 1
	return ok
}

// skipGroupCollectingOperands skips a bracketed group, and appends each value and block that it references to the
// current op's operands.
func (r *funcParser) skipGroupCollectingOperands() {
	r.onReference = r.addSkippedOperand
	r.skipGroup()
	r.onReference = nil
}

// skipToNextOp skips to the start of the next op, which need not be on a new line.
func (r *funcParser) skipToNextOp(d *operationState) {
	for r.pos < len(r.src) {
		switch c := r.peek(); {
		case c == '}' || c == '^' || r.atOp():
			return
		case c == '%':
			r.parseOperand(d, anySlot)
		case r.atGroup():
			start, operandCount := r.pos, len(d.operands)
			r.skipGroupCollectingOperands()
			if d.form == nil && c == '{' && len(d.operands) > operandCount {
				r.failAt(start, "unexpected region")
			}
		case c == ')' || c == ']':
			r.failAt(r.pos, "unexpected '%c'", c)
		case c == '"' || c == '@':
			r.skipAttribute()
		case c == '!' || c == '#' || hasClass(c, identifierByte):
			r.advanceTo(skipClass(r.src, r.pos+1, identifierByte))
		default:
			r.rejectInvalidCharacter()
			r.advanceTo(r.pos + 1)
		}
	}
}

// atOp reports whether the current token starts an op or a trailing location.
func (r *funcParser) atOp() bool {
	lookahead := r.scanner
	switch r.peek() {
	case '"':
		lookahead.parseWordOrString()
		return lookahead.peek() == '('
	case '%':
		if r.src[r.previousEnd-1] == ',' {
			return false
		}
		for more := true; more && lookahead.peek() == '%'; more = lookahead.accept(',') {
			lookahead.parseSigilName()
			if lookahead.accept(':') {
				lookahead.advanceTo(skipClass(r.src, lookahead.pos, digit))
			}
		}
		return lookahead.peek() == '='
	}
	word := r.peekWord()
	return strings.Contains(word, ".") ||
		slices.Contains([]string{"loc", "return", "call", "call_indirect", "module"}, word)
}
