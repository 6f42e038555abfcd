define i8 @src(i8 %x, i8 %C1, i8 %C2) {
  %a = add nsw i8 %x, %C1
  %b = add nsw i8 %a, %C2
  %o = call {i8, i1} @llvm.sadd.with.overflow.i8(i8 %C1, i8 %C2)
  %ov = extractvalue {i8, i1} %o, 1
  %ok = xor i1 %ov, true
  call void @llvm.assume(i1 %ok)
  ret i8 %b
}

define i8 @tgt(i8 %x, i8 %C1, i8 %C2) {
  %c = add i8 %C1, %C2
  %b = add nsw i8 %x, %c
  ret i8 %b
}
