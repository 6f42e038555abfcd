define i128 @f(i128 %x) {
  %r = and i128 %x, 2081891093827469
  ret i128 %r
}
