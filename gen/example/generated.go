package example

import (
	"context"
	"strings"

	"github.com/rulegen/rulegen/gen/syntax"
	"github.com/rulegen/rulegen/gen/testgen"
	"github.com/rulegen/rulegen/gen/types"
)

// GeneratedResults is the outcome of the generated cases of several rules.
type GeneratedResults struct {
	// PassedCount includes the PassedNegativeCount cases on which a rule must not fire.
	PassedCount, PassedNegativeCount int
	// Failures has an error for each failed case, at its rule.
	Failures syntax.Errors
	// Incomplete lists the suites that have no positive case.
	Incomplete []testgen.Suite
}

// RunGenerated derives cases from each of rules, and applies that rule alone to them. The rules must have been checked,
// so that each case has its domain.
func RunGenerated(ctx context.Context, program *types.Program, rules []*types.Rule) (GeneratedResults, error) {
	var results GeneratedResults
	plan, err := testgen.Generate(ctx, program, rules)
	if err != nil {
		return results, err
	}
	for _, suite := range plan.Suites {
		if suite.Err != nil {
			results.Incomplete = append(results.Incomplete, suite)
		}
		if suite.Tests == nil {
			continue
		}
		runner, err := plan.NewRunner(suite.Rule)
		if err != nil {
			return results, err
		}
		for _, test := range suite.Tests {
			results.recordOutcome(suite.Rule, test, runner.Check(test))
		}
	}
	return results, nil
}

// recordOutcome counts test, which has passed if err is nil.
func (r *GeneratedResults) recordOutcome(rule *types.Rule, test *testgen.Test, err error) {
	if err == nil {
		r.PassedCount++
		if !test.Fires {
			r.PassedNegativeCount++
		}
		return
	}
	failure := syntax.Errorf(rule.Decl.Name.Pos, "the generated case %s fails: %v", test.Name, err)
	definition, _ := test.FormatInput()
	detail := "; " + test.Description + "\n" + strings.TrimSpace(definition)
	failure.Detail = "  " + strings.ReplaceAll(detail, "\n", "\n  ")
	r.Failures = append(r.Failures, failure)
}
