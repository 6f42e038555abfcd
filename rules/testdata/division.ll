target datalayout = "e-i64:64-n8:16:32:64"

define <4 x i32> @divrem_by_zero_lane.udiv(<4 x i32> %x) {
  %v0 = udiv <4 x i32> %x, <i32 3, i32 0, i32 5, i32 7>
  ret <4 x i32> %v0
}

define <4 x i32> @divrem_by_poison_lane.udiv(<4 x i32> %x) {
  %v0 = udiv <4 x i32> %x, <i32 3, i32 poison, i32 5, i32 7>
  ret <4 x i32> %v0
}

define <4 x i32> @divrem_by_zero_lane.sdiv(<4 x i32> %x) {
  %v0 = sdiv <4 x i32> %x, <i32 3, i32 0, i32 5, i32 7>
  ret <4 x i32> %v0
}

define <4 x i32> @divrem_by_poison_lane.sdiv(<4 x i32> %x) {
  %v0 = sdiv <4 x i32> %x, <i32 3, i32 poison, i32 5, i32 7>
  ret <4 x i32> %v0
}

define <4 x i32> @divrem_by_zero_lane.urem(<4 x i32> %x) {
  %v0 = urem <4 x i32> %x, <i32 3, i32 0, i32 5, i32 7>
  ret <4 x i32> %v0
}

define <4 x i32> @divrem_by_poison_lane.urem(<4 x i32> %x) {
  %v0 = urem <4 x i32> %x, <i32 3, i32 poison, i32 5, i32 7>
  ret <4 x i32> %v0
}

define <4 x i32> @divrem_by_zero_lane.srem(<4 x i32> %x) {
  %v0 = srem <4 x i32> %x, <i32 3, i32 0, i32 5, i32 7>
  ret <4 x i32> %v0
}

define <4 x i32> @divrem_by_poison_lane.srem(<4 x i32> %x) {
  %v0 = srem <4 x i32> %x, <i32 3, i32 poison, i32 5, i32 7>
  ret <4 x i32> %v0
}

define i32 @udiv_known_result(i32 %x, i32 %y) {
  %v0 = and i32 %x, 3
  %v1 = add i32 %v0, 100
  %v2 = and i32 %y, 1
  %v3 = add i32 %v2, 40
  %v4 = udiv i32 %v1, %v3
  ret i32 %v4
}

define i32 @urem_by_variable_pow2(i32 %x, i1 %c) {
  %v0 = select i1 %c, i32 4, i32 16
  %v1 = urem i32 %x, %v0
  ret i32 %v1
}

define i32 @divrem_known_result(i32 %x) {
  %v0 = shl i32 %x, 4
  %v1 = srem i32 %v0, 8
  ret i32 %v1
}
