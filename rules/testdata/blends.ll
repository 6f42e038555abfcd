target datalayout = "e-i64:64-n8:16:32:64"

define <4 x i32> @blend_of_binops.add(<4 x i32> %x) {
  %v0 = add <4 x i32> %x, <i32 3, i32 5, i32 7, i32 9>
  %v1 = add <4 x i32> %x, <i32 11, i32 6, i32 13, i32 10>
  %v2 = shufflevector <4 x i32> %v0, <4 x i32> %v1, <4 x i32> <i32 0, i32 5, i32 6, i32 3>
  ret <4 x i32> %v2
}

define <4 x i32> @blend_of_binop_and_operand.add_0(<4 x i32> %x) {
  %v0 = add <4 x i32> %x, <i32 3, i32 5, i32 7, i32 9>
  %v1 = shufflevector <4 x i32> %v0, <4 x i32> %x, <4 x i32> <i32 0, i32 5, i32 6, i32 3>
  ret <4 x i32> %v1
}

define <4 x i32> @blend_of_operand_and_binop.add_0(<4 x i32> %x) {
  %v0 = add <4 x i32> %x, <i32 3, i32 5, i32 7, i32 9>
  %v1 = shufflevector <4 x i32> %x, <4 x i32> %v0, <4 x i32> <i32 0, i32 5, i32 6, i32 3>
  ret <4 x i32> %v1
}

define <4 x i32> @blend_of_binops.sub(<4 x i32> %x) {
  %v0 = sub <4 x i32> <i32 3, i32 5, i32 7, i32 9>, %x
  %v1 = sub <4 x i32> <i32 11, i32 6, i32 13, i32 10>, %x
  %v2 = shufflevector <4 x i32> %v0, <4 x i32> %v1, <4 x i32> <i32 0, i32 5, i32 6, i32 3>
  ret <4 x i32> %v2
}

define <4 x i32> @blend_of_binops.mul(<4 x i32> %x) {
  %v0 = mul <4 x i32> %x, <i32 3, i32 5, i32 7, i32 9>
  %v1 = mul <4 x i32> %x, <i32 11, i32 6, i32 13, i32 10>
  %v2 = shufflevector <4 x i32> %v0, <4 x i32> %v1, <4 x i32> <i32 0, i32 5, i32 6, i32 3>
  ret <4 x i32> %v2
}

define <4 x i32> @blend_of_binop_and_operand.mul_1(<4 x i32> %x) {
  %v0 = mul <4 x i32> %x, <i32 3, i32 5, i32 7, i32 9>
  %v1 = shufflevector <4 x i32> %v0, <4 x i32> %x, <4 x i32> <i32 0, i32 5, i32 6, i32 3>
  ret <4 x i32> %v1
}

define <4 x i32> @blend_of_operand_and_binop.mul_1(<4 x i32> %x) {
  %v0 = mul <4 x i32> %x, <i32 3, i32 5, i32 7, i32 9>
  %v1 = shufflevector <4 x i32> %x, <4 x i32> %v0, <4 x i32> <i32 0, i32 5, i32 6, i32 3>
  ret <4 x i32> %v1
}

define <4 x i32> @blend_of_binops.and(<4 x i32> %x) {
  %v0 = and <4 x i32> %x, <i32 3, i32 5, i32 7, i32 9>
  %v1 = and <4 x i32> %x, <i32 11, i32 6, i32 13, i32 10>
  %v2 = shufflevector <4 x i32> %v0, <4 x i32> %v1, <4 x i32> <i32 0, i32 5, i32 6, i32 3>
  ret <4 x i32> %v2
}

define <4 x i32> @blend_of_binop_and_operand.and_minus_1(<4 x i32> %x) {
  %v0 = and <4 x i32> %x, <i32 3, i32 5, i32 7, i32 9>
  %v1 = shufflevector <4 x i32> %v0, <4 x i32> %x, <4 x i32> <i32 0, i32 5, i32 6, i32 3>
  ret <4 x i32> %v1
}

