package draft_test

import (
	"context"
	"errors"
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rulegen/rulegen/gen"
	"github.com/rulegen/rulegen/gen/draft"
	"github.com/rulegen/rulegen/gen/example"
	"github.com/rulegen/rulegen/gen/format"
	"github.com/rulegen/rulegen/gen/verify"
)

var update = flag.Bool("update", false, "rewrite the golden files")

var testOptions = draft.Options{Verify: verify.Options{NoCache: true}}

func requireNoError(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func generalizeText(t *testing.T, path, content string) []draft.Draft {
	t.Helper()
	drafts, err := draft.Generalize(t.Context(), path, []byte(content), testOptions)
	requireNoError(t, err)
	return drafts
}

// TestGoldenDrafts compares the drafts of each input in testdata with its .golden file, and runs their examples.
func TestGoldenDrafts(t *testing.T) {
	paths, err := filepath.Glob("testdata/*")
	requireNoError(t, err)
	for _, path := range paths {
		if filepath.Ext(path) == ".golden" {
			continue
		}
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			content, err := os.ReadFile(path)
			requireNoError(t, err)
			drafts := generalizeText(t, path, string(content))
			var texts []string
			for _, d := range drafts {
				requireNoError(t, d.Err)
				texts = append(texts, d.Text)
			}
			actual := strings.Join(texts, "\n")
			if draft.IsRuleFile(path) {
				actual = draft.ReplaceRules(content, drafts)
			}
			requireWorkingRules(t, actual)
			if *update {
				requireNoError(t, os.WriteFile(path+".golden", []byte(actual), 0o666))
			}
			expected, err := os.ReadFile(path + ".golden")
			requireNoError(t, err)
			if actual != string(expected) {
				t.Errorf("got:\n%s\nexpected:\n%s", actual, expected)
			}
		})
	}
}

// requireWorkingRules fails unless source is formatted and has examples that pass.
func requireWorkingRules(t *testing.T, source string) {
	program, err := gen.Load(gen.Text("draft.rules", source))
	requireNoError(t, err)
	if formatted := format.File(program.Files[len(program.Files)-1]); formatted != source {
		t.Errorf("the draft is not formatted:\n%s", source)
	}
	results := example.Run(program, program.Examples)
	if len(results) == 0 {
		t.Error("the draft has no example")
	}
	for _, result := range results {
		if result.Err != nil {
			t.Error(result.Err)
		}
	}
}

// formatPair returns the functions @srcSUFFIX and @tgtSUFFIX of %x, with ops that compute %r.
func formatPair(suffix, sourceOps, targetOps string) string {
	const signature = "(i8 %x) {\n"
	const footer = "\nret i8 %r\n}\n"
	return "define i8 @src" + suffix + signature + sourceOps + footer +
		"define i8 @tgt" + suffix + signature + targetOps + footer
}

const twoAdds = "%a = add i8 %x, 5\n%r = add i8 %a, 7"

func TestInvalidPairDoesNotStopOthers(t *testing.T) {
	drafts := generalizeText(t, "pairs.ll", formatPair("_value", twoAdds, "%r = add i8 %x, 13")+
		formatPair("_flag", twoAdds, "%r = add nsw i8 %x, 12")+formatPair("_valid", twoAdds, "%r = add i8 %x, 12"))
	if len(drafts) != 3 {
		t.Fatalf("got %d drafts, expected 3", len(drafts))
	}
	for _, d := range drafts[:2] {
		if !errors.Is(d.Err, draft.ErrInvalidPair) || !strings.Contains(d.Err.Error(), "%x = ") {
			t.Errorf("%s: got the error %v, expected a counterexample", d.Name, d.Err)
		}
	}
	const expected = "rule pairs_valid: add(add(x, #c1), #c2) => add(x, c1 + c2);\n"
	if d := drafts[2]; d.Rule != expected || d.Status != verify.Proved {
		t.Errorf("got %q (%s, %v), expected %q", d.Rule, d.Status, d.Err, expected)
	}
}

func TestUnsupportedPairsAreExplained(t *testing.T) {
	for expected, content := range map[string]string{
		"there is no function @tgt": "define i8 @src(i8 %x) {\nret i8 %x\n}\n",
		"with the same ops":         formatPair("", twoAdds, twoAdds),
		"only for pure ops":         formatPair("", "%r = load i8, ptr null", "%r = add i8 %x, 0"),
		"does not depend":           formatPair("", "%r = add i8 1, 2", "%r = add i8 %x, 0"),
	} {
		if err := generalizeText(t, "pair.ll", content)[0].Err; err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("got the error %v, expected one with %q", err, expected)
		}
	}
}

func TestLineEndingsAndCommentsDoNotMatter(t *testing.T) {
	clean := formatPair("", twoAdds, "%r = add i8 %x, 12")
	saved := "\ufeff; r\u00e9sum\u00e9 {\r\n" + strings.TrimSpace(strings.ReplaceAll(clean, "\n", " ; }\r\n"))
	expected, actual := generalizeText(t, "pair.ll", clean)[0], generalizeText(t, "pair.ll", saved)[0]
	if actual.Text != expected.Text || actual.Err != nil {
		t.Errorf("got %v and:\n%s\nexpected:\n%s", actual.Err, actual.Text, expected.Text)
	}
}

func TestCanceledContextIsReported(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := draft.Generalize(ctx, "pair.ll", []byte(formatPair("", twoAdds, "%r = add i8 %x, 12")), testOptions)
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got the error %v, expected %v", err, context.Canceled)
	}
}
