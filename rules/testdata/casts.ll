target datalayout = "e-i64:64-n8:16:32:64"

define i64 @sext_widen_logic.and(i64 %a, i64 %b) {
  %v0 = trunc nsw i64 %a to i32
  %v1 = trunc nsw i64 %b to i32
  %v2 = and i32 %v0, %v1
  %v3 = sext i32 %v2 to i64
  ret i64 %v3
}

define i64 @sext_widen_logic.or(i64 %a, i64 %b) {
  %v0 = trunc nsw i64 %a to i32
  %v1 = trunc nsw i64 %b to i32
  %v2 = or i32 %v0, %v1
  %v3 = sext i32 %v2 to i64
  ret i64 %v3
}

define i64 @zext_widen_nuw_binop.sub(i64 %b) {
  %v0 = trunc nuw i64 %b to i32
  %v1 = sub nuw i32 77, %v0
  %v2 = zext i32 %v1 to i64
  ret i64 %v2
}

define i64 @zext_widen_lshr(i64 %b) {
  %v0 = trunc nuw i64 %b to i32
  %v1 = lshr i32 %v0, 3
  %v2 = zext i32 %v1 to i64
  ret i64 %v2
}

define i64 @sext_widen_nsw_binop.add(i64 %a, i64 %b, ptr %sink) {
  %v0 = trunc nsw i64 %a to i32
  %v1 = trunc nsw i64 %b to i32
  %v2 = add nsw i32 %v0, %v1
  %v3 = sext i32 %v2 to i64
  store volatile i32 %v1, ptr %sink
  ret i64 %v3
}

define i64 @sext_widen_nsw_binop.sub(i64 %a, i64 %b, ptr %sink) {
  %v0 = trunc nsw i64 %a to i32
  %v1 = trunc nsw i64 %b to i32
  %v2 = sub nsw i32 %v0, %v1
  %v3 = sext i32 %v2 to i64
  store volatile i32 %v0, ptr %sink
  ret i64 %v3
}

define i64 @sext_widen_nsw_binop.mul(i64 %a, i64 %b, ptr %sink) {
  %v0 = trunc nsw i64 %a to i32
  %v1 = trunc nsw i64 %b to i32
  %v2 = mul nsw i32 %v0, %v1
  %v3 = sext i32 %v2 to i64
  store volatile i32 %v1, ptr %sink
  ret i64 %v3
}

define i64 @zext_widen_logic.or(i64 %a, i64 %b) {
  %v0 = trunc nuw i64 %a to i32
  %v1 = trunc nuw i64 %b to i32
  %v2 = or i32 %v0, %v1
  %v3 = zext i32 %v2 to i64
  ret i64 %v3
}

define i64 @zext_widen_logic.and(i64 %a, i64 %b) {
  %v0 = trunc nuw i64 %a to i32
  %v1 = trunc nuw i64 %b to i32
  %v2 = and i32 %v0, %v1
  %v3 = zext i32 %v2 to i64
  ret i64 %v3
}

define i64 @zext_widen_logic.xor(i64 %a, i64 %b) {
  %v0 = trunc nuw i64 %a to i32
  %v1 = trunc nuw i64 %b to i32
  %v2 = xor i32 %v0, %v1
  %v3 = zext i32 %v2 to i64
  ret i64 %v3
}

define i64 @zext_widen_binop_masked.add(i64 %b) {
  %v0 = trunc nuw i64 %b to i32
  %v1 = add nsw i32 77, %v0
  %v2 = zext i32 %v1 to i64
  ret i64 %v2
}

define i64 @zext_of_binop_trunc_const.add(i64 %a) {
  %v0 = trunc i64 %a to i32
  %v1 = add nsw i32 %v0, 85
  %v2 = and i32 %v1, 127
  %v3 = zext i32 %v2 to i64
  ret i64 %v3
}

define i64 @zext_widen_binop_masked.sub(i64 %b) {
  %v0 = trunc nuw i64 %b to i32
  %v1 = sub nsw i32 77, %v0
  %v2 = zext i32 %v1 to i64
  ret i64 %v2
}

define i64 @zext_widen_binop_masked.mul(i64 %b) {
  %v0 = trunc nuw i64 %b to i32
  %v1 = mul nsw i32 77, %v0
  %v2 = zext i32 %v1 to i64
  ret i64 %v2
}

define i64 @zext_of_binop_trunc_const.mul(i64 %a) {
  %v0 = trunc i64 %a to i32
  %v1 = mul nsw i32 %v0, 85
  %v2 = and i32 %v1, 127
  %v3 = zext i32 %v2 to i64
  ret i64 %v3
}

define i32 @zext_widen_select(i32 %x, i1 %c) {
  %v0 = select i1 %c, i8 4, i8 16
  %v1 = zext i8 %v0 to i32
  %v2 = urem i32 %x, %v1
  ret i32 %v2
}

define i64 @zext_widen_shl_masked(i64 %x64) {
  %t0 = trunc  i64 %x64 to i32
  %t1 = shl  i32 %t0, 8
  %t2 = zext  i32 %t1 to i64
  ret i64 %t2
}

define i64 @zext_widen_nuw_binop.add(i8 %x8, i8 %y8) {
  %t0 = zext  i8 %x8 to i32
  %t1 = zext  i8 %y8 to i32
  %t2 = add  i32 %t0, %t1
  %t3 = zext  i32 %t2 to i64
  ret i64 %t3
}

define i64 @zext_widen_nuw_shl(i8 %x8, i8 %y8) {
  %t0 = zext  i8 %x8 to i32
  %t1 = zext  i8 %y8 to i32
  %t2 = shl  i32 %t1, 8
  %t3 = or  i32 %t0, %t2
  %t4 = zext  i32 %t3 to i64
  ret i64 %t4
}

define i64 @sext_widen_select(i1 %b1, i8 %x8) {
  %t0 = sext  i8 %x8 to i32
  %t1 = select i1 %b1, i32 %t0, i32 3
  %t2 = sext  i32 %t1 to i64
  ret i64 %t2
}

define i64 @zext_widen_nuw_binop.mul(i64 %x64, i64 %y64) {
  %t0 = trunc  i64 %x64 to i32
  %t1 = and  i32 %t0, 255
  %t2 = trunc  i64 %y64 to i32
  %t3 = and  i32 %t2, 255
  %t4 = mul  i32 %t1, %t3
  %t5 = zext  i32 %t4 to i64
  ret i64 %t5
}

define i32 @zext_of_binop_trunc_const.shl(i32 %a) {
  %t = trunc i32 %a to i8
  %v = shl i8 %t, 5
  %v2 = and i8 %v, 50
  %t2 = zext i8 %v2 to i32
  ret i32 %t2
}
