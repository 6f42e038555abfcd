target datalayout = "e-i64:64-n8:16:32:64"

define i1 @icmp_and_opposite_zext_shifts(i32 %a, i16 %n, i32 %b) {
  %v0 = sub i16 20, %n
  %v1 = zext i16 %v0 to i32
  %v2 = shl i32 %a, %v1
  %v3 = zext i16 %n to i32
  %v4 = lshr i32 %b, %v3
  %v5 = and i32 %v2, %v4
  %v6 = icmp eq i32 %v5, 0
  ret i1 %v6
}

define i1 @icmp_and_lshr_and_trunc_shl(i32 %x, i32 %n, i64 %y) {
  %v0 = sub i32 20, %n
  %v1 = lshr i32 %x, %v0
  %v2 = zext i32 %n to i64
  %v3 = shl i64 %y, %v2
  %v4 = trunc i64 %v3 to i32
  %v5 = and i32 %v1, %v4
  %v6 = icmp eq i32 %v5, 0
  ret i1 %v6
}

define i1 @icmp_and_shl_and_trunc_lshr(i32 %x, i32 %n, i64 %y) {
  %v0 = sub i32 63, %n
  %v1 = shl i32 %x, %v0
  %v2 = zext i32 %n to i64
  %v3 = lshr i64 %y, %v2
  %v4 = trunc i64 %v3 to i32
  %v5 = and i32 %v1, %v4
  %v6 = icmp eq i32 %v5, 0
  ret i1 %v6
}

define i32 @shl_redundant_low_mask(i32 %x, i32 %m) {
  %v0 = shl i32 1, %m
  %v1 = add i32 %v0, -1
  %v2 = and i32 %x, %v1
  %v3 = sub i32 32, %m
  %v4 = shl i32 %v2, %v3
  ret i32 %v4
}

define i32 @shl_redundant_high_mask(i32 %x, i32 %m) {
  %v0 = lshr i32 -1, %m
  %v1 = and i32 %x, %v0
  %v2 = add i32 %m, 2
  %v3 = shl i32 %v1, %v2
  ret i32 %v3
}

define i32 @shl_of_low_mask_to_const(i32 %x, i32 %m) {
  %v0 = shl i32 -1, %m
  %v1 = xor i32 %v0, -1
  %v2 = and i32 %x, %v1
  %v3 = sub i32 30, %m
  %v4 = shl i32 %v2, %v3
  ret i32 %v4
}

define i32 @shl_of_high_mask_to_const(i32 %x, i32 %m) {
  %v0 = lshr i32 -1, %m
  %v1 = and i32 %x, %v0
  %v2 = add i32 %m, -2
  %v3 = shl i32 %v1, %v2
  ret i32 %v3
}

define i32 @shl_redundant_trunc_low_mask(i64 %x, i32 %m) {
  %v0 = zext i32 %m to i64
  %v1 = shl i64 -1, %v0
  %v2 = xor i64 %v1, -1
  %v3 = and i64 %x, %v2
  %v4 = trunc i64 %v3 to i32
  %v5 = sub i32 32, %m
  %v6 = shl i32 %v4, %v5
  ret i32 %v6
}

define i32 @shl_redundant_trunc_high_mask(i64 %x, i32 %m) {
  %v0 = zext i32 %m to i64
  %v1 = lshr i64 -1, %v0
  %v2 = and i64 %x, %v1
  %v3 = trunc i64 %v2 to i32
  %v4 = shl i32 %v3, %m
  ret i32 %v4
}

define i32 @shl_of_trunc_shl(i64 %x, i32 %m) {
  %v0 = zext i32 %m to i64
  %v1 = shl i64 %x, %v0
  %v2 = trunc i64 %v1 to i32
  %v3 = sub i32 20, %m
  %v4 = shl i32 %v2, %v3
  ret i32 %v4
}

define i32 @shr_sign_of_trunc_shr.lshr(i64 %x, i32 %m) {
  %v0 = zext i32 %m to i64
  %v1 = lshr i64 %x, %v0
  %v2 = trunc i64 %v1 to i32
  %v3 = sub i32 63, %m
  %v4 = lshr i32 %v2, %v3
  ret i32 %v4
}

define i32 @shr_sign_of_trunc_shr.ashr(i64 %x, i32 %m) {
  %v0 = zext i32 %m to i64
  %v1 = ashr i64 %x, %v0
  %v2 = trunc i64 %v1 to i32
  %v3 = sub i32 63, %m
  %v4 = ashr i32 %v2, %v3
  ret i32 %v4
}

define i32 @shift_of_shift_zext_amounts.shl(i32 %x, i16 %n) {
  %v0 = sub i16 20, %n
  %v1 = zext i16 %v0 to i32
  %v2 = shl i32 %x, %v1
  %v3 = zext i16 %n to i32
  %v4 = shl i32 %v2, %v3
  ret i32 %v4
}

define i32 @shift_of_shift_zext_amounts.lshr(i32 %x, i16 %n) {
  %v0 = sub i16 20, %n
  %v1 = zext i16 %v0 to i32
  %v2 = lshr i32 %x, %v1
  %v3 = zext i16 %n to i32
  %v4 = lshr i32 %v2, %v3
  ret i32 %v4
}

