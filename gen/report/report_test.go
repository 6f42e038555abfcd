package report

import (
	"encoding/json"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/rulegen/rulegen/gen"
	"github.com/rulegen/rulegen/gen/syntax"
	"github.com/rulegen/rulegen/runtime/coverage"
)

// markup would close the page's script element and run its own handler if it were not escaped.
const markup = `</script><img src=x onerror="window.broken=1">`

const sampleRules = `// ` + markup + `
rule fuse: mul(inner @ mul(x, #a), #b) if a != 9 && oneUse(inner)
  => mul(x, a * b);
foreach op in [and, or] {
  fold twice: op(x, x) => x;
}
fold refused: udiv(x, #c) if c == 1 => x;
fold omitted: sub(x, x) => 0;
example fires fuse: ` + "`before` => `after`;\n"

func newSampleProfile() *coverage.Profile {
	return &coverage.Profile{
		Totals: coverage.Totals{Functions: 2, Before: 40, After: 30},
		Rules: map[string]*coverage.Rule{
			"fuse": {
				Refused:  []int{0, 4},
				Declined: 1,
				Fired:    6,
				Saved:    6,
				Places: []coverage.Place{
					{Origin: coverage.Origin{File: "in.ll", Function: markup, Line: 3}, Before: markup, After: "new"},
				},
			},
			"twice.and": {Fired: 2, Saved: 2}, "twice.or": {}, "refused": {Refused: []int{3}},
			"stale": {Fired: 1, Saved: 1}, "add.constants": {Fired: 1, Saved: 1},
		},
	}
}

func newReport(t *testing.T, path, source string, profile *coverage.Profile) *Report {
	program, err := gen.Load(gen.Text(path, source))
	if err != nil {
		t.Fatal(err)
	}
	return New(program, profile, func(f *syntax.File) bool { return !f.Embedded })
}

func renderToString(t *testing.T, write func(io.Writer) error) string {
	var text strings.Builder
	if err := write(&text); err != nil {
		t.Fatal(err)
	}
	return text.String()
}

func assertEqual(t *testing.T, got, expected string) {
	t.Helper()
	if got != expected {
		t.Errorf("got\n%s\nwant\n%s", got, expected)
	}
}

func TestTable(t *testing.T) {
	r := newReport(t, "my.rules", sampleRules, newSampleProfile())
	got := renderToString(t, func(w io.Writer) error { return r.WriteTable(w, 2) })
	assertEqual(t, got, `File      Rules  Covered  Share  Fired  Saved
my.rules      5        2  40.0%      8      8

Rule       Matched  Refused  Declined  Fired  Saved  First at
fuse            11        4         1      6      6  in.ll:3
twice.and        2        0         0      2      2

NEVER FIRED  Matched  Source      Why
refused            3  my.rules:7  failed: c == 1
twice.or           0  my.rules:5  its pattern never matched
… and 1 more (--top 0 lists all)

GUARD NEVER FAILED  Passed  Source      Guard
fuse                    11  my.rules:2  a != 9

NOT IN THESE FILES  Matched  Fired  Saved
stale                     1      1      1

2 of 5 rules fired (40.0%), and 1 guard never failed.
2 functions went from 40 to 30 instructions.
Rules in other files fired 1 time, and saved 1.
`)
}

func TestWarnings(t *testing.T) {
	profile := newSampleProfile()
	profile.Unread = []string{"bad\x1b.ll"}
	profile.Rules["twice.or"].Refused = []int{1}
	got := strings.Join(newReport(t, "my.rules", sampleRules, profile).Warnings(), "\n")
	assertEqual(t, got, `the profile has 1 rule that the rule files lack: stale
1 rule had more guards when the profile was made: twice.or
the profile leaves out 1 file that failed: bad�.ll`)
}

func TestPercentageIsRoundedDown(t *testing.T) {
	assertEqual(
		t,
		Sum{Rules: 5000, Covered: 4999}.FormatPercent()+" "+Sum{Rules: 3, Covered: 3}.FormatPercent(),
		"99.9% 100.0%",
	)
}

