package llvm

import (
	"strconv"
	"strings"

	"github.com/rulegen/rulegen/ir"
)

// parser parses the constructs that are independent of a function: types, constants, attributes and global headers.
type parser struct {
	lexer
	index *moduleIndex
	depth int
	// attachmentOffset is the offset of the node of the most recent metadata attachment.
	attachmentOffset int
	// parameterList is the offset of the parameters of the latest function type.
	parameterList int
	// valueAttributeSpans collects the spans of the parsed value attributes, if it is not nil.
	valueAttributeSpans *[]span
	// cache is nil in a parser that is created for a single query.
	cache *parserCache
}

// parserCache is a per-goroutine cache that avoids the locking and hashing of the interners.
type parserCache struct {
	types map[string]*ir.Type // keyed by spelling
	// intrinsics holds the intrinsics that are called but not declared.
	intrinsics map[string]*global
}

func (x *moduleIndex) newParserAt(offset int) parser {
	p := parser{lexer: lexer{src: x.file.Text}, index: x}
	p.seek(offset)
	return p
}

func (p *parser) enterNesting() {
	p.depth++
	if p.depth > MaxNesting {
		p.failAt(p.pos, "types and constants may nest at most %d deep", MaxNesting)
	}
}

// maxIntBits is the width of LLVM's widest integer.
const maxIntBits = 1 << 23

// parseValueType parses a type other than void.
func (p *parser) parseValueType() *ir.Type {
	offset := p.pos
	t := p.parseType()
	if t.Kind == ir.Void {
		p.failAt(offset, "only the result of a function may be void")
	}
	return t
}

func (p *parser) parseType() *ir.Type {
	t := p.parseBaseType()
	for {
		switch {
		case p.c == '*':
			p.expect('*')
			t = p.index.context.Pointer(0)
		case p.c == 'a' && p.atWord("addrspace"):
			t = p.index.context.Pointer(p.parseAddressSpace(0))
			p.expect('*')
		case p.c == '(':
			result := t
			p.parameterList = p.pos
			p.skipTokenOrGroup()
			t = p.index.context.Opaque(result.String() + " (...)")
			p.index.functionResults.LoadOrStore(t, result)
		default:
			return t
		}
	}
}

// parseAddressSpace parses an optional addrspace(n).
func (p *parser) parseAddressSpace(defaultSpace int) (space int) {
	if !p.acceptWord("addrspace") {
		return defaultSpace
	}
	p.expect('(')
	if offset := p.pos; p.c == '"' {
		var known bool
		space, known = p.index.addressSpaces[p.parseString()]
		if !known {
			p.failAt(offset, "the data layout does not define this address space")
		}
	} else {
		space = p.parseUnsigned()
	}
	p.expect(')')
	return space
}

func (p *parser) parseBaseType() *ir.Type {
	c, offset := p.index.context, p.pos
	switch p.c {
	case 'p':
		if p.byteAt(offset+1) == 't' && p.byteAt(offset+2) == 'r' && !isKeywordByte(p.byteAt(offset+3)) {
			p.seek(offset + 3)
			if p.c != 'a' {
				return c.Pointer(0)
			}
			return c.Pointer(p.parseAddressSpace(0))
		}
	case 'i':
		if isDigit(p.byteAt(offset + 1)) {
			p.pos, p.c = offset+1, p.src[offset+1]
			bits := p.parseUnsigned()
			if bits < 1 || bits > maxIntBits {
				p.failAt(offset, "an integer type must have 1 to %d bits", maxIntBits)
			}
			return c.Int(bits)
		}
	case '%':
		return p.parseNamedType()
	case '[', '{', '<':
		return p.parseCachedCompositeType()
	}
	word := p.peekWord()
	kind, format := lookupTypeKeyword(word)
	if kind == ir.Integer {
		p.failExpected("a type")
	}
	p.seek(offset + len(word))
	switch {
	case kind == ir.Void:
		return c.Void()
	case kind == ir.Label:
		return c.Label()
	case kind == ir.Float:
		return c.Float(format)
	case word == "target":
		word = p.parseTargetType()
	}
	return c.Opaque(word)
}

// parseTargetType parses the parameters of a target extension type, and returns its spelling as opt prints it.
func (p *parser) parseTargetType() string {
	p.enterNesting()
	p.expect('(')
	parts := []string{`"` + p.parseString() + `"`}
	for p.accept(',') {
		if isDigit(p.c) {
			parts = append(parts, strconv.Itoa(p.parseUnsigned()))
		} else {
			parts = append(parts, p.parseType().String())
		}
	}
	p.expect(')')
	p.depth--
	return "target(" + strings.Join(parts, ", ") + ")"
}

// lookupTypeKeyword returns the kind and float format of the type keyword word. For any other word it returns Integer,
// which has no keyword.
func lookupTypeKeyword(word string) (ir.TypeKind, ir.Format) {
	switch word {
	case "void":
		return ir.Void, ir.NotFloat
	case "label":
		return ir.Label, ir.NotFloat
	case "ptr":
		return ir.Pointer, ir.NotFloat
	case "metadata", "token", "ppc_fp128", "x86_amx", "target":
		return ir.Opaque, ir.NotFloat
	case "half":
		return ir.Float, ir.Half
	case "bfloat":
		return ir.Float, ir.BFloat
	case "float":
		return ir.Float, ir.Single
	case "double":
		return ir.Float, ir.Double
	case "x86_fp80":
		return ir.Float, ir.X87
	case "fp128":
		return ir.Float, ir.Quad
	}
	return ir.Integer, ir.NotFloat
}

