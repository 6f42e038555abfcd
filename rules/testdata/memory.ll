; Each function is named after the rule that must fire in it. One that starts with "kept." must remain unchanged.

target datalayout = "e-p:64:64-p1:64:64-p2:64:64-i64:64-n8:16:32:64"

@one = constant i32 1
@two = constant i32 2
@table = constant [4 x i32] [i32 5, i32 6, i32 7, i32 1]
@floats = constant [3 x float] [float 1.0, float 2.0, float 1.0]

declare void @use(ptr)
declare void @fill(ptr) nounwind willreturn memory(argmem: write)
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
declare void @llvm.lifetime.start.p0(ptr)
declare void @llvm.lifetime.end.p0(ptr)
declare void @llvm.assume(i1)
declare i64 @llvm.objectsize.i64.p0(ptr, i1, i1, i1)
declare i1 @llvm.is.constant.i32(i32)
declare ptr @llvm.launder.invariant.group.p0(ptr)
declare ptr @llvm.strip.invariant.group.p0(ptr)

define i32 @load_available_value(ptr %p, i32 %x) {
  store i32 %x, ptr %p
  %v = load i32, ptr %p
  ret i32 %v
}

define i32 @kept.may_alias(ptr %p, ptr %q, i32 %x) {
  store i32 %x, ptr %p
  store i32 0, ptr %q
  %v = load i32, ptr %p
  ret i32 %v
}

define i32 @kept.call_between(ptr %p, i32 %x) {
  store i32 %x, ptr %p
  call void @use(ptr null)
  %v = load i32, ptr %p
  store i32 0, ptr %p
  ret i32 %v
}

define i32 @kept.volatile(ptr %p, i32 %x) {
  store volatile i32 %x, ptr %p
  store i32 %x, ptr %p
  %v = load volatile i32, ptr %p
  ret i32 %v
}

define i32 @kept.acquire(ptr noalias %p, ptr %q, i32 %x) {
  store i32 %x, ptr %p
  %f = load atomic i32, ptr %q acquire, align 4
  %v = load i32, ptr %p
  ret i32 %v
}

define float @load_available_value_cast.bitcast(ptr %p, i32 %x) {
  store i32 %x, ptr %p
  %v = load float, ptr %p
  ret float %v
}

define i64 @load_available_value_cast.ptrtoint(ptr %p, ptr %x) {
  store ptr %x, ptr %p
  %v = load i64, ptr %p
  ret i64 %v
}

define ptr @load_available_value_cast.inttoptr(ptr %p, i64 %x) {
  store i64 %x, ptr %p
  %v = load ptr, ptr %p
  ret ptr %v
}

define i32 @load_uninitialized(i64 %i) {
  %s = alloca [4 x i32]
  %g = getelementptr i32, ptr %s, i64 %i
  %v = load i32, ptr %g
  ret i32 %v
}

define i32 @load_undef_ptr() {
  %v = load i32, ptr undef
  ret i32 %v
}

define i32 @load_null_ptr() {
  %v = load i32, ptr null
  ret i32 %v
}

define i32 @load_of_select_available(i1 %c) {
  %p = select i1 %c, ptr @one, ptr @two
  %v = load i32, ptr %p
  ret i32 %v
}

define i32 @load_of_select_null(i1 %c, ptr %p) {
  %q = select i1 %c, ptr %p, ptr null
  %v = load i32, ptr %q
  ret i32 %v
}

define i32 @load_whole_object(i64 %i) {
  %g = getelementptr i32, ptr @one, i64 %i
  %v = load i32, ptr %g
  ret i32 %v
}

define void @store_whole_object(i64 %i) {
  %s = alloca i32
  %g = getelementptr i32, ptr %s, i64 %i
  store i32 1, ptr %g
  call void @use(ptr %s)
  ret void
}

define i32 @phi_of_loads(i1 %c, ptr %p, ptr %q) {
entry:
  br i1 %c, label %left, label %right
left:
  %x = load i32, ptr %p
  br label %join
right:
  %y = load i32, ptr %q
  br label %join
join:
  %v = phi i32 [ %x, %left ], [ %y, %right ]
  ret i32 %v
}

define ptr @kept.swifterror(i1 %c, ptr swifterror %p, ptr %q) {
entry:
  br i1 %c, label %left, label %right
left:
  %x = load ptr, ptr %p
  br label %join
right:
  %y = load ptr, ptr %q
  br label %join
join:
  %v = phi ptr [ %x, %left ], [ %y, %right ]
  ret ptr %v
}

define float @bitcast_of_load(ptr %p) {
  %v = load i32, ptr %p
  store i32 0, ptr %p
  %f = bitcast i32 %v to float
  ret float %f
}

define i32 @extractvalue_of_load(ptr %p) {
  %v = load { i32, i8 }, ptr %p
  %f = extractvalue { i32, i8 } %v, 0
  ret i32 %f
}

define void @store_redundant(ptr %p) {
  %v = load i32, ptr %p
  store i32 %v, ptr %p
  ret void
}

