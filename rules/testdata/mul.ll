target datalayout = "e-i64:64-n8:16:32:64"

define i32 @mul_by_variable_pow2(i32 %x, i1 %c, i32 %n) {
  %v0 = shl i32 1, %n
  %v1 = select i1 %c, i32 4, i32 %v0
  %v2 = mul i32 %x, %v1
  ret i32 %v2
}

define i32 @mul_by_negated_pow2(i32 %a, i32 %b) {
  %v0 = sub i32 %a, %b
  %v1 = mul i32 %v0, -8
  ret i32 %v1
}

define i32 @mul_ext_by_negated_pow2(i16 %a, i16 %b) {
  %v0 = sub i16 %a, %b
  %v1 = sext i16 %v0 to i32
  %v2 = mul i32 %v1, -65536
  ret i32 %v2
}
