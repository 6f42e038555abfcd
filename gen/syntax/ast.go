// Package syntax parses .rules files.
package syntax

// File is a parsed file.
type File struct {
	Name string
	// Text has no byte-order mark, and has LF line endings.
	Text     string
	Decls    []*Decl
	Comments []Comment
	// Embedded means that the file is part of the running program, and was not read from disk.
	Embedded bool
	// Origin decides which declarations the file sees. The loader sets it.
	Origin Origin

	lineOffsets []int // the offset of each line's start
}

// Origin is the group of files to which a file belongs.
type Origin uint8

// The origins.
const (
	// UserOrigin is that of every file outside the shipped rules.
	UserOrigin Origin = iota
	// StandardOrigin is that of the standard definitions, which every file sees.
	StandardOrigin
	// LibraryOrigin is that of the shipped rewrites, whose helpers are private.
	LibraryOrigin
)

// Comment is a // comment, without its line terminator.
type Comment struct {
	Offset int
	Text   string
}

// Decl is a declaration. Keyword determines which of the other fields are set.
type Decl struct {
	// Keyword is include, dialect, class, def, builtin, query, fn, pred, pattern, fold, rule, foreach or example.
	Keyword string
	// Pos is the start, and End the offset past the last character.
	Pos Pos
	End int
	// Name is a Name, or the String of an include, or the Name or Tuple that a foreach binds.
	Name *Expr
	// Suffix is the string that foreach appends to the name of a rule.
	Suffix string

	// Params is nil if there are no parentheses. Each is a Name, or Typed.
	Params []*Expr
	// Returns is the result of a signature, and Where its constraints, which are Typed or conditions.
	Returns *Expr
	Where   []*Expr
	Parents []*Expr
	// Lets are the fields of a body, or the definitions after the `where` of a rule, fn or pred.
	Lets []*Let

	// Modifier is grows or shrinks for a rule, and fires or declines for an example.
	Modifier string
	// Trusted is the reason that a rule gives for not being checked, or nil.
	Trusted *Expr
	// Body is the pattern of a rule, the value of an fn, pred or pattern, the target of an alias, the List of a
	// foreach, or the input of an example.
	Body  *Expr
	Guard *Expr
	// Result is the result of a rule, or the expected output of an example.
	Result *Expr
	// Decls is the body of a foreach.
	Decls []*Decl
}

// Let binds a name to an expression.
type Let struct {
	Name, Value *Expr
}

// Kind is the form of an expression.
type Kind uint8

// The forms.
const (
	Name   Kind = iota // Text
	Int                // Text
	Float              // Text
	String             // Text, without its quotes
	Unary              // Text Args[0]
	Binary             // Args[0] Text Args[1]
	Cond               // Args[0] ? Args[1] : Args[2]
	Call               // Head<Type>[Flags](Args)
	Index              // Head[Args[0]], or Head[] without Args
	Field              // Head.Text
	List               // [Args]
	Tuple              // (Args), of more than one
	Record             // {Args}, each Typed
	Typed              // Args[0]: Args[1]
	For                // Args[0] for Args[1] in Args[2]
	If                 // Args[0] if Args[1]
)

// Expr is an expression or a pattern.
type Expr struct {
	Kind Kind
	// Pos is the start, and End the offset past the last character.
	Pos   Pos
	End   int
	Text  string
	Head  *Expr
	Type  *Expr
	Flags []*Expr
	Args  []*Expr
}

// Is reports whether e has this kind and text.
func (e *Expr) Is(kind Kind, text string) bool { return e.Kind == kind && e.Text == text }

// Source returns the source text of e.
func (e *Expr) Source() string { return e.Pos.File.Text[e.Pos.Offset:e.End] }

// Source returns the source text of d.
func (d *Decl) Source() string { return d.Pos.File.Text[d.Pos.Offset:d.End] }

// DottedName returns the text of a name such as a or a.b.c, or "" for any other expression.
func (e *Expr) DottedName() string {
	switch {
	case e.Kind == Name:
		return e.Text
	case e.Kind == Field && e.Head.DottedName() != "":
		return e.Head.DottedName() + "." + e.Text
	}
	return ""
}

// Split returns the operands of e as a chain of the binary operator. It returns nil if e is nil.
func (e *Expr) Split(operator string) []*Expr {
	switch {
	case e == nil:
		return nil
	case e.Is(Binary, operator):
		return append(e.Args[0].Split(operator), e.Args[1].Split(operator)...)
	}
	return []*Expr{e}
}

// Rename returns a copy of e with each Name replaced by the result of replace. Record keys are not replaced.
func (e *Expr) Rename(replace func(name *Expr) *Expr) *Expr {
	if e == nil {
		return nil
	}
	if e.Kind == Name {
		return replace(e)
	}
	out := *e
	out.Head, out.Type = e.Head.Rename(replace), e.Type.Rename(replace)
	out.Flags, out.Args = renameAll(e.Flags, replace), renameAll(e.Args, replace)
	if e.Kind == Record {
		for i, field := range out.Args {
			if field.Kind == Typed {
				field.Args[0] = e.Args[i].Args[0]
			}
		}
	}
	return &out
}

func renameAll(list []*Expr, replace func(*Expr) *Expr) []*Expr {
	if list == nil {
		return nil
	}
	out := make([]*Expr, len(list))
	for i, e := range list {
		out[i] = e.Rename(replace)
	}
	return out
}

// Rename returns a copy of d with [Expr.Rename] applied to each of its expressions.
func (d *Decl) Rename(replace func(name *Expr) *Expr) *Decl {
	out := *d
	for _, e := range []**Expr{&out.Name, &out.Returns, &out.Trusted, &out.Body, &out.Guard, &out.Result} {
		*e = (*e).Rename(replace)
	}
	out.Params = renameAll(d.Params, replace)
	out.Where = renameAll(d.Where, replace)
	out.Parents = renameAll(d.Parents, replace)
	out.Lets, out.Decls = nil, nil
	for _, let := range d.Lets {
		out.Lets = append(out.Lets, &Let{let.Name, let.Value.Rename(replace)})
	}
	for _, inner := range d.Decls {
		out.Decls = append(out.Decls, inner.Rename(replace))
	}
	return &out
}
