package verify

import (
	"context"
	"fmt"
	"slices"

	"github.com/rulegen/rulegen/gen/types"
	"github.com/rulegen/rulegen/gen/verify/search"
	"github.com/rulegen/rulegen/gen/verify/symbolic"
	"github.com/rulegen/rulegen/gen/verify/term"
)

// The budgets, in nominal nanoseconds, for exploring one case, for satisfying a premise and for one preference.
const (
	witnessExplorationBudget = 10_000_000
	witnessBudget            = 2_000_000
	preferenceBudget         = 200_000
)

// Samples is [Witnesses] for many rules, in parallel and cached. A trusted rule has none.
func Samples(ctx context.Context, program *types.Program, rules []*types.Rule, count int, opts Options) [][]string {
	samples, store := make([][]string, len(rules)), openCache(program, opts)
	forEachRule(ctx, program, rules, opts, func(_ *worker, i int) {
		if rules[i].Trusted != "" || ctx.Err() != nil {
			return
		}
		key := store.computeKey(rules[i], fmt.Sprint("samples", count))
		modules, isCached := readEntry[[]string](store, key)
		if !isCached {
			modules = Witnesses(program, rules[i], count)
			writeEntry(store, key, modules)
		}
		samples[i] = modules
	})
	return samples
}

// Witnesses returns up to count modules of LLVM IR, each with one function @f on which the pattern and the guards of
// rule should hold. They have common types and typical constants where the rule allows, and attributes and assumes
// from which the analyses can derive what the guards require. A rule about ops that LLVM lacks has none.
func Witnesses(program *types.Program, rule *types.Rule, count int) (modules []string) {
	var problemsByCase [][]*symbolic.Problem
	for _, c := range rule.Cases {
		if problems := listCommonProblems(program, c, 4*count); len(problems) > 0 {
			problemsByCase = append(problemsByCase, problems)
		}
	}
	var searcher search.Searcher
	for round := 0; round < 4*count; round++ {
		for _, problems := range problemsByCase {
			if len(modules) == count {
				return modules
			}
			p := problems[round%len(problems)]
			if model := findPreferredModel(p, &searcher, p.ListPreferences(round)); model != nil {
				if text := p.FormatWitness(model); text != "" && !slices.Contains(modules, text) {
					modules = append(modules, text)
				}
			}
		}
	}
	return modules
}

// listCommonProblems returns about count problems of c at the most common types that LLVM has.
func listCommonProblems(program *types.Program, c *types.Case, count int) (problems []*symbolic.Problem) {
	explorer := symbolic.NewExplorer(program, c, symbolic.Repair{})
	var queue regionQueue
	queue.addRegions(explorer.InitialRegion())
	for work := 0; queue.Len() > 0 && len(problems) < count && work < witnessExplorationBudget; {
		region := queue.takeRegion()
		if region.HasIndex() || region.HasTestFormat() || len(problems) > 0 && region.HasWideInteger() {
			continue
		}
		exploration, err := explorer.Explore(region, witnessExplorationBudget)
		if err != nil {
			return nil
		}
		work += exploration.Work
		queue.addRegions(exploration.Subregions...)
		problems = append(problems, slices.DeleteFunc(exploration.Problems, func(p *symbolic.Problem) bool {
			return p.Unsupported != "" || p.Undef
		})...)
	}
	return problems
}

// SampleRandomWitness returns a module like those of [Witnesses] at types that seed selects, or "" if it finds none.
// The types may be outside the domain of rule.
func SampleRandomWitness(program *types.Program, rule *types.Rule, seed uint64) string {
	const maxAttemptCount = 8
	searcher := search.Searcher{Random: search.Random(seed)}
	for range maxAttemptCount {
		explorer := symbolic.NewExplorer(program, rule.Cases[searcher.IntN(len(rule.Cases))], symbolic.Repair{})
		p := selectRandomProblem(explorer, &searcher.Random)
		if p == nil || p.Unsupported != "" || p.Undef {
			continue
		}
		if model := findPreferredModel(p, &searcher, p.ListRandomPreferences(searcher.IntN)); model != nil {
			return p.FormatWitness(model)
		}
	}
	return ""
}

// selectRandomProblem descends into random subregions, of which it prefers the common ones, and returns a problem of
// the last. It returns nil if that region has none.
func selectRandomProblem(explorer *symbolic.Explorer, random *search.Random) *symbolic.Problem {
	const maxRank = 8
	for region := explorer.InitialRegion(); ; {
		exploration, err := explorer.Explore(region, witnessExplorationBudget)
		if err == nil && len(exploration.Problems) > 0 {
			return exploration.Problems[random.IntN(len(exploration.Problems))]
		}
		rankLimit := region.Rank + random.IntN(1+random.IntN(maxRank))
		subregions := slices.DeleteFunc(exploration.Subregions, func(r symbolic.Region) bool {
			return r.HasIndex() || r.HasTestFormat() || r.Rank > rankLimit
		})
		if len(subregions) == 0 {
			return nil
		}
		region = subregions[random.IntN(len(subregions))]
	}
}

// findPreferredModel returns a model of the premise of p that satisfies as many of preferences as possible, or nil.
func findPreferredModel(p *symbolic.Problem, searcher *search.Searcher, preferences []*term.Term) term.Model {
	b, required := p.Terms, p.Premise
	findModel := func(condition *term.Term, budget int) term.Model {
		rest, definitions := b.EliminateVars(condition, p.BestAnswers)
		if model := searcher.FindModel(rest, b.Bool(true), budget).Model; model != nil {
			return definitions.ExtendModel(model)
		}
		return nil
	}
	model := findModel(required, witnessBudget)
	if model == nil {
		return nil
	}
	for _, preference := range preferences {
		if !model.Holds(preference) {
			better := findModel(b.And(required, preference), preferenceBudget)
			if better == nil {
				continue
			}
			model = better
		}
		required = b.And(required, preference)
	}
	return model
}
