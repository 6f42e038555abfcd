package mlir_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/ir/mlir"
	"github.com/rulegen/rulegen/ir/text"
)

func newOptions() text.Options { return text.Options{Table: standardTable, Verify: true, Tidy: true} }

func tryTransform(src string, opts text.Options, work func(*ir.Func)) (string, error) {
	var out strings.Builder
	err := mlir.Transform(&out, "in.mlir", []byte(src), opts, func() func(*ir.Func) { return work })
	return out.String(), err
}

func transformText(t *testing.T, src string, opts text.Options, work func(*ir.Func)) string {
	t.Helper()
	out, err := tryTransform(src, opts, work)
	if err != nil {
		t.Fatal(err)
	}
	return out
}

func assertEqual(t *testing.T, got, expected string) {
	t.Helper()
	if got != expected {
		t.Errorf("got\n%s\nexpected\n%s", got, expected)
	}
}

func leaveUnchanged(*ir.Func) {}

// markAllEdited forces the writer to print each matchable op from its format.
func markAllEdited(f *ir.Func) {
	for op := range f.Ops() {
		if op.Code != 0 && op.Effects&ir.IsTerminator == 0 {
			op.SetAttrs(op.Attrs)
		}
	}
}

func readSamples(t testing.TB) map[string]string {
	paths, _ := filepath.Glob("testdata/*.mlir")
	if len(paths) == 0 {
		t.Fatal("no samples")
	}
	texts := map[string]string{}
	for _, path := range paths {
		src, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		texts[path] = string(src)
	}
	return texts
}

func parseFirstFunc(t *testing.T, src string) (*mlir.Module, *ir.Func) {
	t.Helper()
	m, err := mlir.Parse("in.mlir", []byte(src), newOptions())
	if err != nil {
		t.Fatal(err)
	}
	return m, m.Funcs()[0]
}

func findOpByName(f *ir.Func, name string) *ir.Op {
	for op := range f.Ops() {
		if op.Name == name {
			return op
		}
	}
	panic("no op is named " + name)
}

func TestUnchangedTextIsCopied(t *testing.T) {
	for name, src := range readSamples(t) {
		variants := map[string]string{
			"clean": src, "crlf": strings.ReplaceAll(src, "\n", "\r\n"), "tabs": strings.ReplaceAll(src, "  ", "\t"),
			"no last newline": strings.TrimSpace(src), "byte-order mark": "\uFEFF" + src,
		}
		for variant, src := range variants {
			t.Run(name+"/"+variant, func(t *testing.T) {
				opts, entered := newOptions(), 0
				opts.Jobs, opts.Warn = 1, func(err error) { t.Error(err) }
				got := transformText(t, src, opts, func(*ir.Func) { entered++ })
				assertEqual(t, got, strings.TrimPrefix(src, "\uFEFF"))
				if entered < 2 {
					t.Errorf("%d functions were entered", entered)
				}
			})
		}
	}
}

// The samples are in the printer's canonical form, so printing them from their formats is the identity.
func TestStandardFormatsRoundTrip(t *testing.T) {
	for name, src := range readSamples(t) {
		t.Run(name, func(t *testing.T) {
			assertEqual(t, transformText(t, src, newOptions(), markAllEdited),
				strings.Replace(src, "%wide#1, %wide :", "%wide#1, %wide#0 :", 1))
		})
	}
}

func TestGenericFormPrintsAsCustomForm(t *testing.T) {
	const src = `"func.func"() <{function_type = (i32, !llvm.ptr) -> i1, sym_name = "f"}> ({
^bb0(%a: i32, %p: !llvm.ptr):
  %0 = "arith.constant"() <{value = 7 : i32}> : () -> i32
  %1 = "arith.addi"(%a, %0) <{overflowFlags = #arith.overflow<nuw>}> : (i32, i32) -> i32
  %2 = "llvm.shl"(%1, %a) <{overflowFlags = 1 : i32}> : (i32, i32) -> i32
  %3 = "llvm.getelementptr"(%p, %2) <{elem_type = !llvm.array<4 x i8>, noWrapFlags = 2 : i32,
      rawConstantIndices = array<i32: 3, -2147483648>}> : (!llvm.ptr, i32) -> !llvm.ptr
  %4 = "llvm.load"(%3) <{alignment = 2 : i64, ordering = 0 : i64, volatile_}> : (!llvm.ptr) -> i32
  %5 = "arith.cmpi"(%4, %a) <{predicate = 7 : i64}> : (i32, i32) -> i1
  "func.return"(%5) : (i1) -> ()
}) : () -> ()
`
	got := strings.Split(transformText(t, src, newOptions(), markAllEdited), "\n")
	assertEqual(t, strings.Join(got[3:8], "\n"), `  %1 = arith.addi %a, %0 overflow<nuw> : i32
  %2 = llvm.shl %1, %a overflow<nsw> : i32
  %3 = llvm.getelementptr nusw %p[3, %2] : (!llvm.ptr, i32) -> !llvm.ptr, !llvm.array<4 x i8>
  %4 = llvm.load volatile %3 {alignment = 2 : i64} : !llvm.ptr -> i32
  %5 = arith.cmpi ule, %4, %a : i32`)
}

