package types

import (
	"slices"

	"github.com/rulegen/rulegen/gen/builtin"
	"github.com/rulegen/rulegen/ir"
)

// Patterns returns the pattern of c, followed by the patterns of its `is` guards.
func (c *Case) Patterns() []*Pattern {
	list := []*Pattern{c.Pattern}
	for _, g := range c.Guards {
		if g.Pattern != nil {
			list = append(list, g.Pattern)
		}
	}
	return list
}

// Walk calls visit for the expressions of the guards and the result.
func (c *Case) Walk(visit func(*Expr)) {
	for _, g := range c.Guards {
		g.Expr.Walk(visit)
	}
	c.Result.Walk(visit)
}

// analyzeCost counts the ops that out removes and creates, and checks the counts against the modifiers of its rule.
func (c *context) analyzeCost(out *Case) {
	out.Walk(func(e *Expr) {
		var demand Demand
		switch {
		case e.Calls(builtin.DemandedBits):
			demand = DemandedBits
		case e.Calls(builtin.DemandedLane):
			demand = DemandedLanes
		default:
			return
		}
		if out.Demand != DemandAll && out.Demand != demand {
			c.failAt(c.pos, "a rule reads either demandedBits or demandedLane")
		}
		out.Demand = demand
	})
	reused := findReusedVars(out)
	delete(reused, out.Pattern.Var) // the root may be an argument of a query, but not an operand of the result
	for _, p := range out.Patterns() {
		markStrict(p, reused, p != out.Pattern, false)
		p.Walk(func(p *Pattern) {
			if p.Kind == Op || p.Kind == BuildVector {
				out.Matched++
			}
		})
	}
	out.Removed = countRemovedOps(out, reused)
	out.Created = len(listCreatedOps(out.Result))

	r, root := out.Rule, out.Pattern.Def
	switch {
	case r.Fold && !root.Is(ir.HasFolder):
		c.failAt(out.Pattern.Pos, "a fold cannot start at %s, which has no hasFolder; make this a rule", root.Name)
	case r.Fold && out.Created > 0 && (out.Created > 1 || out.Result.Def != root || out.Result.Form != Make):
		c.failAt(r.Decl.Result.Pos, "a fold creates no op; make this a rule")
	case r.Fold && r.Decl.Modifier != "":
		c.failAt(r.Decl.Pos, "a fold neither grows nor shrinks; make this a rule")
	case out.Created > out.Removed && !r.Grows && !r.Shrinks:
		c.failAt(
			r.Decl.Name.Pos,
			"%s can add instructions: it creates %d but may remove only %d; "+
				"guard inner ops with oneUse, or mark the rule `shrinks` or `grows`",
			r.Name,
			out.Created,
			out.Removed,
		)
	}
}

// findReusedVars returns the variables of the matched values that the result of c keeps live.
func findReusedVars(c *Case) map[*Var]bool {
	reused := map[*Var]bool{}
	var markReused func(e *Expr)
	markReused = func(e *Expr) {
		args := e.Args
		switch {
		case e.Form == Ref:
			reused[e.Var] = true
		case e.Form == Make || e.Form == Try || e.Calls(builtin.BuildVector):
			args = args[1:]
		}
		for _, arg := range args {
			if arg.Kind == builtin.Value || arg.Kind == builtin.Values {
				markReused(arg)
			}
		}
	}
	if c.Result != nil {
		markReused(c.Result)
	}
	// The result of a simplify or a query may be one of its operands.
	for _, g := range slices.Backward(c.Guards) {
		if g.Pattern != nil && reused[g.Pattern.Var] && g.Expr.Form != Ref {
			markReused(g.Expr)
		}
	}
	return reused
}

// markStrict forbids poison lanes in the constants under an op that the result reuses, if the pattern may not
// propagate that poison to its root, as with the arm of a select.
func markStrict(p *Pattern, reused map[*Var]bool, mayHidePoison, isReused bool) {
	p.Strict = mayHidePoison && isReused
	isReused = isReused || reused[p.Var] && p.Kind != Number
	operand := 0
	for i, arg := range p.Args {
		propagates := false
		if p.Kind == Op && p.Def.Params[i].Kind == ir.Operand {
			propagates = p.Def.PropagatesPoison>>operand&1 != 0
			operand++
		}
		markStrict(arg, reused, mayHidePoison || !propagates, isReused)
	}
}

