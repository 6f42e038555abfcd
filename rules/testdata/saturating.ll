target datalayout = "e-i64:64-n8:16:32:64"

define i8 @minmax_clamp_to_sat_op.add_sadd_sat.i8(i8 %a, i8 %b) {
  %v0 = sext i8 %a to i16
  %v1 = sext i8 %b to i16
  %v2 = add i16 %v0, %v1
  %v3 = call i16 @llvm.smin.i16(i16 %v2, i16 127)
  %v4 = call i16 @llvm.smax.i16(i16 %v3, i16 -128)
  %v5 = trunc i16 %v4 to i8
  ret i8 %v5
}

define i8 @minmax_clamp_to_sat_op.sub_ssub_sat.i8(i8 %a, i8 %b) {
  %v0 = sext i8 %a to i16
  %v1 = sext i8 %b to i16
  %v2 = sub i16 %v0, %v1
  %v3 = call i16 @llvm.smin.i16(i16 %v2, i16 127)
  %v4 = call i16 @llvm.smax.i16(i16 %v3, i16 -128)
  %v5 = trunc i16 %v4 to i8
  ret i8 %v5
}

define i16 @minmax_clamp_to_sat_op.add_sadd_sat.i16(i16 %a, i16 %b) {
  %v0 = sext i16 %a to i32
  %v1 = sext i16 %b to i32
  %v2 = add i32 %v0, %v1
  %v3 = call i32 @llvm.smin.i32(i32 %v2, i32 32767)
  %v4 = call i32 @llvm.smax.i32(i32 %v3, i32 -32768)
  %v5 = trunc i32 %v4 to i16
  ret i16 %v5
}

define i16 @minmax_clamp_to_sat_op.sub_ssub_sat.i16(i16 %a, i16 %b) {
  %v0 = sext i16 %a to i32
  %v1 = sext i16 %b to i32
  %v2 = sub i32 %v0, %v1
  %v3 = call i32 @llvm.smin.i32(i32 %v2, i32 32767)
  %v4 = call i32 @llvm.smax.i32(i32 %v3, i32 -32768)
  %v5 = trunc i32 %v4 to i16
  ret i16 %v5
}

define i32 @minmax_clamp_to_sat_op.add_sadd_sat.i32(i32 %a, i32 %b) {
  %v0 = sext i32 %a to i64
  %v1 = sext i32 %b to i64
  %v2 = add i64 %v0, %v1
  %v3 = call i64 @llvm.smin.i64(i64 %v2, i64 2147483647)
  %v4 = call i64 @llvm.smax.i64(i64 %v3, i64 -2147483648)
  %v5 = trunc i64 %v4 to i32
  ret i32 %v5
}

define i32 @minmax_clamp_to_sat_op.sub_ssub_sat.i32(i32 %a, i32 %b) {
  %v0 = sext i32 %a to i64
  %v1 = sext i32 %b to i64
  %v2 = sub i64 %v0, %v1
  %v3 = call i64 @llvm.smin.i64(i64 %v2, i64 2147483647)
  %v4 = call i64 @llvm.smax.i64(i64 %v3, i64 -2147483648)
  %v5 = trunc i64 %v4 to i32
  ret i32 %v5
}

define i64 @minmax_clamp_to_sat_op.add_sadd_sat.i64(i64 %a, i64 %b) {
  %v0 = sext i64 %a to i128
  %v1 = sext i64 %b to i128
  %v2 = add i128 %v0, %v1
  %v3 = call i128 @llvm.smin.i128(i128 %v2, i128 9223372036854775807)
  %v4 = call i128 @llvm.smax.i128(i128 %v3, i128 -9223372036854775808)
  %v5 = trunc i128 %v4 to i64
  ret i64 %v5
}

define i64 @minmax_clamp_to_sat_op.sub_ssub_sat.i64(i64 %a, i64 %b) {
  %v0 = sext i64 %a to i128
  %v1 = sext i64 %b to i128
  %v2 = sub i128 %v0, %v1
  %v3 = call i128 @llvm.smin.i128(i128 %v2, i128 9223372036854775807)
  %v4 = call i128 @llvm.smax.i128(i128 %v3, i128 -9223372036854775808)
  %v5 = trunc i128 %v4 to i64
  ret i64 %v5
}

define i64 @select_of_clamped_add_to_uadd_sat(i64 %size, i64 %growth) {
  %sum = add i64 %growth, %size
  %wraps = icmp ult i64 %sum, %size
  %clamped = call i64 @llvm.umin.i64(i64 %sum, i64 1000000)
  %capacity = select i1 %wraps, i64 1000000, i64 %clamped
  ret i64 %capacity
}
