// Package interp runs a match plan without generating Go: it compiles the plan to closures.
package interp

import (
	"cmp"
	"slices"
	"sync"

	"github.com/rulegen/rulegen/gen/builtin"
	"github.com/rulegen/rulegen/gen/internal/gofunc"
	"github.com/rulegen/rulegen/gen/plan"
	"github.com/rulegen/rulegen/gen/syntax"
	"github.com/rulegen/rulegen/gen/types"
	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/ir/domain"
	"github.com/rulegen/rulegen/runtime"
	"github.com/rulegen/rulegen/runtime/analysis"
	"github.com/rulegen/rulegen/runtime/match"
)

// Table returns the dialects of p. The functions of each op are compiled on their first call.
func Table(p *types.Program) *ir.Table {
	return plan.BuildTable(p, func(def *types.Def, op *ir.OpDef) {
		loadPlan := sync.OnceValue(func() plan.Op { return plan.BuildOp(def) })
		if def.InferType != nil {
			op.Infer = compileOpFunc[*ir.Type](func() *plan.Body { return loadPlan().Infer })
		}
		if def.ValidTypes != nil {
			op.Valid = compileOpFunc[bool](func() *plan.Body { return loadPlan().Valid })
		}
		if def.Requires != nil {
			op.Requires = compileOpFunc[bool](func() *plan.Body { return loadPlan().Requires })
		}
		for i := range def.Values {
			op.Results[i].Eval = compileLaneFunc(func() *plan.Body { return loadPlan().Evals[i] })
		}
	})
}

// Library compiles rules for table, which is the [Table] of their program. It fails if a rule calls an external Go
// function, which only generated code can do.
//
// Call lint.Check first: that limits each rule to the domain where it was checked.
func Library(table *ir.Table, rules []*types.Rule) (*runtime.Library, error) {
	var errs syntax.Errors
	for _, r := range rules {
		if f := findExternalCall(r); f != nil {
			const message = "%s calls %s, which is implemented in Go; compile it with rulegen generate"
			errs = append(errs, syntax.Errorf(r.Decl.Name.Pos, message, r.Name, f.Name))
		}
	}
	matchers, err := plan.Build(rules)
	if err := cmp.Or(err, errs.Err()); err != nil {
		return nil, err
	}
	return Compile(table, matchers), nil
}

// Compile is [Library] for rules that are already planned. A rule that calls an external function never matches.
func Compile(table *ir.Table, matchers []*plan.Matcher) *runtime.Library {
	library := &runtime.Library{Table: table}
	for _, m := range matchers {
		library.Matchers = append(library.Matchers, CompileMatcher(m, nil))
	}
	return library
}

// CompileMatcher compiles m. If observe is not nil, it is called after each attempt of a case, and the case then
// reports a mismatch whatever its outcome, so that it never changes the function.
func CompileMatcher(m *plan.Matcher, observe func(Attempt)) *match.Matcher {
	compiled := gofunc.ConvertMatcher(m)
	compiled.Find = compileTree(m.Tree).findCandidates
	for i, c := range m.Cases {
		compiled.Cases[i].Apply = compileCase(c, observe)
	}
	return compiled
}

// FilterInterpretable returns the rules that call no external function.
func FilterInterpretable(rules []*types.Rule) []*types.Rule {
	return slices.DeleteFunc(slices.Clone(rules), func(r *types.Rule) bool { return findExternalCall(r) != nil })
}

// findExternalCall returns an external function that r calls, or nil.
func findExternalCall(r *types.Rule) (f *builtin.Func) {
	for _, c := range r.Cases {
		c.Walk(func(e *types.Expr) {
			if e.Calls(builtin.External) {
				f = e.Func
			}
		})
	}
	return f
}

// Attempt describes one run of a case. It is valid only during the call that receives it.
type Attempt struct {
	Root    *ir.Value
	Outcome match.Outcome
	// PassedSteps is the index of the test that failed, or the number of steps if all passed.
	PassedSteps int

	body  *body
	frame *frame
}

// GetAnalyses returns the analyses that the case queried.
func (a Attempt) GetAnalyses() *analysis.State { return &a.frame.context.State }

// GetValue returns the value of v, a variable of kind Value that a passed step has bound.
func (a Attempt) GetValue(v *types.Var) *ir.Value { return a.frame.slots[a.body.slots[v]].value }

// GetDomainArgument returns the domain argument for v, a variable that a passed step has bound.
func (a Attempt) GetDomainArgument(v *types.Var) domain.Argument {
	return a.frame.slots[a.body.slots[v]].toDomainArgument(v.Kind)
}
