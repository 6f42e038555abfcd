; Each function is named after the rule that must fire in it.

target datalayout = "e-p:64:64-i64:64-n8:16:32:64"

define i8 @binop_into_lhs_phi.add(i1 %c) {
entry:
  br i1 %c, label %side, label %join
side:
  br label %join
join:
  %v = phi i8 [ -90, %entry ], [ 37, %side ]
  %r = add i8 %v, 3
  ret i8 %r
}

define i8 @binop_into_lhs_phi.mul(i1 %c) {
entry:
  br i1 %c, label %side, label %join
side:
  br label %join
join:
  %v = phi i8 [ -90, %entry ], [ 37, %side ]
  %r = mul i8 %v, 3
  ret i8 %r
}

define i8 @binop_into_lhs_phi.and(i1 %c) {
entry:
  br i1 %c, label %side, label %join
side:
  br label %join
join:
  %v = phi i8 [ -90, %entry ], [ 37, %side ]
  %r = and i8 %v, 3
  ret i8 %r
}

define i8 @binop_into_lhs_phi.or(i1 %c) {
entry:
  br i1 %c, label %side, label %join
side:
  br label %join
join:
  %v = phi i8 [ -90, %entry ], [ 37, %side ]
  %r = or i8 %v, 3
  ret i8 %r
}

define i8 @binop_into_lhs_phi.xor(i1 %c) {
entry:
  br i1 %c, label %side, label %join
side:
  br label %join
join:
  %v = phi i8 [ -90, %entry ], [ 37, %side ]
  %r = xor i8 %v, 3
  ret i8 %r
}

define i8 @binop_into_lhs_phi.shl(i1 %c) {
entry:
  br i1 %c, label %side, label %join
side:
  br label %join
join:
  %v = phi i8 [ -90, %entry ], [ 37, %side ]
  %r = shl i8 %v, 3
  ret i8 %r
}

define i8 @binop_into_lhs_phi.lshr(i1 %c) {
entry:
  br i1 %c, label %side, label %join
side:
  br label %join
join:
  %v = phi i8 [ -90, %entry ], [ 37, %side ]
  %r = lshr i8 %v, 3
  ret i8 %r
}

define i8 @binop_into_lhs_phi.ashr(i1 %c) {
entry:
  br i1 %c, label %side, label %join
side:
  br label %join
join:
  %v = phi i8 [ -90, %entry ], [ 37, %side ]
  %r = ashr i8 %v, 3
  ret i8 %r
}

define i8 @binop_into_lhs_phi.udiv(i1 %c) {
entry:
  br i1 %c, label %side, label %join
side:
  br label %join
join:
  %v = phi i8 [ -90, %entry ], [ 37, %side ]
  %r = udiv i8 %v, 3
  ret i8 %r
}

define i8 @binop_into_lhs_phi.sdiv(i1 %c) {
entry:
  br i1 %c, label %side, label %join
side:
  br label %join
join:
  %v = phi i8 [ -90, %entry ], [ 37, %side ]
  %r = sdiv i8 %v, 3
  ret i8 %r
}

define i8 @binop_into_lhs_phi.urem(i1 %c) {
entry:
  br i1 %c, label %side, label %join
side:
  br label %join
join:
  %v = phi i8 [ -90, %entry ], [ 37, %side ]
  %r = urem i8 %v, 3
  ret i8 %r
}

define i8 @binop_into_lhs_phi.srem(i1 %c) {
entry:
  br i1 %c, label %side, label %join
side:
  br label %join
join:
  %v = phi i8 [ -90, %entry ], [ 37, %side ]
  %r = srem i8 %v, 3
  ret i8 %r
}

define i8 @binop_into_lhs_phi.umin(i1 %c) {
entry:
  br i1 %c, label %side, label %join
side:
  br label %join
join:
  %v = phi i8 [ -90, %entry ], [ 37, %side ]
  %r = call i8 @llvm.umin.i8(i8 %v, i8 50)
  ret i8 %r
}

