package mine

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rulegen/rulegen/gen/interp"
	"github.com/rulegen/rulegen/gen/types"
	"github.com/rulegen/rulegen/runtime"
)

// minedRule is a proved rule, and the evidence for it in the corpus.
type minedRule struct {
	// declaration is the source text, with placeholderName.
	declaration string
	library     *runtime.Library
	// patternOps has the op names of each case's pattern, root first.
	patternOps [][]string

	// example is a fragment of the corpus on which the rule fires, with only the facts that it needs.
	example         *fragment
	exampleLocation location
	// isInLibrary means that the built-in library shortens example at least as much.
	isInLibrary bool

	// matches has the fragments on which the rule fires and that consist of the ops of its pattern. Each location has
	// at most one of them, so usage is their sum.
	matches []ruleMatch
	usage
}

type ruleMatch struct {
	entry        *fragmentEntry
	savedOpCount int
}

// newMinedRule compiles rule and counts its locations. example is the fragment of entry that it was drafted from. It
// returns nil if the rule does not shorten example, or could be part of a cycle.
func (s *search) newMinedRule(
	w *worker, declaration string, rule *types.Rule, example *fragment, entry *fragmentEntry,
) (*minedRule, error) {
	if !rule.Shrinks && slices.ContainsFunc(rule.Cases, func(c *types.Case) bool { return c.Created >= c.Removed }) {
		return nil, nil
	}
	library, err := interp.Library(s.table, []*types.Rule{rule})
	if err != nil {
		return nil, err
	}
	builtins, err := s.loadLibrary()
	if err != nil {
		return nil, err
	}
	r := &minedRule{declaration: declaration, library: library, example: example, exampleLocation: entry.firstLocation}
	savedOpCount := r.countSavedOps(w, example)
	// A built-in rule that expands the result again either cycles with the rule, or cancels its gain.
	savedWithBuiltins := w.countSavedOps(runtime.NewRewriter(runtime.Options{}, library, builtins), example)
	if savedOpCount <= 0 || savedWithBuiltins <= 0 {
		return nil, nil
	}
	r.isInLibrary = w.countSavedOps(runtime.NewRewriter(runtime.Options{}, builtins), example) >= savedOpCount
	for _, c := range rule.Cases {
		r.patternOps = append(r.patternOps, listPatternOps(c.Pattern))
	}
	s.findMatches(w, r)
	if len(r.matches) == 0 {
		// The fragment with exactly the ops of the pattern has too many inputs, or lacks a fact.
		r.addMatch(entry, savedOpCount)
	}
	return r, nil
}

// listPatternOps returns the name of each op of pattern, root first.
func listPatternOps(pattern *types.Pattern) []string {
	var names []string
	pattern.Walk(func(p *types.Pattern) {
		if p.Kind == types.Op {
			names = append(names, p.Def.Name)
		}
	})
	return names
}

func (s *search) findMatches(w *worker, r *minedRule) {
	var multisets []string
	for _, opNames := range r.patternOps {
		multisets = append(multisets, formatOpMultiset(opNames))
	}
	slices.Sort(multisets)
	rewriter := runtime.NewRewriter(runtime.Options{}, r.library)
	for _, multiset := range slices.Compact(multisets) {
		for _, entry := range s.entriesByOps[multiset] {
			if savedOpCount := w.countSavedOps(rewriter, w.decodeEntry(entry)); savedOpCount > 0 {
				r.addMatch(entry, savedOpCount)
			}
		}
	}
}

func (r *minedRule) addMatch(entry *fragmentEntry, savedOpCount int) {
	r.matches = append(r.matches, ruleMatch{entry, savedOpCount})
	r.addUsage(entry.usage)
}

// mayMatch reports whether a fragment with opNames, root first, has the root and the other ops of one of r's patterns.
func (r *minedRule) mayMatch(opNames []string) bool {
	return slices.ContainsFunc(r.patternOps, func(required []string) bool {
		isMissing := func(name string) bool { return !slices.Contains(opNames[1:], name) }
		return required[0] == opNames[0] && !slices.ContainsFunc(required[1:], isMissing)
	})
}

func (r *minedRule) countSavedOps(w *worker, f *fragment) int {
	return w.countSavedOps(runtime.NewRewriter(runtime.Options{}, r.library), f)
}

// countSavedOps returns the number of ops by which rewriter shortens f, or 0 if its rules cycle.
func (w *worker) countSavedOps(rewriter *runtime.Rewriter, f *fragment) int {
	module, err := w.buildFragment(f)
	if err != nil {
		return 0
	}
	function := module.Func("f")
	initialCount := countLiveOps(function)
	if _, err := rewriter.Run(function); err != nil {
		return 0
	}
	return initialCount - countLiveOps(function)
}

// subsumes reports whether r saves at least as many ops as other, on the example and on each match of other.
func (r *minedRule) subsumes(w *worker, other *minedRule) bool {
	if !r.mayMatch(other.example.listOpNames()) || r.countSavedOps(w, other.example) <= 0 {
		return false
	}
	return !slices.ContainsFunc(other.matches, func(m ruleMatch) bool {
		return r.countSavedOps(w, w.decodeEntry(m.entry)) < m.savedOpCount
	})
}

// mergeRules returns the rules in order of rank, without those that another one subsumes or that are too rare. Of
// rules that subsume each other, the one with the higher rank or the shorter text remains.
func (s *search) mergeRules() []*minedRule {
	rules := slices.SortedStableFunc(slices.Values(s.rules), func(a, b *minedRule) int {
		return cmp.Or(
			compareUsage(&a.usage, &b.usage),
			cmp.Compare(len(a.declaration), len(b.declaration)),
			strings.Compare(a.declaration, b.declaration),
		)
	})
	rules = slices.DeleteFunc(rules, func(r *minedRule) bool { return len(r.projects) < s.options.MinProjects })
	for i := len(rules) - 1; i >= 0; i-- {
		r := rules[i]
		if slices.ContainsFunc(
			rules,
			func(other *minedRule) bool { return other != r && other.subsumes(s.workers[0], r) },
		) {
			rules = slices.Delete(rules, i, i+1)
		}
	}
	return rules
}
