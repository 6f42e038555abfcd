target datalayout = "e-i64:64-n8:16:32:64"

define i32 @shift_of_shift.shl(i32 %x, i32 %y) {
  %v0 = shl i32 %x, 2
  %v1 = shl i32 %y, 5
  %v2 = and i32 %v0, %v1
  %v3 = shl i32 %v2, 3
  ret i32 %v3
}

define i32 @shift_of_shift.lshr(i32 %x, i32 %y) {
  %v0 = lshr i32 %x, 2
  %v1 = lshr i32 %y, 5
  %v2 = and i32 %v0, %v1
  %v3 = lshr i32 %v2, 3
  ret i32 %v3
}

define i32 @shift_known_result.shl(i32 %x, i32 %y) {
  %v0 = shl i32 %x, 8
  %v1 = and i32 %v0, %y
  %v2 = shl i32 %v1, 24
  ret i32 %v2
}

define i32 @shift_known_result.ashr(i32 %x32) {
  %t0 = or  i32 %x32, -2147483648
  %t1 = ashr  i32 %t0, 31
  ret i32 %t1
}
