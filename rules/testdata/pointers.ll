; Each function is named after the rule that must fire in it. One that starts with "kept." must remain unchanged.

target datalayout = "e-p:64:64-p1:64:64-p2:64:64-i64:64-n8:16:32:64"

%row = type { i32, [8 x i32] }

@first = global [8 x i32] zeroinitializer
@second = global [8 x i32] zeroinitializer

declare void @use(ptr)
declare ptr @llvm.ptrmask.p0.i64(ptr, i64)

define ptr @gep_zero_offset(ptr %p) {
  %g = getelementptr %row, ptr %p, i64 0, i32 1, i64 -1
  ret ptr %g
}

define i64 @gep_const_to_i8(ptr %p) {
  %g = getelementptr inbounds %row, ptr %p, i64 1, i32 1
  %address = ptrtoint ptr %g to i64
  ret i64 %address
}

define ptr @gep_array_drop_leading_zero(ptr %p, i64 %i) {
  %g = getelementptr [0 x i32], ptr %p, i64 0, i64 %i
  ret ptr %g
}

define ptr @kept.round_trip(ptr %p) {
  %n = ptrtoint ptr %p to i64
  %q = inttoptr i64 %n to ptr
  ret ptr %q
}

define ptr addrspace(1) @addrspacecast_undef() {
  %q = addrspacecast ptr undef to ptr addrspace(1)
  ret ptr addrspace(1) %q
}

define ptr @addrspacecast_round_trip(ptr %p) {
  %q = addrspacecast ptr %p to ptr addrspace(1)
  %r = addrspacecast ptr addrspace(1) %q to ptr
  ret ptr %r
}

define ptr addrspace(2) @addrspacecast_of_addrspacecast(ptr %p) {
  %q = addrspacecast ptr %p to ptr addrspace(1)
  %r = addrspacecast ptr addrspace(1) %q to ptr addrspace(2)
  ret ptr addrspace(2) %r
}

define ptr @ptrmask_redundant(ptr %p) {
  %q = call ptr @llvm.ptrmask.p0.i64(ptr %p, i64 -1)
  ret ptr %q
}

define ptr @ptrmask_of_ptrmask(ptr %p) {
  %q = call ptr @llvm.ptrmask.p0.i64(ptr %p, i64 -4)
  %r = call ptr @llvm.ptrmask.p0.i64(ptr %q, i64 -16)
  ret ptr %r
}

define i64 @sub_const_ptrtoints() {
  %d = sub i64 ptrtoint (ptr getelementptr (i8, ptr @first, i64 4) to i64), ptrtoint (ptr getelementptr (i8, ptr @first, i64 12) to i64)
  ret i64 %d
}

define i64 @sub_gep_and_const_offset(ptr %p, i64 %i) {
  %g = getelementptr %row, ptr %p, i64 0, i32 1, i64 %i
  %a = ptrtoint ptr %g to i64
  %b = ptrtoint ptr %p to i64
  %d = sub i64 %a, %b
  ret i64 %d
}

define i64 @sub_gep_and_const_ptrtoint(i64 %i) {
  %g = getelementptr i32, ptr @first, i64 %i
  %a = ptrtoint ptr %g to i64
  %d = sub i64 %a, ptrtoint (ptr getelementptr (i8, ptr @first, i64 4) to i64)
  ret i64 %d
}

define i64 @sub_const_ptrtoint_and_gep(i64 %i) {
  %g = getelementptr i32, ptr @first, i64 %i
  %a = ptrtoint ptr %g to i64
  %d = sub i64 ptrtoint (ptr getelementptr (i8, ptr @first, i64 4) to i64), %a
  ret i64 %d
}

define i1 @icmp_gep_and_const_offset(ptr %p, i64 %i) {
  %g = getelementptr inbounds %row, ptr %p, i64 0, i32 1, i64 %i
  %c = icmp ult ptr %p, %g
  ret i1 %c
}

