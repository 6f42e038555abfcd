package llvm_test

import (
	"regexp"
	"strings"
	"testing"
)

// salvageCase holds instructions that define the dead value %v, and the debug record of %v before and after they are
// erased. A record is abbreviated by [expandRecord].
type salvageCase struct {
	instructions, record, expected string
	// differsFromOpt marks a result that opt does not produce.
	differsFromOpt bool
}

var salvageCases = []salvageCase{
	{"%v = add i32 %x, 5", "value i32 %v []", "value i32 %x [plus_uconst 5 stack_value]", false},
	{"%v = sub i32 %x, 5", "value i32 %v []", "value i32 %x [constu 5 minus stack_value]", false},
	{"%v = add i32 %x, 0", "value i32 %v []", "value i32 %x []", false},
	{"%u = add i32 %x, 1 %v = add i32 %u, 2", "value i32 %v []", "value i32 %x [plus_uconst 3 stack_value]", false},
	{
		"%v = ashr i32 %x, 3", "value i32 %v [LLVM_fragment 0 32]",
		"value i32 %x [constu 3 shra stack_value LLVM_fragment 0 32]", false,
	},
	{"%v = icmp slt i32 %x, 7", "value i1 %v []", "value i32 %x [consts 7 lt stack_value]", false},
	{
		"%v = sext i32 %x to i64", "value i64 %v []",
		"value i32 %x [LLVM_convert 32 DW_ATE_signed LLVM_convert 64 DW_ATE_signed stack_value]", false,
	},
	{"%v = ptrtoint ptr %p to i64", "value i64 %v []", "value ptr %p []", false},
	{"%v = bitcast i32 %x to float", "value float %v []", "value i32 %x []", false},
	{
		"%v = mul i32 %x, %y", "value i32 %v []",
		"value !DIArgList(i32 %x, i32 %y) [LLVM_arg 0 LLVM_arg 1 mul stack_value]", false,
	},
	{
		"%v = xor i32 %x, %y", "value !DIArgList(i64 %n, i32 %v) [LLVM_arg 1 LLVM_arg 0 plus stack_value]",
		"value !DIArgList(i64 %n, i32 %x, i32 %y) [LLVM_arg 1 LLVM_arg 2 xor LLVM_arg 0 plus stack_value]", false,
	},
	{
		"%v = getelementptr {i32, i32}, ptr %p, i64 %n, i32 1", "value ptr %v []",
		"value !DIArgList(ptr %p, i64 %n) [LLVM_arg 0 LLVM_arg 1 constu 8 mul plus plus_uconst 4 stack_value]", false,
	},
	{"%v = getelementptr i32, ptr %p, i64 2", "declare ptr %v [deref]", "declare ptr %p [plus_uconst 8 deref]", false},
	{"%v = getelementptr i32, ptr %p, i64 %n", "declare ptr %v []", "declare ptr poison []", false},
	{
		"%v = getelementptr i8, ptr %p, i64 2", "assign ptr %v [] ptr %v []",
		"assign ptr %p [plus_uconst 2 stack_value] ptr %p [plus_uconst 2]", false,
	},
	{"%v = getelementptr i8, ptr %p, i64 %n", "assign i32 1 [] ptr %v []", "assign i32 1 [] ptr poison []", false},
	{"%v = udiv i32 %x, %y", "value i32 %v []", "value i32 poison []", false},
	{"%u = load i32, ptr %p %v = add i32 %u, 1", "value i32 %v []", "value i32 poison []", true},
}

// expandRecord expands "kind operand [op ...]", in which a dbg_assign has a second operand and expression.
func expandRecord(abbreviated string) string {
	kind, rest, _ := strings.Cut(abbreviated, " ")
	var args []string
	for i, location := range regexp.MustCompile(` ?(.*?) \[(.*?)\]`).FindAllStringSubmatch(rest, -1) {
		elements := strings.Fields(location[2])
		for j, element := range elements {
			if !regexp.MustCompile(`^(\d|DW_)`).MatchString(element) {
				elements[j] = "DW_OP_" + element
			}
		}
		expression := "!DIExpression(" + strings.Join(elements, ", ") + ")"
		if i == 0 {
			args = append(args, location[1], "!4", expression)
		} else {
			args = append(args, "!7", location[1], expression)
		}
	}
	return "#dbg_" + kind + "(" + strings.Join(args, ", ") + ", !5)"
}

func wrapDebugBody(body string) string {
	return "define i32 @f(i32 %x, i32 %y, i64 %n, ptr %p) !dbg !3 {\n" + body + "\n}" + debugInfo +
		"\n!7 = distinct !DIAssignID()\n"
}

func (c salvageCase) formatInput() string {
	return wrapDebugBody(c.instructions + "\n" + expandRecord(c.record) + "\nret i32 0")
}

func TestDebugRecordsOfErasedOpsAreSalvaged(t *testing.T) {
	for _, c := range salvageCases {
		expected := wrapDebugBody(expandRecord(c.expected) + "\nret i32 0")
		if got := applyBuiltinRules(t, c.formatInput()); strings.Join(strings.Fields(got), " ") !=
			strings.Join(strings.Fields(expected), " ") {
			t.Errorf("%s: got\n%s\nexpected %s", c.instructions, got, expandRecord(c.expected))
		}
	}
}

func TestSalvagingFollowsRewrites(t *testing.T) {
	for _, body := range []string{
		// The operand of the erased op is itself replaced.
		"%u = or i32 %x, 0 %v = add i32 %u, 5 RECORD %r = add i32 %v, 7 ret i32 %r",
		// The load is replaced by a value that is then erased.
		"%a = alloca i32 %u = add i32 %x, 5 store i32 %u, ptr %a %v = load i32, ptr %a RECORD %r = sub i32 %v, 5 " +
			"ret i32 %r",
	} {
		got := applyBuiltinRules(t, wrapDebugBody(strings.Replace(body, "RECORD", expandRecord("value i32 %v []"), 1)))
		record := expandRecord("value i32 %x [plus_uconst 5 stack_value]")
		withoutRecord := applyBuiltinRules(t, wrapDebugBody(strings.Replace(body, "RECORD", "", 1)))
		before, after, found := strings.Cut(got, record)
		if !found ||
			strings.Join(strings.Fields(before+after), " ") != strings.Join(strings.Fields(withoutRecord), " ") {
			t.Errorf("got\n%s\nexpected %s in\n%s", got, record, withoutRecord)
		}
	}
}

func TestDebugIntrinsicCallsAreSalvaged(t *testing.T) {
	got := applyBuiltinRules(t, wrapDebugBody(`%v = add i32 %x, 5
call void @llvm.dbg.value(metadata i32 %v, metadata !4, metadata !8), !dbg !5
ret i32 0`)+"!8 = !DIExpression(DW_OP_plus_uconst, 1, DW_OP_stack_value)")
	const expected = "(metadata i32 %x, metadata !4, metadata !DIExpression(DW_OP_plus_uconst, 6, DW_OP_stack_value))"
	if !strings.Contains(got, expected) {
		t.Errorf("expected %s in\n%s", expected, got)
	}
}
