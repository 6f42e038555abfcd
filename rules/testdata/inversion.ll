target datalayout = "e-i64:64-n8:16:32:64"

define i32 @select_on_logic_not_lhs.and_or(i1 %c, i32 %a, i32 %b, i32 %x, i32 %y) {
  %v0 = xor i1 %c, true
  %v1 = icmp ult i32 %a, %b
  %v2 = and i1 %v0, %v1
  %v3 = select i1 %v2, i32 %x, i32 %y
  ret i32 %v3
}

define i32 @select_on_logic_not_lhs.selectAnd_selectOr(i1 %c, i32 %a, i32 %b, i32 %x, i32 %y) {
  %v0 = xor i1 %c, true
  %v1 = icmp ult i32 %a, %b
  %v2 = select i1 %v0, i1 %v1, i1 false
  %v3 = select i1 %v2, i32 %x, i32 %y
  ret i32 %v3
}

define i32 @select_on_logical_not_rhs.selectAnd_selectOr(i32 %a, i32 %b, i1 %c, i32 %x, i32 %y) {
  %v0 = icmp ult i32 %a, %b
  %v1 = xor i1 %c, true
  %v2 = select i1 %v0, i1 %v1, i1 false
  %v3 = select i1 %v2, i32 %x, i32 %y
  ret i32 %v3
}

define i32 @br_on_logic_not_lhs.and_or(i1 %c, i32 %a, i32 %b) {
  %v0 = xor i1 %c, true
  %v1 = icmp ult i32 %a, %b
  %v2 = and i1 %v0, %v1
  br i1 %v2, label %yes, label %no
yes:
  ret i32 1
no:
  ret i32 0
}

define i32 @br_on_logic_not_lhs.selectAnd_selectOr(i1 %c, i32 %a, i32 %b) {
  %v0 = xor i1 %c, true
  %v1 = icmp ult i32 %a, %b
  %v2 = select i1 %v0, i1 %v1, i1 false
  br i1 %v2, label %yes, label %no
yes:
  ret i32 1
no:
  ret i32 0
}

define i32 @br_on_logical_not_rhs.selectAnd_selectOr(i32 %a, i32 %b, i1 %c) {
  %v0 = icmp ult i32 %a, %b
  %v1 = xor i1 %c, true
  %v2 = select i1 %v0, i1 %v1, i1 false
  br i1 %v2, label %yes, label %no
yes:
  ret i32 1
no:
  ret i32 0
}

define i1 @not_de_morgan.and_or(i32 %a, i32 %b, i32 %x, i32 %y) {
  %v0 = icmp ult i32 %a, %b
  %v1 = icmp slt i32 %x, %y
  %v2 = and i1 %v0, %v1
  %v3 = xor i1 %v2, true
  ret i1 %v3
}

define i1 @not_de_morgan.selectAnd_selectOr(i32 %a, i32 %b, i32 %x, i32 %y) {
  %v0 = icmp ult i32 %a, %b
  %v1 = icmp slt i32 %x, %y
  %v2 = select i1 %v0, i1 %v1, i1 false
  %v3 = xor i1 %v2, true
  ret i1 %v3
}

define i32 @select_on_logic_not_lhs.or_and(i1 %c, i32 %a, i32 %b, i32 %x, i32 %y) {
  %v0 = xor i1 %c, true
  %v1 = icmp ult i32 %a, %b
  %v2 = or i1 %v0, %v1
  %v3 = select i1 %v2, i32 %x, i32 %y
  ret i32 %v3
}

define i32 @select_on_logic_not_lhs.selectOr_selectAnd(i1 %c, i32 %a, i32 %b, i32 %x, i32 %y) {
  %v0 = xor i1 %c, true
  %v1 = icmp ult i32 %a, %b
  %v2 = select i1 %v0, i1 true, i1 %v1
  %v3 = select i1 %v2, i32 %x, i32 %y
  ret i32 %v3
}

define i32 @select_on_logical_not_rhs.selectOr_selectAnd(i32 %a, i32 %b, i1 %c, i32 %x, i32 %y) {
  %v0 = icmp ult i32 %a, %b
  %v1 = xor i1 %c, true
  %v2 = select i1 %v0, i1 true, i1 %v1
  %v3 = select i1 %v2, i32 %x, i32 %y
  ret i32 %v3
}

define i32 @br_on_logic_not_lhs.or_and(i1 %c, i32 %a, i32 %b) {
  %v0 = xor i1 %c, true
  %v1 = icmp ult i32 %a, %b
  %v2 = or i1 %v0, %v1
  br i1 %v2, label %yes, label %no
yes:
  ret i32 1
no:
  ret i32 0
}

