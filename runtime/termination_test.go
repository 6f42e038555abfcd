package runtime_test

import (
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/rulegen/rulegen/generated"
	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/runtime"
)

var (
	functionCount = flag.Int("functions", 20000, "number of random functions in TestBuiltinRulesTerminate")
	searchSeed    = flag.Uint64("seed", 1, "seed of TestBuiltinRulesTerminate")
)

// maxInstructionSeeds limits the size of a generated function.
const maxInstructionSeeds = 7

// rulePair is two rules of which the second fired directly after the first, at the op that the first created.
type rulePair struct{ first, second int }

// pairRecorder is an observer that collects the rule pairs of one run. A cycle consists of such pairs.
type pairRecorder struct {
	pairs      []rulePair
	lastRule   int
	lastResult *ir.Value
}

func (*pairRecorder) Failed(int, *ir.Value, runtime.Outcome) {}
func (*pairRecorder) Fired(int, int)                         {}

func (r *pairRecorder) Firing(rule int, root, result *ir.Value, newOps []*ir.Op, inner bool) {
	if inner || len(newOps) == 0 {
		return
	}
	// A rule with no predecessor is paired with itself.
	pair := rulePair{rule, rule}
	if root == r.lastResult {
		pair.first = r.lastRule
	}
	r.pairs = append(r.pairs, pair)
	r.lastRule, r.lastResult = rule, result
}

// mutateSeeds returns a copy of seeds with one seed replaced, inserted or deleted.
func mutateSeeds(rng *rand.Rand, seeds []uint64) []uint64 {
	seeds = slices.Clone(seeds)
	i := rng.IntN(len(seeds))
	switch choice := rng.IntN(6); {
	case choice == 0 && i > 0:
		return slices.Delete(seeds, i, i+1)
	case choice < 3 && len(seeds) <= maxInstructionSeeds:
		return slices.Insert(seeds, i+1, rng.Uint64())
	}
	seeds[i] = rng.Uint64()
	return seeds
}

// findCycles rewrites count random functions with libraries, and calls report once for each distinct cycle. Like a
// coverage-guided fuzzer, it mutates the functions that were the first to produce some rule pair.
func findCycles(t *testing.T, count int, report func(*runtime.CycleError, string), libraries ...*runtime.Library) {
	rng := rand.New(rand.NewPCG(*searchSeed, 0))
	var recorder pairRecorder
	rewriter := runtime.NewRewriter(runtime.Options{Observer: &recorder}, libraries...)
	var corpus [][]uint64
	seenPairs := map[rulePair]bool{}
	seenCycles := map[string]bool{}
	for range count {
		seeds := []uint64{rng.Uint64(), rng.Uint64(), rng.Uint64(), rng.Uint64(), rng.Uint64()}
		if len(corpus) > 0 && rng.IntN(5) > 0 {
			seeds = mutateSeeds(rng, pickOne(rng, corpus...))
		}
		src := generateFunction(seeds)
		f := parseModule(t, src).Funcs()[0]
		recorder = pairRecorder{pairs: recorder.pairs[:0]}
		_, err := rewriter.Run(f)
		if err := f.Verify(); err != nil {
			t.Fatalf("%v\n%s", err, src)
		}
		if cycle, ok := errors.AsType[*runtime.CycleError](err); ok && !seenCycles[fmt.Sprint(cycle.Rules)] {
			seenCycles[fmt.Sprint(cycle.Rules)] = true
			report(cycle, src)
		}
		pairCount := len(seenPairs)
		for _, pair := range recorder.pairs {
			seenPairs[pair] = true
		}
		if len(seenPairs) > pairCount {
			corpus = append(corpus, seeds)
		}
	}
	t.Logf("%d functions produced %d rule pairs", count, len(seenPairs))
}

func TestBuiltinRulesTerminate(t *testing.T) {
	report := func(cycle *runtime.CycleError, src string) { t.Errorf("%v\n%s", cycle, src) }
	findCycles(t, *functionCount, report, generated.Library)
}

func TestSearchFindsInjectedCycle(t *testing.T) {
	// The built-in rules invert the comparison again.
	const rule = "rule invert: select(once(icmp(eq, a, b)), x, y) => select(icmp(ne, a, b), y, x);"
	injected := loadLibrary(t, rule, false)
	isFound := false
	report := func(cycle *runtime.CycleError, _ string) { isFound = isFound || slices.Contains(cycle.Rules, "invert") }
	findCycles(t, 200, report, injected, generated.Library)
	if !isFound {
		t.Error("the search found no cycle with the injected rule")
	}
}

// Under %kept == %value, %low folds to %kept, which is computed from %low.
func TestSubstitutionDoesNotReplaceValueByItsUser(t *testing.T) {
	module := parseModule(t, `define i8 @f(i8 noundef %value) {
  %low = and i8 %value, 3
  %small = icmp slt i8 %value, 4
  %kept = select i1 %small, i8 %low, i8 0
  %same = icmp eq i8 %kept, %value
  %out = select i1 %same, i8 %low, i8 0
  ret i8 %out
}`)
	if _, err := runtime.NewRewriter(runtime.Options{}, generated.Library).Run(module.Funcs()[0]); err != nil {
		t.Error(err)
	}
}
