target datalayout = "e-i64:64-n8:16:32:64"

define i1 @logical_reassociate_to_bitwise.and_selectAnd(i1 %c, i32 %x) {
  %v0 = icmp ult i32 %x, 7
  %v1 = select i1 %c, i1 %v0, i1 false
  %v2 = mul i32 %x, %x
  %v3 = icmp ugt i32 %v2, 20
  %v4 = select i1 %v1, i1 %v3, i1 false
  ret i1 %v4
}

define i1 @logical_of_nested_implied_operand.and_selectAnd(i32 %x, i1 %c) {
  %v0 = icmp ult i32 %x, 10
  %v1 = icmp ult i32 %x, 20
  %v2 = and i1 %v1, %c
  %v3 = select i1 %v0, i1 %v2, i1 false
  ret i1 %v3
}

define i1 @logic_of_dual_implied_operand.and_selectAnd(i32 %x, i1 %c) {
  %v0 = icmp ugt i32 %x, 19
  %v1 = or i1 %v0, %c
  %v2 = icmp ult i32 %x, 10
  %v3 = select i1 %v1, i1 %v2, i1 false
  ret i1 %v3
}

define i1 @logic_of_select_implied_false.and_selectAnd(i32 %x, i1 %c) {
  %v0 = icmp ugt i32 %x, 19
  %v1 = select i1 %v0, i1 true, i1 %c
  %v2 = icmp ult i32 %x, 10
  %v3 = select i1 %v1, i1 %v2, i1 false
  ret i1 %v3
}

define i1 @logical_of_dual_implied_by_rhs.and_selectAnd(i1 %c, i32 %x) {
  %v0 = icmp ugt i32 %x, 19
  %v1 = select i1 %c, i1 true, i1 %v0
  %v2 = icmp ult i32 %x, 10
  %v3 = select i1 %v1, i1 %v2, i1 false
  ret i1 %v3
}

define i1 @logic_of_select_implied_true.and_selectAnd(i32 %x, i1 %c, i1 %d) {
  %v0 = icmp ult i32 %x, 10
  %v1 = icmp ult i32 %x, 20
  %v2 = select i1 %v1, i1 %c, i1 %d
  %v3 = and i1 %v0, %v2
  ret i1 %v3
}

define i1 @logical_reassociate_to_bitwise.or_selectOr(i1 %c, i32 %x) {
  %v0 = icmp ult i32 %x, 7
  %v1 = select i1 %c, i1 true, i1 %v0
  %v2 = mul i32 %x, %x
  %v3 = icmp ugt i32 %v2, 20
  %v4 = select i1 %v1, i1 true, i1 %v3
  ret i1 %v4
}

define i1 @logical_of_dual_implied_operand.or_selectOr(i32 %x, i1 %c) {
  %v0 = icmp ugt i32 %x, 9
  %v1 = icmp ult i32 %x, 20
  %v2 = and i1 %v1, %c
  %v3 = select i1 %v0, i1 true, i1 %v2
  ret i1 %v3
}

define i1 @logical_of_nested_implied_operand.or_selectOr(i32 %x, i1 %c) {
  %v0 = icmp ugt i32 %x, 9
  %v1 = icmp ugt i32 %x, 19
  %v2 = or i1 %v1, %c
  %v3 = select i1 %v0, i1 true, i1 %v2
  ret i1 %v3
}

define i1 @logic_of_select_implied_true.or_selectOr(i32 %x, i1 %c) {
  %v0 = icmp ult i32 %x, 20
  %v1 = select i1 %v0, i1 %c, i1 false
  %v2 = icmp ugt i32 %x, 9
  %v3 = select i1 %v1, i1 true, i1 %v2
  ret i1 %v3
}

define i1 @logical_of_dual_implied_by_rhs.or_selectOr(i1 %c, i32 %x) {
  %v0 = icmp ult i32 %x, 20
  %v1 = select i1 %c, i1 %v0, i1 false
  %v2 = icmp ugt i32 %x, 9
  %v3 = select i1 %v1, i1 true, i1 %v2
  ret i1 %v3
}

define i1 @logic_of_select_implied_false.or_selectOr(i32 %x, i1 %c, i1 %d) {
  %v0 = icmp ugt i32 %x, 9
  %v1 = icmp ugt i32 %x, 19
  %v2 = select i1 %v1, i1 %c, i1 %d
  %v3 = or i1 %v0, %v2
  ret i1 %v3
}

define i1 @logical_of_dual_implied_operand.and_selectAnd(i32 %x, i1 %c) {
  %v0 = icmp ult i32 %x, 10
  %v1 = icmp ugt i32 %x, 19
  %v2 = or i1 %v1, %c
  %v3 = select i1 %v0, i1 %v2, i1 false
  ret i1 %v3
}

define i1 @select_true_arm_implied_true(i32 %x, i1 %c) {
  %v0 = icmp ult i32 %x, 10
  %v1 = icmp ult i32 %x, 20
  %v2 = select i1 %v0, i1 %v1, i1 %c
  ret i1 %v2
}

define i1 @select_false_x_to_logical_and(i32 %x, i1 %c) {
  %v0 = icmp ult i32 %x, 10
  %v1 = icmp ugt i32 %x, 20
  %v2 = select i1 %v0, i1 %v1, i1 %c
  ret i1 %v2
}

define i1 @select_x_true_to_logical_or(i32 %x, i1 %c) {
  %v0 = icmp ugt i32 %x, 9
  %v1 = icmp ult i32 %x, 20
  %v2 = select i1 %v0, i1 %c, i1 %v1
  ret i1 %v2
}

define i1 @select_false_arm_implied_false(i32 %x, i1 %c) {
  %v0 = icmp ugt i32 %x, 9
  %v1 = icmp ugt i32 %x, 20
  %v2 = select i1 %v0, i1 %c, i1 %v1
  ret i1 %v2
}

define i1 @logic_of_dual_implied_operand.or_selectOr(i32 %x, i1 %c) {
  %v0 = icmp ult i32 %x, 20
  %v1 = and i1 %v0, %c
  %v2 = icmp ugt i32 %x, 9
  %v3 = select i1 %v1, i1 true, i1 %v2
  ret i1 %v3
}
