target datalayout = "e-i64:64-n8:16:32:64"

define float @fma_of_invalid_product.fma(float %x) {
  %v0 = call float @llvm.fma.f32(float 0x7FF0000000000000, float 0.0, float %x)
  ret float %v0
}

define float @fma_of_invalid_product.fmuladd(float %x) {
  %v0 = call float @llvm.fmuladd.f32(float 0x7FF0000000000000, float 0.0, float %x)
  ret float %v0
}

define <4 x float> @fsub_constant(<4 x float> %x) {
  %v0 = fsub <4 x float> %x, <float 3.0, float 5.0, float 7.0, float 9.0>
  %v1 = fsub <4 x float> %x, <float 11.0, float 6.0, float 13.0, float 10.0>
  %v2 = shufflevector <4 x float> %v0, <4 x float> %v1, <4 x i32> <i32 0, i32 5, i32 6, i32 3>
  ret <4 x float> %v2
}
