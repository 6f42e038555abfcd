target datalayout = "e-i64:64-n8:16:32:64"

define <4 x i32> @permute_of_binop.add(<4 x i32> %a, <4 x i32> %b) {
  %v0 = shufflevector <4 x i32> %a, <4 x i32> %b, <4 x i32> <i32 0, i32 4, i32 1, i32 5>
  %v1 = add <4 x i32> %v0, <i32 3, i32 5, i32 7, i32 9>
  %v2 = shufflevector <4 x i32> %v1, <4 x i32> poison, <4 x i32> <i32 3, i32 1, i32 0, i32 2>
  ret <4 x i32> %v2
}

define <4 x i32> @permute_of_binop.sub(<4 x i32> %a, <4 x i32> %b) {
  %v0 = shufflevector <4 x i32> %a, <4 x i32> %b, <4 x i32> <i32 0, i32 4, i32 1, i32 5>
  %v1 = sub <4 x i32> <i32 3, i32 5, i32 7, i32 9>, %v0
  %v2 = shufflevector <4 x i32> %v1, <4 x i32> poison, <4 x i32> <i32 3, i32 1, i32 0, i32 2>
  ret <4 x i32> %v2
}

define <4 x i32> @permute_of_binop.mul(<4 x i32> %a, <4 x i32> %b) {
  %v0 = shufflevector <4 x i32> %a, <4 x i32> %b, <4 x i32> <i32 0, i32 4, i32 1, i32 5>
  %v1 = mul <4 x i32> %v0, <i32 3, i32 5, i32 7, i32 9>
  %v2 = shufflevector <4 x i32> %v1, <4 x i32> poison, <4 x i32> <i32 3, i32 1, i32 0, i32 2>
  ret <4 x i32> %v2
}

define <4 x i32> @permute_of_binop.and(<4 x i32> %a, <4 x i32> %b) {
  %v0 = shufflevector <4 x i32> %a, <4 x i32> %b, <4 x i32> <i32 0, i32 4, i32 1, i32 5>
  %v1 = and <4 x i32> %v0, <i32 3, i32 5, i32 7, i32 9>
  %v2 = shufflevector <4 x i32> %v1, <4 x i32> poison, <4 x i32> <i32 3, i32 1, i32 0, i32 2>
  ret <4 x i32> %v2
}

define <4 x i32> @permute_of_binop.or(<4 x i32> %a, <4 x i32> %b) {
  %v0 = shufflevector <4 x i32> %a, <4 x i32> %b, <4 x i32> <i32 0, i32 4, i32 1, i32 5>
  %v1 = or <4 x i32> %v0, <i32 3, i32 5, i32 7, i32 9>
  %v2 = shufflevector <4 x i32> %v1, <4 x i32> poison, <4 x i32> <i32 3, i32 1, i32 0, i32 2>
  ret <4 x i32> %v2
}

define <4 x i32> @permute_of_binop.xor(<4 x i32> %a, <4 x i32> %b) {
  %v0 = shufflevector <4 x i32> %a, <4 x i32> %b, <4 x i32> <i32 0, i32 4, i32 1, i32 5>
  %v1 = xor <4 x i32> %v0, <i32 3, i32 5, i32 7, i32 9>
  %v2 = shufflevector <4 x i32> %v1, <4 x i32> poison, <4 x i32> <i32 3, i32 1, i32 0, i32 2>
  ret <4 x i32> %v2
}

define <4 x i32> @permute_of_binop.shl(<4 x i32> %a, <4 x i32> %b) {
  %v0 = shufflevector <4 x i32> %a, <4 x i32> %b, <4 x i32> <i32 0, i32 4, i32 1, i32 5>
  %v1 = shl <4 x i32> %v0, <i32 3, i32 5, i32 7, i32 9>
  %v2 = shufflevector <4 x i32> %v1, <4 x i32> poison, <4 x i32> <i32 3, i32 1, i32 0, i32 2>
  ret <4 x i32> %v2
}

