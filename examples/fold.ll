define i32 @low_byte(i32 %x, i32 %y) {
  %sum = add i32 %x, %y
  %same = sub i32 %sum, %y
  %up = shl i32 %same, 24
  %down = lshr i32 %up, 24
  ret i32 %down
}
