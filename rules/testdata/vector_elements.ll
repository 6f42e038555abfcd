target datalayout = "e-i64:64-n8:16:32:64"

define <4 x i32> @insertelement_consts_to_shuffle(<4 x i32> %v) {
  %v0 = insertelement <4 x i32> %v, i32 7, i64 1
  %v1 = insertelement <4 x i32> %v0, i32 9, i64 2
  ret <4 x i32> %v1
}

define <4 x i32> @insertelement_const_into_blend(<4 x i32> %v) {
  %v0 = shufflevector <4 x i32> %v, <4 x i32> <i32 3, i32 5, i32 7, i32 9>, <4 x i32> <i32 0, i32 5, i32 2, i32 3>
  %v1 = insertelement <4 x i32> %v0, i32 8, i64 2
  ret <4 x i32> %v1
}

define <4 x i32> @insertelement_hoist_const(<4 x i32> %v, i32 %x) {
  %v0 = insertelement <4 x i32> %v, i32 %x, i64 1
  %v1 = insertelement <4 x i32> %v0, i32 9, i64 2
  ret <4 x i32> %v1
}

define <4 x i8> @cast_of_insertelement_undef.trunc(i8 %x) {
  %v0 = zext i8 %x to i32
  %v1 = insertelement <4 x i32> poison, i32 %v0, i64 1
  %v2 = trunc <4 x i32> %v1 to <4 x i8>
  ret <4 x i8> %v2
}

define <4 x float> @cast_of_insertelement_undef.bitcast(float %x) {
  %v0 = bitcast float %x to i32
  %v1 = insertelement <4 x i32> poison, i32 %v0, i64 1
  %v2 = bitcast <4 x i32> %v1 to <4 x float>
  ret <4 x float> %v2
}

define <4 x float> @cast_of_insertelement_undef.fptrunc(float %x) {
  %v0 = fpext float %x to double
  %v1 = insertelement <4 x double> poison, double %v0, i64 1
  %v2 = fptrunc <4 x double> %v1 to <4 x float>
  ret <4 x float> %v2
}

define i8 @extractelement_of_insert_const_index(<4 x i8> %v, i8 %x) {
  %i = insertelement <4 x i8> %v, i8 %x, i32 1
  %r = extractelement <4 x i8> %i, i64 1
  ret i8 %r
}