func TestOpsGetOpcodeAndEffects(t *testing.T) {
	for _, c := range []struct {
		op         string
		matched    bool
		effects    ir.Effects
		numOperand int
	}{
		{`arith.addi %a, %a {demo.note} : i32`, true, 0, 2},
		{`arith.addi %a, %a {saturate} : i32`, false, 0, 2},
		{`arith.addf %tiny, %tiny : f8E5M2`, false, 0, 2},
		{`arith.constant dense_resource<blob> : tensor<2xi8>`, false, 0, 0},
		{`llvm.mlir.constant(-1 : i8) : i32`, false, 0, 0},
		{`llvm.load %p : !llvm.ptr -> i8`, true, ir.Reads, 1},
		{`llvm.load %p invariant : !llvm.ptr -> i8`, false, ir.Reads, 1},
		{`llvm.load %p atomic unordered {alignment = 1} : !llvm.ptr -> i8`, false, ir.Reads, 1},
		{`llvm.load %p atomic monotonic {alignment = 1} : !llvm.ptr -> i8`, false, ir.AnyEffect, 1},
		{`llvm.load volatile %p invariant : !llvm.ptr -> i8`, false, ir.AnyEffect, 1},
		{`llvm.call %p(%a, %a) : !llvm.ptr, (i32, i32) -> i8`, false, ir.AnyEffect, 3},
		{`"demo.op"(%a) {text = "%p"} : (i32) -> i8`, false, ir.AnyEffect, 1},
	} {
		_, f := parseFirstFunc(t, "func.func @f(%a: i32, %p: !llvm.ptr, %tiny: f8E5M2) { %r = "+c.op+" return }")
		op := findOpByName(f, "r")
		if (op.Code != 0) != c.matched || op.Effects != c.effects || len(op.Args) != c.numOperand {
			t.Errorf("%s: code %d, effects %b, %d operands", c.op, op.Code, op.Effects, len(op.Args))
		}
	}
}

func TestUnknownCustomFormIsCopiedWithAWarning(t *testing.T) {
	const known, unknown = "func.func @g() {\n  %c = arith.constant 1 : i8\n  return\n}\n",
		"func.func @f() {\n  %c = arith.constant 1 : i8\n  affine.for %i = 0 to 4 {}\n  return\n}\n"
	var warnings []string
	opts := newOptions()
	opts.Warn = func(err error) { warnings = append(warnings, err.Error()) }
	assertEqual(t, transformText(t, unknown+known, opts, leaveUnchanged), unknown+"func.func @g() {\n  return\n}\n")
	assertEqual(
		t,
		strings.Join(warnings, "\n"),
		"in.mlir:3:3: warning: @f is copied unchanged, as the custom form of affine.for is unknown; "+
			"print the file with mlir-opt --mlir-print-op-generic",
	)
}

func TestSplitInputSeparatesChunks(t *testing.T) {
	const src = "!t = i8\nfunc.func @f(%a: !t) { return }\n// -----\n!t = f32\nfunc.func @f(%a: !t) { return }\n"
	opts := newOptions()
	opts.SplitInput = true
	m, err := mlir.Parse("in.mlir", []byte(src), opts)
	if err != nil {
		t.Fatal(err)
	}
	for i, kind := range []ir.TypeKind{ir.Integer, ir.Float} {
		if got := m.Funcs()[i].Body.Entry().Args[0].Type; got.Kind != kind {
			t.Errorf("part %d has type %s", i, got)
		}
	}
}

