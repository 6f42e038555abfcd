func.func @f(%x: i32) -> i32 {
  %o = arith.constant 1 : i32
  %p = d.pick %x : i32
  "d.use"(%p) : (i32) -> ()
  %r = arith.andi %p, %o : i32
  return %r : i32
}
