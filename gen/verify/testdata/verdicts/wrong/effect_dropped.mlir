func.func @f(%x: i32) -> i32 {
  %r = d.log %x : i32
  return %r : i32
}
