package mlir_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/ir/text"
)

// wrapBody returns a function in which body starts on line 2.
func wrapBody(body string) string {
	return "func.func @f(%a: i8, %c: i1) {\n" + body + "\nreturn\n}\n"
}

const (
	notDominated  = "the definition of %v does not dominate this use"
	useV          = "%u = arith.addi %v, %a : i8"
	diamondPrefix = "cf.cond_br %c, ^a, ^b ^a: "
)

// invalidBodies maps bodies that mlir-opt rejects to their errors.
var invalidBodies = map[string]string{
	diamondPrefix + "%v = arith.addi %a, %a : i8 cf.br ^b ^b:\n" + useV: "3:1: " + notDominated,
	diamondPrefix + "%v = arith.constant 1 : i8 cf.br ^b ^b:\n" + useV:  "3:1: " + notDominated,
	useV + "\n%v = arith.constant 1 : i8":                               "2:1: " + notDominated,
	"scf.if %c {\n" + useV + "}\n%v = arith.constant 1 : i8":            "3:1: " + notDominated,
	"%v = scf.execute_region -> i8 {\nscf.yield %v : i8 }":              "3:1: " + notDominated,

	"%v = arith.constant true : i32":                        "2:21: true and false have type i1, and cannot be",
	"%v = arith.constant dense<[1, true]> : vector<2xi8>":   "2:31: true and false have type i1, not i8",
	"%v = arith.constant dense<[[0, 0]]> : vector<2x1xi8>":  "2:28: the shape of the literal does not match",
	"%v = arith.constant dense<[0, 0]> : vector<2x1xi8>":    "2:28: the shape of the literal does not match",
	"%v = arith.constant dense<[0]> : tensor<i8>":           "2:27: the shape of the literal does not match",
	"%v = arith.constant dense<> : vector<2xi8>":            "2:27: the shape of the literal does not match",
	"%v = arith.constant 1 : vector<2xi8>":                  "2:21: the literal is not a valid value of type",
	"%v = arith.constant dense<1> : i8":                     "2:21: the literal is not a valid value of type i8",
	"%v = arith.constant 18446744073709551615 : index":      "2:21: the literal is not a valid value of type index",
	"%v = llvm.mlir.constant(1 : i32) : f32":                "2:25: a value of type i32 cannot have the result type",
	`%v = "arith.constant"() <{value = 1 : i8}> : () -> i9`: "2:35: a value of type i8 cannot have the result type",
}

// validBodies are accepted by mlir-opt, although they resemble invalid ones.
var validBodies = []string{
	"return ^unreachable: " + useV + " %v = arith.addi %u, %a : i8",
	"return ^unreachable: " + useV + " %v = arith.constant 1 : i8",
	"cf.br ^b ^a: " + useV + " return ^b: %v = arith.constant 1 : i8 cf.br ^a ^end:",
	`"demo.graph"() ({ ` + useV + ` %v = arith.addi %u, %a : i8 }) : () -> ()`,
	`"demo.graph"() ({ ` + useV + ` %v = arith.constant 1 : i8 }) : () -> ()`,
	"%v = llvm.trunc %a : i8 to i32 %w = llvm.intr.bswap(%a) : (i8) -> i8",
	"%v = ub.poison : vector<1xi8> %w = llvm.shufflevector %v, %v [2] : vector<1xi8>",
}

func TestInvalidBodiesAreRejectedByDefault(t *testing.T) {
	for body, expected := range invalidBodies {
		_, err := tryTransform(wrapBody(body), text.Options{Table: standardTable}, leaveUnchanged)
		if err == nil || !strings.HasPrefix(strings.Replace(err.Error(), " error:", "", 1), "in.mlir:"+expected) {
			t.Errorf("%s\ngot      %v\nexpected %s", body, err, expected)
		}
	}
}

func TestValidBodiesAreAccepted(t *testing.T) {
	for _, body := range validBodies {
		transformText(t, wrapBody(body), newOptions(), newRewriteFunc())
	}
}

