package interp_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/rulegen/rulegen/gen/internal/gentest"
	"github.com/rulegen/rulegen/gen/interp"
	"github.com/rulegen/rulegen/runtime"
)

func TestRulesRewriteAsWritten(t *testing.T) {
	for _, c := range []struct{ rules, params, body, expected string }{
		{ // either operand order
			"fold f: and(or(x, _), x) => x;",
			"i8 %x, i8 %y", "%o = or i8 %y, %x; %r = and i8 %x, %o; ret i8 %r", "ret i8 %x",
		},
		{ // a guard must hold in every lane
			"fold f: and(x, #c) if c == -1 => x;",
			"<2 x i8> %x", "%r = and <2 x i8> %x, <i8 -1, i8 7>; ret <2 x i8> %r",
			"%r = and <2 x i8> %x, <i8 -1, i8 7>; ret <2 x i8> %r",
		},
		{ // a constant is computed lane by lane
			"rule f: sub(x, #c) => add(x, -c);",
			"<2 x i8> %x", "%r = sub <2 x i8> %x, <i8 1, i8 2>; ret <2 x i8> %r",
			"%r = add <2 x i8> %x, <i8 -1, i8 -2>; ret <2 x i8> %r",
		},
		{ // a conditional flag
			"rule f: a @ add(x, x) => shl[nsw if a.nsw, nuw if a.nuw](x, 1);",
			"i8 %x", "%r = add nuw i8 %x, %x; ret i8 %r", "%r = shl nuw i8 %x, 1; ret i8 %r",
		},
		{ // a nested attempt has its own frame
			"fold inner: sub(x, x) => 0; rule outer: xor(x, y) if simplify(sub(y, y)) is z => or(x, z);",
			"i8 %x", "%r = xor i8 %x, %x; ret i8 %r", "%r = or i8 %x, 0; ret i8 %r",
		},
		{ // constant folding by the op's definition
			"", "", "%r = mul i8 16, 17; ret i8 %r", "ret i8 16",
		},
	} {
		if actual := gentest.RewriteFunc(t, gentest.LoadSource(t, c.rules), c.params, c.body); actual != c.expected {
			t.Errorf("%s\non %s gives %s, expected %s", c.rules, c.body, actual, c.expected)
		}
	}
}

func TestRuleDeclinesOutsideItsDomain(t *testing.T) {
	program := gentest.LoadSource(t, "fold f: sub(x, x) => 0;")
	gentest.RestrictToWidths(program, 8, 32)
	for typ, fires := range map[string]bool{"i7": false, "i8": true, "<3 x i32>": true, "i33": false} {
		body := fmt.Sprintf("%%r = sub %[1]s %%x, %%x; ret %[1]s %%r", typ)
		if fired := gentest.RewriteFunc(t, program, typ+" %x", body) != body; fired != fires {
			t.Errorf("at %s, fired is %t", typ, fired)
		}
	}
}

func TestDomainTestDoesNotAllocate(t *testing.T) {
	program := gentest.LoadSource(t, "fold f: sub(x, x) => 0;")
	gentest.RestrictToWidths(program, 8, 8)
	countAllocations := func(body string) float64 {
		library := gentest.CompileRules(t, program)
		f := gentest.ParseFunc(t, library.Table, "i16 %x, i16 %y", body)
		rewriter := runtime.NewRewriter(runtime.Options{}, library)
		return testing.AllocsPerRun(10, func() { _, _ = rewriter.Run(f) })
	}
	mismatched := countAllocations("%r = sub i16 %x, %y; ret i16 %r")
	if declined := countAllocations("%r = sub i16 %x, %x; ret i16 %r"); declined > mismatched {
		t.Errorf("a run makes %v allocations with the domain test, and %v without", declined, mismatched)
	}
}

func TestRequiresJoinsDialectClassAndOriginal(t *testing.T) {
	program := gentest.LoadSource(t, `
		class ConstantRight { let requires = isConstant(b); }
		def original(a: T, b: T) -> T where T: int : ConstantRight { let requires = !isConstant(a); }
		dialect narrow { let requires = width(root) <= 8; }
		def alias = llvm.original;`)
	table := interp.Table(program)
	alias := table.Dialect("narrow").Ops[0]
	for instruction, expected := range map[string]bool{
		"sub i8 %x, 1": true, "sub i8 %x, %x": false, "sub i8 1, 1": false, "sub i16 %y, 1": false,
	} {
		op := gentest.ParseFunc(t, table, "i8 %x, i16 %y", "%r = "+instruction+"; ret i8 0").Body.Entry().First()
		if actual := alias.Requires(op); actual != expected {
			t.Errorf("with the operands of %s, Requires returns %t", instruction, actual)
		}
	}
}

func TestExternalFunctionIsRefused(t *testing.T) {
	for _, keyword := range []string{"query", "builtin"} {
		program := gentest.LoadSource(t, keyword+` isHot(x: T) -> bool { let go = "example.com/p.IsHot"; }
			fold f: sub(x, x) if isHot(x) => 0;`)
		_, err := interp.Library(interp.Table(program), program.Rules)
		if err == nil || !strings.Contains(err.Error(), "f calls isHot, which is implemented in Go") {
			t.Errorf("%s: unexpected error: %v", keyword, err)
		}
	}
}
