target datalayout = "e-i64:64-n8:16:32:64"

define i32 @select_eq_const_of_shift_amount.ashr(i32 %n) {
  %v0 = icmp eq i32 %n, 2
  %v1 = ashr i32 -77, %n
  %v2 = select i1 %v0, i32 -20, i32 %v1
  ret i32 %v2
}