func TestCommentLinesAreDroppedFromLitTests(t *testing.T) {
	const src = "// RUN: x\nfunc.func @f() {\n  // CHECK: return\n  return\n} // end\n// -----\n// note"
	opts := newOptions()
	assertEqual(t, transformText(t, src, opts, leaveUnchanged), "func.func @f() {\n  return\n} // end\n// -----\n")
	opts.Tidy = false
	assertEqual(t, transformText(t, src, opts, leaveUnchanged), src)
}

func TestLayoutAndAttributes(t *testing.T) {
	const body = `} {
  llvm.func @f(%p: !llvm.ptr<3> {llvm.align = 16 : i64, llvm.nonnull})
      attributes {optimize_none, passthrough = ["strictfp"]} {
    %r = llvm.load %p : !llvm.ptr<3> -> !llvm.struct<(i8, i64)>
    llvm.return
  }
}`
	for _, layout := range []string{
		`llvm.data_layout = "E-p3:32:32-i64:64"`,
		`dlti.dl_spec = #dlti.dl_spec<!llvm.ptr<3> = dense<32> : vector<4xi64>, ` +
			`i64 = dense<[64, 64]> : vector<2xi64>,` +
			`"dlti.endianness" = "big">`,
	} {
		_, f := parseFirstFunc(t, "module attributes {"+layout+body)
		load := findOpByName(f, "r")
		if !f.Context.Layout.BigEndian || load.Type.Size() != 16 || load.Args[0].Type.Size() != 4 || load.Nat != 8 {
			t.Errorf("%s: the struct has %d bytes and alignment %d", layout, load.Type.Size(), load.Nat)
		}
		facts := f.Source.Facts(load.Args[0])
		if !f.NoOpt || !f.NonDefaultFloatEnv || !facts.NonNull || facts.Align != 16 || facts.NoUndef {
			t.Errorf("NoOpt %v, NonDefaultFloatEnv %v, facts %+v", f.NoOpt, f.NonDefaultFloatEnv, facts)
		}
		if line := f.Source.Line(load); line != 4 {
			t.Errorf("the load is on line %d", line)
		}
	}
}

