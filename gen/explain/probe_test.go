package explain_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/rulegen/rulegen/gen/explain"
	"github.com/rulegen/rulegen/gen/internal/gentest"
	"github.com/rulegen/rulegen/gen/types"
	"github.com/rulegen/rulegen/runtime"
)

func TestReportNamesTheFailedPart(t *testing.T) {
	const (
		flagged  = "fold f: sub(add[nsw](x, #c), #c) if c != 5 => x;"
		compared = "fold f: select(icmp(ult, x, y), x, 0) if false => y;"
	)
	for _, c := range []struct{ rules, body, expected string }{
		{flagged, "%a = add nsw i8 %x, 3; %r = sub i8 %a, 3; ret i8 %r", "f fired 1 time."},
		{flagged, "%r = xor i8 %x, 3; ret i8 %r", "Its root is sub, and no such op was tried"},
		{flagged, "%r = sub i8 %x, 3; ret i8 %r", "test.rules:1:13: expected add, found %x"},
		{flagged, "%a = add i8 %x, 3; %r = sub i8 %a, 3; ret i8 %r", "the flags do not match: %a = add i8 %x, 3"},
		{flagged, "%a = add nsw i8 %x, %y; %r = sub i8 %a, 3; ret i8 %r", "expected a constant, found %y"},
		{flagged, "%a = add nsw i8 %x, 3; %r = sub i8 %a, 4; ret i8 %r", "expected i8 3 again, found i8 4"},
		{flagged, "%a = add nsw i8 %x, 5; %r = sub i8 %a, 5; ret i8 %r", "this guard is false: c != 5"},
		{flagged, "%a = add nsw i8 %x, 5; %r = sub i8 %a, 5; ret i8 %r", "  x = i8 %x, with 1 use\n  c = i8 5\n"},
		{compared, "%c = icmp eq i8 %x, %y; %r = select i1 %c, i8 %x, i8 0; ret i8 %r", "the predicate differs"},
		// Only the commuted comparison gets as far as the literal.
		{compared, "%c = icmp ugt i8 %y, %x; %r = select i1 %c, i8 %x, i8 1; ret i8 %r", "expected 0, found i8 1"},
		{
			"fold g: and(x, x) => x; fold f: and(x, x) => x;",
			"%r = and i8 %x, %x; ret i8 %r", "it would fire, but g comes first",
		},
	} {
		report := runProbe(t, gentest.LoadSource(t, c.rules), c.body)
		if !strings.Contains(report, c.expected) {
			t.Errorf("%s\non %s: expected %q in:\n%s", c.rules, c.body, c.expected, report)
		}
	}
}

func TestReportNamesTheTypeOutsideTheDomain(t *testing.T) {
	program := gentest.LoadSource(t, "fold f: sub(x, x) => 0;")
	gentest.RestrictToWidths(program, 16, 32)
	report := runProbe(t, program, "%r = sub i8 %x, %x; ret i8 %r")
	if !regexp.MustCompile(`outside the checked domain of the rule: .*i8(?s:.*)checked for .*16`).MatchString(report) {
		t.Errorf("unexpected report:\n%s", report)
	}
}

// runProbe returns the report on the rule f of program, for a function of i8 %x and i8 %y.
func runProbe(t *testing.T, program *types.Program, body string) string {
	t.Helper()
	library := gentest.CompileRules(t, program)
	probe := explain.NewProbe(program, "f", "test.ll", runtime.Options{}, []*runtime.Library{library})
	if _, err := probe.Rewriter.Run(gentest.ParseFunc(t, library.Table, "i8 %x, i8 %y", body)); err != nil {
		t.Fatal(err)
	}
	return probe.Report()
}
