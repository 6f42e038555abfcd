package llvm

import (
	"fmt"
	"math/bits"
	"strconv"
	"strings"
)

// MaxNesting is the maximum nesting depth of types and constants.
const MaxNesting = 256

// byteClasses classifies each byte: 1 and above may appear in a name, 2 and above in a keyword, and 3 is a digit.
// whitespaceClass marks the bytes that may start whitespace or a comment.
const byteClasses = "" +
	"................................" +
	".00010000000011.33333333330.0000" +
	"02222222222222222222222222200002" +
	"02222222222222222222222222200000" +
	"0000000000000000000000000000000000000000000000000000000000000000" +
	"0000000000000000000000000000000000000000000000000000000000000000"

const whitespaceClass = '.'

func isNameByte(c byte) bool    { return byteClasses[c] >= '1' }
func isKeywordByte(c byte) bool { return byteClasses[c] >= '2' }
func isLetter(c byte) bool      { return byteClasses[c] == '2' }
func isDigit(c byte) bool       { return c-'0' < 10 }

// parseError is the value with which a lexer panics. [tryParse] recovers it, so it never leaves the package.
type parseError struct {
	offset  int
	message string
}

// tryParse calls parse, and returns the error with which it panicked, or nil.
func tryParse(parse func()) (f *parseError) {
	defer func() {
		if r := recover(); r != nil {
			var ok bool
			f, ok = r.(*parseError)
			if !ok {
				panic(r)
			}
		}
	}()
	parse()
	return nil
}

// lexer is positioned at the start of a token. There is no token stream: the parser calls the method for the token that
// it expects.
type lexer struct {
	src         string
	pos         int
	c           byte // src[pos], or 0 at the end
	previousEnd int  // the end of the previous token
}

func (l *lexer) failAt(offset int, format string, args ...any) {
	panic(&parseError{offset, fmt.Sprintf(format, args...)})
}

func (l *lexer) failExpected(description string) {
	if l.pos == len(l.src) {
		l.failAt(l.previousEnd, "expected %s, but the file ends here", description)
	}
	l.failAt(l.pos, "expected %s", description)
}

// seek ends the current token at offset i, and advances to the next token.
func (l *lexer) seek(i int) {
	l.previousEnd = i
	if i+2 <= len(l.src) {
		s := l.src[i : i+2]
		c, next := uint(s[0]), uint(s[1])
		if c == ' ' {
			c = next
		}
		i += boolToInt(s[0] == ' ')
		if byteClasses[byte(c)] != whitespaceClass {
			l.pos, l.c = i, byte(c)
			return
		}
	}
	l.skipWhitespace(i)
}

func (l *lexer) skipWhitespace(i int) {
	for s := l.src; uint(i) < uint(len(s)); {
		switch c := s[i]; {
		case byteClasses[c] != whitespaceClass:
			l.pos, l.c = i, c
			return
		case c == ' ' || c == '\n':
			i = l.findSpacesEnd(i)
		case c == '\t' || c == '\r' || c == 0:
			i++
		case c == ';' || c == '/' && strings.HasPrefix(s[i:], "/*"):
			i = l.findCommentEnd(i)
		default:
			l.pos, l.c = i, c
			return
		}
	}
	l.pos, l.c = len(l.src), 0
}

// findCommentEnd returns the end offset of the comment at i. That of a line comment excludes the newline.
func (l *lexer) findCommentEnd(i int) int {
	if l.src[i] == '/' {
		n := strings.Index(l.src[i+2:], "*/")
		if n < 0 {
			l.failAt(i, "unterminated comment")
		}
		return i + n + 4
	}
	// A lone carriage return ends a comment too.
	return indexByteFrom(l.src[:indexByteFrom(l.src, i, '\n')], i, '\r')
}

// findLineEnd returns the end of the previous token's line, including the newline. If another token follows on that
// line, it returns the end of the previous token.
func (l *lexer) findLineEnd() int {
	for i := l.previousEnd; i < l.pos; i++ {
		switch l.src[i] {
		case '\n':
			return i + 1
		case ' ':
			i = l.findSpacesEnd(i) - 1
		case ';':
			return min(indexByteFrom(l.src[:l.pos], i, '\n')+1, l.pos)
		case '/':
			i = l.findCommentEnd(i) - 1
		}
	}
	return l.previousEnd
}

const lowBitOfEachByte = 0x0101010101010101

// load64 returns the eight bytes at offset i as a little-endian integer.
func load64(s string, i int) uint64 {
	s = s[i : i+8]
	return uint64(s[0]) | uint64(s[1])<<8 | uint64(s[2])<<16 | uint64(s[3])<<24 |
		uint64(s[4])<<32 | uint64(s[5])<<40 | uint64(s[6])<<48 | uint64(s[7])<<56
}

// findSpacesEnd returns the offset after the whitespace byte at i and the following spaces. It may stop early near the
// end of the file.
func (l *lexer) findSpacesEnd(i int) int {
	for i++; i+8 <= len(l.src); i += 8 {
		if other := load64(l.src, i) ^ ' '*lowBitOfEachByte; other != 0 {
			return i + bits.TrailingZeros64(other)/8
		}
	}
	return i
}