define <4 x i32> @blend_of_operand_and_binop.and_minus_1(<4 x i32> %x) {
  %v0 = and <4 x i32> %x, <i32 3, i32 5, i32 7, i32 9>
  %v1 = shufflevector <4 x i32> %x, <4 x i32> %v0, <4 x i32> <i32 0, i32 5, i32 6, i32 3>
  ret <4 x i32> %v1
}

define <4 x i32> @blend_of_binops.or(<4 x i32> %x) {
  %v0 = or <4 x i32> %x, <i32 3, i32 5, i32 7, i32 9>
  %v1 = or <4 x i32> %x, <i32 11, i32 6, i32 13, i32 10>
  %v2 = shufflevector <4 x i32> %v0, <4 x i32> %v1, <4 x i32> <i32 0, i32 5, i32 6, i32 3>
  ret <4 x i32> %v2
}

define <4 x i32> @blend_of_binop_and_operand.or_0(<4 x i32> %x) {
  %v0 = or <4 x i32> %x, <i32 3, i32 5, i32 7, i32 9>
  %v1 = shufflevector <4 x i32> %v0, <4 x i32> %x, <4 x i32> <i32 0, i32 5, i32 6, i32 3>
  ret <4 x i32> %v1
}

define <4 x i32> @blend_of_operand_and_binop.or_0(<4 x i32> %x) {
  %v0 = or <4 x i32> %x, <i32 3, i32 5, i32 7, i32 9>
  %v1 = shufflevector <4 x i32> %x, <4 x i32> %v0, <4 x i32> <i32 0, i32 5, i32 6, i32 3>
  ret <4 x i32> %v1
}

define <4 x i32> @blend_of_binops.xor(<4 x i32> %x) {
  %v0 = xor <4 x i32> %x, <i32 3, i32 5, i32 7, i32 9>
  %v1 = xor <4 x i32> %x, <i32 11, i32 6, i32 13, i32 10>
  %v2 = shufflevector <4 x i32> %v0, <4 x i32> %v1, <4 x i32> <i32 0, i32 5, i32 6, i32 3>
  ret <4 x i32> %v2
}

define <4 x i32> @blend_of_binop_and_operand.xor_0(<4 x i32> %x) {
  %v0 = xor <4 x i32> %x, <i32 3, i32 5, i32 7, i32 9>
  %v1 = shufflevector <4 x i32> %v0, <4 x i32> %x, <4 x i32> <i32 0, i32 5, i32 6, i32 3>
  ret <4 x i32> %v1
}

define <4 x i32> @blend_of_operand_and_binop.xor_0(<4 x i32> %x) {
  %v0 = xor <4 x i32> %x, <i32 3, i32 5, i32 7, i32 9>
  %v1 = shufflevector <4 x i32> %x, <4 x i32> %v0, <4 x i32> <i32 0, i32 5, i32 6, i32 3>
  ret <4 x i32> %v1
}

define <4 x i32> @blend_of_binops.shl(<4 x i32> %x) {
  %v0 = shl <4 x i32> %x, <i32 3, i32 5, i32 7, i32 9>
  %v1 = shl <4 x i32> %x, <i32 11, i32 6, i32 13, i32 10>
  %v2 = shufflevector <4 x i32> %v0, <4 x i32> %v1, <4 x i32> <i32 0, i32 5, i32 6, i32 3>
  ret <4 x i32> %v2
}

define <4 x i32> @blend_of_binop_and_operand.shl_0(<4 x i32> %x) {
  %v0 = shl <4 x i32> %x, <i32 3, i32 5, i32 7, i32 9>
  %v1 = shufflevector <4 x i32> %v0, <4 x i32> %x, <4 x i32> <i32 0, i32 5, i32 6, i32 3>
  ret <4 x i32> %v1
}

define <4 x i32> @blend_of_operand_and_binop.shl_0(<4 x i32> %x) {
  %v0 = shl <4 x i32> %x, <i32 3, i32 5, i32 7, i32 9>
  %v1 = shufflevector <4 x i32> %x, <4 x i32> %v0, <4 x i32> <i32 0, i32 5, i32 6, i32 3>
  ret <4 x i32> %v1
}

