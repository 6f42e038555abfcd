define i8 @src(<4 x i8> %v, i8 %x) {
  %a = insertelement <4 x i8> %v, i8 %x, i32 2
  %b = extractelement <4 x i8> %a, i32 2
  ret i8 %b
}

define i8 @tgt(<4 x i8> %v, i8 %x) {
  ret i8 %x
}
