target datalayout = "e-i64:64-n8:16:32:64"

define i1 @icmp_eq_add_zero(i32 %a, i32 %x, i32 %y) {
  %v0 = sub i32 %x, %y
  %v1 = add i32 %a, %v0
  %v2 = icmp eq i32 %v1, 0
  ret i1 %v2
}

define i1 @icmp_unsigned_exact_sdiv_const(i64 %bytes) {
  %count = sdiv exact i64 %bytes, 12
  %is_too_long = icmp ugt i64 %count, 1000
  ret i1 %is_too_long
}
