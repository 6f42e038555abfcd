define i1 @src(i8 %x) {
  %w = zext i8 %x to i32
  %r = icmp ult i32 %w, 77
  ret i1 %r
}

define i1 @tgt(i8 %x) {
  %r = icmp ult i8 %x, 77
  ret i1 %r
}
