func.func @fptrunc_of_binop_fpext_const.fsub(%x: f16) -> f16 {
  %t = arith.extf %x : f16 to f32
  %c0 = arith.constant 15.75 : f32
  %v = arith.subf %t, %c0 : f32
  %t2 = arith.truncf %v : f32 to f16
  return %t2 : f16
}

func.func @fsub_of_fpcast_fneg.fptrunc(%x: f32, %y: f64) -> f32 {
  %v = arith.negf %y : f64
  %v2 = arith.truncf %v : f64 to f32
  %t = arith.subf %x, %v2 : f32
  return %t : f32
}

func.func @and_all_ones(%x: index) -> index {
  %c0 = arith.constant -1 : index
  %t = arith.andi %x, %c0 : index
  return %t : index
}

func.func @minmax_repeated_nested_operand.umin_umax(%x: index, %in: index, %in2: index) -> index {
  %t = arith.minui %x, %in : index
  %m = arith.minui %t, %in2 : index
  %t2 = arith.minui %m, %x : index
  return %t2 : index
}

func.func @minmax_repeated_nested_operand.umax_umin(%x: index, %in: index, %in2: index) -> index {
  %t = arith.maxui %x, %in : index
  %m = arith.maxui %t, %in2 : index
  %t2 = arith.maxui %m, %x : index
  return %t2 : index
}

func.func @minmax_repeated_nested_operand.smin_smax(%x: index, %in: index, %in2: index) -> index {
  %t = arith.minsi %x, %in : index
  %m = arith.minsi %t, %in2 : index
  %t2 = arith.minsi %m, %x : index
  return %t2 : index
}

func.func @minmax_repeated_nested_operand.smax_smin(%x: index, %in: index, %in2: index) -> index {
  %t = arith.maxsi %x, %in : index
  %m = arith.maxsi %t, %in2 : index
  %t2 = arith.maxsi %m, %x : index
  return %t2 : index
}

func.func @select_srem_two_to_and(%x: i32) -> i32 {
  %c0 = arith.constant 2 : i32
  %r = arith.remsi %x, %c0 : i32
  %c1 = arith.constant 0 : i32
  %t = arith.cmpi slt, %r, %c1 : i32
  %c2 = arith.constant 1 : i32
  %t2 = arith.select %t, %c2, %r : i32
  return %t2 : i32
}

func.func @select_of_add_and_sub(%c: i1, %x: i1, %a: i1, %b: i1) -> i1 {
  %v = arith.addi %x, %a : i1
  %v2 = arith.subi %x, %b : i1
  %t = arith.select %c, %v, %v2 : i1
  return %t : i1
}

func.func @select_of_sub_and_add(%c: i1, %x: i1, %b: i1, %a: i1) -> i1 {
  %v = arith.subi %x, %b : i1
  %v2 = arith.addi %x, %a : i1
  %t = arith.select %c, %v, %v2 : i1
  return %t : i1
}

func.func @binop_of_select_and_ext_condition.mul_sext(%c: i1, %a: i2, %b: i2) -> i2 {
  %t = arith.select %c, %a, %b : i2
  %t2 = arith.extsi %c : i1 to i2
  %t3 = arith.muli %t, %t2 : i2
  return %t3 : i2
}

func.func @logical_reassociate_bitwise.and_selectAnd(%x: i32, %y: i32, %c: i1) -> i1 {
  %v0 = arith.cmpi ule, %x, %y : i32
  %v1 = arith.andi %v0, %c : i1
  %v2 = arith.cmpi uge, %x, %y : i32
  %c0 = arith.constant false
  %v3 = arith.select %v1, %v2, %c0 : i1
  return %v3 : i1
}

func.func @logical_reassociate_bitwise.or_selectOr(%x: i32, %y: i32, %c: i1) -> i1 {
  %v0 = arith.cmpi ult, %x, %y : i32
  %v1 = arith.ori %v0, %c : i1
  %v2 = arith.cmpi ugt, %x, %y : i32
  %c0 = arith.constant true
  %v3 = arith.select %v1, %c0, %v2 : i1
  return %v3 : i1
}

func.func @binop_demanded_bits_known.sub(%x: i32, %y: i32) -> i8 {
  %c0 = arith.constant 8 : i32
  %v0 = arith.shli %x, %c0 : i32
  %c1 = arith.constant 9 : i32
  %v1 = arith.shli %y, %c1 : i32
  %v2 = arith.subi %v0, %v1 : i32
  %v3 = arith.trunci %v2 : i32 to i8
  return %v3 : i8
}

func.func @icmp_select_same_result(%c: i1, %y: index) -> i1 {
  %c0 = arith.constant 1 : index
  %v0 = arith.addi %y, %c0 : index
  %c1 = arith.constant 2 : index
  %v1 = arith.addi %y, %c1 : index
  %v2 = arith.select %c, %v0, %v1 : index
  %v3 = arith.cmpi ne, %v2, %y : index
  return %v3 : i1
}

func.func @fp_binop_of_select_consts.fsub(%c: i1) -> f32 {
  %c0 = arith.constant 3.0 : f32
  %c1 = arith.constant 5.0 : f32
  %v0 = arith.select %c, %c0, %c1 : f32
  %c2 = arith.constant 2.0 : f32
  %v1 = arith.subf %v0, %c2 : f32
  return %v1 : f32
}

func.func @add_const_of_sub_add_rhs(%x: i32, %y: i32) -> i32 {
  %c0 = arith.constant 6 : i32
  %v = arith.addi %y, %c0 : i32
  %v2 = arith.subi %x, %v : i32
  %c1 = arith.constant 241558 : i32
  %t = arith.addi %v2, %c1 : i32
  return %t : i32
}
