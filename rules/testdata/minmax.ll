target datalayout = "e-i64:64-n8:16:32:64"

define <2 x i32> @minmax_of_dual_non_splat.umin_umax(<2 x i32> %x) {
  %v0 = call <2 x i32> @llvm.umax.v2i32(<2 x i32> %x, <2 x i32> <i32 10, i32 20>)
  %v1 = call <2 x i32> @llvm.umin.v2i32(<2 x i32> %v0, <2 x i32> <i32 5, i32 15>)
  ret <2 x i32> %v1
}

define <2 x i32> @minmax_of_dual_non_splat.umax_umin(<2 x i32> %x) {
  %v0 = call <2 x i32> @llvm.umin.v2i32(<2 x i32> %x, <2 x i32> <i32 5, i32 20>)
  %v1 = call <2 x i32> @llvm.umax.v2i32(<2 x i32> %v0, <2 x i32> <i32 10, i32 25>)
  ret <2 x i32> %v1
}

define <2 x i32> @minmax_of_dual_non_splat.smin_smax(<2 x i32> %x) {
  %v0 = call <2 x i32> @llvm.smax.v2i32(<2 x i32> %x, <2 x i32> <i32 10, i32 20>)
  %v1 = call <2 x i32> @llvm.smin.v2i32(<2 x i32> %v0, <2 x i32> <i32 5, i32 15>)
  ret <2 x i32> %v1
}

define <2 x i32> @minmax_of_dual_non_splat.smax_smin(<2 x i32> %x) {
  %v0 = call <2 x i32> @llvm.smin.v2i32(<2 x i32> %x, <2 x i32> <i32 5, i32 20>)
  %v1 = call <2 x i32> @llvm.smax.v2i32(<2 x i32> %v0, <2 x i32> <i32 10, i32 25>)
  ret <2 x i32> %v1
}

define i32 @select_range_check_to_clamp.selectOnICmp_true(i32 %x) {
  %offset = add i32 %x, 100
  %in_range = icmp ult i32 %offset, 151
  %negative = icmp slt i32 %x, 0
  %bound = select i1 %negative, i32 -100, i32 50
  %r = select i1 %in_range, i32 %x, i32 %bound
  ret i32 %r
}

define i32 @select_range_check_to_clamp.swappedSelectOnICmp_false(i32 %x) {
  %offset = add i32 %x, 100
  %out_of_range = icmp ugt i32 %offset, 150
  %large = icmp sgt i32 %x, 7
  %bound = select i1 %large, i32 50, i32 -100
  %r = select i1 %out_of_range, i32 %bound, i32 %x
  ret i32 %r
}

define i8 @select_range_check_to_trunc_of_clamp.selectOnICmp_true(i32 %x) {
  %offset = add i32 %x, 100
  %in_range = icmp ult i32 %offset, 151
  %negative = icmp slt i32 %x, 0
  %bound = select i1 %negative, i8 -100, i8 50
  %narrow = trunc i32 %x to i8
  %r = select i1 %in_range, i8 %narrow, i8 %bound
  ret i8 %r
}

define i8 @select_range_check_to_trunc_of_clamp.swappedSelectOnICmp_false(i32 %x) {
  %offset = add i32 %x, 100
  %out_of_range = icmp ugt i32 %offset, 150
  %large = icmp sgt i32 %x, 7
  %bound = select i1 %large, i8 50, i8 -100
  %narrow = trunc i32 %x to i8
  %r = select i1 %out_of_range, i8 %bound, i8 %narrow
  ret i8 %r
}
