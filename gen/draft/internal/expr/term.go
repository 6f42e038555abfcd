// Package expr represents the expressions over a rule's constants: the operands of its result and the conditions of its
// guard. It evaluates them at any width on one point, and at up to 8 bits on many points by table lookup.
package expr

import (
	"slices"

	"github.com/rulegen/rulegen/ir"
)

// Sort is the type of a scalar: an integer of some width, or a float.
type Sort struct {
	Bits   int
	Format ir.Format
}

// IsFloat reports whether s is a floating-point sort.
func (s Sort) IsFloat() bool { return s.Format != ir.NotFloat }

// NewNum returns the number of sort s with the given bit pattern.
func (s Sort) NewNum(bits uint64) ir.Num { return ir.Uint(s.Bits, bits).WithFormat(s.Format) }

// Class is a type variable. A []Sort that is indexed by Class assigns a sort to each.
type Class int

// Bool is the class of i1, which never changes its width.
const Bool Class = 0

// Kind is the form of a term.
type Kind uint8

// The kinds of term.
const (
	// Symbol is the symbolic constant Index.
	Symbol Kind = iota
	// Literal is Value, sign-extended, truncated or rounded to the sort of the term.
	Literal
	// Width is the bit width of the class Index.
	Width
	// Application is Operator applied to Args.
	Application
)

// Term is an immutable expression.
type Term struct {
	Kind     Kind
	Class    Class
	Index    int
	Value    ir.Num
	Operator *Operator
	Args     []*Term
	// Cost estimates how hard the term is to read. A symbol costs 1.
	Cost int
	// HasSymbol reports whether a symbol occurs in the term.
	HasSymbol bool
}

// NewSymbol returns a reference to the symbolic constant index.
func NewSymbol(class Class, index int) *Term {
	return &Term{Kind: Symbol, Class: class, Index: index, Cost: 1, HasSymbol: true}
}

// NewLiteral returns the literal value.
func NewLiteral(class Class, value ir.Num) *Term {
	return &Term{Kind: Literal, Class: class, Value: value, Cost: 1}
}

// NewInt returns the integer literal value.
func NewInt(class Class, value int) *Term { return NewLiteral(class, ir.Int(64, value)) }

// NewWidth returns the bit width of the class measured, as a number of the given class.
func NewWidth(class, measured Class) *Term {
	return &Term{Kind: Width, Class: class, Index: int(measured), Cost: 1}
}

// Apply returns operator applied to args. The result is a Bool for a predicate, and otherwise has the class of args[0].
func Apply(operator *Operator, args ...*Term) *Term {
	if operator.IsPredicate {
		return ApplyAs(Bool, operator, args...)
	}
	return ApplyAs(args[0].Class, operator, args...)
}

// ApplyAs returns operator applied to args, with a result of the given class.
func ApplyAs(class Class, operator *Operator, args ...*Term) *Term {
	t := &Term{Kind: Application, Class: class, Operator: operator, Args: args, Cost: operator.Cost}
	for _, arg := range args {
		t.Cost += arg.Cost
		t.HasSymbol = t.HasSymbol || arg.HasSymbol
	}
	return t
}

// Join combines terms, of which there is at least one, from the left with a binary operator.
func Join(operator *Operator, terms []*Term) *Term {
	joined := terms[0]
	for _, t := range terms[1:] {
		joined = Apply(operator, joined, t)
	}
	return joined
}

// WithCost returns a copy of t with another cost, for a term that the rule computes anyway.
func (t *Term) WithCost(cost int) *Term {
	clone := *t
	clone.Cost = cost
	return &clone
}

// Eval returns the value of t, given the sort of each class and the value of each symbol.
func (t *Term) Eval(sorts []Sort, symbols []ir.Num) ir.Num {
	sort := sorts[t.Class]
	switch {
	case t.Kind == Symbol:
		return symbols[t.Index]
	case t.Kind == Width:
		return ir.Int(sort.Bits, sorts[t.Index].Bits)
	case t.Kind == Literal && sort.IsFloat():
		return t.Value.Convert(sort.Format)
	case t.Kind == Literal:
		return t.Value.SExtOrTrunc(sort.Bits)
	}
	var args [3]ir.Num
	for i, arg := range t.Args {
		args[i] = arg.Eval(sorts, symbols)
	}
	if t.Operator.EvalOp != nil {
		return t.Operator.EvalOp(args)
	}
	return t.Operator.Eval(args[0], args[1], sort)
}

// Equal reports whether t and other have the same structure.
func (t *Term) Equal(other *Term) bool {
	if t.Kind != other.Kind || t.Class != other.Class || t.Index != other.Index || t.Operator != other.Operator {
		return false
	}
	if t.Kind == Literal {
		width := max(t.Value.Width(), other.Value.Width())
		return t.Value.SExtOrTrunc(width).Eq(other.Value.SExtOrTrunc(width))
	}
	return slices.EqualFunc(t.Args, other.Args, (*Term).Equal)
}

// Contains reports whether matches is true for t or any of its subterms.
func (t *Term) Contains(matches func(*Term) bool) bool {
	return matches(t) || slices.ContainsFunc(t.Args, func(arg *Term) bool { return arg.Contains(matches) })
}

// ContainsSymbol reports whether the symbolic constant index occurs in t.
func (t *Term) ContainsSymbol(index int) bool {
	return t.Contains(func(sub *Term) bool { return sub.Kind == Symbol && sub.Index == index })
}

// Replace returns t with replacement in place of each subterm for which it is not nil.
func (t *Term) Replace(replacement func(*Term) *Term) *Term {
	if replaced := replacement(t); replaced != nil {
		return replaced
	}
	if len(t.Args) == 0 {
		return t
	}
	args := make([]*Term, len(t.Args))
	for i, arg := range t.Args {
		args[i] = arg.Replace(replacement)
	}
	return ApplyAs(t.Class, t.Operator, args...)
}
