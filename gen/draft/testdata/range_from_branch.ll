define i1 @src(i32 %x) {
entry:
  %c = icmp ult i32 %x, 100 ; comment
  br i1 %c, label %t, label %f
t:
  %r = icmp ult i32 %x, 200
  ret i1 %r
f:
  ret i1 false
}

define i1 @tgt(i32 %x) {
entry:
  %c = icmp ult i32 %x, 100
  br i1 %c, label %t, label %f
t:
  ret i1 true
f:
  ret i1 false
}
