target datalayout = "e-i64:64-n8:16:32:64"

define i1 @logic_operand_implied_by_eq.and_selectAnd(i32 %x, i32 %y, i32 %z) {
  %v0 = icmp ne i32 %x, %y
  %v1 = sub i32 %x, %y
  %v2 = icmp ugt i32 %v1, %z
  %v3 = and i1 %v0, %v2
  ret i1 %v3
}

define i1 @logical_substitute_eq_in_icmp.and_selectAnd(i32 %x, i32 %y) {
  %v0 = icmp eq i32 %x, 7
  %v1 = icmp ult i32 %x, %y
  %v2 = select i1 %v0, i1 %v1, i1 false
  ret i1 %v2
}

define i32 @select_substitute_condition_true_arm(i1 %c, i32 %b) {
  %v0 = zext i1 %c to i32
  %v1 = select i1 %c, i32 %v0, i32 %b
  ret i32 %v1
}

define i1 @logic_substitute_eq_in_icmp.or_selectOr(i32 %x, i32 %z, i32 %y) {
  %v0 = icmp ne i32 %x, 0
  %v1 = add i32 %x, %z
  %v2 = icmp ult i32 %v1, %y
  %v3 = or i1 %v0, %v2
  ret i1 %v3
}

define i1 @logic_substitute_eq_in_icmp.and_selectAnd(i32 %x, i32 %y) {
  %v0 = icmp eq i32 %x, 7
  %v1 = icmp ult i32 %x, %y
  %v2 = and i1 %v0, %v1
  ret i1 %v2
}

define i1 @logical_substitute_eq_in_icmp.or_selectOr(i32 %x, i32 %y) {
  %v0 = icmp ne i32 %x, 7
  %v1 = icmp ult i32 %x, %y
  %v2 = select i1 %v0, i1 true, i1 %v1
  ret i1 %v2
}

define i1 @logic_substitute_eq.or_selectOr(i32 %x, i1 %c, i32 %y) {
  %v0 = icmp ne i32 %x, 0
  %v1 = icmp ugt i32 %x, %y
  %v2 = xor i1 %c, %v1
  %v3 = or i1 %v0, %v2
  ret i1 %v3
}

define i1 @or_substitute_condition(i1 %c, i1 %d) {
  %v0 = xor i1 %c, %d
  %v1 = or i1 %c, %v0
  ret i1 %v1
}

define i1 @and_substitute_condition(i1 noundef %c, i1 noundef %d, i1 noundef %e) {
  %v0 = select i1 %c, i1 %d, i1 %e
  %v1 = and i1 %c, %v0
  ret i1 %v1
}

define i32 @select_substitute_condition_false_arm(i1 %b, i1 %c, i16 %y16) {
  %t0 = select i1 %b, i16 %y16, i16 -32768
  %t1 = zext i16 %t0 to i32
  %t2 = select i1 %b, i32 %t1, i32 %t1
  %t3 = select i1 %b, i32 3, i32 %t2
  ret i32 %t3
}

define i1 @select_substitute_ne_false_arm(i8 %x, i8 %y, i8 %z, i1 %c) {
  %t0 = icmp slt i8 %x, -2
  %t1 = or i1 %c, %t0
  %t2 = icmp ne i8 %x, 1
  %t3 = select i1 %t2, i1 true, i1 %t1
  ret i1 %t3
}

define i1 @logic_substitute_eq.and_selectAnd(i8 %x, i8 %y, i8 %z, i1 %c) {
  %t0 = icmp slt i8 %x, 0
  %t1 = and i1 %c, %t0
  %t2 = icmp eq i8 %x, -4
  %t3 = and i1 %t2, %t1
  ret i1 %t3
}

define i1 @logic_operand_implied_by_eq.or_selectOr(i8 %x, i8 %y, i8 %z) {
  %t0 = or i8 %y, 1
  %t1 = or i8 %y, -128
  %t2 = add i8 %x, %t1
  %t3 = icmp eq i8 %x, 0
  %t4 = icmp ugt i8 %t2, %x
  %t5 = select i1 %t4, i1 true, i1 %t3
  ret i1 %t5
}

define i8 @select_substitute_eq_true_arm(i8 noundef %x) {
  %t = icmp sgt i8 %x, 126
  %n = xor i8 %x, -1
  %t2 = select i1 %t, i8 %n, i8 -127
  ret i8 %t2
}
