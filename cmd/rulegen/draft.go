package main

import (
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/rulegen/rulegen/gen/draft"
	"github.com/rulegen/rulegen/gen/verify"
	"github.com/rulegen/rulegen/internal/progress"
)

type draftCommand struct {
	File       string `arg:"" help:"LLVM IR or MLIR with pairs such as @src and @tgt, or a .rules file."`
	In         string `placeholder:"TEXT" help:"Draft only the rules in files whose path contains TEXT."`
	NoSiblings bool   `help:"Print one rule for each pair, without a foreach over its sibling forms."`
}

func (c *draftCommand) Run(ctx context.Context) error {
	content, err := os.ReadFile(c.File)
	if err != nil {
		return err
	}
	var bar *progress.Bar
	// Most verdicts are on intermediate rules, which no later command would look up.
	options := draft.Options{NoSiblings: c.NoSiblings, Verify: verify.Options{NoCache: true}}
	options.Progress = func(total int) {
		if bar == nil {
			bar = progress.New("drafting", total)
		} else {
			bar.Step()
		}
	}
	if c.In != "" {
		options.SelectRule = func(_, path string) bool { return strings.Contains(path, c.In) }
	}
	drafts, err := draft.Generalize(ctx, c.File, content, options)
	if bar != nil {
		bar.Step()
	}
	if err != nil {
		return err
	}
	if draft.IsRuleFile(c.File) {
		return c.printRuleFile(content, drafts)
	}
	return printDrafts(drafts)
}

func (c *draftCommand) printRuleFile(content []byte, drafts []draft.Draft) error {
	for _, d := range drafts {
		fmt.Fprintf(os.Stderr, "%s replaces %s\n", d.Name, strings.Join(d.Replaces, ", "))
	}
	fmt.Fprintf(os.Stderr, "generalized rules: %d\n", len(drafts))
	if c.In != "" {
		return printDrafts(drafts)
	}
	_, err := fmt.Print(draft.ReplaceRules(content, drafts))
	return err
}

// printDrafts prints the rules to standard output and the errors to standard error. It fails if there is an error.
func printDrafts(drafts []draft.Draft) error {
	var texts []string
	for _, d := range drafts {
		if d.Err != nil {
			fmt.Fprintln(os.Stderr, d.Err)
		} else {
			texts = append(texts, d.Text)
		}
	}
	if _, err := fmt.Print(strings.Join(texts, "\n")); err != nil || len(texts) == len(drafts) {
		return err
	}
	return fmt.Errorf("%d of %d pairs have no rule", len(drafts)-len(texts), len(drafts))
}
