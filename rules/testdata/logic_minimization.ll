target datalayout = "e-i64:64-n8:16:32:64"

define i16 @logic_minimize(i1 %b, i1 %c, i16 %y16) {
  %t0 = xor  i16 %y16, 1
  %t1 = or  i16 %t0, 1
  %t2 = sub nsw i16 0, %t1
  %t3 = sub  i16 0, %t2
  ret i16 %t3
}

define i8 @and_not_subset_to_xor(i8 noundef %x, i8 %a, i8 %b, i8 %c) {
  %subset = and i8 %x, %a
  %inner = or i8 %x, %b
  %superset = or i8 %inner, %c
  %inverted = xor i8 %subset, -1
  %r = and i8 %inverted, %superset
  ret i8 %r
}
