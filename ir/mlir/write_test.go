package mlir_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/rulegen/rulegen/ir"
)

func findDef(spelling string) *ir.OpDef {
	for _, dialect := range standardTable.Dialects {
		for _, def := range dialect.Ops {
			if def.Spelling == spelling {
				return def
			}
		}
	}
	panic("no op is spelled " + spelling)
}

func replaceOp(op *ir.Op, v *ir.Value) {
	op.ReplaceAllUses(v)
	op.Erase()
}

// replaceWithSeven simulates a rule that folds the op named r to 7.
func replaceWithSeven(f *ir.Func) { replaceOp(findOpByName(f, "r"), findOpByName(f, "r").Type.Int(7)) }

func TestConstantsAreMergedAndHoisted(t *testing.T) {
	for _, c := range []struct {
		name, in, expected string
		work               func(*ir.Func)
	}{
		{"merged and dropped", `
  // stays
  %unused = arith.constant 2 : i8
  %one = arith.constant 1 : i8 // first
  %again = arith.constant 0x1 : i8
  "demo.use"(%again, %one) : (i8, i8) -> ()`, `
  // stays
  %one = arith.constant 1 : i8 // first
  "demo.use"(%one, %one) : (i8, i8) -> ()`, leaveUnchanged},
		{"hoisted out of two branches", `
  scf.if %c {
    %k = arith.constant 1 : i8
    "demo.use"(%k) : (i8) -> ()
  } else {
    %k = arith.constant 1 : i8
    "demo.use"(%k) : (i8) -> ()
  }`, `
  %k_0 = arith.constant 1 : i8
  scf.if %c {
    "demo.use"(%k_0) : (i8) -> ()
  } else {
    "demo.use"(%k_0) : (i8) -> ()
  }`, leaveUnchanged},
		{"materialized before a later definition", `
  %r = arith.addi %a, %a : i8
  "demo.use"(%r) : (i8) -> ()
  %seven = arith.constant 7 : i8
  "demo.use"(%seven) : (i8) -> ()`, `
  %c7_i8 = arith.constant 7 : i8
  "demo.use"(%c7_i8) : (i8) -> ()
  "demo.use"(%c7_i8) : (i8) -> ()`, replaceWithSeven},
		{"addresses merged", `
  cf.br ^a
^a:
  %0 = llvm.mlir.addressof @g : !llvm.ptr
  cf.br ^b
^b:
  %1 = llvm.mlir.addressof @g : !llvm.ptr loc("again")
  %2 = llvm.mlir.addressof @h : !llvm.ptr
  llvm.store %1, %2 : !llvm.ptr, !llvm.ptr`, `
  %0 = llvm.mlir.addressof @g : !llvm.ptr
  cf.br ^a
^a:
  cf.br ^b
^b:
  %2 = llvm.mlir.addressof @h : !llvm.ptr
  llvm.store %0, %2 : !llvm.ptr, !llvm.ptr`, leaveUnchanged},
		{"materialized in the user's dialect", `
  %r = arith.addi %a, %a : i8
  %0 = llvm.add %a, %r : i8`, `
  %1 = llvm.mlir.constant(7 : i8) : i8
  %0 = llvm.add %a, %1 : i8`, replaceWithSeven},
		{"kept inside an unknown op", `
  %outer = arith.constant 7 : i8
  "demo.region"(%outer) ({
    %r = arith.addi %a, %a : i8
    "demo.use"(%r, %outer) : (i8, i8) -> ()
  }) : (i8) -> ()`, `
  %outer = arith.constant 7 : i8
  "demo.region"(%outer) ({
    %c7_i8 = arith.constant 7 : i8
    "demo.use"(%c7_i8, %outer) : (i8, i8) -> ()
  }) : (i8) -> ()`, replaceWithSeven},
		{"kept outside an unknown op", `
  %r = arith.addi %a, %a : i8
  "demo.region"() ({
    "demo.use"(%r) : (i8) -> ()
  }) : () -> ()`, `
  %c7_i8 = arith.constant 7 : i8
  "demo.region"() ({
    "demo.use"(%c7_i8) : (i8) -> ()
  }) : () -> ()`, replaceWithSeven},
		{"a struct, field by field", `
  %r = "demo.make"() : () -> !llvm.struct<(i8, ptr, f32)>
  "demo.use"(%r) : (!llvm.struct<(i8, ptr, f32)>) -> ()`, `
  %0 = llvm.mlir.undef : !llvm.struct<(i8, ptr, f32)>
  %1 = llvm.mlir.constant(7 : i8) : i8
  %3 = llvm.mlir.zero : !llvm.ptr
  %2 = llvm.insertvalue %1, %0[0] : !llvm.struct<(i8, ptr, f32)>
  %4 = llvm.insertvalue %3, %2[1] : !llvm.struct<(i8, ptr, f32)>
  "demo.use"(%4) : (!llvm.struct<(i8, ptr, f32)>) -> ()`, func(f *ir.Func) {
			t := findOpByName(f, "r").Type
			replaceOp(findOpByName(f, "r"),
				t.List([]*ir.Value{t.Field(0).Int(7), t.Field(1).Zero(), t.Field(2).Undef()}))
		}},
	} {
		t.Run(c.name, func(t *testing.T) {
			wrap := func(body string) string { return "func.func @f(%a: i8, %c: i1) {" + body + "\n  return\n}\n" }
			assertEqual(t, transformText(t, wrap(c.in), newOptions(), c.work), wrap(c.expected))
			crlf := strings.NewReplacer("\n", "\r\n")
			assertEqual(t, transformText(t, crlf.Replace(wrap(c.in)), newOptions(), c.work),
				crlf.Replace(wrap(c.expected)))
		})
	}
}

