package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/rulegen/rulegen/gen/example"
	"github.com/rulegen/rulegen/gen/syntax"
	"github.com/rulegen/rulegen/gen/types"
	"github.com/rulegen/rulegen/gen/verify"
)

type testCommand struct {
	selection `embed:""`
	Fill      bool `help:"Write each example's actual result into its file."`
}

func (c *testCommand) Run(ctx context.Context) error {
	program, rules, err := c.load()
	if err != nil {
		return err
	}
	// The checker sets the domain of each case. A wrong rule is reported together with its failing tests.
	err = verify.Errors(verify.Check(ctx, program, rules, newCheckOptions(rules)))
	ruleErrors, hasPositions := errors.AsType[syntax.Errors](err)
	if err != nil && !hasPositions {
		return err
	}
	exampleErrors, err := c.runExamples(program, rules)
	if err != nil {
		return err
	}
	generatedErrors, err := runGeneratedCases(ctx, program, rules)
	return cmp.Or(slices.Concat(ruleErrors, exampleErrors, generatedErrors).Err(), err)
}

// runExamples runs the examples of rules, prints a summary and returns the failures.
func (c *testCommand) runExamples(program *types.Program, rules []*types.Rule) (syntax.Errors, error) {
	results := example.Run(program, slices.DeleteFunc(slices.Clone(program.Examples), func(e *types.Example) bool {
		return !slices.ContainsFunc(rules, func(r *types.Rule) bool { return r.MatchesName(e.Rule) })
	}))
	for _, f := range program.Files {
		if filled := example.FillOutputs(f, results); c.Fill && !f.Embedded && filled != f.Text {
			if err := writeRuleFile(f.Name, filled); err != nil {
				return nil, err
			}
		}
	}
	var failures syntax.Errors
	passedCount := 0
	for _, r := range results {
		switch position := r.Decl.Name.Pos; {
		case r.Skipped:
			fmt.Fprintf(os.Stderr, "%s: note: skipped, since %s calls a query that is implemented in Go\n",
				position, r.Rule)
		case r.Err != nil && (!c.Fill || !r.Outdated || position.File.Embedded):
			failures = append(failures, r.Err)
		default:
			passedCount++
		}
	}
	_, err := fmt.Printf("examples: %d passed, %d failed\n", passedCount, len(failures))
	return failures, err
}

// runGeneratedCases runs the cases that are derived from rules, prints a summary and returns the failures.
func runGeneratedCases(ctx context.Context, program *types.Program, rules []*types.Rule) (syntax.Errors, error) {
	results, err := example.RunGenerated(ctx, program, rules)
	if err != nil {
		return nil, err
	}
	for _, suite := range results.Incomplete {
		fmt.Fprintf(os.Stderr, "%s: note: %s has no positive generated case: %v\n",
			suite.Rule.Decl.Name.Pos, suite.Rule.Name, suite.Err)
	}
	_, err = fmt.Printf("generated cases: %d passed (%d negative), %d failed\n",
		results.PassedCount, results.PassedNegativeCount, len(results.Failures))
	return results.Failures, err
}
