package main

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/rulegen/rulegen/gen"
	"github.com/rulegen/rulegen/rules"
)

// extractInputs writes the archive's files under before/ to a temporary directory, and returns the directory
// and the paths to upgrade. included.rules is not among them.
func extractInputs(t *testing.T, archive *txtar.Archive, encode func(string) string) (string, []string) {
	t.Helper()
	directory := t.TempDir()
	var paths []string
	for _, file := range archive.Files {
		name, isInput := strings.CutPrefix(file.Name, "before/")
		if !isInput {
			continue
		}
		path := filepath.Join(directory, name)
		if err := os.WriteFile(path, []byte(encode(string(file.Data))), 0o600); err != nil {
			t.Fatal(err)
		}
		if name != "included.rules" {
			paths = append(paths, path)
		}
	}
	return directory, paths
}

func readArchive(t *testing.T, name string) *txtar.Archive {
	t.Helper()
	archive, err := txtar.ParseFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	return archive
}

// checkOutputs compares directory with the archive: each file must equal its version under after/, or else its input.
func checkOutputs(t *testing.T, archive *txtar.Archive, directory string, encode func(string) string) {
	t.Helper()
	expected := map[string]string{}
	for _, file := range archive.Files {
		expected[filepath.Base(file.Name)] = string(file.Data)
	}
	for name, text := range expected {
		actual, err := os.ReadFile(filepath.Join(directory, name))
		if err != nil {
			t.Fatal(err)
		}
		if filepath.Ext(name) != ".json" {
			text = encode(text)
		}
		if string(actual) != text {
			t.Errorf("%s is\n%s\nexpected\n%s", name, actual, text)
		}
	}
}

func encodeUnix(text string) string { return text }

func encodeWindows(text string) string { return "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n") }

func TestUpgradedFilesLoad(t *testing.T) {
	archive := readArchive(t, "upgrade.txtar")
	for _, encode := range []func(string) string{encodeUnix, encodeWindows} {
		directory, paths := extractInputs(t, archive, encode)
		source := gen.File(filepath.Join(directory, "my.rules"))
		if _, err := gen.Load(source); err == nil {
			t.Fatal("my.rules loads before the upgrade")
		}
		// The second run must change nothing.
		for range 2 {
			if err := upgradeFiles(paths); err != nil {
				t.Fatal(err)
			}
			checkOutputs(t, archive, directory, encode)
		}
		if _, err := gen.Load(source); err != nil {
			t.Error(err)
		}
	}
}

func TestManualEditsAreReported(t *testing.T) {
	archive := readArchive(t, "manual.txtar")
	directory, paths := extractInputs(t, archive, encodeUnix)
	err := upgradeFiles(paths)
	if err == nil {
		t.Fatal("expected an error")
	}
	for message := range strings.Lines(string(archive.Comment)) {
		if !strings.Contains(err.Error(), strings.TrimSpace(message)) {
			t.Errorf("expected %q in:\n%v", message, err)
		}
	}
	checkOutputs(t, archive, directory, encodeUnix)
}

func TestSyntaxErrorChangesNoFile(t *testing.T) {
	archive := txtar.Parse([]byte("-- before/a.rules --\nfold f: andThen(x, x) => x;\n-- before/b.rules --\nfn (\n"))
	directory, paths := extractInputs(t, archive, encodeUnix)
	if err := upgradeFiles(paths); err == nil || !strings.Contains(err.Error(), "b.rules:") {
		t.Errorf("expected an error in b.rules, got %v", err)
	}
	checkOutputs(t, archive, directory, encodeUnix)
}

// A rule or function that is renamed or deleted needs its row in renames.txt updated.
func TestRenameTableMatchesLibrary(t *testing.T) {
	declared := declarations{functions: map[string]bool{}, rules: map[string]bool{}, files: map[string]bool{}}
	if err := declared.addLibrary(); err != nil {
		t.Fatal(err)
	}
	table := parseRenameTable()
	for former, current := range table.functions {
		if declared.functions[former] || !declared.functions[current] {
			t.Errorf("the library must declare the function %s, and not %s", current, former)
		}
	}
	for former, current := range table.rules {
		base, _, _ := strings.Cut(current, ".")
		if declared.rules[former] || !declared.rules[base] {
			t.Errorf("the library must declare the rule %s, and not %s", current, former)
		}
	}
	for _, current := range table.files {
		if _, err := fs.Stat(rules.Files, current); err != nil {
			t.Error(err)
		}
	}
}

// addLibrary adds the names that the built-in library declares.
func (s declarations) addLibrary() error {
	program, err := gen.Load(gen.Library())
	if err != nil {
		return err
	}
	for _, file := range program.Files {
		s.addNames(file.Decls)
	}
	return nil
}
