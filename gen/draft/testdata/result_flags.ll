define i32 @src(i32 %x) {
  %a = add nuw nsw i32 %x, 500
  %b = add nuw nsw i32 %a, 70
  ret i32 %b
}

define i32 @tgt(i32 %x) {
  %b = add nuw nsw i32 %x, 570
  ret i32 %b
}
