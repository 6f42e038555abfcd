package llvm

import (
	"slices"
	"strconv"
	"strings"

	"github.com/rulegen/rulegen/ir"
)

// This file expresses the erased operands of a debug record in terms of live values, as LLVM's salvageDebugInfo does.
// It runs in the writer, after all rewrites, so debug records cannot affect the code and cost nothing where absent.
// An erased op retains its operands until the function's arena is reset.

// These limits are LLVM's, except for maxSalvageSteps, which also ends cycles of ops from unreachable blocks.
const (
	maxLocationOperands   = 16
	maxExpressionElements = 128
	maxSalvageSteps       = 128
)

// debugLocation is the value or address that a debug record describes: an expression over operands.
type debugLocation struct {
	operands   []*ir.Value
	expression diExpression
	// isArgList means that operands is a DIArgList.
	isArgList bool
	// isAddress means that the expression computes a memory address, which can have only one operand.
	isAddress bool
	// operandsText and expressionText are the source spans to replace.
	operandsText, expressionText ir.Span
}

// resolveDebugOperand returns the live value that is equal to v, or nil.
func resolveDebugOperand(v *ir.Value) *ir.Value {
	if replacement := v.ResolveReplacement(); replacement != nil && replacement.Type == v.Type {
		return replacement
	}
	return nil
}

// writeSalvagedRecord prints the debug record it with salvaged operands. It returns false, and prints nothing, if
// the record has an unknown form.
func (w *writer) writeSalvagedRecord(it *item) bool {
	var locations []debugLocation
	if tryParse(func() { locations = w.parseDebugLocations(it) }) != nil {
		return false
	}
	copied := it.leadingStart
	for _, original := range locations {
		location, ok := original.salvage()
		if !ok {
			location = original.poisonErasedOperands()
		}
		w.copyRange(copied, location.operandsText.Start)
		if location.isArgList {
			w.writeStrings("!DIArgList(")
			w.printTypedValues("", location.operands...)
			w.writeStrings(")")
		} else {
			w.printTypedValues("", location.operands...)
		}
		copied = location.operandsText.End
		if text := location.expression.String(); text != original.expression.String() {
			w.copyRange(copied, location.expressionText.Start)
			w.writeStrings(text)
			copied = location.expressionText.End
		}
	}
	w.copyRange(copied, it.end)
	return true
}

// parseDebugLocations reparses the debug record it. A dbg_assign has a value and an address; the others have one.
func (b *parsedFunc) parseDebugLocations(it *item) []debugLocation {
	p := debugRecordParser{parser: b.newParserAt(it.start), base: b.base}
	p.localOperands = b.debugOperands[it.firstIndex:it.endIndex]
	p.isCall = p.c != '#'
	var kind string
	if p.isCall {
		for p.c != '@' {
			p.skipTokenOrGroup()
		}
		kind = strings.TrimPrefix(p.parseName(), "llvm.dbg.")
	} else {
		kind = strings.TrimPrefix(p.parseMetadataName(), "dbg_")
	}
	if kind != "value" && kind != "declare" && kind != "assign" {
		p.failExpected("dbg_value, dbg_declare or dbg_assign")
	}
	location := p.parseLocationOperands('(')
	location.isAddress = kind == "declare"
	p.skipArgument() // the variable
	p.parseLocationExpression(&location)
	if kind != "assign" {
		return []debugLocation{location}
	}
	p.skipArgument() // the DIAssignID
	address := p.parseLocationOperands(',')
	address.isAddress = true
	p.parseLocationExpression(&address)
	return []debugLocation{location, address}
}

// debugRecordParser parses the arguments of a debug record, or of a call of a debug intrinsic.
type debugRecordParser struct {
	parser
	base   int
	isCall bool
	// localOperands holds the non-constant operands that remain to be parsed.
	localOperands []valueReference
}

// beginArgument consumes the punctuation before an argument, and returns the offset of its metadata.
func (p *debugRecordParser) beginArgument(punctuation byte) int {
	p.expect(punctuation)
	if p.isCall {
		p.expectWord("metadata")
	}
	return p.pos
}

func (p *debugRecordParser) spanFrom(start int) ir.Span {
	return ir.Span{Start: uint32(start - p.base), End: uint32(p.previousEnd - p.base)}
}

func (p *debugRecordParser) skipArgument() {
	p.beginArgument(',')
	p.skipMetadata()
}

