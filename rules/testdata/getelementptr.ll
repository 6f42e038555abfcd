target datalayout = "e-i64:64-n8:16:32:64"

define ptr @gep_const_to_i8(ptr %p, i64 %i) {
  %row = getelementptr i64, ptr %p, i64 %i
  %field = getelementptr i32, ptr %row, i64 3
  ret ptr %field
}

define ptr @gep_of_neg_exact_shr_index(ptr %end, i64 %bytes) {
  %count = ashr exact i64 %bytes, 3
  %negated = sub nsw i64 0, %count
  %begin = getelementptr inbounds i64, ptr %end, i64 %negated
  ret ptr %begin
}

define ptr @gep_of_gep_neg_index(ptr %p, i64 %size, i64 %count) {
  %end = getelementptr inbounds i64, ptr %p, i64 %size
  %negated = sub nsw i64 0, %count
  %begin = getelementptr inbounds i64, ptr %end, i64 %negated
  ret ptr %begin
}

define ptr @gep_offset_cancels_add_index(ptr %p, i64 %i, ptr %size_field) {
  %size = add nsw i64 %i, 1
  store i64 %size, ptr %size_field
  %end = getelementptr inbounds i64, ptr %p, i64 %size
  %last = getelementptr inbounds i8, ptr %end, i64 -8
  ret ptr %last
}
