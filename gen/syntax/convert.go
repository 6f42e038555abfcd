package syntax

import "github.com/alecthomas/participle/v2/lexer"

// This file converts participle's parse tree to the syntax tree of ast.go.

// Precedence returns the precedence of a binary operator. A higher one binds more tightly.
func Precedence(operator string) int {
	switch operator {
	case "||":
		return 1
	case "&&":
		return 2
	case "is":
		return 3
	case "@":
		return 4
	case "+", "-", "|", "^":
		return 6
	case "*", "/", "/u", "/s", "%", "%u", "%s", "<<", ">>", ">>u", ">>s", "&":
		return 7
	}
	return 5
}

func (p *parser) convertDecl(d *declaration) *Decl {
	switch {
	case d.Rule != nil:
		r := d.Rule
		return &Decl{
			Keyword:  r.Keyword,
			Name:     p.convertAtom(r.Name),
			Modifier: r.Modifier,
			Trusted:  p.convertAtom(r.Trusted),
			Body:     p.convertExpr(r.Pattern),
			Guard:    p.convertExpr(r.Guard),
			Result:   p.convertExpr(r.Result),
			Lets:     p.convertLets(r.Lets),
		}
	case d.Macro != nil:
		m := d.Macro
		return &Decl{
			Keyword: m.Keyword,
			Name:    p.convertAtom(m.Name),
			Params:  p.convertParams(m.Params),
			Body:    p.convertExpr(m.Body),
			Guard:   p.convertExpr(m.Guard),
			Lets:    p.convertLets(m.Lets),
		}
	case d.Record != nil:
		return p.convertRecord(d.Record)
	case d.Foreach != nil:
		return &Decl{Keyword: "foreach", Name: p.convertExpr(d.Foreach.Names), Body: p.convertExpr(d.Foreach.Items)}
	case d.Example != nil:
		e := d.Example
		return &Decl{
			Keyword:  "example",
			Modifier: e.Modifier,
			Name:     p.convertExpr(e.Name),
			Body:     p.convertAtom(e.Input),
			Result:   p.convertAtom(e.Output),
		}
	}
	return &Decl{Keyword: "include", Name: p.convertAtom(d.Include)}
}

func (p *parser) convertRecord(r *record) *Decl {
	d := &Decl{
		Keyword: r.Keyword,
		Name:    p.convertAtom(r.Name),
		Body:    p.convertExpr(r.Alias),
		Params:  p.convertParams(r.Params),
		Returns: p.convertExpr(r.Returns),
		Lets:    p.convertLets(r.Lets),
	}
	for _, c := range r.Where {
		e := p.convertExpr(c.Expr)
		if name := p.convertAtom(c.Name); name != nil {
			e = joinExprs(Typed, "", name, e)
		}
		d.Where = append(d.Where, e)
	}
	for _, parent := range r.Parents {
		d.Parents = append(d.Parents, p.convertExpr(parent))
	}
	return d
}

func (p *parser) convertParams(params *parameters) []*Expr {
	if params == nil {
		return nil
	}
	return p.convertArgs(params.List)
}

func (p *parser) convertLets(list []*definition) (lets []*Let) {
	for _, d := range list {
		lets = append(lets, &Let{p.convertAtom(d.Name), p.convertExpr(d.Value)})
	}
	return lets
}

// convertAtom returns the name, number or string t, or nil if t was not captured.
func (p *parser) convertAtom(t lexer.Token) *Expr {
	if t.Value == "" {
		return nil
	}
	e := &Expr{Pos: p.getPos(t), End: getEndOffset(t), Text: t.Value}
	switch t.Type {
	case intToken:
		e.Kind = Int
	case floatToken:
		e.Kind = Float
	case stringToken:
		e.Kind, e.Text = String, t.Value[1:len(t.Value)-1]
	}
	return e
}

func (p *parser) getPos(t lexer.Token) Pos { return Pos{p.file, t.Pos.Offset} }
func getEndOffset(t lexer.Token) int       { return t.Pos.Offset + len(t.Value) }

func joinExprs(kind Kind, text string, args ...*Expr) *Expr {
	return &Expr{Kind: kind, Text: text, Args: args, Pos: args[0].Pos, End: args[len(args)-1].End}
}

func (p *parser) convertExpr(e *expression) *Expr {
	if e == nil {
		return nil
	}
	rest := e.Rest
	out := p.climbPrecedence(p.convertOperand(e.First), &rest, 0)
	if e.Then != nil {
		return joinExprs(Cond, "", out, p.convertExpr(e.Then), p.convertExpr(e.Else))
	}
	return out
}

// climbPrecedence consumes the leading operators of rest whose precedence exceeds floor, with left as first operand.
func (p *parser) climbPrecedence(left *Expr, rest *[]*operator, floor int) *Expr {
	for len(*rest) > 0 && Precedence((*rest)[0].Symbol.Value) > floor {
		op := (*rest)[0]
		*rest = (*rest)[1:]
		left = joinExprs(Binary, op.Symbol.Value, left,
			p.climbPrecedence(p.convertOperand(op.Operand), rest, Precedence(op.Symbol.Value)))
	}
	return left
}

func (p *parser) convertOperand(o *operand) *Expr {
	e := p.convertAtom(o.Atom)
	switch {
	case o.Prefixed != nil:
		e = joinExprs(Unary, o.Prefix.Value, p.convertOperand(o.Prefixed))
		e.Pos = p.getPos(o.Prefix)
	case e == nil:
		kind := map[string]Kind{"(": Tuple, "[": List, "{": Record}[o.Open.Value]
		e = &Expr{Kind: kind, Args: p.convertArgs(o.Inside)}
		if kind == Tuple && len(e.Args) == 1 {
			e = e.Args[0]
		}
		e.Pos, e.End = p.getPos(o.Open), getEndOffset(o.Close)
	}
	return p.applySuffixes(e, o.Suffixes)
}

func (p *parser) applySuffixes(e *Expr, list []*suffix) *Expr {
	next := &Expr{}
	for i, s := range list {
		args := p.convertArgs(s.Inside)
		switch {
		case s.Field.Value != "":
			next.Kind = Field
			next.Text = s.Field.Value
			next.End = getEndOffset(s.Field)
		case s.Open.Type == openTypeToken:
			if len(args) != 1 {
				p.errors = append(p.errors, Errorf(p.getPos(s.Open), "expected one type between < and >"))
				return e
			}
			next.Type = args[0]
			continue
		case s.Open.Value == "[" && i+1 < len(list) && list[i+1].Open.Value == "(":
			next.Flags = args
			continue
		case s.Open.Value == "[":
			next.Kind = Index
			next.Args = args
			next.End = getEndOffset(s.Close)
		default:
			next.Kind = Call
			next.Args = args
			next.End = getEndOffset(s.Close)
		}
		next.Head, next.Pos = e, e.Pos
		e, next = next, &Expr{}
	}
	return e
}

func (p *parser) convertArgs(list *arguments) []*Expr {
	out := []*Expr{}
	if list == nil {
		return out
	}
	for _, a := range list.List {
		e := p.convertExpr(a.Expr)
		switch {
		case a.Type != nil:
			e = joinExprs(Typed, "", e, p.convertExpr(a.Type))
		case a.If != nil:
			e = joinExprs(If, "", e, p.convertExpr(a.If))
		case a.Count != nil:
			e = joinExprs(For, "", e, p.convertAtom(a.Index), p.convertExpr(a.Count))
		}
		out = append(out, e)
	}
	return out
}
