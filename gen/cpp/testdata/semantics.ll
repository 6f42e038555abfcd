; RUN: opt < %s -load-pass-plugin=%rulegen_plugin -passes=rulegen -S 2> warnings | FileCheck %s
; RUN: grep -q 'rulegen stopped rewriting cycle: the rule .* keeps firing' warnings
; RUN: llvm-extract -func=clamped_add %s | opt -mtriple=x86_64-linux -data-layout=e-m:e-i64:64-n8:16:32:64 -o test.bc
; RUN: opt < test.bc -passes='lto<O2>' -S | FileCheck %s --check-prefix=BASELINE
; RUN: llvm-lto2 run --load-pass-plugin=%rulegen_plugin -O2 -save-temps test.bc -r=test.bc,clamped_add,px -o lto
; RUN: llvm-dis < lto.0.4.opt.bc | FileCheck %s --check-prefix=LTO

; CHECK-LABEL: @poison_lane(
; CHECK-NEXT: %r = and <3 x i8> %x, <i8 63, i8 63, i8 31>
define <3 x i8> @poison_lane(<3 x i8> %x) {
  %s = shl <3 x i8> %x, <i8 2, i8 poison, i8 3>
  %r = lshr <3 x i8> %s, <i8 poison, i8 2, i8 3>
  ret <3 x i8> %r
}

; CHECK-LABEL: @undef_lane(
; CHECK: lshr
define <2 x i8> @undef_lane(<2 x i8> %x) {
  %s = shl <2 x i8> %x, <i8 2, i8 undef>
  %r = lshr <2 x i8> %s, <i8 2, i8 undef>
  ret <2 x i8> %r
}

; CHECK-LABEL: @guard_fails_in_one_lane(
; CHECK: lshr
define <2 x i8> @guard_fails_in_one_lane(<2 x i8> %x) {
  %s = shl <2 x i8> %x, <i8 2, i8 8>
  %r = lshr <2 x i8> %s, <i8 2, i8 8>
  ret <2 x i8> %r
}

; CHECK-LABEL: @scalable_vector(
; CHECK-NEXT: %r = and <vscale x 2 x i8> %x, splat (i8 63)
define <vscale x 2 x i8> @scalable_vector(<vscale x 2 x i8> %x) {
  %s = shl <vscale x 2 x i8> %x, splat (i8 2)
  %r = lshr <vscale x 2 x i8> %s, splat (i8 2)
  ret <vscale x 2 x i8> %r
}

; CHECK-LABEL: @outside_checked_domain(
; CHECK: lshr
define i5000 @outside_checked_domain(i5000 %x) {
  %s = shl i5000 %x, 2
  %r = lshr i5000 %s, 2
  ret i5000 %r
}

; CHECK-LABEL: @guard_holds_in_second_order(
; CHECK: %r = select i1 {{.*}}, i8 %x, i8 0
define i8 @guard_holds_in_second_order(i8 %x, i8 %y) {
  %bit = lshr i8 %y, 7
  %r = mul i8 %x, %bit
  ret i8 %r
}

; CHECK-LABEL: @constants_on_left(
; CHECK-NEXT: ret i8 %x
define i8 @constants_on_left(i8 %x) {
  %a = xor i8 5, %x
  %r = xor i8 5, %a
  ret i8 %r
}

; m_UMin would also match this select.
; CHECK-LABEL: @select_is_no_intrinsic(
; CHECK-NOT: umax
; CHECK: ret
define i8 @select_is_no_intrinsic(i8 %a, i8 %b) {
  %na = xor i8 %a, -1
  %nb = xor i8 %b, -1
  %c = icmp ult i8 %na, %nb
  %m = select i1 %c, i8 %na, i8 %nb
  %r = xor i8 %m, -1
  ret i8 %r
}

; CHECK-LABEL: @flag_is_added_in_place(
; CHECK: %r = shl nuw nsw i8 %half, 1, !custom
define i8 @flag_is_added_in_place(i8 %x) {
  %half = lshr i8 %x, 1
  %r = shl nsw i8 %half, 1, !custom !{}
  ret i8 %r
}

; CHECK-LABEL: @fast_math_flags(
; CHECK-NEXT: %r = fsub nnan nsz float %b, %a
define float @fast_math_flags(float %a, float %b) {
  %d = fsub nnan ninf float %a, %b
  %r = fneg nnan nsz arcp float %d
  ret float %r
}

; CHECK-LABEL: @strict_fp(
; CHECK: fneg
define float @strict_fp(float %a, float %b) strictfp {
  %d = fsub float %a, %b
  %r = fneg nsz float %d
  ret float %r
}

; CHECK-LABEL: @flushed_denormals(
; CHECK: fneg
define float @flushed_denormals(float %a, float %b) "denormal-fp-math"="preserve-sign" {
  %d = fsub float %a, %b
  %r = fneg nsz float %d
  ret float %r
}

; CHECK-LABEL: @shrinks(
; CHECK-NEXT: [[OR:%.*]] = or i8 %a, %b
; CHECK-NEXT: %r = and i8 [[OR]], %x
define i8 @shrinks(i8 %a, i8 %b, i8 %x) {
  %ax = and i8 %a, %x
  %bx = and i8 %b, %x
  %r = or i8 %ax, %bx
  ret i8 %r
}

; CHECK-LABEL: @does_not_shrink(
; CHECK-NEXT: %ax = and
; CHECK-NEXT: store
; CHECK-NEXT: %bx = and
; CHECK-NEXT: %r = or i8 %ax, %bx
define i8 @does_not_shrink(i8 %a, i8 %b, i8 %x, ptr %p) {
  %ax = and i8 %a, %x
  store i8 %ax, ptr %p
  %bx = and i8 %b, %x
  %r = or i8 %ax, %bx
  ret i8 %r
}

; CHECK-LABEL: @speculation_is_no_use(
; CHECK-NEXT: [[NEG:%.*]] = sub i8 %b, %a
; CHECK-NEXT: %r = add i8 %x, [[NEG]]
define i8 @speculation_is_no_use(i8 %x, i8 %a, i8 %b) {
  %y = sub i8 %a, %b
  %r = sub i8 %x, %y
  ret i8 %r
}

; CHECK-LABEL: @cycle(
; CHECK: {{[su]}}rem i8 %x, 3
define i8 @cycle(i4 %a) {
  %x = zext i4 %a to i8
  %r = urem i8 %x, 3
  ret i8 %r
}

; CHECK-LABEL: @unreachable_self_use(
; CHECK: %r = xor i8 %r, 5
define i8 @unreachable_self_use() {
  ret i8 0
dead:
  %r = xor i8 %r, 5
  ret i8 %r
}

; CHECK-LABEL: @reserved_names(
; CHECK-NEXT: %r = call i8 @llvm.uadd.sat.i8(i8 %x, i8 -1)
define i8 @reserved_names(i8 %x) {
  %a = call i8 @llvm.uadd.sat.i8(i8 200, i8 %x)
  %r = call i8 @llvm.uadd.sat.i8(i8 %a, i8 100)
  ret i8 %r
}

; CHECK-LABEL: @debug_location(
; CHECK: %r = and i8 %x, 63, !dbg [[LOCATION:![0-9]+]]
define i8 @debug_location(i8 %x) !dbg !3 {
  %s = shl i8 %x, 2
  %r = lshr i8 %s, 2, !dbg !4
  ret i8 %r
}

; BASELINE-LABEL: @clamped_add(
; BASELINE-NOT: uadd.sat
; BASELINE: ret
; LTO-LABEL: @clamped_add(
; LTO-NEXT: uadd.sat
define i64 @clamped_add(i64 %size, i64 %growth) {
  %sum = add i64 %growth, %size
  %wraps = icmp ult i64 %sum, %size
  %clamped = call i64 @llvm.umin.i64(i64 %sum, i64 1000000)
  %r = select i1 %wraps, i64 1000000, i64 %clamped
  ret i64 %r
}

; CHECK: [[LOCATION]] = !DILocation(line: 7
!llvm.module.flags = !{!0}
!llvm.dbg.cu = !{!1}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C, file: !2)
!2 = !DIFile(filename: "test.c", directory: "")
!3 = distinct !DISubprogram(name: "debug_location", unit: !1, spFlags: DISPFlagDefinition)
!4 = !DILocation(line: 7, scope: !3)
