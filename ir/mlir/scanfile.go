package mlir

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/ir/text"
)

// separator starts the line between two chunks of a split input file.
const separator = "// -----"

// chunk is a whole file, or the text between two separators. It is read-only after scanFile.
type chunk struct {
	file    *text.File
	end     int
	context *ir.Context
	aliases map[string]typeAlias
	aliasOf map[*ir.Type]typeAlias
	// attributeAliases maps each #name to the offset of its value.
	attributeAliases map[string]int
}

func newChunk(file *text.File, end int) *chunk {
	return &chunk{
		file: file, end: end, context: ir.NewContext(),
		aliases: map[string]typeAlias{}, aliasOf: map[*ir.Type]typeAlias{}, attributeAliases: map[string]int{},
	}
}

type typeAlias struct {
	name   string
	typ    *ir.Type
	offset int
}

// unit is a function body and the text before it. The last unit of a file has no function and no chunk.
type unit struct {
	chunk *chunk
	name  string
	// These are the offsets of the preceding text, the function's keyword, its parameters and results (0 in generic
	// form), the start of its body, and its end.
	prefixStart, start, params, results, body, end int
	// properties and attributes are the function's dictionaries. Only the generic form has properties.
	properties, attributes attribute
	// module is the op that directly contains the function, or nil if that is no explicit builtin.module.
	module *moduleOp
}

// scanFile locates the functions of file, and checks that its brackets and strings are balanced.
func scanFile(file *text.File, split bool) (units []unit, err error) {
	defer recoverError(&err)
	if len(file.Text) >= math.MaxUint32 {
		return nil, file.Errorf(0, "an MLIR file must be smaller than 4 GiB")
	}
	if strings.HasPrefix(file.Text, "ML\xefR") {
		return nil, file.Errorf(0, "the input is MLIR bytecode; convert it to text with mlir-opt")
	}
	if err := file.CheckLineEndings(); err != nil {
		return nil, err
	}
	var o fileScanner
	for start := 0; start < len(file.Text); {
		p := newChunk(file, len(file.Text))
		if split {
			if n := strings.Index(file.Text[start:], "\n"+separator); n >= 0 {
				p.end = start + n + 1
			}
		}
		o.scanChunk(p, start)
		start = p.end
	}
	return append(o.units, unit{prefixStart: o.lastUnitEnd, body: len(file.Text)}), nil
}

type fileScanner struct {
	typeParser
	units        []unit
	lastUnitEnd  int
	openBrackets []openBracket
	// typeAliasOffsets lists the offsets of the current chunk's type alias definitions.
	typeAliasOffsets []int
}

// openBracket is a bracket that is not closed yet.
type openBracket struct {
	offset int
	// module is set if the bracket opens the body of a module, or the region list of one in generic form.
	module *moduleOp
}

func (o *fileScanner) scanChunk(p *chunk, start int) {
	o.enterChunk(p)
	o.typeAliasOffsets = nil
	firstUnit := len(o.units)
	o.advanceTo(start)
	for o.checkOpStart(); o.pos < len(o.src); {
		o.scanToken()
	}
	if len(o.openBrackets) > 0 {
		offset := o.openBrackets[len(o.openBrackets)-1].offset
		o.failAt(offset, "unmatched '%c'", o.src[offset])
	}
	o.assignLayouts(o.units[firstUnit:])
}

// checkOpStart rejects a token that cannot start an op. It is called where the end of the previous op is known.
func (o *fileScanner) checkOpStart() {
	word := o.peekWord()
	switch {
	case o.pos == len(o.src), strings.IndexByte(`%"#!}^{`, o.peek()) >= 0:
	case !strings.Contains(word, ".") && word != "module" && word != "func" && word != "return":
		o.failExpected("an operation")
	}
}

func (o *fileScanner) scanToken() {
	start := o.pos
	switch c := o.peek(); {
	case c == '"' || hasClass(c, letter):
		o.scanKeyword(start, o.parseWordOrString(), c == '"')
	case c == '(' || c == '[' || c == '{':
		o.pushBracket(nil)
	case c == ')' || c == ']' || c == '}':
		last := len(o.openBrackets) - 1
		if last < 0 || o.src[o.openBrackets[last].offset] != "([{"[strings.IndexByte(")]}", c)] {
			o.failAt(start, "unexpected '%c'", c)
		}
		module := o.openBrackets[last].module
		o.openBrackets = o.openBrackets[:last]
		o.advanceTo(start + 1)
		if module != nil && c == ')' {
			module.attributes = o.skipDictionary()
		}
	case c == '!' || c == '#' || c == '@' || c == '%' || c == '^' || hasClass(c, digit):
		o.advanceTo(skipClass(o.src, start+1, identifierByte))
		name := o.src[start:o.previousEnd]
		switch {
		case len(o.openBrackets) == 0 && c == '#' && o.accept('='):
			o.chunk.attributeAliases[name] = o.pos
		case len(o.openBrackets) > 0 && c == '!' || c == '#':
			if o.peek() == '<' && o.pos == o.previousEnd {
				o.skipGroup()
			}
		case c == '!' && !strings.Contains(name, ".") && o.accept('='):
			o.defineTypeAlias(name, start)
			o.typeAliasOffsets = append(o.typeAliasOffsets, start)
		}
	default:
		o.rejectInvalidCharacter()
		o.advanceTo(start + 1)
	}
}

