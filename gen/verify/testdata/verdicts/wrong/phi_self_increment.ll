define i8 @f() {
entry:
  br label %loop
loop:
  %r = phi i8 [0, %entry], [%j, %loop]
  %j = add i8 %r, 1
  %c = icmp eq i8 %j, 2
  br i1 %c, label %exit, label %loop
exit:
  ret i8 %r
}
