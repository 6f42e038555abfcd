target datalayout = "e-i64:64-n8:16:32:64"

define i8 @binop_demanded_bits_known.and(i32 %x, i32 %y) {
  %v0 = shl i32 %x, 8
  %v1 = and i32 %v0, %y
  %v2 = trunc i32 %v1 to i8
  ret i8 %v2
}

define i8 @binop_demanded_bits_known.or(i32 %x, i32 %z, ptr %sink) {
  %v0 = or i32 %x, %z
  %v1 = or i32 %v0, 255
  %v2 = trunc i32 %v1 to i8
  store volatile i32 %v1, ptr %sink
  ret i8 %v2
}

define i8 @binop_demanded_bits_known.xor(i32 %x, i32 %y) {
  %v0 = shl i32 %x, 8
  %v1 = shl i32 %y, 9
  %v2 = xor i32 %v0, %v1
  %v3 = trunc i32 %v2 to i8
  ret i8 %v3
}

define i8 @binop_demanded_bits_known.add(i32 %x, i32 %y) {
  %v0 = shl i32 %x, 8
  %v1 = shl i32 %y, 9
  %v2 = add i32 %v0, %v1
  %v3 = trunc i32 %v2 to i8
  ret i8 %v3
}

define i8 @binop_demanded_bits_known.mul(i32 %x, i32 %y) {
  %v0 = shl i32 %x, 4
  %v1 = mul i32 %y, 48
  %v2 = mul i32 %v0, %v1
  %v3 = trunc i32 %v2 to i8
  ret i8 %v3
}

define i8 @binop_demanded_bits_known.shl(i32 %x, i32 %y) {
  %v0 = shl i32 %x, 8
  %v1 = shl i32 %v0, %y
  %v2 = trunc i32 %v1 to i8
  ret i8 %v2
}

define i8 @binop_demanded_bits_known.lshr(i32 %x, i32 %y) {
  %v0 = shl i32 %x, 20
  %v1 = and i32 %y, 3
  %v2 = lshr i32 %v0, %v1
  %v3 = trunc i32 %v2 to i8
  ret i8 %v3
}

define i8 @binop_demanded_bits_known.ashr(i32 %x, i32 %y) {
  %v0 = shl i32 %x, 20
  %v1 = and i32 %y, 3
  %v2 = ashr i32 %v0, %v1
  %v3 = trunc i32 %v2 to i8
  ret i8 %v3
}

define i8 @op_demanded_bits_known(i1 %c, i32 %x) {
  %v0 = shl i32 %x, 8
  %v1 = select i1 %c, i32 %v0, i32 512
  %v2 = trunc i32 %v1 to i8
  ret i8 %v2
}

define i32 @umin_undemanded_const(i32 %x) {
  %v0 = call i32 @llvm.umin.i32(i32 %x, i32 -16)
  %v1 = and i32 %v0, -256
  ret i32 %v1
}

define i32 @or_shrink_const(i32 %x) {
  %v0 = or i32 %x, -2147483647
  %v1 = mul i32 %v0, 6
  ret i32 %v1
}

define i8 @xor_shrink_const(i32 %x, i32 %y) {
  %v0 = xor i32 %x, 4097
  %v1 = mul i32 %v0, %y
  %v2 = trunc i32 %v1 to i8
  ret i8 %v2
}

define i32 @sext_demanded_to_zext(i32 %a, i32 %b) {
  %v0 = sext i32 %a to i64
  %v1 = zext i32 %b to i64
  %v2 = shl i64 %v0, %v1
  %v3 = trunc i64 %v2 to i32
  ret i32 %v3
}

define i64 @and_shrink_const(i64 %x64) {
  %t0 = trunc  i64 %x64 to i32
  %t1 = lshr  i32 %t0, 3
  %t2 = or  i32 %t1, 5
  %t3 = zext  i32 %t2 to i64
  ret i64 %t3
}