define <4 x i32> @blend_of_binops.lshr(<4 x i32> %x) {
  %v0 = lshr <4 x i32> %x, <i32 3, i32 5, i32 7, i32 9>
  %v1 = lshr <4 x i32> %x, <i32 11, i32 6, i32 13, i32 10>
  %v2 = shufflevector <4 x i32> %v0, <4 x i32> %v1, <4 x i32> <i32 0, i32 5, i32 6, i32 3>
  ret <4 x i32> %v2
}

define <4 x i32> @blend_of_binop_and_operand.lshr_0(<4 x i32> %x) {
  %v0 = lshr <4 x i32> %x, <i32 3, i32 5, i32 7, i32 9>
  %v1 = shufflevector <4 x i32> %v0, <4 x i32> %x, <4 x i32> <i32 0, i32 5, i32 6, i32 3>
  ret <4 x i32> %v1
}

define <4 x i32> @blend_of_operand_and_binop.lshr_0(<4 x i32> %x) {
  %v0 = lshr <4 x i32> %x, <i32 3, i32 5, i32 7, i32 9>
  %v1 = shufflevector <4 x i32> %x, <4 x i32> %v0, <4 x i32> <i32 0, i32 5, i32 6, i32 3>
  ret <4 x i32> %v1
}

define <4 x i32> @blend_of_binops.ashr(<4 x i32> %x) {
  %v0 = ashr <4 x i32> %x, <i32 3, i32 5, i32 7, i32 9>
  %v1 = ashr <4 x i32> %x, <i32 11, i32 6, i32 13, i32 10>
  %v2 = shufflevector <4 x i32> %v0, <4 x i32> %v1, <4 x i32> <i32 0, i32 5, i32 6, i32 3>
  ret <4 x i32> %v2
}

define <4 x i32> @blend_of_binop_and_operand.ashr_0(<4 x i32> %x) {
  %v0 = ashr <4 x i32> %x, <i32 3, i32 5, i32 7, i32 9>
  %v1 = shufflevector <4 x i32> %v0, <4 x i32> %x, <4 x i32> <i32 0, i32 5, i32 6, i32 3>
  ret <4 x i32> %v1
}

define <4 x i32> @blend_of_operand_and_binop.ashr_0(<4 x i32> %x) {
  %v0 = ashr <4 x i32> %x, <i32 3, i32 5, i32 7, i32 9>
  %v1 = shufflevector <4 x i32> %x, <4 x i32> %v0, <4 x i32> <i32 0, i32 5, i32 6, i32 3>
  ret <4 x i32> %v1
}

define <4 x i32> @blend_of_binops.udiv(<4 x i32> %x) {
  %v0 = udiv <4 x i32> %x, <i32 3, i32 5, i32 7, i32 9>
  %v1 = udiv <4 x i32> %x, <i32 11, i32 6, i32 13, i32 10>
  %v2 = shufflevector <4 x i32> %v0, <4 x i32> %v1, <4 x i32> <i32 0, i32 5, i32 6, i32 3>
  ret <4 x i32> %v2
}

define <4 x i32> @blend_of_binop_and_operand.udiv_1(<4 x i32> %x) {
  %v0 = udiv <4 x i32> %x, <i32 3, i32 5, i32 7, i32 9>
  %v1 = shufflevector <4 x i32> %v0, <4 x i32> %x, <4 x i32> <i32 0, i32 5, i32 6, i32 3>
  ret <4 x i32> %v1
}

define <4 x i32> @blend_of_operand_and_binop.udiv_1(<4 x i32> %x) {
  %v0 = udiv <4 x i32> %x, <i32 3, i32 5, i32 7, i32 9>
  %v1 = shufflevector <4 x i32> %x, <4 x i32> %v0, <4 x i32> <i32 0, i32 5, i32 6, i32 3>
  ret <4 x i32> %v1
}

