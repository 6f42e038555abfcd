//go:build llvm

package cpp_test

import (
	"fmt"
	"strings"

	"github.com/rulegen/rulegen/ir"
)

// numberExpressions lists expressions of the constants a and b. Together they call each built-in on integers.
var numberExpressions = []string{
	"a + b", "a - b", "a * b", "a /u b", "a /s b", "a %u b", "a %s b", "a << b", "a >>u b", "a >>s b",
	"~a & -b | a ^ 1",
	"a << 1 ^ b >>u 1", "core.umin(a, b)", "core.umax(a, b)", "core.smin(a, b)", "core.smax(a, b)", "uaddSat(a, b)",
	"usubSat(a, b)", "saddSat(a, b)", "ssubSat(a, b)", "core.abs(a)", "core.ctpop(a)", "core.ctlz(a)", "core.cttz(a)",
	"core.bswap(a)", "core.bitreverse(a)", "core.fshl(a, ~a, b)", "core.fshr(a, ~a, b)",
	"uaddOverflows(a, b) ? a : ~a", "saddOverflows(a, b) ? a : ~a", "ssubOverflows(a, b) ? a : ~a",
	"umulOverflows(a, b) ? a : ~a", "smulOverflows(a, b) ? a : ~a", "a <u b ? a : ~a", "a <=s b ? a : ~a",
	"a <s 0 ? signMin : signMax", "isPowerOf2(a) != shiftInBounds(b) ? a : ~a", "a == signMin || b == signMax ? a : ~a",
	"compare(a == 0 ? slt & sgt : sle | ne & sge, a, b) ? a : ~a",
}

// formatNumberRules returns a rule for each of numberExpressions, which puts its value into the output. The constant
// in the condition of a select chooses the rule.
func formatNumberRules() string {
	var rules strings.Builder
	for i, expression := range numberExpressions {
		fmt.Fprintf(&rules, "grows rule number%d: select(c @ icmp(eq, _: i8, %[1]d), sub(sub(x, #a), #b), y)\n"+
			"  => select(c, add(add(x, k), -a - b - k), y) where k = %s;\n", i, expression)
	}
	return rules.String()
}

// formatNumberInputs returns a function for each rule of formatNumberRules and each of several widths. The lanes of
// its constants hold all pairs of boundary values.
func formatNumberInputs() string {
	var module strings.Builder
	for _, width := range []int{1, 2, 7, 8, 24, 64, 65, 128} {
		signMax := ir.Int(width, -1).ShiftRight(1)
		values := []ir.Num{signMax, signMax.Not()}
		for _, n := range []int{0, 1, -1, 3, width - 1, width, 0x12345} {
			values = append(values, ir.Int(width, n))
		}
		var a, b []string
		for _, left := range values {
			for _, right := range values {
				a = append(a, fmt.Sprintf("i%d %s", width, left.Big()))
				b = append(b, fmt.Sprintf("i%d %s", width, right.Big()))
			}
		}
		for i := range numberExpressions {
			fmt.Fprintf(&module, `define %[1]s @number%[2]d_i%[3]d(i8 %%tag, %[1]s %%x, %[1]s %%y) {
  %%c = icmp eq i8 %%tag, %[2]d
  %%first = sub %[1]s %%x, <%[4]s>
  %%second = sub %[1]s %%first, <%[5]s>
  %%r = select i1 %%c, %[1]s %%second, %[1]s %%y
  ret %[1]s %%r
}
`, fmt.Sprintf("<%d x i%d>", len(a), width), i, width, strings.Join(a, ", "), strings.Join(b, ", "))
		}
	}
	return module.String()
}
