target datalayout = "e-i64:64-n8:16:32:64"

define i8 @sub_of_negatible_to_add(i32 %x, i32 %y) {
  %v0 = shl i32 %x, 8
  %v1 = shl i32 %y, 9
  %v2 = sub i32 %v0, %v1
  %v3 = trunc i32 %v2 to i8
  ret i8 %v3
}

define i64 @add_const_of_lshr_of_add(i64 range(i64 64, 0) %bytes, ptr %last_field) {
  %last = add i64 %bytes, -64
  store i64 %last, ptr %last_field
  %index = lshr i64 %last, 6
  %count = add nuw nsw i64 %index, 1
  ret i64 %count
}
