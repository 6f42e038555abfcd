package syntax

import (
	"errors"
	"slices"
	"strings"

	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"

	"github.com/rulegen/rulegen/ir/text"
)

// Limits on the size of one declaration.
const (
	MaxNesting = 100
	MaxTokens  = 20_000
)

var keywords = []string{
	"rule",
	"fold",
	"grows",
	"shrinks",
	"trusted",
	"fn",
	"pred",
	"pattern",
	"def",
	"class",
	"builtin",
	"query",
	"dialect",
	"foreach",
	"example",
	"include",
}

type parser struct {
	file   *File
	tokens []lexer.Token // those not yet parsed
	errors Errors
}

// Parse parses src as the file name. It reports and omits each declaration that has a syntax error, and continues.
func Parse(name string, src []byte) (*File, Errors) {
	f := &File{
		Name:        name,
		Text:        strings.ReplaceAll(strings.TrimPrefix(string(src), "\ufeff"), "\r\n", "\n"),
		lineOffsets: []int{0},
	}
	for i := range len(f.Text) {
		if f.Text[i] == '\n' {
			f.lineOffsets = append(f.lineOffsets, i+1)
		}
	}
	if why := text.DiagnoseLineEndings(f.Text); why != "" {
		return f, Errors{Errorf(Pos{f, 0}, "%s", why)}
	}
	p := parser{file: f}
	p.tokens, p.errors = scanFile(f)
	f.Decls = p.parseDecls(0)
	return f, p.errors
}

// parseDecls parses up to the end of the file, or to the closing brace of a foreach.
func (p *parser) parseDecls(depth int) (list []*Decl) {
	for len(p.tokens) > 0 && (depth == 0 || p.tokens[0].Value != "}") {
		if p.errors.CheckLimit(p.getPos(p.tokens[0])) {
			p.tokens = nil
			break
		}
		tokens := p.takeDeclTokens()
		d := p.parseDecl(tokens)
		if tokens[0].Value == "foreach" && tokens[len(tokens)-1].Value == "{" {
			d = p.parseForeachBody(d, tokens[0], depth+1)
		}
		if d != nil {
			list = append(list, d)
		}
	}
	return list
}

func (p *parser) parseForeachBody(head *Decl, start lexer.Token, depth int) *Decl {
	if depth > MaxNesting {
		p.errors, p.tokens = append(p.errors,
			Errorf(p.getPos(start), "foreach is nested more than %d deep", MaxNesting)), nil
		return nil
	}
	inner := p.parseDecls(depth)
	if len(p.tokens) == 0 {
		if len(p.errors) == 0 {
			p.errors = append(p.errors, Errorf(p.getPos(start), "this foreach has no closing }"))
		}
		return nil
	}
	if head != nil {
		head.Decls, head.End = inner, getEndOffset(p.tokens[0])
	}
	p.tokens = p.tokens[1:]
	return head
}

// takeDeclTokens consumes the tokens of the next declaration, or of the header of a foreach. participle stops at its
// first error, so it receives one declaration at a time.
func (p *parser) takeDeclTokens() []lexer.Token {
	first := p.tokens[0].Value
	braces := 0
	n := 0
	hasBody := slices.Contains([]string{"def", "class", "builtin", "query", "dialect"}, first)
	for done := false; !done && n < len(p.tokens) && (n == 0 || !p.startsDecl(n)); n++ {
		switch p.tokens[n].Value {
		case "{":
			braces++
			done = first == "foreach"
		case "}":
			braces--
			if braces < 0 && n > 0 {
				n--
			}
			done = braces < 0 || braces == 0 && hasBody
		case ";":
			done = braces == 0
		}
	}
	tokens := p.tokens[:n]
	p.tokens = p.tokens[n:]
	return tokens
}