define i8 @binop_into_lhs_phi.umax(i1 %c) {
entry:
  br i1 %c, label %side, label %join
side:
  br label %join
join:
  %v = phi i8 [ -90, %entry ], [ 37, %side ]
  %r = call i8 @llvm.umax.i8(i8 %v, i8 50)
  ret i8 %r
}

define i8 @binop_into_lhs_phi.smin(i1 %c) {
entry:
  br i1 %c, label %side, label %join
side:
  br label %join
join:
  %v = phi i8 [ -90, %entry ], [ 37, %side ]
  %r = call i8 @llvm.smin.i8(i8 %v, i8 3)
  ret i8 %r
}

define i8 @binop_into_lhs_phi.smax(i1 %c) {
entry:
  br i1 %c, label %side, label %join
side:
  br label %join
join:
  %v = phi i8 [ -90, %entry ], [ 37, %side ]
  %r = call i8 @llvm.smax.i8(i8 %v, i8 3)
  ret i8 %r
}

define float @binop_into_lhs_phi.fadd(i1 %c) {
entry:
  br i1 %c, label %side, label %join
side:
  br label %join
join:
  %v = phi float [ 1.5, %entry ], [ -4.0, %side ]
  %r = fadd float %v, 3.0
  ret float %r
}

define float @binop_into_lhs_phi.fmul(i1 %c) {
entry:
  br i1 %c, label %side, label %join
side:
  br label %join
join:
  %v = phi float [ 1.5, %entry ], [ -4.0, %side ]
  %r = fmul float %v, 3.0
  ret float %r
}

define float @binop_into_lhs_phi.fdiv(i1 %c) {
entry:
  br i1 %c, label %side, label %join
side:
  br label %join
join:
  %v = phi float [ 1.5, %entry ], [ -4.0, %side ]
  %r = fdiv float %v, 3.0
  ret float %r
}

define i8 @binop_into_rhs_phi.sub(i1 %c) {
entry:
  br i1 %c, label %side, label %join
side:
  br label %join
join:
  %v = phi i8 [ 1, %entry ], [ 4, %side ]
  %r = sub i8 -77, %v
  ret i8 %r
}

define i8 @binop_into_rhs_phi.shl(i1 %c) {
entry:
  br i1 %c, label %side, label %join
side:
  br label %join
join:
  %v = phi i8 [ 1, %entry ], [ 4, %side ]
  %r = shl i8 -77, %v
  ret i8 %r
}

define i8 @binop_into_rhs_phi.lshr(i1 %c) {
entry:
  br i1 %c, label %side, label %join
side:
  br label %join
join:
  %v = phi i8 [ 1, %entry ], [ 4, %side ]
  %r = lshr i8 -77, %v
  ret i8 %r
}

define i8 @binop_into_rhs_phi.ashr(i1 %c) {
entry:
  br i1 %c, label %side, label %join
side:
  br label %join
join:
  %v = phi i8 [ 1, %entry ], [ 4, %side ]
  %r = ashr i8 -77, %v
  ret i8 %r
}

define float @binop_into_rhs_phi.fsub(i1 %c) {
entry:
  br i1 %c, label %side, label %join
side:
  br label %join
join:
  %v = phi float [ 1.5, %entry ], [ -4.0, %side ]
  %r = fsub float 3.0, %v
  ret float %r
}

define float @binop_into_rhs_phi.fdiv(i1 %c) {
entry:
  br i1 %c, label %side, label %join
side:
  br label %join
join:
  %v = phi float [ 1.5, %entry ], [ -4.0, %side ]
  %r = fdiv float 3.0, %v
  ret float %r
}

define i1 @cmp_into_phi.icmp(i1 %c) {
entry:
  br i1 %c, label %side, label %join
side:
  br label %join
join:
  %v = phi i8 [ -90, %entry ], [ 37, %side ]
  %r = icmp slt i8 %v, 3
  ret i1 %r
}

