target datalayout = "e-i64:64-n8:16:32:64"

define i1 @icmp_select_true_arm_folds(i1 %c, i32 %y, i32 %b) {
  %v0 = select i1 %c, i32 %y, i32 %b
  %v1 = icmp ult i32 %v0, %y
  ret i1 %v1
}

define i1 @icmp_select_false_arm_folds(i1 %c, i32 %b, i32 %y) {
  %v0 = select i1 %c, i32 %b, i32 %y
  %v1 = icmp ult i32 %v0, %y
  ret i1 %v1
}

define i1 @icmp_selects_true_arms_fold(i1 %c, i32 %b, i32 %y) {
  %v0 = select i1 %c, i32 3, i32 %b
  %v1 = select i1 %c, i32 5, i32 %y
  %v2 = icmp ult i32 %v0, %v1
  ret i1 %v2
}

define i1 @icmp_selects_false_arms_fold(i1 %c, i32 %b, i32 %y) {
  %v0 = select i1 %c, i32 %b, i32 3
  %v1 = select i1 %c, i32 %y, i32 5
  %v2 = icmp ult i32 %v0, %v1
  ret i1 %v2
}

define i1 @icmp_select_to_condition(i32 noundef %n) {
  %t = shl i32 128, %n
  %t2 = and i32 %t, 8192
  %t3 = icmp ne i32 %t2, 0
  ret i1 %t3
}

define i1 @icmp_select_both_arms_fold(i32 noundef %n) {
  %t = lshr i32 268435456, %n
  %t2 = and i32 %t, 8
  %t3 = icmp eq i32 %t2, 0
  ret i1 %t3
}
