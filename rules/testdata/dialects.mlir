func.func @index_cast_of_ext.index_cast_extsi(%x: i8) -> index {
  %a = arith.extsi %x : i8 to i32
  %r = arith.index_cast %a : i32 to index
  return %r : index
}

func.func @index_cast_pair_via_i64.index_cast_extsi(%x: index) -> index {
  %a = arith.index_cast %x : index to i64
  %r = arith.index_cast %a : i64 to index
  return %r : index
}

func.func @index_cast_pair_via_index.index_cast_extsi.i1(%x: i1) -> i1 {
  %a = arith.index_cast %x : i1 to index
  %r = arith.index_cast %a : index to i1
  return %r : i1
}

func.func @index_cast_pair_via_index.index_cast_extsi.i8(%x: i8) -> i8 {
  %a = arith.index_cast %x : i8 to index
  %r = arith.index_cast %a : index to i8
  return %r : i8
}

func.func @index_cast_pair_via_index.index_cast_extsi.i16(%x: i16) -> i16 {
  %a = arith.index_cast %x : i16 to index
  %r = arith.index_cast %a : index to i16
  return %r : i16
}

func.func @index_cast_pair_via_index.index_cast_extsi.i32(%x: i32) -> i32 {
  %a = arith.index_cast %x : i32 to index
  %r = arith.index_cast %a : index to i32
  return %r : i32
}

func.func @index_cast_of_ext.index_castui_extui(%x: i8) -> index {
  %a = arith.extui %x : i8 to i32
  %r = arith.index_castui %a : i32 to index
  return %r : index
}

func.func @index_cast_pair_via_i64.index_castui_extui(%x: index) -> index {
  %a = arith.index_castui %x : index to i64
  %r = arith.index_castui %a : i64 to index
  return %r : index
}

func.func @index_cast_pair_via_index.index_castui_extui.i1(%x: i1) -> i1 {
  %a = arith.index_castui %x : i1 to index
  %r = arith.index_castui %a : index to i1
  return %r : i1
}

func.func @index_cast_pair_via_index.index_castui_extui.i8(%x: i8) -> i8 {
  %a = arith.index_castui %x : i8 to index
  %r = arith.index_castui %a : index to i8
  return %r : i8
}

func.func @index_cast_pair_via_index.index_castui_extui.i16(%x: i16) -> i16 {
  %a = arith.index_castui %x : i16 to index
  %r = arith.index_castui %a : index to i16
  return %r : i16
}

func.func @index_cast_pair_via_index.index_castui_extui.i32(%x: i32) -> i32 {
  %a = arith.index_castui %x : i32 to index
  %r = arith.index_castui %a : index to i32
  return %r : i32
}

func.func @extf_of_truncf_contract(%x: f64) -> f64 {
  %a = arith.truncf %x fastmath<contract> : f64 to f32
  %r = arith.extf %a fastmath<contract> : f32 to f64
  return %r : f64
}

func.func @rounding_div_by_one.ceildivui(%x: i32) -> i32 {
  %one = arith.constant 1 : i32
  %r = arith.ceildivui %x, %one : i32
  return %r : i32
}

func.func @rounding_div_of_zero.ceildivui(%x: i32) -> i32 {
  %zero = arith.constant 0 : i32
  %r = arith.ceildivui %zero, %x : i32
  return %r : i32
}

func.func @rounding_div_by_self.ceildivui(%x: i32) -> i32 {
  %r = arith.ceildivui %x, %x : i32
  return %r : i32
}

func.func @ceildivui_of_muli(%x: i32, %y: i32) -> i32 {
  %a = arith.muli %x, %y overflow<nuw> : i32
  %r = arith.ceildivui %a, %y : i32
  return %r : i32
}

func.func @rounding_div_by_one.ceildivsi(%x: i32) -> i32 {
  %one = arith.constant 1 : i32
  %r = arith.ceildivsi %x, %one : i32
  return %r : i32
}

func.func @rounding_div_of_zero.ceildivsi(%x: i32) -> i32 {
  %zero = arith.constant 0 : i32
  %r = arith.ceildivsi %zero, %x : i32
  return %r : i32
}

func.func @rounding_div_by_self.ceildivsi(%x: i32) -> i32 {
  %r = arith.ceildivsi %x, %x : i32
  return %r : i32
}

func.func @rounding_div_of_nsw_muli.ceildivsi(%x: i32, %y: i32) -> i32 {
  %a = arith.muli %x, %y overflow<nsw> : i32
  %r = arith.ceildivsi %a, %y : i32
  return %r : i32
}

func.func @rounding_div_by_one.floordivsi(%x: i32) -> i32 {
  %one = arith.constant 1 : i32
  %r = arith.floordivsi %x, %one : i32
  return %r : i32
}

func.func @rounding_div_of_zero.floordivsi(%x: i32) -> i32 {
  %zero = arith.constant 0 : i32
  %r = arith.floordivsi %zero, %x : i32
  return %r : i32
}

func.func @rounding_div_by_self.floordivsi(%x: i32) -> i32 {
  %r = arith.floordivsi %x, %x : i32
  return %r : i32
}

func.func @rounding_div_of_nsw_muli.floordivsi(%x: i32, %y: i32) -> i32 {
  %a = arith.muli %x, %y overflow<nsw> : i32
  %r = arith.floordivsi %a, %y : i32
  return %r : i32
}

func.func @addui_extended_overflow_zero(%x: i32) -> (i32, i1) {
  %k = arith.constant 0 : i32
  %r, %s = arith.addui_extended %x, %k : i32, i1
  return %r, %s : i32, i1
}

