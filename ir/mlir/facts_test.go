package mlir_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/ir/mlir"
)

func TestFunctionAttributesAreParsed(t *testing.T) {
	const aliases = `#null = "null_pointer_is_valid" #list = [#null] #mode = "preserve-sign" ` +
		`#props = {sym_name = "f", passthrough = #list}` + "\n"
	custom := func(attributes string) string {
		return "llvm.func @f() attributes {" + attributes + "} { llvm.return }"
	}
	for src, expected := range map[string]string{
		custom(`passthrough = #list`):                                    "null",
		custom(`"passthrough" = ["\6eull_pointer_is_valid", "optnone"]`): "noopt null",
		custom(`passthrough = [["denormal-fp-math", #mode]]`):            "float",
		custom(`denormal_fp_math_f32 = #mode`):                           "float",
		custom(`denormal_fp_math = "ieee,ieee"`):                         "",
		custom(`passthrough = ["sanitize_address", "strictfp"]`):         "float sanitized",
		custom("section = \"strictfp\" // optimize_none\n"):              "",
		`"llvm.func"() <#props> ({ llvm.return }) : () -> ()`:            "null",
		`"llvm.func"() ({ llvm.return }) {optimize_none} : () -> ()`:     "noopt",
	} {
		_, f := parseFirstFunc(t, aliases+src)
		var got []string
		for name, isSet := range map[string]bool{
			"noopt": f.NoOpt, "float": f.NonDefaultFloatEnv, "null": f.NullIsValid, "sanitized": f.Sanitized,
		} {
			if isSet {
				got = append(got, name)
			}
		}
		slices.Sort(got)
		if strings.Join(got, " ") != expected {
			t.Errorf("%s: got %v, expected %q", src, got, expected)
		}
	}
}

func TestParameterAttributesAreParsed(t *testing.T) {
	for attributes, expected := range map[string]ir.Facts{
		"// llvm.nonnull,\nllvm.noundef":                     {NoUndef: true},
		`demo.note = "llvm.nonnull, llvm.align = 8"`:         {},
		`demo.note = {llvm.noalias}, demo.llvm.nonnull`:      {},
		`"llvm.nonnull" = unit, llvm.align=#eight`:           {NonNull: true, Align: 8},
		`llvm.dereferenceable_or_null = 4 : i64`:             {},
		`llvm.byval = i8, llvm.dereferenceable = 0x10 : i64`: {IdentifiedObject: true, Dereferenceable: 16},
	} {
		_, f := parseFirstFunc(t, "#eight = 8 : i64\nllvm.func @f(%p: !llvm.ptr {"+attributes+"}) { llvm.return }")
		if got := f.Source.Facts(f.Body.Entry().Args[0]); got != expected {
			t.Errorf("%s: got %+v, expected %+v", attributes, got, expected)
		}
	}
}

func TestOpAttributesAreParsed(t *testing.T) {
	const aliases = "#props = {volatile_} #acquire = 4 : i64\n"
	for _, c := range []struct {
		op       string
		expected ir.Effects
	}{
		{`llvm.load %p invariant {demo.note = "volatile_ ordering"} : !llvm.ptr -> i8`, ir.Reads},
		{`llvm.load %p invariant {"\76olatile_"} : !llvm.ptr -> i8`, ir.AnyEffect},
		{`"llvm.load"(%p) <#props> : (!llvm.ptr) -> i8`, ir.AnyEffect},
		{`"llvm.load"(%p) <{alignment = 1, ordering = #acquire}> : (!llvm.ptr) -> i8`, ir.AnyEffect},
	} {
		_, f := parseFirstFunc(t, aliases+"llvm.func @f(%p: !llvm.ptr) { %r = "+c.op+" llvm.return }")
		if got := findOpByName(f, "r").Effects; got != c.expected {
			t.Errorf("%s: effects are %b, expected %b", c.op, got, c.expected)
		}
	}
	// These attributes are discardable, although they have the names of a flag or parameter.
	for _, op := range []string{
		"arith.addi %a, %a {nsw} : i8", "llvm.load %p {align = 64} : !llvm.ptr -> i8",
		"arith.cmpi eq, %a, %a {p = 1} : i8",
		"llvm.fadd %x, %x {fastmath = #arith.fastmath<fast>} : f32",
	} {
		_, f := parseFirstFunc(t, "llvm.func @f(%p: !llvm.ptr, %a: i8, %x: f32) { %r = "+op+" llvm.return }")
		if findOpByName(f, "r").Code != 0 {
			t.Errorf("%s can be matched", op)
		}
	}
}

func TestLayoutComesFromTheEnclosingModule(t *testing.T) {
	const (
		aliases = "!t = !llvm.struct<(ptr, i64)> #narrow = #dlti.dl_spec<!llvm.ptr = dense<32> : vector<4xi64>>\n"
		f       = " llvm.func @f(%a: !t) { llvm.return } "
		x64     = `llvm.target_triple = "x86_64-unknown-linux-gnu"`
		narrow  = "dlti.dl_spec = #narrow"
	)
	wrap := func(attributes, body string) string { return "module attributes {" + attributes + "} {" + body + "}" }
	for src, expected := range map[string][]int{
		f:                                      {-1},
		wrap(narrow, f):                        {12},
		wrap(narrow, "") + f:                   {-1},
		wrap(x64, f):                           {16},
		wrap(x64+", "+narrow, f):               {-1},
		wrap(`llvm.data_layout = ""`, f):       {-1},
		wrap(x64+`, llvm.data_layout = ""`, f): {16},
		wrap(x64+`, dlti.dl_spec = #dlti.dl_spec<index = 64>`, f):                                {16},
		wrap(`demo.note = {llvm.data_layout = "e-p:16:16"}`, f):                                  {-1},
		wrap(x64, f+"gpu.module @k {"+f+"}"+"module {"+f+"}"):                                    {16, -1, -1},
		wrap(x64, f+wrap(narrow, f)+f):                                                           {16, 12, 16},
		wrap(narrow, wrap(x64, f)):                                                               {-1},
		`"builtin.module"() ({` + f + `}) {` + narrow + `} : () -> ()`:                           {12},
		wrap(`dlti.dl_spec = #dlti.dl_spec<#dlti.dl_entry<i64, dense<128> : vector<2xi64>>>`, f): {32},
	} {
		m, err := mlir.Parse("in.mlir", []byte(aliases+src), newOptions())
		if err != nil {
			t.Fatal(err)
		}
		var got []int
		for _, f := range m.Funcs() {
			got = append(got, f.Body.Entry().Args[0].Type.Size())
		}
		if !slices.Equal(got, expected) {
			t.Errorf("%s: struct sizes are %v, expected %v", src, got, expected)
		}
	}
}
