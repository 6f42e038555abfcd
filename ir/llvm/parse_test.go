package llvm_test

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/ir/llvm"
	"github.com/rulegen/rulegen/ir/text"
)

func TestUnchangedTextIsCopied(t *testing.T) {
	clean := readSyntaxSample(t)
	// The multi-line string constant grows by one byte for each CRLF.
	crlf := strings.Replace(strings.ReplaceAll(clean, "\n", "\r\n"), "[28 x i8]", "[31 x i8]", 1)
	tabs := strings.ReplaceAll(clean, "\n  ", "\n\t")
	for _, src := range []string{clean, crlf, tabs, strings.TrimSpace(clean), "", "; é"} {
		if got := writeModule(t, parseModule(t, "\uFEFF"+src)); got != src {
			t.Errorf("got\n%s\nexpected\n%s", got, src)
		}
	}
	m := parseModule(t, clean)
	if len(m.Funcs()) != 6 || m.Func("ghost") != nil {
		t.Errorf("found %d functions", len(m.Funcs()))
	}
	for b := range m.Func("jumps").Body.Blocks() {
		if b.AddressTaken != (b.Label.Name == "2") {
			t.Errorf("block %s: AddressTaken is %v", b.Label.Name, b.AddressTaken)
		}
	}
}

func TestErrorsHaveLocationAndCause(t *testing.T) {
	in := func(body string) string { return "define i8 @f(i8 %x) {\n" + body + "\n}\n" }
	for _, c := range []struct{ src, expected string }{
		{in("ret i8 %y"), "2:8: %y is not defined"},
		{in("br label %nowhere"), "2:10: %nowhere is not defined"},
		{in("%x = add i8 1, 1\nret i8 0"), "2:1: %x is defined twice"},
		{in("br label %a\na:\nbr label %a\na:\nret i8 0"), "5:1: %a is defined twice"},
		{in("%5 = add i8 1, 1\n%4 = add i8 1, 1\nret i8 0"), "3:1: expected a value number of at least 6"},
		{in("%a = add i16 %x, 1\nret i8 0"), "2:14: %x has type i8, not i16"},
		{in("%a = add i8 %b, 1\n%b = add i4 1, 1\nret i8 0"), "3:1: %b has type i4, but was used as i8"},
		{in("%a = fadd i8 %x, %x\nret i8 0"), "2:6: invalid types for fadd: (i8, i8) -> i8"},
		{in("%a = zext i8 %x to i4\nret i8 0"), "2:6: invalid types for zext: (i8) -> i4"},
		{in("%a = add i8 %x, 1.0\nret i8 0"), "2:17: expected a value of type i8"},
		{in("%a = fneg float 0.1\nret i8 0"), "2:17: float cannot represent this literal exactly"},
		{in("%a = extractvalue {i8} undef, 1\nret i8 0"), "2:31: { i8 } has no field 1"},
		{in("%a = getelementptr {i8}, ptr null, i8 0, i8 %x\nret i8 0"), "2:42: { i8 } has no field at this index"},
		{in("%a = add i8 %x, 1"), "3:1: the block %0 has no terminator, such as br or ret"},
		{in("%a = ad i8 %x, 1"), "2:6: expected an instruction"},
		{
			in("br label %a\na:\n%p = phi i8 [1, %0], [2, %a]\nret i8 0"),
			"4:1: expected one entry for each of 1 incoming edges, got 2",
		},
		{in("ret i4 0"), "2:5: the function returns i8, not i4"},
		{in("br label %0"), "2:10: the entry block cannot be a successor"},
		{in("%a = store i8 0, ptr null\nret i8 0"), "2:1: an instruction of type void cannot have a name"},
		{in("call void @g()\nret i8 0"), "2:11: @g is not defined"},
		{in("%a = alloca %T\nret i8 0"), "2:13: the type %T is not defined"},
		{in("ret i8 0, !dbg !7") + "!0 = !{}", "2:16: the metadata !7 is not defined"},
		{in("%a = add i8 %a, 1\nret i8 0"), "2:1: the definition of %a does not dominate this use"},
		{
			in("%a = alloca " + strings.Repeat("[1 x ", 300) + "i8" + strings.Repeat("]", 300)),
			"2:1293: types and constants may nest at most 256 deep",
		},
		{in("ret i8 0") + in("ret i8 0"), "4:11: @f is defined twice"},
		{in("ret i8 %y") + "nonsense", "2:8: %y is not defined"},
		{in("ret i8 0") + "nonsense", "4:1: expected a definition or declaration of LLVM IR"},
		{"%T = type { [2 x %T] }", "1:11: the type %T is recursive, or nests more than 256 deep"},
		{"define i8 @f() {\n  ret i8", "2:9: expected a value of type i8, but the file ends here"},
		{"define i8 @f() {\n  ret i8 0\ndefine i8 @g() {\n  ret i8 0\n}", "3:1: expected an instruction"},
		{"@a = global i8", "1:15: expected a token, but the file ends here"},
		{"@a = global [1 x i8] c\"", "1:23: unterminated string"},
		{"!0 = !{}\n!1 = !DIFile(", "2:13: unmatched '('"},
		{"BC\xC0\xDE", "1:1: the input is LLVM bitcode; convert it to text with llvm-dis"},
	} {
		_, err := llvm.Parse("in.ll", []byte(c.src), newOptions())
		e, ok := errors.AsType[*text.Error](err)
		if !ok || fmt.Sprintf("%d:%d: %s", e.Line, e.Col, e.Message) != c.expected {
			t.Errorf("%.200s\ngot  %v\nexpected %s", c.src, err, c.expected)
		}
	}
}

