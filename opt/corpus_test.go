package opt

import (
	"os"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/alecthomas/kong"

	"github.com/rulegen/rulegen/gen"
	"github.com/rulegen/rulegen/gen/interp"
	"github.com/rulegen/rulegen/runtime/coverage"
)

// setUpCorpus changes to a new directory of inputs, and returns a function that runs a one-rule tool in it.
func setUpCorpus(t *testing.T) func(args string) error {
	const function = "define i8 @f(i8 %x) {\n  %r = sub i8 %x, %x\n  ret i8 %r\n}\n"
	const mlirFunction = "func.func @f(%x: i8) -> i8 {\n  %r = arith.subi %x, %x : i8\n  return %r : i8\n}\n"
	t.Chdir(t.TempDir())
	err := os.CopyFS(".", fstest.MapFS{
		"in/a.ll":       {Data: []byte(function)},
		"in/notes.txt":  {Data: []byte("no IR")},
		"in/é/b.mlir":   {Data: []byte(mlirFunction)},
		"more/a.ll":     {Data: []byte(function)},
		"bad/second.ll": {Data: []byte(function + "define i8 @g() {\n  ret i8 %undefined\n}\n")},
		"none/x.txt":    {},
	})
	if err != nil {
		t.Fatal(err)
	}
	program, err := gen.Load(gen.Text("my.rules", "fold cancel: sub(x, x) => 0;"))
	if err != nil {
		t.Fatal(err)
	}
	library, err := interp.Library(interp.Table(program), program.Rules)
	if err != nil {
		t.Fatal(err)
	}
	return func(args string) error {
		var f flags
		if _, err := kong.Must(&f).Parse(strings.Fields(args)); err != nil {
			return err
		}
		return Tool{Name: "test", Library: library}.runWithFlags(&f)
	}
}

func readOrEmpty(path string) string {
	content, _ := os.ReadFile(path) // a missing file reads as empty
	return string(content)
}

func TestCorpusContinuesAfterInvalidFile(t *testing.T) {
	run := setUpCorpus(t)
	for _, jobs := range []string{"1", "4"} {
		err := run("bad in more in/a.ll missing.ll --keep-functions " +
			"--output-dir out -j " + jobs + " --coverage " + jobs + ".json")
		if err == nil || err.Error() != "2 of 5 files failed" {
			t.Errorf("got %v", err)
		}
	}
	p, err := coverage.Parse("1.json", []byte(readOrEmpty("1.json")))
	if err != nil {
		t.Fatal(err)
	}
	if p.Rules["cancel"].Fired != 3 || len(p.Texts) != 3 ||
		!slices.Equal(
			p.Unread,
			[]string{"bad/second.ll", "missing.ll"},
		) || readOrEmpty("1.json") != readOrEmpty("4.json") {
		t.Errorf("the profiles are\n%s%s", readOrEmpty("1.json"), readOrEmpty("4.json"))
	}
	entries, err := os.ReadDir("out/bad")
	if err != nil || len(entries) > 0 || !strings.Contains(readOrEmpty("out/more/a.ll"), "ret i8 0") ||
		!strings.Contains(readOrEmpty("out/in/é/b.mlir"), "constant 0") {
		t.Errorf("the results are wrong; out/bad has %v, with error %v", entries, err)
	}
}

func TestOutputDirectoryIsNotAnInput(t *testing.T) {
	run := setUpCorpus(t)
	for range 2 {
		err := run("in --output-dir in/out")
		if err != nil || readOrEmpty("in/out/a.ll") == "" || readOrEmpty("in/out/out/a.ll") != "" {
			t.Errorf("the output paths are wrong, with error %v", err)
		}
	}
}

func TestCoverageOfOneFile(t *testing.T) {
	run := setUpCorpus(t)
	for _, extraFlag := range []string{"", "--trace"} {
		err := run("in/a.ll -o out.ll --coverage p.json " + extraFlag)
		if err != nil || !strings.Contains(readOrEmpty("p.json"), `"cancel":{"fired":1,`) ||
			readOrEmpty("out.ll") == "" {
			t.Errorf("%s: got %v and %s", extraFlag, err, readOrEmpty("p.json"))
		}
	}
}

func TestCorpusUsageErrors(t *testing.T) {
	run := setUpCorpus(t)
	for args, expected := range map[string]string{
		"in":                                 "need one of",
		"in -o out.ll":                       "use --output-dir",
		"in/a.ll more/a.ll --output-dir out": "would both be written to out/a.ll",
		"none --coverage p.json":             "there is no .ll, .bc or .mlir file in none",
		"in --coverage missing/p.json":       "missing/p.json",
		"in --keep-functions":                "needs --coverage",
		"in --why cancel":                    "take one file",
		"--output-dir out":                   "standard input",
	} {
		if err := run(args); err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("%s: got %v, expected %q", args, err, expected)
		}
	}
}
