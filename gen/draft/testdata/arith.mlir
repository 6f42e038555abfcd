func.func @src(%x: i32) -> i32 {
  %c5 = arith.constant 5 : i32
  %c7 = arith.constant 70 : i32
  %a = arith.addi %x, %c5 : i32
  %b = arith.subi %c7, %a : i32
  return %b : i32
}
func.func @tgt(%x: i32) -> i32 {
  %c = arith.constant 65 : i32
  %b = arith.subi %c, %x : i32
  return %b : i32
}
func.func @src_i(%x: index) -> index {
  %c5 = arith.constant 5 : index
  %c7 = arith.constant 7 : index
  %a = arith.muli %x, %c5 : index
  %b = arith.muli %a, %c7 : index
  return %b : index
}
func.func @tgt_i(%x: index) -> index {
  %c = arith.constant 35 : index
  %b = arith.muli %x, %c : index
  return %b : index
}
