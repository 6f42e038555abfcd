func.func @f(%x: i32) -> i32 {
  %z = arith.constant 0 : i32
  %r = d.minus %z, %x : i32
  return %r : i32
}
