package main

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/rulegen/rulegen/gen/emit"
	"github.com/rulegen/rulegen/gen/interp"
	"github.com/rulegen/rulegen/gen/lint"
	"github.com/rulegen/rulegen/gen/plan"
	"github.com/rulegen/rulegen/gen/types"
	"github.com/rulegen/rulegen/runtime"
)

type generateCommand struct {
	Files []string `arg:"" help:"The rule files."`
	Out   string   `short:"o" default:"generated" placeholder:"DIR" help:"The output package (default: ${default})."`
	Check bool     `help:"Write nothing, and fail if the directory is not up to date."`
}

func (c *generateCommand) Run(ctx context.Context) error {
	program, err := loadProgram(c.Files)
	if err != nil {
		return err
	}
	directory, err := emit.FindOutputDirectory(c.Out)
	if err != nil {
		return err
	}
	if err := directory.CheckQueries(ctx, program); err != nil {
		return err
	}
	// Checking computes the domains that the plan tests.
	if err := lint.CheckRules(ctx, program, program.Rules, newCheckOptions(program.Rules)); err != nil {
		return err
	}
	matchers, err := plan.Build(program.Rules)
	if err != nil {
		return err
	}
	// The code is prepared during the search for cycles, and is written only if there are none.
	checked := make(chan error)
	go func() {
		library := interp.Compile(interp.Table(program), matchers)
		checked <- lint.CheckCycles(ctx, program, program.Rules, lint.Options{Libraries: []*runtime.Library{library}})
	}()
	change, err := c.prepareChange(ctx, directory, program, matchers)
	if err := cmp.Or(<-checked, err); err != nil {
		return err
	}
	return change.Apply(ctx)
}

// prepareChange renders and type-checks the files that differ from those in directory.
func (c *generateCommand) prepareChange(
	ctx context.Context, directory emit.OutputDirectory, program *types.Program, matchers []*plan.Matcher,
) (*emit.Change, error) {
	change, err := directory.Compare(program, matchers)
	if err != nil {
		return nil, err
	}
	if stale := change.Paths(); c.Check && len(stale) > 0 {
		return nil, fmt.Errorf("%s is not up to date; run go generate. These files differ: %s",
			c.Out, strings.Join(stale, ", "))
	}
	return change, change.Check(ctx)
}
