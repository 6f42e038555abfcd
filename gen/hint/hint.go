// Package hint finds ways to strengthen rules that pass the checker: a guard or a source flag that correctness does not
// need, and a flag that the result could keep. Each hint is a source edit after which the rule is proved.
package hint

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/rulegen/rulegen/gen/syntax"
	"github.com/rulegen/rulegen/gen/types"
	"github.com/rulegen/rulegen/gen/verify"
)

// Kind is the category of a hint.
type Kind uint8

// The kinds of hint.
const (
	UnneededGuard Kind = iota
	UnneededSourceFlag
	PreservableResultFlag
)

// Hint is one change to one rule. The hints of a rule are each proved alone, and may exclude each other.
type Hint struct {
	Kind Kind
	// Rule is the name of the rule, without the suffixes of foreach.
	Rule string
	// Pos is the position of the guard, flag or op that the hint is about.
	Pos     syntax.Pos
	Message string
	// Edits apply to Pos.File.Text. They are sorted and do not overlap.
	Edits []syntax.Edit
}

// String formats the position and the message of h, with the source line.
func (h Hint) String() string {
	return fmt.Sprintf("%s: hint: %s\n%s", h.Pos, h.Message, h.Pos.Excerpt())
}

// candidate is a hint that is yet to be checked.
type candidate struct {
	Hint
	source *ruleSource
	// stronger lists hints that imply this one, in order of preference. They are checked only if this one holds.
	stronger []*candidate
}

// Find returns the hints for the rules of verdicts, in source order. It proves the changed rules with opts.
// A rule in a foreach gets a hint only if the hint holds for all of its instances.
func Find(ctx context.Context, program *types.Program, verdicts []verify.Verdict, opts verify.Options) []Hint {
	var candidates []*candidate
	for _, source := range groupByDeclaration(program, verdicts) {
		candidates = slices.Concat(candidates, source.listGuardCandidates(), source.listSourceFlagCandidates(),
			source.listResultFlagCandidates())
	}
	opts.Progress, opts.OnVerdict = nil, nil
	opts.SkipExplanations = true
	opts.Timeout = cmp.Or(opts.Timeout, verify.DefaultCheckTimeout)
	checker := variantChecker{program: program, opts: opts}
	accepted := checker.selectProved(ctx, candidates)

	var stronger []*candidate
	for _, c := range accepted {
		stronger = append(stronger, c.stronger...)
	}
	stronger = checker.selectProved(ctx, stronger)

	var hints []Hint
	for _, c := range accepted {
		best := c
		if i := slices.IndexFunc(c.stronger, func(s *candidate) bool { return slices.Contains(stronger, s) }); i >= 0 {
			best = c.stronger[i]
		}
		hints = append(hints, best.Hint)
	}
	slices.SortStableFunc(hints, func(a, b Hint) int {
		return cmp.Or(cmp.Compare(a.Pos.File.Name, b.Pos.File.Name), cmp.Compare(a.Pos.Offset, b.Pos.Offset))
	})
	return hints
}
