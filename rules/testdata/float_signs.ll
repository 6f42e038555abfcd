target datalayout = "e-i64:64-n8:16:32:64"

define float @fneg_into_constant.fmul(float %x) {
  %v0 = fmul float %x, 3.0
  %v1 = fneg float %v0
  ret float %v1
}

define float @fmul_fdiv_fneg_by_const.fmul(float %x) {
  %v0 = fneg float %x
  %v1 = fmul float %v0, 3.0
  ret float %v1
}

define float @fneg_into_constant.fdiv(float %x) {
  %v0 = fdiv float %x, 3.0
  %v1 = fneg float %v0
  ret float %v1
}

define float @fmul_fdiv_fneg_by_const.fdiv(float %x) {
  %v0 = fneg float %x
  %v1 = fdiv float %v0, 3.0
  ret float %v1
}

define float @fneg_into_dividend(float %x) {
  %v0 = fdiv float 3.0, %x
  %v1 = fneg float %v0
  ret float %v1
}

define float @fdiv_const_by_fneg(float %x) {
  %v0 = fneg float %x
  %v1 = fdiv float 3.0, %v0
  ret float %v1
}

define float @copysign_negative(float %x, float %s) {
  %v0 = call float @llvm.fabs.f32(float %s)
  %v1 = fneg float %v0
  %v2 = call float @llvm.copysign.f32(float %x, float %v1)
  ret float %v2
}

define float @fneg_of_copysign(float %x, float %s) {
  %v0 = fneg float %s
  %v1 = call float @llvm.copysign.f32(float %x, float %v0)
  %v2 = fneg float %v1
  ret float %v2
}

define float @fabs_of_known_nonneg(float nofpclass(ninf nnorm nsub) %x) {
  %r = call nnan nsz float @llvm.fabs.f32(float %x)
  ret float %r
}