define <4 x i32> @blend_of_binops.sdiv(<4 x i32> %x) {
  %v0 = sdiv <4 x i32> %x, <i32 3, i32 5, i32 7, i32 9>
  %v1 = sdiv <4 x i32> %x, <i32 11, i32 6, i32 13, i32 10>
  %v2 = shufflevector <4 x i32> %v0, <4 x i32> %v1, <4 x i32> <i32 0, i32 5, i32 6, i32 3>
  ret <4 x i32> %v2
}

define <4 x i32> @blend_of_binop_and_operand.sdiv_1(<4 x i32> %x) {
  %v0 = sdiv <4 x i32> %x, <i32 3, i32 5, i32 7, i32 9>
  %v1 = shufflevector <4 x i32> %v0, <4 x i32> %x, <4 x i32> <i32 0, i32 5, i32 6, i32 3>
  ret <4 x i32> %v1
}

define <4 x i32> @blend_of_operand_and_binop.sdiv_1(<4 x i32> %x) {
  %v0 = sdiv <4 x i32> %x, <i32 3, i32 5, i32 7, i32 9>
  %v1 = shufflevector <4 x i32> %x, <4 x i32> %v0, <4 x i32> <i32 0, i32 5, i32 6, i32 3>
  ret <4 x i32> %v1
}

define <4 x i32> @blend_of_binops.urem(<4 x i32> %x) {
  %v0 = urem <4 x i32> %x, <i32 3, i32 5, i32 7, i32 9>
  %v1 = urem <4 x i32> %x, <i32 11, i32 6, i32 13, i32 10>
  %v2 = shufflevector <4 x i32> %v0, <4 x i32> %v1, <4 x i32> <i32 0, i32 5, i32 6, i32 3>
  ret <4 x i32> %v2
}

define <4 x i32> @blend_of_binops.srem(<4 x i32> %x) {
  %v0 = srem <4 x i32> %x, <i32 3, i32 5, i32 7, i32 9>
  %v1 = srem <4 x i32> %x, <i32 11, i32 6, i32 13, i32 10>
  %v2 = shufflevector <4 x i32> %v0, <4 x i32> %v1, <4 x i32> <i32 0, i32 5, i32 6, i32 3>
  ret <4 x i32> %v2
}

define <4 x float> @blend_of_binops.fadd(<4 x float> %x) {
  %v0 = fadd <4 x float> %x, <float 3.0, float 5.0, float 7.0, float 9.0>
  %v1 = fadd <4 x float> %x, <float 11.0, float 6.0, float 13.0, float 10.0>
  %v2 = shufflevector <4 x float> %v0, <4 x float> %v1, <4 x i32> <i32 0, i32 5, i32 6, i32 3>
  ret <4 x float> %v2
}

define <4 x float> @blend_of_binops.fsub(<4 x float> %x) {
  %v0 = fsub <4 x float> <float 3.0, float 5.0, float 7.0, float 9.0>, %x
  %v1 = fsub <4 x float> <float 11.0, float 6.0, float 13.0, float 10.0>, %x
  %v2 = shufflevector <4 x float> %v0, <4 x float> %v1, <4 x i32> <i32 0, i32 5, i32 6, i32 3>
  ret <4 x float> %v2
}

define <4 x float> @blend_of_binops.fmul(<4 x float> %x) {
  %v0 = fmul <4 x float> %x, <float 3.0, float 5.0, float 7.0, float 9.0>
  %v1 = fmul <4 x float> %x, <float 11.0, float 6.0, float 13.0, float 10.0>
  %v2 = shufflevector <4 x float> %v0, <4 x float> %v1, <4 x i32> <i32 0, i32 5, i32 6, i32 3>
  ret <4 x float> %v2
}

define <4 x float> @blend_of_binops.fdiv(<4 x float> %x) {
  %v0 = fdiv <4 x float> %x, <float 3.0, float 5.0, float 7.0, float 9.0>
  %v1 = fdiv <4 x float> %x, <float 11.0, float 6.0, float 13.0, float 10.0>
  %v2 = shufflevector <4 x float> %v0, <4 x float> %v1, <4 x i32> <i32 0, i32 5, i32 6, i32 3>
  ret <4 x float> %v2
}