func (p *debugRecordParser) parseLocationOperands(punctuation byte) (location debugLocation) {
	start := p.beginArgument(punctuation)
	location.isArgList = p.c == '!'
	if location.isArgList {
		if p.parseMetadataName() != "DIArgList" {
			p.failAt(start, "expected a value or DIArgList")
		}
		p.expect('(')
		for more := true; more; more = p.accept(',') {
			location.operands = append(location.operands, p.parseDebugOperand())
		}
		p.expect(')')
	} else {
		location.operands = []*ir.Value{p.parseDebugOperand()}
	}
	location.operandsText = p.spanFrom(start)
	return location
}

func (p *debugRecordParser) parseDebugOperand() *ir.Value {
	t := p.parseValueType()
	if p.c != '%' {
		return p.parseConstant(t)
	}
	p.parseName()
	value := p.localOperands[0].value
	p.localOperands = p.localOperands[1:]
	return value
}

func (p *debugRecordParser) parseLocationExpression(location *debugLocation) {
	start := p.beginArgument(',')
	location.expression = p.index.parseDIExpression(start)
	p.skipMetadata()
	location.expressionText = p.spanFrom(start)
}

// poisonErasedOperands returns l with poison for each operand that has no live replacement.
func (l debugLocation) poisonErasedOperands() debugLocation {
	l.operands = slices.Clone(l.operands)
	for i, v := range l.operands {
		l.operands[i] = resolveDebugOperand(v)
		if l.operands[i] == nil {
			l.operands[i] = v.Type.Poison()
		}
	}
	return l
}

// salvage returns an equivalent of l whose operands are all live, and reports whether it found one.
func (l debugLocation) salvage() (debugLocation, bool) {
	l.operands = slices.Clone(l.operands)
	stepCount := 0
	for i := 0; i < len(l.operands); {
		if live := resolveDebugOperand(l.operands[i]); live != nil {
			l.operands[i] = live
			i++
			continue
		}
		stepCount++
		computation, ok := findComputation(l.operands[i], len(l.operands))
		if !ok || stepCount > maxSalvageSteps || !l.substituteOperand(i, computation) {
			return l, false
		}
	}
	return l, true
}

// substituteOperand replaces operand index of l with c, and reports whether the result is within the limits.
func (l *debugLocation) substituteOperand(index int, c dwarfComputation) bool {
	if len(c.extraOperands) > 0 {
		if l.isAddress {
			return false
		}
		if !l.expression.containsOp(dwarfArg) {
			l.expression = slices.Concat(diExpression{newDwarfOp(dwarfArg, 0)}, l.expression)
		}
		l.isArgList = true
	}
	l.operands[index] = c.base
	l.operands = append(l.operands, c.extraOperands...)
	if len(c.ops) > 0 {
		l.expression = l.expression.applyToArgument(index, c.ops)
		if !l.isAddress {
			l.expression = l.expression.addStackValue()
		}
	}
	return len(l.operands) <= maxLocationOperands && len(l.expression.listElements()) <= maxExpressionElements
}

// dwarfComputation computes the result of an op with base on the DWARF stack.
type dwarfComputation struct {
	base *ir.Value
	ops  diExpression
	// extraOperands are the op's other non-constant operands, which get consecutive indices from firstIndex.
	extraOperands []*ir.Value
	firstIndex    int
}

// findComputation returns a computation of the erased value v, whose extra operands are numbered from firstIndex. Of v
// and its erased replacements, it prefers the last, which is the most simplified.
func findComputation(v *ir.Value, firstIndex int) (computation dwarfComputation, found bool) {
	for candidate := v; candidate != nil && candidate.Type == v.Type; candidate = candidate.Replacement() {
		if candidate.Op == nil {
			continue
		}
		c := dwarfComputation{firstIndex: firstIndex}
		if c.translateOp(candidate.Op) {
			computation, found = c, true
		}
	}
	return computation, found
}

// translateOp fills c for op, and reports whether DWARF can express op.
func (c *dwarfComputation) translateOp(op *ir.Op) bool {
	if len(op.Args) == 0 {
		return false
	}
	c.base = op.Args[0]
	if op.Def.Kind == ir.Bitcast {
		return true
	}
	fromBits, toBits := getScalarBits(c.base.Type), getScalarBits(op.Type)
	if fromBits == 0 || toBits == 0 {
		return false
	}
	switch op.Def.Kind {
	case ir.ZExt, ir.SExt, ir.Trunc, ir.PtrToInt, ir.IntToPtr:
		c.translateCast(fromBits, toBits, op.Def.Kind == ir.SExt)
		return true
	case ir.GEP:
		return c.translateGEP(op)
	default:
		return c.translateBinaryOp(op)
	}
}

