package types

import (
	"slices"

	"github.com/rulegen/rulegen/gen/builtin"
	"github.com/rulegen/rulegen/gen/syntax"
)

// loop is an all, some or each. If it has no `for`, a list of values inside it denotes its current element.
type loop struct {
	index *term
	// lists holds the lists that the body refers to. The first gives the iteration count.
	lists []*term
	// invariants holds the single values that the body refers to.
	invariants []*term
}

// dropLoopInvariantUse undoes the recording of t in loop.invariants. It is for reads of flags, which are static.
func (c *context) dropLoopInvariantUse(t *term) {
	if len(c.loops) == 0 {
		return
	}
	if l := c.loops[len(c.loops)-1]; len(l.invariants) > 0 && l.invariants[len(l.invariants)-1] == t {
		l.invariants = l.invariants[:len(l.invariants)-1]
	}
}

// getLoopElement returns the current element of t if t is a list that the innermost loop iterates over, or else t.
func (c *context) getLoopElement(pos syntax.Pos, t *term) *term {
	if len(c.loops) == 0 || c.loops[len(c.loops)-1].index == nil {
		return t
	}
	l := c.loops[len(c.loops)-1]
	if t.Kind == builtin.Value && t.deferred == nil && t.Form == Ref && !t.Var.Constant {
		l.invariants = append(l.invariants, t)
	}
	if t.Kind != builtin.Values {
		return t
	}
	if len(l.lists) > 0 && !slices.Contains(l.lists, t) {
		first := l.lists[0]
		if t.owner != first.owner && c.isPhi(t.owner) && c.isPhi(first.owner) {
			c.requireQuery(pos, builtin.SameIncoming, first.owner, t.owner)
		} else if t.owner != first.owner || t.owner == nil {
			c.requireTest(pos, newCall(builtin.NatEq, newCall(builtin.ValuesLen, first), newCall(builtin.ValuesLen, t)))
		}
	}
	l.lists = append(l.lists, t)
	elem := newCall(builtin.ValuesAt, t, l.index).withType(t.ty)
	if t.ty.elem == nil { // the operands of a call or a getelementptr differ in type
		elem.ty = newUnknownType()
		c.addWitness(elem.ty, newCall(builtin.TypeOf, elem))
	}
	return elem
}

// evalLoop evaluates `body for i in n`, or a body that refers to lists. It returns the index, the count and the body.
func (c *context) evalLoop(
	e *syntax.Expr, s *scope, body func(e *syntax.Expr, s *scope, l *loop) *term,
) (*Var, *term, *term) {
	if c.inDefinition && c.contractOf == nil {
		c.failAt(e.Pos, "a loop is not allowed in a definition")
	}
	index, l := &Var{Name: "i", Kind: builtin.Nat}, &loop{}
	var count *term
	if e.Kind == syntax.For {
		index.Name = stripHygieneSuffix(e.Args[1].Text)
		count = c.evalAs(builtin.Nat, e.Args[2], s)
		s = newScope(s, nil)
		s.names[e.Args[1].Text], e = newRef(index, typeRef{}), e.Args[0]
	} else {
		l.index = newRef(index, typeRef{})
	}
	c.loops = append(c.loops, l)
	t := body(e, s, l)
	c.loops = c.loops[:len(c.loops)-1]
	if count == nil {
		if len(l.lists) == 0 {
			c.failAt(e.Pos, "the body refers to no list of values; to loop over a range, write `… for i in n`")
		}
		count = newCall(builtin.ValuesLen, l.lists[0])
		// An incoming value may come from the previous iteration, in which a value defined in the loop was different.
		for _, v := range l.invariants {
			if phi := l.lists[0].owner; c.isPhi(phi) && v != phi {
				c.requireQuery(e.Pos, builtin.DefinedAbove, v, phi)
			}
		}
	}
	return index, count, t
}

