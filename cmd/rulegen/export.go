package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/rulegen/rulegen/gen/alive"
	"github.com/rulegen/rulegen/gen/cpp"
	"github.com/rulegen/rulegen/gen/lint"
	"github.com/rulegen/rulegen/gen/lit"
	"github.com/rulegen/rulegen/gen/types"
	"github.com/rulegen/rulegen/internal/cli"
	"github.com/rulegen/rulegen/internal/outputs"
)

type exportCommand struct {
	selection `embed:""`

	Cpp   string `placeholder:"FILE" help:"Write the C++ source of a pass plugin for LLVM 22."`
	Lit   string `placeholder:"FILE" help:"Write positive and negative tests for lit and FileCheck."`
	Alive string `placeholder:"FILE" help:"Write generic @src and @tgt pairs for Alive2."`
}

// exportedFile is an output that is complete but not yet written.
type exportedFile struct {
	path    string
	write   func(io.Writer) error
	summary string
}

func (c *exportCommand) Run(ctx context.Context) error {
	if c.Cpp == "" && c.Lit == "" && c.Alive == "" {
		return errors.New("no output is selected; specify --cpp, --lit or --alive")
	}
	program, rules, err := c.load()
	if err != nil {
		return err
	}
	err = outputs.Check(cli.ListSourcePaths(program),
		outputs.Output{Option: "--cpp", Path: c.Cpp, Kind: outputs.CPlusPlus},
		outputs.Output{Option: "--lit", Path: c.Lit, Kind: outputs.IR},
		outputs.Output{Option: "--alive", Path: c.Alive, Kind: outputs.IR})
	if err != nil {
		return err
	}
	// Checking computes the domains that the exported code tests.
	if err := lint.Check(ctx, program, rules, lint.Options{Options: newCheckOptions(rules)}); err != nil {
		return err
	}
	files, err := c.generateFiles(ctx, program, rules)
	if err != nil {
		return err
	}
	for _, file := range files {
		if err := outputs.Write(file.path, file.write); err != nil {
			return err
		}
		fmt.Fprintf(os.Stderr, "%s: %s\n", file.path, file.summary)
	}
	return nil
}

// generateFiles returns the selected outputs. The tests that accompany a plugin are those of the rules that it has.
func (c *exportCommand) generateFiles(
	ctx context.Context, program *types.Program, rules []*types.Rule,
) (files []exportedFile, err error) {
	testedRules := rules
	if c.Cpp != "" {
		plugin := cpp.Translate(program, rules)
		for _, skipped := range plugin.Skipped {
			reportSkippedRule(skipped.Rule, "C++", skipped.Cause)
		}
		if len(plugin.Exported) == 0 {
			return nil, errors.New("no rule can be exported as C++")
		}
		testedRules = plugin.Exported
		summary := fmt.Sprintf("%d of %d rules", len(plugin.Exported), len(rules))
		files = append(files, exportedFile{c.Cpp, plugin.WriteSource, summary})
	}
	if c.Lit != "" {
		file, err := c.generateLitFile(ctx, program, testedRules)
		if err != nil {
			return nil, err
		}
		files = append(files, file)
	}
	if c.Alive != "" {
		file, err := c.generateAliveFile(ctx, program, rules)
		if err != nil {
			return nil, err
		}
		files = append(files, file)
	}
	return files, nil
}

func (c *exportCommand) generateLitFile(
	ctx context.Context, program *types.Program, rules []*types.Rule,
) (exportedFile, error) {
	tests, err := lit.Generate(ctx, program, rules)
	if err != nil {
		return exportedFile{}, err
	}
	for _, omission := range tests.Omissions {
		reportSkippedRule(omission.Rule, "a lit test", omission.Cause.Error())
	}
	if tests.TestCount == 0 {
		return exportedFile{}, errors.New("no rule can be exported as a lit test")
	}
	summary := fmt.Sprintf("%d tests, %d of them negative", tests.TestCount, tests.NegativeCount)
	return exportedFile{c.Lit, newTextWriter(tests.Text), summary}, nil
}

func (c *exportCommand) generateAliveFile(
	ctx context.Context, program *types.Program, rules []*types.Rule,
) (exportedFile, error) {
	proofs, err := alive.Generate(ctx, program, rules)
	if err != nil {
		return exportedFile{}, err
	}
	omittedRuleCount := 0
	for _, omission := range proofs.Omissions {
		format := "an Alive2 pair"
		if omission.Part == "" {
			omittedRuleCount++
		} else {
			format += " for " + omission.Part
		}
		reportSkippedRule(omission.Rule, format, omission.Cause)
	}
	if len(proofs.Pairs) == 0 {
		return exportedFile{}, errors.New("no rule can be exported as an Alive2 pair")
	}
	summary := fmt.Sprintf("%d pairs for %d of %d rules", len(proofs.Pairs), len(rules)-omittedRuleCount, len(rules))
	return exportedFile{c.Alive, newTextWriter(proofs.Format()), summary}, nil
}

func newTextWriter(text string) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := io.WriteString(w, text)
		return err
	}
}

// reportSkippedRule prints the cause for which rule is left out of the output in format.
func reportSkippedRule(rule *types.Rule, format, cause string) {
	fmt.Fprintf(os.Stderr, "%s: warning: %s is not exported as %s: %s\n", rule.Decl.Name.Pos, rule.Name, format, cause)
}