define i32 @shift_of_shift_zext_amounts.ashr(i32 %x, i16 %n) {
  %v0 = sub i16 20, %n
  %v1 = zext i16 %v0 to i32
  %v2 = ashr i32 %x, %v1
  %v3 = zext i16 %n to i32
  %v4 = ashr i32 %v2, %v3
  ret i32 %v4
}

define i32 @shift_distribute_logic.shl.or(i32 %x) {
  %v0 = lshr exact i32 %x, 3
  %v1 = or i32 %v0, -1000
  %v2 = shl i32 %v1, 3
  ret i32 %v2
}

define i32 @shift_distribute_logic.shl.xor(i32 %x) {
  %v0 = lshr exact i32 %x, 3
  %v1 = xor i32 %v0, -1000
  %v2 = shl i32 %v1, 3
  ret i32 %v2
}

define i32 @shift_distribute_logic.lshr.and(i32 %x) {
  %v0 = shl nuw i32 %x, 3
  %v1 = and i32 %v0, -1000
  %v2 = lshr i32 %v1, 3
  ret i32 %v2
}

define i32 @shift_distribute_logic.lshr.or(i32 %x) {
  %v0 = shl nuw i32 %x, 3
  %v1 = or i32 %v0, -1000
  %v2 = lshr i32 %v1, 3
  ret i32 %v2
}

define i32 @shift_distribute_logic.lshr.xor(i32 %x) {
  %v0 = shl nuw i32 %x, 3
  %v1 = xor i32 %v0, -1000
  %v2 = lshr i32 %v1, 3
  ret i32 %v2
}

define i32 @shift_distribute_logic.ashr.and(i32 %x) {
  %v0 = shl nsw i32 %x, 3
  %v1 = and i32 %v0, -1000
  %v2 = ashr i32 %v1, 3
  ret i32 %v2
}

define i32 @shift_distribute_logic.ashr.or(i32 %x) {
  %v0 = shl nsw i32 %x, 3
  %v1 = or i32 %v0, -1000
  %v2 = ashr i32 %v1, 3
  ret i32 %v2
}

define i32 @shift_distribute_logic.ashr.xor(i32 %x) {
  %v0 = shl nsw i32 %x, 3
  %v1 = xor i32 %v0, -1000
  %v2 = ashr i32 %v1, 3
  ret i32 %v2
}

define i32 @shl_of_trunc_low_mask_to_const(i64 %x, i32 %m) {
  %v0 = zext i32 %m to i64
  %v1 = shl i64 -1, %v0
  %v2 = xor i64 %v1, -1
  %v3 = and i64 %x, %v2
  %v4 = trunc i64 %v3 to i32
  %v5 = sub i32 20, %m
  %v6 = shl i32 %v4, %v5
  ret i32 %v6
}

define i32 @shl_of_trunc_high_mask_to_const(i64 %x, i32 %m) {
  %v0 = zext i32 %m to i64
  %v1 = lshr i64 -1, %v0
  %v2 = and i64 %x, %v1
  %v3 = trunc i64 %v2 to i32
  %v4 = add i32 %m, -40
  %v5 = shl i32 %v3, %v4
  ret i32 %v5
}

define i1 @icmp_two_shrs_to_sign_test(i32 %x, i32 %n) {
  %v0 = lshr i32 %x, %n
  %v1 = sub i32 31, %n
  %v2 = ashr i32 %v0, %v1
  %v3 = icmp ne i32 %v2, 0
  ret i1 %v3
}

define i1 @icmp_shr_trunc_shr_to_sign_test(i64 %x, i32 %n) {
  %v0 = zext i32 %n to i64
  %v1 = lshr i64 %x, %v0
  %v2 = trunc i64 %v1 to i32
  %v3 = sub i32 63, %n
  %v4 = ashr i32 %v2, %v3
  %v5 = icmp ne i32 %v4, 0
  ret i1 %v5
}

define i32 @shift_of_shift_variable_amounts.shl(i32 %x, ptr %sink) {
  %v0 = shl i32 %x, 3
  %v1 = shl i32 %v0, 4
  store volatile i32 %v0, ptr %sink
  ret i32 %v1
}

define i32 @shift_of_shift_variable_amounts.lshr(i32 %x, ptr %sink) {
  %v0 = lshr i32 %x, 3
  %v1 = lshr i32 %v0, 4
  store volatile i32 %v0, ptr %sink
  ret i32 %v1
}

define i32 @shift_of_shift_variable_amounts.ashr(i32 %x, ptr %sink) {
  %v0 = ashr i32 %x, 3
  %v1 = ashr i32 %v0, 4
  store volatile i32 %v0, ptr %sink
  ret i32 %v1
}

define i8 @shift_by_known_max_amount.shl(i8 %x, i8 %y) {
  %amount = call i8 @llvm.umax.i8(i8 %y, i8 7)
  %r = shl i8 %x, %amount
  ret i8 %r
}

define i8 @shift_by_known_max_amount.lshr(i8 %x, i8 %y) {
  %amount = call i8 @llvm.umax.i8(i8 %y, i8 7)
  %r = lshr i8 %x, %amount
  ret i8 %r
}

define i8 @shift_by_known_max_amount.ashr(i8 %x, i8 %y) {
  %amount = call i8 @llvm.umax.i8(i8 %y, i8 7)
  %r = ashr i8 %x, %amount
  ret i8 %r
}
