// Package mine finds the folds that optimized IR has missed, and writes them as proved rules.
//
// [Miner.ReadCorpus] slices a few ops back from each value and counts the distinct fragments. [Miner.FindRules] then
// searches for a cheaper replacement of each fragment on test vectors, generalizes the results with package draft,
// proves them, and merges the rules that subsume each other.
package mine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/rulegen/rulegen/gen"
	"github.com/rulegen/rulegen/gen/interp"
	"github.com/rulegen/rulegen/gen/verify"
	"github.com/rulegen/rulegen/ir"
	rulesruntime "github.com/rulegen/rulegen/runtime"
)

// Options configures a [Miner]. The zero value is the default.
type Options struct {
	// Jobs is the number of goroutines, or 0 for one for each processor.
	Jobs int
	// MinProjects is the number of projects in which a rule must fire.
	MinProjects int
	// MaxRules ends the search once that many rules are found, unless it is 0.
	MaxRules int
	// Verify configures the checker. Its CacheDir and NoCache also apply to the miner's cache.
	Verify verify.Options
}

// Miner runs the phases of mining. It is not safe for concurrent use.
type Miner struct {
	options Options
	table   *ir.Table
	cache   *cache
	workers []*worker
	// loadLibrary compiles the built-in rules, which only classify the rules that synthesis has found.
	loadLibrary func() (*rulesruntime.Library, error)
}

// worker holds the state of one goroutine.
type worker struct {
	*synthesizer
	table *ir.Table
}

// NewMiner returns a miner for the ops of the standard definitions.
func NewMiner(options Options) (*Miner, error) {
	standard, err := gen.Load()
	if err != nil {
		return nil, err
	}
	m := &Miner{options: options, table: interp.Table(standard), cache: openCache(options.Verify)}
	m.loadLibrary = sync.OnceValues(func() (*rulesruntime.Library, error) {
		library, err := gen.Load(gen.Library())
		if err != nil {
			return nil, fmt.Errorf("loading the built-in library: %w", err)
		}
		return interp.Library(m.table, interp.FilterInterpretable(library.Rules))
	})
	if options.Jobs <= 0 {
		options.Jobs = runtime.GOMAXPROCS(0)
	}
	for range options.Jobs {
		m.workers = append(m.workers, &worker{synthesizer: newSynthesizer(m.table), table: m.table})
	}
	return m, nil
}

// CheckSolver returns an error if Z3 is configured but does not run, so that [Miner.FindRules] could prove nothing.
func (m *Miner) CheckSolver(ctx context.Context) error {
	program, err := gen.Load(gen.Text("probe.rules", "fold probe: add(x, 0) => x;"))
	if err != nil {
		return err
	}
	if verdict := verify.Prove(ctx, program, program.Rules, m.options.Verify)[0]; verdict.Status == verify.Unfinished {
		return cmp.Or(context.Cause(ctx), errors.New(verdict.Why))
	}
	return nil
}

// runParallel calls process for the indices from 0 to count-1, in order and in parallel, until ctx ends. It returns
// the number of calls, all of which have returned.
func (m *Miner) runParallel(ctx context.Context, count int, process func(w *worker, index int)) int {
	var nextIndex atomic.Int64
	var group sync.WaitGroup
	for _, w := range m.workers {
		group.Go(func() {
			for ctx.Err() == nil {
				index := int(nextIndex.Add(1) - 1)
				if index >= count {
					return
				}
				process(w, index)
			}
		})
	}
	group.Wait()
	return min(int(nextIndex.Load()), count)
}

// Result is the outcome of a search.
type Result struct {
	// Text is the formatted rule file.
	Text string
	// RuleCount includes the NewRuleCount rules whose example the built-in library does not shorten as much.
	RuleCount, NewRuleCount int
	// IsComplete is false if the context ended before the search did.
	IsComplete bool
}

// FindRules searches corpus for rules, most widespread fragments first. When ctx ends, it returns those found so far.
func (m *Miner) FindRules(ctx context.Context, corpus *Corpus) (*Result, error) {
	s, err := newSearch(m, corpus)
	if err != nil {
		return nil, err
	}
	isComplete, err := s.runRounds(ctx)
	if err != nil {
		return nil, err
	}
	result, err := s.formatResult()
	if err != nil {
		return nil, err
	}
	result.IsComplete = isComplete
	return result, nil
}
