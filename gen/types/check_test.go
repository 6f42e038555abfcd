package types_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/rulegen/rulegen/gen/internal/gentest"
	"github.com/rulegen/rulegen/gen/types"
)

func TestExpansionPastALimitIsRefused(t *testing.T) {
	var doubling strings.Builder
	doubling.WriteString("fn g0(x) = x;\n")
	for i := range 40 {
		fmt.Fprintf(&doubling, "fn g%d(x) = g%[2]d(x) + g%[2]d(x + 1);\n", i+1, i)
	}
	nest := func(prefix, inner, suffix string) string {
		return strings.Repeat(prefix, 20) + inner + strings.Repeat(suffix, 20)
	}
	for expected, source := range map[string]string{
		"more than 100000":     nest("foreach a in [1, 2, 3, 4, 5, 6, 7, 8, 9] {", "fn a = 1;", "}"),
		"more than 256":        "rule r: " + nest("sub(0 | 1, ", "x", ")") + " => x;",
		"expands to more than": doubling.String() + "rule r: add(x, #c) => add(x, g40(c));",
		"macro is recursive":   "fn f(x) = f(x); rule r: add(x, #c) => add(x, f(c));",
		"p is recursive":       "pattern p(x) = not(p(x)); rule r: p(x) => x;",
		"too many errors":      strings.Repeat("fold f: sub(x, x) => 0;", 1000),
		"999...999":            "fold f: sub(x, " + strings.Repeat("9", 100_000) + ") => x;",
		"inherits from itself": "class A : A; def a : A;",
	} {
		if _, err := gentest.CheckSource(t, source); err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("expected an error with %q, got %.200v", expected, err)
		}
	}
}

func TestTypeConstraintsOfAResultBecomeTests(t *testing.T) {
	const rule = "fold f: trunc(zext(x)) => x;"
	runRewriteCases(t, []rewriteCase{
		{rule, "i8 %x", "%z = zext i8 %x to i32; %r = trunc i32 %z to i8; ret i8 %r", true},
		{rule, "i8 %x", "%z = zext i8 %x to i32; %r = trunc i32 %z to i16; ret i16 %r", false},
		{"fold f: add(x, 256) => x;", "i8 %x", "%r = add i8 %x, 0; ret i8 %r", false},
	})
}

func TestOpCounts(t *testing.T) {
	for rule, expected := range map[string][3]int{ // matched, removed and created
		"fold f: sub(add(x, y), y) => x;":                             {2, 1, 0},
		"rule f: add(once(add(x, #a)), #b) => add(x, a + b);":         {2, 2, 1},
		"rule f: sub(s @ add(x, y), x) if oneUse(s) => xor(s, y);":    {2, 1, 1},
		"grows rule f: mul(x, #c) => c == 3 ? add(shl(x, 1), x) : x;": {1, 1, 2},
	} {
		c := gentest.LoadSource(t, rule).Rules[0].Cases[0]
		if actual := [3]int{c.Matched, c.Removed, c.Created}; actual != expected {
			t.Errorf("%s has the counts %v, expected %v", rule, actual, expected)
		}
	}
}

func TestEncodingIgnoresOnlyNames(t *testing.T) {
	program := gentest.LoadSource(t, `
		fold original: sub(add(x, y), y) if oneUse(x) => x;
		fold renamed: sub(add(a, b), b) if oneUse(a) => a;
		fold other_result: sub(add(x, y), y) if oneUse(x) => y;
		fold other_guard: sub(add(x, y), y) if oneUse(y) => x;
		fold other_op: sub(or(x, y), y) if oneUse(x) => x;
		fold other_flags: sub(add[nsw](x, y), y) if oneUse(x) => x;`)
	encodeRule := func(r *types.Rule) string {
		enc := types.NewEncoder(
			func(enc *types.Encoder, def *types.Def) { enc.WriteString(def.Spelling) },
			func(*types.Encoder, *types.Query) {})
		enc.WriteCase(r.Cases[0])
		return string(enc.Bytes)
	}
	for _, r := range program.Rules[1:] {
		if isEqual := encodeRule(r) == encodeRule(program.Rules[0]); isEqual != (r.Name == "renamed") {
			t.Errorf("%s has the encoding of the original: %t", r.Name, isEqual)
		}
	}
}
