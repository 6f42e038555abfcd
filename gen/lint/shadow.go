package lint

import (
	"cmp"
	"slices"

	"github.com/rulegen/rulegen/gen/builtin"
	"github.com/rulegen/rulegen/gen/syntax"
	"github.com/rulegen/rulegen/gen/types"
	"github.com/rulegen/rulegen/ir"
)

// findShadowedRules reports each of rules that never fires because rules of higher priority subsume all its cases.
// The test is syntactic, so it has no false positives but misses some shadowed rules.
func findShadowedRules(program *types.Program, rules []*types.Rule) (errs syntax.Errors) {
	index := newCaseIndex(program)
	for _, r := range rules {
		var earlier *types.Rule
		for _, c := range r.Cases {
			earlier = index.findSubsumingRule(c)
			if earlier == nil {
				break
			}
		}
		if earlier != nil {
			const message = "%s can never fire: %s is tried first, and matches all that it does"
			err := syntax.Errorf(r.Decl.Name.Pos, message, r.Name, earlier.Name)
			errs = append(errs, err.Note(earlier.Decl.Name.Pos, "%s is here", earlier.Name))
		}
	}
	return errs
}

// caseIndex holds the cases that can shadow others.
type caseIndex struct {
	// order is lower for a rule that is tried earlier.
	order map[*types.Rule]int
	// casesByPath lists each case under one of its paths.
	casesByPath map[opPath][]*types.Case
}

func newCaseIndex(program *types.Program) caseIndex {
	index := caseIndex{order: map[*types.Rule]int{}, casesByPath: map[opPath][]*types.Case{}}
	for i, r := range program.Rules {
		index.order[r] = i
		if !r.Fold {
			index.order[r] += len(program.Rules)
		}
		for _, c := range r.Cases {
			if alwaysBuildsResult(c) {
				paths := listOpPaths(c.Pattern, opPath{}, 0)
				key := paths[len(paths)-1]
				index.casesByPath[key] = append(index.casesByPath[key], c)
			}
		}
	}
	return index
}

// findSubsumingRule returns the first rule that is tried before c and fires wherever c would, or nil.
func (index caseIndex) findSubsumingRule(c *types.Case) (first *types.Rule) {
	for _, path := range listOpPaths(c.Pattern, opPath{}, 0) {
		for _, candidate := range index.casesByPath[path] {
			r := candidate.Rule
			// The order applies only within a library, and embedded rules are in another one than loaded rules.
			inSameLibrary := r.Decl.Pos.File.Embedded == c.Rule.Decl.Pos.File.Embedded
			if inSameLibrary && index.order[r] < index.order[cmp.Or(first, c.Rule)] && subsumesCase(candidate, c) {
				first = r
			}
		}
	}
	return first
}

// opPath holds the ops on a path from the root of a pattern. A pattern has every path of a pattern that subsumes it,
// so only cases that share a path are compared.
type opPath [4]*types.Def

// listOpPaths returns the paths that extend above, which has depth ops, into p.
func listOpPaths(p *types.Pattern, above opPath, depth int) []opPath {
	if p.Kind != types.Op || depth == len(above) {
		return nil
	}
	above[depth] = p.Def
	all := []opPath{above}
	for _, arg := range p.Args {
		all = append(all, listOpPaths(arg, above, depth+1)...)
	}
	return all
}

// alwaysBuildsResult reports whether c never declines once its guards hold.
func alwaysBuildsResult(c *types.Case) bool {
	always := !c.Rule.Shrinks
	c.Result.Walk(func(e *types.Expr) {
		switch {
		case e.Form == types.Try, e.Query != nil && e.Kind == builtin.Value:
			always = false
		case e.Form == types.Make:
			// The new op may be ill typed, have an invalid insertion point, or be identical to the root.
			isCast := e.Args[1].Form != types.Lit
			always = always && !isCast && e.Args[0].Var == c.Pattern.Var && e.Def.Is(ir.Lanewise) &&
				(e.Def != c.Pattern.Def || c.Created < c.Matched)
		}
	})
	return always
}

// binding maps a variable of the earlier case to a node of the later case. swapped is set for the predicate of a
// commuted comparison. Bindings form a linked list.
type binding struct {
	v        *types.Var
	node     *types.Pattern
	swapped  bool
	previous *binding
}

