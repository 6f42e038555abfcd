package testgen

import (
	"slices"

	"github.com/rulegen/rulegen/gen/interp"
	"github.com/rulegen/rulegen/gen/plan"
	"github.com/rulegen/rulegen/gen/types"
	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/runtime/match"
)

// oracle evaluates the pattern and the guards of one case at the root of an input. It uses no decision tree, and does
// not change the input.
type oracle struct {
	steps  []plan.Step
	driver *match.Driver
	root   *ir.Value
	best   progress
}

// progress describes the order of commutative operands with which a case came closest to firing.
type progress struct {
	passedSteps int
	// holds means that the pattern, the guards and the domain test pass. hasResult means that the result is built too.
	holds, hasResult bool
	// failedGuard is nil if the case fails elsewhere or holds.
	failedGuard *types.Guard
}

func newOracle(table *ir.Table, source *types.Case) *oracle {
	planned := plan.BuildStandaloneCase(source)
	o := &oracle{steps: planned.Cases[0].Steps}
	matchers := []*match.Matcher{interp.CompileMatcher(planned, o.recordAttempt)}
	rejectRewrite := func(*match.Rewrite) bool { return false }
	o.driver = match.NewDriver(match.NewRuleTable(table, matchers, nil), match.Config{Commit: rejectRewrite})
	return o
}

func (o *oracle) recordAttempt(attempt interp.Attempt) {
	if attempt.Root != o.root || attempt.PassedSteps < o.best.passedSteps || o.best.hasResult {
		return
	}
	o.best = progress{
		passedSteps: attempt.PassedSteps,
		holds:       attempt.PassedSteps == len(o.steps),
		hasResult:   attempt.Outcome == match.Fired,
	}
	if !o.best.holds {
		o.best.failedGuard = o.steps[attempt.PassedSteps].Guard
	}
}

func (o *oracle) evaluateInput(in input) progress {
	o.root, o.best = in.root, progress{}
	o.driver.BeginFunc(in.Func)
	for op := range in.Ops() {
		o.driver.RecordOpTypes(op)
	}
	o.driver.RewriteOp(in.visitedOp)
	return o.best
}

// removeGuard returns a copy of source without its result, without removed, and without the tests that read a variable
// that only removed binds.
func removeGuard(source *types.Case, removed *types.Guard) *types.Case {
	relaxed := *source
	relaxed.Guards, relaxed.Result = nil, nil
	isUnbound := map[*types.Var]bool{}
	for _, g := range source.Guards {
		isRemoved := g == removed
		g.Expr.Walk(func(e *types.Expr) { isRemoved = isRemoved || isUnbound[e.Var] })
		if g.Pattern != nil {
			g.Pattern.Walk(func(p *types.Pattern) { isRemoved = isRemoved || isUnbound[p.Earlier] })
		}
		if !isRemoved {
			relaxed.Guards = append(relaxed.Guards, g)
		} else if g.Pattern != nil {
			g.Pattern.Walk(func(p *types.Pattern) { isUnbound[p.Var] = true })
		}
	}
	if slices.ContainsFunc(source.DomainArguments, func(v *types.Var) bool { return isUnbound[v] }) {
		relaxed.Domain = nil
	}
	return &relaxed
}
