target datalayout = "e-i64:64-n8:16:32:64"

define i32 @sub_invertible_from_constant(i32 %a) {
  %v0 = xor i32 %a, -1
  %v1 = call i32 @llvm.smax.i32(i32 %v0, i32 5)
  %v2 = sub i32 77, %v1
  ret i32 %v2
}

define i64 @sub_of_nonzero_remainder(i64 %count) {
  %remainder = and i64 %count, 3
  %is_multiple = icmp eq i64 %remainder, 0
  %epilogue_count = select i1 %is_multiple, i64 4, i64 %remainder
  %vector_count = sub i64 %count, %epilogue_count
  ret i64 %vector_count
}
