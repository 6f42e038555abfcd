target datalayout = "e-i64:64-n8:16:32:64"

define i32 @extractelement_of_binop.add(<4 x i32> %v, i32 %x) {
  %v0 = insertelement <4 x i32> %v, i32 %x, i64 0
  %v1 = add <4 x i32> %v0, <i32 3, i32 5, i32 7, i32 9>
  %v2 = extractelement <4 x i32> %v1, i64 0
  ret i32 %v2
}

define i32 @extractelement_of_binop.sub(<4 x i32> %v, i32 %x, <4 x i32> %w, i32 %y) {
  %v0 = insertelement <4 x i32> %v, i32 %x, i64 0
  %v1 = insertelement <4 x i32> %w, i32 %y, i64 0
  %v2 = sub <4 x i32> %v0, %v1
  %v3 = extractelement <4 x i32> %v2, i64 0
  ret i32 %v3
}

define i32 @extractelement_of_binop_lhs.sub(<4 x i32> %x) {
  %v0 = sub <4 x i32> <i32 3, i32 5, i32 7, i32 9>, %x
  %v1 = extractelement <4 x i32> %v0, i64 1
  ret i32 %v1
}

define i32 @extractelement_of_binop.mul(<4 x i32> %v, i32 %x) {
  %v0 = insertelement <4 x i32> %v, i32 %x, i64 0
  %v1 = mul <4 x i32> %v0, <i32 3, i32 5, i32 7, i32 9>
  %v2 = extractelement <4 x i32> %v1, i64 0
  ret i32 %v2
}

define i32 @extractelement_of_binop.and(<4 x i32> %v, i32 %x) {
  %v0 = insertelement <4 x i32> %v, i32 %x, i64 0
  %v1 = and <4 x i32> %v0, <i32 3, i32 5, i32 7, i32 9>
  %v2 = extractelement <4 x i32> %v1, i64 0
  ret i32 %v2
}

define i32 @extractelement_of_binop.or(<4 x i32> %v, i32 %x) {
  %v0 = insertelement <4 x i32> %v, i32 %x, i64 0
  %v1 = or <4 x i32> %v0, <i32 3, i32 5, i32 7, i32 9>
  %v2 = extractelement <4 x i32> %v1, i64 0
  ret i32 %v2
}

define i32 @extractelement_of_binop.xor(<4 x i32> %v, i32 %x) {
  %v0 = insertelement <4 x i32> %v, i32 %x, i64 0
  %v1 = xor <4 x i32> %v0, <i32 3, i32 5, i32 7, i32 9>
  %v2 = extractelement <4 x i32> %v1, i64 0
  ret i32 %v2
}

define i32 @extractelement_of_binop.shl(<4 x i32> %v, i32 %x) {
  %v0 = insertelement <4 x i32> %v, i32 %x, i64 0
  %v1 = shl <4 x i32> %v0, <i32 3, i32 5, i32 7, i32 9>
  %v2 = extractelement <4 x i32> %v1, i64 0
  ret i32 %v2
}

define i32 @extractelement_of_binop_lhs.shl(<4 x i32> %x) {
  %v0 = shl <4 x i32> <i32 3, i32 5, i32 7, i32 9>, %x
  %v1 = extractelement <4 x i32> %v0, i64 1
  ret i32 %v1
}

define i32 @extractelement_of_binop_rhs.shl(<4 x i32> %x) {
  %v0 = shl <4 x i32> %x, <i32 3, i32 5, i32 7, i32 9>
  %v1 = extractelement <4 x i32> %v0, i64 1
  ret i32 %v1
}

define i32 @extractelement_of_binop.lshr(<4 x i32> %v, i32 %x) {
  %v0 = insertelement <4 x i32> %v, i32 %x, i64 0
  %v1 = lshr <4 x i32> %v0, <i32 3, i32 5, i32 7, i32 9>
  %v2 = extractelement <4 x i32> %v1, i64 0
  ret i32 %v2
}