define <4 x i32> @permute_of_binop.lshr(<4 x i32> %a, <4 x i32> %b) {
  %v0 = shufflevector <4 x i32> %a, <4 x i32> %b, <4 x i32> <i32 0, i32 4, i32 1, i32 5>
  %v1 = lshr <4 x i32> %v0, <i32 3, i32 5, i32 7, i32 9>
  %v2 = shufflevector <4 x i32> %v1, <4 x i32> poison, <4 x i32> <i32 3, i32 1, i32 0, i32 2>
  ret <4 x i32> %v2
}

define <4 x i32> @permute_of_binop.ashr(<4 x i32> %a, <4 x i32> %b) {
  %v0 = shufflevector <4 x i32> %a, <4 x i32> %b, <4 x i32> <i32 0, i32 4, i32 1, i32 5>
  %v1 = ashr <4 x i32> %v0, <i32 3, i32 5, i32 7, i32 9>
  %v2 = shufflevector <4 x i32> %v1, <4 x i32> poison, <4 x i32> <i32 3, i32 1, i32 0, i32 2>
  ret <4 x i32> %v2
}

define <4 x i32> @permute_of_divrem.udiv(<4 x i32> %a, <4 x i32> %b) {
  %v0 = shufflevector <4 x i32> %a, <4 x i32> %b, <4 x i32> <i32 0, i32 4, i32 1, i32 5>
  %v1 = udiv <4 x i32> %v0, <i32 3, i32 5, i32 7, i32 9>
  %v2 = shufflevector <4 x i32> %v1, <4 x i32> poison, <4 x i32> <i32 3, i32 1, i32 0, i32 2>
  ret <4 x i32> %v2
}

define <4 x i32> @permute_of_divrem.sdiv(<4 x i32> %a, <4 x i32> %b) {
  %v0 = shufflevector <4 x i32> %a, <4 x i32> %b, <4 x i32> <i32 0, i32 4, i32 1, i32 5>
  %v1 = sdiv <4 x i32> %v0, <i32 3, i32 5, i32 7, i32 9>
  %v2 = shufflevector <4 x i32> %v1, <4 x i32> poison, <4 x i32> <i32 3, i32 1, i32 0, i32 2>
  ret <4 x i32> %v2
}

define <4 x i32> @permute_of_divrem.urem(<4 x i32> %a, <4 x i32> %b) {
  %v0 = shufflevector <4 x i32> %a, <4 x i32> %b, <4 x i32> <i32 0, i32 4, i32 1, i32 5>
  %v1 = urem <4 x i32> %v0, <i32 3, i32 5, i32 7, i32 9>
  %v2 = shufflevector <4 x i32> %v1, <4 x i32> poison, <4 x i32> <i32 3, i32 1, i32 0, i32 2>
  ret <4 x i32> %v2
}

define <4 x i32> @permute_of_divrem.srem(<4 x i32> %a, <4 x i32> %b) {
  %v0 = shufflevector <4 x i32> %a, <4 x i32> %b, <4 x i32> <i32 0, i32 4, i32 1, i32 5>
  %v1 = srem <4 x i32> %v0, <i32 3, i32 5, i32 7, i32 9>
  %v2 = shufflevector <4 x i32> %v1, <4 x i32> poison, <4 x i32> <i32 3, i32 1, i32 0, i32 2>
  ret <4 x i32> %v2
}

define <4 x float> @permute_of_binop.fadd(<4 x float> %a, <4 x float> %b) {
  %v0 = shufflevector <4 x float> %a, <4 x float> %b, <4 x i32> <i32 0, i32 4, i32 1, i32 5>
  %v1 = fadd <4 x float> %v0, <float 3.0, float 5.0, float 7.0, float 9.0>
  %v2 = shufflevector <4 x float> %v1, <4 x float> poison, <4 x i32> <i32 3, i32 1, i32 0, i32 2>
  ret <4 x float> %v2
}

