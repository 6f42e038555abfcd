define i32 @src(<4 x i32> %v) {
  %s = shufflevector <4 x i32> %v, <4 x i32> poison, <4 x i32> <i32 3, i32 2, i32 1, i32 0>
  %r = extractelement <4 x i32> %s, i64 1
  ret i32 %r
}

define i32 @tgt(<4 x i32> %v) {
  %r = extractelement <4 x i32> %v, i64 2
  ret i32 %r
}