define i32 @br_on_logic_not_lhs.selectOr_selectAnd(i1 %c, i32 %a, i32 %b) {
  %v0 = xor i1 %c, true
  %v1 = icmp ult i32 %a, %b
  %v2 = select i1 %v0, i1 true, i1 %v1
  br i1 %v2, label %yes, label %no
yes:
  ret i32 1
no:
  ret i32 0
}

define i32 @br_on_logical_not_rhs.selectOr_selectAnd(i32 %a, i32 %b, i1 %c) {
  %v0 = icmp ult i32 %a, %b
  %v1 = xor i1 %c, true
  %v2 = select i1 %v0, i1 true, i1 %v1
  br i1 %v2, label %yes, label %no
yes:
  ret i32 1
no:
  ret i32 0
}

define i1 @not_de_morgan.or_and(i32 %a, i32 %b, i32 %x, i32 %y) {
  %v0 = icmp ult i32 %a, %b
  %v1 = icmp slt i32 %x, %y
  %v2 = or i1 %v0, %v1
  %v3 = xor i1 %v2, true
  ret i1 %v3
}

define i1 @not_de_morgan.selectOr_selectAnd(i32 %a, i32 %b, i32 %x, i32 %y) {
  %v0 = icmp ult i32 %a, %b
  %v1 = icmp slt i32 %x, %y
  %v2 = select i1 %v0, i1 true, i1 %v1
  %v3 = xor i1 %v2, true
  ret i1 %v3
}

define i32 @not_of_ashr(i32 %a, i32 %n) {
  %v0 = sub i32 5, %a
  %v1 = ashr i32 %v0, %n
  %v2 = xor i32 %v1, -1
  ret i32 %v2
}

define i32 @not_of_sext(i32 %a, i32 %b) {
  %v0 = icmp ult i32 %a, %b
  %v1 = sext i1 %v0 to i32
  %v2 = xor i32 %v1, -1
  ret i32 %v2
}

define i32 @not_of_trunc(i64 %a) {
  %v0 = xor i64 %a, -1
  %v1 = call i64 @llvm.smax.i64(i64 %v0, i64 5)
  %v2 = trunc i64 %v1 to i32
  %v3 = xor i32 %v2, -1
  ret i32 %v3
}

define i32 @not_of_reversal.bswap(i32 %a) {
  %v0 = sub i32 5, %a
  %v1 = call i32 @llvm.bswap.i32(i32 %v0)
  %v2 = xor i32 %v1, -1
  ret i32 %v2
}

define i32 @not_of_reversal.bitreverse(i32 %a) {
  %v0 = sub i32 5, %a
  %v1 = call i32 @llvm.bitreverse.i32(i32 %v0)
  %v2 = xor i32 %v1, -1
  ret i32 %v2
}

define i32 @not_of_bitcast(<2 x i16> %a) {
  %v0 = sub <2 x i16> splat (i16 5), %a
  %v1 = bitcast <2 x i16> %v0 to i32
  %v2 = xor i32 %v1, -1
  ret i32 %v2
}

define i32 @not_de_morgan.umin_umax(i32 %a, i32 %b) {
  %v0 = xor i32 %a, -1
  %v1 = sub i32 3, %b
  %v2 = call i32 @llvm.umin.i32(i32 %v0, i32 %v1)
  %v3 = sub i32 77, %v2
  ret i32 %v3
}

define i32 @not_de_morgan.umax_umin(i32 %a, i32 %b) {
  %v0 = sub i32 5, %a
  %v1 = sub i32 9, %b
  %v2 = call i32 @llvm.umax.i32(i32 %v0, i32 %v1)
  %v3 = xor i32 %v2, -1
  ret i32 %v3
}

define i32 @not_de_morgan.smin_smax(i32 %a, i32 %b) {
  %v0 = sub i32 5, %a
  %v1 = sub i32 9, %b
  %v2 = call i32 @llvm.smin.i32(i32 %v0, i32 %v1)
  %v3 = xor i32 %v2, -1
  ret i32 %v3
}

define i32 @not_of_add(i32 %x, i32 %y) {
  %v0 = add i32 %y, 5
  %v1 = and i32 %x, %v0
  %v2 = xor i32 %v1, %x
  ret i32 %v2
}

define i32 @not_of_select(i1 %c, i32 %a) {
  %v0 = xor i32 %a, -1
  %v1 = select i1 %c, i32 %v0, i32 5
  %v2 = sub i32 77, %v1
  ret i32 %v2
}

define i16 @not_of_xor(i1 %b, i1 %c, i8 %x8) {
  %t0 = xor  i8 %x8, -3
  %t1 = call i8 @llvm.umax.i8(i8 %t0, i8 7)
  %t2 = sub  i8 0, %t1
  %t3 = zext i8 %t2 to i16
  ret i16 %t3
}
