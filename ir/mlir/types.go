package mlir

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/rulegen/rulegen/ir"
)

// typeParser parses the types of one chunk, and caches parametric types by spelling.
type typeParser struct {
	scanner
	chunk           *chunk
	depth           int
	typesBySpelling map[string]*ir.Type
	structs         map[string]namedStruct
	indexType       *ir.Type
}

// namedStruct caches an identified struct, whose body MLIR repeats at every reference.
type namedStruct struct {
	spelling string
	typ      *ir.Type
}

func (r *typeParser) enterChunk(p *chunk) {
	if r.chunk != p {
		r.chunk, r.file = p, p.file
		r.indexType = p.context.Index()
		r.typesBySpelling, r.structs = map[string]*ir.Type{}, map[string]namedStruct{}
	}
	r.src, r.depth = p.file.Text[:p.end], 0
}

func (r *typeParser) parseType() *ir.Type {
	t := r.parseOptionalType(false)
	if t == nil {
		r.failExpected("a type")
	}
	return t
}

// parseOptionalType parses a type, or returns nil if none starts at the current token. If inLLVM, the prefix "!llvm."
// is optional.
func (r *typeParser) parseOptionalType(inLLVM bool) *ir.Type {
	start, c := r.pos, r.peek()
	if c == '(' {
		return r.parseFunctionType()
	}
	if c != '!' && !hasClass(c, letter) {
		return nil
	}
	end := skipClass(r.src, start+1, identifierByte)
	name := r.src[start:end]
	if t := r.lookupScalarType(name); t != nil {
		r.advanceTo(end)
		return t
	}
	short, llvm := strings.CutPrefix(name, "!llvm.")
	llvm = llvm || inLLVM && c != '!' && !isBuiltinTypeName(name)
	if c != '!' && !llvm && !isBuiltinTypeName(name) {
		return nil
	}
	r.advanceTo(end)
	switch {
	case r.peek() == '<':
		return r.parseParametricType(start, short, llvm)
	case llvm && short == "ptr":
		return r.chunk.context.Pointer(0)
	case llvm:
		return r.chunk.context.Opaque("!llvm." + short)
	case c != '!' || strings.Contains(name, "."):
		return r.chunk.context.Opaque(name)
	}
	alias, ok := r.chunk.aliases[name]
	if !ok || alias.offset > start {
		r.failAt(start, "the type alias %s is not defined", name)
	}
	return alias.typ
}

// isBuiltinTypeName reports whether name starts a builtin type that [typeParser.lookupScalarType] does not handle.
func isBuiltinTypeName(name string) bool {
	switch name {
	case "vector", "tensor", "memref", "complex", "tuple", "none", "tf32":
		return true
	}
	for _, prefix := range [...]string{"i", "si", "ui", "f"} {
		if rest, ok := strings.CutPrefix(name, prefix); ok && rest != "" && hasClass(rest[0], digit) {
			return true
		}
	}
	return false
}

// floatNames maps float formats to their MLIR type names.
var floatNames = [...]string{
	ir.Half:   "f16",
	ir.BFloat: "bf16",
	ir.Single: "f32",
	ir.Double: "f64",
	ir.X87:    "f80",
	ir.Quad:   "f128",
}

func (r *typeParser) lookupScalarType(name string) *ir.Type {
	switch name[0] {
	case 'i':
		if name == "index" {
			return r.indexType
		}
		if bits, ok := parseDecimal(name[1:]); ok && bits > 0 && bits < 1<<24 {
			return r.chunk.context.Int(bits)
		}
	case 'f', 'b':
		if format := slices.Index(floatNames[:], name); format > 0 {
			return r.chunk.context.Float(ir.Format(format))
		}
	}
	return nil
}

// parseDecimal converts a decimal number of at most nine digits without leading zeros.
func parseDecimal(digits string) (int, bool) {
	if digits == "" || len(digits) > 9 || digits[0] == '0' && len(digits) > 1 {
		return 0, false
	}
	n := 0
	for i := range len(digits) {
		if !hasClass(digits[i], digit) {
			return 0, false
		}
		n = 10*n + int(digits[i]-'0')
	}
	return n, true
}

func (r *typeParser) parseFunctionType() *ir.Type {
	start := r.pos
	r.skipGroup()
	r.expectText("->")
	if !r.skipOptionalGroup('(') {
		r.parseType()
	}
	return r.chunk.context.Opaque(r.src[start:r.previousEnd])
}

