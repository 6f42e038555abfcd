declare void @use(i16)

define i16 @src(i16 %x, i16 %y) {
  %a = xor i16 %x, 300
  call void @use(i16 %a)
  %b = xor i16 %y, 9000
  %r = xor i16 %a, %b
  ret i16 %r
}

define i16 @tgt(i16 %x, i16 %y) {
  %a = xor i16 %x, 300
  call void @use(i16 %a)
  %b = xor i16 %x, %y
  %r = xor i16 %b, 8708
  ret i16 %r
}
