define i32 @src(i32 %x) {
  %m = and i32 %x, 255
  %c = icmp eq i32 %m, 0
  call void @llvm.assume(i1 %c)
  %r = and i32 %x, -16
  ret i32 %r
}

define i32 @tgt(i32 %x) {
  ret i32 %x
}