// parseParametricType parses a type from the '<' after its name.
func (r *typeParser) parseParametricType(start int, name string, llvm bool) *ir.Type {
	open := r.pos
	if llvm && name == "struct" && r.byteAt(open+1) == '"' {
		known, ok := r.structs[r.src[open+1:r.findStringEnd(open+1)]]
		if ok && strings.HasPrefix(r.src[open:], known.spelling) {
			r.advanceTo(open + len(known.spelling))
			return known.typ
		}
	}
	if r.depth > 0 {
		return r.parseTypeParameters(start, name, llvm)
	}
	r.skipGroup()
	spelling := r.src[start:r.previousEnd]
	t := r.typesBySpelling[spelling]
	if t == nil {
		r.pos = open
		t = r.parseTypeParameters(start, name, llvm)
		r.typesBySpelling[spelling] = t
	}
	return t
}

func (r *typeParser) parseTypeParameters(start int, name string, llvm bool) *ir.Type {
	r.depth++
	if r.depth > MaxNesting {
		r.failAt(start, "types nest more than %d deep", MaxNesting)
	}
	open := r.pos
	r.expect('<')
	var t *ir.Type
	switch {
	case llvm && name == "ptr" && r.atNumber():
		t = r.chunk.context.Pointer(r.parseSize())
	case llvm && name == "array":
		n := r.parseSize()
		r.expectDimensionSeparator()
		t = r.chunk.context.Array(n, r.parseElementType())
	case llvm && name == "struct":
		t = r.parseStructType(open)
	case !llvm && (name == "vector" || name == "tensor"):
		t = r.parseShapedType(name, open)
	}
	r.depth--
	if t != nil {
		r.expect('>')
		return t
	}
	r.pos = open
	r.skipGroup()
	if llvm {
		name = "!llvm." + name
	}
	return r.chunk.context.Opaque(name + r.src[open:r.previousEnd])
}

// parseSize parses a dimension, which may be directly followed by 'x'.
func (r *typeParser) parseSize() int {
	end := skipClass(r.src, r.pos, digit)
	n, err := strconv.Atoi(r.src[r.pos:end])
	if err != nil {
		r.failExpected("a size of at most 63 bits")
	}
	r.advanceTo(end)
	return n
}

func (r *typeParser) expectDimensionSeparator() { r.expect('x') }

func (r *typeParser) parseElementType() *ir.Type {
	t := r.parseOptionalType(true)
	if t == nil {
		r.failExpected("a type")
	}
	return t
}

// parseStructType parses the parameters of an llvm.struct. It returns nil if the body is opaque or omitted.
func (r *typeParser) parseStructType(open int) *ir.Type {
	name := ""
	if r.peek() == '"' {
		start := r.pos
		r.parseWordOrString()
		name = r.src[start:r.previousEnd]
		if !r.accept(',') || r.peekWord() == "opaque" {
			return nil
		}
	}
	body := ir.StructBody{Packed: r.acceptText("packed")}
	r.expect('(')
	for more := r.peek() != ')'; more; more = r.accept(',') {
		body.Fields = append(body.Fields, r.parseElementType())
	}
	r.expect(')')
	if name == "" {
		return r.chunk.context.Struct(body.Packed, body.Fields...)
	}
	// The field types are created before the struct, so a struct cannot contain itself.
	t := r.chunk.context.NamedStruct(name, func() ir.StructBody { return body })
	if !slices.EqualFunc(t.Body().Fields, body.Fields, mayBeSameType) || t.Body().Packed != body.Packed {
		r.failAt(open+1, "the struct %s is redefined with different fields", name)
	}
	if r.peek() == '>' {
		r.structs[name] = namedStruct{r.src[open : r.pos+1], t}
	}
	return t
}

