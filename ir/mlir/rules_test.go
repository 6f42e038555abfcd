package mlir_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/runtime"
)

// rewriteCase holds input ops, separated by ';', over %a and %b of type T, and the expected ops after rewriting. The
// value r is live, a number denotes a constant of type T, and each of variants is substituted for $.
type rewriteCase struct{ typ, variants, input, expected string }

var rewriteCases = []rewriteCase{
	{"index", "", "x = arith.subi a, 5 : T; r = arith.addi x, 3 : T", "r = arith.addi a, -2"},
	{
		"index",
		"",
		"x = arith.addi a, 5 overflow<nsw> : T; r = arith.subi x, 3 overflow<nsw> : T",
		"r = arith.addi a, 2",
	},
	{"index", "", "x = arith.subi a, 5 : T; r = arith.subi x, 3 : T", "r = arith.subi a, 8"},
	{"index", "", "x = arith.subi 5, a : T; r = arith.subi x, 3 : T", "r = arith.subi 2, a"},
	{"index", "", "x = arith.subi a, 5 : T; r = arith.subi 3, x : T", "r = arith.subi 8, a"},
	{"index", "", "x = arith.muli b, -1 : T; r = arith.addi x, a : T", "r = arith.subi a, b"},

	{"index", "remui remsi", "r = arith.$ a, 1 : T", "0"},
	{"index", "", "x = arith.minui a, -1 : T; r = arith.maxui x, 0 : T", "a"},
	{"index", "", "r = arith.minui a, 0 : T", "0"},
	{"index", "", "r = arith.maxui a, -1 : T", "-1"},
	{
		"index",
		"",
		"x = func.call @g() : () -> i1; %t = arith.constant true; y = arith.xori x, %t : i1; " +
			"r = arith.select y, a, b : T",
		"x = func.call @g(); r = arith.select x, b, a",
	},
	// These results differ between 32-bit and 64-bit index types.
	{"index", "", "r = arith.shrui -8, 1 : T", "r = arith.shrui -8, 1"},
	{"index", "", "r = arith.cmpi eq, 4294967296, 0 : T", "r = arith.cmpi eq, 4294967296, 0"},
	{"index", "", "x = arith.shli a, 16 : T; r = arith.shrui x, 16 : T", "x = arith.shli a, 16; r = arith.shrui x, 16"},

	{"i8", "ceildivui ceildivsi floordivsi", "r = arith.$ a, 1 : T", "a"},
	{"i8", "ceildivui ceildivsi floordivsi", "r = arith.$ 0, a : T", "0"},
	{"i8", "ceildivui ceildivsi floordivsi", "r = arith.$ a, a : T", "1"},
	{"i8", "ceildivui ceildivsi floordivsi", "x = arith.muli a, b overflow<nsw, nuw> : T; r = arith.$ x, b : T", "a"},
	{"i8", "", "r = arith.ceildivsi -128, 5 : T", "-25"},
	{"i8", "", "r = arith.floordivsi -128, -1 : T", "r = arith.floordivsi -128, -1"},
	{"i8", "", "r = arith.shli 3, 8 : T", "r = arith.shli 3, 8"},

	{"i8", "", "r, x = arith.addui_extended a, b : T, i1", "r = arith.addi a, b"},
	{"i8", "", "x, y = arith.addui_extended 0, a : T, i1; r = arith.select y, b, x : T", "a"},
	{"i8", "mului mulsi", "r, x = arith.$_extended a, b : T", "r = arith.muli a, b"},
	{"i8", "mului mulsi", "x, y = arith.$_extended a, 0 : T; r = arith.ori x, y : T", "0"},
	{"i8", "", "x, y = arith.mului_extended a, 1 : T; r = arith.xori x, y : T", "a"},
	{
		"i8",
		"",
		"x, y = arith.mulsi_extended a, 1 : T; r = arith.muli x, y : T",
		"y = arith.shrsi a, 7; r = arith.muli a, y",
	},
	{"i8", "", "x, r = arith.mulsi_extended -100, 100 : T", "-40"},
	{"i8", "", "x, r = arith.mului_extended -100, 100 : T", "60"},

	{"i8", "", "x = arith.extsi a : T to i16; r = arith.index_cast x : i16 to index", "r = arith.index_cast a"},
	{"i8", "", "x = arith.extui a : T to i16; r = arith.index_castui x : i16 to index", "r = arith.index_castui a"},
	{"i1 i8 i16 i32", "cast castui", "x = arith.index_$ a : T to index; r = arith.index_$ x : index to T", "a"},
	{"index", "cast castui", "x = arith.index_$ a : T to i64; r = arith.index_$ x : i64 to T", "a"},
	{
		"i64",
		"",
		"x = arith.index_cast a : T to index; r = arith.index_cast x : index to T",
		"x = arith.index_cast a; r = arith.index_cast x",
	},
	{
		"f32",
		"",
		"x = arith.truncf a fastmath<contract> : T to f16; r = arith.extf x fastmath<contract> : f16 to T",
		"a",
	},
	{"f32", "", "r = arith.truncf 1.5 upward : T to f16", "1.500000e+00"},
	{"f32", "", "r = arith.truncf 0.1 upward : T to f16", "r = arith.truncf 1.000000e-01 upward"},
	{"!llvm.ptr", "", "r = llvm.addrspacecast a : T to T", "a"},
	{"memref<?xf32>", "", "x = arith.constant false; r = arith.select x, a, b : T", "b"},

	{"i8", "", "x = vector.broadcast a : T to vector<3xT>; r = vector.extract x[2] : T from vector<3xT>", "a"},
	{
		"i8",
		"",
		"x = vector.broadcast 1 : T to vector<2x2xT>; r = vector.insert 5, x[1, 0] : T into vector<2x2xT>",
		"dense<[[1, 1], [5, 1]]>",
	},
	{
		"i8",
		"",
		"x = ub.poison : vector<4xT>; y = vector.insert a, x[1] : T into vector<4xT>; " +
			"r = vector.extract y[1] : T from vector<4xT>",
		"a",
	},
	{"vector<4xi8>", "", "x = vector.extract a[1] : i8 from T; r = vector.insert x, a[1] : i8 into T", "a"},
}

