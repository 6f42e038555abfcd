target datalayout = "e-i64:64-n8:16:32:64"

define i32 @sub_into_rhs_select(i32 %y, i1 %c) {
  %v0 = select i1 %c, i32 %y, i32 0
  %v1 = sub i32 %y, %v0
  ret i32 %v1
}

define i32 @binop_of_selects.add(i1 %c, i32 %a) {
  %v0 = select i1 %c, i32 %a, i32 77
  %v1 = select i1 %c, i32 0, i32 5
  %v2 = add i32 %v0, %v1
  ret i32 %v2
}

define i32 @binop_of_selects_true_arms_fold.add(i1 %c, i32 %b, i32 %y) {
  %v0 = select i1 %c, i32 77, i32 %b
  %v1 = select i1 %c, i32 3, i32 %y
  %v2 = add i32 %v0, %v1
  ret i32 %v2
}

define i32 @binop_of_selects_false_arms_fold.add(i1 %c, i32 %b, i32 %y) {
  %v0 = select i1 %c, i32 %b, i32 77
  %v1 = select i1 %c, i32 %y, i32 3
  %v2 = add i32 %v0, %v1
  ret i32 %v2
}

define i32 @binop_of_selects.sub(i1 %c, i32 %a) {
  %v0 = select i1 %c, i32 %a, i32 77
  %v1 = select i1 %c, i32 0, i32 5
  %v2 = sub i32 %v0, %v1
  ret i32 %v2
}

define i32 @binop_of_selects_true_arms_fold.sub(i1 %c, i32 %b, i32 %y) {
  %v0 = select i1 %c, i32 77, i32 %b
  %v1 = select i1 %c, i32 3, i32 %y
  %v2 = sub i32 %v0, %v1
  ret i32 %v2
}

define i32 @binop_of_selects_false_arms_fold.sub(i1 %c, i32 %b, i32 %y) {
  %v0 = select i1 %c, i32 %b, i32 77
  %v1 = select i1 %c, i32 %y, i32 3
  %v2 = sub i32 %v0, %v1
  ret i32 %v2
}

define i32 @binop_of_selects.mul(i1 %c, i32 %a) {
  %v0 = select i1 %c, i32 %a, i32 77
  %v1 = select i1 %c, i32 1, i32 5
  %v2 = mul i32 %v0, %v1
  ret i32 %v2
}

define i32 @binop_of_selects_true_arms_fold.mul(i1 %c, i32 %b, i32 %y) {
  %v0 = select i1 %c, i32 77, i32 %b
  %v1 = select i1 %c, i32 3, i32 %y
  %v2 = mul i32 %v0, %v1
  ret i32 %v2
}

define i32 @binop_of_selects_false_arms_fold.mul(i1 %c, i32 %b, i32 %y) {
  %v0 = select i1 %c, i32 %b, i32 77
  %v1 = select i1 %c, i32 %y, i32 3
  %v2 = mul i32 %v0, %v1
  ret i32 %v2
}

define i32 @binop_into_select.mul(i1 %c, i32 %y) {
  %v0 = select i1 %c, i32 0, i32 1
  %v1 = mul i32 %v0, %y
  ret i32 %v1
}

define i32 @binop_of_selects.and(i1 %c, i32 %a) {
  %v0 = select i1 %c, i32 %a, i32 77
  %v1 = select i1 %c, i32 -1, i32 5
  %v2 = and i32 %v0, %v1
  ret i32 %v2
}

define i32 @binop_of_selects_true_arms_fold.and(i1 %c, i32 %b, i32 %y) {
  %v0 = select i1 %c, i32 77, i32 %b
  %v1 = select i1 %c, i32 3, i32 %y
  %v2 = and i32 %v0, %v1
  ret i32 %v2
}

define i32 @binop_of_selects_false_arms_fold.and(i1 %c, i32 %b, i32 %y) {
  %v0 = select i1 %c, i32 %b, i32 77
  %v1 = select i1 %c, i32 %y, i32 3
  %v2 = and i32 %v0, %v1
  ret i32 %v2
}

define i32 @binop_into_select.and(i1 %c, i32 %y) {
  %v0 = select i1 %c, i32 %y, i32 -1
  %v1 = and i32 %v0, %y
  ret i32 %v1
}

define i32 @binop_of_selects.or(i1 %c, i32 %a) {
  %v0 = select i1 %c, i32 %a, i32 77
  %v1 = select i1 %c, i32 0, i32 5
  %v2 = or i32 %v0, %v1
  ret i32 %v2
}

define i32 @binop_into_select.or(i1 %c, i32 %y) {
  %v0 = select i1 %c, i32 %y, i32 0
  %v1 = or i32 %v0, %y
  ret i32 %v1
}

define i32 @binop_of_selects.xor(i1 %c, i32 %a) {
  %v0 = select i1 %c, i32 %a, i32 77
  %v1 = select i1 %c, i32 0, i32 5
  %v2 = xor i32 %v0, %v1
  ret i32 %v2
}

