define i1 @f(float %x, ptr %p) {
  %m = fmul nsz nnan float %x, 0.0
  store float %m, ptr %p
  %b = bitcast float %m to i32
  %r = icmp slt i32 %b, 0
  ret i1 %r
}