define i32 @extractelement_of_binop_lhs.lshr(<4 x i32> %x) {
  %v0 = lshr <4 x i32> <i32 3, i32 5, i32 7, i32 9>, %x
  %v1 = extractelement <4 x i32> %v0, i64 1
  ret i32 %v1
}

define i32 @extractelement_of_binop_rhs.lshr(<4 x i32> %x) {
  %v0 = lshr <4 x i32> %x, <i32 3, i32 5, i32 7, i32 9>
  %v1 = extractelement <4 x i32> %v0, i64 1
  ret i32 %v1
}

define i32 @extractelement_of_binop.ashr(<4 x i32> %v, i32 %x) {
  %v0 = insertelement <4 x i32> %v, i32 %x, i64 0
  %v1 = ashr <4 x i32> %v0, <i32 3, i32 5, i32 7, i32 9>
  %v2 = extractelement <4 x i32> %v1, i64 0
  ret i32 %v2
}

define i32 @extractelement_of_binop_rhs.ashr(<4 x i32> %x) {
  %v0 = ashr <4 x i32> %x, <i32 3, i32 5, i32 7, i32 9>
  %v1 = extractelement <4 x i32> %v0, i64 1
  ret i32 %v1
}

define i32 @extractelement_of_divrem.udiv(<4 x i32> %v, i32 %x) {
  %v0 = insertelement <4 x i32> %v, i32 %x, i64 0
  %v1 = udiv <4 x i32> %v0, <i32 3, i32 5, i32 7, i32 9>
  %v2 = extractelement <4 x i32> %v1, i64 0
  ret i32 %v2
}

define i32 @extractelement_of_divrem.sdiv(<4 x i32> %v, i32 %x) {
  %v0 = insertelement <4 x i32> %v, i32 %x, i64 0
  %v1 = sdiv <4 x i32> %v0, <i32 3, i32 5, i32 7, i32 9>
  %v2 = extractelement <4 x i32> %v1, i64 0
  ret i32 %v2
}

define i32 @extractelement_of_divrem.urem(<4 x i32> %v, i32 %x) {
  %v0 = insertelement <4 x i32> %v, i32 %x, i64 0
  %v1 = urem <4 x i32> %v0, <i32 3, i32 5, i32 7, i32 9>
  %v2 = extractelement <4 x i32> %v1, i64 0
  ret i32 %v2
}

define i32 @extractelement_of_divrem.srem(<4 x i32> %v, i32 %x) {
  %v0 = insertelement <4 x i32> %v, i32 %x, i64 0
  %v1 = srem <4 x i32> %v0, <i32 3, i32 5, i32 7, i32 9>
  %v2 = extractelement <4 x i32> %v1, i64 0
  ret i32 %v2
}

define float @extractelement_of_binop.fadd(<4 x float> %v, float %x) {
  %v0 = insertelement <4 x float> %v, float %x, i64 0
  %v1 = fadd <4 x float> %v0, <float 3.0, float 5.0, float 7.0, float 9.0>
  %v2 = extractelement <4 x float> %v1, i64 0
  ret float %v2
}

define float @extractelement_of_binop.fsub(<4 x float> %v, float %x, <4 x float> %w, float %y) {
  %v0 = insertelement <4 x float> %v, float %x, i64 0
  %v1 = insertelement <4 x float> %w, float %y, i64 0
  %v2 = fsub <4 x float> %v0, %v1
  %v3 = extractelement <4 x float> %v2, i64 0
  ret float %v3
}

define float @extractelement_of_binop_lhs.fsub(<4 x float> %x) {
  %v0 = fsub <4 x float> <float 3.0, float 5.0, float 7.0, float 9.0>, %x
  %v1 = extractelement <4 x float> %v0, i64 1
  ret float %v1
}

define float @extractelement_of_binop.fmul(<4 x float> %v, float %x) {
  %v0 = insertelement <4 x float> %v, float %x, i64 0
  %v1 = fmul <4 x float> %v0, <float 3.0, float 5.0, float 7.0, float 9.0>
  %v2 = extractelement <4 x float> %v1, i64 0
  ret float %v2
}