// evalQuantifier evaluates all(e) or, if some is set, some(e).
func (c *context) evalQuantifier(e *syntax.Expr, s *scope, some bool) *term {
	index, count, cond := c.evalLoop(e, s,
		func(e *syntax.Expr, s *scope, _ *loop) *term { return c.evalAs(builtin.Bool, e, s) })
	if some {
		// An element counts only if the condition holds in all of its lanes.
		cond = newNot(newTerm(AllLanes, builtin.Bool, cond))
	}
	t := newTerm(All, builtin.Bool, count, cond)
	t.Var = index
	if some {
		return newNot(t)
	}
	return t
}

// evalEach evaluates each(e). Over the incoming values of a phi, it inserts new ops at the end of each predecessor.
func (c *context) evalEach(e *syntax.Expr, s *scope) *term {
	var owner *term
	index, count, elem := c.evalLoop(e, s, func(e *syntax.Expr, s *scope, l *loop) *term {
		insertionPoint := c.insertionPoint
		defer func() { c.insertionPoint = insertionPoint }()
		c.insertionPoint = newDeferred(builtin.Value, typeRef{}, func() *term {
			if c.isPhi(owner) {
				return newCall(builtin.PredecessorEnd, owner, l.index)
			}
			return insertionPoint
		})
		t := c.evalAs(builtin.Value, e, s)
		if len(l.lists) > 0 {
			owner = l.lists[0].owner
		}
		return t
	})
	t := c.newCollect(e.Pos, index, count, elem)
	t.owner = owner
	return t
}

func (c *context) newCollect(pos syntax.Pos, index *Var, count, elem *term) *term {
	t := newTerm(Collect, builtin.List, count, elem)
	if elem.Kind != builtin.Nat {
		elem = c.coerceTo(pos, elem, builtin.Value)
		t = newTerm(Collect, builtin.Values, count, elem).withType(elem.ty)
		t.mayFail = elem.mayFail
	}
	t.Var = index
	return t
}

// evalList evaluates [a, b] or [a for i in n].
func (c *context) evalList(e *syntax.Expr, s *scope) *term {
	if len(e.Args) == 1 && e.Args[0].Kind == syntax.For {
		index, count, elem := c.evalLoop(e.Args[0], s,
			func(e *syntax.Expr, s *scope, _ *loop) *term { return c.evalExpr(e, s) })
		return c.newCollect(e.Pos, index, count, elem)
	}
	if c.inDefinition && c.contractOf == nil {
		c.failAt(e.Pos, "a list is not allowed here in a definition")
	}
	elems := make([]*term, len(e.Args))
	for i, arg := range e.Args {
		elems[i] = c.evalExpr(arg, s)
	}
	if slices.ContainsFunc(elems, func(t *term) bool { return t.Kind != builtin.Nat }) {
		return c.newValueList(e.Pos, elems)
	}
	return newTerm(ListOf, builtin.List, elems...)
}

// newValueList returns the list of elems, whose types may differ until unifyElementTypes is called.
func (c *context) newValueList(pos syntax.Pos, elems []*term) *term {
	t := newTerm(ListOf, builtin.Values)
	for _, elem := range elems {
		v := c.coerceTo(pos, elem, builtin.Value)
		t.args, t.mayFail = append(t.args, v), t.mayFail || v.mayFail
	}
	return t
}

// unifyElementTypes unifies the type of each element of list with ty.
func (c *context) unifyElementTypes(pos syntax.Pos, list *term, ty typeRef) {
	switch {
	case list.ty.elem != nil:
		c.unifyTypes(pos, ty, list.ty)
	case list.Form == ListOf:
		for _, elem := range list.args {
			c.unifyTypes(pos, ty, elem.ty)
		}
	default:
		c.failAt(pos, "the elements of this list may differ in type")
	}
}

func (c *context) requireQuery(pos syntax.Pos, id builtin.ID, args ...*term) {
	test := newCall(id, args...)
	test.Query = c.standard.functions[id.String()].query
	c.requireTest(pos, test)
}
