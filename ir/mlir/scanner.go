package mlir

import (
	"strconv"
	"strings"

	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/ir/text"
)

// MaxNesting is the maximum nesting depth of regions and types.
const MaxNesting = 1000

// scanner consumes tokens directly from the text. It panics with a *text.Error, which [recoverError] recovers.
type scanner struct {
	file        *text.File
	src         string // the file, truncated at the end of the range to scan
	pos         int    // the start of the next token
	previousEnd int    // the end of the previous token
	// onReference, is called, if set, at each value or block reference in skipped text, and must consume it.
	onReference func()
	closers     []byte
}

// recoverError is deferred to convert a parser panic into *err.
func recoverError(err *error) {
	switch recovered := recover().(type) {
	case nil:
	case *text.Error:
		*err = recovered
	case skippedFunctionError:
		*err = recovered
	default:
		panic(recovered)
	}
}

// tryParse calls parse, and returns the error with which it panicked, or nil.
func tryParse(parse func()) (err error) {
	defer recoverError(&err)
	parse()
	return nil
}

func (s *scanner) failAt(offset int, format string, args ...any) {
	panic(s.file.Errorf(offset, format, args...))
}

func (s *scanner) failExpected(what string) {
	if s.pos >= len(s.src) {
		s.failAt(s.previousEnd, "expected %s, but the input ends", what)
	}
	s.failAt(s.pos, "expected %s", what)
}

const (
	space          = 1 << iota
	digit          // 0-9
	letter         // starts a bare identifier
	identifierByte // continues a bare identifier
	nameByte       // continues the name of a value or block
	delimiter      // significant to skipGroup
)

// byteClasses holds the class bits of each byte. It is a constant so that the package needs no initialization.
const byteClasses = "" +
	"\x01\x00\x00\x00\x00\x00\x00\x00\x00\x01\x01\x00\x00\x01\x00\x00" +
	"\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00" +
	"\x01\x00\x20\x00\x18\x20\x00\x00\x20\x20\x00\x00\x00\x10\x18\x20" + //  !"#$%&'()*+,-./
	"\x1a\x1a\x1a\x1a\x1a\x1a\x1a\x1a\x1a\x1a\x00\x00\x20\x00\x20\x00" + // 0123456789:;<=>?
	"\x00" + letters + "\x20\x00\x20\x20\x1c" + // @A-Z[\]^_
	"\x00" + letters + "\x20\x00\x20\x00\x00" + // `a-z{|}~
	noClasses + noClasses + noClasses + noClasses

const (
	letters = "\x1c\x1c\x1c\x1c\x1c\x1c\x1c\x1c\x1c\x1c\x1c\x1c\x1c" +
		"\x1c\x1c\x1c\x1c\x1c\x1c\x1c\x1c\x1c\x1c\x1c\x1c\x1c"
	noClasses = "\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00" +
		"\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00"
)

func hasClass(c, class byte) bool { return byteClasses[c]&class != 0 }

// skipClass returns the offset of the first byte at or after i that is not in class.
func skipClass(src string, i int, class byte) int {
	for i < len(src) && hasClass(src[i], class) {
		i++
	}
	return i
}

func findLineEnd(src string, i int) int {
	if n := strings.IndexByte(src[i:], '\n'); n >= 0 {
		return i + n + 1
	}
	return len(src)
}

// advanceTo ends the current token at offset end, and skips the following whitespace and comments.
func (s *scanner) advanceTo(end int) {
	s.previousEnd = end
	for {
		end = skipClass(s.src, end, space)
		if end+1 >= len(s.src) || s.src[end] != '/' || s.src[end+1] != '/' {
			s.pos = end
			return
		}
		end = findLineEnd(s.src, end)
	}
}

// findEndOfLine returns the end of the previous token's line, or the start of the current token if it is on that line.
func (s *scanner) findEndOfLine() uint32 {
	if s.previousEnd < s.pos && s.src[s.previousEnd] == '\n' {
		return uint32(s.previousEnd + 1)
	}
	return uint32(findLineEnd(s.src[:s.pos], s.previousEnd))
}