// countRemovedOps counts the root of c, and the ops that oneUse guards prove to be dead without it.
func countRemovedOps(c *Case, reused map[*Var]bool) int {
	hasOneUse := map[*Var]bool{}
	var oneUseDisjunctions [][]*Var
	patternsByVar := map[*Var][]*Pattern{}
	for _, g := range c.Guards {
		if g.Pattern != nil && g.Expr.Form == Ref {
			patternsByVar[g.Expr.Var] = append(patternsByVar[g.Expr.Var], g.Pattern)
		} else if vars := listOneUseVars(g.Expr); len(vars) == 1 {
			hasOneUse[vars[0]] = true
		} else if vars != nil {
			oneUseDisjunctions = append(oneUseDisjunctions, vars)
		}
	}
	n, isRemovable := 0, map[*Var]bool{}
	var walk func(p *Pattern, isDead bool)
	walk = func(p *Pattern, isDead bool) {
		isDead = (isDead || hasOneUse[p.Var]) && !reused[p.Var]
		for _, alias := range patternsByVar[p.Var] {
			walk(alias, isDead)
		}
		switch isOp := p.Kind == Op || p.Kind == BuildVector; {
		case isOp && isDead:
			n++
		case isOp:
			isRemovable[p.Var] = !reused[p.Var]
			return
		}
		for _, arg := range p.Args {
			walk(arg, false)
		}
	}
	walk(c.Pattern, true)
	for _, vars := range oneUseDisjunctions {
		if !slices.ContainsFunc(vars, func(v *Var) bool { return !isRemovable[v] }) {
			n++
		}
	}
	return n
}

// listOneUseVars returns the variables of oneUse(a) || oneUse(b) || …, or nil if e is any other condition.
func listOneUseVars(e *Expr) []*Var {
	switch {
	case e.Form == All:
		return listOneUseVars(e.Args[1])
	case e.Form == Or && listOneUseVars(e.Args[0]) != nil && listOneUseVars(e.Args[1]) != nil:
		return append(listOneUseVars(e.Args[0]), listOneUseVars(e.Args[1])...)
	case e.Calls(builtin.OneUse) && e.Args[0].Calls(builtin.ValuesAt):
		return []*Var{e.Args[0].Args[0].Var}
	case e.Calls(builtin.OneUse) && e.Args[0].Form == Ref:
		return []*Var{e.Args[0].Var}
	}
	return nil
}

// listCreatedOps returns the ops of e that are not constant-folded. Of a conditional, it counts the larger arm.
func listCreatedOps(e *Expr) (ops []*Expr) {
	if e == nil || e.Kind != builtin.Value && e.Kind != builtin.Values || isConstant(e) {
		return nil
	}
	if e.Form == Cond {
		a, b := listCreatedOps(e.Args[1]), listCreatedOps(e.Args[2])
		if len(a) >= len(b) {
			return a
		}
		return b
	}
	if e.Form == Make || e.Calls(builtin.BuildVector) {
		ops = []*Expr{e}
	}
	for _, arg := range e.Args {
		for _, op := range listCreatedOps(arg) {
			if !slices.Contains(ops, op) {
				ops = append(ops, op)
			}
		}
	}
	return ops
}

// isConstantFoldable reports whether the op folds to a constant when its operands are constants.
func (d *Def) isConstantFoldable() bool {
	return d.Is(ir.HasFolder) && d.Effects == 0 && d.Kind != ir.Phi && d.Kind != ir.Alloca
}

// isConstant reports whether e, a value or a list of values, is always constant.
func isConstant(e *Expr) bool {
	args := e.Args
	switch {
	case e.Kind != builtin.Value && e.Kind != builtin.Values,
		e.Form == Const,
		e.Calls(builtin.Poison),
		e.Calls(builtin.Undef),
		e.Calls(builtin.Zero):
		return true
	case e.Form == Ref:
		return e.Var.Constant
	case e.Form == Make && e.Def.isConstantFoldable(), e.Calls(builtin.BuildVector):
		args = args[1:]
	case e.Form != Cond && e.Form != ListOf && e.Form != Collect && !e.Calls(builtin.ValuesAt):
		return false
	}
	return !slices.ContainsFunc(args, func(arg *Expr) bool { return !isConstant(arg) })
}