// formatFunction returns the MLIR function for the case, with typ and variant substituted.
func (c rewriteCase) formatFunction(typ, variant string) string {
	var constants, ops strings.Builder
	defined := map[string]bool{}
	for op := range strings.SplitSeq(strings.NewReplacer("$", variant, "T", typ).Replace(c.input), "; ") {
		op = regexp.MustCompile(`\b[abxyr]\b`).ReplaceAllString(op, "%$0")
		head, types, _ := strings.Cut(op, ":")
		head, position, hasPosition := strings.Cut(head, "[")
		head = regexp.MustCompile(` -?[\d.]+`).ReplaceAllStringFunc(head, func(number string) string {
			if !defined[number] {
				defined[number] = true
				fmt.Fprintf(&constants, "%%c%s = arith.constant%s : %s\n", number[1:], number, typ)
			}
			return " %c" + number[1:]
		})
		if hasPosition {
			head += "[" + position
		}
		ops.WriteString(strings.TrimSuffix(head+":"+types, ":") + "\n")
	}
	return fmt.Sprintf("func.func @f(%%a: %s, %%b: %[1]s) {\n%s%svector.print %%r\nreturn\n}", typ, &constants, &ops)
}

// summarizeFunc prints f in the notation of a rewriteCase.
func summarizeFunc(f *ir.Func) string {
	var ops []string
	for op := range f.Ops() {
		for i, v := range op.Args {
			op.SetArg(i, v) // makes Describe print constants by value
		}
		line, _, _ := strings.Cut(f.Source.Describe(op), " :")
		line = strings.TrimPrefix(strings.ReplaceAll(line, "%", ""), "vector.print ")
		if line != "r" && line != "return" {
			ops = append(ops, line)
		}
	}
	return strings.Join(ops, "; ")
}

// firedRules is an observer that records the set of rules that fired.
type firedRules map[int]bool

func (firedRules) Failed(int, *ir.Value, runtime.Outcome)                {}
func (f firedRules) Firing(rule int, _, _ *ir.Value, _ []*ir.Op, _ bool) { f[rule] = true }
func (firedRules) Fired(int, int)                                        {}

func TestMLIRDialectRulesFire(t *testing.T) {
	fired := firedRules{}
	r := runtime.NewRewriter(runtime.Options{Verify: true, Observer: fired}, library)
	for _, c := range rewriteCases {
		for typ := range strings.SplitSeq(c.typ, " ") {
			for variant := range strings.SplitSeq(c.variants, " ") {
				_, f := parseFirstFunc(t, c.formatFunction(typ, variant))
				if _, err := r.Run(f); err != nil {
					t.Fatal(err)
				}
				if got := summarizeFunc(f); got != c.expected {
					t.Errorf("%s\nbecame %s, not %s", c.formatFunction(typ, variant), got, c.expected)
				}
			}
		}
	}
	names := map[string]bool{}
	for rule := range fired {
		names[r.Rules()[rule]] = true
	}
	for _, rule := range program.Rules {
		if rule.Dialect.Name != "llvm" && !names[rule.Name] {
			t.Errorf("no case fires %s", rule.Name)
		}
	}
}
