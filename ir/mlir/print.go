package mlir

import (
	"slices"
	"strconv"
	"strings"

	"github.com/rulegen/rulegen/ir"
)

func (w *writer) printType(t *ir.Type) { w.buf = w.fn.chunk.appendType(w.buf, t, w.fn.start, false) }

// printOp prints a new or edited op from its definition.
func (w *writer) printOp(op *ir.Op) {
	form := w.fn.forms.lookupDef(op.Def)
	if form == nil {
		if w.isDescribing {
			w.buf = append(w.buf, op.Def.Spelling...)
			return
		}
		panic(w.fn.chunk.file.Errorf(w.fn.start, "cannot print %s: it has no MLIR definition", op.Def.Spelling))
	}
	f, err := form.getFormat()
	if err != nil {
		panic(w.fn.chunk.file.Errorf(w.fn.start, "%v", err))
	}
	if !op.IsNew() {
		resultNames := ir.Span{Start: op.Text.Start, End: w.fn.items[op.SourceIndex].nameOffset}
		w.buf = append(w.buf, w.fn.sliceText(resultNames)...)
	} else if n := op.NumResults(); n > 0 {
		for i := range n {
			w.buf = append(append(appendComma(w.buf, i), '%'), w.getName(op.Result(i))...)
		}
		w.buf = append(w.buf, " = "...)
	}
	// The operands of an edited op may have been reordered.
	w.isMoved = true
	w.printForm(f, op)
	if origin := findParsedOrigin(op); origin != nil && !w.isDescribing {
		if location := w.fn.items[origin.SourceIndex].location; location.End > 0 {
			w.buf = append(append(w.buf, ' '), w.fn.sliceText(location)...)
		}
	}
}

// printer prints one op according to its format.
type printer struct {
	*writer
	*format
	op *ir.Op
	// omitsNextSpace suppresses the space before the next token. spacesNextBracket forces one before an opening
	// bracket.
	omitsNextSpace, spacesNextBracket bool
}

func (w *writer) printForm(f *format, op *ir.Op) {
	p := printer{writer: w, format: f, op: op}
	if f.generic || f.opaque {
		p.printGenericForm()
		return
	}
	w.buf = append(w.buf, op.Def.Spelling...)
	p.printElements(f.elements)
}

func (p *printer) printSpace() {
	if !p.omitsNextSpace {
		p.buf = append(p.buf, ' ')
	}
	p.omitsNextSpace, p.spacesNextBracket = false, false
}

func (p *printer) printToken(text string) {
	opens := text == "(" || text == "[" || text == "<"
	p.omitsNextSpace = p.omitsNextSpace || opens && !p.spacesNextBracket || text == "," || text == ")" || text == "]" ||
		text == ">"
	p.printSpace()
	p.buf = append(p.buf, text...)
	p.omitsNextSpace, p.spacesNextBracket = opens, text == ":" || text == "," || text == "->" || text == "="
}

func (p *printer) printTypeToken(t *ir.Type) {
	p.printSpace()
	p.printType(t)
}

// printList calls printElement for each index below n, with commas in between.
func (p *printer) printList(n int, printElement func(i int)) {
	for i := range n {
		if i > 0 {
			p.printToken(",")
		}
		printElement(i)
	}
}

// getOperandRange returns the index range in op.Args of the parameter slot.
func (p *printer) getOperandRange(slot int) (from, to int) {
	for _, param := range p.def.Params[:slot] {
		if param.Kind == ir.Operand {
			from++
		}
	}
	if p.def.Params[slot].Kind == ir.Operands {
		return from, len(p.op.Args)
	}
	return from, from + 1
}

// isInlineIndex reports whether v is representable as a constant index of llvm.getelementptr.
func isInlineIndex(v *ir.Value) bool {
	if v.Const == nil || v.Const.Kind != ir.NumberConst {
		return false
	}
	n := v.Const.Num
	return n.Width() <= 64 && n.Int64() >= -1<<28 && n.Int64() < 1<<28
}

