package main

import (
	"context"
	"fmt"
	"os"

	"github.com/rulegen/rulegen/gen/hint"
	"github.com/rulegen/rulegen/gen/types"
	"github.com/rulegen/rulegen/gen/verify"
)

// hintOptions holds the flag that check and verify share.
type hintOptions struct {
	Hints *bool `negatable:"" help:"Report unneeded guards and flags, and lost flags (default: up to 20 rules)."`
}

// printHints prints the hints for the rules of verdicts on standard error, if they are enabled.
func (o hintOptions) printHints(
	ctx context.Context, program *types.Program, verdicts []verify.Verdict, opts verify.Options,
) error {
	isEnabled := len(verdicts) <= maxRulesListed
	if o.Hints != nil {
		isEnabled = *o.Hints
	}
	if !isEnabled {
		return nil
	}
	for _, h := range hint.Find(ctx, program, verdicts, opts) {
		if _, err := fmt.Fprintln(os.Stderr, h); err != nil {
			return err
		}
	}
	return ctx.Err()
}
