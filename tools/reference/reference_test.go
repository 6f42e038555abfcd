package main

import (
	"os"
	"strings"
	"testing"
	"testing/fstest"
)

func readLibrarySections(t *testing.T) []section {
	t.Helper()
	sections, err := readSections(os.DirFS("../../rules"))
	if err != nil {
		t.Fatal(err)
	}
	return sections
}

func TestReferenceIsCurrent(t *testing.T) {
	committed, err := os.ReadFile("../../docs/generated/reference.md")
	if err != nil {
		t.Fatal(err)
	}
	if string(committed) != formatMarkdown(readLibrarySections(t)) {
		t.Error("docs/generated/reference.md is stale; run go generate ./rules")
	}
}

func TestEveryDeclarationIsDocumented(t *testing.T) {
	for _, s := range readLibrarySections(t) {
		for _, e := range s.entries {
			if e.description == "" {
				t.Errorf("rules/%s: no comment for %s", s.path, strings.Join(e.signatures, ", "))
			}
		}
	}
}

func TestCommentsAttachToDeclarations(t *testing.T) {
	const source = `// Header.

// Shared by
// two: a * b | ` + "`a * b`" + `.
fn first(a, b) =
  a * b;
fn second = 2;
pred third(a) = a == 0;  // Trailing.

fn undocumented = 1;

// Expanded.
foreach (p, name) in [(ult, low), (ugt, high)] {
  query name(x: T) -> bool;
}
`
	const expected = "Header.\n\n| Declaration | Description |\n|---|---|\n" +
		"| `fn first(a, b)`<br>`fn second` | Shared by two: a \\* b \\| `a * b`. |\n" +
		"| `pred third(a)` | Trailing. |\n" +
		"| `fn undocumented` |  |\n" +
		"| `query low(x: T) -> bool`<br>`query high(x: T) -> bool` | Expanded. |\n"
	sections, err := readSections(fstest.MapFS{"core/a.rules": {Data: []byte(source)}})
	if err != nil {
		t.Fatal(err)
	}
	if actual := formatMarkdown(sections); !strings.HasSuffix(actual, expected) {
		t.Errorf("the reference is\n%s\nexpected it to end with\n%s", actual, expected)
	}
}
