target datalayout = "e-i64:64-n8:16:32:64"

define float @math_call_to_one(float %x) {
  %v0 = call float @llvm.pow.f32(float %x, float 0.0)
  ret float %v0
}

define float @math_call_to_zero() {
  %v0 = call float @llvm.log.f32(float 1.0)
  ret float %v0
}

define float @pow_one(float %x) {
  %v0 = call float @llvm.pow.f32(float %x, float 1.0)
  ret float %v0
}

define float @pow_two(float noundef %x) {
  %v0 = call float @llvm.pow.f32(float %x, float 2.0)
  ret float %v0
}

define float @pow_minus_one(float %x) {
  %v0 = call float @llvm.pow.f32(float %x, float -1.0)
  ret float %v0
}

define float @pow_half_to_sqrt(float %x) {
  %v0 = call ninf nsz float @llvm.pow.f32(float %x, float 0.5)
  ret float %v0
}

define float @pow_of_sitofp_to_powi(float %x, i32 %n) {
  %v0 = sitofp i32 %n to float
  %v1 = call afn float @llvm.pow.f32(float %x, float %v0)
  ret float %v1
}

define float @cos_of_sign_op(float %x) {
  %v0 = fneg float %x
  %v1 = call float @llvm.cos.f32(float %v0)
  ret float %v1
}

define float @powi_one(float noundef %x) {
  %v0 = call float @llvm.powi.f32.i32(float %x, i32 1)
  ret float %v0
}

define float @powi_two(float noundef %x) {
  %v0 = call float @llvm.powi.f32.i32(float %x, i32 2)
  ret float %v0
}

define float @powi_minus_one(float noundef %x) {
  %v0 = call float @llvm.powi.f32.i32(float %x, i32 -1)
  ret float %v0
}

define float @powi_even_of_sign_op(float %x) {
  %v0 = fneg float %x
  %v1 = call float @llvm.powi.f32.i32(float %v0, i32 4)
  ret float %v1
}

define float @sin_of_fneg(float %x) {
  %v0 = fneg float %x
  %v1 = call float @llvm.sin.f32(float %v0)
  ret float %v1
}

define i1 @fcmp_exp_negative(float %x) {
  %v0 = call float @llvm.exp.f32(float %x)
  %v1 = fcmp olt float %v0, 0.0
  ret i1 %v1
}

define float @exp_log_cancel(float %x) {
  %v0 = call reassoc float @llvm.log.f32(float %x)
  %v1 = call reassoc float @llvm.exp.f32(float %v0)
  ret float %v1
}

define float @fmul_of_exps.exp(float %x, float %y) {
  %v0 = call reassoc float @llvm.exp.f32(float %x)
  %v1 = call reassoc float @llvm.exp.f32(float %y)
  %v2 = fmul reassoc float %v0, %v1
  ret float %v2
}

define float @fmul_of_exps.exp2(float %x, float %y) {
  %v0 = call reassoc float @llvm.exp2.f32(float %x)
  %v1 = call reassoc float @llvm.exp2.f32(float %y)
  %v2 = fmul reassoc float %v0, %v1
  ret float %v2
}

define float @fmul_of_pows(float %b, float %x, float %y) {
  %v0 = call reassoc float @llvm.pow.f32(float %b, float %x)
  %v1 = call reassoc float @llvm.pow.f32(float %b, float %y)
  %v2 = fmul reassoc float %v0, %v1
  ret float %v2
}
