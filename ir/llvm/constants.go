package llvm

import (
	"math/big"
	"strconv"
	"strings"

	"github.com/rulegen/rulegen/ir"
)

func startsConstant(word string) bool {
	switch word {
	case "true",
		"false",
		"null",
		"none",
		"undef",
		"poison",
		"zeroinitializer",
		"splat",
		"asm",
		"dso_local_equivalent",
		"no_cfi":
		return true
	}
	return startsExpression(word) || len(word) > 3 && word[1:3] == "0x"
}

// startsExpression reports whether word is the opcode of a constant expression with parenthesized operands.
func startsExpression(word string) bool {
	switch word {
	case "getelementptr",
		"bitcast",
		"ptrtoint",
		"inttoptr",
		"ptrtoaddr",
		"addrspacecast",
		"trunc",
		"add",
		"sub",
		"mul",
		"xor",
		"extractelement",
		"insertelement",
		"shufflevector",
		"blockaddress",
		"ptrauth":
		return true
	}
	return false
}

func (p *parser) parseTypedConstant() *ir.Value { return p.parseConstant(p.parseValueType()) }

func (p *parser) requireValueOfType(ok bool, t *ir.Type) {
	if !ok {
		p.failExpected("a value of type " + t.String())
	}
}

// parseConstant parses a constant of type t.
func (p *parser) parseConstant(t *ir.Type) *ir.Value {
	switch c := p.c; {
	case isDigit(c) || c == '-' || c == '+':
		if t.Kind == ir.Integer {
			return p.parseInteger(t)
		}
		return p.parseFloat(t)
	case c == '@':
		p.requireValueOfType(t.Kind == ir.Pointer, t)
		return p.parseGlobalReference().getAddress(t)
	case c == '[' || c == '{' || c == '<':
		return p.parseElementList(t)
	case c == 'c' && p.byteAt(p.pos+1) == '"':
		return p.parseByteString(t)
	}
	start, word := p.pos, p.peekWord()
	var v *ir.Value
	switch {
	case word == "null":
		p.requireValueOfType(t.Kind == ir.Pointer, t)
		v = t.Zero()
	case word == "true" || word == "false":
		p.requireValueOfType(t.Kind == ir.Integer && t.Bits == 1, t)
		v = t.Int(boolToInt(word == "true"))
	case t.Kind == ir.Label || !startsConstant(word):
		p.requireValueOfType(false, t)
	case word == "poison":
		v = t.Poison()
	case word == "undef":
		v = t.Undef()
	case word == "zeroinitializer":
		v = t.Zero()
	case word[1] == '0':
		return p.parseHexInteger(t)
	}
	p.seek(start + len(word))
	if v == nil {
		v = p.parseConstantExpression(word, t)
	}
	if v == nil {
		return p.makeOpaqueConstant(t, start)
	}
	return v
}

// makeOpaqueConstant returns an opaque constant of type t, whose text runs from start through the previous token.
func (p *parser) makeOpaqueConstant(t *ir.Type, start int) *ir.Value {
	return t.OpaqueConst(p.src[start:p.previousEnd])
}

// parseConstantExpression parses the remainder of a constant that starts with the keyword word. It returns nil for an
// opaque constant.
func (p *parser) parseConstantExpression(word string, t *ir.Type) (v *ir.Value) {
	switch word {
	case "none":
		return nil
	case "dso_local_equivalent", "no_cfi":
		p.parseConstant(t)
		return nil
	case "asm":
		for isLetter(p.c) {
			p.parseWord()
		}
		p.parseString()
		p.expect(',')
		p.parseString()
		return nil
	}
	p.enterNesting()
	flags := p.parseFlags()
	if p.acceptWord("inrange") {
		p.skipTokenOrGroup()
		word = ""
	}
	open := p.pos
	p.expect('(')
	switch word {
	case "splat":
		lane := p.parseTypedConstant()
		if t.Kind != ir.Vector || lane.Type != t.Elem {
			p.failAt(open, "a splat of %s cannot have type %s", lane.Type, t)
		}
		v = t.Splat(lane)
	case "getelementptr":
		v = p.parseConstantGEP(t, flags)
	case "bitcast", "ptrtoint", "inttoptr":
		from := p.parseTypedConstant()
		p.expectWord("to")
		if offset := p.pos; p.parseValueType() != t {
			p.failAt(offset, "expected the type %s", t)
		}
		if from.Type == t {
			v = from
		} else if word != "bitcast" && isPointerIntegerCast(from.Type, t) {
			v = t.Cast(from)
		}
	}
	p.skipToClose(open)
	p.depth--
	return v
}