func.func @addui_extended_to_addi(%x: i32, %y: i32) -> i32 {
  %r, %s = arith.addui_extended %x, %y : i32, i1
  return %r : i32
}

func.func @mul_extended_high_zero.mului_zextOrSext(%x: i32) -> (i32, i32) {
  %k = arith.constant 0 : i32
  %r, %s = arith.mului_extended %x, %k : i32
  return %r, %s : i32, i32
}

func.func @mului_extended_high_one(%x: i32) -> (i32, i32) {
  %k = arith.constant 1 : i32
  %r, %s = arith.mului_extended %x, %k : i32
  return %r, %s : i32, i32
}

func.func @mul_extended_to_muli.mului_zextOrSext(%x: i32, %y: i32) -> i32 {
  %r, %s = arith.mului_extended %x, %y : i32
  return %r : i32
}

func.func @mul_extended_high_zero.mulsi_zextOrSext(%x: i32) -> (i32, i32) {
  %k = arith.constant 0 : i32
  %r, %s = arith.mulsi_extended %x, %k : i32
  return %r, %s : i32, i32
}

func.func @mulsi_extended_high_one(%x: i32) -> (i32, i32) {
  %k = arith.constant 1 : i32
  %r, %s = arith.mulsi_extended %x, %k : i32
  return %r, %s : i32, i32
}

func.func @mul_extended_to_muli.mulsi_zextOrSext(%x: i32, %y: i32) -> i32 {
  %r, %s = arith.mulsi_extended %x, %y : i32
  return %r : i32
}

func.func @rem_index_by_one.remui(%x: index) -> index {
  %k = arith.constant 1 : index
  %r = arith.remui %x, %k : index
  return %r : index
}

func.func @rem_index_by_one.remsi(%x: index) -> index {
  %k = arith.constant 1 : index
  %r = arith.remsi %x, %k : index
  return %r : index
}

func.func @minmax_index_absorbing.minui_minus_1(%x: index) -> index {
  %k = arith.constant 0 : index
  %r = arith.minui %x, %k : index
  return %r : index
}

func.func @minmax_index_identity.minui_minus_1(%x: index) -> index {
  %k = arith.constant -1 : index
  %r = arith.minui %x, %k : index
  return %r : index
}

func.func @minmax_index_identity.maxui_0(%x: index) -> index {
  %k = arith.constant 0 : index
  %r = arith.maxui %x, %k : index
  return %r : index
}

func.func @minmax_index_absorbing.maxui_0(%x: index) -> index {
  %k = arith.constant -1 : index
  %r = arith.maxui %x, %k : index
  return %r : index
}

func.func @addrspacecast_same_type(%p: !llvm.ptr) -> !llvm.ptr {
  %r = llvm.addrspacecast %p : !llvm.ptr to !llvm.ptr
  return %r : !llvm.ptr
}

func.func @extract_of_broadcast(%x: i32) -> i32 {
  %a = vector.broadcast %x : i32 to vector<4xi32>
  %r = vector.extract %a[1] : i32 from vector<4xi32>
  return %r : i32
}

func.func @extract_of_insert(%x: i32, %v: vector<4xi32>) -> i32 {
  %a = vector.insert %x, %v [1] : i32 into vector<4xi32>
  %r = vector.extract %a[1] : i32 from vector<4xi32>
  return %r : i32
}

func.func @insert_of_extract(%v: vector<4xi32>) -> vector<4xi32> {
  %a = vector.extract %v[1] : i32 from vector<4xi32>
  %r = vector.insert %a, %v [1] : i32 into vector<4xi32>
  return %r : vector<4xi32>
}

func.func @addi_of_subi_const(%x: i32) -> i32 {
  %c0 = arith.constant 805306367 : i32
  %t = arith.subi %x, %c0 : i32
  %c1 = arith.constant 2147483640 : i32
  %t2 = arith.addi %t, %c1 : i32
  return %t2 : i32
}

func.func @subi_of_addi_const(%x: i32) -> i32 {
  %c0 = arith.constant 7185477 : i32
  %t = arith.addi %x, %c0 : i32
  %c1 = arith.constant 12 : i32
  %t2 = arith.subi %t, %c1 : i32
  return %t2 : i32
}

func.func @subi_of_subi_const(%x: i32) -> i32 {
  %c0 = arith.constant 1396924416 : i32
  %t = arith.subi %x, %c0 : i32
  %c1 = arith.constant 15360 : i32
  %t2 = arith.subi %t, %c1 : i32
  return %t2 : i32
}

func.func @subi_of_const_minus_x(%x: i32) -> i32 {
  %c0 = arith.constant 2147483646 : i32
  %t = arith.subi %c0, %x : i32
  %c1 = arith.constant 18 : i32
  %t2 = arith.subi %t, %c1 : i32
  return %t2 : i32
}

func.func @subi_const_minus_subi(%x: i32) -> i32 {
  %c0 = arith.constant 33030144 : i32
  %t = arith.subi %x, %c0 : i32
  %c1 = arith.constant 5 : i32
  %t2 = arith.subi %c1, %t : i32
  return %t2 : i32
}

func.func @addi_of_muli_minus_one(%x: i32, %y: i32) -> i32 {
  %c0 = arith.constant -1 : i32
  %t = arith.muli %y, %c0 : i32
  %t2 = arith.addi %x, %t : i32
  return %t2 : i32
}

func.func @select_index_on_not(%c: i1, %x: index, %y: index) -> index {
  %true = arith.constant true
  %n = arith.xori %c, %true : i1
  %r = arith.select %n, %x, %y : index
  return %r : index
}
