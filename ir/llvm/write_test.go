package llvm_test

import (
	"strings"
	"testing"

	"github.com/rulegen/rulegen/ir"
)

// splitDiff splits a diff, whose lines may start with '-' or '+', into the text before and after.
func splitDiff(diff string) (before, after string) {
	for line := range strings.Lines(strings.TrimPrefix(diff, "\n") + "\n") {
		if line[0] != '+' {
			before += strings.TrimPrefix(line, "-")
		}
		if line[0] != '-' {
			after += strings.TrimPrefix(line, "+")
		}
	}
	return before, after
}

const debugInfo = `
!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "a.c", directory: ".")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "f", scope: !1, file: !1, type: !DISubroutineType(types: !{}),
    unit: !0, spFlags: DISPFlagDefinition)
!4 = !DILocalVariable(name: "v", scope: !3)
!5 = !DILocation(line: 1, scope: !3)
!6 = !DIExpression(DW_OP_LLVM_arg, 0, DW_OP_LLVM_arg, 1, DW_OP_plus, DW_OP_stack_value)`

// editCases each apply an edit to the function @f, and give the expected diff.
var editCases = []struct {
	name, diff string
	edit       func(t testing.TB, f *ir.Func)
}{
	{"operands are spliced and comments stay", `
define i8 @f(i8 %0) {
  ; about the or
-  %2 = or i8 %0, 0 ; goes with it
-  %3 = sub   nuw i8%2,%2 ; stays
+  %3 = sub   nuw i8 7,7 ; stays
  ret i8 %3
}`, func(_ testing.TB, f *ir.Func) { replaceOp(getOpAt(f, 0), getOpAt(f, 0).Type.Int(7)) }},

	{"implicit numbers are written after a gap", `
define i8 @f(i8) {
-  add i8 %0, 0
-  mul i8 %2, 3
+  %3 = mul i8 %0, 3
  add i8 %3, 1
-  add i8 %4, 0
  br label %6
-  ret i8 %5
+6:
+  ret i8 %4
}`, func(_ testing.TB, f *ir.Func) {
		replaceOp(getOpAt(f, 3), getOpAt(f, 3).Args[0])
		replaceOp(getOpAt(f, 0), getParam(f, 0))
	}},

	{"several ops on one line", `
-define i8 @f(i8 %x) { br label %a a: %y = add i8 %x, 0 ret i8 %y }
+define i8 @f(i8 %x) { br label %a a:
+ ret i8 %x }`, func(_ testing.TB, f *ir.Func) { replaceOp(getOpAt(f, 1), getParam(f, 0)) }},

	{"new and moved values get valid names", `
define i8 @f(i8 %r1) {
+  %r3 = xor i8 %r1, 3
-  %1 = add i8 %r1, 1
+  %1 = add i8 %r1, 1
  br label %2
2:
-  %3 = xor i8 %r1, 3
-  %4 = mul i8 %3, %1
+  %r4 = and i8 %r3, %1
+  %r15 = or i8 %r4, %1
+  %"a b" = sub i8 %r15, %1
+  %4 = shl i8 %"a b", %1
  ret i8 %4
r2:
  unreachable
}`, func(t testing.TB, f *ir.Func) {
		root := getOpAt(f, 3)
		v := root.Args[0]
		v.Op.MoveBefore(getOpAt(f, 0))
		for _, op := range [][2]string{{"and", ""}, {"or", "r1"}, {"sub", "a b"}, {"shl", root.Name}} {
			v = &createOp(t, root, op[0], op[1], ir.Attrs{}, v, root.Args[1]).Value
		}
		replaceOp(root, v)
	}},

	{"renamed values and new blocks", `
-define i8 @f(i8, i1) {
-  br i1 %1, label %a, label %b
-a:
-  br label %b
-b:  ; preds = %a, %2
-  %p = phi i8 [ %0, %2 ], [ 1, %a ]
+define i8 @f(i8 %x, i1 %1) {
+  br i1 %1, label %then, label %b
+then:
+  br label %b
+b:  ; preds = %then, %2
+  %p = phi i8 [ %x, %2 ], [ 1, %then ]
  ret i8 %p
+
+b1:
+  unreachable
}`, func(t testing.TB, f *ir.Func) {
		getParam(f, 0).SetName("x")
		getOpAt(f, 1).Block.Label.SetName("then")
		block := f.NewBlock("b")
		f.Body.Append(block)
		end := createOp(t, getOpAt(f, 3), "unreachable", "", ir.Attrs{})
		end.Erase()
		block.Insert(end, nil)
	}},

	{"a folded branch erases its dead block", `
define i8 @f(i8 %x) {
-  br i1 true, label %b, label %a, !prof !0, !llvm.loop !1
-
-a:                 ; preds = %0
-  br label %b
+  br label %b, !llvm.loop !1

-b:                 ; preds = %a, %0
-  %p = phi i8 [ %x, %0 ], [ 1, %a ] ; why
+b:                 ; preds = %0
+  %p = phi i8 [ %x, %0 ] ; why
  ret i8 %p
}
!0 = !{!"branch_weights", i32 1, i32 2}
!1 = distinct !{!1}`, func(t testing.TB, f *ir.Func) {
		branch := getOpAt(f, 0)
		dead := getOpAt(f, 1).Block
		phi := getOpAt(f, 2)
		createOp(t, branch, "jump", "", ir.Attrs{}, branch.Args[1])
		branch.Erase()
		dead.Erase()
		phi.FilterIncoming(func(from *ir.Block) bool { return from != dead })
	}},

	{"edits preserve valid attributes and metadata", `
define void @f(ptr %p, i8 %x, i16 %wide) {
-  %a = load atomic i8, ptr %p syncscope("s") acquire, align 1, !range !{i8 0, i8 2}, !note !{} ; why
+  %a = load atomic i8, ptr %p syncscope("s") acquire, align 4, !note !{} ; why
-  %c = icmp samesign ult i8 1, %x
+  %c = icmp samesign ugt i8 %x, 1
-  %z = zext nneg i8 %x to i32
+  %z = zext nneg i16 %wide to i32
-  %f = tail call fast noundef float %p(ptr nonnull align 4 %p, ptr byval(i8) align 2 %p, i8 signext noundef %x)
+  %f = tail call nsz float %p(ptr %p, ptr byval(i8) align 2 %p, i8 signext %a)
-  %n = tail call range(i8 0, 8) i8 @llvm.cttz.i8(i8 %x, i1 true)
+  %n = tail call i8 @llvm.cttz.i8(i8 %x, i1 false)
  ret void
}
declare i8 @llvm.cttz.i8(i8, i1)`, func(_ testing.TB, f *ir.Func) {
		getOpAt(f, 0).SetAttrs(ir.Attrs{Nat: 4})
		getOpAt(f, 0).SetFlags(ir.Atomic | ir.Ordered)
		getOpAt(f, 1).Commute()
		getOpAt(f, 2).SetArg(0, getParam(f, 2))
		getOpAt(f, 3).SetFlags(ir.NSZ)
		getOpAt(f, 3).SetArg(3, &getOpAt(f, 0).Value)
		getOpAt(f, 4).SetFlags(0)
	}},

	{"new calls are declared once, and new accesses keep their aliasing", `
declare x86_64_sysvcc void @g(i8, ...)
define void @f(ptr %p, <2 x i8> %v) {
+  %r1 = call <2 x i8> @llvm.abs.v2i8(<2 x i8> %v, i1 false)
+  %r2 = call <2 x i8> @llvm.abs.v2i8(<2 x i8> %r1, i1 false)
+  call void @llvm.memcpy.p0.p0.i64(ptr align 2 %p, ptr align 1 %p, i64 4, i1 false), !noalias !{}
+  store <2 x i8> %r2, ptr %p, align 2, !noalias !{}, !nontemporal !{i32 1}
-  store ptr @g, ptr %p, !noalias !{}, !nontemporal !{i32 1}, !note !{}
+  call x86_64_sysvcc void (i8, ...) @g(i8 1)
  ret void
}
+
+declare <2 x i8> @llvm.abs.v2i8(<2 x i8>, i1)
+declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)`, func(t testing.TB, f *ir.Func) {
		store := getOpAt(f, 0)
		p := getParam(f, 0)
		v := getParam(f, 1)
		for range 2 {
			v = &createOp(t, store, "abs", "", ir.Attrs{}, v).Value
		}
		createOp(t, store, "memcpy", "", ir.Attrs{List: []int{2, 1}}, p, p, f.Context.Int(64).Int(4))
		createOp(t, store, "store", "", ir.Attrs{Nat: 2}, v, p)
		createOp(t, store, "call", "", ir.Attrs{}, store.Args[0], f.Context.Int(8).Int(1))
		store.Erase()
	}},

	{"debug records follow their values", `
define i8 @f(i8 %x) !dbg !3 {
-  %dead = udiv i8 %x, %x, !dbg !5
-    #dbg_value(!DIArgList(i8 %dead, i8 %old), !4, !6, !5)
-  %old = mul i8 %x, 2, !dbg !5
-    #dbg_value(i8 %old, !4, !DIExpression(), !5)
-  ret i8 %old
+    #dbg_value(!DIArgList(i8 poison, i8 %new), !4, !6, !5)
+  %new = add i8 %x, %x, !dbg !5
+    #dbg_value(i8 %new, !4, !DIExpression(), !5)
+  ret i8 %new
}` + debugInfo, func(t testing.TB, f *ir.Func) {
		if !getOpAt(f, 0).IsTriviallyDead() {
			t.Error("a debug record counts as a use")
		}
		getOpAt(f, 0).Erase()
		replaceOp(
			getOpAt(f, 0),
			&createOp(t, getOpAt(f, 0), "add", "new", ir.Attrs{}, getParam(f, 0), getParam(f, 0)).Value,
		)
	}},

	{"debug calls move when blocks merge", `
define i8 @f(i8 %x) !dbg !3 {
  call void @llvm.dbg.value(metadata i8 %x, metadata !4, metadata !DIExpression()), !dbg !5
-  br label %1
-1:
-  %p = phi i8 [ %x, %0 ]
-  call void @llvm.dbg.value(metadata i8 %p, metadata !4, metadata !DIExpression()), !dbg !5
+  call void @llvm.dbg.value(metadata i8 %x, metadata !4, metadata !DIExpression()), !dbg !5
  %2 = add i8 %x, 1
  ret i8 %2
}
declare void @llvm.dbg.value(metadata, metadata, metadata)` + debugInfo, func(_ testing.TB, f *ir.Func) {
		jump := getOpAt(f, 0)
		next := jump.Args[0].Block()
		replaceOp(next.First(), getParam(f, 0))
		for op := range next.Ops() {
			op.MoveBefore(jump)
		}
		jump.Erase()
		next.Erase()
	}},

	{"stale uselistorder directives are dropped", `
@g = global i8 0
define void @f(ptr %p) {
-  %a = load i8, ptr @g
  store ptr %p, ptr %p
  ret void
-  uselistorder ptr %p, { 1, 0 }
}
define void @later() {
  store i8 0, ptr @g
  ret void
-  uselistorder ptr @g, { 1, 0 }
}
-uselistorder ptr @g, { 1, 0 }`, func(_ testing.TB, f *ir.Func) { getOpAt(f, 0).Erase() }},
}

func TestEditsProduceMinimalDiffs(t *testing.T) {
	for _, c := range editCases {
		for _, newline := range []string{"\n", "\r\n"} {
			before, after := splitDiff(c.diff)
			before, after = strings.ReplaceAll(before, "\n", newline), strings.ReplaceAll(after, "\n", newline)
			m := parseModule(t, before)
			f := m.Func("f")
			f.Save()
			c.edit(t, f)
			if got := writeModule(t, m); got != after {
				t.Errorf("%s: got\n%s\nexpected\n%s", c.name, got, after)
			}
			f.Revert()
			if got := writeModule(t, m); got != before {
				t.Errorf("%s: after a revert, got\n%s", c.name, got)
			}
		}
	}
}