define <4 x float> @permute_of_binop.fsub(<4 x float> %a, <4 x float> %b) {
  %v0 = shufflevector <4 x float> %a, <4 x float> %b, <4 x i32> <i32 0, i32 4, i32 1, i32 5>
  %v1 = fsub <4 x float> <float 3.0, float 5.0, float 7.0, float 9.0>, %v0
  %v2 = shufflevector <4 x float> %v1, <4 x float> poison, <4 x i32> <i32 3, i32 1, i32 0, i32 2>
  ret <4 x float> %v2
}

define <4 x float> @permute_of_binop.fmul(<4 x float> %a, <4 x float> %b) {
  %v0 = shufflevector <4 x float> %a, <4 x float> %b, <4 x i32> <i32 0, i32 4, i32 1, i32 5>
  %v1 = fmul <4 x float> %v0, <float 3.0, float 5.0, float 7.0, float 9.0>
  %v2 = shufflevector <4 x float> %v1, <4 x float> poison, <4 x i32> <i32 3, i32 1, i32 0, i32 2>
  ret <4 x float> %v2
}

define <4 x float> @permute_of_binop.fdiv(<4 x float> %a, <4 x float> %b) {
  %v0 = shufflevector <4 x float> %a, <4 x float> %b, <4 x i32> <i32 0, i32 4, i32 1, i32 5>
  %v1 = fdiv <4 x float> %v0, <float 3.0, float 5.0, float 7.0, float 9.0>
  %v2 = shufflevector <4 x float> %v1, <4 x float> poison, <4 x i32> <i32 3, i32 1, i32 0, i32 2>
  ret <4 x float> %v2
}

define <4 x float> @permute_of_binop.frem(<4 x float> %a, <4 x float> %b) {
  %v0 = shufflevector <4 x float> %a, <4 x float> %b, <4 x i32> <i32 0, i32 4, i32 1, i32 5>
  %v1 = frem <4 x float> %v0, <float 3.0, float 5.0, float 7.0, float 9.0>
  %v2 = shufflevector <4 x float> %v1, <4 x float> poison, <4 x i32> <i32 3, i32 1, i32 0, i32 2>
  ret <4 x float> %v2
}

define <4 x float> @permute_of_unary_op.sqrt(<4 x float> %a, <4 x float> %b) {
  %v0 = shufflevector <4 x float> %a, <4 x float> %b, <4 x i32> <i32 0, i32 4, i32 1, i32 5>
  %v1 = call <4 x float> @llvm.sqrt.v4f32(<4 x float> %v0)
  %v2 = shufflevector <4 x float> %v1, <4 x float> poison, <4 x i32> <i32 3, i32 1, i32 0, i32 2>
  ret <4 x float> %v2
}

define <4 x float> @permute_of_unary_op.floor(<4 x float> %a, <4 x float> %b) {
  %v0 = shufflevector <4 x float> %a, <4 x float> %b, <4 x i32> <i32 0, i32 4, i32 1, i32 5>
  %v1 = call <4 x float> @llvm.floor.v4f32(<4 x float> %v0)
  %v2 = shufflevector <4 x float> %v1, <4 x float> poison, <4 x i32> <i32 3, i32 1, i32 0, i32 2>
  ret <4 x float> %v2
}

define <4 x float> @permute_of_unary_op.ceil(<4 x float> %a, <4 x float> %b) {
  %v0 = shufflevector <4 x float> %a, <4 x float> %b, <4 x i32> <i32 0, i32 4, i32 1, i32 5>
  %v1 = call <4 x float> @llvm.ceil.v4f32(<4 x float> %v0)
  %v2 = shufflevector <4 x float> %v1, <4 x float> poison, <4 x i32> <i32 3, i32 1, i32 0, i32 2>
  ret <4 x float> %v2
}

