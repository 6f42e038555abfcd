target datalayout = "e-i64:64-n8:16:32:64"

define i32 @select_sign_test_of_consts(i32 %x, i32 %y) {
  %v0 = xor i32 %x, %y
  %v1 = icmp slt i32 %v0, 0
  %v2 = select i1 %v1, i32 -2147483648, i32 0
  ret i32 %v2
}

define i32 @select_bit_clear_of_binop.or(i32 %x, i32 %y) {
  %v0 = and i32 %x, 4
  %v1 = icmp eq i32 %v0, 0
  %v2 = or i32 %y, 4
  %v3 = select i1 %v1, i32 %v2, i32 %y
  ret i32 %v3
}

define i32 @select_bit_clear_of_binop.xor(i32 %x, i32 %y) {
  %v0 = and i32 %x, 4
  %v1 = icmp eq i32 %v0, 0
  %v2 = xor i32 %y, 4
  %v3 = select i1 %v1, i32 %v2, i32 %y
  ret i32 %v3
}

define i32 @select_bit_clear_of_binop.add(i32 %x, i32 %y) {
  %v0 = and i32 %x, 4
  %v1 = icmp eq i32 %v0, 0
  %v2 = add i32 %y, 4
  %v3 = select i1 %v1, i32 %v2, i32 %y
  ret i32 %v3
}

define i32 @select_bit_test_of_lshr_bit(i32 %x, i32 %m) {
  %v0 = and i32 %x, %m
  %v1 = icmp eq i32 %v0, 0
  %v2 = lshr i32 %x, 3
  %v3 = and i32 %v2, 1
  %v4 = select i1 %v1, i32 %v3, i32 1
  ret i32 %v4
}
