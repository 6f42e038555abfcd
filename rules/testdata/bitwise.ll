target datalayout = "e-i64:64-n8:16:32:64"

define i32 @logic_reassociate.or(i32 %a, i32 %x, i32 %y) {
  %v0 = and i32 %x, %y
  %v1 = or i32 %a, %v0
  %v2 = or i32 %v1, %x
  ret i32 %v2
}

define i32 @xor_of_and_invertible(i32 %x, i32 %y) {
  %v0 = sub i32 5, %y
  %v1 = and i32 %x, %v0
  %v2 = xor i32 %v1, %x
  ret i32 %v2
}

define i32 @logic_of_shifts_offset_amounts.and.ashr(i32 %n) {
  %v0 = ashr i32 -77, %n
  %v1 = add i32 %n, 2
  %v2 = ashr i32 -1000, %v1
  %v3 = and i32 %v0, %v2
  ret i32 %v3
}

define i32 @logic_of_shifts_offset_amounts.or.ashr(i32 %n) {
  %v0 = ashr i32 -77, %n
  %v1 = add i32 %n, 2
  %v2 = ashr i32 -1000, %v1
  %v3 = or i32 %v0, %v2
  ret i32 %v3
}

define i32 @logic_of_shifts_offset_amounts.xor.ashr(i32 %n) {
  %v0 = ashr i32 -77, %n
  %v1 = add i32 %n, 2
  %v2 = ashr i32 -1000, %v1
  %v3 = xor i32 %v0, %v2
  ret i32 %v3
}

define i32 @logic_redundant_outer_operand.or(i32 %a, i32 %x, i32 %y, ptr %sink) {
  %v0 = or i32 %x, %y
  %v1 = or i32 %a, %v0
  %v2 = or i32 %v1, %x
  store volatile i32 %v0, ptr %sink
  store volatile i32 %v1, ptr %sink
  ret i32 %v2
}

define i1 @logic_distribute.and_or(i32 noundef %x, i1 noundef %c) {
  %v0 = icmp ult i32 %x, 10
  %v1 = icmp ugt i32 %x, 19
  %v2 = or i1 %v1, %c
  %v3 = select i1 %v0, i1 %v2, i1 false
  ret i1 %v3
}

define i1 @logic_reassociate.and(i32 noundef %x, i1 noundef %c) {
  %v0 = icmp ult i32 %x, 10
  %v1 = icmp ult i32 %x, 20
  %v2 = and i1 %v1, %c
  %v3 = select i1 %v0, i1 %v2, i1 false
  ret i1 %v3
}

define i1 @logic_distribute.or_and(i32 noundef %x, i1 noundef %c) {
  %v0 = icmp ugt i32 %x, 9
  %v1 = icmp ult i32 %x, 20
  %v2 = and i1 %v1, %c
  %v3 = select i1 %v0, i1 true, i1 %v2
  ret i1 %v3
}

define i32 @logic_distribute.and_xor(i1 %b, i1 %c, i32 %y32) {
  %t0 = sub  i32 %y32, 2
  %t1 = shl  i32 %t0, 2
  %t2 = xor  i32 %t1, 2147483647
  %t3 = and  i32 %t2, -4
  ret i32 %t3
}

define i16 @logic_redundant_outer_operand.and(i1 %b, i1 %c, i16 %x16, i16 %y16) {
  %t0 = urem  i16 %y16, 4
  %t1 = and  i16 %t0, %x16
  %t2 = and  i16 %y16, %t1
  %t3 = lshr  i16 %t2, 4
  ret i16 %t3
}