define <4 x i32> @permute_of_unary_op.ctpop(<4 x i32> %a, <4 x i32> %b) {
  %v0 = shufflevector <4 x i32> %a, <4 x i32> %b, <4 x i32> <i32 0, i32 4, i32 1, i32 5>
  %v1 = call <4 x i32> @llvm.ctpop.v4i32(<4 x i32> %v0)
  %v2 = shufflevector <4 x i32> %v1, <4 x i32> poison, <4 x i32> <i32 3, i32 1, i32 0, i32 2>
  ret <4 x i32> %v2
}

define <4 x i32> @permute_of_unary_op.bswap(<4 x i32> %a, <4 x i32> %b) {
  %v0 = shufflevector <4 x i32> %a, <4 x i32> %b, <4 x i32> <i32 0, i32 4, i32 1, i32 5>
  %v1 = call <4 x i32> @llvm.bswap.v4i32(<4 x i32> %v0)
  %v2 = shufflevector <4 x i32> %v1, <4 x i32> poison, <4 x i32> <i32 3, i32 1, i32 0, i32 2>
  ret <4 x i32> %v2
}

define <4 x i1> @permute_of_cmp.icmp(<4 x i32> %a, <4 x i32> %b) {
  %v0 = shufflevector <4 x i32> %a, <4 x i32> %b, <4 x i32> <i32 0, i32 4, i32 1, i32 5>
  %v1 = icmp ult <4 x i32> %v0, <i32 3, i32 5, i32 7, i32 9>
  %v2 = shufflevector <4 x i1> %v1, <4 x i1> poison, <4 x i32> <i32 3, i32 1, i32 0, i32 2>
  ret <4 x i1> %v2
}

define <4 x i1> @permute_of_cmp.fcmp(<4 x float> %a, <4 x float> %b) {
  %v0 = shufflevector <4 x float> %a, <4 x float> %b, <4 x i32> <i32 0, i32 4, i32 1, i32 5>
  %v1 = fcmp olt <4 x float> %v0, <float 3.0, float 5.0, float 7.0, float 9.0>
  %v2 = shufflevector <4 x i1> %v1, <4 x i1> poison, <4 x i32> <i32 3, i32 1, i32 0, i32 2>
  ret <4 x i1> %v2
}

define <4 x i32> @permute_of_cast.zext(<4 x i8> %a, <4 x i8> %b) {
  %v0 = shufflevector <4 x i8> %a, <4 x i8> %b, <4 x i32> <i32 0, i32 4, i32 1, i32 5>
  %v1 = zext <4 x i8> %v0 to <4 x i32>
  %v2 = shufflevector <4 x i32> %v1, <4 x i32> poison, <4 x i32> <i32 3, i32 1, i32 0, i32 2>
  ret <4 x i32> %v2
}

define <4 x i32> @permute_of_cast.sext(<4 x i8> %a, <4 x i8> %b) {
  %v0 = shufflevector <4 x i8> %a, <4 x i8> %b, <4 x i32> <i32 0, i32 4, i32 1, i32 5>
  %v1 = sext <4 x i8> %v0 to <4 x i32>
  %v2 = shufflevector <4 x i32> %v1, <4 x i32> poison, <4 x i32> <i32 3, i32 1, i32 0, i32 2>
  ret <4 x i32> %v2
}

define <4 x i8> @permute_of_cast.trunc(<4 x i32> %a, <4 x i32> %b) {
  %v0 = shufflevector <4 x i32> %a, <4 x i32> %b, <4 x i32> <i32 0, i32 4, i32 1, i32 5>
  %v1 = trunc <4 x i32> %v0 to <4 x i8>
  %v2 = shufflevector <4 x i8> %v1, <4 x i8> poison, <4 x i32> <i32 3, i32 1, i32 0, i32 2>
  ret <4 x i8> %v2
}

define <4 x double> @permute_of_cast.fpext(<4 x float> %a, <4 x float> %b) {
  %v0 = shufflevector <4 x float> %a, <4 x float> %b, <4 x i32> <i32 0, i32 4, i32 1, i32 5>
  %v1 = fpext <4 x float> %v0 to <4 x double>
  %v2 = shufflevector <4 x double> %v1, <4 x double> poison, <4 x i32> <i32 3, i32 1, i32 0, i32 2>
  ret <4 x double> %v2
}

