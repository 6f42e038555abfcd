package llvm

import (
	"math"
	"strconv"
	"strings"
	"sync"

	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/ir/text"
)

// span is a range of bytes in a file.
type span struct{ start, end int }

// moduleIndex records the top-level entities of a module in one pass. Once built, it is shared by all goroutines.
type moduleIndex struct {
	file    *text.File
	opts    text.Options
	context *ir.Context
	ops     *opTable
	// addressSpaces maps the symbolic names in the data layout, including A, G and P, to address spaces.
	addressSpaces map[string]int
	programSpace  int

	definitions []*global
	// globals and types are keyed by canonical name, and also by the spelling in the definition.
	globals         map[string]*global
	types           map[string]*namedType
	attributeGroups map[int]attributeSet
	// addressTakenBlocks is the set of blocks that a blockaddress refers to.
	addressTakenBlocks map[blockName]bool
	// useListOrders lists the top-level uselistorder directives. hasUseListOrder also accounts for those in functions.
	useListOrders   []span
	hasUseListOrder bool
	// isIncomplete means that the scan ended in an error, so a name that is missing from the index may still be
	// defined.
	isIncomplete bool

	metadata        metadataIndex
	functionResults sync.Map // *ir.Type → *ir.Type: the result type of each function type
}

type blockName struct{ function, label string }

func newModuleIndex(file *text.File, opts text.Options) *moduleIndex {
	return &moduleIndex{
		file:    file,
		opts:    opts,
		context: ir.NewContext(),
		ops:     getOpTable(opts.Table.Dialect("llvm")),
		addressSpaces: map[string]int{
			"A": 0,
			"G": 0,
			"P": 0,
		},
		globals:            map[string]*global{},
		types:              map[string]*namedType{},
		attributeGroups:    map[int]attributeSet{},
		addressTakenBlocks: map[blockName]bool{},
		metadata:           metadataIndex{lastID: -1},
	}
}

// moduleScanner builds a moduleIndex.
type moduleScanner struct {
	parser
	typeOrder  []*namedType
	nextNumber int // the number of the next unnamed global
	// nextDelimiter caches the offset of the next occurrence of each of bodyDelimiters.
	nextDelimiter [len(bodyDelimiters)]int
	// nextEntityByte caches, for each of entityBytes, a lower bound on the offset of its next occurrence.
	nextEntityByte [len(entityBytes)]int
}

func (x *moduleIndex) scanModule() *parseError {
	s := &moduleScanner{parser: parser{lexer: lexer{src: x.file.Text}, index: x}}
	f := tryParse(func() {
		s.seek(0)
		s.scanTarget()
		for s.pos < len(s.src) {
			s.scanEntity()
		}
	})
	x.isIncomplete = f != nil
	if typeError := tryParse(s.defineTypes); typeError != nil && (f == nil || typeError.offset < f.offset) {
		return typeError
	}
	return f
}

func (s *moduleScanner) scanEntity() {
	start := s.pos
	switch {
	case s.c == '!':
		s.scanMetadata()
		return
	case s.c == '%':
		s.scanTypeDefinition()
	case s.c == '@':
		s.declareGlobal(start, variableKind)
		s.expect('=')
		s.skipEntity()
		s.checkFinalGlobal(start)
	case s.c == '$':
		s.parseName()
		s.expect('=')
		s.expectWord("comdat")
		s.skipTokenOrGroup()
	case s.c == '^':
		s.skipTokenOrGroup()
		s.expect('=')
		s.parseWord()
		s.expect(':')
		s.skipTokenOrGroup()
	case s.acceptWord("define"):
		s.scanDefinition(start)
	case s.acceptWord("declare"):
		s.scanFunctionHeader(start)
		s.skipEntity()
	case s.acceptWord("attributes"):
		s.scanAttributeGroup()
	case s.acceptWord("module"):
		s.expectWord("asm")
		s.parseString()
	case s.acceptWord("source_filename"):
		s.expect('=')
		s.parseString()
	case s.acceptWord("uselistorder") || s.acceptWord("uselistorder_bb"):
		s.skipUseListOrder()
		s.index.useListOrders = append(s.index.useListOrders, span{start, s.findLineEnd()})
		s.index.hasUseListOrder = true
	default:
		s.failExpected("a definition or declaration of LLVM IR")
	}
	s.findBlockAddresses(start)
}

// skipEntity advances to the next top-level entity. Some entities have no terminating token.
func (s *moduleScanner) skipEntity() {
	for s.pos < len(s.src) {
		switch s.c {
		case '@', '%', '$', '!', '^':
			lookahead := s.lexer
			lookahead.skipTokenOrGroup()
			if lookahead.c == '=' {
				return
			}
			s.lexer = lookahead
			continue
		case 'a', 'd', 'm', 's', 'u':
			if startsEntity(s.peekWord()) {
				return
			}
		}
		s.skipTokenOrGroup()
	}
}

func startsEntity(word string) bool {
	switch word {
	case "define", "declare", "attributes", "module", "source_filename", "uselistorder", "uselistorder_bb":
		return true
	}
	return false
}

// skipUseListOrder consumes the operands of a uselistorder directive.
func (l *lexer) skipUseListOrder() {
	for l.c != '{' || !isDigit(l.peekAfter(l.pos+1)) {
		l.skipTokenOrGroup()
	}
	l.skipTokenOrGroup()
}

