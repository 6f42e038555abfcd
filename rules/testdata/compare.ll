target datalayout = "e-i64:64-n8:16:32:64"

define <4 x i1> @icmp_non_splat_by_known_bits(<4 x i32> %x, <4 x i32> %y) {
  %v0 = shl <4 x i32> %x, splat (i32 4)
  %v1 = and <4 x i32> %y, splat (i32 -16)
  %v2 = or <4 x i32> %v0, %v1
  %v3 = icmp eq <4 x i32> %v2, <i32 100, i32 3, i32 5, i32 7>
  ret <4 x i1> %v3
}

define i1 @icmp_ule_bools_implied(i32 %x) {
  %v0 = icmp ult i32 %x, 10
  %v1 = icmp ult i32 %x, 20
  %v2 = icmp ule i1 %v0, %v1
  ret i1 %v2
}

define i1 @icmp_ult_bools_implied(i32 %x) {
  %v0 = icmp ult i32 %x, 20
  %v1 = icmp ult i32 %x, 10
  %v2 = icmp ult i1 %v0, %v1
  ret i1 %v2
}

define i1 @icmp_eq_bools_to_xor(i1 %a, i1 %b) {
  %t = xor i1 %a, true
  %t2 = icmp eq i1 %t, %b
  ret i1 %t2
}

define i1 @icmp_ule_bools_to_or(i1 noundef %a, i1 %b) {
  %t = xor i1 %a, true
  %t2 = icmp ule i1 %t, %b
  ret i1 %t2
}

define i1 @icmp_ult_bools_to_and(i1 noundef %a, i1 noundef %b) {
  %t = xor i1 %a, true
  %t2 = icmp sgt i1 %t, %b
  ret i1 %t2
}

define <2 x i1> @icmp_non_splat_by_range(<2 x i8> %a) {
  %x = and <2 x i8> %a, splat (i8 7)
  %r = icmp ult <2 x i8> %x, <i8 9, i8 0>
  ret <2 x i1> %r
}
