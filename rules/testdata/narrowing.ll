target datalayout = "e-i64:64-n8:16:32:64"

define i32 @trunc_narrow_binop.add(i32 %a, i32 %b) {
  %v0 = sext i32 %a to i64
  %v1 = zext i32 %b to i64
  %v2 = add i64 %v0, %v1
  %v3 = trunc i64 %v2 to i32
  ret i32 %v3
}

define i32 @trunc_narrow_binop.sub(i32 %a, i32 %b) {
  %v0 = sext i32 %a to i64
  %v1 = zext i32 %b to i64
  %v2 = sub i64 %v0, %v1
  %v3 = trunc i64 %v2 to i32
  ret i32 %v3
}

define i32 @trunc_narrow_binop.mul(i32 %a, i32 %b) {
  %v0 = sext i32 %a to i64
  %v1 = zext i32 %b to i64
  %v2 = mul i64 %v0, %v1
  %v3 = trunc i64 %v2 to i32
  ret i32 %v3
}

define i32 @trunc_narrow_binop.and(i32 %a, ptr %sink, i32 %b) {
  %v0 = zext i32 %a to i64
  %v1 = zext i32 %b to i64
  %v2 = and i64 %v0, %v1
  %v3 = trunc i64 %v2 to i32
  store volatile i64 %v0, ptr %sink
  store volatile i64 %v1, ptr %sink
  ret i32 %v3
}

define i32 @trunc_narrow_binop.or(i32 %a, i32 %b) {
  %v0 = sext i32 %a to i64
  %v1 = zext i32 %b to i64
  %v2 = or i64 %v0, %v1
  %v3 = trunc i64 %v2 to i32
  ret i32 %v3
}

define i32 @trunc_narrow_binop.xor(i32 %a, i32 %b) {
  %v0 = sext i32 %a to i64
  %v1 = zext i32 %b to i64
  %v2 = xor i64 %v0, %v1
  %v3 = trunc i64 %v2 to i32
  ret i32 %v3
}

define i32 @trunc_narrow_shl(i32 %a) {
  %v0 = zext i32 %a to i64
  %v1 = shl i64 %v0, 5
  %v2 = trunc i64 %v1 to i32
  ret i32 %v2
}

define i32 @trunc_narrow_lshr(i32 %a, i4 %b) {
  %v0 = zext i32 %a to i64
  %v1 = zext i4 %b to i64
  %v2 = lshr i64 %v0, %v1
  %v3 = trunc i64 %v2 to i32
  ret i32 %v3
}

define i32 @trunc_narrow_binop.udiv(i32 %a, i16 %b) {
  %v0 = zext i32 %a to i64
  %v1 = zext i16 %b to i64
  %v2 = udiv i64 %v0, %v1
  %v3 = trunc i64 %v2 to i32
  ret i32 %v3
}

define i32 @trunc_narrow_binop.urem(i32 %a, i16 %b) {
  %v0 = zext i32 %a to i64
  %v1 = zext i16 %b to i64
  %v2 = urem i64 %v0, %v1
  %v3 = trunc i64 %v2 to i32
  ret i32 %v3
}

define i32 @trunc_narrow_ashr(i32 %a, i4 %n) {
  %v0 = sext i32 %a to i64
  %v1 = zext i4 %n to i64
  %v2 = ashr i64 %v0, %v1
  %v3 = trunc i64 %v2 to i32
  ret i32 %v3
}

define i8 @trunc_narrow_select(i1 %b1, i8 %x8) {
  %t0 = zext  i8 %x8 to i32
  %t1 = select i1 %b1, i32 %t0, i32 3
  %t2 = trunc  i32 %t1 to i8
  ret i8 %t2
}
