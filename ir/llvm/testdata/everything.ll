; Each instruction, and most ways of writing types, constants and names. opt 22 accepts this file.
source_filename = "everything.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"
module asm "# define } {"

%pair = type { i32, %"in ner" }
%"in ner" = type <{ i8, [2 x i16] }>
%list = type { %list*, i8 }
%word = type i32
%hidden = type opaque
$group = comdat any

@text = constant [28 x i8] c"
define void @ghost() {
}
;\00"
@0 = internal global %pair zeroinitializer, align 16 @target = constant ptr blockaddress(@jumps, %2)
@same = alias %pair, ptr @0

declare !marked !0 i32 @printf(ptr, ...) #0
declare i32 @personality(...)
declare void @mayThrow(i32)
declare i32 @__CxxFrameHandler3(...)

define %word @arithmetic(i32 %a, i32, <2 x float> %"v 2", i8192 %wide) comdat($group) prefix { i8 } { i8 1 } {
  add nuw nsw i32 %a, -1 /* implicit } */
  %3 = udiv exact i32 %2,%0 ; a gap follows
  %7 = or disjoint i32 %3, u0xFF
  %cmp = icmp samesign ult i32 %7, s0x0F0
  %f = fadd nnan ninf <2 x float> %"v 2", <float 1.5e+00, float 0x7FF4000000000000>
  %n = fneg fast <2 x float> %f
  %"l\61ne" = extractelement <2 x float> %n, i64 1
  %d = fpext float %lane to double
  %fc = fcmp une double %d, -0.0
  %ins = insertelement <2 x float> splat (float 2.0), float %lane, i8 0
  %mix = shufflevector <2 x float> %ins, <2 x float> poison, <3 x i32> <i32 0, i32 undef, i32 3>
  %all = shufflevector <vscale x 2 x i8> undef, <vscale x 2 x i8> poison, <vscale x 4 x i32> zeroinitializer
  %w = mul i8192 %wide, 123456789012345678901234567890
  %pp = fadd ppc_fp128 0xM3FF00000000000000000000000000000, zeroinitializer
  %s = select i1 %fc, i32 %7, i32 ptrtoint (ptr @text to i32)
  %fr = freeze i32 %s
  %z = call i32 @llvm.ctlz.i32(i32 %fr, i1 true)
  ret i32 %z
}

define void @memory(%pair* %p, ptr addrspace(270) %far, ...) {
entry:
  %slot = alloca %pair, i32 2, align 8
  %one = alloca i64
  call void @llvm.lifetime.start.p0(ptr %one)
  %field = getelementptr inbounds nuw %pair, %pair* %p, i64 0, i32 1, i32 1, i64 1
  %lanes = getelementptr i8, ptr %p, <2 x i64> <i64 0, i64 1>
  %x = load atomic volatile i16, i16* %field syncscope("agent") acquire, align 2, !range !1
  store i16 %x, ptr addrspace(270) %far, align 1, !nontemporal !{i32 1}
  %whole = load %pair, ptr %slot
  %part = extractvalue %pair %whole, 1, 1, 0
  %back = insertvalue %pair { i32 1, %"in ner" <{ i8 2, [2 x i16] [i16 3, i16 4] }> }, i16 %part, 1, 1, 1
  %old = cmpxchg weak volatile ptr %one, i64 0, i64 1 acq_rel monotonic, align 8
  %rmw = atomicrmw volatile umax ptr %one, i64 3 seq_cst
  fence syncscope("singlethread") release
  %arg = va_arg ptr %slot, i32
  %near = addrspacecast ptr addrspace(270) %far to ptr
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %slot, ptr align 1 %near, i64 4, i1 false)
  tail call i32 (ptr, ...) @printf(ptr noundef getelementptr (i8, ptr @text, i64 1), i32 %arg) nounwind "key"="value" [ "deopt"(i64 %rmw) ]
  call void asm sideeffect "nop ; }", "r"(i32 %0)
  ret void
}

define i8 @jumps(ptr %to, i8 %n) {
  switch i8 %n, label %"a b" [ i8 0, label %1
                               i8 1, label %1 ]
  indirectbr ptr %to, [label %2, label %"a b"]
2:
  %out = callbr i8 asm "", "=r,!i"() to label %"a b" [label %"3rd"]
3rd:
  ret i8 %out
"a b":                                            ; preds = %2, %1, %0
  %r = phi i8 [ 1, %0 ], [ %n, %1 ], [ %out, %2 ], [ %later, %"a b" ]
  %later = add i8 %r, 1
  %more = icmp ne i8 %later, 0
  br i1 %more, label %"a b", label %add
add:
  unreachable
}

define void @throws() personality ptr @personality {
  invoke void @mayThrow(i32 1) to label %catch unwind label %pad
pad:
  %e = landingpad { ptr, i32 } cleanup catch ptr null filter [0 x ptr] zeroinitializer
  resume { ptr, i32 } %e
catch:
  ret void
}

define void @funclets() personality ptr @__CxxFrameHandler3 {
  invoke void @mayThrow(i32 1) to label %done unwind label %dispatch
dispatch:
  %switch = catchswitch within none [label %handler] unwind label %cleanup
handler:
  %pad = catchpad within %switch [ptr null, i32 64, ptr null]
  call void @mayThrow(i32 2) [ "funclet"(token %pad) ]
  catchret from %pad to label %done
cleanup:
  %clean = cleanuppad within none []
  cleanupret from %clean unwind to caller
done:
  ret void
}

define i32 @forwards(i32 %x) { %r = musttail call i32 @forwards(i32 %x) ret i32 %r }

attributes #0 = { nofree memory(read, argmem: readwrite) alignstack=8 "frame-pointer"="all" }
!0 = !{}
!1 = !{i16 0, i16 10}