define i1 @cmp_into_phi.fcmp(i1 %c) {
entry:
  br i1 %c, label %side, label %join
side:
  br label %join
join:
  %v = phi float [ 1.5, %entry ], [ -4.0, %side ]
  %r = fcmp olt float %v, 1.0
  ret i1 %r
}

define i32 @cast_into_phi.zext(i1 %c) {
entry:
  br i1 %c, label %side, label %join
side:
  br label %join
join:
  %v = phi i8 [ -90, %entry ], [ 37, %side ]
  %r = zext i8 %v to i32
  ret i32 %r
}

define i32 @cast_into_phi.sext(i1 %c) {
entry:
  br i1 %c, label %side, label %join
side:
  br label %join
join:
  %v = phi i8 [ -90, %entry ], [ 37, %side ]
  %r = sext i8 %v to i32
  ret i32 %r
}

define i4 @cast_into_phi.trunc(i1 %c) {
entry:
  br i1 %c, label %side, label %join
side:
  br label %join
join:
  %v = phi i8 [ -90, %entry ], [ 37, %side ]
  %r = trunc i8 %v to i4
  ret i4 %r
}

define i32 @cast_into_phi.bitcast(i1 %c) {
entry:
  br i1 %c, label %side, label %join
side:
  br label %join
join:
  %v = phi float [ 1.5, %entry ], [ -4.0, %side ]
  %r = bitcast float %v to i32
  ret i32 %r
}

define float @cast_into_phi.sitofp(i1 %c) {
entry:
  br i1 %c, label %side, label %join
side:
  br label %join
join:
  %v = phi i8 [ -90, %entry ], [ 37, %side ]
  %r = sitofp i8 %v to float
  ret float %r
}

define float @cast_into_phi.uitofp(i1 %c) {
entry:
  br i1 %c, label %side, label %join
side:
  br label %join
join:
  %v = phi i8 [ -90, %entry ], [ 37, %side ]
  %r = uitofp i8 %v to float
  ret float %r
}

define double @cast_into_phi.fpext(i1 %c) {
entry:
  br i1 %c, label %side, label %join
side:
  br label %join
join:
  %v = phi float [ 1.5, %entry ], [ -4.0, %side ]
  %r = fpext float %v to double
  ret double %r
}

define half @cast_into_phi.fptrunc(i1 %c) {
entry:
  br i1 %c, label %side, label %join
side:
  br label %join
join:
  %v = phi float [ 1.5, %entry ], [ -4.0, %side ]
  %r = fptrunc float %v to half
  ret half %r
}

define ptr @cast_into_phi.inttoptr(i1 %c) {
entry:
  br i1 %c, label %side, label %join
side:
  br label %join
join:
  %v = phi i64 [ 8, %entry ], [ 16, %side ]
  %r = inttoptr i64 %v to ptr
  ret ptr %r
}

define i64 @cast_into_phi.ptrtoint(i1 %c) {
entry:
  br i1 %c, label %side, label %join
side:
  br label %join
join:
  %v = phi ptr [ null, %entry ], [ inttoptr (i64 8 to ptr), %side ]
  %r = ptrtoint ptr %v to i64
  ret i64 %r
}

define i8 @binop_into_both_phis.add(i1 %c, i8 %x, i8 %y) {
entry:
  br i1 %c, label %side, label %join
side:
  br label %join
join:
  %v = phi i8 [ %x, %entry ], [ 0, %side ]
  %w = phi i8 [ 0, %entry ], [ %y, %side ]
  %r = add i8 %v, %w
  ret i8 %r
}

define i8 @binop_into_both_phis.sub(i1 %c, i8 %x, i8 %y) {
entry:
  br i1 %c, label %side, label %join
side:
  br label %join
join:
  %v = phi i8 [ %x, %entry ], [ 9, %side ]
  %w = phi i8 [ 0, %entry ], [ 2, %side ]
  %r = sub i8 %v, %w
  ret i8 %r
}

