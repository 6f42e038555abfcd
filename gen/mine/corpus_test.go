package mine

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// writeFiles creates a file for each path in contentsByPath, in a new working directory.
func writeFiles(t *testing.T, contentsByPath map[string]string) {
	t.Helper()
	t.Chdir(t.TempDir())
	for path, content := range contentsByPath {
		err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(content), 0o666))
		if err != nil {
			t.Fatal(err)
		}
	}
}

func readPaths(t *testing.T, m *Miner, paths ...string) (*Corpus, []error) {
	t.Helper()
	inputs, err := ListInputs(paths, nil)
	if err != nil {
		t.Fatal(err)
	}
	return m.ReadCorpus(t.Context(), inputs)
}

func readValidPaths(t *testing.T, m *Miner, paths ...string) *Corpus {
	t.Helper()
	corpus, errs := readPaths(t, m, paths...)
	if errs != nil {
		t.Fatal(errs)
	}
	return corpus
}

func encodeShard(t *testing.T, corpus *Corpus) []byte {
	t.Helper()
	var content bytes.Buffer
	if err := corpus.WriteShard(&content); err != nil {
		t.Fatal(err)
	}
	return content.Bytes()
}

func saveShard(t *testing.T, corpus *Corpus, path string) {
	t.Helper()
	if err := os.WriteFile(path, encodeShard(t, corpus), 0o666); err != nil {
		t.Fatal(err)
	}
}

// formatFunction returns a function of the i32 parameters %x and %y that runs statements and returns the i32 %r.
func formatFunction(name string, statements ...string) string {
	return fmt.Sprintf("define i32 @%s(i32 %%x, i32 %%y) {\n  %s\n  ret i32 %%r\n}\n",
		name, strings.Join(statements, "\n  "))
}

func TestProjectOfInput(t *testing.T) {
	writeFiles(t, map[string]string{
		"c/zlib--inflate.ll": "", "c/lua/src/vm.ll": "", "c/lua/src/vm.bc": "", "c/top.ll": "", "c/notes.txt": "",
		"d/sub/main.ll": "",
	})
	for _, test := range []struct {
		paths    []string
		pattern  *regexp.Regexp
		expected []string
	}{
		{[]string{"c"}, nil, []string{"c/lua", "c", "zlib"}},
		{[]string{"c/lua", "d/"}, nil, []string{"c/lua", "d"}},
		{[]string{"c/lua/src/vm.ll", "./c/lua/src/vm.ll"}, nil, []string{"c/lua/src"}},
		{[]string{"c"}, regexp.MustCompile(`^c/(\w+)/`), []string{"lua", "c", "zlib"}},
	} {
		inputs, err := ListInputs(test.paths, test.pattern)
		var projects []string
		for _, input := range inputs {
			projects = append(projects, input.Project)
		}
		if err != nil || !slices.Equal(projects, test.expected) {
			t.Errorf("the projects of %q are %q, %v; expected %q", test.paths, projects, err, test.expected)
		}
	}
}

func TestEqualFragmentsAreCountedTogether(t *testing.T) {
	writeFiles(t, map[string]string{
		"a--1.ll": formatFunction("f", "%a = xor i32 %x, 2", "%r = add i32 %a, %y"),
		"a--2.ll": strings.ReplaceAll(formatFunction("g", "%b = xor i32 %y, 2", "%r = add i32 %x, %b"), "\n", "\r\n"),
		"b--1.mlir": "func.func @f(%x: i32, %y: i32) -> i32 {\n  %c = arith.constant 2 : i32\n" +
			"  %a = arith.xori %x, %c : i32\n  %r = arith.addi %y, %a : i32\n  return %r : i32\n}\n",
		"c--1.ll": "define <2 x i32> @f(<2 x i32> %x, <2 x i32> %y) {\n  %a = xor <2 x i32> %x, splat (i32 2)\n" +
			"  %r = add <2 x i32> %a, %y\n  ret <2 x i32> %r\ndead:\n  %d = add i32 %d, 1\n  br label %dead\n}\n",
	})
	m := newTestMiner(t)
	var actual []string
	for _, entry := range readValidPaths(t, m, ".").listEntries() {
		opNames := m.workers[0].decodeEntry(entry).listOpNames()
		actual = append(actual, fmt.Sprint(opNames, entry.projects, entry.locationCount, entry.firstLocation))
	}
	slices.Sort(actual)
	expected := []string{"[add xor] [a b c] 4 a--1.ll:3", "[add] [a b c] 4 a--1.ll:3", "[xor] [a b c] 4 a--1.ll:2"}
	if !slices.Equal(actual, expected) {
		t.Errorf("the fragments are %q, expected %q", actual, expected)
	}
}

