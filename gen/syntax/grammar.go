package syntax

import (
	"sync"

	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"
)

var loadGrammar = sync.OnceValue(func() *participle.Parser[declaration] {
	// Without lookahead, the first token selects a production, so an error is reported at the offending token.
	return participle.MustBuild[declaration](participle.Lexer(tokenNames{}), participle.UseLookahead(0))
})

type declaration struct {
	Rule    *rewrite    `parser:"  (?= 'rule' | 'fold' | 'grows' | 'shrinks' | 'trusted') @@"`
	Macro   *macro      `parser:"| @@"`
	Record  *record     `parser:"| @@"`
	Foreach *foreach    `parser:"| 'foreach' @@"`
	Example *example    `parser:"| 'example' @@"`
	Include lexer.Token `parser:"| 'include' @String ';'"`
}

type rewrite struct {
	Trusted  lexer.Token   `parser:"('trusted' @String)?"`
	Modifier string        `parser:"@('grows' | 'shrinks')?"`
	Keyword  string        `parser:"@('rule' | 'fold')"`
	Name     lexer.Token   `parser:"@Name ':'"`
	Pattern  *expression   `parser:"@@"`
	Guard    *expression   `parser:"('if' @@)?"`
	Result   *expression   `parser:"'=>' @@"`
	Lets     []*definition `parser:"('where' @@ (',' @@)*)? ';'"`
}

type macro struct {
	Keyword string        `parser:"@('fn' | 'pred' | 'pattern')"`
	Name    lexer.Token   `parser:"@Name"`
	Params  *parameters   `parser:"@@?"`
	Body    *expression   `parser:"'=' @@"`
	Guard   *expression   `parser:"('if' @@)?"`
	Lets    []*definition `parser:"('where' @@ (',' @@)*)? ';'"`
}

type record struct {
	Keyword string        `parser:"@('def' | 'class' | 'builtin' | 'query' | 'dialect')"`
	Name    lexer.Token   `parser:"@Name"`
	Params  *parameters   `parser:"@@?"`
	Returns *expression   `parser:"('->' @@)?"`
	Where   []*constraint `parser:"('where' @@ (',' @@)*)?"`
	Parents []*expression `parser:"(':' @@ (',' @@)*)?"`
	Alias   *expression   `parser:"('=' @@)?"`
	Lets    []*definition `parser:"(';' | '{' ('let' @@ ';')* '}')"`
}

// foreach is only the header: the declarations of its body are parsed one by one.
type foreach struct {
	Names *expression `parser:"@@"`
	Items *expression `parser:"'in' @@ '{'"`
}

type example struct {
	Modifier string      `parser:"@('fires' | 'declines')"`
	Name     *expression `parser:"@@ ':'"`
	Input    lexer.Token `parser:"@String"`
	Output   lexer.Token `parser:"('=>' @String)? ';'"`
}

type parameters struct {
	List *arguments `parser:"'(' @@ ')'"`
}

type constraint struct {
	Name lexer.Token `parser:"((?= Name ':') @Name ':')?"`
	Expr *expression `parser:"@@"`
}

type definition struct {
	Name  lexer.Token `parser:"@Name '='"`
	Value *expression `parser:"@@"`
}

type expression struct {
	First *operand    `parser:"@@"`
	Rest  []*operator `parser:"@@*"`
	Then  *expression `parser:"('?' @@"`
	Else  *expression `parser:" ':' @@)?"`
}

type operator struct {
	Symbol  lexer.Token `parser:"@Operator"`
	Operand *operand    `parser:"@@"`
}

type operand struct {
	Atom     lexer.Token `parser:"( @(Name | Int | Float | String)"`
	Prefix   lexer.Token `parser:"| @('-' | '~' | '!' | '#')"`
	Prefixed *operand    `parser:"  @@"`
	Open     lexer.Token `parser:"| @('(' | '[' | '{')"`
	Inside   *arguments  `parser:"  @@"`
	Close    lexer.Token `parser:"  @(')' | ']' | '}') )"`
	Suffixes []*suffix   `parser:"@@*"`
}

type suffix struct {
	Open   lexer.Token `parser:"  @('(' | '[' | OpenType)"`
	Inside *arguments  `parser:"  @@"`
	Close  lexer.Token `parser:"  @(')' | ']' | CloseType)"`
	Field  lexer.Token `parser:"| '.' @Name"`
}

type arguments struct {
	List []*argument `parser:"(@@ (',' @@?)*)?"`
}

type argument struct {
	Expr  *expression `parser:"@@"`
	Type  *expression `parser:"( ':' @@"`
	If    *expression `parser:"| 'if' @@"`
	Index lexer.Token `parser:"| 'for' @Name"`
	Count *expression `parser:"  'in' @@ )?"`
}
