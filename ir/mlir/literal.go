package mlir

import (
	"encoding/hex"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/rulegen/rulegen/ir"
)

// literal is a numeric or boolean literal that has not been converted to a type.
type literal struct {
	offset     int
	isNegative bool
	digits     string
	isBoolean  bool
	// isBlob means that digits are the raw bytes of an element.
	isBlob bool
}

func (s *scanner) atLiteral() bool {
	return s.atNumber() || s.peekWord() == "true" || s.peekWord() == "false"
}

func (s *scanner) parseLiteral() literal {
	l := literal{offset: s.pos, isBoolean: !s.atNumber()}
	switch {
	case s.acceptText("true"):
		l.digits = "1"
	case s.acceptText("false"):
		l.digits = "0"
	default:
		l.isNegative, l.digits = s.parseNumber()
	}
	return l
}

// inferLiteralType returns the default type of the literal at the current token, or nil if it is not a literal.
func (r *typeParser) inferLiteralType() *ir.Type {
	lookahead := r.scanner
	switch {
	case !r.atLiteral():
		return nil
	case !r.atNumber():
		return r.chunk.context.Int(1)
	case strings.Contains(lookahead.parseLiteral().digits, "."):
		return r.chunk.context.Float(ir.Double)
	}
	return r.chunk.context.Int(64)
}

// convertLiteral converts l to the integer or float type t.
func (r *typeParser) convertLiteral(l literal, t *ir.Type) ir.Num {
	if l.isBoolean && (t.Kind != ir.Integer || t.Bits != 1) {
		r.failAt(l.offset, "true and false have type i1, not %s", r.chunk.formatType(t))
	}
	digits, isHex := strings.CutPrefix(l.digits, "0x")
	if t.Kind == ir.Float && !isHex {
		// MLIR first rounds a decimal literal to a double, regardless of its type.
		v, err := strconv.ParseFloat(digits, 64)
		if err != nil && !math.IsInf(v, 0) || !strings.Contains(digits, ".") {
			r.failAt(l.offset, "expected a float literal with a decimal point")
		}
		if l.isNegative {
			v = -v
		}
		return ir.FloatOf(t.Format, v)
	}
	base := 10
	if isHex {
		base = 16
	}
	var n ir.Num
	fits := false
	if small, err := strconv.ParseUint(digits, base, 64); err == nil {
		n, fits = ir.Uint(t.Bits, small), t.Bits >= 64 || small>>t.Bits == 0
	} else if len(strings.TrimLeft(digits, "0")) <= t.Bits {
		if large, ok := new(big.Int).SetString(digits, base); ok {
			n, fits = ir.FromBig(t.Bits, large), large.BitLen() <= t.Bits
		}
	}
	if fits && l.isNegative {
		n = n.Neg()
		fits = t.Kind == ir.Integer && n.IsNegative()
	} else if fits && t.Index && !l.isBlob {
		fits = !n.IsNegative()
	}
	if !fits {
		r.failAt(l.offset, "the literal is not a valid value of type %s", r.chunk.formatType(t))
	}
	return n
}

func isNumberType(t *ir.Type) bool { return t.Bits > 0 && t.Kind != ir.Vector && !t.IsUnsupported() }

// parseConstantAt parses the attribute at offset, whose type is written, as a constant of type t. It returns nil for a
// constant that the IR cannot represent.
func (r *typeParser) parseConstantAt(offset int, written, t *ir.Type) *ir.Value {
	pos, last := r.pos, r.previousEnd
	r.pos = offset
	var v *ir.Value
	switch {
	case r.peek() == '[' && t.IsAggregate():
		v = r.parseFieldList(t)
	case written == nil:
	case r.atLiteral() && (written.Kind == ir.Vector || written.Kind == ir.Pointer || written.IsAggregate()),
		r.peekWord() == "dense" && isNumberType(written):
		r.failAt(offset, "the literal is not a valid value of type %s", r.chunk.formatType(written))
	case r.atLiteral():
		v = r.parseScalarConstant(written, t)
	case written.Kind != ir.Vector || written.Dynamic:
	case r.acceptText("dense") && r.accept('<'):
		v = r.parseDenseElements(written, t)
	case r.acceptText("sparse") && r.accept('<'):
		v = r.parseSparseElements(written, t)
	}
	r.pos, r.previousEnd = pos, last
	return v
}

