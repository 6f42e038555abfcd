define i32 @src(i32 %x, i32 %y) {
  %a = lshr i32 %x, 3
  %b = sdiv i32 %a, 10
  ret i32 %b
}

define i32 @tgt(i32 %x, i32 %y) {
  %a = lshr i32 %x, 3
  %b = udiv i32 %a, 10
  ret i32 %b
}
