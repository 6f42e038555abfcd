package syntax

import (
	"strings"
	"unicode/utf8"

	"github.com/alecthomas/participle/v2/lexer"
)

// The token types.
const (
	identToken lexer.TokenType = iota + 1
	keywordToken
	intToken
	floatToken
	stringToken
	operatorToken // a binary operator, which may be a unary one too
	punctToken
	// The surrounding characters distinguish the angle brackets of zext<T>(x) from comparisons.
	openTypeToken
	closeTypeToken
	badToken
)

// operators lists each operator before its prefixes, for longest-match scanning.
var operators = [...]string{
	">>u",
	">>s",
	"<=u",
	"<=s",
	">=u",
	">=s",
	"<u",
	"<s",
	">u",
	">s",
	"/u",
	"/s",
	"%u",
	"%s",
	"<<",
	">>",
	"<=",
	">=",
	"==",
	"!=",
	"&&",
	"||",
	"<",
	">",
	"+",
	"-",
	"*",
	"/",
	"%",
	"&",
	"|",
	"^",
	"@",
}

func isWordChar(c byte) bool { return c == '_' || isDigit(c) || 'a' <= c|0x20 && c|0x20 <= 'z' }
func isDigit(c byte) bool    { return '0' <= c && c <= '9' }

type scanner struct {
	file      *File
	offset    int
	closeType map[int]bool // the offsets of the brackets that end a type
	errors    Errors
}

// maxFileTokens allows about 40,000 rules. A token takes 64 bytes, so the file size alone does not bound memory.
const maxFileTokens = 2_000_000

// scanFile splits a file into tokens, and collects its comments.
func scanFile(f *File) ([]lexer.Token, Errors) {
	s := scanner{file: f, closeType: map[int]bool{}}
	var tokens []lexer.Token
	s.skipWhitespaceAndComments()
	for ; s.offset < len(f.Text) && !s.errors.CheckLimit(Pos{f, s.offset}); s.skipWhitespaceAndComments() {
		if len(tokens) == maxFileTokens {
			return nil, append(s.errors, Errorf(Pos{f, s.offset}, "this file has more than %d tokens", maxFileTokens))
		}
		start := s.offset
		kind := s.scanToken()
		tokens = append(tokens,
			lexer.Token{Type: kind, Value: f.Text[start:s.offset], Pos: lexer.Position{Offset: start}})
	}
	return tokens, s.errors
}

func (s *scanner) peekByte(ahead int) byte {
	if i := s.offset + ahead; 0 <= i && i < len(s.file.Text) {
		return s.file.Text[i]
	}
	return 0
}

func (s *scanner) skipWhitespaceAndComments() {
	for {
		switch c := s.peekByte(0); {
		case c == ' ' || c == '\t' || c == '\n':
			s.offset++
		case c == '/' && s.peekByte(1) == '/':
			text, _, _ := strings.Cut(s.file.Text[s.offset:], "\n")
			s.file.Comments = append(s.file.Comments, Comment{s.offset, text})
			s.offset += len(text)
		default:
			return
		}
	}
}

func (s *scanner) scanToken() lexer.TokenType {
	start, rest := s.offset, s.file.Text[s.offset:]
	switch c := rest[0]; {
	case isDigit(c):
		return s.scanNumber()
	case isWordChar(c):
		s.scanWord()
		switch rest[:s.offset-start] {
		case "is":
			return operatorToken
		case "if", "where", "in", "for", "let":
			return keywordToken
		}
		return identToken
	case c == '"' || c == '`':
		return s.scanString(c)
	case c == '<' && isWordChar(s.peekByte(-1)) && s.opensType(rest):
		s.offset++
		return openTypeToken
	case s.closeType[start]:
		s.offset++
		return closeTypeToken
	case strings.HasPrefix(rest, "->") || strings.HasPrefix(rest, "=>"):
		s.offset += 2
		return punctToken
	}
	for _, op := range operators {
		if strings.HasPrefix(rest, op) && (!isWordChar(op[len(op)-1]) || !isWordChar(s.peekByte(len(op)))) {
			s.offset += len(op)
			return operatorToken
		}
	}
	r, size := utf8.DecodeRuneInString(rest)
	s.offset += size
	if strings.ContainsRune("()[]{},;:?.=#~!", r) {
		return punctToken
	}
	s.errors = append(s.errors, Errorf(Pos{s.file, start}, "unexpected character %q", r))
	return badToken
}

func (s *scanner) scanWord() {
	for isWordChar(s.peekByte(0)) {
		s.offset++
	}
}

func (s *scanner) scanNumber() lexer.TokenType {
	s.scanWord()
	if s.peekByte(0) != '.' || !isDigit(s.peekByte(1)) {
		return intToken
	}
	s.offset++
	s.scanWord()
	if s.peekByte(-1)|0x20 == 'e' && (s.peekByte(0) == '-' || s.peekByte(0) == '+') {
		s.offset++
		s.scanWord()
	}
	return floatToken
}

// scanString scans "a string" on one line, or `a string` on any number. Neither has escapes.
func (s *scanner) scanString(quote byte) lexer.TokenType {
	rest := s.file.Text[s.offset+1:]
	if quote == '"' {
		rest, _, _ = strings.Cut(rest, "\n")
	}
	if end := strings.IndexByte(rest, quote); end >= 0 {
		s.offset += end + 2
		return stringToken
	}
	s.errors = append(s.errors, Errorf(Pos{s.file, s.offset}, "this string has no closing %c", quote))
	s.offset += 1 + len(rest)
	return badToken
}

// opensType reports whether rest starts with <type>( or <type>[ on one line, and records the offset of the >.
func (s *scanner) opensType(rest string) bool {
	end := strings.IndexAny(rest[1:], "<>=&|;\n") + 1
	if end <= 1 || rest[end] != '>' || s.peekByte(end+1) != '(' && s.peekByte(end+1) != '[' {
		return false
	}
	s.closeType[s.offset+end] = true
	return true
}

// tokenStream is the participle lexer for the tokens of one declaration.
type tokenStream struct {
	tokens []lexer.Token
	end    int
}

func (t *tokenStream) Next() (lexer.Token, error) {
	if len(t.tokens) == 0 {
		return lexer.EOFToken(lexer.Position{Offset: t.end}), nil
	}
	next := t.tokens[0]
	t.tokens = t.tokens[1:]
	return next, nil
}

// tokenNames is a lexer definition that only names the token types, since parsing starts from a tokenStream.
type tokenNames struct{ lexer.Definition }

func (tokenNames) Symbols() map[string]lexer.TokenType {
	return map[string]lexer.TokenType{
		"EOF": lexer.EOF, "Name": identToken, "Keyword": keywordToken, "Int": intToken, "Float": floatToken,
		"String": stringToken, "Operator": operatorToken, "Punct": punctToken, "OpenType": openTypeToken,
		"CloseType": closeTypeToken,
	}
}