func isPointerIntegerCast(from, to *ir.Type) bool {
	return !from.IsUnsupported() && !to.IsUnsupported() &&
		(from.Kind == ir.Pointer && to.Kind == ir.Integer || from.Kind == ir.Integer && to.Kind == ir.Pointer)
}

// parseConstantGEP parses the operands of a constant getelementptr. It returns nil unless its byte offset is a known
// constant.
func (p *parser) parseConstantGEP(t *ir.Type, flags ir.Flags) *ir.Value {
	elem := p.parseValueType()
	p.expect(',')
	base := p.parseTypedConstant()
	if t.Kind != ir.Pointer || base.Type != t || elem.Size() < 0 || base.IsPoison() || base.IsUndef() {
		return nil
	}
	step := ir.Op{Args: []*ir.Value{base}, Attrs: ir.Attrs{Elem: elem}}
	for p.accept(',') {
		index := p.parseTypedConstant()
		if index.Const.Kind != ir.NumberConst || index.Type.Kind != ir.Integer {
			return nil
		}
		step.Args = append(step.Args, index)
	}
	if bytes, ok := step.ConstantOffset(); ok {
		return ir.Offset(base, bytes, flags&(ir.InBounds|ir.NUSW|ir.NUW))
	}
	return nil
}

// maxDigits exceeds the digit count of every foldable integer. Longer literals are not converted.
const maxDigits = ir.MaxBits

func (p *parser) parseInteger(t *ir.Type) *ir.Value {
	start := p.pos
	digits := start + boolToInt(p.c == '-')
	n, end := p.scanDigits(digits)
	p.requireValueOfType(end > digits && p.byteAt(end) != '.' && p.byteAt(end) != 'x', t)
	p.seek(end)
	switch {
	case t.IsUnsupported() || end-digits > maxDigits:
		return p.makeOpaqueConstant(t, start)
	case end-digits > 18:
		wide, _ := new(big.Int).SetString(p.src[start:end], 10) // the digits are validated above
		return t.Number(ir.FromBig(t.Bits, wide))
	case digits > start:
		n = -n
	}
	return t.Int(n)
}

// parseHexInteger parses u0x... or s0x..., in which the highest set bit is the sign.
func (p *parser) parseHexInteger(t *ir.Type) *ir.Value {
	start, word := p.pos, p.peekWord()
	n, ok := new(big.Int).SetString(word[3:], 16)
	p.requireValueOfType(ok && t.Kind == ir.Integer && (word[0] == 'u' || word[0] == 's'), t)
	p.parseWord()
	if t.IsUnsupported() {
		return p.makeOpaqueConstant(t, start)
	}
	if word[0] == 's' && n.Sign() != 0 {
		n.Sub(n, new(big.Int).Lsh(big.NewInt(1), uint(n.BitLen())))
	}
	return t.Number(ir.FromBig(t.Bits, n))
}

// lookupBrackets returns the delimiters that opt prints around the elements of a constant of type t, or "" if t has
// none.
func lookupBrackets(t *ir.Type) (open, end string) {
	switch {
	case t.Kind == ir.Array:
		return "[", "]"
	case t.Kind == ir.Vector && !t.Scalable:
		return "<", ">"
	case t.Kind == ir.Struct && t.Body().Packed:
		return "<{ ", " }>"
	case t.Kind == ir.Struct:
		return "{ ", " }"
	}
	return "", ""
}