// isInlineOperand reports whether operand i is printed as a number.
func (p *printer) isInlineOperand(i int) bool {
	return !p.generic && isInlineIndex(p.op.Args[i]) && slices.ContainsFunc(p.elements, func(e element) bool {
		if e.kind != dIndices {
			return false
		}
		from, to := p.getOperandRange(e.slot)
		return from <= i && i < to
	})
}

func (p *printer) printOperands(from, to int) {
	p.printList(to-from, func(i int) {
		p.printSpace()
		if p.isInlineOperand(from + i) {
			p.buf = appendInt(p.buf, int(p.op.Args[from+i].Const.Num.Int64()))
		} else {
			p.printOperand(p.op.Use(from + i))
		}
	})
}

// printIndices prints the indices of slot. It inverts [funcParser.flattenPosition].
func (p *printer) printIndices(slot int) {
	from, to := p.getOperandRange(slot)
	if opKind := p.def.Kind; opKind != ir.InsertElement && opKind != ir.ExtractElement || !p.isInlineOperand(from) ||
		p.op.Args[0].Type.Prefix == "" {
		p.printOperands(from, to)
		return
	}
	t, lane := p.op.Args[0].Type, int(p.op.Args[from].Const.Num.Int64())
	sizes, stride := getDimensions(t), t.Len
	p.printList(len(sizes), func(i int) {
		stride /= sizes[i]
		p.printToken(strconv.Itoa(lane / stride % sizes[i]))
	})
}

func (p *printer) printOperandTypes(from, to int) {
	var types []*ir.Type
	for i := from; i < to; i++ {
		if !p.isInlineOperand(i) {
			types = append(types, p.op.Args[i].Type)
		}
	}
	p.printList(len(types), func(i int) { p.printTypeToken(types[i]) })
}

func (p *printer) printResultTypes() {
	p.printList(p.op.NumResults(), func(i int) { p.printTypeToken(p.op.Result(i).Type) })
}

func (p *printer) printFunctionalType() {
	p.printToken("(")
	p.printOperandTypes(0, len(p.op.Args))
	p.printToken(")")
	p.printToken("->")
	if p.op.NumResults() == 1 {
		p.printResultTypes()
		return
	}
	p.printToken("(")
	p.printResultTypes()
	p.printToken(")")
}

func (p *printer) printElements(elements []element) {
	for i := range elements {
		switch e := &elements[i]; e.kind {
		case dLiteral:
			p.printToken(e.text)
		case dParam:
			p.printParam(e.slot)
		case dIndices:
			p.printIndices(e.slot)
		case dQuoted:
			name := p.getPredicateName(e.slot)
			if name == "true" || name == "false" {
				name = "_" + name
			}
			p.printToken(`"` + name + `"`)
		case dType:
			if params := len(p.def.Params); e.slot < params {
				p.printOperandTypes(p.getOperandRange(e.slot))
			} else {
				p.printTypeToken(p.op.Result(e.slot - params).Type)
			}
		case dOperandTypes:
			p.printOperandTypes(0, len(p.op.Args))
		case dResultTypes:
			p.printResultTypes()
		case dFunctionalType:
			p.printFunctionalType()
		case dAttrDict:
			p.printDictionary("{", "}",
				append(p.formatAttributes(p.printedParams, p.printedFlags), p.listDiscardableAttrs()...))
		case dAttrDictWithKeyword:
			p.printDictionary("attributes {", "}",
				append(p.formatAttributes(p.printedParams, p.printedFlags), p.listDiscardableAttrs()...))
		case dConstant:
			p.printConstantAttribute()
		case dOptional:
			if e.anchor != nil && p.isAnchorPresent(e.anchor) {
				p.printElements(e.group)
			}
		default:
			p.printFlags(e)
		}
	}
}

