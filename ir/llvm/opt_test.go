//go:build llvm

package llvm_test

import (
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/rulegen/rulegen/ir"
)

// normalizeWithOpt returns src as opt prints it, with value names stripped.
func normalizeWithOpt(t *testing.T, src string) string {
	t.Helper()
	cmd := exec.Command("opt-22", "-S", "-passes=strip-nondebug")
	cmd.Stdin = strings.NewReader(src)
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %s\n%s", err, out, src)
	}
	return string(out)
}

func TestOptAcceptsEachEditCase(t *testing.T) {
	for _, c := range editCases {
		before, after := splitDiff(c.diff)
		normalizeWithOpt(t, before)
		normalizeWithOpt(t, after)
	}
}

func TestReprintedOpsAreEquivalentForOpt(t *testing.T) {
	src := readSyntaxSample(t)
	edited, err := transformText(src, newOptions(), func(f *ir.Func) {
		for op := range f.Ops() {
			op.SetAttrs(op.Attrs)
		}
	})
	if err != nil || edited == src {
		t.Fatalf("nothing was reprinted: %v", err)
	}
	if got, expected := normalizeWithOpt(t, edited), normalizeWithOpt(t, src); got != expected {
		t.Errorf("got\n%s\nexpected\n%s", got, expected)
	}
	renewed, err := transformText(src, newOptions(), recreateOps)
	if err != nil {
		t.Fatal(err)
	}
	normalizeWithOpt(t, renewed)
}

func TestOptAgreesOnValidity(t *testing.T) {
	for _, body := range validBodies {
		normalizeWithOpt(t, wrapBody(body))
	}
	for _, c := range invalidBodies {
		cmd := exec.CommandContext(t.Context(), "opt-22", "-disable-output")
		cmd.Stdin = strings.NewReader(wrapBody(c.body))
		if out, err := cmd.CombinedOutput(); err == nil || len(out) == 0 {
			t.Errorf("opt does not reject\n%s\n%v", c.body, err)
		}
	}
}

func TestTripleImpliesTheLayoutThatOptInfers(t *testing.T) {
	const types = `define void @f(i1, i8, i16, i24, i32, i64, i128, i256, half, float, double, x86_fp80, fp128, ptr,
		ptr addrspace(3), ptr addrspace(7), ptr addrspace(270), <2 x i8>, <3 x i8>, <3 x i32>, <8 x i64>, {i8}) {
		ret void }`
	for triple := range strings.FieldsSeq(`x86_64 x86_64-linux-gnu x86_64-pc-windows-msvc19.1 x86_64-apple-macosx14.0.0
		x86_64-unknown-linux-gnux32 x86_64-pc-linux-muslx32 i386-unknown-freebsd13 i686-pc-linux-android21
		aarch64-none-elf
		aarch64-unknown-linux-gnu_ilp32 arm64-apple-ios17.0-simulator aarch64-pc-windows-msvc riscv32 riscv64-linux-gnu
		loongarch64 powerpc64le-unknown-linux-gnu nvptx64-nvidia-cuda wasm32-unknown-wasip1 wasm32-unknown-emscripten
		amdgcn-amd-amdhsa`) {
		src := `target triple = "` + triple + `"` + "\n" + types
		layout := regexp.MustCompile(`target datalayout = .*\n`).FindString(normalizeWithOpt(t, src))
		inferred, stated := parseModule(t, src).Func("f"), parseModule(t, layout+src).Func("f")
		for i, arg := range inferred.Body.Entry().Args {
			got, expected := arg.Type, getParam(stated, i).Type
			if layout == "" || got.Size() != expected.Size() || got.Align() != expected.Align() ||
				got.PreferredAlign() != expected.PreferredAlign() || got.PointerLayout() != expected.PointerLayout() {
				t.Errorf("%s: %s has another size or alignment in %s", triple, got, layout)
			}
		}
	}
}

func TestSalvagedRecordsAgreeWithOpt(t *testing.T) {
	findRecord := func(src string, args ...string) string {
		cmd := exec.CommandContext(t.Context(), "opt-22", append(args, "-S")...)
		cmd.Stdin = strings.NewReader(src)
		out, err := cmd.CombinedOutput()
		record := regexp.MustCompile(`#dbg_.*`).FindString(string(out))
		if err != nil || record == "" {
			t.Fatalf("%v: %s\n%s", err, out, src)
		}
		return record
	}
	for _, c := range salvageCases {
		got, expected := findRecord(applyBuiltinRules(t, c.formatInput())), findRecord(c.formatInput(), "-passes=dce")
		if (got != expected) != c.differsFromOpt {
			t.Errorf("%s: got %s, and opt has %s", c.instructions, got, expected)
		}
	}
}
