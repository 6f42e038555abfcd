package mine

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/rulegen/rulegen/gen"
	"github.com/rulegen/rulegen/gen/draft"
	"github.com/rulegen/rulegen/gen/verify"
	"github.com/rulegen/rulegen/internal/progress"
)

const (
	// attemptsPerRound is the number of candidates that are generalized before the others are ranked again. It is
	// fixed, so that the rules do not depend on the number of goroutines.
	attemptsPerRound = 16
	// maxAttemptsWithoutProgress is the number of successive candidates of a shape that may be generalized without
	// covering another, before the shape is abandoned.
	maxAttemptsWithoutProgress = 2
	// placeholderName is the name of a rule until its rank is known.
	placeholderName = "mined_rule"
)

// attempt is the generalization of one candidate.
type attempt struct {
	candidate *candidate
	// rule is nil if the candidate yields none.
	rule *minedRule
	err  error
}

func (s *search) hasEnoughRules() bool {
	return s.options.MaxRules > 0 && len(s.rules) >= s.options.MaxRules && len(s.mergeRules()) >= s.options.MaxRules
}

// generalizeCandidates turns the most widespread candidates into rules, and returns how many it selected. label is for
// the progress bar.
func (s *search) generalizeCandidates(ctx context.Context, label string) (attemptCount int, err error) {
	attempts := s.selectCandidates(ctx)
	bar := progress.New(label+": generalizing", len(attempts))
	defer bar.Clear()
	s.runParallel(ctx, len(attempts), func(w *worker, i int) {
		attempts[i].rule, attempts[i].err = s.generalizeCandidate(ctx, w, attempts[i].candidate)
		bar.Step()
	})
	for _, a := range attempts {
		if a.err != nil && ctx.Err() == nil {
			return 0, a.err
		}
		if a.rule != nil {
			s.rules = append(s.rules, a.rule)
		}
	}
	return len(attempts), nil
}

// selectCandidates drops the candidates that a rule covers and the groups that are exhausted. It then removes and
// returns the most widespread candidate of each of the best groups.
func (s *search) selectCandidates(ctx context.Context) []attempt {
	groups := slices.Collect(maps.Values(s.groupsByShape))
	s.runParallel(ctx, len(groups), func(w *worker, i int) {
		group := groups[i]
		previousCount := len(group.candidates)
		group.candidates = slices.DeleteFunc(group.candidates, func(c *candidate) bool { return s.isCovered(w, c) })
		if len(group.candidates) < previousCount {
			group.attemptsWithoutProgress = 0
		}
		group.usage = usage{}
		for _, c := range group.candidates {
			group.addUsage(c.entry.usage)
		}
	})
	slices.SortFunc(groups, func(a, b *candidateGroup) int {
		return cmp.Or(compareUsage(&a.usage, &b.usage), strings.Compare(a.shape, b.shape))
	})
	var attempts []attempt
	var selectedOps []string
	for _, group := range groups {
		if len(group.candidates) == 0 || group.attemptsWithoutProgress >= maxAttemptsWithoutProgress {
			delete(s.groupsByShape, group.shape)
			continue
		}
		// One rule often covers several groups with the same ops, so the others wait for the next round.
		ops := formatOpMultiset(group.candidates[0].opNames)
		if len(attempts) == attemptsPerRound || len(group.projects) < s.options.MinProjects ||
			slices.Contains(selectedOps, ops) {
			continue
		}
		slices.SortStableFunc(group.candidates, func(a, b *candidate) int {
			return compareUsage(&a.entry.usage, &b.entry.usage)
		})
		selectedOps = append(selectedOps, ops)
		attempts = append(attempts, attempt{candidate: group.candidates[0]})
		group.attemptsWithoutProgress++
		group.candidates = group.candidates[1:]
	}
	return attempts
}

// isCovered reports whether one of s.rules shortens the fragment of c.
func (s *search) isCovered(w *worker, c *candidate) bool {
	for ; c.checkedRuleCount < len(s.rules); c.checkedRuleCount++ {
		if r := s.rules[c.checkedRuleCount]; r.mayMatch(c.opNames) && r.countSavedOps(w, w.decodeEntry(c.entry)) > 0 {
			return true
		}
	}
	return false
}

// draftResult is the cached outcome of generalizing one pair.
type draftResult struct {
	// Rule is "" if the pair is invalid, or has no rule.
	Rule string `json:"rule"`
}

// generalizeCandidate returns the proved rule for c, or nil if there is none.
func (s *search) generalizeCandidate(ctx context.Context, w *worker, c *candidate) (*minedRule, error) {
	r, err := decodeRewrite(w.operations, c.encoding)
	if err != nil {
		return nil, err
	}
	pair, err := w.formatPair(r)
	if err != nil {
		return nil, err
	}
	drafted, err := computeCached(s.cache, "rule", pair, func() (*draftResult, error) {
		if !w.testRewrite(r, confirmAttemptCount) {
			return &draftResult{}, nil
		}
		return s.draftRule(ctx, pair)
	})
	if err != nil || drafted.Rule == "" {
		return nil, err
	}
	program, err := gen.Load(gen.Text(placeholderName+".rules", drafted.Rule))
	if err != nil {
		return nil, nil //nolint:nilerr // a cached rule of another build need not load
	}
	if verify.Prove(ctx, program, program.Rules, s.options.Verify)[0].Status != verify.Proved {
		return nil, nil
	}
	return s.newMinedRule(w, drafted.Rule, program.Rules[0], r.source, c.entry)
}

// draftRule generalizes the functions @src and @tgt in pair.
func (s *search) draftRule(ctx context.Context, pair string) (*draftResult, error) {
	options := draft.Options{NoSiblings: true, Shrinks: true, Verify: s.options.Verify}
	drafts, err := draft.Generalize(ctx, placeholderName+".ll", []byte(pair), options)
	if err != nil {
		return nil, err
	}
	declaration := drafts[0].Rule
	// A plain rule may leave the op count unchanged where a matched op has other uses.
	if strings.HasPrefix(declaration, "rule ") {
		declaration = "shrinks " + declaration
	}
	return &draftResult{Rule: declaration}, ctx.Err()
}