func startsType(word string) bool {
	kind, _ := lookupTypeKeyword(word)
	return kind != ir.Integer || len(word) > 1 && word[0] == 'i' && isDigit(word[1])
}

func (p *parser) parseCachedCompositeType() *ir.Type {
	if p.cache == nil || p.depth > 0 {
		return p.parseCompositeType()
	}
	start := p.lexer
	p.skipTokenOrGroup()
	spelling := p.src[start.pos:p.previousEnd]
	t := p.cache.types[spelling]
	if t == nil {
		p.lexer = start
		t = p.parseCompositeType()
		p.cache.types[spelling] = t
	}
	return t
}

func (p *parser) parseCompositeType() (t *ir.Type) {
	p.enterNesting()
	offset := p.pos
	switch {
	case p.atStruct():
		body := p.parseStructBody()
		t = p.index.context.Struct(body.Packed, body.Fields...)
	case p.accept('['):
		n := p.parseUnsigned()
		p.expectWord("x")
		t = p.index.context.Array(n, p.parseValueType())
		p.expect(']')
	default:
		p.expect('<')
		shape := ir.Shape{Scalable: p.acceptWord("vscale")}
		if shape.Scalable {
			p.expectWord("x")
		}
		shape.Len = p.parseUnsigned()
		p.expectWord("x")
		lane := p.parseValueType()
		isScalar := lane.Kind != ir.Vector && lane.Kind != ir.Label && !lane.IsAggregate()
		if !isScalar || shape.Len == 0 || shape.Len >= 1<<32 {
			p.failAt(offset, "a vector must have 1 to 4294967295 lanes of integers, floats or pointers")
		}
		t = lane.Shaped(shape)
		p.expect('>')
	}
	p.depth--
	return t
}

func (p *parser) atStruct() bool { return p.c == '{' || p.c == '<' && p.peekAfter(p.pos+1) == '{' }

func (p *parser) parseStructBody() ir.StructBody {
	body := ir.StructBody{Packed: p.accept('<')}
	p.expect('{')
	for more := p.c != '}'; more; more = p.accept(',') {
		body.Fields = append(body.Fields, p.parseValueType())
	}
	p.expect('}')
	if body.Packed {
		p.expect('>')
	}
	return body
}

// namedType is the definition of a named struct or type alias.
type namedType struct {
	name   string
	offset int // after the word "type"
	typ    *ir.Type
	body   ir.StructBody
}

func (p *parser) parseNamedType() *ir.Type {
	offset := p.pos
	spelling := p.parseName()
	def := p.index.types[spelling]
	if def == nil {
		def = p.index.types[canonicalizeID(spelling)]
	}
	switch {
	case def == nil && p.index.isIncomplete:
		return p.index.context.Opaque("%" + spelling)
	case def == nil:
		p.failAt(offset, "the type %%%s is not defined", spelling)
	case def.typ == nil:
		// Only the module scan reaches this, for an alias that it has not parsed yet.
		alias := *p
		alias.enterNesting()
		alias.seek(def.offset)
		def.typ = alias.parseType()
	}
	return def.typ
}

func (s *moduleScanner) scanTypeDefinition() {
	offset := s.pos
	spelling := s.parseName()
	s.expect('=')
	s.expectWord("type")
	def := &namedType{name: canonicalizeID(spelling), offset: s.pos, body: ir.StructBody{Opaque: true}}
	if s.index.types[def.name] != nil {
		s.failAt(offset, "the type %%%s is defined twice", def.name)
	}
	if s.atStruct() || s.atWord("opaque") {
		def.typ = s.index.context.NamedStruct("%"+def.name, func() ir.StructBody { return def.body })
		s.skipTokenOrGroup()
	} else {
		s.skipEntity()
	}
	s.index.types[def.name], s.index.types[spelling] = def, def
	s.typeOrder = append(s.typeOrder, def)
}

// defineTypes parses the bodies of all named types. A struct receives its body only after the check that it is not
// recursive.
func (s *moduleScanner) defineTypes() {
	h := typeDepths{depths: map[*ir.Type]int{}, fields: map[*ir.Type][]*ir.Type{}}
	bodies := make([]ir.StructBody, len(s.typeOrder))
	for i, def := range s.typeOrder {
		s.seek(def.offset)
		if s.atStruct() {
			bodies[i] = s.parseStructBody()
			h.fields[def.typ] = bodies[i].Fields
			continue
		}
		bodies[i].Opaque = true
		if !s.atWord("opaque") {
			def.typ = s.parseType()
		}
	}
	for i, def := range s.typeOrder {
		if h.computeDepth(def.typ, 0) > MaxNesting {
			s.failAt(def.offset, "the type %%%s is recursive, or nests more than %d deep", def.name, MaxNesting)
		}
		def.body = bodies[i]
	}
}

// typeDepths computes the nesting depth of types.
type typeDepths struct {
	depths map[*ir.Type]int
	fields map[*ir.Type][]*ir.Type // the fields of named structs
}

func (h typeDepths) computeDepth(t *ir.Type, depth int) int {
	if !t.IsAggregate() {
		return 0
	}
	if maxDepth, ok := h.depths[t]; ok || depth > MaxNesting {
		return max(maxDepth, boolToInt(!ok)*depth)
	}
	fields := h.fields[t]
	if t.Kind == ir.Array {
		fields = []*ir.Type{t.Elem}
	} else if t.Name == "" {
		fields = t.Body().Fields
	}
	h.depths[t] = MaxNesting + 1 // a recursive reference to t finds this value
	maxDepth := 0
	for _, f := range fields {
		maxDepth = max(maxDepth, h.computeDepth(f, depth+1))
	}
	h.depths[t] = maxDepth + 1
	return maxDepth + 1
}
