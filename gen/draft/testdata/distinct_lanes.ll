define <2 x i8> @src(<2 x i8> %x) {
  %a = xor <2 x i8> %x, <i8 5, i8 33>
  %b = xor <2 x i8> %a, <i8 9, i8 70>
  ret <2 x i8> %b
}

define <2 x i8> @tgt(<2 x i8> %x) {
  %b = xor <2 x i8> %x, <i8 12, i8 103>
  ret <2 x i8> %b
}