define i32 @binop_of_selects_true_arms_fold.xor(i1 %c, i32 %b, i32 %y) {
  %v0 = select i1 %c, i32 77, i32 %b
  %v1 = select i1 %c, i32 3, i32 %y
  %v2 = xor i32 %v0, %v1
  ret i32 %v2
}

define i32 @binop_of_selects_false_arms_fold.xor(i1 %c, i32 %b, i32 %y) {
  %v0 = select i1 %c, i32 %b, i32 77
  %v1 = select i1 %c, i32 %y, i32 3
  %v2 = xor i32 %v0, %v1
  ret i32 %v2
}

define i32 @binop_into_select.xor(i1 %c, i32 %y) {
  %v0 = select i1 %c, i32 %y, i32 0
  %v1 = xor i32 %v0, %y
  ret i32 %v1
}

define i32 @binop_of_selects.shl(i1 %c, i32 %a) {
  %v0 = select i1 %c, i32 %a, i32 77
  %v1 = select i1 %c, i32 0, i32 5
  %v2 = shl i32 %v0, %v1
  ret i32 %v2
}

define i32 @binop_of_selects_true_arms_fold.shl(i1 %c, i32 %b, i32 %y) {
  %v0 = select i1 %c, i32 77, i32 %b
  %v1 = select i1 %c, i32 3, i32 %y
  %v2 = shl i32 %v0, %v1
  ret i32 %v2
}

define i32 @binop_of_selects_false_arms_fold.shl(i1 %c, i32 %b, i32 %y) {
  %v0 = select i1 %c, i32 %b, i32 77
  %v1 = select i1 %c, i32 %y, i32 3
  %v2 = shl i32 %v0, %v1
  ret i32 %v2
}

define i32 @binop_of_selects.lshr(i1 %c, i32 %a) {
  %v0 = select i1 %c, i32 %a, i32 77
  %v1 = select i1 %c, i32 0, i32 5
  %v2 = lshr i32 %v0, %v1
  ret i32 %v2
}

define i32 @binop_of_selects_true_arms_fold.lshr(i1 %c, i32 %b, i32 %y) {
  %v0 = select i1 %c, i32 77, i32 %b
  %v1 = select i1 %c, i32 3, i32 %y
  %v2 = lshr i32 %v0, %v1
  ret i32 %v2
}

define i32 @binop_of_selects_false_arms_fold.lshr(i1 %c, i32 %b, i32 %y) {
  %v0 = select i1 %c, i32 %b, i32 77
  %v1 = select i1 %c, i32 %y, i32 3
  %v2 = lshr i32 %v0, %v1
  ret i32 %v2
}

define i32 @binop_into_select.lshr(i1 %c, i32 %y) {
  %v0 = select i1 %c, i32 %y, i32 0
  %v1 = lshr i32 %v0, %y
  ret i32 %v1
}

define i32 @binop_of_selects.ashr(i1 %c, i32 %a) {
  %v0 = select i1 %c, i32 %a, i32 77
  %v1 = select i1 %c, i32 0, i32 5
  %v2 = ashr i32 %v0, %v1
  ret i32 %v2
}

define i32 @binop_of_selects_true_arms_fold.ashr(i1 %c, i32 %b, i32 %y) {
  %v0 = select i1 %c, i32 77, i32 %b
  %v1 = select i1 %c, i32 3, i32 %y
  %v2 = ashr i32 %v0, %v1
  ret i32 %v2
}

define i32 @binop_of_selects_false_arms_fold.ashr(i1 %c, i32 %b, i32 %y) {
  %v0 = select i1 %c, i32 %b, i32 77
  %v1 = select i1 %c, i32 %y, i32 3
  %v2 = ashr i32 %v0, %v1
  ret i32 %v2
}

define i32 @binop_into_select.ashr(i1 %c, i32 %y) {
  %v0 = select i1 %c, i32 %y, i32 0
  %v1 = ashr i32 %v0, %y
  ret i32 %v1
}

define i32 @binop_of_selects.umin(i1 %c, i32 %a) {
  %v0 = select i1 %c, i32 %a, i32 77
  %v1 = select i1 %c, i32 -1, i32 5
  %v2 = call i32 @llvm.umin.i32(i32 %v0, i32 %v1)
  ret i32 %v2
}

define i32 @binop_of_selects_true_arms_fold.umin(i1 %c, i32 %b, i32 %y) {
  %v0 = select i1 %c, i32 77, i32 %b
  %v1 = select i1 %c, i32 3, i32 %y
  %v2 = call i32 @llvm.umin.i32(i32 %v0, i32 %v1)
  ret i32 %v2
}

define i32 @binop_of_selects_false_arms_fold.umin(i1 %c, i32 %b, i32 %y) {
  %v0 = select i1 %c, i32 %b, i32 77
  %v1 = select i1 %c, i32 %y, i32 3
  %v2 = call i32 @llvm.umin.i32(i32 %v0, i32 %v1)
  ret i32 %v2
}

define i32 @binop_into_select.umin(i1 %c, i32 %y) {
  %v0 = select i1 %c, i32 %y, i32 -1
  %v1 = call i32 @llvm.umin.i32(i32 %v0, i32 %y)
  ret i32 %v1
}