define <4 x float> @permute_of_cast.fptrunc(<4 x double> %a, <4 x double> %b) {
  %v0 = shufflevector <4 x double> %a, <4 x double> %b, <4 x i32> <i32 0, i32 4, i32 1, i32 5>
  %v1 = fptrunc <4 x double> %v0 to <4 x float>
  %v2 = shufflevector <4 x float> %v1, <4 x float> poison, <4 x i32> <i32 3, i32 1, i32 0, i32 2>
  ret <4 x float> %v2
}

define <4 x float> @permute_of_cast.sitofp(<4 x i32> %a, <4 x i32> %b) {
  %v0 = shufflevector <4 x i32> %a, <4 x i32> %b, <4 x i32> <i32 0, i32 4, i32 1, i32 5>
  %v1 = sitofp <4 x i32> %v0 to <4 x float>
  %v2 = shufflevector <4 x float> %v1, <4 x float> poison, <4 x i32> <i32 3, i32 1, i32 0, i32 2>
  ret <4 x float> %v2
}

define <4 x float> @permute_of_cast.uitofp(<4 x i32> %a, <4 x i32> %b) {
  %v0 = shufflevector <4 x i32> %a, <4 x i32> %b, <4 x i32> <i32 0, i32 4, i32 1, i32 5>
  %v1 = uitofp <4 x i32> %v0 to <4 x float>
  %v2 = shufflevector <4 x float> %v1, <4 x float> poison, <4 x i32> <i32 3, i32 1, i32 0, i32 2>
  ret <4 x float> %v2
}

define <4 x i32> @permute_of_cast.fptosi(<4 x float> %a, <4 x float> %b) {
  %v0 = shufflevector <4 x float> %a, <4 x float> %b, <4 x i32> <i32 0, i32 4, i32 1, i32 5>
  %v1 = fptosi <4 x float> %v0 to <4 x i32>
  %v2 = shufflevector <4 x i32> %v1, <4 x i32> poison, <4 x i32> <i32 3, i32 1, i32 0, i32 2>
  ret <4 x i32> %v2
}

define <4 x i32> @permute_of_cast.fptoui(<4 x float> %a, <4 x float> %b) {
  %v0 = shufflevector <4 x float> %a, <4 x float> %b, <4 x i32> <i32 0, i32 4, i32 1, i32 5>
  %v1 = fptoui <4 x float> %v0 to <4 x i32>
  %v2 = shufflevector <4 x i32> %v1, <4 x i32> poison, <4 x i32> <i32 3, i32 1, i32 0, i32 2>
  ret <4 x i32> %v2
}

define <4 x i32> @permute_of_vector_select(<4 x i1> %c, <4 x i32> %a) {
  %v0 = shufflevector <4 x i1> %c, <4 x i1> poison, <4 x i32> <i32 3, i32 1, i32 0, i32 2>
  %v1 = shufflevector <4 x i32> %a, <4 x i32> poison, <4 x i32> <i32 3, i32 1, i32 0, i32 2>
  %v2 = select <4 x i1> %v0, <4 x i32> %v1, <4 x i32> <i32 3, i32 5, i32 7, i32 9>
  %v3 = shufflevector <4 x i32> %v2, <4 x i32> poison, <4 x i32> <i32 2, i32 1, i32 3, i32 0>
  ret <4 x i32> %v3
}

define <4 x i32> @permute_of_select(i1 %c) {
  %v0 = select i1 %c, <4 x i32> <i32 11, i32 6, i32 13, i32 10>, <4 x i32> <i32 3, i32 5, i32 7, i32 9>
  %v1 = shufflevector <4 x i32> %v0, <4 x i32> poison, <4 x i32> <i32 3, i32 1, i32 0, i32 2>
  ret <4 x i32> %v1
}
