target datalayout = "e-i64:64-n8:16:32:64"

define i1 @fcmp_of_select_true_const(i1 %c, i8 %y) {
  %v0 = uitofp i8 %y to float
  %v1 = select i1 %c, float 1.0, float %v0
  %v2 = fcmp oeq float %v1, 0.5
  ret i1 %v2
}

define half @fcmp_of_select_false_const(half noundef %x) {
  %t = fcmp olt half %x, 0xHC93B
  %v = select i1 %t, half %x, half 0xHC93B
  %t2 = fcmp olt half %v, 0xHC93B
  %t3 = select i1 %t2, half %v, half 0xHC93B
  ret half %t3
}

define i1 @or_of_fcmps(float %a, float %b) {
  %x = fcmp olt float %a, %b
  %y = fcmp oeq float %a, %b
  %r = or i1 %x, %y
  ret i1 %r
}
