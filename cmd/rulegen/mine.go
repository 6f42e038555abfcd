package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"time"

	"github.com/rulegen/rulegen/gen/mine"
	"github.com/rulegen/rulegen/gen/verify"
	"github.com/rulegen/rulegen/internal/cli"
	"github.com/rulegen/rulegen/internal/outputs"
)

type mineCommand struct {
	Inputs []string `arg:"" name:"input" help:"Files and directories of optimized IR, and *.fragments shards."`
	Output string   `short:"o" required:"" placeholder:"FILE" help:"The rule file, or a shard if named *.fragments."`

	TimeLimit   time.Duration  `default:"15m" help:"Stop and write the rules after this time (default: ${default})."`
	MinProjects int            `placeholder:"N" help:"Keep only the rules that fire in at least N projects."`
	MaxRules    int            `placeholder:"N" help:"Stop after N rules."`
	Project     *regexp.Regexp `placeholder:"REGEXP" help:"Take a file's project from the first group in its path."`

	Jobs    int    `short:"j" placeholder:"N" help:"The number of threads (default: one for each processor)."`
	Solver  string `placeholder:"PATH" help:"The Z3 executable (default: z3, if it is on PATH)."`
	NoCache bool   `help:"Neither read nor write cached work."`
}

var errTimeLimit = errors.New("the time limit was reached")

func (c *mineCommand) Validate() error {
	if c.TimeLimit <= 0 {
		return errors.New("--time-limit must be more than 0")
	}
	if min(c.MinProjects, c.MaxRules, c.Jobs) < 0 {
		return errors.New("--min-projects, --max-rules and --jobs must not be negative")
	}
	return nil
}

func (c *mineCommand) Run(ctx context.Context) error {
	ctx, cancel := context.WithTimeoutCause(ctx, c.TimeLimit, errTimeLimit)
	defer cancel()
	inputs, err := mine.ListInputs(c.Inputs, c.Project)
	if err != nil {
		return err
	}
	if err := c.checkOutput(inputs); err != nil {
		return err
	}
	miner, err := mine.NewMiner(mine.Options{
		Jobs:        c.Jobs,
		MinProjects: c.MinProjects,
		MaxRules:    c.MaxRules,
		Verify:      verify.Options{Solver: c.Solver, NoCache: c.NoCache},
	})
	if err == nil && !mine.IsShard(c.Output) {
		err = miner.CheckSolver(ctx)
	}
	if err != nil {
		return err
	}
	// The output is opened first, so that a path that cannot be written fails before the search.
	var inputErrors []error
	var summary string
	err = outputs.Write(c.Output, func(w io.Writer) (err error) {
		var corpus *mine.Corpus
		corpus, inputErrors = miner.ReadCorpus(ctx, inputs)
		for _, err := range inputErrors {
			fmt.Fprintln(os.Stderr, cli.PrefixError("rulegen", err))
		}
		if corpus.ModuleCount() == 0 {
			return errors.New("no input could be read")
		}
		summary, err = c.writeResult(ctx, w, miner, corpus)
		return err
	})
	if err != nil {
		return err
	}
	fmt.Fprintln(os.Stderr, summary)
	if len(inputErrors) > 0 {
		return fmt.Errorf("%s covers only the inputs that could be read", c.Output)
	}
	return nil
}

func (c *mineCommand) checkOutput(inputs []mine.Input) error {
	output := outputs.Output{Option: "-o", Path: c.Output, Kind: outputs.Rules}
	if mine.IsShard(c.Output) {
		output.Kind = outputs.Fragments
	}
	var paths []string
	for _, input := range inputs {
		paths = append(paths, input.Path)
	}
	return outputs.Check(paths, output)
}

// writeResult writes to w the shard or the rules of corpus, and returns a summary.
func (c *mineCommand) writeResult(
	ctx context.Context, w io.Writer, miner *mine.Miner, corpus *mine.Corpus,
) (summary string, err error) {
	summary = fmt.Sprintf("%s in %s of %s", mine.FormatCount(corpus.FragmentCount(), "distinct fragment"),
		mine.FormatCount(corpus.ModuleCount(), "module"), mine.FormatCount(corpus.ProjectCount(), "project"))
	if mine.IsShard(c.Output) {
		return summary, corpus.WriteShard(w)
	}
	result, err := miner.FindRules(ctx, corpus)
	if err != nil {
		return "", err
	}
	if !result.IsComplete && result.RuleCount == 0 {
		return "", fmt.Errorf("no rule was found, so %s is not written: %w", c.Output, context.Cause(ctx))
	}
	summary += fmt.Sprintf("\n%s, of which the built-in library lacks %d",
		mine.FormatCount(result.RuleCount, "proved rule"), result.NewRuleCount)
	if !result.IsComplete {
		summary += "\nthe search is incomplete"
		if !c.NoCache {
			summary += "; run the command again to resume it"
		}
	}
	_, err = io.WriteString(w, result.Text)
	return summary, err
}
