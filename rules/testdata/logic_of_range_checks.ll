target datalayout = "e-i64:64-n8:16:32:64"

define i1 @logic_of_ranges_one_bit_diff.logicalOr_false(i32 %x) {
  %v0 = add i32 %x, -65
  %v1 = icmp ult i32 %v0, 26
  %v2 = add i32 %x, -97
  %v3 = icmp ult i32 %v2, 26
  %v4 = or i1 %v1, %v3
  ret i1 %v4
}

define i1 @logic_of_ranges_one_bit_diff.logicalAnd_true(i8 %x) {
  %upper_offset = add i8 %x, -91
  %not_upper = icmp ult i8 %upper_offset, -26
  %lower_offset = add i8 %x, -123
  %not_lower = icmp ult i8 %lower_offset, -26
  %r = and i1 %not_upper, %not_lower
  ret i1 %r
}
