package types

import (
	"slices"

	"github.com/rulegen/rulegen/gen/builtin"
	"github.com/rulegen/rulegen/gen/syntax"
	"github.com/rulegen/rulegen/ir"
)

type typedPattern struct {
	pattern *Pattern
	ty      typeRef
}

// condition is one conjunct of a guard, with its named patterns and alternatives expanded.
type condition struct {
	source *syntax.Expr
	// original is the conjunct as it appears in the rule.
	original *syntax.Expr
}

func (k *checker) checkRule(d *syntax.Decl, dialect *Dialect) {
	r := &Rule{
		Name:    d.Name.Text + d.Suffix,
		Decl:    d,
		Dialect: dialect,
		Fold:    d.Keyword == "fold",
		Grows:   d.Modifier == "grows",
		Shrinks: d.Modifier == "shrinks",
	}
	if d.Trusted != nil {
		r.Trusted = d.Trusted.Text
		if r.Trusted == "" {
			k.errorf(d.Trusted.Pos, "trusted needs the reason why the rule cannot be checked")
		}
	}
	ok := k.recoverError(func() {
		c := k.newContext(dialect, d.Name.Pos)
		for _, alt := range c.expandAlternatives(d.Body) {
			// The guards of named patterns come first: most only test use counts, which is cheap.
			for _, conditions := range c.expandConditions(slices.Concat(alt.guards, d.Guard.Split("&&"))) {
				r.Cases = append(r.Cases, k.checkCase(r, alt.pattern, conditions))
				if len(r.Cases) > maxCases {
					c.failAt(d.Pos, "this has more than %d combinations of alternatives", maxCases)
				}
			}
		}
	})
	if ok {
		k.program.Rules = append(k.program.Rules, r)
	}
}

// expandConditions returns a list of conditions for each combination of the alternatives in the `is` tests of guards.
func (c *context) expandConditions(guards []*syntax.Expr) (lists [][]condition) {
	if len(guards) == 0 {
		return [][]condition{nil}
	}
	g := guards[0]
	choices := []alternative{{pattern: g}}
	if g.Is(syntax.Binary, "is") {
		choices = c.expandAlternatives(g.Args[1])
		for i, choice := range choices {
			test := *g
			test.Args = []*syntax.Expr{g.Args[0], choice.pattern}
			choices[i].pattern = &test
		}
	}
	for _, choice := range choices {
		for _, rest := range c.expandConditions(slices.Concat(choice.guards, guards[1:])) {
			lists = append(lists, append([]condition{{choice.pattern, g}}, rest...))
			if len(lists) > maxCases {
				c.failAt(g.Pos, "this has more than %d combinations of alternatives", maxCases)
			}
		}
	}
	return lists
}

func (k *checker) checkCase(r *Rule, pattern *syntax.Expr, conditions []condition) *Case {
	c, s := k.newContext(r.Dialect, r.Decl.Name.Pos), newScope(nil, r.Decl.Lets)
	c.isTrusted = r.Trusted != ""
	out := &Case{Rule: r, Pattern: c.checkPattern(pattern, s, newUnknownType())}
	if out.Pattern.Kind != Op {
		c.failAt(pattern.Pos, "a pattern starts with an op")
	}
	out.Root = c.ops[out.Pattern.Var]
	c.endStatement(s)
	for _, cond := range conditions {
		c.checkGuard(r, cond, s)
	}
	out.Result = c.checkResult(r.Decl.Result, s, out.Pattern.Def)
	out.Guards = c.guards
	c.numberTypeVars(out)
	c.analyzeCost(out)
	return out
}

// endStatement adds the tests that the last pattern, condition or result needs. Each becomes a separate guard, so that
// none computes at a width that only a later one validates.
func (c *context) endStatement(s *scope) {
	c.applyDefaults()
	c.flushRequiredTests()
	for _, literal := range c.patternLiterals {
		c.resolveTerm(literal)
	}
	c.requiredTests = c.conditions
	c.patternLiterals = nil
	c.conditions = nil
	c.flushRequiredTests()
	clear(s.letValues)
}

func (c *context) checkGuard(r *Rule, cond condition, s *scope) {
	same := func(e *syntax.Expr) bool { return e.Pos == cond.original.Pos && e.End == cond.original.End }
	if !slices.ContainsFunc(r.Conditions, same) {
		r.Conditions = append(r.Conditions, cond.original)
	}
	g, e := &Guard{Pos: cond.original.Pos, Condition: slices.IndexFunc(r.Conditions, same) + 1}, cond.source
	kind := builtin.Bool
	if e.Is(syntax.Binary, "is") {
		kind, e = builtin.Value, e.Args[0]
	}
	t := c.evalAs(kind, e, s)
	c.endStatement(s)
	g.Expr = c.quantifyOverLanes(c.resolveTerm(t))
	c.guards = append(c.guards, g)
	if kind == builtin.Value {
		g.Pattern = c.checkPattern(cond.source.Args[1], s, t.ty)
		c.endStatement(s)
	}
}

func (c *context) checkResult(e *syntax.Expr, s *scope, root *Def) *Expr {
	if e.Is(syntax.Name, "erase") {
		if len(root.Results) > 0 && root.Kind != ir.Call || root.Effects&ir.IsTerminator != 0 {
			c.failAt(e.Pos, "erase is for an op that has no result and is no terminator")
		}
		return nil
	}
	c.insertionPoint = c.root
	t := c.evalAs(builtin.Value, e, s)
	c.unifyTypes(e.Pos, c.root.ty, t.ty)
	c.endStatement(s)
	return c.resolveTerm(t)
}

// numberTypeVars numbers the type variables of the patterns.
func (c *context) numberTypeVars(out *Case) {
	var shapes, elems []*typeVar
	number := func(list *[]*typeVar, v *typeVar) int {
		if !slices.Contains(*list, v.findRoot()) {
			*list = append(*list, v.findRoot())
		}
		return slices.Index(*list, v.findRoot())
	}
	for _, p := range c.patternTypes {
		p.pattern.Type = TypeVars{number(&shapes, p.ty.shape), number(&elems, p.ty.elem)}
	}
	for _, v := range shapes {
		out.Shapes = append(out.Shapes, v.Class)
	}
	for _, v := range elems {
		out.Elems = append(out.Elems, v.Elem)
	}
}