func TestConstantsRoundTrip(t *testing.T) {
	for _, c := range []struct{ typ, in, expected string }{
		{"i8", "300", "44"},
		{"i16", "s0x0F0", "-16"},
		{"i1", "1", "true"},
		{"i128", "-170141183460469231731687303715884105728", ""},
		{"float", "12.5", "1.250000e+01"},
		{"float", "0x7FF4000000000000", ""},
		{"float", "0x36A0000000000000", ""},
		{"double", "1.234567", "0x3FF3C0C9539B8887"},
		{"double", "-1.0e400", "0xFFF0000000000000"},
		{"half", "1.5", "0xH3E00"},
		{"bfloat", "0xR0080", ""},
		{"x86_fp80", "0xK3FFF8000000000000000", ""},
		{"fp128", "0xL00000000000000013FFF000000000000", ""},
		{"<2 x i8>", "<i8 1, i8 1>", "splat (i8 1)"},
		{"<2 x ptr>", "<ptr null, ptr poison>", ""},
		{"[2 x i8]", `c"a\00"`, "[i8 97, i8 0]"},
		{"<{ i8, {} }>", "<{i8 1,{}{}}>", "<{ i8 1, {} zeroinitializer }>"},
		{"ptr", `bitcast (i8* @"\67" to i32*)`, "@g"},
		{
			"ptr", "getelementptr inbounds ({ i8, [4 x i32] }, ptr @g, i8 -1, i32 1, i64 2)",
			"getelementptr inbounds (i8, ptr @g, i64 -8)",
		},
		{"ptr", "getelementptr inrange(0, 8) (i32, ptr @g, i64 1)", ""},
		{"i64", "ptrtoint (ptr @g to i64)", ""},
		{"i64", "add (i64 ptrtoint (ptr @g to i64), i64 1)", ""},
	} {
		f := parseModule(t, fmt.Sprintf("@g = global i8 0\ndefine %s @f() { ret %[1]s %s }", c.typ, c.in)).Func("f")
		if c.expected == "" {
			c.expected = c.in
		}
		if got := llvm.FormatConstant(getOpAt(f, 0).Args[0]); got != c.expected {
			t.Errorf("%s %s: got %s, expected %s", c.typ, c.in, got, c.expected)
		}
	}
	for literal, expected := range map[string]ir.ConstKind{
		"0xK3FFF8000000000000000": ir.NumberConst, "0xK3FFF0000000000000001": ir.OpaqueConst,
	} {
		f := parseModule(t, "define x86_fp80 @f() { ret x86_fp80 "+literal+" }").Func("f")
		if got := getOpAt(f, 0).Args[0].Const.Kind; got != expected {
			t.Errorf("%s has kind %d", literal, got)
		}
	}
}

