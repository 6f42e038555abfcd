define i1 @src(i16 %x) {
  %a = icmp ugt i16 %x, 300
  %b = icmp ugt i16 %x, 9000
  %r = or i1 %a, %b
  ret i1 %r
}

define i1 @tgt(i16 %x) {
  %a = icmp ugt i16 %x, 300
  ret i1 %a
}
