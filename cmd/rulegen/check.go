package main

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/rulegen/rulegen/gen/lint"
	"github.com/rulegen/rulegen/gen/types"
	"github.com/rulegen/rulegen/gen/verify"
	"github.com/rulegen/rulegen/internal/progress"
)

// selection is the rules that a command works on.
type selection struct {
	Files []string `arg:"" optional:"" help:"Rule files, and directories of them (default: the built-in library)."`
	In    []string `placeholder:"TEXT" help:"Take only the rules in files whose path has this in it."`
}

func (s *selection) load() (*types.Program, []*types.Rule, error) {
	program, err := loadProgram(s.Files)
	if err != nil {
		return nil, nil, err
	}
	rules := slices.DeleteFunc(slices.Clone(program.Rules), func(r *types.Rule) bool {
		isInPath := func(text string) bool { return strings.Contains(r.Decl.Pos.File.Name, text) }
		return s.In != nil && !slices.ContainsFunc(s.In, isInPath)
	})
	if s.In != nil && len(rules) == 0 {
		return nil, nil, fmt.Errorf("no rule is in a file whose path has %s in it", strings.Join(s.In, " or "))
	}
	return program, rules, nil
}

type checkCommand struct {
	selection   `embed:""`
	hintOptions `embed:""`
}

func (c *checkCommand) Run(ctx context.Context) error {
	program, rules, err := c.load()
	if err != nil {
		return err
	}
	var verdicts []verify.Verdict
	opts := newCheckOptions(rules)
	opts.OnVerdict = func(v verify.Verdict) { verdicts = append(verdicts, v) }
	if err := lint.Check(ctx, program, rules, lint.Options{Options: opts}); err != nil {
		return err
	}
	for _, v := range verdicts {
		if warning := v.FormatProofWarning(); warning != "" {
			fmt.Fprintln(os.Stderr, warning)
		}
	}
	if err := c.printHints(ctx, program, verdicts, opts); err != nil {
		return err
	}
	_, err = fmt.Println(countVerdicts(verdicts).formatCheckSummary())
	return err
}

// newCheckOptions returns options that show the progress of checking rules.
func newCheckOptions(rules []*types.Rule) verify.Options {
	return verify.Options{Progress: progress.New("checking", len(rules)).Step}
}
