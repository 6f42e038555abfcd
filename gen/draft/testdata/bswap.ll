define i1 @src(i32 %x) {
  %a = call i32 @llvm.bswap.i32(i32 %x)
  %b = icmp eq i32 %a, 4660
  ret i1 %b
}

define i1 @tgt(i32 %x) {
  %b = icmp eq i32 %x, 873594880
  ret i1 %b
}
