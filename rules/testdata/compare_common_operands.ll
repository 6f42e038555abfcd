target datalayout = "e-i64:64-n8:16:32:64"

define i1 @icmp_eq_and_invertible_operand(i32 %x, i32 %y) {
  %v0 = sub i32 5, %y
  %v1 = and i32 %x, %v0
  %v2 = icmp eq i32 %v1, %x
  ret i1 %v2
}

define i1 @icmp_eq_or_invertible_operand(i32 %x, i32 %y) {
  %v0 = sub i32 5, %y
  %v1 = or i32 %x, %v0
  %v2 = icmp eq i32 %v1, %x
  ret i1 %v2
}

define i1 @icmp_not_and_invertible(i32 %a, i32 %b) {
  %v0 = xor i32 %a, -1
  %v1 = xor i32 %b, -1
  %v2 = icmp ult i32 %v0, %v1
  ret i1 %v2
}