func (s *scanner) byteAt(i int) byte {
	if i < len(s.src) {
		return s.src[i]
	}
	return 0
}

func (s *scanner) peek() byte { return s.byteAt(s.pos) }

func (s *scanner) accept(c byte) bool {
	if s.peek() != c {
		return false
	}
	s.advanceTo(s.pos + 1)
	return true
}

func (s *scanner) expect(c byte) {
	if !s.accept(c) {
		s.failExpected("'" + string(c) + "'")
	}
}

// acceptText consumes the keyword or punctuation token, and reports whether it was present.
func (s *scanner) acceptText(token string) bool {
	end := s.pos + len(token)
	if !strings.HasPrefix(s.src[s.pos:], token) ||
		hasClass(token[0], letter) && hasClass(s.byteAt(end), identifierByte) {
		return false
	}
	s.advanceTo(end)
	return true
}

func (s *scanner) expectText(token string) {
	if !s.acceptText(token) {
		s.failExpected("'" + token + "'")
	}
}

func (s *scanner) peekWord() string {
	if !hasClass(s.peek(), letter) {
		return ""
	}
	return s.src[s.pos:skipClass(s.src, s.pos, identifierByte)]
}

// parseWord consumes a bare identifier, or returns "".
func (s *scanner) parseWord() string {
	word := s.peekWord()
	if word != "" {
		s.advanceTo(s.pos + len(word))
	}
	return word
}