// isAnchorPresent reports whether the optional group with this anchor is printed.
func (p *printer) isAnchorPresent(anchor *element) bool {
	if anchor.slot >= len(p.def.Params) {
		return true
	}
	switch p.def.Params[anchor.slot].Kind {
	case ir.Operand, ir.Operands:
		from, to := p.getOperandRange(anchor.slot)
		isVariadic := p.def.Params[anchor.slot].Kind == ir.Operands
		return from < to && (anchor.kind != dType || isVariadic || p.op.Args[from].Type.Kind == ir.Vector)
	case ir.ListAttr:
		return len(p.op.List) > 0
	case ir.NatAttr:
		return p.op.Nat != 0
	default:
		return true
	}
}

func (p *printer) printFlags(e *element) {
	flags := p.op.Flags
	switch {
	case e.kind == dFlag && flags&e.flag != 0:
		p.printToken(e.text)
	case e.kind == dOverflow && flags&(ir.NSW|ir.NUW) != 0:
		p.printToken("overflow<" + formatFlags(flags&(ir.NSW|ir.NUW), ", ") + ">")
	case e.kind == dFastMath && flags&ir.FastMath != 0:
		p.printToken("fastmath<" + formatFlags(flags&ir.FastMath, ",") + ">")
	case e.kind == dNoWrap && flags&(ir.NUSW|ir.NUW) != 0:
		names := strings.Fields((flags & (ir.InBounds | ir.NUSW)).String())
		names = names[:min(len(names), 1)]
		if flags&ir.NUW != 0 {
			names = append(names, "nuw")
		}
		p.printToken(strings.Join(names, "|"))
	}
}

func formatFlags(flags ir.Flags, separator string) string {
	if flags == ir.FastMath {
		return "fast"
	}
	return strings.ReplaceAll(flags.String(), " ", separator)
}

func (p *printer) getPredicateName(slot int) string {
	if p.def.Params[slot].Kind == ir.FloatPred {
		return ir.FloatPredNames[p.op.Pred]
	}
	return ir.IntPredNames[p.op.Pred]
}

func (p *printer) printParam(slot int) {
	switch p.def.Params[slot].Kind {
	case ir.Operand, ir.Operands:
		p.printOperands(p.getOperandRange(slot))
	case ir.IntPred, ir.FloatPred:
		p.printToken(p.getPredicateName(slot))
	case ir.TypeAttr:
		p.printTypeToken(p.op.Attrs.Elem)
	case ir.ListAttr:
		p.printList(len(p.op.List), func(i int) { p.printToken(strconv.Itoa(p.op.List[i])) })
	case ir.NatAttr:
		p.printToken(strconv.Itoa(p.op.Nat))
	}
}

// printConstantAttribute prints the value attribute of a constant op.
func (p *printer) printConstantAttribute() {
	p.printSpace()
	p.printLiteral(&p.op.Value)
	switch t := p.op.Type; {
	case t.Kind == ir.Array:
		p.printToken(":")
		tensor := ir.Shape{Len: t.Len, Prefix: "tensor<" + strconv.Itoa(t.Len) + "x", Suffix: ">"}
		p.printTypeToken(t.Elem.Shaped(tensor))
	case t.Kind != ir.Integer || t.Bits > 1:
		p.printToken(":")
		p.printTypeToken(t)
	}
}

func (w *writer) printLiteral(v *ir.Value) {
	switch t := v.Type; {
	case w.isDescribing && v.IsPoison():
		w.buf = append(w.buf, "poison"...)
	case w.isDescribing && v.IsUndef():
		w.buf = append(w.buf, "undef"...)
	case isNumberType(t):
		w.buf = appendNumber(w.buf, v)
	case t.Bits > 0 || v.Const.Kind == ir.ListConst && isNumberArray(v):
		w.buf = appendDense(w.buf, v)
	case v.IsZero():
		w.buf = append(w.buf, "zero"...)
	default:
		w.buf = append(w.buf, "constant"...)
	}
}

