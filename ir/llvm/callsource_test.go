package llvm_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/runtime/analysis"
)

const callsModule = `
declare void @fill(ptr, ptr readonly captures(none)) nounwind willreturn memory(argmem: readwrite)
declare void @other(ptr, ptr) nounwind willreturn memory(read, argmem: readwrite)
declare void @llvm.experimental.noalias.scope.decl(metadata) nounwind willreturn memory(inaccessiblemem: readwrite)
define i8 @f(ptr %p) {
  %unread = alloca i8
  %read = alloca i8
  call void @fill(ptr %unread, ptr %p)
  call void @fill(ptr %read, ptr getelementptr (i8, ptr @f, i64 1))
  call void @other(ptr byval(i8) %p, ptr %p)
  call void @fill(ptr %p, ptr %p) [ "deopt"(ptr %p) ]
  call void @llvm.experimental.noalias.scope.decl(metadata !0)
  call void @llvm.experimental.noalias.scope.decl(metadata !1)
  store i8 0, ptr %p, !noalias !{!2, !3}
  %x = load i8, ptr %read, !alias.scope !0
  ret i8 %x
}
!0 = !{!2}
!1 = !{!3}
!2 = distinct !{!2, !4}
!3 = distinct !{!3, !4}
!4 = distinct !{!4}
`

func TestCallParamAttrsAndRemovability(t *testing.T) {
	f := parseModule(t, callsModule).Func("f")
	readOnly := ir.NotCaptured | ir.NotWritten
	for i, expected := range map[int][]ir.ParamAttrs{
		2: {0, ir.ArgMemOnly, ir.ArgMemOnly | readOnly},
		3: {0, ir.ArgMemOnly, ir.ArgMemOnly | readOnly},
		4: {0, readOnly, 0},
		5: nil,
	} {
		if got := f.Source.(ir.CallSource).ParamAttrs(getOpAt(f, i)); !slices.Equal(got, expected) {
			t.Errorf("op %d passes %v, expected %v", i, got, expected)
		}
	}
	var facts analysis.State
	facts.Reset(f)
	for i := 2; i < 8; i++ {
		if got := facts.Memory.IsRemovableCall(&getOpAt(f, i).Value); got != (i == 2 || i == 7) {
			t.Errorf("op %d: removable is %v", i, got)
		}
	}
}

func TestBranchWeightsFollowSuccessors(t *testing.T) {
	const src = `define void @f(i1 %c, i1 %d) {
  br i1 %c, label %a, label %b, !prof !0
a:
  ret void
b:
  ret void
}
!0 = !{!"branch_weights", !"expected", i32 1, i32 2000}
`
	for first, expected := range map[int]string{
		1: `br i1 %d, label %a, label %b, !prof !0`,
		2: `br i1 %d, label %b, label %a, !prof !{!"branch_weights", !"expected", i32 2000, i32 1}`,
	} {
		m := parseModule(t, src)
		branch := getOpAt(m.Func("f"), 0)
		createOp(t, branch, "br", "", ir.Attrs{}, getParam(m.Func("f"), 1), branch.Args[first], branch.Args[3-first])
		branch.Erase()
		if got := writeModule(t, m); !strings.Contains(got, expected) {
			t.Errorf("expected %s in:\n%s", expected, got)
		}
	}
}

func TestScopesAreFoundForEachFunction(t *testing.T) {
	const first = "define void @first() {\n" +
		"  call void @llvm.experimental.noalias.scope.decl(metadata !0)\n  ret void\n}\n"
	opts := newOptions()
	opts.Jobs = 1
	idle := 0
	_, err := transformText(first+callsModule, opts, func(f *ir.Func) {
		for op := range f.Ops() {
			if f.Source.(ir.CallSource).DeclaresUnusedScope(op) {
				idle++
			}
		}
	})
	if err != nil || idle != 2 {
		t.Errorf("%d unused scopes, expected 2: %v", idle, err)
	}
}
