define i8 @src(i8 %x, i8 %C) {
  %p = call i8 @llvm.ctpop.i8(i8 %C)
  %ok = icmp eq i8 %p, 1
  call void @llvm.assume(i1 %ok)
  %r = urem i8 %x, %C
  ret i8 %r
}

define i8 @tgt(i8 %x, i8 %C) {
  %m = add i8 %C, -1
  %r = and i8 %x, %m
  ret i8 %r
}
