func.func @f(%x: i32) -> i32 {
  %r = d.pass %x volatile : i32
  return %r : i32
}