func (o *fileScanner) defineTypeAlias(name string, offset int) {
	if _, ok := o.chunk.aliases[name]; ok {
		o.failAt(offset, "the type alias %s is defined twice", name)
	}
	alias := typeAlias{name, o.parseType(), offset}
	o.chunk.aliases[name] = alias
	if _, ok := o.chunk.aliasOf[alias.typ]; !ok && (alias.typ.IsAggregate() || alias.typ.Kind == ir.Vector) {
		o.chunk.aliasOf[alias.typ] = alias
	}
}

func (o *fileScanner) scanKeyword(start int, word string, quoted bool) {
	switch word {
	case "module", "builtin.module":
		if !quoted {
			o.scanModuleHeader()
		} else if o.peek() == '(' {
			o.scanGenericModuleHeader()
		}
	case "func.func", "llvm.func":
		if quoted && o.peek() == '(' {
			o.scanGenericFunction(start)
		} else if !quoted && o.peek() != '=' {
			o.scanFunction(start)
		}
	case "func":
		if !quoted && (o.peek() == '@' || o.peekWord() == "private" || o.peekWord() == "public") {
			o.scanFunction(start)
		}
	}
}

func (o *fileScanner) pushBracket(module *moduleOp) {
	o.openBrackets = append(o.openBrackets, openBracket{o.pos, module})
	o.advanceTo(o.pos + 1)
}

// newModule returns a module that is nested in the innermost open one.
func (o *fileScanner) newModule() *moduleOp {
	for _, bracket := range slices.Backward(o.openBrackets) {
		if bracket.module != nil {
			return &moduleOp{parent: bracket.module}
		}
	}
	return new(moduleOp)
}

// scanModuleHeader consumes what follows the keyword module, through the brace that opens its body.
func (o *fileScanner) scanModuleHeader() {
	isBare := o.peek() == '{'
	if o.peek() == '@' {
		o.parseSymbol()
	}
	var attributes attribute
	if o.acceptText("attributes") {
		attributes = o.skipDictionary()
	}
	if o.peek() != '{' {
		return
	}
	module := o.newModule()
	module.attributes = attributes
	o.pushBracket(module)
	if isBare {
		o.checkOpStart()
	}
}

// scanGenericModuleHeader is scanModuleHeader for the generic form, whose attributes follow the body.
func (o *fileScanner) scanGenericModuleHeader() {
	o.skipGroup()
	o.skipOptionalGroup('<')
	module := o.newModule()
	for _, bracket := range []byte("({") {
		if o.peek() == bracket {
			o.pushBracket(module)
		}
	}
}

func (o *fileScanner) scanFunction(start int) {
	for o.parseWord() != "" { // visibility, linkage and calling convention
	}
	u := unit{start: start, name: o.parseSymbol()}
	u.params = o.pos
	if !o.skipOptionalGroup('(') {
		o.failExpected("'('")
	}
	u.results = o.pos
	if o.acceptText("->") && !o.skipOptionalGroup('(') {
		o.parseType()
	}
	for o.acceptText("vscale_range") || o.acceptText("comdat") {
		o.skipOptionalGroup('(')
	}
	if o.acceptText("attributes") {
		u.attributes = o.skipDictionary()
		if !u.attributes.isPresent() {
			o.failExpected("'{'")
		}
	}
	if o.peek() == '{' && o.byteAt(o.pos+1) != '-' {
		o.scanBody(u)
	}
	o.parseLocation()
	o.checkOpStart()
}

func (o *fileScanner) scanGenericFunction(start int) {
	o.skipGroup()
	var properties attribute
	if o.accept('<') {
		properties = o.chunk.resolveAttribute(o.pos)
		o.skipValue()
		o.expect('>')
	}
	o.expect('(')
	if o.peek() != '{' {
		o.failExpected("'{'")
	}
	o.scanBody(unit{start: start, properties: properties})
	o.expect(')')
	u := &o.units[len(o.units)-1]
	u.attributes = o.skipDictionary()
	u.name, _ = cmp.Or(properties.lookupKey("sym_name"), u.attributes.lookupKey("sym_name")).asString()
}

func (o *fileScanner) scanBody(u unit) {
	u.chunk = o.chunk
	u.prefixStart = o.lastUnitEnd
	u.body = o.pos
	if len(o.openBrackets) > 0 {
		u.module = o.openBrackets[len(o.openBrackets)-1].module
	}
	o.skipGroup()
	u.end, o.lastUnitEnd = o.previousEnd, o.previousEnd
	o.units = append(o.units, u)
}
