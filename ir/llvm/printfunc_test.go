package llvm_test

import (
	"testing"

	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/ir/llvm"
)

func TestFormatModulePrintsBuiltFunctions(t *testing.T) {
	c := ir.NewContext()
	f := ir.NewFunc(c, "src", nil)
	entry, exit := f.NewBlock("entry"), f.NewBlock("")
	f.Body.Append(entry)
	f.Body.Append(exit)
	x := entry.AddArg(c.Int(8), "x")
	appendOp := func(b ir.Builder, def *ir.OpDef, args []*ir.Value, results ...*ir.Type) *ir.Value {
		v, err := b.Create(def, ir.Attrs{Nat: 1}, args, results...)
		if err != nil {
			t.Fatal(err)
		}
		return v
	}
	clamp := &ir.OpDef{
		Spelling: "query.clamp", Flags: ir.FirstUserFlag, UserFlags: []string{"strict"},
		Params: []ir.Param{{Name: "x"}, {Name: "limit", Kind: ir.NatAttr}}, Results: []ir.Result{{}},
	}
	b := ir.Builder{}.AtEnd(entry)
	sum := appendOp(b.Named("x").Flags(ir.NSW), findDef(t, "add"), []*ir.Value{x, x})
	absolute := appendOp(b.Named("a b"), findDef(t, "abs"), []*ir.Value{sum})
	appendOp(b, findDef(t, "store"), []*ir.Value{absolute, c.Pointer(0).Global("g")})
	appendOp(b, findDef(t, "call"), []*ir.Value{c.Pointer(0).Global("use"), sum}, c.Void())
	appendOp(b, findDef(t, "jump"), []*ir.Value{&exit.Label})
	phi := appendOp(b.AtEnd(exit), findDef(t, "phi"), []*ir.Value{sum, &entry.Label}, x.Type)
	result := appendOp(b.AtEnd(exit).Flags(ir.FirstUserFlag), clamp, []*ir.Value{phi}, x.Type)

	const expected = `target datalayout = "e"

define i8 @src(i8 noundef %x) {
entry:
  %x2 = add nsw i8 %x, %x
  %"a b" = call i8 @llvm.abs.i8(i8 %x2, i1 false)
  store i8 %"a b", ptr @g, align 1
  call void @use(i8 %x2)
  br label %bb
bb:
  %t = phi i8 [ %x2, %entry ]
  %t2 = call i8 @query.clamp(i8 %t, i64 1) ; strict
  ret i8 %t2
}

@g = external global i8
declare i8 @llvm.abs.i8(i8, i1)
declare i8 @query.clamp(i8, i64)
declare void @use(i8)
`
	built := llvm.BuiltFunc{Func: f, ParamAttrs: []string{"noundef"}, Results: map[*ir.Block]*ir.Value{exit: result}}
	if got := llvm.FormatModule("e", built); got != expected {
		t.Errorf("got\n%s\nexpected\n%s", got, expected)
	}
	parseModule(t, expected)
	if got := llvm.FormatOp(sum.Op); got != "%x2 = add nsw i8 %x, %x" {
		t.Errorf("FormatOp returned %q", got)
	}
}