func (p *printer) printGenericForm() {
	p.buf = append(p.buf, `"`+p.def.Spelling+`"`...)
	p.printToken("(")
	p.printOperands(0, len(p.op.Args))
	p.printToken(")")
	properties, discardable := p.formatAttributes(0, 0), []string(nil)
	for _, entry := range p.listDiscardableAttrs() {
		if key, _, _ := strings.Cut(entry, "="); strings.Contains(key, ".") {
			discardable = append(discardable, entry)
		} else {
			properties = append(properties, entry)
		}
	}
	p.printDictionary("<{", "}>", properties)
	p.printDictionary("{", "}", discardable)
	p.printToken(":")
	p.printFunctionalType()
}

func (p *printer) printDictionary(open, close string, entries []string) {
	if len(entries) > 0 {
		slices.Sort(entries)
		p.printToken(open + strings.Join(entries, ", ") + close)
	}
}

// listDiscardableAttrs returns the source text of the op's discardable attributes.
func (p *printer) listDiscardableAttrs() (entries []string) {
	if !p.op.IsNew() {
		kept := p.fn.items[p.op.SourceIndex].discardableAttrs
		for _, entry := range p.fn.discardableAttrs[kept.Start:kept.End] {
			entries = append(entries, p.fn.sliceText(entry))
		}
	}
	return entries
}

// formatAttributes returns dictionary entries for the parameters and flags that the custom form does not print.
func (p *printer) formatAttributes(shown uint, shownFlags ir.Flags) (entries []string) {
	for slot, param := range p.def.Params {
		if !isAttribute(param) || shown>>slot&1 != 0 {
			continue
		}
		key := param.Name
		renamesSlot := func(n attrName) bool { return n.flag == 0 && n.slot == slot }
		if i := slices.IndexFunc(p.format.names, renamesSlot); i >= 0 {
			key = p.format.names[i].key
		}
		if entry := p.formatAttribute(key, slot); entry != "" {
			entries = append(entries, entry)
		}
	}
	flags := p.op.Flags &^ shownFlags &^ ir.Annotated
	for _, name := range p.format.names {
		if name.flag&^shownFlags != 0 {
			entries, flags = append(entries, name.key+" = "+strconv.FormatBool(flags&name.flag != 0)), flags&^name.flag
		}
	}
	if fast := flags & ir.FastMath; fast != 0 && getDialectPrefix(p.def) == "llvm" {
		entries, flags = append(entries, "fastmathFlags = #llvm.fastmath<"+formatFlags(fast, ", ")+">"), flags&^fast
	}
	entries = append(entries, strings.Fields((flags & (ir.FirstUserFlag - 1)).String())...)
	for i, name := range p.def.UserFlags {
		if flags&(ir.FirstUserFlag<<i) != 0 {
			entries = append(entries, name)
		}
	}
	return entries
}

// formatAttribute returns the dictionary entry for the parameter slot, or "" if it has its default value.
func (p *printer) formatAttribute(key string, slot int) string {
	op, entry := p.op, []byte(key+" = ")
	switch kind := p.def.Params[slot].Kind; {
	case isMemIntrinsic(p.def.Kind):
		entry = []byte("arg_attrs = [")
		for i := range op.Args {
			entry = append(appendComma(entry, i), '{')
			if i < len(op.List) && op.List[i] > 0 {
				entry = append(appendInt(append(entry, "llvm.align = "...), op.List[i]), " : i64"...)
			}
			entry = append(entry, '}')
		}
		entry = append(entry, ']')
	case kind == ir.NatAttr && op.Nat == 0 && key == "alignment":
		return ""
	case kind == ir.NatAttr:
		entry = append(appendInt(entry, op.Nat), " : i64"...)
	case kind == ir.TypeAttr:
		entry = p.fn.chunk.appendType(entry, op.Attrs.Elem, p.fn.start, false)
	case kind == ir.ListAttr:
		entry = append(entry, '[')
		for i, n := range op.List {
			entry = appendInt(appendComma(entry, i), n)
		}
		entry = append(entry, ']')
	default:
		entry = strconv.AppendQuote(entry, p.getPredicateName(slot))
	}
	return string(entry)
}