func (b *binding) lookupVar(v *types.Var) *binding {
	for b != nil && b.v != v {
		b = b.previous
	}
	return b
}

func subsumesCase(earlier, later *types.Case) bool {
	if earlier.Demand != later.Demand ||
		earlier.Root != later.Root && (earlier.Root != earlier.Root.Origin || earlier.Created > 0) {
		return false
	}
	return slices.ContainsFunc(
		(*binding)(nil).matchPattern(earlier.Pattern, later.Pattern, false),
		func(b *binding) bool {
			return !slices.ContainsFunc(earlier.Guards, func(g *types.Guard) bool {
				return g.Pattern != nil ||
					!slices.ContainsFunc(later.Guards,
						func(h *types.Guard) bool { return h.Pattern == nil && b.isSameExpr(g.Expr, h.Expr) })
			})
		},
	)
}

// getCanonicalVar returns the variable that p repeats, or else the variable of p.
func getCanonicalVar(p *types.Pattern) *types.Var {
	if p.Kind == types.Same {
		return p.Earlier
	}
	return p.Var
}

// matchPattern returns the extensions of b under which the pattern general subsumes special.
func (b *binding) matchPattern(general, special *types.Pattern, swapped bool) []*binding {
	isNumber := special.Kind == types.Number || special.Kind == types.Literal ||
		special.Kind == types.Same && special.Earlier.Constant
	subsumes := general.Kind == special.Kind && !general.Strict
	switch general.Kind {
	case types.Any:
		subsumes = true
	case types.Same:
		subsumes = getCanonicalVar(b.lookupVar(general.Earlier).node) == getCanonicalVar(special) &&
			b.lookupVar(general.Earlier).swapped == swapped &&
			!general.Strict
	case types.Number:
		subsumes = isNumber && !general.Strict
	case types.Literal:
		subsumes = subsumes &&
			(!swapped && general.Int == special.Int || swapped && general.Int == int(ir.Pred(special.Int).Swap()))
	case types.Op, types.Elements:
		subsumes = subsumes && general.Def == special.Def && general.Result == special.Result &&
			len(general.Args) == len(special.Args) &&
			special.Flags.Has(general.Flags) &&
			special.NoFlags.Has(general.NoFlags)
	case types.Each, types.BuildVector:
		subsumes = false
	}
	if !subsumes {
		return nil
	}
	b = &binding{general.Var, special, swapped, b}
	all := b.matchPatterns(general.Args, special.Args, false)
	if general.Kind == types.Op && general.Def.Is(ir.Commutative) {
		first := slices.IndexFunc(general.Def.Params, func(p ir.Param) bool { return p.Kind == ir.Operand })
		other := slices.Clone(special.Args)
		other[first], other[first+1] = other[first+1], other[first]
		// The engine canonicalizes constants to the right, so a pattern matches them only there.
		if general.Args[first+1].Kind != types.Number && general.Args[first+1].Kind != types.Literal {
			all = append(all, b.matchPatterns(general.Args, other, true)...)
		}
	}
	return all
}

func (b *binding) matchPatterns(general, special []*types.Pattern, swapped bool) []*binding {
	all := []*binding{b}
	for i, g := range general {
		var next []*binding
		for _, partial := range all {
			next = append(next, partial.matchPattern(g, special[i], swapped && g.Var.Kind == builtin.Num)...)
		}
		all = next
	}
	return all
}

// isSameExpr reports whether x, of the earlier case, equals y, of the later case, under the bindings b.
func (b *binding) isSameExpr(x, y *types.Expr) bool {
	if x.Form == types.Ref {
		bound := b.lookupVar(x.Var)
		return y.Form == types.Ref && bound != nil && getCanonicalVar(bound.node) == y.Var && !bound.swapped
	}
	return x.Form == y.Form && x.Func == y.Func && x.Def == y.Def && x.Int == y.Int && x.Var == y.Var &&
		(x.Kind != builtin.Real || ir.FloatOf(ir.Double, x.Real) == ir.FloatOf(ir.Double, y.Real)) &&
		slices.EqualFunc(x.Args, y.Args, b.isSameExpr)
}
