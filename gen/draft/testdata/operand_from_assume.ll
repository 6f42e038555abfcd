define i32 @src(i32 %x, i32 %y) {
  %c = icmp ult i32 %x, %y
  call void @llvm.assume(i1 %c)
  %a = call i32 @llvm.uadd.sat.i32(i32 %x, i32 1)
  ret i32 %a
}

define i32 @tgt(i32 %x, i32 %y) {
  %a = add nuw i32 %x, 1
  ret i32 %a
}
