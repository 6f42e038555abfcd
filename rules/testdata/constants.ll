target datalayout = "e-i64:64-n8:16:32:64"

define i32 @abs.constants() {
  %v0 = call i32 @llvm.abs.i32(i32 -77, i1 false)
  ret i32 %v0
}

define i32 @expect.constants() {
  %v0 = call i32 @llvm.expect.i32(i32 77, i32 5)
  ret i32 %v0
}

define i32 @sadd_sat.constants() {
  %v0 = call i32 @llvm.sadd.sat.i32(i32 77, i32 5)
  ret i32 %v0
}

define i32 @ssub_sat.constants() {
  %v0 = call i32 @llvm.ssub.sat.i32(i32 77, i32 5)
  ret i32 %v0
}

define i32 @uadd_sat.constants() {
  %v0 = call i32 @llvm.uadd.sat.i32(i32 77, i32 5)
  ret i32 %v0
}

define i32 @usub_sat.constants() {
  %v0 = call i32 @llvm.usub.sat.i32(i32 77, i32 5)
  ret i32 %v0
}

define i32 @sshl_sat.constants() {
  %v0 = call i32 @llvm.sshl.sat.i32(i32 77, i32 5)
  ret i32 %v0
}

define i32 @ushl_sat.constants() {
  %v0 = call i32 @llvm.ushl.sat.i32(i32 77, i32 5)
  ret i32 %v0
}

define i8 @ucmp.constants() {
  %v0 = call i8 @llvm.ucmp.i8.i32(i32 77, i32 5)
  ret i8 %v0
}

define i8 @scmp.constants() {
  %v0 = call i8 @llvm.scmp.i8.i32(i32 77, i32 5)
  ret i8 %v0
}

define i32 @fshl.constants() {
  %v0 = call i32 @llvm.fshl.i32(i32 77, i32 5, i32 3)
  ret i32 %v0
}

define i32 @fshr.constants() {
  %v0 = call i32 @llvm.fshr.i32(i32 77, i32 5, i32 3)
  ret i32 %v0
}

define i32 @smul_fix.constants() {
  %v0 = call i32 @llvm.smul.fix.i32(i32 77, i32 5, i32 3)
  ret i32 %v0
}

define i32 @smul_fix_sat.constants() {
  %v0 = call i32 @llvm.smul.fix.sat.i32(i32 77, i32 5, i32 3)
  ret i32 %v0
}

define i32 @umul_fix.constants() {
  %v0 = call i32 @llvm.umul.fix.i32(i32 77, i32 5, i32 3)
  ret i32 %v0
}

define i32 @umul_fix_sat.constants() {
  %v0 = call i32 @llvm.umul.fix.sat.i32(i32 77, i32 5, i32 3)
  ret i32 %v0
}

define i32 @freeze.constants() {
  %v0 = freeze i32 7
  ret i32 %v0
}

define float @ceil.constants() {
  %v0 = call float @llvm.ceil.f32(float 6.25)
  ret float %v0
}

define float @fabs.constants() {
  %v0 = call float @llvm.fabs.f32(float 6.25)
  ret float %v0
}

define float @floor.constants() {
  %v0 = call float @llvm.floor.f32(float 6.25)
  ret float %v0
}

define float @ftrunc.constants() {
  %v0 = call float @llvm.trunc.f32(float 6.25)
  ret float %v0
}

define float @nearbyint.constants() {
  %v0 = call float @llvm.nearbyint.f32(float 6.25)
  ret float %v0
}

define float @rint.constants() {
  %v0 = call float @llvm.rint.f32(float 6.25)
  ret float %v0
}

define float @round.constants() {
  %v0 = call float @llvm.round.f32(float 6.25)
  ret float %v0
}

define float @roundeven.constants() {
  %v0 = call float @llvm.roundeven.f32(float 6.25)
  ret float %v0
}

define float @sqrt.constants() {
  %v0 = call float @llvm.sqrt.f32(float 6.25)
  ret float %v0
}

define i32 @fptosi_sat.constants() {
  %v0 = call i32 @llvm.fptosi.sat.i32.f32(float 6.25)
  ret i32 %v0
}

define i32 @fptoui_sat.constants() {
  %v0 = call i32 @llvm.fptoui.sat.i32.f32(float 6.25)
  ret i32 %v0
}

define float @copysign.constants() {
  %v0 = call float @llvm.copysign.f32(float 6.25, float -1.5)
  ret float %v0
}

define float @frem.constants() {
  %v0 = frem float 6.25, -1.5
  ret float %v0
}

define float @maximum.constants() {
  %v0 = call float @llvm.maximum.f32(float 6.25, float -1.5)
  ret float %v0
}

define float @maxnum.constants() {
  %v0 = call float @llvm.maxnum.f32(float 6.25, float -1.5)
  ret float %v0
}

define float @minimum.constants() {
  %v0 = call float @llvm.minimum.f32(float 6.25, float -1.5)
  ret float %v0
}

