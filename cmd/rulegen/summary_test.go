package main

import (
	"slices"
	"testing"

	"github.com/rulegen/rulegen/gen/types"
	"github.com/rulegen/rulegen/gen/verify"
)

func TestSummaryCountsEachStatusSeparately(t *testing.T) {
	proved := verify.Verdict{Status: verify.Proved}
	tested := verify.Verdict{Status: verify.Tested}
	trusted := verify.Verdict{Status: verify.Trusted}
	for _, test := range []struct {
		verdicts   []verify.Verdict
		expected   string
		minPercent float64
		passes     bool
	}{
		{nil, "0 proved, 0 wrong; 0.0% proved", 0, false},
		{[]verify.Verdict{trusted}, "0 proved, 1 trusted, 0 wrong; 0.0% proved", 0, false},
		{[]verify.Verdict{{Status: verify.OverReals}}, "0 proved, 1 over the reals, 0 wrong; 0.0% proved", 1, false},
		{
			[]verify.Verdict{
				{Status: verify.Proved, IsInteger: true, ProvedWidth: 64},
				{Status: verify.Proved, IsInteger: true},
			},
			"2 proved, 0 wrong; 100.0% proved\n1 of 2 integer rules (50.0%) proved at every width up to 64", 100, true,
		},
		{[]verify.Verdict{proved}, "1 proved, 0 wrong; 100.0% proved", 100, true},
		{[]verify.Verdict{trusted, proved}, "1 proved, 1 trusted, 0 wrong; 50.0% proved (1 of 1 provable)", 100, true},
		{[]verify.Verdict{tested, proved}, "1 proved, 1 tested only, 0 wrong; 50.0% proved", 51, false},
		{
			append(slices.Repeat([]verify.Verdict{proved}, 4999), tested),
			"4999 proved, 1 tested only, 0 wrong; 99.9% proved", 100, false,
		},
	} {
		counts := countVerdicts(test.verdicts)
		if counts.String() != test.expected {
			t.Errorf("got %q, expected %q", counts, test.expected)
		}
		if err := counts.checkMinProved(test.minPercent); (err == nil) != test.passes {
			t.Errorf("%s: --min-proved %g gives %v", counts, test.minPercent, err)
		}
	}
}

func TestVerdictsAreGroupedByStatus(t *testing.T) {
	got := formatVerdicts([]verify.Verdict{
		{Rule: &types.Rule{Name: "a"}, Status: verify.Trusted, Why: "memory"},
		{Rule: &types.Rule{Name: "b"}, Status: verify.Proved, ProvedWidth: 64},
		{Rule: &types.Rule{Name: "e"}, Status: verify.Proved, ProvedWidth: 12},
		{Rule: &types.Rule{Name: "c"}, Status: verify.OverReals},
		{Rule: &types.Rule{Name: "d"}, Status: verify.Tested, Why: "timeout"},
	}, verdictDetail{})
	expected := "e: proved up to width 12\nd: tested only: timeout\nc: over the reals\na: trusted: memory\n"
	if got != expected {
		t.Errorf("got %q, expected %q", got, expected)
	}
}

func TestCheckSummaryCountsEachStatusSeparately(t *testing.T) {
	proved := verify.Verdict{Status: verify.Proved}
	tested := verify.Verdict{Status: verify.Tested}
	trusted := verify.Verdict{Status: verify.Trusted}
	for expected, verdicts := range map[string][]verify.Verdict{
		"1 rule checked (1 proved)":                                            {proved},
		"0 rules checked, 1 trusted and not checked":                           {trusted},
		"2 rules checked (1 proved, 1 tested only), 1 trusted and not checked": {tested, trusted, proved},
	} {
		if got := countVerdicts(verdicts).formatCheckSummary(); got != expected {
			t.Errorf("got %q, expected %q", got, expected)
		}
	}
}