define <4 x float> @blend_of_binops.frem(<4 x float> %x) {
  %v0 = frem <4 x float> %x, <float 3.0, float 5.0, float 7.0, float 9.0>
  %v1 = frem <4 x float> %x, <float 11.0, float 6.0, float 13.0, float 10.0>
  %v2 = shufflevector <4 x float> %v0, <4 x float> %v1, <4 x i32> <i32 0, i32 5, i32 6, i32 3>
  ret <4 x float> %v2
}

define <4 x float> @blend_of_fp_binop_and_operand.fadd_minus_0_0(<4 x i8> %x) {
  %v0 = sitofp <4 x i8> %x to <4 x float>
  %v1 = fadd <4 x float> %v0, <float 3.0, float 5.0, float 7.0, float 9.0>
  %v2 = shufflevector <4 x float> %v1, <4 x float> %v0, <4 x i32> <i32 0, i32 5, i32 6, i32 3>
  ret <4 x float> %v2
}

define <4 x float> @blend_of_operand_and_fp_binop.fadd_minus_0_0(<4 x i8> %x) {
  %v0 = sitofp <4 x i8> %x to <4 x float>
  %v1 = fadd <4 x float> %v0, <float 3.0, float 5.0, float 7.0, float 9.0>
  %v2 = shufflevector <4 x float> %v0, <4 x float> %v1, <4 x i32> <i32 0, i32 5, i32 6, i32 3>
  ret <4 x float> %v2
}

define <4 x float> @blend_of_fp_binop_and_operand.fmul_1_0(<4 x i8> %x) {
  %v0 = sitofp <4 x i8> %x to <4 x float>
  %v1 = fmul <4 x float> %v0, <float 3.0, float 5.0, float 7.0, float 9.0>
  %v2 = shufflevector <4 x float> %v1, <4 x float> %v0, <4 x i32> <i32 0, i32 5, i32 6, i32 3>
  ret <4 x float> %v2
}

define <4 x float> @blend_of_operand_and_fp_binop.fmul_1_0(<4 x i8> %x) {
  %v0 = sitofp <4 x i8> %x to <4 x float>
  %v1 = fmul <4 x float> %v0, <float 3.0, float 5.0, float 7.0, float 9.0>
  %v2 = shufflevector <4 x float> %v0, <4 x float> %v1, <4 x i32> <i32 0, i32 5, i32 6, i32 3>
  ret <4 x float> %v2
}

define <4 x float> @blend_of_fp_binop_and_operand.fdiv_1_0(<4 x i8> %x) {
  %v0 = sitofp <4 x i8> %x to <4 x float>
  %v1 = fdiv <4 x float> %v0, <float 3.0, float 5.0, float 7.0, float 9.0>
  %v2 = shufflevector <4 x float> %v1, <4 x float> %v0, <4 x i32> <i32 0, i32 5, i32 6, i32 3>
  ret <4 x float> %v2
}

define <4 x float> @blend_of_operand_and_fp_binop.fdiv_1_0(<4 x i8> %x) {
  %v0 = sitofp <4 x i8> %x to <4 x float>
  %v1 = fdiv <4 x float> %v0, <float 3.0, float 5.0, float 7.0, float 9.0>
  %v2 = shufflevector <4 x float> %v0, <4 x float> %v1, <4 x i32> <i32 0, i32 5, i32 6, i32 3>
  ret <4 x float> %v2
}

define <4 x i32> @or_of_lane_masks_to_blend(<4 x i32> %a, <4 x i32> %b) {
  %v0 = and <4 x i32> %a, <i32 -1, i32 0, i32 0, i32 -1>
  %v1 = and <4 x i32> %b, <i32 0, i32 -1, i32 -1, i32 0>
  %v2 = or <4 x i32> %v0, %v1
  ret <4 x i32> %v2
}

define <4 x i32> @select_to_blend(<4 x i32> %a, <4 x i32> %b) {
  %v0 = select <4 x i1> <i1 true, i1 false, i1 false, i1 true>, <4 x i32> %a, <4 x i32> %b
  ret <4 x i32> %v0
}