// startsDecl reports whether token i must start a declaration, even if the previous one is unterminated.
func (p *parser) startsDecl(i int) bool {
	before := p.tokens[i-1]
	return i > 3 && i+1 < len(p.tokens) && slices.Contains(keywords, p.tokens[i].Value) &&
		(p.tokens[i+1].Type == identToken || p.tokens[i+1].Type == stringToken) &&
		strings.Contains(p.file.Text[getEndOffset(before):p.tokens[i].Pos.Offset], "\n")
}

func (p *parser) parseDecl(tokens []lexer.Token) *Decl {
	if slices.ContainsFunc(tokens, func(t lexer.Token) bool { return t.Type == badToken }) {
		return nil
	}
	last := getEndOffset(tokens[len(tokens)-1])
	err := p.checkTokens(tokens)
	if err == nil {
		stream, _ := lexer.Upgrade(&tokenStream{tokens, last}) // a tokenStream gives no errors
		parsed, failure := loadGrammar().ParseFromLexer(stream)
		if failure == nil {
			d := p.convertDecl(parsed)
			d.Pos, d.End = p.getPos(tokens[0]), last
			return d
		}
		err = p.convertParseError(failure, tokens)
	}
	p.errors = append(p.errors, err)
	return nil
}

// checkTokens finds the errors for which participle has no clear message: an unknown keyword, or unbalanced brackets.
func (p *parser) checkTokens(tokens []lexer.Token) *Error {
	if first := tokens[0]; !slices.Contains(keywords, first.Value) {
		return Errorf(p.getPos(first), "expected a declaration such as rule, fold or def, found %q%s", first.Value,
			SuggestName(first.Value, keywords))
	}
	if len(tokens) > MaxTokens {
		return Errorf(p.getPos(tokens[0]), "this declaration has more than %d tokens", MaxTokens)
	}
	var open []lexer.Token
	for _, t := range tokens {
		if t.Type != punctToken {
			continue
		}
		closer := strings.Index(")]}", t.Value)
		switch {
		case strings.Contains("([{", t.Value):
			open = append(open, t)
			if len(open) > MaxNesting {
				return Errorf(p.getPos(t), "brackets are nested more than %d deep", MaxNesting)
			}
		case len(open) == 0:
		case closer >= 0 && open[len(open)-1].Value == "([{"[closer:closer+1]:
			open = open[:len(open)-1]
		case closer >= 0 || (t.Value == ";" || t.Value == "=>") && open[len(open)-1].Value != "{":
			return Errorf(p.getPos(open[len(open)-1]), "this %s is not closed before %q", open[len(open)-1].Value,
				t.Value)
		}
	}
	return nil
}

// convertParseError rewrites participle's error in terms of the token at which parsing stopped.
func (p *parser) convertParseError(failure error, tokens []lexer.Token) *Error {
	offset := getEndOffset(tokens[len(tokens)-1])
	if at, ok := errors.AsType[participle.Error](failure); ok {
		offset = at.Position().Offset
	}
	found := "the end of the declaration"
	if i := slices.IndexFunc(tokens, func(t lexer.Token) bool { return t.Pos.Offset >= offset }); i >= 0 {
		found = "\"" + tokens[i].Value + "\""
	}
	unexpected, ok := errors.AsType[*participle.UnexpectedTokenError](failure)
	if !ok {
		return Errorf(Pos{p.file, offset}, "unexpected %s", found)
	}
	_, expected, _ := strings.Cut(unexpected.Message(), "(expected ")
	expected, _, _ = strings.Cut(strings.TrimLeft(expected, "("), " ")
	expected = strings.TrimSuffix(expected, ")")
	switch {
	case expected == "":
		return Errorf(Pos{p.file, offset}, "unexpected %s", found)
	case expected == "Operand":
		expected = "an expression"
	case expected[0] != '"':
		expected = strings.ToLower(strings.Trim(expected, "<>"))
		if strings.ContainsAny(expected[:1], "aeiou") {
			expected = "an " + expected
		} else {
			expected = "a " + expected
		}
	}
	return Errorf(Pos{p.file, offset}, "expected %s, found %s", expected, found)
}
