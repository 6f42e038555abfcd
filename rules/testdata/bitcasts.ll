target datalayout = "e-i64:64-n8:16:32:64"

define double @bitcast_of_logic_in_source_type.and(<2 x i32> %a, <2 x float> %b) {
  %v0 = bitcast <2 x i32> %a to i64
  %v1 = bitcast <2 x float> %b to i64
  %v2 = and i64 %v0, %v1
  %v3 = bitcast i64 %v2 to double
  ret double %v3
}

define double @bitcast_of_logic_in_source_type.or(<2 x i32> %a, <2 x float> %b) {
  %v0 = bitcast <2 x i32> %a to i64
  %v1 = bitcast <2 x float> %b to i64
  %v2 = or i64 %v0, %v1
  %v3 = bitcast i64 %v2 to double
  ret double %v3
}

define double @bitcast_of_logic_in_source_type.xor(<2 x i32> %a, <2 x float> %b) {
  %v0 = bitcast <2 x i32> %a to i64
  %v1 = bitcast <2 x float> %b to i64
  %v2 = xor i64 %v0, %v1
  %v3 = bitcast i64 %v2 to double
  ret double %v3
}

define <2 x i32> @bitcast_of_single_lane_extract(<1 x i64> %v, i64 %i) {
  %v0 = extractelement <1 x i64> %v, i64 %i
  %v1 = bitcast i64 %v0 to <2 x i32>
  ret <2 x i32> %v1
}

define i64 @bitcast_single_lane_to_extract(<1 x i64> %v) {
  %v0 = bitcast <1 x i64> %v to i64
  ret i64 %v0
}

define <2 x i32> @bitcast_of_or_zext_to_insert(i32 %a, i32 %b) {
  %v0 = zext i32 %a to i64
  %v1 = shl i64 %v0, 32
  %v2 = zext i32 %b to i64
  %v3 = or i64 %v1, %v2
  %v4 = bitcast i64 %v3 to <2 x i32>
  ret <2 x i32> %v4
}

define <4 x i16> @bitcast_of_or_shl_to_insert(i16 %a, i16 %b) {
  %v0 = zext i16 %a to i64
  %v1 = shl i64 %v0, 32
  %v2 = zext i16 %b to i64
  %v3 = shl i64 %v2, 16
  %v4 = or i64 %v1, %v3
  %v5 = bitcast i64 %v4 to <4 x i16>
  ret <4 x i16> %v5
}

define <2 x i64> @bitcast_of_shuffle(<2 x i64> %a) {
  %v0 = bitcast <2 x i64> %a to <4 x i32>
  %v1 = shufflevector <4 x i32> %v0, <4 x i32> poison, <4 x i32> <i32 2, i32 3, i32 0, i32 1>
  %v2 = bitcast <4 x i32> %v1 to <2 x i64>
  ret <2 x i64> %v2
}

define i16 @extractelement_of_bitcast_scalar(i16 %x, ptr %sink) {
  %v0 = zext i16 %x to i64
  %v1 = bitcast i64 %v0 to <4 x i16>
  %v2 = extractelement <4 x i16> %v1, i64 2
  store volatile i64 %v0, ptr %sink
  store volatile <4 x i16> %v1, ptr %sink
  ret i16 %v2
}

define <4 x i32> @permute_of_bitcast(<2 x i64> %a) {
  %v0 = shufflevector <2 x i64> %a, <2 x i64> poison, <2 x i32> <i32 1, i32 0>
  %v1 = bitcast <2 x i64> %v0 to <4 x i32>
  %v2 = shufflevector <4 x i32> %v1, <4 x i32> poison, <4 x i32> <i32 2, i32 3, i32 0, i32 1>
  ret <4 x i32> %v2
}

define i1 @bitcast_of_single_lane_insert(<2 x i32> noundef %in, i32 noundef %x, <2 x i32> noundef %in2) {
  %t = insertelement <2 x i32> %in, i32 %x, i64 0
  %t2 = shufflevector <2 x i32> %t, <2 x i32> %in2, <1 x i32> <i32 0>
  %n = bitcast <1 x i32> %t2 to i32
  %t3 = icmp eq i32 %n, 0
  ret i1 %t3
}

define <2 x float> @bitcast_of_bitcast(i64 %x) {
  %a = bitcast i64 %x to <4 x i16>
  %r = bitcast <4 x i16> %a to <2 x float>
  ret <2 x float> %r
}

define float @bitcast_of_extractelement_bitcast(<4 x i16> %x, i64 %i) {
  %v = bitcast <4 x i16> %x to <2 x i32>
  %e = extractelement <2 x i32> %v, i64 %i
  %r = bitcast i32 %e to float
  ret float %r
}