define i8 @binop_into_both_phis.mul(i1 %c, i8 %x, i8 %y) {
entry:
  br i1 %c, label %side, label %join
side:
  br label %join
join:
  %v = phi i8 [ %x, %entry ], [ 1, %side ]
  %w = phi i8 [ 1, %entry ], [ %y, %side ]
  %r = mul i8 %v, %w
  ret i8 %r
}

define i8 @binop_into_both_phis.and(i1 %c, i8 %x, i8 %y) {
entry:
  br i1 %c, label %side, label %join
side:
  br label %join
join:
  %v = phi i8 [ %x, %entry ], [ -1, %side ]
  %w = phi i8 [ -1, %entry ], [ %y, %side ]
  %r = and i8 %v, %w
  ret i8 %r
}

define i8 @binop_into_both_phis.or(i1 %c, i8 %x, i8 %y) {
entry:
  br i1 %c, label %side, label %join
side:
  br label %join
join:
  %v = phi i8 [ %x, %entry ], [ 0, %side ]
  %w = phi i8 [ 0, %entry ], [ %y, %side ]
  %r = or i8 %v, %w
  ret i8 %r
}

define i8 @binop_into_both_phis.xor(i1 %c, i8 %x, i8 %y) {
entry:
  br i1 %c, label %side, label %join
side:
  br label %join
join:
  %v = phi i8 [ %x, %entry ], [ 0, %side ]
  %w = phi i8 [ 0, %entry ], [ %y, %side ]
  %r = xor i8 %v, %w
  ret i8 %r
}

define i8 @extractvalue_into_phi(i1 %c) {
entry:
  br i1 %c, label %side, label %join
side:
  br label %join
join:
  %v = phi [2 x i8] [ [i8 1, i8 2], %entry ], [ [i8 3, i8 4], %side ]
  %r = extractvalue [2 x i8] %v, 1
  ret i8 %r
}

define i8 @select_true_arm_into_phi(i1 %c, i1 %d, i8 %x, i8 %y) {
entry:
  br i1 %c, label %side, label %join
side:
  br label %join
join:
  %v = phi i1 [ false, %entry ], [ %d, %side ]
  %w = phi i8 [ %x, %entry ], [ 3, %side ]
  %r = select i1 %v, i8 %w, i8 %y
  ret i8 %r
}

define i8 @select_false_arm_into_phi(i1 %c, i1 %d, i8 %x, i8 %y) {
entry:
  br i1 %c, label %side, label %join
side:
  br label %join
join:
  %v = phi i1 [ true, %entry ], [ %d, %side ]
  %w = phi i8 [ %x, %entry ], [ 3, %side ]
  %r = select i1 %v, i8 %y, i8 %w
  ret i8 %r
}

define i8 @select_into_phi(i8 %k, i8 %x, i8 %y) {
entry:
  switch i8 %k, label %join [ i8 1, label %side ]
side:
  br label %join
join:
  %v = phi i1 [ true, %entry ], [ false, %side ]
  %r = select i1 %v, i8 %x, i8 %y
  ret i8 %r
}

define { i32, i32 } @phi_of_insertvalues(i8 %c, { i32, i32 } %u, i32 %z, { i32, i32 } %s, { i32, i32 } %t, i32 %x, i32 %y) {
entry:
  switch i8 %c, label %middle [ i8 0, label %left  i8 1, label %right ]
middle:
  %m = insertvalue { i32, i32 } %u, i32 %z, 0
  br label %join
left:
  %a = insertvalue { i32, i32 } %s, i32 %x, 0
  br label %join
right:
  %b = insertvalue { i32, i32 } %t, i32 %y, 0
  br label %join
join:
  %r = phi { i32, i32 } [ %a, %left ], [ %m, %middle ], [ %b, %right ]
  ret { i32, i32 } %r
}

define float @phi_of_casts.bitcast(i1 %c, i32 %x, i32 %y) {
entry:
  br i1 %c, label %left, label %right
left:
  %a = bitcast i32 %x to float
  br label %join
right:
  %b = bitcast i32 %y to float
  br label %join
join:
  %r = phi float [ %a, %left ], [ %b, %right ]
  ret float %r
}
