target datalayout = "e-i64:64-n8:16:32:64"

define <4 x i32> @or_of_ands_xor_masks_to_select(<4 x i1> %c, <4 x i32> %a, <4 x i32> %b) {
  %v0 = sext <4 x i1> %c to <4 x i32>
  %v1 = xor <4 x i32> %v0, <i32 0, i32 -1, i32 0, i32 -1>
  %v2 = and <4 x i32> %v1, %a
  %v3 = xor <4 x i32> %v0, <i32 -1, i32 0, i32 -1, i32 0>
  %v4 = and <4 x i32> %v3, %b
  %v5 = or <4 x i32> %v2, %v4
  ret <4 x i32> %v5
}
