define i1 @src(float %x) {
  %c = fcmp ord float %x, 0.0
  call void @llvm.assume(i1 %c)
  %r = fcmp oeq float %x, %x
  ret i1 %r
}

define i1 @tgt(float %x) {
  ret i1 true
}