func TestErrorsHaveLocationAndCause(t *testing.T) {
	in := func(body string) string { return "func.func @f(%a: i32, %x: f32) {\n" + body + "\n}\n" }
	for _, c := range [][2]string{
		{"hello world", "1:1: error: expected an operation"},
		{"ML\xefR\x0d", "1:1: error: the input is MLIR bytecode; convert it to text with mlir-opt"},
		{"module {\nfunc.func @f() {\n  return\n", "2:16: error: unmatched '{'"},
		{"module {\n}\n}", "3:1: error: unexpected '}'"},
		{"func.func f() {}", "1:12: error: expected '@'"},
		{"func.func @f(%a: !missing) { return }", "1:18: error: the type alias !missing is not defined"},
		{in(`"demo.op() : () -> ()`), "2:1: error: unterminated string"},
		{in("return %b : i32"), "2:8: error: %b is not defined"},
		{in("return %a#1 : i32"), "2:8: error: %a has no result #1"},
		{in("%a = arith.addi %a, %a : i32"), "2:1: error: %a is defined twice"},
		{in("%b = arith.addi %a, %x : i32"), "2:21: error: %x has type f32, but is used as i32"},
		{in("%b = arith.addi %x, %x : f32"), "2:6: error: invalid types for arith.addi: (f32, f32) -> f32"},
		{
			in("%v = ub.poison : !llvm.struct<(i8)>\n%b = llvm.extractvalue %v[2] : !llvm.struct<(i8)>"),
			"3:6: error: invalid types for llvm.extractvalue: (!llvm.struct<(i8)>) -> ?",
		},
		{in("%b = arith.addi %a %a : i32"), "2:20: error: expected ',' in arith.addi"},
		{in("%b = arith.cmpi less, %a, %a : i32"), "2:17: error: expected a predicate in arith.cmpi"},
		{in("%b, %c = arith.addi %a, %a : i32"), "2:1: error: arith.addi has 1 results here, but 2 are named"},
		{in("%b:99999 = memref.rank %a"), "2:1: error: the op cannot have 99999 results"},
		{in("%b = addi %a, %a : i32"), `2:6: error: "addi" is not an op name: it lacks a dialect prefix`},
		{in("%b = arith.constant 256 : i8"), "2:21: error: the literal is not a valid value of type i8"},
		{in("%b = arith.constant 1 : f32"), "2:21: error: expected a float literal with a decimal point"},
		{
			in("%b = arith.constant dense<[1, 2]> : vector<3xi8>"),
			"2:27: error: the shape of the literal does not match vector<3xi8>",
		},
		{in("%b = arith.addi %a, %a : i32"), "3:1: error: the block has no terminator"},
		{in("return\nreturn"), "3:1: error: expected the end of the block, after its terminator func.return"},
		{in("return %a"), "3:1: error: expected ':' in return"},
		{in("return %a : i32"), "2:1: error: the function returns (), not (i32)"},
		{
			"llvm.func @f(%x: f32) -> (i32 {llvm.noundef}) { llvm.return %x : f32 }",
			"1:49: error: the function returns (i32), not (f32)",
		},
		{in("cf.br ^b(%x : f32)\n^b(%c: i32): return"), "2:7: error: ^b takes (i32), not (f32)"},
		{in("cf.br ^b\n^b(%c: i32): return"), "2:7: error: ^b takes (i32), not ()"},
		{in("cf.cond_br %a, ^b, ^b\n^b: return"), "2:12: error: a condition must have type i1, not i32"},
		{
			in("%b = scf.execute_region -> i32 { scf.yield %x : f32 }\nreturn"),
			"2:34: error: scf.execute_region yields (i32), not (f32)",
		},
		{
			in("%c = scf.execute_region -> i32 { %d = arith.addi %a, %a : i32 }"),
			"2:63: error: the block has no terminator",
		},
		{in("cf.br ^gone"), "2:7: error: the block ^gone is not defined in this region"},
		{in("cf.br ^b\n^b: return\n^b: return"), "4:1: error: the block ^b is defined twice"},
		{in("%b = arith.addi %b, %a : i32\nreturn"), "2:1: error: the definition of %b does not dominate this use"},
		{
			in("scf.execute_region { %b = arith.addi %a, %a : i32 scf.yield }\nreturn %b : i32"),
			"3:8: error: %b is not defined",
		},
		{
			in(strings.Repeat("scf.execute_region {\n", 5000) + strings.Repeat("}", 5000)),
			"1001:20: error: regions nest more than 1000 deep",
		},
		{
			in("%b = llvm.mlir.undef : !llvm.array<1 x\n" + strings.Repeat("array<1 x\n", 5000) + "i8" +
				strings.Repeat(">", 5001)),
			"1002:1: error: types nest more than 1000 deep",
		},
		{
			in(`%b = llvm.mlir.undef : !llvm.struct<"s", (struct<"s", (i8)>)>`),
			`2:37: error: the struct "s" is redefined with different fields`,
		},
	} {
		_, err := tryTransform(c[0], newOptions(), leaveUnchanged)
		if err == nil {
			t.Errorf("no error, where %s was expected", c[1])
			continue
		}
		first, _, _ := strings.Cut(err.Error(), "\n")
		assertEqual(t, first, "in.mlir:"+c[1])
	}
}

func TestTruncatedInputIsRefused(t *testing.T) {
	src := readSamples(t)["testdata/llvm.mlir"]
	for end, opts := len("module attributes {"), newOptions(); end < len(src)-1; end += 7 {
		_, err := tryTransform(src[:end], opts, leaveUnchanged)
		if err == nil && src[end-1] != '}' && src[end-2] != '}' {
			t.Errorf("the first %d bytes are accepted", end)
		}
	}
}

func BenchmarkTransform(b *testing.B) {
	src, opts := strings.Repeat(readSamples(b)["testdata/llvm.mlir"], 500), newOptions()
	opts.Verify = false
	b.SetBytes(int64(len(src)))
	for b.Loop() {
		if _, err := tryTransform(src, opts, leaveUnchanged); err != nil {
			b.Fatal(err)
		}
	}
}

func TestDocumentedExample(t *testing.T) {
	manual, err := os.ReadFile("../../docs/mlir.md")
	if err != nil {
		t.Fatal(err)
	}
	blocks := strings.Split(string(manual), "```")
	assertEqual(t, transformText(t, strings.TrimPrefix(blocks[1], "mlir\n"), newOptions(), newRewriteFunc()),
		strings.TrimPrefix(blocks[3], "mlir\n"))
}