func TestConstantsAreKeptWithoutTidy(t *testing.T) {
	const before = "func.func @f(%a: i8) -> i8 {\n  %x = arith.constant 7 : i8\n  %y = arith.constant 7 : i8\n"
	const after = " : i8\n}"
	opts := newOptions()
	opts.Tidy = false
	assertEqual(t, transformText(t, before+"  %r = arith.addi %a, %y : i8\n  return %r"+after, opts, replaceWithSeven),
		before+"  return %x"+after)
}

func TestNewOpsGetNamesAndLocations(t *testing.T) {
	m, f := parseFirstFunc(t, `func.func @f(%a: i8) -> i8 {
  // twice the square
  %r = arith.muli %a, %a : i8 loc("f.c":1:1)
  %0 = arith.xori %r, %a : i8
  return %0 : i8
}`)
	root := findOpByName(f, "r")
	v := root.Args[0]
	for _, name := range []string{"", "a", "9 lives", "r"} {
		var err error
		v, err = ir.Builder{}.Before(root).
			Named(name).
			Flags(ir.NSW).
			Create(findDef("arith.addi"), ir.Attrs{}, []*ir.Value{v, v}, v.Type)
		if err != nil {
			t.Fatal(err)
		}
		v.Op.Origin = root
	}
	replaceOp(root, v)
	findOpByName(f, "0").SetName("ignored")
	assertEqual(t, f.Source.Describe(findOpByName(f, "ignored")), "%0 = arith.xori %r, %a : i8")
	var out strings.Builder
	if _, err := m.WriteTo(&out); err != nil {
		t.Fatal(err)
	}
	assertEqual(t, out.String(), `func.func @f(%a: i8) -> i8 {
  // twice the square
  %1 = arith.addi %a, %a overflow<nsw> : i8 loc("f.c":1:1)
  %a_2 = arith.addi %1, %1 overflow<nsw> : i8 loc("f.c":1:1)
  %3 = arith.addi %a_2, %a_2 overflow<nsw> : i8 loc("f.c":1:1)
  %r = arith.addi %3, %3 overflow<nsw> : i8 loc("f.c":1:1)
  %0 = arith.xori %r, %a : i8
  return %0 : i8
}`)
}

func TestConstantsAreParsed(t *testing.T) {
	for op, expected := range map[string]string{
		`arith.constant 255 : i8`:                                                        "-1",
		`arith.constant 0x100000000000000000 : i128`:                                     "295147905179352825856",
		`arith.constant true`:                                                            "true",
		`arith.constant 0x7FC0 : bf16`:                                                   "0x7FC0",
		`arith.constant -2.5e-1`:                                                         "-2.500000e-01",
		`arith.constant dense<[[1, 2], [3, 4]]> : tensor<2x2xindex>`:                     "dense<[[1, 2], [3, 4]]>",
		`arith.constant dense<"0x01000201"> : vector<2xi16>`:                             "dense<[1, 258]>",
		`arith.constant dense<5> : vector<[4]x100000xi8>`:                                "dense<5>",
		`llvm.mlir.constant(3 : index) : i32`:                                            "3",
		`llvm.mlir.constant(sparse<[2], [9]> : tensor<3xi8>) : !llvm.array<3 x i8>`:      "dense<[0, 0, 9]>",
		`llvm.mlir.constant(dense<0> : tensor<2x2xi8>) : !llvm.array<2 x array<2 x i8>>`: "zero",
		`arith.constant sparse<[[1, 0]], [9]> : tensor<2x2xi8>`:                          "dense<[[0, 0], [9, 0]]>",
		`llvm.mlir.constant([1 : i8, 2 : i8]) : !llvm.array<2 x i8>`:                     "dense<[1, 2]>",
		`ub.poison : f32`: "poison",
	} {
		_, f := parseFirstFunc(t, "func.func @f() { %c = "+op+" vector.print %c return }")
		use := f.Body.Entry().First()
		use.SetArg(0, use.Args[0])
		assertEqual(t, f.Source.Describe(use), "vector.print "+expected)
	}
}

func TestNumbersRoundTrip(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for typ := range strings.FieldsSeq("f16 bf16 f32 f64 f80 f128 i1 i7 i64 i100 vector<2xf32>") {
		src := `func.func @f() { %r = "demo.make"() : () -> ` + typ + ` "demo.use"(%r) : (` + typ + `) -> () }`
		for range 100 {
			var expected ir.Num
			out := transformText(t, src, newOptions(), func(f *ir.Func) {
				op := findOpByName(f, "r")
				expected = ir.Uint(op.Type.Bits, random.Uint64()).ShiftLeft(random.IntN(op.Type.Bits))
				replaceOp(op, op.Type.Number(expected))
			})
			if _, f := parseFirstFunc(t, out); !f.Body.Entry().First().Args[0].Const.Num.Eq(expected) {
				t.Fatalf("%s was written as %s", expected, out)
			}
		}
	}
}