// checkFinalGlobal checks that the global variable at start is not truncated, if it ends the file.
func (s *moduleScanner) checkFinalGlobal(start int) {
	if s.pos == len(s.src) {
		p := s.index.newParserAt(start)
		p.parseName()
		p.expect('=')
		a := p.parseAttributes(beforeVariable, nil)
		if p.parseWord() == "" {
			p.failExpected("'global' or 'constant'")
		}
		p.skipTokenOrGroup()
		if a.set&external == 0 {
			p.skipTokenOrGroup()
		}
	}
}

// declareGlobal parses the name of the global that starts at offset start, and adds it to the index.
func (s *moduleScanner) declareGlobal(start int, kind globalKind) *global {
	offset := s.pos
	spelling := s.parseName()
	g := &global{name: canonicalizeID(spelling), start: start, kind: kind}
	if g.name == "" {
		g.name = strconv.Itoa(s.nextNumber)
	}
	if n := parseValueNumber(g.name); n >= 0 {
		s.nextNumber = n + 1
	}
	previousCount := len(s.index.globals)
	s.index.globals[g.name] = g
	if len(s.index.globals) == previousCount {
		s.failAt(offset, "@%s is defined twice", g.name)
	}
	if spelling != g.name {
		s.index.globals[spelling] = g
	}
	return g
}

// canonicalizeID is [canonicalizeName], and also removes the leading zeros of a number.
func canonicalizeID(spelling string) string {
	for len(spelling) > 1 && spelling[0] == '0' {
		spelling = spelling[1:]
	}
	return canonicalizeName(spelling)
}

// scanFunctionHeader declares a function, and consumes its header through the parameter list.
func (s *moduleScanner) scanFunctionHeader(start int) *global {
	for s.c != '@' {
		if s.pos == len(s.src) || s.c == '=' {
			s.failExpected("the name of a function")
		}
		s.skipTokenOrGroup()
	}
	g := s.declareGlobal(start, functionKind)
	if s.c != '(' {
		s.failExpected("'('")
	}
	s.skipTokenOrGroup()
	return g
}

func (s *moduleScanner) scanDefinition(start int) {
	g := s.scanFunctionHeader(start)
	for s.c != '{' {
		switch s.peekWord() {
		case "prefix", "prologue", "personality":
			// Both the type and the value of these clauses may contain braces.
			s.parseWord()
			s.skipTokenOrGroup()
			if s.c != '{' {
				continue
			}
		case "define", "declare":
			s.failExpected("'{'")
		}
		if s.pos == len(s.src) {
			s.failExpected("'{'")
		}
		s.skipTokenOrGroup()
	}
	// If the body is unterminated, the function parser searches the rest of the file for the first error.
	g.bodyStart, g.end = s.pos, len(s.src)
	s.index.definitions = append(s.index.definitions, g)
	s.skipBody()
	g.end = s.previousEnd
	if g.end-g.start > math.MaxInt32 {
		s.failAt(start, "a function may have at most 2 GiB of text")
	}
}

// bodyDelimiters are the only bytes that affect where a function body ends.
const bodyDelimiters = "{}\";/"

// skipBody consumes a function body. Delimiters are sparse, so it finds them with strings.IndexByte instead of
// tokenizing.
func (s *moduleScanner) skipBody() {
	src, depth := s.src, 1
	for i := s.pos + 1; ; {
		next := len(src)
		for k := range s.nextDelimiter {
			if s.nextDelimiter[k] < i {
				s.nextDelimiter[k] = indexByteFrom(src, i, bodyDelimiters[k])
			}
			next = min(next, s.nextDelimiter[k])
		}
		i = next + 1
		switch s.byteAt(next) {
		case '{':
			depth++
			s.index.hasUseListOrder = s.index.hasUseListOrder || isDigit(s.peekAfter(i))
		case '}':
			depth--
			if depth == 0 {
				s.seek(i)
				return
			}
		case '"':
			i = s.findStringEnd(next)
		case ';':
			i = s.findCommentEnd(next)
		case '/':
			if s.byteAt(i) == '*' {
				i = s.findCommentEnd(next)
			}
		default:
			s.failAt(len(strings.TrimRight(src, " \t\r\n")), "expected '}', but the file ends here")
		}
	}
}

// findBlockAddresses records the blockaddress constants between start and the current token.
func (s *moduleScanner) findBlockAddresses(start int) {
	const keyword, rareIndex = "blockaddress", 4
	// Tokenizing is needed only if the keyword occurs at all, which a search for its rarest letter rules out quickly.
	src := s.src[:s.previousEnd]
	rare := keyword[rareIndex]
	for i := indexByteFrom(src, start, rare); i < len(src); i = indexByteFrom(src, i+1, rare) {
		if i >= rareIndex && strings.HasPrefix(src[i-rareIndex:], keyword) {
			s.parseBlockAddresses(start)
			return
		}
	}
}

func (s *moduleScanner) parseBlockAddresses(start int) {
	l := lexer{src: s.src[:s.previousEnd]}
	l.seek(start)
	for l.pos < len(l.src) {
		isKeyword := l.atWord("blockaddress")
		l.skipToken()
		if isKeyword && l.accept('(') {
			function := canonicalizeID(l.parseName())
			l.expect(',')
			s.index.addressTakenBlocks[blockName{function, canonicalizeID(l.parseName())}] = true
		}
	}
}

func (s *moduleScanner) scanAttributeGroup() {
	s.expect('#')
	id := s.parseUnsigned()
	s.expect('=')
	s.expect('{')
	s.index.attributeGroups[id] |= s.parseAttributes(inGroup, nil).set
	s.expect('}')
}
