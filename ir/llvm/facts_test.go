package llvm_test

import (
	"strings"
	"testing"

	"github.com/rulegen/rulegen/generated"
	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/runtime"
)

// applyBuiltinRules applies the built-in rules to src.
func applyBuiltinRules(t *testing.T, src string) string {
	t.Helper()
	m := parseModule(t, src)
	rewriter := runtime.NewRewriter(runtime.Options{Verify: true}, generated.Library)
	for _, f := range m.Funcs() {
		if _, err := rewriter.Run(f); err != nil {
			t.Fatal(err)
		}
	}
	return writeModule(t, m)
}

func TestVolatileIntrinsicsAreNotErased(t *testing.T) {
	const declarations = `
declare void @llvm.memcpy.inline.p0.p0.i64(ptr captures(none), ptr readonly captures(none), i64, i1) #0
declare void @llvm.memset.inline.p0.i64(ptr captures(none), i8, i64, i1) #0
declare void @llvm.memset.p0.i64(ptr captures(none), i8, i64, i1) #0
declare void @llvm.experimental.memset.pattern.p0.i8.i64(ptr captures(none), i8, i64, i1) #0
declare void @llvm.matrix.column.major.store.v1i8.i64(<1 x i8>, ptr captures(none), i64, i1, i32, i32) #0
declare <1 x i8> @llvm.matrix.column.major.load.v1i8.i64(ptr captures(none), i64, i1, i32, i32) #1
declare i8 @llvm.amdgcn.raw.buffer.load.i8(<4 x i32>, i32, i32, i32) #1
attributes #0 = { nounwind willreturn memory(argmem: readwrite) }
attributes #1 = { nounwind willreturn memory(read) }`
	for _, call := range []string{
		"void @llvm.memcpy.inline.p0.p0.i64(ptr %a, ptr %p, i64 32, i1 FLAG)",
		"void @llvm.memset.inline.p0.i64(ptr %a, i8 0, i64 32, i1 FLAG)",
		"void @llvm.memset.p0.i64(ptr %a, i8 0, i64 32, i1 FLAG) strictfp",
		"void @llvm.experimental.memset.pattern.p0.i8.i64(ptr %a, i8 0, i64 32, i1 FLAG)",
		"void @llvm.matrix.column.major.store.v1i8.i64(<1 x i8> undef, ptr %a, i64 1, i1 FLAG, i32 1, i32 1)",
		"<1 x i8> @llvm.matrix.column.major.load.v1i8.i64(ptr %p, i64 1, i1 FLAG, i32 1, i32 1)",
		"i8 @llvm.amdgcn.raw.buffer.load.i8(<4 x i32> undef, i32 0, i32 0, i32 POLICY)",
	} {
		for isVolatile, replacer := range []*strings.Replacer{
			strings.NewReplacer("FLAG", "false", "POLICY", "0"),
			strings.NewReplacer("FLAG", "true", "POLICY", "2147483648"),
		} {
			call := replacer.Replace(call)
			src := "define void @f(ptr %p) {\n%a = alloca [32 x i8]\ncall " + call + "\nret void\n}" + declarations
			if isKept := strings.Contains(applyBuiltinRules(t, src), call); isKept != (isVolatile == 1) {
				t.Errorf("%s: kept is %v", call, isKept)
			}
		}
	}
}

