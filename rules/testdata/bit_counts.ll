target datalayout = "e-i64:64-n8:16:32:64"

define i32 @cttz_log2_of_shl(i32 %x, i32 %m, i32 %n) {
  %v0 = shl i32 1, %m
  %v1 = shl nuw i32 %v0, %n
  %v2 = udiv i32 %x, %v1
  ret i32 %v2
}

define i32 @cttz_log2_of_lshr(i1 %c, i32 %n) {
  %v0 = select i1 %c, i32 4, i32 16
  %v1 = lshr i32 %v0, %n
  %v2 = call i32 @llvm.cttz.i32(i32 %v1, i1 true)
  ret i32 %v2
}

define i32 @cttz_log2_of_zext(i32 %x, i8 %n) {
  %v0 = shl i8 1, %n
  %v1 = zext i8 %v0 to i32
  %v2 = udiv i32 %x, %v1
  ret i32 %v2
}

define i32 @cttz_log2_of_minmax.umin(i32 %x, i32 %n, i32 %m) {
  %v0 = shl i32 1, %n
  %v1 = shl i32 1, %m
  %v2 = call i32 @llvm.umin.i32(i32 %v0, i32 %v1)
  %v3 = udiv i32 %x, %v2
  ret i32 %v3
}

define i32 @cttz_log2_of_minmax.umax(i32 %x, i32 %n, i32 %m) {
  %v0 = shl i32 1, %n
  %v1 = shl i32 1, %m
  %v2 = call i32 @llvm.umax.i32(i32 %v0, i32 %v1)
  %v3 = udiv i32 %x, %v2
  ret i32 %v3
}

define i32 @bit_count_known_result.ctlz(i32 %x) {
  %v0 = and i32 %x, 15
  %v1 = or i32 %v0, 16
  %v2 = call i32 @llvm.ctlz.i32(i32 %v1, i1 false)
  ret i32 %v2
}

define i32 @bit_count_known_result.ctpop(i32 %n) {
  %v0 = shl nuw i32 4, %n
  %v1 = call i32 @llvm.ctpop.i32(i32 %v0)
  ret i32 %v1
}

define i32 @bit_count_known_result.cttz(i32 %x32) {
  %t0 = or  i32 %x32, 1
  %t1 = call i32 @llvm.cttz.i32(i32 %t0, i1 false)
  ret i32 %t1
}