define void @store_dead(ptr %p) {
  store i8 1, ptr %p
  store i32 2, ptr %p
  ret void
}

define void @kept.partly_overwritten(ptr %p) {
  store i32 2, ptr %p
  store i8 1, ptr %p
  ret void
}

define void @call_removable() {
  %s = alloca i32
  call void @fill(ptr %s)
  ret void
}

define void @call_before_unreachable(ptr %p) {
  call void @fill(ptr %p)
  unreachable
}

define void @mem_write_no_op(ptr %p, ptr %q) {
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 0, i1 false)
  ret void
}

define void @store_of_bitcast(ptr %p, i32 %x) {
  %f = bitcast i32 %x to float
  store float %f, ptr %p
  ret void
}

define void @store_single_field_aggregate(ptr %p, i32 %x) {
  %v = insertvalue { i32 } poison, i32 %x, 0
  store { i32 } %v, ptr %p
  ret void
}

define void @memcpy_to_store(ptr %p, ptr %q, ptr %x) {
  store ptr %x, ptr %q
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 8, i1 false)
  ret void
}

define void @kept.unknown_bytes(ptr %p, ptr %q) {
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 8, i1 false)
  ret void
}

define void @memset_to_store.4_i32(ptr %p) {
  call void @llvm.memset.p0.i64(ptr %p, i8 3, i64 4, i1 false)
  ret void
}

define i32 @alloca_of_constant_copy(i64 %i) {
  %s = alloca [4 x i32]
  call void @llvm.memcpy.p0.p0.i64(ptr %s, ptr @table, i64 16, i1 false)
  %g = getelementptr i32, ptr %s, i64 %i
  %v = load i32, ptr %g
  ret i32 %v
}

define i32 @lifetime_of_constant_copy(i64 %i) {
  %s = alloca [4 x i32]
  call void @llvm.lifetime.start.p0(ptr %s)
  call void @llvm.memcpy.p0.p0.i64(ptr %s, ptr @table, i64 16, i1 false)
  %g = getelementptr i32, ptr %s, i64 %i
  %v = load i32, ptr %g
  call void @llvm.lifetime.end.p0(ptr %s)
  ret i32 %v
}

define i1 @cmp_load_from_const_array.icmp_compare(i64 %i) {
  %g = getelementptr inbounds i32, ptr @table, i64 %i
  %v = load i32, ptr %g
  %c = icmp ugt i32 %v, 5
  ret i1 %c
}

define i1 @cmp_load_from_const_array.fcmp_fcompare(i64 %i) {
  %g = getelementptr inbounds float, ptr @floats, i64 %i
  %v = load float, ptr %g
  %c = fcmp oeq float %v, 1.0
  ret i1 %c
}

define i1 @icmp_masked_load_from_const_array(i64 %i) {
  %g = getelementptr inbounds i32, ptr @table, i64 %i
  %v = load i32, ptr %g
  %m = and i32 %v, 3
  %c = icmp eq i32 %m, 1
  ret i1 %c
}

define void @assume_lifetime_before_unreachable(i1 %c) {
  call void @llvm.assume(i1 %c)
  unreachable
}

define void @lifetime_of_unread_alloca() {
  %s = alloca i32
  call void @llvm.lifetime.start.p0(ptr %s)
  call void @use(ptr null)
  call void @llvm.lifetime.end.p0(ptr %s)
  ret void
}

define void @lifetime_empty_range() {
  %s = alloca i32
  call void @llvm.lifetime.start.p0(ptr %s)
  call void @use(ptr %s)
  call void @llvm.lifetime.end.p0(ptr %s)
  call void @llvm.lifetime.start.p0(ptr %s)
  call void @llvm.lifetime.end.p0(ptr %s)
  ret void
}

define void @kept.sanitized() sanitize_address {
  %s = alloca i32
  call void @llvm.lifetime.start.p0(ptr %s)
  store i32 1, ptr %s
  call void @llvm.lifetime.end.p0(ptr %s)
  ret void
}

define i64 @objectsize_known() {
  %n = call i64 @llvm.objectsize.i64.p0(ptr getelementptr (i8, ptr @table, i64 4), i1 false, i1 false, i1 false)
  ret i64 %n
}

define i1 @is_constant_true() {
  %k = call i1 @llvm.is.constant.i32(i32 3)
  ret i1 %k
}

define ptr @invariant_group_of_invariant_group.launder_group(ptr %p) {
  %q = call ptr @llvm.strip.invariant.group.p0(ptr %p)
  %r = call ptr @llvm.launder.invariant.group.p0(ptr %q)
  ret ptr %r
}

define ptr @invariant_group_of_invariant_group.strip_group(ptr %p) {
  %q = call ptr @llvm.launder.invariant.group.p0(ptr %p)
  %r = call ptr @llvm.strip.invariant.group.p0(ptr %q)
  ret ptr %r
}

define ptr @invariant_group_of_null() {
  %q = call ptr @llvm.strip.invariant.group.p0(ptr null)
  ret ptr %q
}
