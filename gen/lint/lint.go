// Package lint checks rules before they are compiled or loaded: each must be correct, reachable, and not part of a
// rewrite cycle.
package lint

import (
	"context"
	"errors"
	"slices"

	"github.com/rulegen/rulegen/gen/syntax"
	"github.com/rulegen/rulegen/gen/types"
	"github.com/rulegen/rulegen/gen/verify"
	"github.com/rulegen/rulegen/runtime"
)

// Options configures the checks.
type Options struct {
	verify.Options
	// Libraries holds the compiled rules among which cycles are sought. The default is all rules of the program.
	Libraries []*runtime.Library
	// Enabled is as in [runtime.Options].
	Enabled func(rule string) bool
}

// Check runs [CheckRules] and [CheckCycles] on rules, which belong to program. It returns the errors of both as one
// [syntax.Errors].
func Check(ctx context.Context, program *types.Program, rules []*types.Rule, opts Options) error {
	err := CheckRules(ctx, program, rules, opts.Options)
	ruleErrors, hasPositions := errors.AsType[syntax.Errors](err)
	if err != nil && !hasPositions {
		return err
	}
	err = CheckCycles(ctx, program, rules, opts)
	cycleErrors, hasPositions := errors.AsType[syntax.Errors](err)
	if err != nil && !hasPositions {
		return err
	}
	return append(ruleErrors, cycleErrors...).Err()
}

// CheckRules reports each of rules that is incorrect or shadowed by an earlier rule. It also sets the domain of each
// case, so it must run before the rules are planned or compiled.
func CheckRules(ctx context.Context, program *types.Program, rules []*types.Rule, opts verify.Options) error {
	errs, _ := errors.AsType[syntax.Errors](verify.Errors(verify.Check(ctx, program, rules, opts)))
	if ctx.Err() != nil {
		return errors.New("interrupted")
	}
	return slices.Concat(errs, findShadowedRules(program, rules), checkRequirements(program)).Err()
}
