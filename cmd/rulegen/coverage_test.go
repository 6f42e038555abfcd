package main

import (
	"os"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/alecthomas/kong"
)

func TestCoverageCommands(t *testing.T) {
	t.Chdir(t.TempDir())
	err := os.CopyFS(".", fstest.MapFS{
		"my.rules": {Data: []byte("fold first: sub(x, x) => 0;\nfold second: xor(x, x) => 0;\n")},
		"a.json": {Data: []byte(`{"rulegenCoverage": 1, "after": 5,
			"rules": {"first": {"fired": 1}, "second": {}}}`)},
		"b.json": {Data: []byte(`{"rulegenCoverage": 1, "after": 7,
			"rules": {"second": {"fired": 2}, "unlisted": {}, "fneg_of_fneg": {"fired": 4}}}`)},
	})
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct{ args, expectedError, file, content string }{
		{"report a.json --rules my.rules --min-fired 50 --lcov r.info", "", "r.info", "FNDA:1,first"},
		{"report a.json --rules my.rules --min-fired 51 --html r.html",
			"50.0% of the rules fired, less than 51%", "r.html", "1 of 2 rules fired"},
		{"merge a.json b.json -o sum.json", "", "sum.json", `"after":12`},
		{"report sum.json --rules my.rules --min-fired 100 --json r.json",
			"", "r.json", "\"unknown\": [\n    {\n      \"name\": \"unlisted\""},
		{"merge a.json my.rules -o sum.json", "my.rules:1:2: this is not a coverage profile", "sum.json", `"after":12`},
		{"report a.json --rules my.rules --in other", "the selected files have no rules", "", ""},
		{"diff a.json b.json --max-growth 2", "", "", ""},
		{"diff a.json b.json --max-growth 1", "is +2, more than 1", "", ""},
	} {
		command, err := kong.Must(&coverageCommand{}).Parse(strings.Fields(c.args))
		if err == nil {
			err = command.Run()
		}
		if (err == nil) != (c.expectedError == "") || err != nil && !strings.Contains(err.Error(), c.expectedError) {
			t.Errorf("%s: got %v, expected %q", c.args, err, c.expectedError)
		}
		if content, _ := os.ReadFile(c.file); !strings.Contains(string(content), c.content) {
			t.Errorf("%s: %s lacks %q:\n%s", c.args, c.file, c.content, content)
		}
	}
}
