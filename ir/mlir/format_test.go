package mlir_test

import (
	"strings"
	"testing"

	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/ir/mlir"
)

func newPickDef(format string) *ir.OpDef {
	return &ir.OpDef{
		Name:      "pick",
		Spelling:  "query.pick",
		Format:    format,
		Code:      1,
		Flags:     ir.FirstUserFlag,
		UserFlags: []string{"strict"},
		Params: []ir.Param{
			{Name: "x", TypeVar: "T"}, {Name: "more", Kind: ir.Operands}, {Name: "limit", Kind: ir.NatAttr},
			{Name: "columns", Kind: ir.ListAttr}, {Name: "order", Kind: ir.IntPred},
		},
		Results: []ir.Result{{Name: "result", TypeVar: "bool(T)"}},
	}
}

func TestUserDialectFormatsRoundTrip(t *testing.T) {
	const generic = `"query.pick"(%a, %a) <{columns = [2, 0], limit = 9, order = "slt"}> {strict} : (i8, i8) -> i1`
	for format, expected := range map[string]string{
		"": `"query.pick"(%a, %a) <{columns = [2, 0], limit = 9 : i64, order = "slt", strict}> : (i8, i8) -> i1`,
		"flag(strict) $order $x (`or` $more^ `:` type($more))? `[` $columns `]` " +
			"(`top` $limit^)? attr-dict `:` type($x)": "query.pick strict slt %a or %a : i8[2, 0] top 9 : i8",
		"$x `,` $more attr-dict-with-keyword `:` functional-type(operands, results)": `query.pick %a, %a ` +
			`attributes {columns = [2, 0], limit = 9 : i64, order = "slt", strict} : (i8, i8) -> i1`,
	} {
		opts := newOptions()
		opts.Table = &ir.Table{Dialects: []*ir.Dialect{{Name: "query", Ops: []*ir.OpDef{newPickDef(format)}}}}
		wrap := func(op string) string {
			return "func.func @f(%a: i8) {\n  %r = " + op + "\n  \"demo.end\"(%r) : (i1) -> ()\n}"
		}
		for _, op := range []string{generic, expected} {
			assertEqual(t, transformText(t, wrap(op), opts, markAllEdited), wrap(expected))
		}
	}
}

func TestUserConstantOpIsMaterialized(t *testing.T) {
	opts := newOptions()
	opts.Table = &ir.Table{Dialects: []*ir.Dialect{{Name: "query", Ops: []*ir.OpDef{
		{Spelling: "query.literal", Format: "constant attr-dict", Results: []ir.Result{{Name: "result"}}},
	}}}}
	const use = "\n  \"query.emit\"(%r) : (i8) -> ()\n}"
	got := transformText(t, "func.func @f() {\n  %r = \"query.scan\"() : () -> i8"+use, opts, replaceWithSeven)
	assertEqual(t, got, "func.func @f() {\n  %c7_i8 = query.literal 7 : i8"+strings.Replace(use, "%r", "%c7_i8", 1))
}

func TestInvalidFormatsAreReported(t *testing.T) {
	for format, expected := range map[string]string{
		"$y":                      "the op has no parameter or result $y",
		"$x $x":                   "$x appears twice",
		"$x `:` type($x)":         "the operand $more is missing",
		"$x $more":                "the result type cannot be inferred; add type(results)",
		"$x `,":                   "a '`' is not closed",
		"attr_dict":               `unknown directive "attr_dict"`,
		"flag(nsw)":               "the op has no flag nsw",
		"($x":                     `expected ')' before ""`,
		"$x)":                     "unexpected ')'",
		"$x^":                     "'^' marks a parameter or its type in an optional group",
		"$result":                 "a result can be named only in type(...)",
		"type($limit)":            "$limit is an attribute, so it has no type",
		"quoted($x)":              "$x is the wrong kind of parameter here",
		"is(one)":                 "the argument of is(...) must be zero, poison or undef",
		"generic $x":              "generic cannot be combined with other elements",
		strings.Repeat("(", 5000): "groups nest more than 1000 deep",
	} {
		err := mlir.CheckFormat(newPickDef(format))
		if err == nil || err.Error() != "assemblyFormat of query.pick: "+expected {
			t.Errorf("%.20s: got %v, expected %s", format, err, expected)
		}
	}
}
