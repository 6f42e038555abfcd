define i8 @f(i8 %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [0, %entry], [%j, %loop]
  %r = phi i8 [poison, %entry], [%i, %loop]
  %j = add i8 %i, 1
  %c = icmp eq i8 %j, 2
  br i1 %c, label %exit, label %loop
exit:
  ret i8 %r
}
