package launcher

import (
	"os"
	"slices"
	"strings"
	"testing"
)

// newPlan returns a plan with a job for each of commands, whose arguments contain no spaces.
func newPlan(commands ...string) *plan {
	var output string
	for _, command := range commands {
		output += job(strings.Fields(command)).String() + "\n"
	}
	return parsePlan(output)
}

func TestParsePlanSeparatesJobsAndDiagnostics(t *testing.T) {
	expected := job{`C:\clang`, "-cc1", "-DTEXT=\"$é\n warning: \"", ""}
	p := parsePlan("clang version 22\r\nclang: warning: unused\n (in-process)\n" + expected.String() + "\r\n")
	if len(p.jobs) != 1 || !slices.Equal(p.jobs[0], expected) {
		t.Errorf("got jobs %q", p.jobs)
	}
	if p.diagnostics != "clang: warning: unused\n" || p.banner != "clang version 22\r\n" {
		t.Errorf("got diagnostics %q and banner %q", p.diagnostics, p.banner)
	}
}

func TestEachUnitIsRewrittenOnceUnderAStableName(t *testing.T) {
	for expected, p := range map[string]*plan{
		"":        newPlan("clang -cc1 -E -o - -x c a.c", "clang -cc1 -emit-obj -ast-dump -o a.o -x c a.c"),
		"out/a.c": newPlan("clang -cc1 -emit-obj -o out/a.c.o -x c src/a.c"),
		"stdin":   newPlan("clang -cc1 -S -o - -x c -"),
		"a":       newPlan("clang -cc1 -S -o /tmp/a-1.s -x c a.c", "as -o a.o /tmp/a-1.s"),
		"p-a.c p-a.c.1": newPlan(
			"clang -cc1 -emit-obj -o /tmp/1.o -x c x/a.c",
			"clang -cc1 -emit-obj -o /tmp/2.o -x c y/a.c",
			"ld -o p /tmp/1.o /tmp/2.o"),
		"p-b.c": newPlan(
			"clang -cc1 -E -o b.i -x c b.c",
			"clang -cc1 -emit-llvm-bc -o b.bc -x cpp-output b.i",
			"clang -cc1 -S -o b.s -x ir b.bc",
			"clang -cc1as -o b.o b.s",
			"ld -o p b.o"),
	} {
		var names []string
		for index := range p.jobs {
			if p.isFinalCodeGeneration(index) {
				names = append(names, p.nameUnit(index))
			}
		}
		if got := strings.Join(names, " "); got != expected {
			t.Errorf("got %q, expected %q", got, expected)
		}
	}
}

func TestHasOptionSearchesNestedResponseFiles(t *testing.T) {
	t.Chdir(t.TempDir())
	for name, content := range map[string]string{"outer": "-c @inner @outer", "inner": "\"-MJ\" a.json\r\n"} {
		if err := os.WriteFile(name, []byte(content), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	for option, expected := range map[string]bool{"-MJ": true, "-###": false} {
		if hasOption([]string{"clang", "@outer"}, func(arg string) bool { return arg == option }) != expected {
			t.Errorf("%s: expected %v", option, expected)
		}
	}
}