func TestInstructionsGetDefinitionFlagsAndEffects(t *testing.T) {
	const head = `declare i8 @pure() #0
declare noundef i8 @unknown()
attributes #0 = { nounwind willreturn memory(none) }
define i8 @f(ptr %p, i8 %x) {`
	for _, c := range []struct {
		text, name string // name is empty for an opaque op
		flags      ir.Flags
		effects    ir.Effects
	}{
		{"getelementptr inbounds i8, ptr %p, i8 1", "getelementptr", ir.InBounds | ir.NUSW, 0},
		{"load i8, ptr %p, !noundef !{}", "load", ir.Annotated, ir.Reads},
		{"load atomic i8, ptr %p unordered, align 1", "load", ir.Atomic, ir.Reads},
		{"store atomic i8 0, ptr %p release, align 1", "store", ir.Atomic | ir.Ordered, ir.AnyEffect},
		{"load volatile i5000, ptr %p", "", ir.Volatile, ir.AnyEffect},
		{"fneg ppc_fp128 undef", "", 0, 0},
		{"alloca swifterror ptr", "", 0, ir.HasSideEffects},
		{"call i8 @pure()", "call", 0, 0},
		{"call i8 @pure() [ \"deopt\"() ]", "call", 0, ir.AnyEffect},
		{"call i8 @unknown()", "call", ir.Annotated, ir.AnyEffect},
		{"call i8 %p() readonly nounwind", "call", 0, ir.Reads | ir.MayNotReturn},
		{"call i8 %p() nounwind willreturn memory(inaccessiblemem: readwrite)", "call", 0, ir.HasSideEffects},
		{"call i8 %p() nounwind willreturn memory(read, argmem: write)", "call", 0, ir.Reads | ir.Writes},
		{"call i8 asm sideeffect \"\", \"=r\"() #0", "call", 0, ir.AnyEffect},
		{"musttail call i8 @pure()", "", 0, ir.AnyEffect},
		{"call i8 @llvm.ctlz.i8(i8 %x, i1 true)", "ctlz", ir.ZeroPoison, 0},
		{"call i8 @llvm.abs(i8 noundef %x, i1 false)", "abs", ir.Annotated, 0},
		{"call nsz half @llvm.fabs.f16(half 0.0) strictfp", "call", ir.NSZ, ir.AnyEffect},
		{
			"call void @llvm.memcpy.p0i8.p0i8.i8(ptr align 4 %p, ptr %p, i8 1, i1 true)", "memcpy", ir.Volatile,
			ir.AnyEffect,
		},
		{"call void @llvm.memcpy.inline.p0.p0.i8(ptr %p, ptr %p, i8 1, i1 false)", "call", 0, ir.AnyEffect},
		{"call void @llvm.assume(i1 true) [ \"nonnull\"(ptr %p) ]", "call", 0, ir.HasSideEffects},
	} {
		op := getOpAt(parseModule(t, head+c.text+"\nret i8 0 }").Func("f"), 0)
		if (op.Code == 0) != (c.name == "") || op.Code != 0 && op.Def.Name != c.name || op.Flags != c.flags ||
			op.Effects != c.effects {
			t.Errorf("%s: got %s with code %d, flags [%v], effects %b", c.text, op.Def.Name, op.Code, op.Flags,
				op.Effects)
		}
	}
}