define float @extractelement_of_binop.fdiv(<4 x float> %v, float %x) {
  %v0 = insertelement <4 x float> %v, float %x, i64 0
  %v1 = fdiv <4 x float> %v0, <float 3.0, float 5.0, float 7.0, float 9.0>
  %v2 = extractelement <4 x float> %v1, i64 0
  ret float %v2
}

define float @extractelement_of_binop_lhs.fdiv(<4 x float> %x) {
  %v0 = fdiv <4 x float> <float 3.0, float 5.0, float 7.0, float 9.0>, %x
  %v1 = extractelement <4 x float> %v0, i64 1
  ret float %v1
}

define float @extractelement_of_binop_rhs.fdiv(<4 x float> %x) {
  %v0 = fdiv <4 x float> %x, <float 3.0, float 5.0, float 7.0, float 9.0>
  %v1 = extractelement <4 x float> %v0, i64 1
  ret float %v1
}

define float @extractelement_of_binop.frem(<4 x float> %v, float %x) {
  %v0 = insertelement <4 x float> %v, float %x, i64 0
  %v1 = frem <4 x float> %v0, <float 3.0, float 5.0, float 7.0, float 9.0>
  %v2 = extractelement <4 x float> %v1, i64 0
  ret float %v2
}

define float @extractelement_of_binop_lhs.frem(<4 x float> %x) {
  %v0 = frem <4 x float> <float 3.0, float 5.0, float 7.0, float 9.0>, %x
  %v1 = extractelement <4 x float> %v0, i64 1
  ret float %v1
}

define float @extractelement_of_binop_rhs.frem(<4 x float> %x) {
  %v0 = frem <4 x float> %x, <float 3.0, float 5.0, float 7.0, float 9.0>
  %v1 = extractelement <4 x float> %v0, i64 1
  ret float %v1
}

define i1 @extractelement_of_cmp.icmp(<4 x i32> %a) {
  %v0 = icmp ult <4 x i32> <i32 3, i32 5, i32 7, i32 9>, %a
  %v1 = extractelement <4 x i1> %v0, i64 1
  ret i1 %v1
}

define i1 @extractelement_of_cmp.fcmp(<4 x float> %v, float %x, <4 x float> %a) {
  %v0 = insertelement <4 x float> %v, float %x, i64 1
  %v1 = fcmp olt <4 x float> %v0, %a
  %v2 = extractelement <4 x i1> %v1, i64 1
  ret i1 %v2
}

define i32 @extractelement_of_select_true_arm(i1 %c, <4 x i32> %b) {
  %v0 = select i1 %c, <4 x i32> <i32 3, i32 5, i32 7, i32 9>, <4 x i32> %b
  %v1 = extractelement <4 x i32> %v0, i64 1
  ret i32 %v1
}

define i32 @extractelement_of_select_false_arm(i1 %c, <4 x i32> %b) {
  %v0 = select i1 %c, <4 x i32> %b, <4 x i32> <i32 3, i32 5, i32 7, i32 9>
  %v1 = extractelement <4 x i32> %v0, i64 1
  ret i32 %v1
}

define i32 @extractelement_of_vector_select(<4 x i1> %c, i1 %d, <4 x i32> %a, i32 %x) {
  %v0 = insertelement <4 x i1> %c, i1 %d, i64 1
  %v1 = insertelement <4 x i32> %a, i32 %x, i64 1
  %v2 = select <4 x i1> %v0, <4 x i32> %v1, <4 x i32> <i32 11, i32 6, i32 13, i32 10>
  %v3 = extractelement <4 x i32> %v2, i64 1
  ret i32 %v3
}

