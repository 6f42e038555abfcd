target datalayout = "e-i64:64-n8:16:32:64"

define i1 @icmp_eq_and_opposite_shifts(i32 %a, i32 %n, i32 %b) {
  %v0 = sub i32 20, %n
  %v1 = shl i32 %a, %v0
  %v2 = lshr i32 %b, %n
  %v3 = and i32 %v1, %v2
  %v4 = icmp eq i32 %v3, 0
  ret i1 %v4
}
