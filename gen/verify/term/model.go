package term

import (
	"slices"

	"github.com/rulegen/rulegen/ir"
)

// Model assigns values to variables. An unassigned variable is 0.
type Model map[*Term]ir.Num

// Eval evaluates t. If t has a parametric sort, the result has the width that m assigns to that sort.
func (m Model) Eval(t *Term) ir.Num {
	if len(t.Args) == 0 && !t.IsParametric() {
		return m.evalNode(t, t.Sort, [3]ir.Num{})
	}
	terms := Subterms(t)
	values := make([]ir.Num, len(terms))
	getValue := func(u *Term) ir.Num {
		index, _ := slices.BinarySearchFunc(terms, u.ID, func(other *Term, id int) int { return other.ID - id })
		return values[index]
	}
	for index, u := range terms {
		var args [3]ir.Num
		for i, arg := range u.Args {
			args[i] = getValue(arg)
		}
		sort := u.Sort
		if sort.IsParametric() {
			sort = intOfWidth(getValue(sort.Width))
		}
		values[index] = m.evalNode(u, sort, args)
	}
	return values[len(terms)-1]
}

// evalNode evaluates t at the fixed sort s, given the values of its operands in args.
func (m Model) evalNode(t *Term, s Sort, args [3]ir.Num) ir.Num {
	value, isAssigned := m[t]
	switch {
	case isAssigned && t.IsParametric():
		return value.ZExtOrTrunc(s.Bits)
	case isAssigned:
		return value
	case t.Op == Var:
		return s.Num(0)
	case t.Op == Const:
		return t.Num
	}
	return t.Op.Eval(s, args[0], args[1], args[2])
}

// Holds reports whether the Boolean t evaluates to true.
func (m Model) Holds(t *Term) bool { return !m.Eval(t).IsZero() }
