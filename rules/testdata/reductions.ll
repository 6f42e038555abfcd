target datalayout = "e-i64:64-n8:16:32:64"

define i32 @reduce_single_lane.reduce_mul(<1 x i32> %x) {
  %v0 = call i32 @llvm.vector.reduce.mul.v1i32(<1 x i32> %x)
  ret i32 %v0
}

define i32 @reduce_single_lane.reduce_xor(<1 x i32> %x) {
  %v0 = call i32 @llvm.vector.reduce.xor.v1i32(<1 x i32> %x)
  ret i32 %v0
}

define i32 @reduce_single_lane.reduce_add(<2 x i32> noundef %in, i32 noundef %x, <2 x i32> noundef %in2) {
  %t = insertelement <2 x i32> %in, i32 %x, i16 0
  %v = shufflevector <2 x i32> %t, <2 x i32> %in2, <1 x i32> <i32 0>
  %t2 = call i32 @llvm.vector.reduce.add.v1i32(<1 x i32> %v)
  ret i32 %t2
}

define i32 @reduce_single_lane.reduce_or(<2 x i32> noundef %in, i32 noundef %x, <2 x i32> noundef %in2) {
  %t = insertelement <2 x i32> %in, i32 %x, i16 0
  %t2 = shufflevector <2 x i32> %t, <2 x i32> %in2, <1 x i32> <i32 0>
  %t3 = call i32 @llvm.vector.reduce.or.v1i32(<1 x i32> %t2)
  ret i32 %t3
}

define i32 @reduce_single_lane.reduce_and(<2 x i32> noundef %in, i32 noundef %x, <2 x i32> noundef %in2) {
  %t = insertelement <2 x i32> %in, i32 %x, i16 0
  %t2 = shufflevector <2 x i32> %t, <2 x i32> %in2, <1 x i32> <i32 0>
  %t3 = call i32 @llvm.vector.reduce.and.v1i32(<1 x i32> %t2)
  ret i32 %t3
}

define i32 @reduce_single_lane.reduce_umin(<2 x i32> noundef %in, i32 noundef %x, <2 x i32> noundef %in2) {
  %t = insertelement <2 x i32> %in, i32 %x, i16 0
  %t2 = shufflevector <2 x i32> %t, <2 x i32> %in2, <1 x i32> <i32 0>
  %t3 = call i32 @llvm.vector.reduce.umin.v1i32(<1 x i32> %t2)
  ret i32 %t3
}

define i32 @reduce_single_lane.reduce_umax(<2 x i32> noundef %in, i32 noundef %x, <2 x i32> noundef %in2) {
  %t = insertelement <2 x i32> %in, i32 %x, i16 0
  %t2 = shufflevector <2 x i32> %t, <2 x i32> %in2, <1 x i32> <i32 0>
  %t3 = call i32 @llvm.vector.reduce.umax.v1i32(<1 x i32> %t2)
  ret i32 %t3
}

define i32 @reduce_single_lane.reduce_smin(<2 x i32> noundef %in, i32 noundef %x, <2 x i32> noundef %in2) {
  %t = insertelement <2 x i32> %in, i32 %x, i16 0
  %t2 = shufflevector <2 x i32> %t, <2 x i32> %in2, <1 x i32> <i32 0>
  %t3 = call i32 @llvm.vector.reduce.smin.v1i32(<1 x i32> %t2)
  ret i32 %t3
}

define i32 @reduce_single_lane.reduce_smax(<2 x i32> noundef %in, i32 noundef %x, <2 x i32> noundef %in2) {
  %t = insertelement <2 x i32> %in, i32 %x, i16 0
  %t2 = shufflevector <2 x i32> %t, <2 x i32> %in2, <1 x i32> <i32 0>
  %t3 = call i32 @llvm.vector.reduce.smax.v1i32(<1 x i32> %t2)
  ret i32 %t3
}
