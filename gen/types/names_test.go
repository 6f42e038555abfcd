package types_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/rulegen/rulegen/gen/internal/gentest"
	"github.com/rulegen/rulegen/gen/syntax"
	"github.com/rulegen/rulegen/gen/types"
)

// rewriteCase is a rule file, and a function on which its rules must fire or decline.
type rewriteCase struct {
	rules, params, body string
	fires               bool
}

func runRewriteCases(t *testing.T, cases []rewriteCase) {
	t.Helper()
	for _, c := range cases {
		actual := gentest.RewriteFunc(t, gentest.LoadSource(t, c.rules), c.params, c.body)
		if fired := actual != c.body; fired != c.fires {
			t.Errorf("%s\non %s: fired is %t, expected %t; the result is %s", c.rules, c.body, fired, c.fires, actual)
		}
	}
}

func TestLLVMFloatTypeNamesDenoteThoseTypes(t *testing.T) {
	names := []string{"half", "bfloat", "float", "double", "x86_fp80", "fp128"}
	for _, name := range names {
		program := gentest.LoadSource(t, "fold f: fneg(fneg(x: "+name+")) => x;")
		for _, inputType := range names {
			body := fmt.Sprintf("%%a = fneg %[1]s %%x; %%b = fneg %[1]s %%a; ret %[1]s %%b", inputType)
			fired := gentest.RewriteFunc(t, program, inputType+" %x", body) != body
			if fired != (name == inputType) {
				t.Errorf("x: %s on %s: fired is %t", name, inputType, fired)
			}
		}
	}
}

func TestTypeNamesInEveryTypePosition(t *testing.T) {
	const (
		onPointer = "fold f: select(_, x: ptr, x) => x;"
		onGEP     = "fold f: getelementptr(double, p, [0]) => p;"
		inMacro   = "pattern wide(x) = fneg<double>(x); fold f: wide(fneg(x)) => x;"
	)
	runRewriteCases(t, []rewriteCase{
		{onPointer, "i1 %c, ptr %x", "%r = select i1 %c, ptr %x, ptr %x; ret ptr %r", true},
		{onPointer, "i1 %c, i64 %x", "%r = select i1 %c, i64 %x, i64 %x; ret i64 %r", false},
		{onPointer, "i1 %c, ptr addrspace(1) %x",
			"%r = select i1 %c, ptr addrspace(1) %x, ptr addrspace(1) %x; ret ptr addrspace(1) %r", false},
		{onGEP, "ptr %p", "%r = getelementptr double, ptr %p, i64 0; ret ptr %r", true},
		{onGEP, "ptr %p", "%r = getelementptr float, ptr %p, i64 0; ret ptr %r", false},
		{inMacro, "double %x", "%a = fneg double %x; %b = fneg double %a; ret double %b", true},
		{inMacro, "half %x", "%a = fneg half %x; %b = fneg half %a; ret half %b", false},
		// In operand position, these names are ordinary variables.
		{
			"fold f: sub(add(ptr, #half), #half) => ptr;",
			"i8 %x",
			"%a = add i8 %x, 3; %b = sub i8 %a, 3; ret i8 %b",
			true,
		},
	})
}

func TestOtherTypeNamesAreErrors(t *testing.T) {
	for name := range strings.FieldsSeq("void token ppc_fp128 int vector i0 i99999999 u32 si8 tf32 f8E4M3FN") {
		_, err := gentest.CheckSource(t, "fold f: select(_, x: "+name+", x) => x;")
		if err == nil || !strings.Contains(err.Error(), name+" is not a type that a rule can name") {
			t.Errorf("x: %s gives the error %v", name, err)
		}
	}
}

func TestTrustedLiteralsMatchOnlyWhereSignednessIsIrrelevant(t *testing.T) {
	newCase := func(ruleLiteral, typ, constant string, fires bool) rewriteCase {
		body := fmt.Sprintf("%%r = sub %[1]s %%x, %[2]s; ret %[1]s %%r", typ, constant)
		return rewriteCase{`trusted "a test" fold f: sub(x, ` + ruleLiteral + ") => x;", typ + " %x", body, fires}
	}
	runRewriteCases(t, []rewriteCase{
		newCase("1", "i1", "true", false),
		newCase("1", "i2", "1", true),
		newCase("2", "i2", "-2", false),
		newCase("200", "i8", "-56", false),
		newCase("200", "i9", "200", true),
		newCase("-1", "i1", "true", true),
		newCase("true", "i1", "true", true),
		{`trusted "a test" fold f: sub(x, #c) if c == 1 => x;`, "i1 %x", "%r = sub i1 %x, true; ret i1 %r", false},
		{"fold checked: sub(x, 1) => x;", "i1 %x", "%r = sub i1 %x, true; ret i1 %r", true},
	})
}