func TestMergedShardsEqualOneRun(t *testing.T) {
	writeFiles(t, map[string]string{
		"b--1.ll": formatFunction("f", "%a = shl i32 %x, 2", "%r = add i32 %a, %y"),
		"a--1.ll": formatFunction("f", "%a = shl i32 %x, 2", "%r = sub i32 %a, %y"),
		"a--2.ll": formatFunction("f", "%r = sub i32 %x, %y"),
	})
	m := newTestMiner(t)
	expected := encodeShard(t, readValidPaths(t, m, "."))
	saveShard(t, readValidPaths(t, m, "b--1.ll", "a--2.ll"), "first.fragments")
	saveShard(t, readValidPaths(t, m, "a--1.ll"), "second.fragments")
	for _, other := range []string{"second.fragments", "a--1.ll"} {
		if !bytes.Equal(encodeShard(t, readValidPaths(t, m, "first.fragments", other)), expected) {
			t.Errorf("first.fragments and %s do not merge to the counts of one run", other)
		}
	}
	_, errs := readPaths(t, m, "first.fragments", "a--2.ll")
	if fmt.Sprint(errs) != "[a--2.ll and first.fragments both count the fragments of a--2.ll]" {
		t.Errorf("a module that is counted twice gives %v", errs)
	}
}

func TestInvalidInputDoesNotLoseTheOthers(t *testing.T) {
	var outOfRange bytes.Buffer
	if err := writeCompressedJSON(
		&outOfRange,
		&shard{Format: shardFormat, Fragments: []shardFragment{{}}},
	); err != nil {
		t.Fatal(err)
	}
	writeFiles(t, map[string]string{
		"1.ll":        formatFunction("f", "%r = add i32 %x, %missing"),
		"2.fragments": "this is not compressed",
		"3.fragments": outOfRange.String(),
		"4.ll":        formatFunction("f", "%r = add i32 %x, %y"),
	})
	corpus, errs := readPaths(t, newTestMiner(t), ".")
	expected := []string{"1.ll:2:", "2.fragments is not a valid shard", "3.fragments is not a valid shard: fragment 0"}
	if !slices.EqualFunc(
		errs,
		expected,
		func(err error, prefix string) bool { return strings.HasPrefix(err.Error(), prefix) },
	) {
		t.Errorf("the errors are %v, expected the prefixes %q", errs, expected)
	}
	if corpus.ModuleCount() != 1 || corpus.FragmentCount() != 1 {
		t.Errorf(
			"there are %d modules and %d fragments, expected 1 of each",
			corpus.ModuleCount(),
			corpus.FragmentCount(),
		)
	}
}

func TestUnreadFilesAreReported(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, errs := newTestMiner(t).ReadCorpus(ctx, []Input{{Path: "a.ll"}})
	if fmt.Sprint(errs) != "[1 of 1 files were not read: context canceled]" {
		t.Errorf("the errors are %v", errs)
	}
}

func TestTruncatedCacheEntryIsRecomputed(t *testing.T) {
	c := newTestMiner(t).cache
	computeCount := 0
	lookUp := func() {
		result, err := computeCached(c, "test", "input", func() (*draftResult, error) {
			computeCount++
			return &draftResult{Rule: "text"}, nil
		})
		if err != nil || result.Rule != "text" {
			t.Fatalf("the result is %v, %v", result, err)
		}
	}
	lookUp()
	lookUp()
	paths, _ := filepath.Glob(filepath.Join(c.directory, "test-*"))
	if computeCount != 1 || len(paths) != 1 {
		t.Fatalf("two lookups computed %d times and wrote %q", computeCount, paths)
	}
	if err := os.Truncate(paths[0], 20); err != nil {
		t.Fatal(err)
	}
	lookUp()
	if computeCount != 2 {
		t.Error("a truncated entry was used")
	}
}