func (p *parser) parseElementList(t *ir.Type) *ir.Value {
	start := p.pos
	open, end := lookupBrackets(t)
	p.requireValueOfType(open != "" && p.c == open[0], t)
	if t.NumFields() > ir.MaxElements {
		p.skipTokenOrGroup()
		return p.makeOpaqueConstant(t, start)
	}
	p.enterNesting()
	for _, c := range []byte(strings.TrimSpace(open)) {
		p.expect(c)
	}
	elems := make([]*ir.Value, t.NumFields())
	for i := range elems {
		if i > 0 {
			p.expect(',')
		}
		if offset := p.pos; p.parseValueType() != t.Field(i) {
			p.failAt(offset, "expected an element of type %s", t.Field(i))
		}
		elems[i] = p.parseConstant(t.Field(i))
	}
	for _, c := range []byte(strings.TrimSpace(end)) {
		p.expect(c)
	}
	p.depth--
	return t.List(elems)
}

// parseByteString parses an i8 array literal, c"...".
func (p *parser) parseByteString(t *ir.Type) *ir.Value {
	start := p.pos
	p.requireValueOfType(t.Kind == ir.Array && t.Elem == p.index.context.Int(8), t)
	p.expect('c')
	text := p.parseString()
	if t.Len > ir.MaxElements {
		return p.makeOpaqueConstant(t, start)
	}
	text = unescape(text)
	if len(text) != t.Len {
		p.failAt(start, "this string has %d bytes, not %d", len(text), t.Len)
	}
	elems := make([]*ir.Value, t.Len)
	for i := range elems {
		elems[i] = t.Elem.Int(int(text[i]))
	}
	return t.List(elems)
}

// FormatConstant prints a constant as LLVM does, without its type.
func FormatConstant(constant *ir.Value) string { return string(appendConstant(nil, constant)) }

func appendTypedConstant(b []byte, v *ir.Value) []byte {
	return appendConstant(append(appendType(b, v.Type), ' '), v)
}

func appendType(b []byte, t *ir.Type) []byte {
	if t.Kind == ir.Integer {
		return strconv.AppendInt(append(b, 'i'), int64(t.Bits), 10)
	}
	return append(b, t.String()...)
}

func appendConstant(b []byte, v *ir.Value) []byte {
	c, t := v.Const, v.Type
	switch {
	case t.Kind == ir.Float && c.Kind == ir.NumberConst:
		return appendFloat(b, c.Num)
	case c.Kind == ir.NumberConst && t.Bits == 1:
		return strconv.AppendBool(b, !c.Num.IsZero())
	case c.Kind == ir.NumberConst:
		return append(b, c.Num.String()...)
	case v.IsZero() && t.Kind == ir.Pointer:
		return append(b, "null"...)
	case v.IsZero():
		return append(b, "zeroinitializer"...)
	}
	switch c.Kind {
	case ir.PoisonConst:
		return append(b, "poison"...)
	case ir.UndefConst:
		return append(b, "undef"...)
	case ir.GlobalConst:
		return append(append(b, '@'), c.Text...)
	case ir.SplatConst:
		return append(appendTypedConstant(append(b, "splat ("...), c.Elems[0]), ')')
	case ir.ListConst:
		open, end := lookupBrackets(t)
		for _, e := range c.Elems {
			b, open = appendTypedConstant(append(b, open...), e), ", "
		}
		return append(b, end...)
	case ir.OffsetConst:
		b = appendTypedConstant(append(appendFlags(append(b, "getelementptr"...), c.Flags), " (i8, "...), c.Elems[0])
		return append(appendTypedConstant(append(b, ", "...), t.Context.Int(c.Num.Width()).Number(c.Num)), ')')
	case ir.CastConst:
		word := "ptrtoint ("
		if t.Scalar.Kind == ir.Pointer {
			word = "inttoptr ("
		}
		return append(appendType(append(appendTypedConstant(append(b, word...), c.Elems[0]), " to "...), t), ')')
	default:
		return append(b, c.Text...)
	}
}
