// Package format formats rule files. Like gofmt, it preserves comments and line breaks, and normalizes spaces and
// indentation. It also wraps lines that are too long.
package format

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/rulegen/rulegen/gen/syntax"
)

const (
	maxWidth    = 120
	indentWidth = 2
)

// token is a lexical token or a comment, with its layout attributes.
type token struct {
	syntax.Token
	// newlineCount is the number of line breaks before the token. hasLeadingSpace applies if there are none.
	newlineCount    int
	hasLeadingSpace bool
	// startsStatement marks the first token of a declaration or a field, and a comment between those.
	startsStatement bool
	// opener is the index of the innermost enclosing bracket, or -1. For a closing bracket, it is the matching one.
	opener            int
	isClosing, isBody bool
}

func (t token) isComment() bool { return strings.HasPrefix(t.Text, "//") }

// File returns the formatted text of f, which must have no syntax errors.
func File(f *syntax.File) string {
	tokens := annotateTokens(f)
	var lines []line
	indents := make([]int, len(tokens)) // of the line that each token is on
	for start := 0; start < len(tokens); {
		end := start + 1
		for end < len(tokens) && tokens[end].newlineCount == 0 {
			end++
		}
		depth := computeIndent(tokens, indents, start)
		end = start + findLineBreak(tokens[start:end], tokens, depth)
		if start > 0 && tokens[start].newlineCount > 1 {
			lines = append(lines, line{})
		}
		l, code := line{}, tokens[start:end]
		if last := code[len(code)-1]; last.isComment() && len(code) > 1 {
			l.comment, code = strings.TrimRight(last.Text, " \t"), code[:len(code)-1]
		}
		l.code = strings.Repeat(" ", depth) + joinTokens(code)
		lines = append(lines, l)
		for ; start < end; start++ {
			indents[start] = depth
		}
	}
	return alignComments(lines)
}

// line is one output line: its code, and its trailing comment.
type line struct{ code, comment string }

func (l line) getWidth() int {
	return utf8.RuneCountInString(l.code[strings.LastIndex(l.code, "\n")+1:])
}

// alignComments joins lines, with the trailing comments of adjacent lines aligned in one column.
func alignComments(lines []line) string {
	var out strings.Builder
	column := 0
	for i, l := range lines {
		out.WriteString(l.code)
		if l.comment == "" {
			column = 0
		} else {
			for k := i; k < len(lines) && lines[k].comment != "" && (i == 0 || lines[i-1].comment == ""); k++ {
				column = max(column, lines[k].getWidth())
			}
			out.WriteString(strings.Repeat(" ", column-l.getWidth()+2) + l.comment)
		}
		out.WriteString("\n")
	}
	return out.String()
}

func computeIndent(tokens []token, indents []int, i int) int {
	t, depth := tokens[i], 0
	if t.opener >= 0 {
		anchor := t.opener
		for tokens[t.opener].isBody && !tokens[anchor].startsStatement {
			anchor-- // a body is indented from the start of its declaration
		}
		depth = indents[anchor]
		if t.isClosing {
			return depth
		}
		depth += indentWidth
	}
	if !t.startsStatement && (t.opener < 0 || tokens[t.opener].isBody) {
		depth += indentWidth
	}
	return depth
}

func joinTokens(tokens []token) string {
	var out strings.Builder
	for i, t := range tokens {
		if i > 0 && t.hasLeadingSpace {
			out.WriteString(" ")
		}
		out.WriteString(strings.TrimRight(t.Text, " \t"))
	}
	return out.String()
}

// findLineBreak returns the number of tokens of line that stay on it. A long line is broken before the last separator
// of the lowest precedence that leaves a prefix within maxWidth.
func findLineBreak(line, tokens []token, depth int) int {
	fits := func(n int) bool {
		code := slices.DeleteFunc(slices.Clone(line[:n]), token.isComment)
		first, _, _ := strings.Cut(joinTokens(code), "\n")
		return depth+utf8.RuneCountInString(first) <= maxWidth
	}
	if fits(len(line)) {
		return len(line)
	}
	for _, separators := range [][]string{{"where"}, {"=>"}, {"if"}, {"||", "?"}, {"&&", "|"}} {
		for i := len(line) - 1; i > 0; i-- {
			t := line[i]
			if slices.Contains(separators, t.Text) && (t.opener < 0 || tokens[t.opener].isBody) && fits(i) {
				return i
			}
		}
	}
	return len(line)
}