// indexByteFrom returns the index of the first c at or after i, or len(s).
func indexByteFrom(s string, i int, c byte) int {
	if n := strings.IndexByte(s[i:], c); n >= 0 {
		return i + n
	}
	return len(s)
}

// byteAt returns the byte at offset i, or 0 past the end.
func (l *lexer) byteAt(i int) byte {
	if uint(i) < uint(len(l.src)) {
		return l.src[i]
	}
	return 0
}

func (l *lexer) accept(c byte) bool {
	if l.c != c {
		return false
	}
	l.seek(l.pos + 1)
	return true
}

func (l *lexer) expect(c byte) {
	if l.c != c {
		l.failExpected("'" + string(c) + "'")
	}
	l.seek(l.pos + 1)
}

// peekWord returns the keyword or number at the current token, or "".
func (l *lexer) peekWord() string {
	s, i := l.src[l.pos:], 0
	for i < len(s) && isKeywordByte(s[i]) {
		i++
	}
	return s[:i]
}

func (l *lexer) parseWord() string {
	w := l.peekWord()
	l.seek(l.pos + len(w))
	return w
}

func (l *lexer) atWord(word string) bool {
	return l.c == word[0] && strings.HasPrefix(l.src[l.pos:], word) && !isKeywordByte(l.byteAt(l.pos+len(word)))
}

func (l *lexer) acceptWord(word string) bool {
	if !l.atWord(word) {
		return false
	}
	l.seek(l.pos + len(word))
	return true
}

func (l *lexer) expectWord(word string) {
	if !l.acceptWord(word) {
		l.failExpected("'" + word + "'")
	}
}

// parseUnsigned parses an unsigned integer, saturating at the maximum int.
func (l *lexer) parseUnsigned() int {
	if !isDigit(l.c) {
		if l.c == 'u' && strings.HasPrefix(l.src[l.pos:], "u0x") {
			n, _ := strconv.ParseInt(l.parseWord()[3:], 16, 0) // saturates
			return int(n)
		}
		l.failExpected("a number")
	}
	n, i := l.scanDigits(l.pos)
	if i-l.pos > 18 {
		n, _ = strconv.Atoi(l.src[l.pos:i]) // saturates
	}
	l.seek(i)
	return n
}

// scanDigits returns the value and end offset of the digits at i. The value is exact for up to 18 digits.
func (l *lexer) scanDigits(i int) (n, end int) {
	for s := l.src; uint(i) < uint(len(s)) && isDigit(s[i]); i++ {
		n = n*10 + int(s[i]-'0')
	}
	return n, i
}

// findStringEnd returns the end offset of the string whose opening quote is at i.
func (l *lexer) findStringEnd(i int) int {
	end := indexByteFrom(l.src, i+1, '"')
	if end == len(l.src) {
		l.failAt(i, "unterminated string")
	}
	return end + 1
}

// parseString parses a string, and returns its contents without unescaping them.
func (l *lexer) parseString() string {
	if l.c != '"' {
		l.failExpected("a string")
	}
	start := l.pos
	l.seek(l.findStringEnd(start))
	return l.src[start+1 : l.previousEnd-1]
}

// findNameEnd returns the end offset of the bare or quoted name that starts at i.
func (l *lexer) findNameEnd(i int) int {
	if l.byteAt(i) == '"' {
		return l.findStringEnd(i)
	}
	s := l.src
	// Mangled names are long, so test eight bytes at a time. The top bit of each byte holds its range test.
	for ; i+8 <= len(s); i += 8 {
		const top = 0x80 * lowBitOfEachByte
		word := load64(s, i)
		within := func(x, low, high uint64) uint64 {
			return (x + (0x80-low)*lowBitOfEachByte) &^ (x + (0x7F-high)*lowBitOfEachByte)
		}
		x := word &^ top
		alphanumeric := within(x|0x20*lowBitOfEachByte, 'a', 'z') | within(x, '0', '9')
		name := alphanumeric | within(x, '-', '.') | within(x, '_', '_') | within(x, '$', '$')
		if other := (word | ^name) & top; other != 0 {
			return i + bits.TrailingZeros64(other)/8
		}
	}
	for uint(i) < uint(len(s)) && isNameByte(s[i]) {
		i++
	}
	return i
}

// parseName parses a sigil and a name, and returns the name as it is spelled.
func (l *lexer) parseName() string {
	start := l.pos + 1
	end := l.findNameEnd(start)
	if end == start {
		l.failAt(l.pos, "expected a name after '%c'", l.c)
	}
	l.seek(end)
	return l.src[start:end]
}

// findLabelColon returns the offset of the colon if the current token is a label, and otherwise 0.
func (l *lexer) findLabelColon() int {
	if end := l.findNameEnd(l.pos); end > l.pos && l.byteAt(end) == ':' {
		return end
	}
	return 0
}

// peekAfter returns the first byte of the first token at or after offset i.
func (l *lexer) peekAfter(i int) byte {
	if c := l.byteAt(i + boolToInt(l.byteAt(i) == ' ')); byteClasses[c] != whitespaceClass {
		return c
	}
	lookahead := lexer{src: l.src}
	lookahead.skipWhitespace(i)
	return lookahead.c
}

