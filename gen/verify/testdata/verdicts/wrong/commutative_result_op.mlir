func.func @f(%x: i32) -> i32 {
  %r = d.negate %x : i32
  return %r : i32
}
