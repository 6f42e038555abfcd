target datalayout = "e-i64:64-n8:16:32:64"

define i1 @logical_of_pow2_tests.and_selectAnd(i32 %x, i32 %m, i32 %n) {
  %v0 = freeze i32 %m
  %v1 = shl i32 1, %v0
  %v2 = and i32 %x, %v1
  %v3 = icmp ne i32 %v2, 0
  %v4 = shl i32 1, %n
  %v5 = and i32 %x, %v4
  %v6 = icmp ne i32 %v5, 0
  %v7 = select i1 %v3, i1 %v6, i1 false
  ret i1 %v7
}

define i1 @logical_of_pow2_tests.or_selectOr(i32 %x, i32 %m, i32 %n) {
  %v0 = freeze i32 %m
  %v1 = shl i32 1, %v0
  %v2 = and i32 %x, %v1
  %v3 = icmp eq i32 %v2, 0
  %v4 = shl i32 1, %n
  %v5 = and i32 %x, %v4
  %v6 = icmp eq i32 %v5, 0
  %v7 = select i1 %v3, i1 true, i1 %v6
  ret i1 %v7
}
