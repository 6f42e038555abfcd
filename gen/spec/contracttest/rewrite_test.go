package contracttest_test

import (
	"strings"
	"testing"

	"github.com/rulegen/rulegen/gen/interp"
	"github.com/rulegen/rulegen/runtime"
)

// The rules are proved from the contracts, but for the trusted ones. This test covers those too, and the engine: it
// applies the whole library, and compares the runs of each function before and after.
func TestLibraryPreservesMemoryBehavior(t *testing.T) {
	l := loadLibrary(t)
	rules, err := interp.Library(l.table, l.Rules)
	if err != nil {
		t.Fatal(err)
	}
	rewriter := runtime.NewRewriter(runtime.Options{Verify: true}, rules)
	var comparedCount uint64
	for seed := range *functionCount {
		p := generateProgram(t, l.table, seed)
		p.sharesStackSlots = false // erasing a marker extends a lifetime
		runs := listRuns(p)
		if _, err := rewriter.Run(p.function); err != nil {
			t.Fatalf("seed %d: %v\n%s", seed, err, p.text)
		}
		for _, before := range runs {
			if !before.isDefined() || before.isNondeterministic {
				continue
			}
			after := runFunction(p, before.seed, nil)
			if after.outcome == abandoned {
				continue
			}
			comparedCount++
			if !before.hasTraceRefinedBy(after) {
				var rewritten strings.Builder
				for op := range p.function.Ops() {
					rewritten.WriteString(p.function.Source.Describe(op) + "\n")
				}
				t.Fatalf("seed %d: the behavior changes from\n%s\nto\n%s", seed, p.text, &rewritten)
			}
		}
	}
	if comparedCount < *functionCount {
		t.Errorf("only %d runs were compared", comparedCount)
	}
	t.Logf("%d runs compared", comparedCount)
}
