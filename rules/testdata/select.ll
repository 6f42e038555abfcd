target datalayout = "e-i64:64-n8:16:32:64"

define i32 @select_into_false_unit_binop.or(i32 %a, i32 %b, i32 %x) {
  %v0 = icmp ult i32 %a, %b
  %v1 = or i32 %x, 1
  %v2 = select i1 %v0, i32 %x, i32 %v1
  ret i32 %v2
}

define i32 @select_nested_swapped_false_arm(i1 %c, i32 %a, i32 %b, i32 %y, i32 %x) {
  %v0 = icmp ult i32 %a, %b
  %v1 = select i1 %v0, i32 %y, i32 %x
  %v2 = select i1 %c, i32 %v1, i32 %y
  ret i32 %v2
}

define i32 @select_nested_swapped_true_arm(i1 %c, i32 %x, i32 %a, i32 %b, i32 %y) {
  %v0 = icmp ult i32 %a, %b
  %v1 = select i1 %v0, i32 %y, i32 %x
  %v2 = select i1 %c, i32 %x, i32 %v1
  ret i32 %v2
}

define i32 @select_into_false_unit_binop.add(i32 %a, i32 %b, i32 %x) {
  %v0 = icmp ult i32 %a, %b
  %v1 = add i32 %x, 1
  %v2 = select i1 %v0, i32 %x, i32 %v1
  ret i32 %v2
}

define i32 @select_into_false_unit_binop.xor(i32 %a, i32 %b, i32 %x) {
  %v0 = icmp ult i32 %a, %b
  %v1 = xor i32 %x, 1
  %v2 = select i1 %v0, i32 %x, i32 %v1
  ret i32 %v2
}

define i1 @select_nested_true_implied_false(i32 %x, i1 %c) {
  %v0 = icmp ult i32 %x, 10
  %v1 = icmp ugt i32 %x, 19
  %v2 = select i1 %v1, i1 true, i1 %c
  %v3 = select i1 %v0, i1 %v2, i1 false
  ret i1 %v3
}

define i1 @select_nested_true_implied_true(i32 %x, i1 %c) {
  %v0 = icmp ult i32 %x, 10
  %v1 = icmp ult i32 %x, 20
  %v2 = select i1 %v1, i1 %c, i1 false
  %v3 = select i1 %v0, i1 %v2, i1 false
  ret i1 %v3
}

define i1 @select_nested_false_implied_true(i32 %x, i1 %c) {
  %v0 = icmp ugt i32 %x, 9
  %v1 = icmp ult i32 %x, 20
  %v2 = select i1 %v1, i1 %c, i1 false
  %v3 = select i1 %v0, i1 true, i1 %v2
  ret i1 %v3
}

define i1 @select_nested_false_implied_false(i32 %x, i1 %c) {
  %v0 = icmp ugt i32 %x, 9
  %v1 = icmp ugt i32 %x, 19
  %v2 = select i1 %v1, i1 true, i1 %c
  %v3 = select i1 %v0, i1 true, i1 %v2
  ret i1 %v3
}

define i8 @select_to_zext_of_not(i8 %x, i8 %y, i8 %z, i1 %a, i1 %b, i4 %m, i4 %n) {
  %t0 = xor i1 %a, true
  %t1 = icmp ne i8 %x, -1
  %t2 = sext i1 %a to i8
  %t3 = ashr i8 %x, 7
  %t4 = lshr i8 %y, 7
  %t5 = xor i8 %t3, -16
  %t6 = and i8 %t5, 1
  ret i8 %t6
}

define i32 @select_to_sext_of_not(i32 noundef %x) {
  %t = icmp sgt i32 %x, -1
  %t2 = select i1 %t, i32 0, i32 -1
  ret i32 %t2
}
