target datalayout = "e-i64:64-n8:16:32:64"

define i32 @add_sub_factor_muls_simplified.add(i32 %x, i32 %a, i32 %b, ptr %sink) {
  %v0 = sub i32 %a, %b
  %v1 = mul i32 %x, %v0
  %v2 = mul i32 %x, %b
  %v3 = add i32 %v1, %v2
  store volatile i32 %v1, ptr %sink
  store volatile i32 %v2, ptr %sink
  ret i32 %v3
}

define i32 @add_sub_factor_muls_simplified.sub(i32 %x, i32 %a, i32 %b, ptr %sink) {
  %v0 = add i32 %a, %b
  %v1 = mul i32 %x, %v0
  %v2 = mul i32 %x, %b
  %v3 = sub i32 %v1, %v2
  store volatile i32 %v1, ptr %sink
  store volatile i32 %v2, ptr %sink
  ret i32 %v3
}
