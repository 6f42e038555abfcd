define i1 @f(<256 x i1> %v) {
  %z = zext <256 x i1> %v to <256 x i32>
  %s = call i32 @llvm.vector.reduce.add.v256i32(<256 x i32> %z)
  %r = icmp ugt i32 %s, 250
  ret i1 %r
}
