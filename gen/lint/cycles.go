package lint

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/rulegen/rulegen/gen/interp"
	"github.com/rulegen/rulegen/gen/syntax"
	"github.com/rulegen/rulegen/gen/types"
	"github.com/rulegen/rulegen/gen/verify"
	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/ir/llvm"
	irtext "github.com/rulegen/rulegen/ir/text"
	"github.com/rulegen/rulegen/runtime"
)

// samplesPerRule is the number of inputs that are generated for each rule that could be part of a cycle.
const samplesPerRule = 2

// CheckCycles reports the rewrite cycles that it finds by running opts.Libraries on generated inputs. Every cycle
// contains a rule that need not reduce the op count, so inputs are generated only for such members of rules.
func CheckCycles(ctx context.Context, program *types.Program, rules []*types.Rule, opts Options) error {
	if opts.Libraries == nil {
		library, err := interp.Library(interp.Table(program), interp.FilterInterpretable(program.Rules))
		if err != nil {
			return err
		}
		opts.Libraries = []*runtime.Library{library}
	}
	opts.Progress = nil
	candidates := slices.DeleteFunc(slices.Clone(rules), alwaysReducesOpCount)
	rewriter := runtime.NewRewriter(runtime.Options{Enabled: opts.Enabled}, opts.Libraries...)
	var errs syntax.Errors
	reported := map[string]bool{}
	for i, samples := range verify.Samples(ctx, program, candidates, samplesPerRule, opts.Options) {
		for _, sample := range samples {
			cycle := findCycle(rewriter, opts.Libraries[0].Table, sample)
			if key := strings.Join(cycle, " "); cycle != nil && !reported[key] {
				reported[key] = true
				errs = append(errs, newCycleError(program, candidates[i], cycle, sample))
			}
		}
	}
	return errs.Err()
}

func alwaysReducesOpCount(r *types.Rule) bool {
	return r.Shrinks || !slices.ContainsFunc(r.Cases, func(c *types.Case) bool { return c.Created >= c.Removed })
}

// findCycle rewrites the function @f of sample, and returns the names of the rules that cycle, or nil.
func findCycle(rewriter *runtime.Rewriter, table *ir.Table, sample string) []string {
	module, err := llvm.Parse("sample.ll", []byte(sample), irtext.Options{Table: table, Jobs: 1})
	if err != nil {
		return nil // a generated sample is not always valid IR
	}
	_, err = rewriter.Run(module.Func("f"))
	if cycle, ok := errors.AsType[*runtime.CycleError](err); ok {
		return cycle.Rules
	}
	return nil
}

// newCycleError reports that the rules in names cycle on sample, which was generated for candidate. The error is
// located at candidate if it is in the cycle, and otherwise at the first rule of program that is.
func newCycleError(program *types.Program, candidate *types.Rule, names []string, sample string) *syntax.Error {
	err := syntax.Errorf(candidate.Decl.Name.Pos, "these rules undo each other without end: %s",
		strings.Join(names, ", "))
	if len(names) == 1 {
		err.Message = names[0] + " fires on its own result without end"
	}
	err.Detail = "  as on:\n    " + strings.ReplaceAll(strings.TrimSpace(sample), "\n", "\n    ")
	isLocated := slices.Contains(names, candidate.Name)
	for _, r := range program.Rules {
		switch {
		case r == candidate || !slices.Contains(names, r.Name):
		case isLocated:
			err = err.Note(r.Decl.Name.Pos, "%s is here", r.Name)
		default:
			err.Pos = r.Decl.Name.Pos
			isLocated = true
		}
	}
	return err
}