define i32 @binop_of_selects.umax(i1 %c, i32 %a) {
  %v0 = select i1 %c, i32 %a, i32 77
  %v1 = select i1 %c, i32 0, i32 5
  %v2 = call i32 @llvm.umax.i32(i32 %v0, i32 %v1)
  ret i32 %v2
}

define i32 @binop_of_selects_true_arms_fold.umax(i1 %c, i32 %b, i32 %y) {
  %v0 = select i1 %c, i32 77, i32 %b
  %v1 = select i1 %c, i32 3, i32 %y
  %v2 = call i32 @llvm.umax.i32(i32 %v0, i32 %v1)
  ret i32 %v2
}

define i32 @binop_of_selects_false_arms_fold.umax(i1 %c, i32 %b, i32 %y) {
  %v0 = select i1 %c, i32 %b, i32 77
  %v1 = select i1 %c, i32 %y, i32 3
  %v2 = call i32 @llvm.umax.i32(i32 %v0, i32 %v1)
  ret i32 %v2
}

define i32 @binop_into_select.umax(i1 %c, i32 %y) {
  %v0 = select i1 %c, i32 %y, i32 0
  %v1 = call i32 @llvm.umax.i32(i32 %v0, i32 %y)
  ret i32 %v1
}

define i32 @binop_of_selects.smin(i1 %c, i32 %a) {
  %v0 = select i1 %c, i32 %a, i32 77
  %v1 = select i1 %c, i32 2147483647, i32 5
  %v2 = call i32 @llvm.smin.i32(i32 %v0, i32 %v1)
  ret i32 %v2
}

define i32 @binop_of_selects_true_arms_fold.smin(i1 %c, i32 %b, i32 %y) {
  %v0 = select i1 %c, i32 77, i32 %b
  %v1 = select i1 %c, i32 3, i32 %y
  %v2 = call i32 @llvm.smin.i32(i32 %v0, i32 %v1)
  ret i32 %v2
}

define i32 @binop_of_selects_false_arms_fold.smin(i1 %c, i32 %b, i32 %y) {
  %v0 = select i1 %c, i32 %b, i32 77
  %v1 = select i1 %c, i32 %y, i32 3
  %v2 = call i32 @llvm.smin.i32(i32 %v0, i32 %v1)
  ret i32 %v2
}

define i32 @binop_into_select.smin(i1 %c, i32 %y) {
  %v0 = select i1 %c, i32 %y, i32 2147483647
  %v1 = call i32 @llvm.smin.i32(i32 %v0, i32 %y)
  ret i32 %v1
}

define i32 @binop_of_selects.smax(i1 %c, i32 %a) {
  %v0 = select i1 %c, i32 %a, i32 77
  %v1 = select i1 %c, i32 -2147483648, i32 5
  %v2 = call i32 @llvm.smax.i32(i32 %v0, i32 %v1)
  ret i32 %v2
}

define i32 @binop_of_selects_true_arms_fold.smax(i1 %c, i32 %b, i32 %y) {
  %v0 = select i1 %c, i32 77, i32 %b
  %v1 = select i1 %c, i32 3, i32 %y
  %v2 = call i32 @llvm.smax.i32(i32 %v0, i32 %v1)
  ret i32 %v2
}

define i32 @binop_of_selects_false_arms_fold.smax(i1 %c, i32 %b, i32 %y) {
  %v0 = select i1 %c, i32 %b, i32 77
  %v1 = select i1 %c, i32 %y, i32 3
  %v2 = call i32 @llvm.smax.i32(i32 %v0, i32 %v1)
  ret i32 %v2
}

define i32 @binop_into_select.smax(i1 %c, i32 %y) {
  %v0 = select i1 %c, i32 %y, i32 -2147483648
  %v1 = call i32 @llvm.smax.i32(i32 %v0, i32 %y)
  ret i32 %v1
}

define i32 @binop_into_select.shl(i1 %c, i32 %x, i32 %y) {
  %v0 = lshr exact i32 %x, %y
  %v1 = select i1 %c, i32 0, i32 %v0
  %v2 = shl i32 %v1, %y
  ret i32 %v2
}

define i32 @binop_of_selects_true_arms_fold.or(i1 %c, i32 %a, i32 %b, i32 %y) {
  %v0 = select i1 %c, i32 %a, i32 %b
  %v1 = select i1 %c, i32 0, i32 %y
  %v2 = or i32 %v0, %v1
  ret i32 %v2
}

define i32 @binop_into_select.sub(i1 %c) {
  %v0 = select i1 %c, i32 77, i32 9
  %v1 = sub i32 %v0, 3
  ret i32 %v1
}

define i32 @binop_of_selects_false_arms_fold.or(i1 %c, i32 %b, i32 %y) {
  %v0 = select i1 %c, i32 %b, i32 77
  %v1 = select i1 %c, i32 %y, i32 3
  %v2 = or i32 %v0, %v1
  ret i32 %v2
}