func TestUserDeclarationsShadowStandardOnes(t *testing.T) {
	const (
		negated  = "%r = sub i8 0, %x; ret i8 %r"
		inverted = "%r = xor i8 %x, -1; ret i8 %r"
		addOne   = "%r = add i8 %x, 1; ret i8 %r"
		addMin   = "%r = add i8 %x, -128; ret i8 %r"
	)
	runRewriteCases(t, []rewriteCase{
		{"pattern not(x) = sub(0, x); fold f: not(x) => x;", "i8 %x", negated, true},
		{"pattern not(x) = sub(0, x); fold f: not(x) => x;", "i8 %x", inverted, false},
		{"pattern shl(x) = sub(0, x); fold f: shl(x) => x;", "i8 %x", negated, true},
		{"pred isPowerOf2(c) = false; fold f: add(x, #c) if isPowerOf2(c) => x;", "i8 %x", addOne, false},
		{"pred isPowerOf2(c) = false; fold f: add(x, #c) if core.isPowerOf2(c) => x;", "i8 %x", addOne, true},
		{"fn signMin = 1; fold f: add(x, signMin) => x;", "i8 %x", addOne, true},
		{"fold f: add(x, #signMin) if signMin == 1 => x;", "i8 %x", addOne, true},
		{"class IntBinary(a: T) -> T; def mine : IntBinary; rule f: mine(x) => x;", "i8 %x", addOne, false},
		// Standard declarations keep referring to each other.
		{"pattern xor(a, b) = add(a, b); fold f: not(x) => x;", "i8 %x", inverted, true},
		{"pred oneUse(x) = false; fn v = 0; fold f: xor(once(x), -1) => x;", "i8 %x", inverted, true},
		// A variable of the rule does not capture a macro in a named pattern.
		{"pattern flip(x) = add(x, signMin); fold f: flip(x) => x where signMin = 1;", "i8 %x", addMin, true},
	})
}

func TestOpOfUserDialectShadowsStandardPattern(t *testing.T) {
	program := gentest.LoadSource(t, `dialect sql;
		def not(x: T) -> T where T: int { let traits = [Pure, Lanewise]; let hasFolder = 1; let value = x + 1; }
		def xor(a: T, b: T) -> T where T: int { let traits = [Pure]; }
		def sub = llvm.sub;
		fold own_op: not(x) => x;
		fold standard_pattern: core.not(x) => x;
		fold alias_in_standard_pattern: neg(x) => x;`)
	for i, expected := range []string{"sql.not", "llvm.xor", "sql.sub"} {
		root := program.Rules[i].Cases[0].Root
		if actual := program.Dialects[root.Dialect].Name + "." + root.Name; actual != expected {
			t.Errorf("the root of %s is %s, expected %s", program.Rules[i].Name, actual, expected)
		}
	}
}

func TestShadowingQueryCannotRestateBuiltinContract(t *testing.T) {
	_, err := gentest.CheckSource(t, "query oneUse(x: T) -> bool where T: int { let ensures = x == 0; }")
	if err == nil || !strings.Contains(err.Error(), "oneUse shadows a standard function") {
		t.Errorf("unexpected error: %v", err)
	}
}

func TestLibraryDeclarationsArePrivate(t *testing.T) {
	library, _ := syntax.Parse("library.rules", []byte("pred helper(c) = true; fold same: add(x, 0) => x;"))
	library.Origin = syntax.LibraryOrigin
	files := append(gentest.LoadSource(t, "").Files, library)
	for source, isValid := range map[string]bool{
		"fold f: add(x, #c) if helper(c) => x;":          false,
		"fn helper = 0; fold same: sub(x, helper) => x;": true,
	} {
		user, _ := syntax.Parse("user.rules", []byte(source))
		if _, errs := types.Check(append(slices.Clip(files), user)); (errs == nil) != isValid {
			t.Errorf("%s: unexpected errors: %v", source, errs)
		}
	}
}
