define i64 @f(i64 %x) {
  %m = udiv i64 %x, 1000003
  %r = udiv i64 %m, 1000033
  ret i64 %r
}
