define i1 @src(i32 %x) {
entry:
  %c = icmp eq i32 %x, 41
  br i1 %c, label %t, label %f
f:
  %a = add i32 %x, 9
  %r = icmp eq i32 %a, 50
  ret i1 %r
t:
  ret i1 true
}

define i1 @tgt(i32 %x) {
entry:
  %c = icmp eq i32 %x, 41
  br i1 %c, label %t, label %f
f:
  ret i1 false
t:
  ret i1 true
}
