package cmd_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"
)

// TestWrongRulesDoNotFire checks that ruleopt, without Z3, refuses each wrong rule or does not apply it to its input.
// The archive alternates between NAME.rules, which declares the rule NAME, and the input.
func TestWrongRulesDoNotFire(t *testing.T) {
	archive, err := txtar.ParseFile("testdata/wrong_rules.txtar")
	if err != nil {
		t.Fatal(err)
	}
	for pair := range slices.Chunk(archive.Files, 2) {
		rules, input := pair[0], pair[1]
		name := strings.TrimSuffix(rules.Name, ".rules")
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			rewrite := regexp.MustCompile(`rewrite \d+: ` + name + `\b`)
			refusal := regexp.MustCompile(`error: rule ` + name + `\S* (is wrong|.* not modelled)`)

			trace, err := traceRewrites(t, rules, input)
			if rewrite.MatchString(trace) {
				t.Errorf("the rule fired:\n%s", trace)
			}
			if err != nil && !refusal.MatchString(trace) {
				t.Errorf("ruleopt failed without a verdict: %v\n%s", err, trace)
			}

			// The unchecked rule must fire. Otherwise the input does not test the checker.
			declaration := regexp.MustCompile(`(grows )?(rule|fold) ` + name + `:`)
			trusted := rules
			trusted.Data = declaration.ReplaceAll(rules.Data, []byte(`trusted "test" $0`))
			trace, err = traceRewrites(t, trusted, input)
			if err != nil || !rewrite.MatchString(trace) {
				t.Errorf("the trusted rule did not fire: %v\n%s", err, trace)
			}
		})
	}
}

// traceRewrites runs ruleopt with an empty PATH and no rules but those in rules, and returns its standard error.
func traceRewrites(t *testing.T, rules, input txtar.File) (string, error) {
	t.Helper()
	dir := t.TempDir()
	for _, file := range []txtar.File{rules, input} {
		if err := os.WriteFile(filepath.Join(dir, file.Name), file.Data, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	var stderr strings.Builder
	ruleopt := filepath.Join(bin, "ruleopt")
	command := exec.CommandContext(t.Context(), ruleopt, "--no-builtins", "--trace", "--rules", rules.Name, input.Name)
	command.Dir = dir
	command.Env = append(os.Environ(), "PATH=")
	command.Stderr = &stderr
	err := command.Run()
	return stderr.String(), err
}