define i1 @icmp_geps_same_stride(ptr %p, i64 %i, i64 %j) {
  %g = getelementptr inbounds %row, ptr %p, i64 %i, i32 1
  %h = getelementptr inbounds %row, ptr %p, i64 %j, i32 1
  %c = icmp ult ptr %g, %h
  ret i1 %c
}

define i1 @icmp_gep_null(ptr %p, i64 %i) {
  %g = getelementptr inbounds i32, ptr %p, i64 %i
  %c = icmp eq ptr %g, null
  ret i1 %c
}

define i1 @kept.null_is_valid(ptr %p, i64 %i) null_pointer_is_valid {
  %g = getelementptr inbounds i32, ptr %p, i64 %i
  %c = icmp eq ptr %g, null
  ret i1 %c
}

define i1 @icmp_const_offsets(ptr %p) {
  %g = getelementptr inbounds i8, ptr %p, i64 -4
  %h = getelementptr inbounds i8, ptr %p, i64 4
  %c = icmp ult ptr %g, %h
  ret i1 %c
}

define i1 @kept.offset_may_wrap(ptr %p) {
  %g = getelementptr i8, ptr %p, i64 4
  %c = icmp ult ptr %p, %g
  ret i1 %c
}

define i1 @icmp_distinct_objects() {
  %c = icmp eq ptr getelementptr (i8, ptr @first, i64 28), @second
  ret i1 %c
}

define i1 @icmp_unescaped_alloca(ptr %p) {
  %s = alloca i32
  %c = icmp eq ptr %s, %p
  ret i1 %c
}

define i1 @kept.past_the_end() {
  %c = icmp eq ptr getelementptr (i8, ptr @first, i64 32), @second
  ret i1 %c
}

define ptr @gep_first_field_drop_zero(ptr %p, i64 %i) {
  %g = getelementptr { [4 x i32], i8 }, ptr %p, i64 0, i32 0, i64 %i
  ret ptr %g
}

define ptr @gep_of_gep_add_indices(ptr %p, i64 %i) {
  %n = sub i64 0, %i
  %g = getelementptr i32, ptr %p, i64 %i
  %h = getelementptr i32, ptr %g, i64 %n
  ret ptr %h
}

define ptr @gep_of_select_consts(i1 %c) {
  %p = select i1 %c, ptr @first, ptr @second
  %g = getelementptr i8, ptr %p, i64 4
  ret ptr %g
}

define ptr @extractelement_of_gep_scalar_base(ptr %p) {
  %g = getelementptr i32, ptr %p, <2 x i64> <i64 1, i64 2>
  %q = extractelement <2 x ptr> %g, i64 1
  ret ptr %q
}

define ptr @extractelement_of_gep_scalar_indices(i64 %i) {
  %g = getelementptr i32, <2 x ptr> <ptr @first, ptr @second>, i64 %i
  %q = extractelement <2 x ptr> %g, i64 1
  ret ptr %q
}

define i1 @icmp_ptrtoint_const(ptr %p) {
  %n = ptrtoint ptr %p to i64
  %c = icmp eq i64 %n, 0
  ret i1 %c
}

define i1 @icmp_inttoptr_const(i64 %n) {
  %p = inttoptr i64 %n to ptr
  %c = icmp eq ptr %p, null
  ret i1 %c
}

define ptr @gep_of_exact_div_index(ptr %p, i64 %n) {
  %i = sdiv exact i64 %n, 12
  %r = getelementptr [3 x i32], ptr %p, i64 %i
  ret ptr %r
}

define i1 @icmp_geps_to_offsets(ptr %p, i64 %i, i64 %j) {
  %g = getelementptr inbounds i32, ptr %p, i64 %i
  %h = getelementptr inbounds i8, ptr %p, i64 %j
  %c = icmp ult ptr %g, %h
  ret i1 %c
}