// parseShapedType parses the parameters of a vector or tensor type.
func (r *typeParser) parseShapedType(name string, open int) *ir.Type {
	shape := ir.Shape{Len: 1}
	prefix, rank := append([]byte(name), '<'), 0
	for ; hasClass(r.peek(), digit) || strings.IndexByte("[?*", r.peek()) >= 0; rank++ {
		if c := r.peek(); c == '?' || c == '*' {
			r.expect(c)
			prefix, shape.Dynamic = append(prefix, c), true
		} else {
			scalable := r.accept('[')
			n := r.parseSize()
			size := strconv.Itoa(n)
			if scalable {
				r.expect(']')
				size, shape.Scalable = "["+size+"]", true
			}
			prefix = append(prefix, size...)
			shape.Dynamic = shape.Dynamic || n == 0 || n > math.MaxInt32/shape.Len
			if !shape.Dynamic {
				shape.Len *= n
			}
		}
		r.expectDimensionSeparator()
		prefix = append(prefix, 'x')
	}
	elem := r.parseType()
	if name == "tensor" || rank != 1 || shape.Dynamic {
		shape.Prefix, shape.Suffix = string(prefix), ">"
	}
	if encoding := r.pos; r.peek() == ',' {
		r.pos = open
		r.skipGroup()
		r.pos = r.previousEnd - 1
		shape.Suffix, shape.Dynamic = r.src[encoding:r.previousEnd], true
	}
	if elem.Kind == ir.Vector || elem.IsAggregate() {
		return nil
	}
	return elem.Shaped(shape)
}

// mayBeSameType reports whether a and b may denote the same type. One opaque type may have several spellings.
func mayBeSameType(a, b *ir.Type) bool {
	isImprecise := func(t *ir.Type) bool { return t.Scalar.Kind == ir.Opaque || t.Dynamic }
	switch {
	case a == b:
		return true
	case a.Kind == ir.Opaque || b.Kind == ir.Opaque:
		return a.Scalar.Bits == 0 && b.Scalar.Bits == 0
	case a.Kind != b.Kind:
		return false
	case a.Kind == ir.Struct:
		// Comparing one level detects most mismatches, and bounds the cost.
		return a.Name == b.Name && slices.EqualFunc(a.Body().Fields, b.Body().Fields, func(x, y *ir.Type) bool {
			return x == y || x.Bits == 0 && y.Bits == 0
		})
	case a.Kind == ir.Array:
		return a.Len == b.Len && mayBeSameType(a.Elem, b.Elem)
	}
	return isImprecise(a) && isImprecise(b)
}

// appendType appends t in MLIR syntax, using an alias if one is defined before offset.
func (p *chunk) appendType(buf []byte, t *ir.Type, offset int, inLLVM bool) []byte {
	if alias, ok := p.aliasOf[t]; ok && alias.offset < offset {
		return append(buf, alias.name...)
	}
	if !inLLVM && (t.Kind == ir.Pointer || t.IsAggregate()) {
		buf = append(buf, "!llvm."...)
	}
	switch t.Kind {
	case ir.Float:
		return append(buf, floatNames[t.Format]...)
	case ir.Pointer:
		buf = append(buf, "ptr"...)
		if t.Space == 0 {
			return buf
		}
		return append(appendInt(append(buf, '<'), t.Space), '>')
	case ir.Array:
		buf = append(appendInt(append(buf, "array<"...), t.Len), " x "...)
		return append(p.appendType(buf, t.Elem, offset, true), '>')
	case ir.Struct:
		buf = append(buf, "struct<"...)
		if t.Name != "" {
			buf = append(append(buf, t.Name...), ", "...)
		}
		if t.Body().Packed {
			buf = append(buf, "packed "...)
		}
		buf = append(buf, '(')
		for i, field := range t.Body().Fields {
			buf = p.appendType(appendComma(buf, i), field, offset, true)
		}
		return append(buf, ")>"...)
	case ir.Vector:
		switch {
		case t.Prefix != "":
			return append(p.appendType(append(buf, t.Prefix...), t.Elem, offset, false), t.Suffix...)
		case t.Scalable:
			buf = append(appendInt(append(buf, "vector<["...), t.Len), "]x"...)
		default:
			buf = append(appendInt(append(buf, "vector<"...), t.Len), 'x')
		}
		return append(p.appendType(buf, t.Elem, offset, false), '>')
	default:
		return append(buf, t.String()...)
	}
}

// formatType returns t in MLIR syntax for a diagnostic, truncated if it is long.
func (p *chunk) formatType(t *ir.Type) string {
	const maxLength = 200
	name := p.appendType(nil, t, math.MaxInt, false)
	if len(name) > maxLength {
		return strings.ToValidUTF8(string(name[:maxLength]), "") + "..."
	}
	return string(name)
}

func appendInt(buf []byte, n int) []byte { return strconv.AppendInt(buf, int64(n), 10) }

// appendComma appends the separator before the list element at index i.
func appendComma(buf []byte, i int) []byte {
	if i == 0 {
		return buf
	}
	return append(buf, ", "...)
}
