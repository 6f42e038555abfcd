target datalayout = "e-i64:64-n8:16:32:64"

define i32 @freeze_undef_used_by_or(i32 %x) {
  %v0 = freeze i32 undef
  %v1 = or i32 %v0, %x
  ret i32 %v1
}

define <2 x i32> @freeze_const_undef_lanes() {
  %v0 = freeze <2 x i32> <i32 1, i32 undef>
  ret <2 x i32> %v0
}
