package plan

import (
	"slices"

	"github.com/rulegen/rulegen/gen/builtin"
	"github.com/rulegen/rulegen/gen/types"
)

// bindCommonSubexpressions binds each repeated subexpression of body, and each op that it creates, to a variable, so
// that all back ends evaluate them once and in the same order.
func (b *builder) bindCommonSubexpressions(body *Body) {
	top := newScope(nil)
	s := scheduler{builder: b, scopes: []*scope{top}, freeVars: map[*types.Expr][]*types.Var{}}
	for _, step := range body.Steps {
		source := step.Expr
		s.countUses(source)
		step.Expr = s.scheduleArgs(source)
		top.steps = append(top.steps, step)
		if step.Var != nil && source.Form == types.Try {
			top.bindings[source] = b.newRef(step.Var)
		}
	}
	s.countUses(body.Results...)
	for i, e := range body.Results {
		switch {
		case top.bindings[e] != nil:
			body.Results[i] = top.bindings[e]
		case s.useCounts[e] > 1:
			body.Results[i] = s.scheduleExpr(e)
		default:
			body.Results[i] = s.scheduleArgs(e)
		}
	}
	body.Steps = top.steps
}

// sinkBindings moves each binding of body to just before its first use, and drops the unused ones.
func (body *Body) sinkBindings() {
	var steps []Step
	pending := map[*types.Var]*types.Expr{}
	var emitBinding func(e *types.Expr)
	emitBinding = func(e *types.Expr) {
		if value := pending[e.Var]; e.Form == types.Ref && value != nil {
			delete(pending, e.Var)
			value.Walk(emitBinding)
			steps = append(steps, Step{Var: e.Var, Expr: value})
		}
	}
	for _, step := range body.Steps {
		if step.Var != nil {
			pending[step.Var] = step.Expr
		} else {
			step.Expr.Walk(emitBinding)
			steps = append(steps, step)
		}
	}
	for _, e := range body.Results {
		e.Walk(emitBinding)
	}
	body.Steps = steps
}

// scope is the top level of a body, or the body of a loop.
type scope struct {
	// index is the loop variable, currentLane for a loop over lanes, or nil at the top level.
	index *types.Var
	steps []Step
	// bindings maps an expression to a reference to the variable that holds it.
	bindings map[*types.Expr]*types.Expr
}

func newScope(index *types.Var) *scope {
	return &scope{index: index, bindings: map[*types.Expr]*types.Expr{}}
}

// currentLane represents the implicit loop variable that [types.Lane] reads.
var currentLane = &types.Var{}

// scheduler decides which expressions are bound to variables, and in which scope.
type scheduler struct {
	*builder
	scopes    []*scope
	useCounts map[*types.Expr]int
	freeVars  map[*types.Expr][]*types.Var
}

func (s *scheduler) countUses(roots ...*types.Expr) {
	s.useCounts = map[*types.Expr]int{}
	(&types.Expr{Args: roots}).Walk(func(e *types.Expr) {
		for _, arg := range e.Args {
			s.useCounts[arg]++
		}
	})
}

// getLoopVariable returns the variable that e binds and the index of the argument that is its scope, or nil and -1.
func getLoopVariable(e *types.Expr) (index *types.Var, bodyIndex int) {
	switch e.Form {
	case types.AllLanes:
		return currentLane, 0
	case types.Const:
		return currentLane, 1
	case types.All, types.Collect:
		return e.Var, 1
	}
	return nil, -1
}

func (s *scheduler) listFreeVars(e *types.Expr) []*types.Var {
	vars, ok := s.freeVars[e]
	if ok {
		return vars
	}
	switch e.Form {
	case types.Ref:
		vars = append(vars, e.Var)
	case types.Lane:
		vars = append(vars, currentLane)
	}
	index, _ := getLoopVariable(e)
	for _, arg := range e.Args {
		for _, v := range s.listFreeVars(arg) {
			if v != index && !slices.Contains(vars, v) {
				vars = append(vars, v)
			}
		}
	}
	s.freeVars[e] = vars
	return vars
}

// findScope returns the innermost scope whose loop variable e reads, or the top level.
func (s *scheduler) findScope(e *types.Expr) *scope {
	for _, loop := range slices.Backward(s.scopes[1:]) {
		if slices.Contains(s.listFreeVars(e), loop.index) {
			return loop
		}
	}
	return s.scopes[0]
}

// scheduleExpr is like scheduleArgs, but also binds e itself if it creates an op or is costly and repeated.
func (s *scheduler) scheduleExpr(e *types.Expr) *types.Expr {
	target := s.findScope(e)
	if ref := target.bindings[e]; ref != nil {
		return ref
	}
	scheduled := s.scheduleArgs(e)
	createsOp := e.Form == types.Make || e.Form == types.Try || e.Calls(builtin.BuildVector)
	isReused := s.useCounts[e] > 1 && !isRematerialized(e) && e.Kind != builtin.Format
	if !createsOp && !isReused {
		return scheduled
	}
	v := &types.Var{Kind: e.Kind}
	target.steps = append(target.steps, Step{Var: v, Expr: scheduled})
	target.bindings[e] = s.newRef(v)
	return target.bindings[e]
}

// isRematerialized reports whether e is recomputed at each use instead of being bound to a variable.
func isRematerialized(e *types.Expr) bool {
	switch {
	case e.Form == types.Ref || e.Form == types.Lit:
		return true
	case e.Form == types.Lane || e.Form == types.Call && e.Func.Trivial:
		return !slices.ContainsFunc(e.Args, func(arg *types.Expr) bool { return !isRematerialized(arg) })
	}
	// A read of an op's operands must not be hoisted above the test of its opcode.
	return e.Calls(builtin.Operand) || e.Calls(builtin.Numbers) || e.Calls(builtin.PredOf)
}

// scheduleArgs returns e with its arguments scheduled. The bindings in the body of a loop become [types.Let].
func (s *scheduler) scheduleArgs(e *types.Expr) *types.Expr {
	scheduled := *e
	scheduled.Args = make([]*types.Expr, len(e.Args))
	index, bodyIndex := getLoopVariable(e)
	for i, arg := range e.Args {
		if i == bodyIndex {
			scheduled.Args[i] = s.scheduleLoopBody(index, arg)
		} else {
			scheduled.Args[i] = s.scheduleExpr(arg)
		}
	}
	return s.pool.Intern(scheduled)
}

func (s *scheduler) scheduleLoopBody(index *types.Var, body *types.Expr) *types.Expr {
	loop := newScope(index)
	s.scopes = append(s.scopes, loop)
	body = s.scheduleExpr(body)
	s.scopes = s.scopes[:len(s.scopes)-1]
	for _, step := range slices.Backward(loop.steps) {
		args := []*types.Expr{step.Expr, body}
		body = s.pool.Intern(types.Expr{Form: types.Let, Kind: body.Kind, Var: step.Var, Args: args})
	}
	return body
}