define float @minnum.constants() {
  %v0 = call float @llvm.minnum.f32(float 6.25, float -1.5)
  ret float %v0
}

define float @fma.constants() {
  %v0 = call float @llvm.fma.f32(float 6.25, float 2.0, float 1.0)
  ret float %v0
}

define float @fmuladd.constants() {
  %v0 = call float @llvm.fmuladd.f32(float 6.25, float 2.0, float 1.0)
  ret float %v0
}

define i1 @is_fpclass.constants() {
  %v0 = call i1 @llvm.is.fpclass.f32(float 1.5, i32 256)
  ret i1 %v0
}

define <4 x i32> @insertelement.constants() {
  %v0 = insertelement <4 x i32> <i32 1, i32 2, i32 3, i32 4>, i32 9, i64 2
  ret <4 x i32> %v0
}

define i32 @reduce_add.constants() {
  %v0 = call i32 @llvm.vector.reduce.add.v4i32(<4 x i32> <i32 3, i32 5, i32 7, i32 11>)
  ret i32 %v0
}

define i32 @reduce_and.constants() {
  %v0 = call i32 @llvm.vector.reduce.and.v4i32(<4 x i32> <i32 3, i32 5, i32 7, i32 11>)
  ret i32 %v0
}

define i32 @reduce_mul.constants() {
  %v0 = call i32 @llvm.vector.reduce.mul.v4i32(<4 x i32> <i32 3, i32 5, i32 7, i32 11>)
  ret i32 %v0
}

define i32 @reduce_or.constants() {
  %v0 = call i32 @llvm.vector.reduce.or.v4i32(<4 x i32> <i32 3, i32 5, i32 7, i32 11>)
  ret i32 %v0
}

define i32 @reduce_xor.constants() {
  %v0 = call i32 @llvm.vector.reduce.xor.v4i32(<4 x i32> <i32 3, i32 5, i32 7, i32 11>)
  ret i32 %v0
}

define i32 @reduce_umin.constants() {
  %v0 = call i32 @llvm.vector.reduce.umin.v4i32(<4 x i32> <i32 3, i32 5, i32 7, i32 11>)
  ret i32 %v0
}

define i32 @reduce_umax.constants() {
  %v0 = call i32 @llvm.vector.reduce.umax.v4i32(<4 x i32> <i32 3, i32 5, i32 7, i32 11>)
  ret i32 %v0
}

define i32 @reduce_smin.constants() {
  %v0 = call i32 @llvm.vector.reduce.smin.v4i32(<4 x i32> <i32 3, i32 5, i32 7, i32 11>)
  ret i32 %v0
}

define i32 @reduce_smax.constants() {
  %v0 = call i32 @llvm.vector.reduce.smax.v4i32(<4 x i32> <i32 3, i32 5, i32 7, i32 11>)
  ret i32 %v0
}

define { i32, i1 } @sadd_with_overflow.constants(i32 %x) {
  %v0 = call { i32, i1 } @llvm.sadd.with.overflow.i32(i32 poison, i32 %x)
  ret { i32, i1 } %v0
}

define { i32, i1 } @ssub_with_overflow.constants(i32 %x) {
  %v0 = call { i32, i1 } @llvm.ssub.with.overflow.i32(i32 poison, i32 %x)
  ret { i32, i1 } %v0
}

define { i32, i1 } @smul_with_overflow.constants(i32 %x) {
  %v0 = call { i32, i1 } @llvm.smul.with.overflow.i32(i32 poison, i32 %x)
  ret { i32, i1 } %v0
}

define { i32, i1 } @uadd_with_overflow.constants(i32 %x) {
  %v0 = call { i32, i1 } @llvm.uadd.with.overflow.i32(i32 poison, i32 %x)
  ret { i32, i1 } %v0
}

define { i32, i1 } @usub_with_overflow.constants(i32 %x) {
  %v0 = call { i32, i1 } @llvm.usub.with.overflow.i32(i32 poison, i32 %x)
  ret { i32, i1 } %v0
}

define { i32, i1 } @umul_with_overflow.constants(i32 %x) {
  %v0 = call { i32, i1 } @llvm.umul.with.overflow.i32(i32 poison, i32 %x)
  ret { i32, i1 } %v0
}

define i32 @add.constants() {
  %v0 = add i32 77, 5
  ret i32 %v0
}

define i32 @sub.constants() {
  %v0 = sub i32 77, 5
  ret i32 %v0
}

define i32 @mul.constants() {
  %v0 = mul i32 77, 5
  ret i32 %v0
}

define i32 @and.constants() {
  %v0 = and i32 77, 5
  ret i32 %v0
}

define i32 @or.constants() {
  %v0 = or i32 77, 5
  ret i32 %v0
}

define i32 @xor.constants() {
  %v0 = xor i32 77, 5
  ret i32 %v0
}

define i32 @shl.constants() {
  %v0 = shl i32 77, 5
  ret i32 %v0
}

define i32 @lshr.constants() {
  %v0 = lshr i32 77, 5
  ret i32 %v0
}

