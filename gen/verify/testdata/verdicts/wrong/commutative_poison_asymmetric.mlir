func.func @f(%x: i1) -> i1 {
  %z = arith.constant false
  %r = d.both %z, %x : i1
  return %r : i1
}
