define i8 @src(i8 %x, i8 %y, i8 %z) {
  %m = mul i8 %x, %z
  %a = add nsw i8 %m, %y
  %r = sub i8 %a, %y
  ret i8 %r
}

define i8 @tgt(i8 %x, i8 %y, i8 %z) {
  %m = mul i8 %x, %z
  ret i8 %m
}
