package cpp_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/rulegen/rulegen/gen"
	"github.com/rulegen/rulegen/gen/cpp"
	"github.com/rulegen/rulegen/gen/internal/gentest"
	"github.com/rulegen/rulegen/gen/types"
)

func loadProgram(t *testing.T, source gen.Source) *types.Program {
	t.Helper()
	program, err := gen.Load(source)
	if err != nil {
		t.Fatal(err)
	}
	return program
}

func formatSource(t *testing.T, plugin *cpp.Plugin) string {
	t.Helper()
	var source strings.Builder
	if err := plugin.WriteSource(&source); err != nil {
		t.Fatal(err)
	}
	return source.String()
}

func TestRuleFunctionsMatchGolden(t *testing.T) {
	program := gentest.LoadSource(t, gentest.ReadFile(t, "testdata/style.rules"))
	gentest.RestrictToWidths(program, 1, 64)
	source := formatSource(t, cpp.Translate(program, program.Rules))
	functions := source[strings.Index(source, "STATISTIC("):strings.Index(source, "/// Moves a constant operand")]
	gentest.CompareWithGolden(t, "testdata/style.golden", functions)
}

func TestFileHasOnlyTheHelpersThatItUses(t *testing.T) {
	program := gentest.LoadSource(t, "rule r: udiv(udiv(x, #a), #b) if b /u a == 1 => udiv(x, a * b);")
	source, _, _ := strings.Cut(formatSource(t, cpp.Translate(program, program.Rules)), "STATISTIC(")
	for name, expected := range map[string]bool{"udivTotal": true, "fillPoisonLanes": true, "sdivTotal": false} {
		if strings.Contains(source, name) != expected {
			t.Errorf("expected the presence of %s to be %v", name, expected)
		}
	}
}

func TestUnsupportedRulesAreSkippedWithCause(t *testing.T) {
	for _, test := range []struct{ source, cause string }{
		{"rule r: and(x, #c) if isSubset(demandedBits, c) => x;", "demanded bits and lanes"},
		{"fold r: store(load(p, _), p, _) => erase;", "store: the pass does not rewrite ops that access memory"},
		{"fold r: br(true, a, b) => br(true, b, a);", "br: the pass does not rewrite control flow"},
		{"fold r: or(a, b) if truthTable(root, a, b, b) == 0 => a;", "truthTable: LLVM has no public analysis"},
		{"rule r: fdiv(x, #c) if core.sqrt(c) == 1.0 => x;", "sqrt: APFloat has no square root"},
		{
			`query isEven(x: T) -> bool { let go = "example.com/q.IsEven"; } fold r: and(x, 1) if isEven(x) => 0;`,
			"isEven: the query is implemented in Go",
		},
		{
			"dialect demo; def twice(a: T) -> T where T: int { let traits = [Pure]; } rule r: twice(twice(x)) => x;",
			"demo.twice: it is not an op of LLVM IR",
		},
	} {
		program := gentest.LoadSource(t, "fold kept: add(x, 0) => x;\n"+test.source)
		plugin := cpp.Translate(program, program.Rules)
		if len(plugin.Skipped) != 1 || plugin.Skipped[0].Rule.Name != "r" ||
			!strings.HasPrefix(plugin.Skipped[0].Cause, test.cause) {
			t.Errorf("%s: skipped %v, expected the cause %q", test.source, plugin.Skipped, test.cause)
		}
	}
}

// isIntegerRule reports whether r applies to LLVM IR, and each value that it matches may be an integer, a vector of
// integers or an aggregate.
func isIntegerRule(r *types.Rule) bool {
	excludesIntegers := func(e types.Elem) bool { return e.Class&(types.Int|types.Aggregate|types.IntPred) == 0 }
	return r.Dialect.Name == "llvm" &&
		slices.ContainsFunc(
			r.Cases,
			func(c *types.Case) bool { return !slices.ContainsFunc(c.Elems, excludesIntegers) },
		)
}

func TestMostIntegerRulesOfLibraryAreExported(t *testing.T) {
	const minPercent = 70
	program := loadProgram(t, gen.Library())
	rules := slices.DeleteFunc(slices.Clone(program.Rules), func(r *types.Rule) bool { return !isIntegerRule(r) })
	plugin := cpp.Translate(program, rules)
	countsByCause := map[string]int{}
	for _, skipped := range plugin.Skipped {
		_, cause, _ := strings.CutLast(skipped.Cause, ": ")
		countsByCause[cause]++
	}
	t.Logf("exported %d of %d integer rules; skipped: %v", len(plugin.Exported), len(rules), countsByCause)
	if 100*len(plugin.Exported) < minPercent*len(rules) || len(rules) == 0 {
		t.Errorf("expected at least %d%% to be exported", minPercent)
	}
}