define ptr @extractelement_of_vector_gep(<4 x ptr> %v, ptr %p) {
  %v0 = insertelement <4 x ptr> %v, ptr %p, i64 1
  %v1 = getelementptr i32, <4 x ptr> %v0, <4 x i32> <i32 1, i32 2, i32 3, i32 4>
  %v2 = extractelement <4 x ptr> %v1, i64 1
  ret ptr %v2
}

define i32 @extractelement_of_binop_rhs.sub(<4 x i32> %v, i32 %x, <4 x i32> %w, i32 %y) {
  %v0 = insertelement <4 x i32> %v, i32 %x, i64 3
  %v1 = insertelement <4 x i32> %w, i32 %y, i64 0
  %v2 = sub nuw <4 x i32> %v0, %v1
  %v3 = extractelement <4 x i32> %v2, i64 0
  ret i32 %v3
}

define i32 @extractelement_of_binop_lhs.ashr(<4 x i32> %v, i32 %x, <4 x i32> %w, i32 %y, ptr %sink) {
  %v0 = insertelement <4 x i32> %v, i32 %x, i64 0
  %v1 = insertelement <4 x i32> %w, i32 %y, i64 3
  %v2 = ashr exact <4 x i32> %v0, %v1
  %v3 = extractelement <4 x i32> %v2, i64 0
  store volatile i32 %v3, ptr %sink
  ret i32 %v3
}

define float @extractelement_of_binop_rhs.fsub(<4 x float> %v, float %x, <4 x float> %w, float %y) {
  %v0 = insertelement <4 x float> %v, float %x, i64 3
  %v1 = insertelement <4 x float> %w, float %y, i64 0
  %v2 = fsub <4 x float> %v0, %v1
  %v3 = extractelement <4 x float> %v2, i64 0
  ret float %v3
}

define i32 @extractelement_of_bitcast(<4 x float> %v, float %x, i64 %i) {
  %v0 = insertelement <4 x float> %v, float %x, i64 %i
  %v1 = bitcast <4 x float> %v0 to <4 x i32>
  %v2 = extractelement <4 x i32> %v1, i64 %i
  ret i32 %v2
}

define i32 @extractelement_of_binop_lhs.add(<4 x i32> %x) {
  %v0 = add <4 x i32> <i32 3, i32 5, i32 7, i32 9>, %x
  %v1 = extractelement <4 x i32> %v0, i64 1
  ret i32 %v1
}

define i32 @extractelement_of_binop_lhs.mul(<4 x i32> %x) {
  %v0 = mul <4 x i32> <i32 3, i32 5, i32 7, i32 9>, %x
  %v1 = extractelement <4 x i32> %v0, i64 1
  ret i32 %v1
}

define i32 @extractelement_of_binop_lhs.and(<4 x i32> %x) {
  %v0 = and <4 x i32> <i32 3, i32 5, i32 7, i32 9>, %x
  %v1 = extractelement <4 x i32> %v0, i64 1
  ret i32 %v1
}

define i32 @extractelement_of_binop_lhs.or(<4 x i32> %x) {
  %v0 = or <4 x i32> <i32 3, i32 5, i32 7, i32 9>, %x
  %v1 = extractelement <4 x i32> %v0, i64 1
  ret i32 %v1
}

define i32 @extractelement_of_binop_lhs.xor(<4 x i32> %x) {
  %v0 = xor <4 x i32> <i32 3, i32 5, i32 7, i32 9>, %x
  %v1 = extractelement <4 x i32> %v0, i64 1
  ret i32 %v1
}

define float @extractelement_of_binop_lhs.fadd(<4 x float> %x) {
  %v0 = fadd <4 x float> <float 3.0, float 5.0, float 7.0, float 9.0>, %x
  %v1 = extractelement <4 x float> %v0, i64 1
  ret float %v1
}

define float @extractelement_of_binop_lhs.fmul(<4 x float> %x) {
  %v0 = fmul <4 x float> <float 3.0, float 5.0, float 7.0, float 9.0>, %x
  %v1 = extractelement <4 x float> %v0, i64 1
  ret float %v1
}
