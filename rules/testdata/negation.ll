target datalayout = "e-i64:64-n8:16:32:64"

define i32 @neg_of_extractelement(<4 x i32> %a, <4 x i32> %b, i64 %i) {
  %v0 = sub <4 x i32> %a, %b
  %v1 = extractelement <4 x i32> %v0, i64 %i
  %v2 = sub i32 0, %v1
  ret i32 %v2
}

define <4 x i32> @neg_of_insertelement(<4 x i32> %a, <4 x i32> %b, i32 %x, i32 %y) {
  %v0 = sub <4 x i32> %a, %b
  %v1 = sub i32 %x, %y
  %v2 = insertelement <4 x i32> %v0, i32 %v1, i64 1
  %v3 = sub <4 x i32> splat (i32 0), %v2
  ret <4 x i32> %v3
}

define <4 x i32> @neg_of_shuffle(<4 x i32> %a, <4 x i32> %b, <4 x i32> %x, <4 x i32> %y) {
  %v0 = sub <4 x i32> %a, %b
  %v1 = sub <4 x i32> %x, %y
  %v2 = shufflevector <4 x i32> %v0, <4 x i32> %v1, <4 x i32> <i32 0, i32 4, i32 1, i32 5>
  %v3 = sub <4 x i32> splat (i32 0), %v2
  ret <4 x i32> %v3
}

define i1 @neg_of_mul(i32 %a, i32 %x) {
  %v0 = mul i32 %x, 77
  %v1 = add i32 %a, %v0
  %v2 = icmp eq i32 %v1, 0
  ret i1 %v2
}

define i32 @neg_of_add_both_negatible(i32 %a, i32 %b, i32 %x, i32 %y) {
  %v0 = sub i32 %a, %b
  %v1 = sub i32 %x, %y
  %v2 = add i32 %v0, %v1
  %v3 = sub i32 0, %v2
  ret i32 %v3
}

define i32 @neg_of_shl(i32 %a, i32 %b, i32 %n) {
  %v0 = sub i32 %a, %b
  %v1 = shl i32 %v0, %n
  %v2 = sub i32 0, %v1
  ret i32 %v2
}

define i32 @neg_of_select(i1 %c, i32 %a, i32 %b) {
  %v0 = sub i32 %a, %b
  %v1 = select i1 %c, i32 %v0, i32 7
  %v2 = sub i32 0, %v1
  ret i32 %v2
}

define i32 @neg_of_trunc(i64 %a, i64 %b) {
  %v0 = sub i64 %a, %b
  %v1 = trunc i64 %v0 to i32
  %v2 = sub i32 0, %v1
  ret i32 %v2
}

define i32 @neg_of_add(i32 %x32, i32 %y32) {
  %t0 = add  i32 %y32, 1
  %t1 = sub  i32 %x32, %t0
  ret i32 %t1
}
