target datalayout = "e-i64:64-n8:16:32:64"

define float @buffer_load_demanded_lanes.raw_buffer_load(<4 x i32> %b, i32 %i) {
  %v0 = call <4 x float> @llvm.amdgcn.raw.buffer.load.v4f32(<4 x i32> %b, i32 %i, i32 0, i32 0)
  %v1 = extractelement <4 x float> %v0, i64 0
  ret float %v1
}

define float @buffer_load_demanded_lanes.raw_buffer_load_format(<4 x i32> %b, i32 %i) {
  %v0 = call <4 x float> @llvm.amdgcn.raw.buffer.load.format.v4f32(<4 x i32> %b, i32 %i, i32 0, i32 0)
  %v1 = extractelement <4 x float> %v0, i64 0
  ret float %v1
}

define float @buffer_load_demanded_lanes.raw_ptr_buffer_load(ptr %p, i32 %i) {
  %v0 = load ptr addrspace(8), ptr %p
  %v1 = call <4 x float> @llvm.amdgcn.raw.ptr.buffer.load.v4f32(ptr addrspace(8) %v0, i32 %i, i32 0, i32 0)
  %v2 = extractelement <4 x float> %v1, i64 0
  ret float %v2
}

define float @buffer_load_demanded_lanes.raw_ptr_buffer_load_format(ptr %p, i32 %i) {
  %v0 = load ptr addrspace(8), ptr %p
  %v1 = call <4 x float> @llvm.amdgcn.raw.ptr.buffer.load.format.v4f32(ptr addrspace(8) %v0, i32 %i, i32 0, i32 0)
  %v2 = extractelement <4 x float> %v1, i64 0
  ret float %v2
}

define float @buffer_load_demanded_lanes.struct_buffer_load(<4 x i32> %b, i32 %i) {
  %v0 = call <4 x float> @llvm.amdgcn.struct.buffer.load.v4f32(<4 x i32> %b, i32 0, i32 %i, i32 0, i32 0)
  %v1 = extractelement <4 x float> %v0, i64 0
  ret float %v1
}

define float @buffer_load_demanded_lanes.struct_buffer_load_format(<4 x i32> %b, i32 %i) {
  %v0 = call <4 x float> @llvm.amdgcn.struct.buffer.load.format.v4f32(<4 x i32> %b, i32 0, i32 %i, i32 0, i32 0)
  %v1 = extractelement <4 x float> %v0, i64 0
  ret float %v1
}

define float @buffer_load_demanded_lanes.struct_ptr_buffer_load(ptr %p, i32 %i) {
  %v0 = load ptr addrspace(8), ptr %p
  %v1 = call <4 x float> @llvm.amdgcn.struct.ptr.buffer.load.v4f32(ptr addrspace(8) %v0, i32 0, i32 %i, i32 0, i32 0)
  %v2 = extractelement <4 x float> %v1, i64 0
  ret float %v2
}

define float @buffer_load_demanded_lanes.struct_ptr_buffer_load_format(ptr %p, i32 %i) {
  %v0 = load ptr addrspace(8), ptr %p
  %v1 = call <4 x float> @llvm.amdgcn.struct.ptr.buffer.load.format.v4f32(ptr addrspace(8) %v0, i32 0, i32 %i, i32 0, i32 0)
  %v2 = extractelement <4 x float> %v1, i64 0
  ret float %v2
}

define i32 @shuffle_undemanded(<4 x float> %v, <4 x float> %w) {
  %v0 = shufflevector <4 x float> %v, <4 x float> %w, <4 x i32> <i32 0, i32 4, i32 1, i32 5>
  %v1 = bitcast <4 x float> %v0 to <4 x i32>
  %v2 = extractelement <4 x i32> %v1, i64 1
  ret i32 %v2
}

define void @shuffle_undemanded_operand(<4 x i8> %v, <4 x i8> %w, ptr %p) {
  %low = shufflevector <4 x i8> %v, <4 x i8> %w, <4 x i32> <i32 1, i32 0, i32 5, i32 4>
  %a = shufflevector <4 x i8> %low, <4 x i8> poison, <2 x i32> <i32 1, i32 0>
  store volatile <2 x i8> %a, ptr %p
  %b = shufflevector <4 x i8> %low, <4 x i8> poison, <3 x i32> <i32 0, i32 1, i32 0>
  store volatile <3 x i8> %b, ptr %p
  %high = shufflevector <4 x i8> %v, <4 x i8> %w, <4 x i32> <i32 5, i32 4, i32 1, i32 0>
  %c = shufflevector <4 x i8> %high, <4 x i8> poison, <2 x i32> <i32 1, i32 0>
  store volatile <2 x i8> %c, ptr %p
  %d = shufflevector <4 x i8> %high, <4 x i8> poison, <3 x i32> <i32 0, i32 1, i32 0>
  store volatile <3 x i8> %d, ptr %p
  ret void
}

define <2 x i8> @insert_undemanded_base(<2 x i8> %v, i8 %x) {
  %i = insertelement <2 x i8> %v, i8 %x, i64 0
  %r = shufflevector <2 x i8> %i, <2 x i8> poison, <2 x i32> zeroinitializer
  ret <2 x i8> %r
}