func TestJSON(t *testing.T) {
	var got Report
	encoded := renderToString(t, newReport(t, "my.rules", sampleRules, newSampleProfile()).WriteJSON)
	if err := json.Unmarshal([]byte(encoded), &got); err != nil {
		t.Fatal(err)
	}
	fuse, last := got.Files[0].Rules[0], got.Files[0].Rules[4]
	if !slices.Equal(fuse.Guards, []Guard{{"a != 9", 11, 0}, {"oneUse(inner)", 7, 4}}) ||
		fuse.EndLine != 3 || fuse.Places[0].Before != markup ||
		!slices.Equal(fuse.Examples, []Example{{true, "before", "after"}}) ||
		!last.NotRun ||
		got.Unknown[0].Name != "stale" {
		t.Errorf("got %+v and %+v", fuse, last)
	}
}

func TestDerivedFoldsAreLocatedAtTheirDefinitions(t *testing.T) {
	const dialect = "dialect demo;\ndef halve(a: T) -> T where T: int { " +
		"let traits = [Pure, Lanewise]; let hasFolder = 1; let value = a >>s 1; }\n"
	r := newReport(
		t,
		"demo.rules",
		dialect,
		&coverage.Profile{Rules: map[string]*coverage.Rule{"demo.halve.constants": {Fired: 2}}},
	)
	if rules := r.Rules(); len(rules) != 1 || !rules[0].Derived || rules[0].Line != 2 || rules[0].Fired != 2 {
		t.Errorf("got %s", renderToString(t, r.WriteJSON))
	}
}

func TestLCOV(t *testing.T) {
	assertEqual(
		t,
		strings.Join(
			strings.Fields(renderToString(t, newReport(t, "my.rules", sampleRules, newSampleProfile()).WriteLCOV)),
			" ",
		),
		"TN: SF:my.rules FN:2,fuse FNDA:6,fuse FN:5,twice.and FNDA:2,twice.and "+
			"FN:5,twice.or FNDA:0,twice.or "+
			"FN:7,refused FNDA:0,refused "+
			"FN:8,omitted FNDA:0,omitted FNF:5 FNH:2 BRDA:2,0,0,11 BRDA:2,0,1,0 "+
			"BRDA:2,1,0,7 BRDA:2,1,1,4 BRDA:7,0,0,- BRDA:7,0,1,- BRF:6 BRH:3 "+
			"DA:2,6 DA:3,6 DA:5,2 DA:7,0 DA:8,0 LF:5 LH:3 end_of_record",
	)
}

func TestDiff(t *testing.T) {
	text := func(function string, body ...string) coverage.Text {
		return coverage.Text{
			Origin: coverage.Origin{File: "in.ll", Function: function, Line: 2},
			Size:   len(body),
			Body:   strings.Join(body, "\n") + "\n",
		}
	}
	older, newer := newSampleProfile(), newSampleProfile()
	older.Texts = []coverage.Text{text("f", "a", "b", "c"), text("same", "a"), text("unpaired", "a")}
	newer.Texts = []coverage.Text{text("f", "c"), text("same", "a")}
	newer.After = 28
	newer.Rules["added"] = &coverage.Rule{Fired: 1, Saved: 3}
	newer.Rules["twice.and"] = &coverage.Rule{Fired: 1, Saved: 1}
	delete(newer.Rules, "refused")
	d := Compare(older, newer)
	assertEqual(t, renderToString(t, func(w io.Writer) error { return d.Write(w, 0) }), `--- in.ll:2: @f
+++ in.ll:2: @f (-2)
@@ -1,3 +1 @@
-a
-b
 c

Rule       Fired  Saved
added         +1     +3  new
twice.and     -1     -1
refused       +0     +0  removed

Net instructions: -2, from 30 to 28. 3 rules changed.
1 function changed: 1 shorter, 0 longer.
`)
	newer.Functions++
	got := strings.Join(d.Warnings(), "\n")
	assertEqual(t, got, `the runs read different inputs: 2 functions of 40 instructions, and 3 of 40
only one run has 1 function; they are paired by path, name and line`)
}
