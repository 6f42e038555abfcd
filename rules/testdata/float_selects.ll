target datalayout = "e-i64:64-n8:16:32:64"

define float @fp_binop_of_selects.fadd(i1 %c, ptr %sink) {
  %v0 = select i1 %c, float 3.0, float 5.0
  %v1 = select i1 %c, float 7.0, float 2.0
  %v2 = fadd float %v0, %v1
  store volatile float %v0, ptr %sink
  store volatile float %v1, ptr %sink
  ret float %v2
}

define float @fp_binop_by_select_consts.fadd(float %x, i1 %c) {
  %v0 = select i1 %c, float 0.0, float -0.0
  %v1 = fadd nnan nsz float %x, %v0
  ret float %v1
}

define float @fp_binop_of_selects.fsub(i1 %c, ptr %sink) {
  %v0 = select i1 %c, float 3.0, float 5.0
  %v1 = select i1 %c, float 7.0, float 2.0
  %v2 = fsub float %v0, %v1
  store volatile float %v0, ptr %sink
  store volatile float %v1, ptr %sink
  ret float %v2
}

define float @fp_binop_by_select_consts.fsub(float %x, i1 %c) {
  %v0 = select i1 %c, float 0.0, float -0.0
  %v1 = fsub nsz float %x, %v0
  ret float %v1
}

define float @fp_binop_of_selects.fmul(i1 %c, ptr %sink) {
  %v0 = select i1 %c, float 3.0, float 5.0
  %v1 = select i1 %c, float 7.0, float 2.0
  %v2 = fmul float %v0, %v1
  store volatile float %v0, ptr %sink
  store volatile float %v1, ptr %sink
  ret float %v2
}

define float @fp_binop_by_select_consts.fmul(float %x, i1 %c) {
  %v0 = select i1 %c, float 0.0, float 1.0
  %v1 = fmul nnan nsz float %x, %v0
  ret float %v1
}

define float @fp_binop_of_selects.fdiv(i1 %c, ptr %sink) {
  %v0 = select i1 %c, float 3.0, float 5.0
  %v1 = select i1 %c, float 7.0, float 2.0
  %v2 = fdiv float %v0, %v1
  store volatile float %v0, ptr %sink
  store volatile float %v1, ptr %sink
  ret float %v2
}

define float @fp_binop_by_select_consts.fdiv(float %x, i1 %c) {
  %v0 = select i1 %c, float 0x7FF8000000000000, float 1.0
  %v1 = fdiv float %x, %v0
  ret float %v1
}