define i32 @ashr.constants() {
  %v0 = ashr i32 77, 5
  ret i32 %v0
}

define i32 @udiv.constants() {
  %v0 = udiv i32 77, 5
  ret i32 %v0
}

define i32 @sdiv.constants() {
  %v0 = sdiv i32 77, 5
  ret i32 %v0
}

define i32 @urem.constants() {
  %v0 = urem i32 77, 5
  ret i32 %v0
}

define i32 @srem.constants() {
  %v0 = srem i32 77, 5
  ret i32 %v0
}

define i32 @umin.constants() {
  %v0 = call i32 @llvm.umin.i32(i32 77, i32 5)
  ret i32 %v0
}

define i32 @umax.constants() {
  %v0 = call i32 @llvm.umax.i32(i32 77, i32 5)
  ret i32 %v0
}

define i32 @smin.constants() {
  %v0 = call i32 @llvm.smin.i32(i32 77, i32 5)
  ret i32 %v0
}

define i32 @smax.constants() {
  %v0 = call i32 @llvm.smax.i32(i32 77, i32 5)
  ret i32 %v0
}

define i1 @icmp.constants() {
  %v0 = icmp ult i32 77, 5
  ret i1 %v0
}

define i32 @ctpop.constants() {
  %v0 = call i32 @llvm.ctpop.i32(i32 77)
  ret i32 %v0
}

define i32 @bswap.constants() {
  %v0 = call i32 @llvm.bswap.i32(i32 77)
  ret i32 %v0
}

define i32 @bitreverse.constants() {
  %v0 = call i32 @llvm.bitreverse.i32(i32 77)
  ret i32 %v0
}

define i32 @ctlz.constants() {
  %v0 = call i32 @llvm.ctlz.i32(i32 76, i1 false)
  ret i32 %v0
}

define i32 @cttz.constants() {
  %v0 = call i32 @llvm.cttz.i32(i32 76, i1 false)
  ret i32 %v0
}

define i32 @select.constants() {
  %v0 = select i1 true, i32 7, i32 9
  ret i32 %v0
}

define float @fadd.constants() {
  %v0 = fadd float 6.25, -1.5
  ret float %v0
}

define float @fsub.constants() {
  %v0 = fsub float 6.25, -1.5
  ret float %v0
}

define float @fmul.constants() {
  %v0 = fmul float 6.25, -1.5
  ret float %v0
}

define float @fdiv.constants() {
  %v0 = fdiv float 6.25, -1.5
  ret float %v0
}

define i1 @fcmp.constants() {
  %v0 = fcmp olt float 6.25, -1.5
  ret i1 %v0
}

define float @fneg.constants() {
  %v0 = fneg float 1.5
  ret float %v0
}

define i32 @zext.constants() {
  %v0 = zext i8 7 to i32
  ret i32 %v0
}

define i32 @sext.constants() {
  %v0 = sext i8 7 to i32
  ret i32 %v0
}

define i8 @trunc.constants() {
  %v0 = trunc i32 7 to i8
  ret i8 %v0
}

define double @fpext.constants() {
  %v0 = fpext float 7.0 to double
  ret double %v0
}

define float @fptrunc.constants() {
  %v0 = fptrunc double 7.0 to float
  ret float %v0
}

define float @sitofp.constants() {
  %v0 = sitofp i32 7 to float
  ret float %v0
}

define float @uitofp.constants() {
  %v0 = uitofp i32 7 to float
  ret float %v0
}

define i32 @fptosi.constants() {
  %v0 = fptosi float 7.0 to i32
  ret i32 %v0
}

define i32 @fptoui.constants() {
  %v0 = fptoui float 7.0 to i32
  ret i32 %v0
}

define i32 @bitcast.constants() {
  %v0 = bitcast float 7.0 to i32
  ret i32 %v0
}

define i32 @extractelement.constants() {
  %v0 = extractelement <4 x i32> <i32 1, i32 2, i32 3, i32 4>, i64 2
  ret i32 %v0
}

define <2 x i32> @shufflevector.constants() {
  %v0 = shufflevector <4 x i32> <i32 1, i32 2, i32 3, i32 4>, <4 x i32> poison, <2 x i32> <i32 3, i32 0>
  ret <2 x i32> %v0
}

@table = external global [8 x i32]

define i32 @extractvalue.constants() {
  %v0 = extractvalue { i32, i8 } { i32 7, i8 1 }, 0
  ret i32 %v0
}

define { i32, i8 } @insertvalue.constants() {
  %v0 = insertvalue { i32, i8 } { i32 7, i8 1 }, i8 2, 1
  ret { i32, i8 } %v0
}

define ptr @getelementptr.constants() {
  %v0 = getelementptr i32, ptr @table, i64 2
  ret ptr %v0
}

define ptr @inttoptr.constants() {
  %v0 = inttoptr i64 0 to ptr
  ret ptr %v0
}

define i64 @ptrtoint.constants() {
  %v0 = ptrtoint ptr null to i64
  ret i64 %v0
}
