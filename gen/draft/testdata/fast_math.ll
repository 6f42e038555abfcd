define float @src(float %x) {
  %a = fmul fast float %x, 3.0
  %b = fmul fast float %a, 5.0
  ret float %b
}

define float @tgt(float %x) {
  %b = fmul fast float %x, 15.0
  ret float %b
}
