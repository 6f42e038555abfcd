target datalayout = "e-i64:64-n8:16:32:64"

define i1 @icmp_eq_or_xor_chain(i32 %a, i32 %b, i32 %x, i32 %y, i32 %z, i32 %w) {
  %v0 = xor i32 %a, %b
  %v1 = xor i32 %x, %y
  %v2 = xor i32 %z, %w
  %v3 = or i32 %v1, %v2
  %v4 = or i32 %v0, %v3
  %v5 = icmp eq i32 %v4, 0
  ret i1 %v5
}

define i1 @icmp_eq_or_dependent_zero(i8 %x, i8 %y) {
  %product = mul i8 %x, %y
  %merged = or i8 %x, %product
  %r = icmp eq i8 %merged, 0
  ret i1 %r
}