func TestFactsComeFromParsedText(t *testing.T) {
	const (
		isNull   = "define i1 @f() { %c = icmp eq ptr @g, null ret i1 %c }\n"
		loadsG   = "@g = constant i8 7 define i8 @f() { %v = load i8, ptr @g ret i8 %v }\n"
		inRange  = "define i1 @f(ptr %p) { %v = load i8, ptr %p, !range !0 %c = icmp ult i8 %v, 2 ret i1 %c }\n"
		flagList = "!llvm.module.flags = !{!0}\n"
		pureAsm  = "define void @f() { call void asm KEYWORD \"\", \"\"() nounwind willreturn memory(none) ret void }"
	)
	for _, c := range []struct{ name, src, expected string }{
		{"ordinary global", isNull + "@g = external global i8", "ret i1 false"},
		{"absolute variable", isNull + "@g = external global i8, !absolute_symbol !{i64 0, i64 9}", "ret i1 %c"},
		{"escaped attachment", isNull + `@g = external global i8, !\61bsolute_symbol !{i64 0, i64 9}`, "ret i1 %c"},
		{"absolute function", isNull + "declare !absolute_symbol !{i64 0, i64 9} void @g()", "ret i1 %c"},
		{"interposition", loadsG + flagList + `!0 = !{i32 1, !"\53emanticInterposition", i32 1}`, "ret i8 %v"},
		{"interposition off", loadsG + flagList + `!0 = !{i32 1, !"SemanticInterposition", i32 0}`, "ret i8 7"},
		{"interposition not a flag", loadsG + `!0 = !{i32 1, !"SemanticInterposition", i32 1}`, "ret i8 7"},
		{"node in a comment", inRange + "!1 = !{} ; !0 = !{i8 0, i8 2}\n!0 = !{i8 0, i8 9}", "ret i1 %c"},
		{"node in a string", inRange + "!1 = !{!\"\n!0 = !{i8 0, i8 2}\"}\n!0 = !{i8 0, i8 9}", "ret i1 %c"},
		{"comment in a definition", inRange + "!0 /* !1 = \" */ = !{i8 0, i8 2}", "ret i1 true"},
		{"comment in asm", strings.Replace(pureAsm, "KEYWORD", `/* " */ sideeffect`, 1), "call void asm"},
		{
			"escaped string attribute",
			`define i8 @f() "\6eull-pointer-is-valid"="true" { %v = load i8, ptr null ret i8 %v }`, "ret i8 %v",
		},
		{
			"blockaddress in a comment",
			"define i8 @f() { ret i8 0\na: ; blockaddress(@f, %a)\nret i8 1 }", "define i8 @f() { ret i8 0\n }",
		},
	} {
		if got := applyBuiltinRules(t, c.src); !strings.Contains(got, c.expected) {
			t.Errorf("%s: expected %q in\n%s", c.name, c.expected, got)
		}
	}
}

func TestPointerSizeFollowsTheTriple(t *testing.T) {
	for triple, expected := range map[string]int{
		"x86_64-unknown-linux-gnu": 8, "x86_64-linux-gnu": 8, "x86_64-w64-windows-gnu": 8, "x86_64-pc-win32": 8,
		"x86_64-unknown-linux-gnux32": 4, "x86_64-unknown-linux-muslx32": 4, "aarch64-unknown-linux-gnu_ilp32": 4,
		"x86_64-linux-gnux32": -1, "x86_64-unknown-nacl": -1, "arm64_32-apple-watchos": -1, "i686-linux-windows": -1,
	} {
		if got := parseModule(t, `target triple = "`+triple+`"`).Context().Pointer(0).Size(); got != expected {
			t.Errorf("%s: pointer size is %d, expected %d", triple, got, expected)
		}
	}
}

func TestAllocaHasThePreferredAlignment(t *testing.T) {
	for _, c := range []struct {
		header, typ string
		expected    int // 0 if rules cannot match the alloca
	}{
		{"", "{ i32, i32 }", 8},
		{"", "<{ i8 }>", 8},
		{"", "[2 x i64]", 8},
		{`target datalayout = "a:0:32-p:32:32:128"`, "{ i8 }", 4},
		{`target datalayout = "a:0:32-p:32:32:128"`, "ptr addrspace(1)", 16},
		{`target triple = "aarch64-unknown-linux-gnu"`, "i8", 4},
		{`target triple = "m68k"`, "i8", 0},
	} {
		alloca := getOpAt(parseModule(t, c.header+"define void @f() { alloca "+c.typ+" ret void }").Func("f"), 0)
		if isMatched := alloca.Def.Kind == ir.Alloca; isMatched != (c.expected > 0) ||
			isMatched && alloca.Nat != c.expected {
			t.Errorf("%s %s: matched is %v with alignment %d, expected %d", c.header, c.typ, isMatched, alloca.Nat,
				c.expected)
		}
	}
}

func TestPowiExponentHasTheWidthOfCInt(t *testing.T) {
	for header, expected := range map[string]string{
		`target triple = "x86_64-unknown-linux-gnu"`:               "i32",
		`target datalayout = "e-p:16:16" target triple = "msp430"`: "i16",
		`target datalayout = "e-p:16:16"`:                          "",
		`target triple = "avr"`:                                    "",
	} {
		for _, typ := range []string{"i16", "i32"} {
			got := applyBuiltinRules(
				t,
				header+"define float @f(float %x, "+typ+" %n) { %k = sitofp "+typ+" %n to float\n"+
					"%r = call afn float @llvm.pow.f32(float %x, float %k) ret float %r }",
			)
			if strings.Contains(got, "powi") != (typ == expected) {
				t.Errorf("%s with %s: got\n%s", header, typ, got)
			}
		}
	}
}
