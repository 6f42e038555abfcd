package testgen

import (
	"math/rand/v2"
	"slices"

	"github.com/rulegen/rulegen/gen/internal/concrete"
	"github.com/rulegen/rulegen/gen/internal/localsearch"
	"github.com/rulegen/rulegen/gen/types"
)

// The limits of a search, in evaluations of the guards.
const (
	maxBasicEvaluations   = 4000
	maxVariantEvaluations = 1200
	// maxRefinementEvaluations limits the search for a well-defined input, once any input is known.
	maxRefinementEvaluations = 300
)

// The base scores of the stages of a search. An ill-typed input scores the number of its ops.
const (
	wellTypedScore  = 1 << 10
	guardsHoldScore = 1 << 20
)

// definednessSampleCount is the number of argument lists on which an input may show that it is well defined.
const definednessSampleCount = 24

// searcher finds inputs for the cases of one rule.
type searcher struct {
	evaluator *concrete.Evaluator
	// runner applies only this rule.
	runner  *Runner
	oracles map[*types.Case]*oracle
	builder *inputBuilder
}

// goal describes the inputs that a search accepts.
type goal struct {
	model *model
	// oracle has the guards that must hold.
	oracle *oracle
	// brokenGuard, unless it is nil, must be false. Otherwise the rule must fire.
	brokenGuard *types.Guard
	// isFixed selects the variables that the search must not change. It may be nil.
	isFixed func(key) bool
}

// findInput searches from start for an input that meets g. It prefers one that is well defined for some arguments,
// since any rewrite of a function that always yields poison is correct.
func (s *searcher) findInput(g goal, start assignment, maxEvaluations int) (assignment, bool) {
	found, ok := localsearch.Find(start, maxEvaluations, func(values assignment) evaluation {
		return s.evaluateGoal(g, values, false)
	})
	if !ok {
		return nil, false
	}
	refined, ok := localsearch.Find(found, maxRefinementEvaluations, func(values assignment) evaluation {
		return s.evaluateGoal(g, values, true)
	})
	if ok {
		return refined, true
	}
	return found, true
}

// buildTemporaryInput returns an input that is valid until the next call.
func (s *searcher) buildTemporaryInput(m *model, values assignment) input {
	return s.builder.rebuildInput(m, values)
}

func (s *searcher) evaluateGoal(g goal, values assignment, requiresDefinedness bool) evaluation {
	in := s.buildTemporaryInput(g.model, values)
	variables := in.variables
	if g.isFixed != nil {
		variables = slices.DeleteFunc(variables, func(v variable) bool { return g.isFixed(v.Key) })
	}
	if in.root == nil {
		if !g.model.hasConstrainedOp {
			variables = slices.DeleteFunc(variables, isIrrelevantToTypes)
		}
		return evaluation{Score: in.Size(), Variables: variables}
	}
	progress := g.oracle.evaluateInput(in)
	switch {
	case progress.failedGuard != nil:
		variables = g.model.filterVariables(variables, progress.failedGuard)
		fallthrough
	case !progress.hasResult:
		return evaluation{Score: wellTypedScore + progress.passedSteps, Variables: variables}
	case g.brokenGuard != nil && s.matchesAnyCase(in):
		return evaluation{Score: guardsHoldScore, Variables: g.model.filterVariables(variables, g.brokenGuard)}
	}
	isGoal := (!requiresDefinedness || s.isWellDefined(in)) && s.hasOutcome(in, g.brokenGuard == nil)
	return evaluation{IsGoal: isGoal, Score: guardsHoldScore, Variables: variables}
}

func isIrrelevantToTypes(v variable) bool {
	return !slices.Contains([]role{elementTypeRole, shapeRole, attributeRole, listLengthRole}, v.Key.role)
}

func (s *searcher) matchesAnyCase(in input) bool {
	for _, o := range s.oracles {
		if o.evaluateInput(in).holds {
			return true
		}
	}
	return false
}

func (s *searcher) isWellDefined(in input) bool {
	rng := rand.New(rand.NewPCG(1, 2))
	for range definednessSampleCount {
		if s.evaluator.Execute(in.Function, s.evaluator.DrawArguments(in.Function, rng)).IsWellDefined() {
			return true
		}
	}
	return false
}

// hasOutcome reports whether in is a valid positive test, or negative test if fires is false. It rewrites in.
//
// The engine decides whether a rule whose guards hold fires, since it may decline an unprofitable result. Only the
// oracles decide that a rule must not fire, so that an engine that disagrees fails the test.
func (s *searcher) hasOutcome(in input, fires bool) bool {
	if in.root == nil || in.Verify() != nil || !fires && s.matchesAnyCase(in) {
		return false
	}
	fired, _ := s.runner.rewriteInput(in) // Runner.Check reports the error
	if fires {
		return fired.hasFiredAtRoot
	}
	return !fired.hasOtherRewrite
}