func TestDisableVerifySkipsDominance(t *testing.T) {
	src := wrapBody(diamondPrefix + "%v = arith.addi %a, %a : i8 cf.br ^b ^b: " + useV)
	assertEqual(t, transformText(t, src, text.Options{Table: standardTable, DisableVerify: true}, leaveUnchanged), src)
}

// newUserTable returns the standard dialects and a dialect with one op, demo.op, which has the given assemblyFormat.
func newUserTable(format string) *ir.Table {
	def := &ir.OpDef{
		Name: "op", Spelling: "demo.op", Format: format, Code: 1, Traits: ir.Lanewise,
		Flags: ir.FirstUserFlag, UserFlags: []string{"strict"},
		Params: []ir.Param{
			{
				Name:    "x",
				TypeVar: "T",
			},
			{Name: "y", TypeVar: "T"},
			{Name: "k", Kind: ir.NatAttr},
			{Name: "m", Kind: ir.ListAttr},
		},
		Results: []ir.Result{{Name: "result", TypeVar: "T"}},
		Valid:   func(op *ir.Op) bool { return op.Args[0].Type == op.Type && op.Args[1].Type == op.Type },
	}
	return &ir.Table{
		Dialects: append(slices.Clone(standardTable.Dialects), &ir.Dialect{Name: "demo", Ops: []*ir.OpDef{def}}),
	}
}

func TestUserOpThatDiffersFromItsDefinitionIsLeftUnchanged(t *testing.T) {
	const (
		inDictionary = "$x `,` $y attr-dict `:` type($x)"
		inline       = "$x `,` $y `,` $k `[` $m `]` attr-dict `:` type($x)"
	)
	for _, c := range []struct{ format, op, expected string }{
		{inDictionary, "%a, %a {k = 1 : i64, m = [1], strict} : i8", "matched"},
		{inDictionary, "%a, %a {k = #one, m = []} : i8", "matched"},
		{inline, "%a, %a, 1 [-1] : i8", "matched"},
		{inDictionary, "%a, %c {k = 1, m = [1]} : i8", "unmatched"},
		{inDictionary, "%a, %a {k = -1, m = [1]} : i8", "unmatched"},
		{inDictionary, "%a, %a {k = 1 : i32, m = [1]} : i8", "unmatched"},
		{inDictionary, "%a, %a {k = 1.5 : f32, m = [1]} : i8", "unmatched"},
		{inDictionary, `%a, %a {k = "one", m = [1]} : i8`, "unmatched"},
		{inDictionary, "%a, %a {k = 1, m = array<i32: 1>} : i8", "unmatched"},
		{inDictionary, "%a, %a {k = 1, m = [1 : i32]} : i8", "unmatched"},
		{inDictionary, "%a, %a {k = 1, m = dense<1> : tensor<1xi8>} : i8", "unmatched"},
		{inDictionary, "%a, %a {k = 1, m = [1], strict = true} : i8", "unmatched"},
		{inDictionary, "%a, %a {k = 1, m = [1], strict = 2} : i8", "unmatched"},
		{inline, "%a, %a, -1 [1] : i8", "unmatched"},
		{inline, "%a, %a, 1 [-9223372036854775808] : i8", "unmatched"},
		{inline, "bin %a, %a, %a : i8", "unmatched with a warning"},
		{inline, "%a { demo.yield %a } : i8", "function copied with a warning"},
		{inDictionary, "%c, %c {k = 1, m = [1]} : i1", "function copied with a warning"},
	} {
		src := "#one = 1 : i64\n" + wrapBody("%r = demo.op "+c.op+"\n%s = arith.addi %r, %a : i8")
		got, suffix := "function copied", ""
		opts := text.Options{Table: newUserTable(c.format), Jobs: 1, Warn: func(error) { suffix = " with a warning" }}
		assertEqual(t, transformText(t, src, opts, func(f *ir.Func) {
			got = "matched"
			if findOpByName(f, "r").Code == 0 {
				got = "unmatched"
			}
		}), src)
		if got+suffix != c.expected {
			t.Errorf("%s: %s, expected %s", c.op, got+suffix, c.expected)
		}
	}
}
