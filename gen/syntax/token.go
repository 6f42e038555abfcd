package syntax

// Token is a lexical token, for the formatter.
type Token struct {
	Offset int
	Text   string
	// Operand marks a name, number or string, Operator a binary operator, and Angle the < and > around a type.
	Operand, Operator, Angle bool
}

// Tokens returns the tokens of f, without its comments.
func (f *File) Tokens() []Token {
	scanned, _ := scanFile(&File{Text: f.Text}) // Parse has reported the errors
	tokens := make([]Token, len(scanned))
	for i, t := range scanned {
		tokens[i] = Token{Offset: t.Pos.Offset, Text: t.Value, Operator: t.Type == operatorToken,
			Operand: t.Type == identToken || t.Type == intToken || t.Type == floatToken || t.Type == stringToken,
			Angle:   t.Type == openTypeToken || t.Type == closeTypeToken}
	}
	return tokens
}