func TestFunctionAttributesAndLayout(t *testing.T) {
	m := parseModule(t, `target triple = "i686-pc-linux-gnu"
define void @plain() "denormal-fp-math"="ieee,ieee" { load i64, ptr null ret void }
define void @odd() optnone #1 { ret void }
attributes #1 = { sanitize_address null_pointer_is_valid "denormal-fp-math-f32"="preserve-sign" }`)
	for _, f := range m.Funcs() {
		if expected := f.Name == "odd"; f.NoOpt != expected || f.NonDefaultFloatEnv != expected ||
			f.NullIsValid != expected ||
			f.Sanitized != expected {
			t.Errorf("%s: %+v", f.Name, f)
		}
	}
	if size, align := m.Context().Pointer(0).Size(), getOpAt(m.Func("plain"), 0).Nat; size != 4 || align != 4 {
		t.Errorf("a pointer has %d bytes, and an i64 is aligned to %d", size, align)
	}
	if parseModule(t, `target triple = "m68k"`).Context().Layout != nil {
		t.Error("an unknown target has a layout")
	}
}

func TestFactsFromAttributesAndMetadata(t *testing.T) {
	f := parseModule(t, `@fixed = constant double 1.0e+00, section "s", align 16
@merged = private unnamed_addr constant [2 x i8] c"ab"
@replaced = weak constant i32 1
@absent = extern_weak global i32
@other = alias i32, ptr @fixed
declare noalias align 8 ptr @new(...)
define void @f(ptr noalias dereferenceable(4) %p, i8 range(i8 1, 5) %x,
    float nofpclass(nan pinf) %y, ptr dereferenceable_or_null(4) %q) {
  %v = load i8, ptr %p, !range !0, !noundef !{}
  %n = call nonnull ptr (...) @new(ptr @fixed, ptr @merged, ptr @replaced, ptr @absent, ptr @other)
  ret void
}
!0 = !{i8 1, i8 3, i8 7, i8 9}
!1 = !{!"!0 = !{i8 0, i8 1}"}`).Func("f")
	load, call := getOpAt(f, 0), getOpAt(f, 1)
	for i, c := range []struct {
		v        *ir.Value
		expected ir.Facts
		content  string
	}{
		{
			v:        getParam(f, 0),
			expected: ir.Facts{IdentifiedObject: true, Dereferenceable: 4, NonNull: true, NoUndef: true},
		},
		{v: getParam(f, 1), expected: ir.Facts{HasRange: true, Low: ir.Int(8, 1), High: ir.Int(8, 5)}},
		{v: getParam(f, 2), expected: ir.Facts{NoFPClass: ir.SignalingNaN | ir.QuietNaN | ir.PosInf}},
		{v: getParam(f, 3)},
		{v: &load.Value, expected: ir.Facts{HasRange: true, Low: ir.Int(8, 1), High: ir.Int(8, 9), NoUndef: true}},
		{v: &call.Value, expected: ir.Facts{IdentifiedObject: true, Align: 8, NonNull: true}},
		{
			call.Args[1],
			ir.Facts{NonNull: true, NoUndef: true, IdentifiedObject: true, UniqueAddress: true, Constant: true,
				ExactSize: true, Align: 16, Dereferenceable: 8}, "1.000000e+00",
		},
		{
			call.Args[2],
			ir.Facts{NonNull: true, NoUndef: true, IdentifiedObject: true, Constant: true, ExactSize: true, Align: 1,
				Dereferenceable: 2}, "[i8 97, i8 98]",
		},
		{
			v: call.Args[3],
			expected: ir.Facts{
				NonNull: true, NoUndef: true, IdentifiedObject: true, Constant: true, Align: 4, Dereferenceable: 4,
			},
		},
		{v: call.Args[4], expected: ir.Facts{NoUndef: true, IdentifiedObject: true, Align: 4}},
		{v: call.Args[5]},
	} {
		content := ""
		if v := f.Source.Initializer(c.v); v != nil {
			content = llvm.FormatConstant(v)
		}
		if got := f.Source.Facts(c.v); got != c.expected || content != c.content {
			t.Errorf("case %d: got %+v and %q, expected %+v and %q", i, got, content, c.expected, c.content)
		}
	}
	load.SetFlags(0)
	if f.Source.Facts(&load.Value) != (ir.Facts{}) {
		t.Error("facts remain after clearing the Annotated flag")
	}
	if line, shown := f.Source.Line(load), f.Source.Describe(load); line != 9 || shown != "%v = load i8, ptr %p" {
		t.Errorf("line %d: %s", line, shown)
	}
}

