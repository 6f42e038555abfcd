package hint

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/rulegen/rulegen/gen/syntax"
	"github.com/rulegen/rulegen/gen/types"
	"github.com/rulegen/rulegen/gen/verify"
)

// variantChecker checks variants: copies of rules with the edits of a candidate applied.
type variantChecker struct {
	program *types.Program
	opts    verify.Options
}

// selectProved returns the candidates whose variants are well typed and are proved at least as far as the original.
func (v variantChecker) selectProved(ctx context.Context, candidates []*candidate) (proved []*candidate) {
	if len(candidates) == 0 {
		return nil
	}
	program := v.loadVariants(candidates)
	instances := map[string][]*types.Rule{}
	for _, rule := range program.Rules {
		instances[rule.Decl.Name.Text] = append(instances[rule.Decl.Name.Text], rule)
	}
	remaining := map[*candidate][]*types.Rule{}
	for i, c := range candidates {
		rules := instances[formatVariantName(i)]
		if len(rules) == len(c.source.verdicts) && c.changesRule(rules[0]) {
			remaining[c] = rules
			proved = append(proved, c)
		}
	}
	// Most candidates fail on their first instance, so each round checks one instance of those that are left.
	for round := 0; ; round++ {
		var rules []*types.Rule
		var owners []*candidate
		for _, c := range proved {
			if round < len(remaining[c]) {
				rules = append(rules, remaining[c][round])
				owners = append(owners, c)
			}
		}
		if rules == nil {
			return proved
		}
		for i, verdict := range verify.Prove(ctx, program, rules, v.opts) {
			original := owners[i].source.verdicts[round]
			if verdict.Status != verify.Proved || verdict.ProvedWidth < original.ProvedWidth {
				delete(remaining, owners[i])
			}
		}
		proved = slices.DeleteFunc(proved, func(c *candidate) bool { return remaining[c] == nil })
	}
}

// changesRule reports whether the variant of c differs from the original. A flag on an op that the result applies to
// constants has no effect.
func (c *candidate) changesRule(variant *types.Rule) bool {
	return c.Kind != PreservableResultFlag || sumResultFlags(variant) != sumResultFlags(c.source.verdicts[0].Rule)
}

// sumResultFlags returns a checksum of the flag expressions of the ops that rule creates.
func sumResultFlags(rule *types.Rule) (sum int) {
	const flagsArgument = 2
	rule.Cases[0].Result.Walk(func(e *types.Expr) {
		if e.Form == types.Make {
			e.Args[flagsArgument].Walk(func(node *types.Expr) { sum += 1 + node.Int })
		}
	})
	return sum
}

const variantPrefix = "hint_variant_"

func formatVariantName(index int) string { return fmt.Sprint(variantPrefix, index) }

// loadVariants returns a program whose only rules are the well-typed variants of candidates. Each variant follows its
// original in the same file, so that it sees the same dialect, declarations and foreach variables.
func (v variantChecker) loadVariants(candidates []*candidate) *types.Program {
	insertions := map[*syntax.File][]syntax.Edit{}
	for i, c := range candidates {
		decl := c.source.decl
		name := findOutsideBrackets(c.source.tokens, ":")[0] - 1
		rename := syntax.Edit{Start: c.source.tokens[name].Offset, Text: formatVariantName(i)}
		rename.End = getEndOffset(c.source.tokens[name])
		variant := syntax.ApplyEdits(
			decl.Pos.File.Text,
			decl.Pos.Offset,
			decl.End,
			append([]syntax.Edit{rename}, c.Edits...),
		)
		insertion := syntax.Edit{Start: decl.End, End: decl.End, Text: "\n" + variant}
		insertions[decl.Pos.File] = append(insertions[decl.Pos.File], insertion)
	}
	var files []*syntax.File
	for _, original := range v.program.Files {
		file := original
		if edits := insertions[original]; edits != nil {
			slices.SortStableFunc(edits, func(a, b syntax.Edit) int { return a.Start - b.Start })
			// A variant with a syntax error is omitted, which rejects its candidate.
			file, _ = syntax.Parse(
				original.Name,
				[]byte(syntax.ApplyEdits(original.Text, 0, len(original.Text), edits)),
			)
			file.Origin = original.Origin
		}
		filtered := *file
		filtered.Decls = removeOriginalRules(file.Decls)
		files = append(files, &filtered)
	}
	return types.CheckIgnoringErrors(files)
}

// removeOriginalRules returns decls without their examples and without the rules that are not variants.
func removeOriginalRules(decls []*syntax.Decl) (kept []*syntax.Decl) {
	for _, d := range decls {
		isRule := d.Keyword == "rule" || d.Keyword == "fold"
		if d.Keyword == "example" || isRule && !strings.HasPrefix(d.Name.Text, variantPrefix) {
			continue
		}
		filtered := *d
		filtered.Decls = removeOriginalRules(d.Decls)
		kept = append(kept, &filtered)
	}
	return kept
}
