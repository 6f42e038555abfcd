package main

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/rulegen/rulegen/gen/types"
	"github.com/rulegen/rulegen/gen/verify"
	"github.com/rulegen/rulegen/internal/atomicfile"
	"github.com/rulegen/rulegen/internal/cli"
	"github.com/rulegen/rulegen/internal/outputs"
	"github.com/rulegen/rulegen/internal/progress"
)

type verifyCommand struct {
	selection   `embed:""`
	hintOptions `embed:""`

	Timeout time.Duration `default:"1s" help:"The timeout of each query (default: ${default})."`

	Solver     string   `placeholder:"PATH" help:"The Z3 executable (default: z3, if it is on PATH)."`
	WritePairs string   `placeholder:"DIR" help:"Write each counterexample to DIR/RULE.ll, as @src and @tgt."`
	MinProved  *float64 `placeholder:"PERCENT" help:"Fail if fewer of the provable rules are proved, or none."`
	NoCache    bool     `help:"Neither read nor write cached verdicts."`
	Verbose    bool     `short:"v" help:"List every rule, with all the types at which it fires and is proved."`
}

// maxRulesListed is the rule count up to which proved rules are listed without --verbose.
const maxRulesListed = 20

// maxRegionsListed is the number of regions that are listed for each of so few rules without --verbose.
const maxRegionsListed = 4

func (c *verifyCommand) Validate() error {
	if c.Timeout <= 0 {
		return errors.New("--timeout must be more than 0")
	}
	if c.MinProved == nil {
		return nil
	}
	return checkPercentage("--min-proved", *c.MinProved)
}

func (c *verifyCommand) Run(ctx context.Context) error {
	program, rules, err := c.load()
	if err != nil {
		return err
	}
	opts := verify.Options{
		Timeout:  c.Timeout,
		Solver:   c.Solver,
		NoCache:  c.NoCache,
		Progress: progress.New("proving", len(rules)).Step,
	}
	verdicts := verify.Prove(ctx, program, rules, opts)
	if ctx.Err() != nil {
		return ctx.Err()
	}
	// An error that affects every rule, such as a missing solver, is reported once.
	isFinished := func(v verify.Verdict) bool { return v.Status != verify.Unfinished }
	if len(verdicts) > 0 && !slices.ContainsFunc(verdicts, isFinished) {
		return errors.New(verdicts[0].Why)
	}
	if err := c.printHints(ctx, program, verdicts, opts); err != nil {
		return err
	}
	counts := countVerdicts(verdicts)
	var detail verdictDetail
	if c.Verbose {
		detail = verdictDetail{includesProved: true, maxRegionCount: math.MaxInt}
	} else if len(rules) <= maxRulesListed {
		detail = verdictDetail{includesProved: true, maxRegionCount: maxRegionsListed}
	}
	listing := formatVerdicts(verdicts, detail)
	if _, err := fmt.Printf("%s%s\n", listing, counts); err != nil {
		return err
	}
	if err := errors.Join(verify.Errors(verdicts), c.writePairs(program, verdicts)); err != nil {
		return err
	}
	if c.MinProved == nil {
		return nil
	}
	return counts.checkMinProved(*c.MinProved)
}

// writePairs writes each counterexample to the directory of --write-pairs.
func (c *verifyCommand) writePairs(program *types.Program, verdicts []verify.Verdict) error {
	var files []outputs.Output
	var pairs []string
	for _, v := range verdicts {
		if c.WritePairs != "" && v.Pair() != "" {
			path := filepath.Join(c.WritePairs, filepath.Base(v.Rule.Name)+".ll")
			files = append(files, outputs.Output{Option: "--write-pairs", Path: path, Kind: outputs.IR})
			pairs = append(pairs, v.Pair())
		}
	}
	if len(files) == 0 {
		return nil
	}
	if err := outputs.Check(cli.ListSourcePaths(program), files...); err != nil {
		return err
	}
	if err := os.MkdirAll(c.WritePairs, 0o777); err != nil {
		return err
	}
	for i, file := range files {
		if err := atomicfile.Write(file.Path, []byte(pairs[i])); err != nil {
			return err
		}
	}
	return nil
}
