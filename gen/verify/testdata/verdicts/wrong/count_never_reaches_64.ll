define i1 @f(<64 x i1> %v) {
  %z = zext <64 x i1> %v to <64 x i32>
  %s = call i32 @llvm.vector.reduce.add.v64i32(<64 x i32> %z)
  %r = icmp eq i32 %s, 64
  ret i1 %r
}
