package hint_test

import (
	"slices"
	"testing"

	"github.com/rulegen/rulegen/gen"
	"github.com/rulegen/rulegen/gen/hint"
	"github.com/rulegen/rulegen/gen/syntax"
	"github.com/rulegen/rulegen/gen/verify"
)

// applyEachHint returns the text of source after each of its hints, applied alone.
func applyEachHint(t *testing.T, source string) (texts []string) {
	t.Helper()
	program, err := gen.Load(gen.Text("test.rules", source))
	if err != nil {
		t.Fatal(err)
	}
	opts := verify.Options{NoCache: true}
	verdicts := verify.Check(t.Context(), program, program.Rules, opts)
	for _, h := range hint.Find(t.Context(), program, verdicts, opts) {
		texts = append(texts, syntax.ApplyEdits(source, 0, len(source), h.Edits))
	}
	return texts
}

func TestFind(t *testing.T) {
	for name, test := range map[string]struct {
		source   string
		expected []string
	}{
		"only guard": {
			"fold f: xor(xor(x, #c), #c) if c != 0 => x;",
			[]string{"fold f: xor(xor(x, #c), #c) => x;"},
		},
		"first guard": {
			"fold f: and(x, #c) if (nonZero(x) || c == 1) && c == -1 => x;",
			[]string{"fold f: and(x, #c) if c == -1 => x;"},
		},
		"last guard": {
			"fold f: and(x, #c) if c == -1 && nonZero(x) => x;",
			[]string{"fold f: and(x, #c) if c == -1 => x;"},
		},
		"guards that limit cost": {"fold f: xor(y @ xor(x, #c), #c) if oneUse(y) && isSplat(c) => x;", nil},
		"only source flag": {
			"fold f: sub(add[nsw](x, y), y) => x;",
			[]string{"fold f: sub(add(x, y), y) => x;"},
		},
		"one of two source flags": {
			"fold f: lshr(shl[nsw, nuw](x, n), n) => x;",
			[]string{"fold f: lshr(shl[nuw](x, n), n) => x;"},
		},
		"flag of the root": {
			"rule r: lshr(once(zext(x)), #n) if n == 1 && width(x) > 1 => zext(lshr(x, 1));",
			[]string{
				"rule r: lshr(once(zext(x)), #n) if n == 1 && width(x) > 1 => zext[nneg](lshr(x, 1));",
				"rule r: lshr(once(zext(x)), #n) if n == 1 && width(x) > 1 => zext(lshr[exact if root.exact](x, 1));",
			},
		},
		"flag of two ops": {
			"rule r: add(add(x, #a), #b) => add(x, a + b);",
			[]string{"rule r: add(inner @ add(x, #a), #b) => add[nuw if root.nuw && inner.nuw](x, a + b);"},
		},
		"flag on constants": {"rule r: xor(xor(x, #a), #b) => xor(x, sub(or(a, b), and(a, b)));", nil},
		"guard that the instances need": {
			"foreach (op, unit) in [(add, 0), (and, -1)] { fold f: op(x, #c) if c == unit => x; }",
			nil,
		},
		"guard that no instance needs": {
			"foreach op in [and, or] { fold f: op(x, x) if nonZero(x) => x; }",
			[]string{"foreach op in [and, or] { fold f: op(x, x) => x; }"},
		},
		"fast-math flag on integers": {"rule r: select(not(c), x: i8, y) => select(c, y, x);", nil},
		"wrong rule":                 {"fold f: add[nsw](x, _) if nonZero(x) => x;", nil},
		"trusted rule":               {`trusted "for the test" fold f: sub(add[nsw](x, y), y) => x;`, nil},
	} {
		t.Run(name, func(t *testing.T) {
			if actual := applyEachHint(t, test.source); !slices.Equal(actual, test.expected) {
				t.Errorf("got %q, expected %q", actual, test.expected)
			}
		})
	}
}
