package alive

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/rulegen/rulegen/gen/internal/concrete"
	"github.com/rulegen/rulegen/gen/internal/gentest"
	"github.com/rulegen/rulegen/gen/types"
)

func generateFile(t *testing.T, program *types.Program) File {
	t.Helper()
	file, err := Generate(t.Context(), program, program.Rules)
	if err != nil {
		t.Fatal(err)
	}
	return file
}

const samplesPerPair = 6000

// evaluatePairs executes the pairs of the rule file at path on sample arguments. It returns the rules of the file, and
// those that have a counterexample. It fails the test if a pair is missing, or its source is never defined.
func evaluatePairs(t *testing.T, path string) (rules, refuted []*types.Rule) {
	program := gentest.LoadSource(t, gentest.ReadFile(t, path))
	environment := concrete.NewEnvironment(program)
	file, err := instantiateRules(t.Context(), environment, program.Rules)
	if err != nil || file.Omissions != nil {
		t.Fatal(err, file.Omissions)
	}
	evaluator, rng := environment.NewEvaluator(), rand.New(rand.NewPCG(1, 2))
	for _, pair := range file.Pairs {
		isEverDefined := false
		for range samplesPerPair {
			arguments := evaluator.DrawArguments(pair.source, rng)
			expected := evaluator.Execute(pair.source, arguments)
			isEverDefined = isEverDefined || expected.IsWellDefined()
			if expected.Status == concrete.Completed && !evaluator.Execute(pair.target, arguments).MayRefine(expected) {
				refuted = append(refuted, pair.Rule)
			}
		}
		if !isEverDefined {
			t.Errorf("the pair %s is vacuous", pair.Name)
		}
	}
	return program.Rules, slices.Compact(refuted)
}

func TestPairsOfCorrectRulesRefine(t *testing.T) {
	_, refuted := evaluatePairs(t, "testdata/correct.rules")
	for _, r := range refuted {
		t.Errorf("a pair of %s has a counterexample", r.Name)
	}
}

func TestPairsOfWrongRulesHaveCounterexamples(t *testing.T) {
	rules, refuted := evaluatePairs(t, "testdata/wrong.rules")
	for _, r := range rules {
		if !slices.Contains(refuted, r) {
			t.Errorf("no pair of %s has a counterexample", r.Name)
		}
	}
}

func TestOutputMatchesGoldenFile(t *testing.T) {
	program := gentest.LoadSource(t, gentest.ReadFile(t, "testdata/correct.rules"))
	gentest.CompareWithGolden(t, "testdata/correct.ll", generateFile(t, program).Format())
}

func TestInexpressibleRulesAreReported(t *testing.T) {
	for source, expected := range map[string]string{
		"rule f: phi(each(z[] @ zext(x[]))) if all(oneUse(z)) => zext(phi(x));": "control flow, through phi",

		"rule f: store(poison, _, _) => erase;":                    "memory or side effects, through store",
		"fold f: shufflevector(poison, poison, m) => poison;":      "it matches any list",
		"rule f: fadd[reassoc](fadd(x, y), y) => fadd(x, y);":      "no exact model of the flag reassoc",
		"rule f: fdiv(x, #c) => fmul(x, 1.0 / c);":                 "it applies f/ to a constant",
		"fold f: and(x, #c) if c <u 3 && c >u 7 => x;":             "no arguments were found",
		"fold f: icmp(p, x, y) if p == eq && p == ne => false;":    "the guards are false",
		"fold f: udiv(x, 0) => poison;":                            "no arguments were found",
		"fold f: add(x, y) if simplify(udiv(x, y)) is v => v;":     "udiv, which may trap",
		"fold f: extractelement(#c, 0) => lane(c, 0);":             "lanes of a vector",
		"fold f: add(x, y) if (x == y ? true : nonZero(x)) => y;":  "inspects the IR",
		"fold f: insertelement(v, _, 0) if !demandedLane(0) => v;": "demanded lanes",
	} {
		file := generateFile(t, gentest.LoadSource(t, source))
		if file.Pairs != nil || len(file.Omissions) != 1 || !strings.Contains(file.Format(), expected) {
			t.Errorf("%s\nexpected only the cause %q, got:\n%s", source, expected, file.Format())
		}
	}
}

func TestUnsatisfiablePredicateIsReported(t *testing.T) {
	const source = "fold f: icmp(p, _, #c) if (p == ult || p == ugt) && c == 0 && (p == ult || c != 0) => false;"
	file := generateFile(t, gentest.LoadSource(t, source))
	hasExpectedPair := len(file.Pairs) == 1 && file.Pairs[0].Name == "f_ult"
	if !hasExpectedPair || len(file.Omissions) != 1 || file.Omissions[0].Part != "ugt" {
		t.Errorf("unexpected output:\n%s", file.Format())
	}
}

func TestTypesAreInsideTheCheckedDomain(t *testing.T) {
	program := gentest.LoadSource(t, "fold f: sub(x, x) => 0;")
	gentest.RestrictToWidths(program, 20, 40)
	if text := generateFile(t, program).Format(); !strings.Contains(text, "@src_f(i32 %x)") {
		t.Errorf("expected the type i32:\n%s", text)
	}
}