func (r *typeParser) parseScalarConstant(written, t *ir.Type) *ir.Value {
	if !isNumberType(written) || !isNumberType(t) || written.Format != t.Format {
		return nil
	}
	n := r.convertLiteral(r.parseLiteral(), written)
	// The llvm dialect allows different widths. The result is ambiguous only if a sign bit is set.
	if written.Bits != t.Bits && (n.IsNegative() || written.Bits-n.LeadingZeros() >= t.Bits) {
		return nil
	}
	return t.Number(n.ZExtOrTrunc(t.Bits))
}

// parseFieldList parses [1 : i32, 2.0 : f32] as an aggregate of type t.
func (r *typeParser) parseFieldList(t *ir.Type) *ir.Value {
	var fields []*ir.Value
	r.expect('[')
	for more := true; more; more = r.accept(',') {
		offset := r.pos
		written := r.inferLiteralType()
		field := t.Field(len(fields))
		if written == nil || field == nil || len(fields) == ir.MaxElements {
			return nil
		}
		r.parseLiteral()
		if r.accept(':') {
			written = r.parseType()
		}
		v := r.parseConstantAt(offset, written, field)
		if v == nil {
			return nil
		}
		fields = append(fields, v)
	}
	if len(fields) != t.NumFields() {
		return nil
	}
	return t.List(fields)
}

// elementCursor builds a vector or aggregate constant from a flat list of literals.
type elementCursor struct {
	*typeParser
	list    []literal
	isSplat bool
	// lane is the required type of each element, unless the elements are components of complex numbers.
	lane                  *ir.Type
	used, remainingValues int
}

// parseFlatLiterals parses literals at any bracket depth, up to a ',' or '>' at depth 0.
func (r *typeParser) parseFlatLiterals() (list []literal, ok bool) {
	for depth := 0; len(list) <= ir.MaxElements; {
		switch {
		case depth == 0 && (r.peek() == ',' || r.peek() == '>'):
			return list, true
		case r.accept('[') || r.accept('('):
			depth++
		case r.accept(']') || r.accept(')'):
			depth--
		case r.atLiteral():
			list = append(list, r.parseLiteral())
		case !r.accept(','):
			return nil, false
		}
	}
	return nil, false
}

func (r *typeParser) parseDenseElements(written, t *ir.Type) *ir.Value {
	e := elementCursor{typeParser: r, isSplat: r.peek() != '[', lane: written.Elem}
	if r.peek() == '>' || !e.isSplat && written.Len <= ir.MaxElements {
		lookahead := *r
		lookahead.verifyDenseShape(written, getDimensions(written))
	}
	if r.peek() == '"' {
		e.list = r.parseHexElements(written.Elem)
		e.isSplat = len(e.list) == 1
	} else {
		e.list, _ = r.parseFlatLiterals()
	}
	if !e.isSplat && len(e.list) != written.Len && isNumberType(written.Elem) && len(e.list) > 0 {
		r.failAt(e.list[0].offset, "%s has %d elements, not %d", r.chunk.formatType(written), written.Len, len(e.list))
	}
	return e.buildConstant(t)
}

// verifyDenseShape consumes nested lists of elements, and checks that their lengths are sizes, the trailing dimensions
// of t.
func (r *typeParser) verifyDenseShape(t *ir.Type, sizes []int) {
	start := r.pos
	var matches bool
	if len(sizes) == 0 {
		matches = r.peek() != '[' && r.skipAttribute()
	} else if r.accept('[') {
		count := 0
		for more := r.peek() != ']'; more; more = r.accept(',') {
			r.verifyDenseShape(t, sizes[1:])
			count++
		}
		matches = count == sizes[0] && r.accept(']')
	}
	if !matches {
		r.failAt(start, "the shape of the literal does not match %s", r.chunk.formatType(t))
	}
}

// parseHexElements parses a hexadecimal string of little-endian elements of type lane.
func (r *typeParser) parseHexElements(lane *ir.Type) []literal {
	offset := r.pos
	digits, size := strings.TrimPrefix(r.parseWordOrString(), "0x"), lane.Bits/8
	if size == 0 || lane.Bits%8 != 0 || len(digits)%(2*size) != 0 || len(digits)/(2*size) > ir.MaxElements {
		return nil
	}
	data, err := hex.DecodeString(digits)
	if err != nil {
		r.failAt(offset, "expected hexadecimal digits")
	}
	var list []literal
	for element := range slices.Chunk(data, size) {
		slices.Reverse(element)
		list = append(list, literal{offset: offset, digits: "0x" + hex.EncodeToString(element), isBlob: true})
	}
	return list
}

