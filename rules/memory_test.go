package rules_test

import "testing"

// Each case checks that a rewrite preserves a memory access, attribute or metadata that the checker does not model.
func TestMemorySemanticsArePreserved(t *testing.T) {
	const (
		merge = "br i1 %c, label %a, label %b\na:\n%x = load ptr, ptr %p\nbr label %m\n" +
			"b:\n%y = load ptr, ptr %q\nbr label %m\n" +
			"m:\n%v = phi ptr [%x, %a], [%y, %b]\n"
		global = " constant i32 7\ndefine i32 @f() {\n%v = load i32, ptr @g\nret i32 %v\n}\n" +
			"!llvm.module.flags = !{!0}\n!0 = !{i32 1, !\"SemanticInterposition\", i32 1}\n"
	)
	_, library := loadLibrary(t)
	for _, c := range []struct{ name, input, expected string }{
		{"scope_of_next_load.ll", "define ptr @f(i1 %c, ptr %p, ptr %q, ptr %r) {\n" + merge +
			`%w = load ptr, ptr %r, !noalias !0
			store ptr %w, ptr %v
			ret ptr %v
		}
		!0 = !{}`, "align 8\n"},
		{"swifterror.ll", "define ptr @f(i1 %c) {\n%p = alloca swifterror ptr\n%q = alloca swifterror ptr\n" +
			merge + "ret ptr %v\n}", "load ptr, ptr %q"},
		{"byval.ll", `declare i32 @g(ptr byval(i32)) nounwind willreturn memory(none)
		define i32 @f(ptr %p) {
			store i32 1, ptr %p
			%r = call i32 @g(ptr byval(i32) %p)
			store i32 2, ptr %p
			ret i32 %r
		}`, "store i32 1"},
		{"byval_of_callee.ll", `declare i32 @g(ptr byval(i32)) nounwind willreturn memory(none)
		define i32 @f(ptr %p) {
			store i32 1, ptr %p
			%r = call i32 @g(ptr %p)
			store i32 2, ptr %p
			ret i32 %r
		}`, "store i32 1"},
		{"stored_pointers.ll", `define void @f(<2 x ptr> %x, ptr %p) {
			call void @llvm.masked.store.v2p0.p0(<2 x ptr> align 64 %x, ptr align 2 %p, <2 x i1> splat (i1 true))
			ret void
		}`, "ptr %p, align 2"},
		{"other_lanes.ll", `define <2 x ptr> @f(<2 x ptr> %x, <2 x ptr> %y, ptr %p, <2 x i1> %m) {
			%l = call <2 x ptr> @llvm.masked.load.v2p0.p0(ptr align 2 %p, <2 x i1> %m, <2 x ptr> align 64 %x)
			%s = select <2 x i1> %m, <2 x ptr> %l, <2 x ptr> %y
			ret <2 x ptr> %s
		}`, "(ptr align 2 %p, <2 x i1> %m, <2 x ptr> %y)"},
		{"undef_over_poison.ll", `define void @f(ptr %p) {
			%a = alloca [32 x i8]
			call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %a, i64 32, i1 false)
			ret void
		}`, "(ptr %p, ptr %a, i64 32"},
		{"store_into_padding.ll", `define void @f(ptr %p) {
			store { i8, i32 } zeroinitializer, ptr %p
			%q = getelementptr i8, ptr %p, i64 1
			store i8 0, ptr %q
			ret void
		}`, "store i8 0"},
		{"store_over_copied_undef.ll", `
		@g = constant { i8, i8, [14 x i8] } { i8 1, i8 undef, [14 x i8] zeroinitializer }
		define void @f(ptr %p) {
			call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr @g, i64 16, i1 false)
			store i16 1, ptr %p
			ret void
		}`, "store i16 1"},
		{"empty_store_at_null.ll", `define i1 @f(ptr %p) {
			store {} zeroinitializer, ptr %p
			%c = icmp eq ptr %p, null
			ret i1 %c
		}`, "icmp eq ptr %p, null"},
		{"load_aligned_above_alloca.ll", `@g = external constant i64, align 4
		define i64 @f() {
			%a = alloca i64, align 4
			call void @llvm.memcpy.p0.p0.i64(ptr %a, ptr @g, i64 8, i1 false)
			%v = load i64, ptr %a, align 8
			ret i64 %v
		}`, "load i64, ptr %a"},
		{"padding_stored_back.ll", `define void @f(ptr %p) {
			%v = load { i8, i32 }, ptr %p
			store { i8, i32 } %v, ptr %p
			ret void
		}`, "store { i8, i32 }"},
		{"padded_only_field.ll", `define void @f(ptr %p, i24 %x) {
			%s = insertvalue { i24 } poison, i24 %x, 0
			store { i24 } %s, ptr %p
			ret void
		}`, "store { i24 }"},
		{"table_with_padding.ll", `@g = constant <3 x i8> <i8 1, i8 1, i8 2>
		define i1 @f(i64 %i) {
			%p = getelementptr inbounds i8, ptr @g, i64 %i
			%v = load i16, ptr %p, align 1
			%c = icmp eq i16 %v, 513
			ret i1 %c
		}`, "load i16"},
		{"inalloca_addresses.ll", `declare void @use(ptr, ptr)
		define i1 @f() {
			%s = call ptr @llvm.stacksave()
			%a = alloca inalloca i32
			call void @llvm.stackrestore(ptr %s)
			%b = alloca inalloca i32
			call void @use(ptr %a, ptr %b)
			%c = icmp eq ptr %a, %b
			ret i1 %c
		}`, "ret i1 %c"},
		{"powi_of_negative_two.ll", `define float @f(float noundef %x) {
			%v = call float @llvm.powi.f32.i2(float %x, i2 -2)
			ret float %v
		}`, "i2 -2"},
		{"powi_of_true.ll", `define float @f(float %x) {
			%v = call float @llvm.powi.f32.i1(float %x, i1 true)
			ret float %v
		}`, "fdiv float 1.0"},
		{"interposed.ll", "@g =" + global, "ret i32 %v"},
		{"local.ll", "@g = dso_local" + global, "ret i32 7"},
		{"cosine.ll", "define float @f() {\n%v = call float @llvm.cos.f32(float undef)\n" +
			"ret float %v\n}", "ret float 1.0"},
		{"volatile.mlir", `llvm.func @f(%p: !llvm.ptr) {
			%l = "llvm.load"(%p) <{invariant}> {volatile_} : (!llvm.ptr) -> i32
			llvm.return
		}`, "volatile_"},
		{"threads.mlir", `llvm.func @f(%x: i32) {
			%a = llvm.alloca %x x i32 : (i32) -> !llvm.ptr
			"demo.parallel"() ({
				llvm.store %x, %a : i32, !llvm.ptr
				"demo.barrier"() : () -> ()
				%v = llvm.load %a : !llvm.ptr -> i32
				"demo.yield"(%v) : (i32) -> ()
			}) : () -> ()
			llvm.return
		}`, `"demo.yield"(%v)`},
	} {
		checkOutputContains(t, library, c.name, c.input, c.expected)
	}
}
