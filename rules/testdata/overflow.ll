target datalayout = "e-i64:64-n8:16:32:64"

define i32 @mul_with_overflow_result_to_neg.umul_with_overflow(i32 %x, i32 %y) {
  %v0 = call { i32, i1 } @llvm.umul.with.overflow.i32(i32 %x, i32 -1)
  %v1 = extractvalue { i32, i1 } %v0, 1
  %v2 = extractvalue { i32, i1 } %v0, 0
  %v3 = select i1 %v1, i32 %y, i32 %v2
  ret i32 %v3
}

define i32 @mul_with_overflow_result_to_neg.smul_with_overflow(i32 %x, i32 %y) {
  %v0 = call { i32, i1 } @llvm.smul.with.overflow.i32(i32 %x, i32 -1)
  %v1 = extractvalue { i32, i1 } %v0, 1
  %v2 = extractvalue { i32, i1 } %v0, 0
  %v3 = select i1 %v1, i32 %y, i32 %v2
  ret i32 %v3
}

define i32 @mul_with_overflow_result_to_shl.umul_with_overflow(i32 %x, i32 %y) {
  %v0 = call { i32, i1 } @llvm.umul.with.overflow.i32(i32 %x, i32 8)
  %v1 = extractvalue { i32, i1 } %v0, 1
  %v2 = extractvalue { i32, i1 } %v0, 0
  %v3 = select i1 %v1, i32 %y, i32 %v2
  ret i32 %v3
}

define i32 @mul_with_overflow_result_to_shl.smul_with_overflow(i32 %x, i32 %y) {
  %v0 = call { i32, i1 } @llvm.smul.with.overflow.i32(i32 %x, i32 8)
  %v1 = extractvalue { i32, i1 } %v0, 1
  %v2 = extractvalue { i32, i1 } %v0, 0
  %v3 = select i1 %v1, i32 %y, i32 %v2
  ret i32 %v3
}

define i32 @overflow_result_simplify.sadd_with_overflow_add(i32 %a, i32 %b, ptr %sink) {
  %v0 = sub i32 %a, %b
  %v1 = call { i32, i1 } @llvm.sadd.with.overflow.i32(i32 %v0, i32 %b)
  %v2 = extractvalue { i32, i1 } %v1, 0
  store volatile { i32, i1 } %v1, ptr %sink
  ret i32 %v2
}

define i32 @overflow_result_simplify.usub_with_overflow_sub(i32 %a, i32 %b, ptr %sink) {
  %v0 = add i32 %a, %b
  %v1 = call { i32, i1 } @llvm.usub.with.overflow.i32(i32 %v0, i32 %b)
  %v2 = extractvalue { i32, i1 } %v1, 0
  store volatile { i32, i1 } %v1, ptr %sink
  ret i32 %v2
}

define i32 @overflow_result_simplify.ssub_with_overflow_sub(i32 %a, i32 %b, ptr %sink) {
  %v0 = add i32 %a, %b
  %v1 = call { i32, i1 } @llvm.ssub.with.overflow.i32(i32 %v0, i32 %b)
  %v2 = extractvalue { i32, i1 } %v1, 0
  store volatile { i32, i1 } %v1, ptr %sink
  ret i32 %v2
}

define i1 @icmp_uadd_one_to_overflow(i32 %x, ptr %sink) {
  %v0 = call { i32, i1 } @llvm.uadd.with.overflow.i32(i32 %x, i32 1)
  %v1 = extractvalue { i32, i1 } %v0, 0
  %v2 = icmp eq i32 %v1, 0
  store volatile { i32, i1 } %v0, ptr %sink
  ret i1 %v2
}

define i1 @icmp_uadd_all_ones_to_overflow(i32 %x, ptr %sink) {
  %v0 = call { i32, i1 } @llvm.uadd.with.overflow.i32(i32 %x, i32 -1)
  %v1 = extractvalue { i32, i1 } %v0, 0
  %v2 = icmp ne i32 %v1, -1
  store volatile { i32, i1 } %v0, ptr %sink
  ret i1 %v2
}

define i32 @overflow_result_simplify.uadd_with_overflow_add(i32 %a, i32 %b, ptr %sink) {
  %v0 = sub i32 %a, %b
  %v1 = call { i32, i1 } @llvm.uadd.with.overflow.i32(i32 %v0, i32 %b)
  %v2 = extractvalue { i32, i1 } %v1, 0
  store volatile { i32, i1 } %v1, ptr %sink
  ret i32 %v2
}

define i32 @overflow_result_simplify.umul_with_overflow_mul(i32 %a, i32 %b, ptr %sink) {
  %v0 = udiv exact i32 %a, %b
  %v1 = call { i32, i1 } @llvm.umul.with.overflow.i32(i32 %v0, i32 %b)
  %v2 = extractvalue { i32, i1 } %v1, 0
  store volatile { i32, i1 } %v1, ptr %sink
  ret i32 %v2
}

define i32 @overflow_result_simplify.smul_with_overflow_mul(i32 %a, i32 %b, ptr %sink) {
  %v0 = sdiv exact i32 %a, %b
  %v1 = call { i32, i1 } @llvm.smul.with.overflow.i32(i32 %v0, i32 %b)
  %v2 = extractvalue { i32, i1 } %v1, 0
  store volatile { i32, i1 } %v1, ptr %sink
  ret i32 %v2
}
