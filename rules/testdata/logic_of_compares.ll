target datalayout = "e-i64:64-n8:16:32:64"

define i1 @logic_reassociate_icmps.and_selectAnd(i32 %x, i32 %y, i1 %c) {
  %v0 = icmp ule i32 %x, %y
  %v1 = and i1 %v0, %c
  %v2 = icmp uge i32 %x, %y
  %v3 = and i1 %v1, %v2
  ret i1 %v3
}

define i1 @logic_reassociate_logical_lhs.and_selectAnd(i32 %x, i32 %y, i1 %c) {
  %v0 = icmp ule i32 %x, %y
  %v1 = select i1 %v0, i1 %c, i1 false
  %v2 = icmp uge i32 %x, %y
  %v3 = and i1 %v1, %v2
  ret i1 %v3
}

define i1 @logic_reassociate_logical_rhs.and_selectAnd(i1 %c, i32 %x, i32 %y) {
  %v0 = icmp ule i32 %x, %y
  %v1 = select i1 %c, i1 %v0, i1 false
  %v2 = icmp uge i32 %x, %y
  %v3 = and i1 %v1, %v2
  ret i1 %v3
}

define i1 @logical_reassociate_outer_icmps.and_selectAnd(i32 %x, i32 %y, i1 %c) {
  %v0 = icmp ule i32 %x, %y
  %v1 = icmp uge i32 %x, %y
  %v2 = select i1 %c, i1 %v1, i1 false
  %v3 = select i1 %v0, i1 %v2, i1 false
  ret i1 %v3
}

define i1 @logical_reassociate_adjacent_icmps.and_selectAnd(i32 %x, i32 %y, i1 %c) {
  %v0 = icmp ule i32 %x, %y
  %v1 = icmp uge i32 %x, %y
  %v2 = select i1 %v1, i1 %c, i1 false
  %v3 = select i1 %v0, i1 %v2, i1 false
  ret i1 %v3
}

define i1 @logic_of_opposite_sign_tests.and_or(i32 %a, i32 %b) {
  %v0 = icmp slt i32 %a, 0
  %v1 = sub i32 5, %b
  %v2 = icmp sgt i32 %v1, -1
  %v3 = and i1 %v0, %v2
  ret i1 %v3
}

define i1 @logic_reassociate_icmps.or_selectOr(i32 %x, i32 %y, i1 %c) {
  %v0 = icmp ult i32 %x, %y
  %v1 = or i1 %v0, %c
  %v2 = icmp eq i32 %x, %y
  %v3 = or i1 %v1, %v2
  ret i1 %v3
}

define i1 @logic_reassociate_logical_lhs.or_selectOr(i32 %x, i32 %y, i1 %c) {
  %v0 = icmp ult i32 %x, %y
  %v1 = select i1 %v0, i1 true, i1 %c
  %v2 = icmp ugt i32 %x, %y
  %v3 = or i1 %v1, %v2
  ret i1 %v3
}

define i1 @logic_reassociate_logical_rhs.or_selectOr(i1 %c, i32 %x, i32 %y) {
  %v0 = icmp ult i32 %x, %y
  %v1 = select i1 %c, i1 true, i1 %v0
  %v2 = icmp ugt i32 %x, %y
  %v3 = or i1 %v1, %v2
  ret i1 %v3
}

define i1 @logical_reassociate_outer_icmps.or_selectOr(i32 %x, i32 %y, i1 %c) {
  %v0 = icmp ult i32 %x, %y
  %v1 = icmp ugt i32 %x, %y
  %v2 = select i1 %c, i1 true, i1 %v1
  %v3 = select i1 %v0, i1 true, i1 %v2
  ret i1 %v3
}

define i1 @logical_reassociate_adjacent_icmps.or_selectOr(i32 %x, i32 %y, i1 %c) {
  %v0 = icmp ult i32 %x, %y
  %v1 = icmp ugt i32 %x, %y
  %v2 = select i1 %v1, i1 true, i1 %c
  %v3 = select i1 %v0, i1 true, i1 %v2
  ret i1 %v3
}

define i1 @logic_of_opposite_sign_tests.or_and(i32 %a, i32 %b) {
  %v0 = icmp slt i32 %a, 0
  %v1 = sub i32 5, %b
  %v2 = icmp sgt i32 %v1, -1
  %v3 = or i1 %v0, %v2
  ret i1 %v3
}

define i1 @logic_implied_rhs.or_selectOr(i32 noundef %x, i1 noundef %c) {
  %v0 = icmp ugt i32 %x, 9
  %v1 = icmp ugt i32 %x, 19
  %v2 = or i1 %v1, %c
  %v3 = select i1 %v0, i1 true, i1 %v2
  ret i1 %v3
}

define i1 @logical_implied_lhs.and_selectAnd(i8 %x, i8 %y, i8 %z) {
  %t0 = and i8 %x, -8
  %t1 = icmp eq i8 %t0, 32
  %t2 = icmp ne i8 %t0, 0
  %t3 = select i1 %t2, i1 %t1, i1 false
  ret i1 %t3
}

define i1 @xor_of_implied(i8 %x, i8 %y, i8 %z) {
  %t0 = and i8 %x, -8
  %t1 = icmp eq i8 %t0, 0
  %t2 = icmp eq i8 %x, 1
  %t3 = xor i1 %t2, %t1
  ret i1 %t3
}

define i1 @logical_implied_lhs.or_selectOr(i8 %x, i8 %y, i8 %z) {
  %t0 = and i8 %x, 127
  %t1 = icmp eq i8 %t0, 0
  %t2 = icmp ne i8 %x, 8
  %t3 = select i1 %t1, i1 true, i1 %t2
  ret i1 %t3
}