// parseSparseElements parses a list of indices and the list of their values.
func (r *typeParser) parseSparseElements(written, t *ir.Type) *ir.Value {
	indices, ok := r.parseFlatLiterals()
	if !ok || !r.accept(',') || written.Len > ir.MaxElements {
		return nil
	}
	values, _ := r.parseFlatLiterals()
	sizes, zero := getDimensions(written), literal{digits: "0x0"}
	if len(values)*len(sizes) != len(indices) || len(indices) == 0 {
		return nil
	}
	e := elementCursor{typeParser: r, lane: written.Elem, list: slices.Repeat([]literal{zero}, written.Len)}
	for _, value := range values {
		lane := 0
		for _, size := range sizes {
			n, ok := parseDecimal(indices[0].digits)
			if !ok || indices[0].isNegative || n >= size {
				return nil
			}
			lane, indices = lane*size+n, indices[1:]
		}
		if e.list[lane] != zero {
			return nil
		}
		e.list[lane] = value
	}
	return e.buildConstant(t)
}

func (e *elementCursor) buildConstant(t *ir.Type) *ir.Value {
	if len(e.list) == 0 {
		return nil
	}
	e.remainingValues = 2 * ir.MaxElements
	if v := e.buildValue(t); e.isSplat || e.used == len(e.list) {
		return v
	}
	return nil
}

func (e *elementCursor) buildValue(t *ir.Type) *ir.Value {
	e.remainingValues--
	switch {
	case e.remainingValues < 0 || t.Dynamic:
		return nil
	case isNumberType(t):
		if t != e.lane && !strings.HasPrefix(e.lane.Name, "complex<"+e.chunk.formatType(t)+">") {
			return nil
		}
		e.used++
		return t.Number(e.convertLiteral(e.list[(e.used-1)%len(e.list)], t))
	case t.Kind == ir.Vector && e.isSplat && len(e.list) == 1:
		if lane := e.buildValue(t.Elem); lane != nil {
			return t.Splat(lane)
		}
		return nil
	case t.Kind != ir.Vector && !t.IsAggregate() || t.Scalable || t.NumFields() > e.remainingValues:
		return nil
	}
	fields := make([]*ir.Value, t.NumFields())
	for i := range fields {
		fields[i] = e.buildValue(t.Field(i))
		if fields[i] == nil {
			return nil
		}
	}
	return t.List(fields)
}

// getDimensions returns the dimensions of the statically shaped vector or tensor type t.
func getDimensions(t *ir.Type) []int {
	if t.Prefix == "" {
		return []int{t.Len}
	}
	var sizes []int
	for _, digits := range strings.FieldsFunc(t.Prefix, func(c rune) bool { return c < '0' || c > '9' }) {
		n, _ := strconv.Atoi(digits)
		sizes = append(sizes, n)
	}
	return sizes
}

// appendNumber appends the scalar constant v. Poison and undef are refined to zero.
func appendNumber(buf []byte, v *ir.Value) []byte {
	if v.Const.Kind != ir.NumberConst {
		v = v.Type.Zero()
	}
	n, t := v.Const.Num, v.Type
	switch {
	case t.Kind == ir.Integer && t.Bits == 1:
		return strconv.AppendBool(buf, !n.IsZero())
	case t.Kind == ir.Integer && t.Bits <= 64:
		return strconv.AppendInt(buf, n.Int64(), 10)
	case t.Kind == ir.Integer:
		return append(buf, n.String()...)
	}
	if wide := n.Float64(); !math.IsNaN(wide) && !math.IsInf(wide, 0) {
		for _, precision := range [...]int{6, 8, 16} {
			digits := strconv.FormatFloat(wide, 'e', precision, 64)
			if back, _ := strconv.ParseFloat(digits, 64); ir.FloatOf(t.Format, back).Eq(n) {
				return append(buf, digits...)
			}
		}
	}
	return append(append(buf, "0x"...), strings.ToUpper(n.Big().Text(16))...)
}

// appendDense prints a constant vector, tensor or array of numbers.
func appendDense(buf []byte, v *ir.Value) []byte {
	buf = append(buf, "dense<"...)
	if v.Const.Kind == ir.ListConst {
		buf = appendRows(buf, v.Const.Elems, getDimensions(v.Type))
	} else {
		buf = appendNumber(buf, v.Elem(0))
	}
	return append(buf, '>')
}

func appendRows(buf []byte, lanes []*ir.Value, sizes []int) []byte {
	if len(sizes) == 0 {
		return appendNumber(buf, lanes[0])
	}
	buf = append(buf, '[')
	row := len(lanes) / sizes[0]
	for i := range sizes[0] {
		buf = appendRows(appendComma(buf, i), lanes[i*row:(i+1)*row], sizes[1:])
	}
	return append(buf, ']')
}
