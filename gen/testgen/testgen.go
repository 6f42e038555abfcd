// Package testgen derives positive and negative tests from rules.
//
// It searches for a function that matches a case and satisfies its guards under the real analyses, and then varies that
// function: it breaks one guard, commutes operands, adds uses, changes flags, or makes the types vectors.
package testgen

import (
	"context"
	"errors"

	"github.com/rulegen/rulegen/gen/internal/concrete"
	"github.com/rulegen/rulegen/gen/interp"
	"github.com/rulegen/rulegen/gen/types"
)

// Test is one function, on which a rule must or must not fire.
type Test struct {
	// Name is the name of the function. It is unique among the tests of a [Plan].
	Name string
	// Description is a sentence on what distinguishes the test. It may quote the rule.
	Description string
	Fires       bool

	model  *model
	values assignment
}

func (t *Test) buildInput() input {
	in := t.model.buildInput(t.values)
	in.Name = t.Name
	return in
}

// FormatInput returns the function as LLVM IR, and the declarations that it needs. An op of another dialect is printed
// as a call.
func (t *Test) FormatInput() (definition string, declarations []string) {
	return t.buildInput().Format()
}

// IsLLVM reports whether the input consists of ops of LLVM IR.
func (t *Test) IsLLVM() bool { return t.model.isLLVM() }

// Suite holds the tests of one rule.
type Suite struct {
	Rule  *types.Rule
	Tests []*Test
	// Err is the reason why there is no positive test, or nil.
	Err error
	// UntestedGuards holds the source of each guard for which no input was found that breaks only that guard.
	UntestedGuards []string
}

// The values of [Suite.Err].
var (
	ErrExternalQuery = errors.New("it calls a query that is implemented in Go")
	ErrNoInput       = errors.New("no input was found on which it fires without other rules")
)

// Plan holds the tests of several rules.
type Plan struct {
	Suites []Suite

	environment *concrete.Environment
}

// Generate returns a suite for each of rules, which belong to program. The result is deterministic. The rules must
// have been checked, so that each case has its domain.
func Generate(ctx context.Context, program *types.Program, rules []*types.Rule) (*Plan, error) {
	environment := concrete.NewEnvironment(program)
	suites, err := concrete.MapRules(ctx, environment, rules, func(evaluator *concrete.Evaluator, r *types.Rule) Suite {
		if len(interp.FilterInterpretable([]*types.Rule{r})) == 0 {
			return Suite{Rule: r, Err: ErrExternalQuery}
		}
		return generateSuite(environment, evaluator, r)
	})
	names := concrete.NameSet{}
	for _, suite := range suites {
		for _, t := range suite.Tests {
			t.Name = names.Reserve(t.Name)
		}
	}
	return &Plan{Suites: suites, environment: environment}, err
}

// NewRunner returns a runner that applies rules together. Their program must define the same ops as that of p.
func (p *Plan) NewRunner(rules ...*types.Rule) (*Runner, error) {
	return newRunner(p.environment, p.environment.NewEvaluator(), rules)
}
