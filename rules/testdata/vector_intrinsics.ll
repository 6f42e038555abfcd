target datalayout = "e-i64:64-n8:16:32:64"

define <4 x i32> @masked_load_zero_mask(ptr %p, <4 x i32> %x) {
  %v0 = call <4 x i32> @llvm.masked.load.v4i32.p0(ptr align 4 %p, <4 x i1> zeroinitializer, <4 x i32> %x)
  ret <4 x i32> %v0
}

define <4 x i32> @masked_load_to_load(ptr %p, <4 x i32> %x) {
  %v0 = call <4 x i32> @llvm.masked.load.v4i32.p0(ptr align 4 %p, <4 x i1> splat (i1 true), <4 x i32> %x)
  ret <4 x i32> %v0
}

define <4 x i32> @select_of_masked_load.masked_load(<4 x i1> %m, ptr %p, <4 x i32> %x, <4 x i32> %y) {
  %v0 = call <4 x i32> @llvm.masked.load.v4i32.p0(ptr align 4 %p, <4 x i1> %m, <4 x i32> %x)
  %v1 = select <4 x i1> %m, <4 x i32> %v0, <4 x i32> %y
  ret <4 x i32> %v1
}

define <4 x i32> @select_of_inverted_masked_load.masked_load(<4 x i1> %m, <4 x i32> %y, ptr %p, <4 x i32> %x) {
  %v0 = xor <4 x i1> %m, splat (i1 true)
  %v1 = call <4 x i32> @llvm.masked.load.v4i32.p0(ptr align 4 %p, <4 x i1> %v0, <4 x i32> %x)
  %v2 = select <4 x i1> %m, <4 x i32> %y, <4 x i32> %v1
  ret <4 x i32> %v2
}

define <4 x i32> @select_of_masked_load.masked_gather(<4 x i1> %m, <4 x ptr> %p, <4 x i32> %x, <4 x i32> %y) {
  %v0 = call <4 x i32> @llvm.masked.gather.v4i32.v4p0(<4 x ptr> align 4 %p, <4 x i1> %m, <4 x i32> %x)
  %v1 = select <4 x i1> %m, <4 x i32> %v0, <4 x i32> %y
  ret <4 x i32> %v1
}

define <4 x i32> @select_of_inverted_masked_load.masked_gather(<4 x i1> %m, <4 x i32> %y, <4 x ptr> %p, <4 x i32> %x) {
  %v0 = xor <4 x i1> %m, splat (i1 true)
  %v1 = call <4 x i32> @llvm.masked.gather.v4i32.v4p0(<4 x ptr> align 4 %p, <4 x i1> %v0, <4 x i32> %x)
  %v2 = select <4 x i1> %m, <4 x i32> %y, <4 x i32> %v1
  ret <4 x i32> %v2
}

define void @masked_store_zero_mask(<4 x i32> %x, ptr %p) {
  call void @llvm.masked.store.v4i32.p0(<4 x i32> %x, ptr align 4 %p, <4 x i1> splat (i1 false))
  ret void
}

define void @masked_store_to_store(<4 x i32> %x, ptr %p) {
  call void @llvm.masked.store.v4i32.p0(<4 x i32> %x, ptr align 4 %p, <4 x i1> splat (i1 true))
  ret void
}

define <4 x i1> @active_lane_mask_constants() {
  %v0 = call <4 x i1> @llvm.get.active.lane.mask.v4i1.i32(i32 1, i32 3)
  ret <4 x i1> %v0
}

define <4 x i32> @vector_reverse_to_shuffle(<4 x i32> %x) {
  %v0 = call <4 x i32> @llvm.vector.reverse.v4i32(<4 x i32> %x)
  ret <4 x i32> %v0
}

define <4 x i32> @vector_reverse_of_splat(i32 %x) {
  %v0 = insertelement <4 x i32> poison, i32 %x, i64 0
  %v1 = shufflevector <4 x i32> %v0, <4 x i32> poison, <4 x i32> <i32 0, i32 0, i32 0, i32 0>
  %v2 = call <4 x i32> @llvm.vector.reverse.v4i32(<4 x i32> %v1)
  ret <4 x i32> %v2
}

define <4 x i32> @vector_extract_insert_whole(<4 x i32> %x) {
  %v0 = call <4 x i32> @llvm.vector.extract.v4i32.v4i32(<4 x i32> %x, i64 0)
  ret <4 x i32> %v0
}

define <2 x i32> @vector_extract_to_shuffle(<4 x i32> %x) {
  %v0 = call <2 x i32> @llvm.vector.extract.v2i32.v4i32(<4 x i32> %x, i64 2)
  ret <2 x i32> %v0
}

define <vscale x 4 x i32> @vector_insert_of_extract(<vscale x 4 x i32> %x) {
  %v0 = call <2 x i32> @llvm.vector.extract.v2i32.nxv4i32(<vscale x 4 x i32> %x, i64 2)
  %v1 = call <vscale x 4 x i32> @llvm.vector.insert.nxv4i32.v2i32(<vscale x 4 x i32> %x, <2 x i32> %v0, i64 2)
  ret <vscale x 4 x i32> %v1
}

define <vscale x 4 x i32> @vector_reverse_of_reverse(<vscale x 4 x i32> %x) {
  %v0 = call <vscale x 4 x i32> @llvm.vector.reverse.nxv4i32(<vscale x 4 x i32> %x)
  %v1 = call <vscale x 4 x i32> @llvm.vector.reverse.nxv4i32(<vscale x 4 x i32> %v0)
  ret <vscale x 4 x i32> %v1
}
