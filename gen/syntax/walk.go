package syntax

// Walk calls visit for e and each of its subexpressions, in preorder. e may be nil.
func (e *Expr) Walk(visit func(*Expr)) {
	if e == nil {
		return
	}
	visit(e)
	e.Head.Walk(visit)
	e.Type.Walk(visit)
	for _, flag := range e.Flags {
		flag.Walk(visit)
	}
	for _, arg := range e.Args {
		arg.Walk(visit)
	}
}