// skipToClose advances past the bracket that closes the one at offset open. The lexer must be between the two.
func (l *lexer) skipToClose(open int) {
	s, depth := l.src, 1
	for i := max(l.pos, open+1); i < len(s); i++ {
		if isNameByte(s[i]) {
			continue
		}
		switch s[i] {
		case '(', '[', '{', '<':
			depth++
		case ')', ']', '}', '>':
			depth--
			if depth == 0 {
				l.seek(i + 1)
				return
			}
		case '"':
			i = l.findStringEnd(i) - 1
		case ';', '/':
			if s[i] == ';' || l.byteAt(i+1) == '*' {
				i = l.findCommentEnd(i) - 1
			}
		}
	}
	l.failAt(open, "unmatched '%c'", s[open])
}

// skipTokenOrGroup consumes one token, or a balanced group of brackets.
func (l *lexer) skipTokenOrGroup() {
	switch c := l.c; {
	case c == '(' || c == '[' || c == '{' || c == '<':
		l.skipToClose(l.pos)
	case c == '"' || isNameByte(c):
		l.seek(l.findNameEnd(l.pos + boolToInt(c == '$')))
	case c == '%' || c == '@':
		l.parseName()
	case c == '!' || c == '#' || c == '^':
		l.skipMetadata()
	case c == ',' || c == '=' || c == '*' || c == '+' || c == ':':
		l.seek(l.pos + 1)
	case l.pos == len(l.src):
		l.failExpected("a token")
	default:
		l.failAt(l.pos, "unexpected character")
	}
}

// parseMetadataName consumes '!' and returns the unescaped name or number that follows it, which may be empty.
func (l *lexer) parseMetadataName() string {
	start, i := l.pos+1, l.pos+1
	for isNameByte(l.byteAt(i)) {
		i++
	}
	if l.byteAt(i) != '\\' {
		l.seek(i)
		return l.src[start:i]
	}
	for isNameByte(l.byteAt(i)) || l.byteAt(i) == '\\' {
		i++
	}
	l.seek(i)
	return unescape(l.src[start:i])
}

// skipToken consumes one token. Unlike skipTokenOrGroup, it enters brackets.
func (l *lexer) skipToken() {
	switch l.c {
	case '%', '@', '$', '!':
		l.seek(l.findNameEnd(l.pos + 1))
	default:
		l.seek(max(l.findNameEnd(l.pos), l.pos+1))
	}
}

// skipParameters consumes a parenthesized list of parameters or arguments, and reports whether one of them is byval.
func (l *lexer) skipParameters() (hasByVal bool) {
	l.expect('(')
	for !l.accept(')') {
		hasByVal = hasByVal || l.atWord("byval")
		l.skipTokenOrGroup()
	}
	return hasByVal
}

// skipMetadata consumes !1, !"text", !{...} or !DINode(...).
func (l *lexer) skipMetadata() {
	switch name := l.parseMetadataName(); {
	case name == "" && (l.c == '{' || l.c == '"' || isDigit(l.c)), l.c == '(' && name != "" && !isDigit(name[0]):
		l.skipTokenOrGroup()
	case name == "":
		l.failExpected("metadata")
	}
}

func boolToInt(b bool) int {
	if b {
		return 1
	}
	return 0
}

// unescape decodes the escape sequences in the contents of a string.
func unescape(s string) string {
	if !strings.Contains(s, `\`) {
		return s
	}
	out := make([]byte, 0, len(s))
	for i := 0; i < len(s); i++ {
		c := s[i]
		if c == '\\' && i+1 < len(s) && s[i+1] == '\\' {
			i++
		} else if c == '\\' && i+2 < len(s) {
			if n, err := strconv.ParseUint(s[i+1:i+3], 16, 8); err == nil {
				c, i = byte(n), i+2
			}
		}
		out = append(out, c)
	}
	return string(out)
}

// canonicalizeName maps all spellings of a name to one. It returns the empty string for "", which LLVM treats as
// unnamed.
func canonicalizeName(spelling string) string {
	if spelling[0] != '"' {
		return spelling
	}
	inner := spelling[1 : len(spelling)-1]
	if inner == "" || isBareName(inner) {
		return inner
	}
	for i := range len(inner) {
		if needsEscape(inner[i]) {
			return quoteName(unescape(inner))
		}
	}
	return spelling
}

// quoteName quotes and escapes name, unless it is a valid bare identifier.
func quoteName(name string) string {
	if isBareName(name) {
		return name
	}
	out := []byte{'"'}
	for _, c := range []byte(name) {
		if needsEscape(c) {
			out = fmt.Appendf(out, `\%02X`, c)
		} else {
			out = append(out, c)
		}
	}
	return string(append(out, '"'))
}

func needsEscape(c byte) bool { return c < ' ' || c > '~' || c == '"' || c == '\\' }

func isBareName(name string) bool {
	for i := range len(name) {
		if !isNameByte(name[i]) {
			return false
		}
	}
	return name != "" && !isDigit(name[0])
}