// generateModule returns a module of n functions that resemble compiler output.
func generateModule(n int) string {
	var src strings.Builder
	src.WriteString("%struct.node = type { i64, ptr }\n")
	for i := range n {
		fmt.Fprintf(&src, `define internal noundef i64 @_ZN4list3sumEPKNS_4nodeE%d(ptr noundef nonnull %%0) #0 {
  br label %%2

2:                                                ; preds = %%2, %%1
  %%3 = phi ptr [ %%0, %%1 ], [ %%6, %%2 ]
  %%4 = load i64, ptr %%3, align 8, !dbg !%[1]d
  %%5 = getelementptr inbounds nuw %%struct.node, ptr %%3, i32 0, i32 1
  %%6 = load ptr, ptr %%5, align 8
  %%7 = tail call i64 @llvm.umin.i64(i64 %%4, i64 %[1]d)
  %%8 = icmp eq ptr %%6, null
  br i1 %%8, label %%9, label %%2

9:                                                ; preds = %%2
  %%10 = call noundef i64 @_ZN4list3sumEPKNS_4nodeE0(ptr noundef %%6) #0
  ret i64 %%7
}

`, i)
	}
	src.WriteString("attributes #0 = { nounwind }\n")
	for i := range n {
		fmt.Fprintf(&src, "!%d = !DILocation(line: %[1]d, column: 3, scope: !0)\n", i)
	}
	return src.String()
}

func TestOutputIsTheSameAtAnyThreadCount(t *testing.T) {
	// The last function is between metadata definitions, which the scanner skips in bulk.
	src := generateModule(1500) + "!1500 = !{} define void @last() { add i8 1, 1 ret void }\n!1501 = !{}\n"
	m := parseModule(t, src)
	for _, f := range m.Funcs() {
		recreateOps(f)
	}
	expected := writeModule(t, m)
	for _, jobs := range []int{1, 2, 8} {
		got, err := transformText(src, text.Options{Table: newOptions().Table, Jobs: jobs}, recreateOps)
		if err != nil || got != expected || got == src {
			t.Errorf("%d jobs: the output differs, or: %v", jobs, err)
		}
	}
}

func FuzzTransform(f *testing.F) {
	f.Add(readSyntaxSample(f))
	f.Add(generateModule(1))
	for _, c := range editCases {
		before, _ := splitDiff(c.diff)
		f.Add(before)
	}
	f.Fuzz(func(t *testing.T, src string) {
		out, err := transformText(src, newOptions(), func(fn *ir.Func) {
			for op := range fn.Ops() {
				fn.Source.Describe(op)
				for _, v := range op.Args {
					fn.Source.Facts(v)
					fn.Source.Initializer(v)
				}
			}
			recreateOps(fn)
		})
		if err != nil {
			if _, ok := errors.AsType[*text.Error](err); !ok {
				t.Fatalf("the error has no location: %v", err)
			}
			return
		}
		if _, err := llvm.Parse("out.ll", []byte(out), newOptions()); err != nil {
			t.Fatalf("%v\n%s", err, out)
		}
	})
}

func BenchmarkTransform(b *testing.B) {
	src := []byte(generateModule(5000))
	for name, work := range map[string]func(*ir.Func){"copy": func(*ir.Func) {}, "reprint": recreateOps} {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(src)))
			for b.Loop() {
				opts, newWorker := text.Options{Table: newOptions().Table}, func() func(*ir.Func) { return work }
				if err := llvm.Transform(io.Discard, "in.ll", src, opts, newWorker); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
