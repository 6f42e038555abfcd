package lint_test

import (
	"strings"
	"testing"

	"github.com/rulegen/rulegen/gen/internal/gentest"
	"github.com/rulegen/rulegen/gen/lint"
	"github.com/rulegen/rulegen/gen/verify"
)

func TestCheck(t *testing.T) {
	for _, c := range []struct{ rules, expected string }{
		{
			"fold any: and(x, #c) if c == -1 => x; fold ones: and(x, #k) if k == -1 && oneUse(x) => x;",
			"ones can never fire: any is tried first",
		},
		{"rule special: sub(add(x, 1), 1) => x; fold general: sub(add(x, #c), #c) => x;", ""},
		{"rule special: xor(not(x), not(x)) => 0; fold general: xor(_, _) if false => 0;", "general never fired"},
		{
			"rule special: and(x, or(x, 1)) => x; fold general: and(or(y, _), y) => y;",
			"special can never fire: general is tried first",
		},
		{"fold guarded: and(x, y) if x == y => x; fold plain: and(x, x) => x;", ""},
		{
			"rule there: mul(x, 2) => shl(x, 1); rule back: shl(x, 1) => mul(x, 2);",
			"undo each other without end: back, there",
		},
		{"rule swap: and(x, y) => and(y, x);", "swap fires on its own result without end"},
		{"fold wrong: add(x, 1) => x;", "wrong is wrong"},
		{"def mine(a: T) -> T where T: int { let requires = isConstant(a); }", ""},
		{"def mine(a: T) -> T where T: int { let requires = nonZero(a); }", "requires of mine uses nonZero"},
	} {
		program := gentest.LoadSource(t, c.rules)
		err := lint.Check(t.Context(), program, program.Rules, lint.Options{Options: verify.Options{NoCache: true}})
		if (err == nil) != (c.expected == "") || err != nil && !strings.Contains(err.Error(), c.expected) {
			t.Errorf("%s\nexpected %q, got %v", c.rules, c.expected, err)
		}
	}
}
