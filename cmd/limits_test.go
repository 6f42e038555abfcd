package cmd_test

import (
	"context"
	"fmt"
	"os/exec"
	"strings"
	"testing"
	"time"
)

func repeatLines(n int, format string) string {
	var text strings.Builder
	for i := range n {
		fmt.Fprintf(&text, format+"\n", i+1, i)
	}
	return text.String()
}

func nestDeeply(open, inner, end string) string {
	return strings.Repeat(open, 50_000) + inner + strings.Repeat(end, 50_000)
}

// Fully expanded, each of these inputs would take gigabytes or overflow a stack.
func TestOversizedInput(t *testing.T) {
	llvm := func(t, body string) string {
		return strings.ReplaceAll("define T @f(T %v0) {\n"+body+"\nret T %r\n}\n", "T", t)
	}
	mlir := func(t, body string) string {
		return strings.ReplaceAll("func.func @f(%v0: T) -> T {\n"+body+"\nreturn %r : T\n}\n", "T", t)
	}
	for name, c := range map[string]struct{ input, expected string }{
		"wide integer": {
			llvm("i8388608", "%r = udiv T -7, 3"),
			"udiv i8388608 -7, 3",
		},
		"too wide integer": {
			llvm("i8388609", ""),
			"error: an integer type must have 1 to 8388608 bits",
		},
		"long number": {
			llvm("i8388608", "%r = add T %v0, "+strings.Repeat("9", 1_000_000)),
			"ret i8388608 %r",
		},
		"huge vector": {
			llvm("<4000000000 x i32>", "%r = add T %v0, zeroinitializer"),
			"ret <4000000000 x i32> %v0",
		},
		"huge lane change": {
			llvm("<4000000000 x i32>", "%r = insertelement T zeroinitializer, i32 1, i32 5"),
			"insertelement",
		},
		"huge array": {
			llvm("[4000000000 x i32]", "%r = insertvalue T zeroinitializer, i32 1, 5"),
			"insertvalue",
		},
		"doubling struct": {
			"%t0 = type { i8 }\n" + repeatLines(100, "%%t%d = type { %%t%[2]d, %%t%[2]d }") +
				llvm("%t100", "%r = freeze T undef"),
			"ret %t100",
		},
		"deep type": {
			llvm(nestDeeply("[1 x ", "i8", "]"), ""),
			"error: types and constants may nest at most 256 deep",
		},
		"deep constant": {
			llvm("ptr", "%r = freeze T "+nestDeeply("getelementptr (i8, T ", "null", ", i64 1)")),
			"error: types and constants may nest",
		},
		"long chain": {
			llvm("i32", repeatLines(50_000, "%%v%d = add T %%v%d, 1")+"%r = add T %v50000, 1"),
			"add i32 %v0, 50001\n",
		},
		"long chain of branches": {
			llvm("i32", "br label %b0\n"+repeatLines(100_000, "b%[2]d: br i1 false, label %%b100000, label %%b%[1]d")+
				"b100000: %r = phi T "+repeatLines(100_000, "[%d, %%b%d],")+"[100000, %b99999]"), "ret i32",
		},

		"MLIR wide integer": {
			mlir("i16777215", "%a = arith.constant -1 : T\n%r = arith.muli %a, %a : T"),
			"arith.muli",
		},
		"MLIR huge tensor": {
			mlir("tensor<100000x100000xi32>", "%a = arith.constant dense<3> : T\n%r = arith.muli %a, %a : T"),
			"return %r",
		},
		"MLIR huge array": {
			mlir("!llvm.array<4000000000 x i8>", "%a = llvm.mlir.zero : T\n%b = arith.constant 1 : i8\n"+
				"%r = llvm.insertvalue %b, %a[5] : T"), "llvm.insertvalue",
		},
		"MLIR deep type": {
			mlir(nestDeeply("!llvm.array<1 x ", "i8", ">"), ""),
			"error: types nest more than 1000 deep",
		},
		"MLIR deep region": {
			mlir("i1", nestDeeply("scf.if %v0 {\n", "", "}")),
			"error: regions nest more than 1000 deep",
		},
		"MLIR long chain": {
			mlir("i32", "%c = arith.constant 1 : T\n"+repeatLines(50_000, "%%v%d = arith.addi %%v%d, %%c : T")+
				"%r = arith.addi %v50000, %c : T"), "constant 50001 :",
		},
	} {
		t.Run(name, func(t *testing.T) {
			ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
			defer cancel()
			ruleopt := exec.CommandContext(ctx, "ruleopt")
			ruleopt.Stdin = strings.NewReader(c.input)
			out, err := ruleopt.CombinedOutput()
			if !strings.Contains(string(out), c.expected) || (err != nil) != strings.HasPrefix(c.expected, "error:") ||
				len(out) > len(c.input)+1000 {
				t.Errorf("expected %q, got %v and %d bytes:\n%.500s", c.expected, err, len(out), out)
			}
		})
	}
}
