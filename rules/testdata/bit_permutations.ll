target datalayout = "e-i64:64-n8:16:32:64"

define i32 @or_idiom_to_reversal.bswap_8(i32 %x) {
  %v0 = shl i32 %x, 24
  %v1 = shl i32 %x, 8
  %v2 = and i32 %v1, 16711680
  %v3 = lshr i32 %x, 8
  %v4 = and i32 %v3, 65280
  %v5 = or i32 %v2, %v4
  %v6 = lshr i32 %x, 24
  %v7 = or i32 %v5, %v6
  %v8 = or i32 %v0, %v7
  ret i32 %v8
}

define i4 @or_idiom_to_reversal.bitreverse_1(i4 %x) {
  %v0 = shl i4 %x, 3
  %v1 = shl i4 %x, 1
  %v2 = and i4 %v1, 4
  %v3 = or i4 %v0, %v2
  %v4 = lshr i4 %x, 1
  %v5 = and i4 %v4, 2
  %v6 = lshr i4 %x, 3
  %v7 = or i4 %v5, %v6
  %v8 = or i4 %v3, %v7
  ret i4 %v8
}
