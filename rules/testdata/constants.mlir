func.func @arith.index_cast.constants() -> index {
  %a = arith.constant 7 : i32
  %r = arith.index_cast %a : i32 to index
  return %r : index
}

func.func @arith.index_castui.constants() -> index {
  %a = arith.constant 7 : i32
  %r = arith.index_castui %a : i32 to index
  return %r : index
}

func.func @arith.truncf_rounding.constants() -> f32 {
  %a = arith.constant 1.5 : f64
  %r = arith.truncf %a to_nearest_even : f64 to f32
  return %r : f32
}

func.func @arith.ceildivui.constants(%x: i32) -> i32 {
  %seven = arith.constant 7 : i32
  %two = arith.constant 2 : i32
  %r = arith.ceildivui %seven, %two : i32
  return %r : i32
}

func.func @arith.ceildivsi.constants(%x: i32) -> i32 {
  %seven = arith.constant 7 : i32
  %two = arith.constant 2 : i32
  %r = arith.ceildivsi %seven, %two : i32
  return %r : i32
}

func.func @arith.floordivsi.constants(%x: i32) -> i32 {
  %seven = arith.constant 7 : i32
  %two = arith.constant 2 : i32
  %r = arith.floordivsi %seven, %two : i32
  return %r : i32
}

func.func @arith.addui_zextOrSext.constants() -> (i32, i1) {
  %a = arith.constant -7 : i32
  %k = arith.constant 9 : i32
  %r, %s = arith.addui_extended %a, %k : i32, i1
  return %r, %s : i32, i1
}

func.func @arith.mului_zextOrSext.constants() -> (i32, i32) {
  %a = arith.constant -7 : i32
  %k = arith.constant 9 : i32
  %r, %s = arith.mului_extended %a, %k : i32
  return %r, %s : i32, i32
}

func.func @arith.mulsi_zextOrSext.constants() -> (i32, i32) {
  %a = arith.constant -7 : i32
  %k = arith.constant 9 : i32
  %r, %s = arith.mulsi_extended %a, %k : i32
  return %r, %s : i32, i32
}

func.func @math.isfinite.constants() -> i1 {
  %k = arith.constant 1.5 : f32
  %r = math.isfinite %k : f32
  return %r : i1
}

func.func @math.isinf.constants() -> i1 {
  %k = arith.constant 1.5 : f32
  %r = math.isinf %k : f32
  return %r : i1
}

func.func @math.isnan.constants() -> i1 {
  %k = arith.constant 1.5 : f32
  %r = math.isnan %k : f32
  return %r : i1
}

func.func @math.isnormal.constants() -> i1 {
  %k = arith.constant 1.5 : f32
  %r = math.isnormal %k : f32
  return %r : i1
}

func.func @vector.broadcast.constants() -> vector<4xi32> {
  %x = arith.constant 7 : i32
  %r = vector.broadcast %x : i32 to vector<4xi32>
  return %r : vector<4xi32>
}

func.func @vector.extract.constants() -> i32 {
  %v = arith.constant dense<[1, 2, 3, 4]> : vector<4xi32>
  %r = vector.extract %v[1] : i32 from vector<4xi32>
  return %r : i32
}

func.func @vector.insert.constants() -> vector<4xi32> {
  %v = arith.constant dense<[1, 2, 3, 4]> : vector<4xi32>
  %x = arith.constant 7 : i32
  %r = vector.insert %x, %v [1] : i32 into vector<4xi32>
  return %r : vector<4xi32>
}