// annotateTokens merges the tokens and comments of f, and computes their layout attributes.
func annotateTokens(f *syntax.File) (tokens []token) {
	lexed := f.Tokens()
	for _, c := range f.Comments {
		lexed = append(lexed, syntax.Token{Offset: c.Offset, Text: c.Text})
	}
	slices.SortFunc(lexed, func(a, b syntax.Token) int { return a.Offset - b.Offset })
	a := annotator{levels: []bracketLevel{{opener: -1}}, atStart: true}
	for i, lexeme := range lexed {
		t := token{Token: lexeme, opener: a.levels[len(a.levels)-1].opener, startsStatement: a.atStart}
		if i > 0 {
			t.newlineCount = strings.Count(f.Text[lexed[i-1].Offset+len(lexed[i-1].Text):lexeme.Offset], "\n")
		}
		if !t.isComment() {
			a.annotateToken(&t, tokens)
		}
		tokens = append(tokens, t)
	}
	return tokens
}

type bracketLevel struct {
	opener int
	// keyword starts the current declaration. openConditionals counts the ? tokens that have no colon yet.
	keyword          string
	openConditionals int
}

type annotator struct {
	levels  []bracketLevel
	atStart bool
	// last and beforeLast are the two preceding tokens. omitsNextSpace means that no space follows last.
	last, beforeLast token
	omitsNextSpace   bool
}

func (a *annotator) annotateToken(t *token, tokens []token) {
	top := &a.levels[len(a.levels)-1]
	if t.startsStatement && t.Text != "}" {
		top.keyword = t.Text
		if t.Text != "let" && len(tokens) > 0 {
			t.newlineCount = max(t.newlineCount, 1)
		}
	}
	t.startsStatement = t.startsStatement ||
		a.beforeLast.startsStatement && a.beforeLast.Text == "trusted" && t.newlineCount > 0
	afterOperand := a.last.Operand && (!a.last.startsStatement || a.last.Text != "foreach") || a.last.isClosing
	opens := strings.Contains("([{", t.Text) || t.Angle && t.Text == "<"
	t.isClosing = strings.Contains(")]}", t.Text) || t.Angle && t.Text == ">"
	t.hasLeadingSpace, a.omitsNextSpace = !a.omitsNextSpace, opens || strings.Contains(".#!~", t.Text) ||
		t.Text == "-" && !afterOperand
	switch {
	case t.Text == "{":
		t.isBody = slices.Contains([]string{"def", "class", "query", "builtin", "dialect", "foreach"}, top.keyword)
		a.omitsNextSpace = !t.isBody
	case t.isClosing:
		t.isBody = tokens[t.opener].isBody
		t.hasLeadingSpace, a.levels = t.isBody, a.levels[:len(a.levels)-1]
	case opens:
		t.hasLeadingSpace = t.hasLeadingSpace && !afterOperand
	case t.Text == "?":
		top.openConditionals++
	case t.Text == ":":
		t.hasLeadingSpace = top.openConditionals > 0 ||
			(top.keyword == "def" || top.keyword == "class") && !a.isConstraintColon()
		top.openConditionals = max(top.openConditionals-1, 0)
	case strings.Contains(",;.", t.Text):
		t.hasLeadingSpace = false
	}
	if opens {
		a.levels = append(a.levels, bracketLevel{opener: len(tokens)})
	}
	a.atStart = t.Text == ";" || t.isBody
	a.beforeLast = a.last
	a.last = *t
}

// isConstraintColon distinguishes the colon of `where T: int` from the one before the classes of a definition.
func (a *annotator) isConstraintColon() bool {
	return a.last.Operand && (a.beforeLast.Text == "where" || a.beforeLast.Text == ",")
}