// getScalarBits returns the width of an integer or integral pointer type that fits the DWARF stack, or else 0.
func getScalarBits(t *ir.Type) (bits int) {
	if t.Kind == ir.Integer {
		bits = t.Bits
	} else if t.Kind == ir.Pointer && !t.PointerLayout().NonIntegral {
		bits = t.PointerLayout().Bits
	}
	if bits > 64 {
		return 0
	}
	return bits
}

func (c *dwarfComputation) translateCast(fromBits, toBits int, isSigned bool) {
	if fromBits == toBits {
		return
	}
	encoding := "DW_ATE_unsigned"
	if isSigned {
		encoding = "DW_ATE_signed"
	}
	for _, bits := range [...]int{fromBits, toBits} {
		c.ops = append(c.ops, dwarfOp{"DW_OP_LLVM_convert", []string{strconv.Itoa(bits), encoding}})
	}
}

func (c *dwarfComputation) pushOperand(v *ir.Value) {
	c.ops = append(c.ops, newDwarfOp(dwarfArg, uint64(c.firstIndex+len(c.extraOperands))))
	c.extraOperands = append(c.extraOperands, v)
}

func (c *dwarfComputation) translateGEP(gep *ir.Op) bool {
	t, offset := gep.Attrs.Elem, int64(0)
	for i, index := range gep.Args[1:] {
		if t.Size() < 0 || getScalarBits(index.Type) == 0 || i > 0 && !t.IsAggregate() {
			return false
		}
		n, isConstant := index.SplatValue()
		if i > 0 && t.Kind == ir.Struct {
			field := n.LimitedValue(t.NumFields())
			offset += int64(t.FieldOffset(field))
			t = t.Field(field)
			continue
		}
		if i > 0 {
			t = t.Elem
		}
		if isConstant {
			offset += n.Int64() * int64(t.Size())
		} else if t.Size() > 0 {
			c.pushOperand(index)
			if t.Size() > 1 {
				c.ops = append(c.ops, newDwarfOp("DW_OP_constu", uint64(t.Size())), dwarfOp{name: "DW_OP_mul"})
			}
			c.ops = append(c.ops, dwarfOp{name: "DW_OP_plus"})
		}
	}
	c.ops = append(c.ops, newOffsetOps(offset)...)
	return true
}

func (c *dwarfComputation) translateBinaryOp(op *ir.Op) bool {
	operator := lookupDwarfOperator(op)
	if operator == "" {
		return false
	}
	n, isConstant := op.Args[1].SplatValue()
	switch kind := op.Def.Kind; {
	case !isConstant:
		c.pushOperand(op.Args[1])
	case kind == ir.Add:
		c.ops = newOffsetOps(n.Int64())
		return true
	case kind == ir.Sub:
		c.ops = newOffsetOps(-n.Int64())
		return true
	case kind == ir.ICmp && normalizePredicate(op)&ir.Signed != 0:
		c.ops = diExpression{newDwarfOp("DW_OP_consts", uint64(n.Int64()))}
	case kind == ir.ICmp:
		c.ops = diExpression{newDwarfOp("DW_OP_constu", n.Uint64())}
	default:
		c.ops = diExpression{newDwarfOp("DW_OP_constu", uint64(n.Int64()))}
	}
	c.ops = append(c.ops, dwarfOp{name: "DW_OP_" + operator})
	return true
}

// lookupDwarfOperator returns the suffix of the DWARF operation for the binary op, or "" if there is none.
func lookupDwarfOperator(op *ir.Op) string {
	switch op.Def.Kind {
	case ir.Add:
		return "plus"
	case ir.Sub:
		return "minus"
	case ir.SDiv:
		return "div"
	case ir.SRem:
		return "mod"
	case ir.LShr:
		return "shr"
	case ir.AShr:
		return "shra"
	case ir.Mul, ir.And, ir.Or, ir.Xor, ir.Shl:
		return op.Def.Spelling
	case ir.ICmp:
		return strings.TrimLeft(ir.IntPredNames[normalizePredicate(op)], "su")
	default:
		return ""
	}
}