// findStringEnd returns the end of the string literal that starts at i.
func (s *scanner) findStringEnd(start int) int {
	for i := start + 1; ; {
		n := strings.IndexByte(s.src[i:], '"')
		if n < 0 || strings.IndexByte(s.src[i:i+n], '\n') >= 0 {
			s.failAt(start, "unterminated string")
		}
		escapes := n - len(strings.TrimRight(s.src[i:i+n], `\`))
		i += n + 1
		if escapes%2 == 0 {
			return i
		}
	}
}

// parseWordOrString consumes an identifier or a string, and returns it without quotes.
func (s *scanner) parseWordOrString() string {
	start := s.pos
	if s.peek() != '"' {
		return s.parseWord()
	}
	s.advanceTo(s.findStringEnd(start))
	return s.src[start+1 : s.previousEnd-1]
}

// parseSigilName consumes a sigil, and returns the name that follows it.
func (s *scanner) parseSigilName() string {
	start := s.pos + 1
	class := byte(nameByte)
	if hasClass(s.byteAt(start), digit) {
		class = digit
	}
	end := skipClass(s.src, start, class)
	if end == start {
		s.failAt(s.pos, "expected a name after '%c'", s.peek())
	}
	s.advanceTo(end)
	return s.src[start:end]
}

// parseSymbol consumes @name.
func (s *scanner) parseSymbol() string {
	s.expect('@')
	start := s.pos
	if s.parseWordOrString() == "" && s.pos == start {
		s.failExpected("a name after '@'")
	}
	return s.src[start:s.previousEnd]
}

func (s *scanner) atNumber() bool { return hasClass(s.peek(), digit) || s.peek() == '-' }

// parseNumber consumes an integer or float literal and its sign.
func (s *scanner) parseNumber() (negative bool, digits string) {
	negative = s.accept('-')
	start := s.pos
	if !hasClass(s.peek(), digit) {
		s.failExpected("a number")
	}
	end := skipClass(s.src, start, identifierByte)
	next := s.byteAt(end)
	if (next == '+' || next == '-') && s.src[end-1]|0x20 == 'e' && strings.Contains(s.src[start:end], ".") {
		end = skipClass(s.src, end+1, digit)
	}
	s.advanceTo(end)
	return negative, s.src[start:end]
}

func (s *scanner) parseInteger() int {
	start := s.pos
	negative, digits := s.parseNumber()
	n, err := parseDigits(digits)
	if err != nil {
		s.failAt(start, "expected an integer of at most 64 bits")
	}
	if negative {
		n = -n
	}
	return n
}

// parseDigits converts a decimal or hexadecimal literal without a sign.
func parseDigits(digits string) (int, error) {
	base := 10
	if hex, ok := strings.CutPrefix(digits, "0x"); ok {
		digits, base = hex, 16
	}
	n, err := strconv.ParseInt(digits, base, 0)
	return int(n), err
}

// parseIntegers consumes a comma-separated list of integers, which may be empty.
func (s *scanner) parseIntegers() []int {
	var list []int
	for more := s.atNumber(); more; more = s.accept(',') {
		list = append(list, s.parseInteger())
	}
	return list
}

func (s *scanner) atGroup() bool {
	c := s.peek()
	return c == '(' || c == '[' || c == '{' || c == '<'
}

// skipGroup consumes a balanced group of brackets. Angle brackets count only outside other brackets, where they cannot
// be comparison operators.
func (s *scanner) skipGroup() {
	src := s.src
	start := s.pos
	closers := s.closers[:0]
	for i := start; i < len(src); {
		c := src[i]
		i++
		if !hasClass(c, delimiter) {
			continue
		}
		switch c {
		case '"':
			i = s.findStringEnd(i - 1)
		case '/':
			if s.byteAt(i) == '/' && closers[len(closers)-1] != '>' {
				i = findLineEnd(src, i)
			}
		case '%', '^':
			if s.onReference != nil && closers[len(closers)-1] != '>' {
				s.pos = i - 1
				s.onReference()
				i = s.previousEnd
			}
		case '(':
			closers = append(closers, ')')
		case '[', '{':
			closers = append(closers, c+2)
		case '<':
			if len(closers) == 0 || closers[len(closers)-1] == '>' {
				closers = append(closers, '>')
			}
		default:
			expected := closers[len(closers)-1]
			if c == '>' && (expected != '>' || src[i-2] == '-') {
				continue
			}
			if c != expected {
				s.failAt(i-1, "expected '%c'", expected)
			}
			closers = closers[:len(closers)-1]
			if len(closers) == 0 {
				s.closers = closers
				s.advanceTo(i)
				return
			}
		}
	}
	s.failAt(start, "unmatched '%c'", src[start])
}

// skipOptionalGroup consumes a group that starts with the bracket c, and reports whether there was one.
func (s *scanner) skipOptionalGroup(c byte) bool {
	if s.peek() != c {
		return false
	}
	s.skipGroup()
	return true
}

// skipDictionary consumes the attribute dictionary that starts at the current token, if one does, and returns it.
func (r *typeParser) skipDictionary() attribute {
	if start := r.pos; r.skipOptionalGroup('{') {
		return attribute{r.chunk, start}
	}
	return attribute{}
}

// skipAttribute consumes an attribute value without its type, and reports whether there was one.
func (s *scanner) skipAttribute() bool {
	switch c := s.peek(); {
	case c == '"':
		s.parseWordOrString()
	case c == '@':
		for more := true; more; more = s.acceptText("::") {
			s.parseSymbol()
		}
	case s.atNumber():
		s.parseNumber()
	case s.atGroup():
		s.skipGroup()
	case c == '#' || c == '!' || hasClass(c, letter):
		s.advanceTo(skipClass(s.src, s.pos+1, identifierByte))
		for s.atGroup() && s.peek() != '{' && (s.pos == s.previousEnd || s.peek() == '<') {
			s.skipGroup()
		}
	default:
		return false
	}
	return true
}

// parseLocation consumes an optional loc(...), and returns its span.
func (s *scanner) parseLocation() ir.Span {
	start := s.pos
	if s.peek() != 'l' || !s.acceptText("loc") {
		return ir.Span{}
	}
	if !s.skipOptionalGroup('(') {
		s.failExpected("'('")
	}
	return s.spanFrom(start)
}

func (s *scanner) spanFrom(start int) ir.Span {
	return ir.Span{Start: uint32(start), End: uint32(s.previousEnd)}
}

// rejectInvalidCharacter reports an error if the current byte cannot start a token.
func (s *scanner) rejectInvalidCharacter() {
	if c := s.peek(); c < ' ' || c > '}' || strings.IndexByte("&';\\`", c) >= 0 {
		s.failAt(s.pos, "unexpected character")
	}
}
