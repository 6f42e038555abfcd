target datalayout = "e-i64:64-n8:16:32:64"

define <4 x i32> @sub_replace_undef_lanes(<4 x i32> %x) {
  %v0 = sub <4 x i32> <i32 1, i32 undef, i32 3, i32 4>, %x
  ret <4 x i32> %v0
}

define <4 x i32> @binop_replace_undef_lanes.udiv(<4 x i32> %x) {
  %v0 = udiv <4 x i32> %x, <i32 3, i32 undef, i32 5, i32 7>
  ret <4 x i32> %v0
}

define <4 x i32> @binop_replace_undef_lanes.sdiv(<4 x i32> %x) {
  %v0 = sdiv <4 x i32> %x, <i32 3, i32 undef, i32 5, i32 7>
  ret <4 x i32> %v0
}

define <4 x i32> @binop_replace_undef_lanes.urem(<4 x i32> %x) {
  %v0 = urem <4 x i32> %x, <i32 3, i32 undef, i32 5, i32 7>
  ret <4 x i32> %v0
}

define <4 x i32> @binop_replace_undef_lanes.srem(<4 x i32> %x) {
  %v0 = srem <4 x i32> %x, <i32 3, i32 undef, i32 5, i32 7>
  ret <4 x i32> %v0
}

define <4 x i32> @binop_replace_undef_lanes.add(<4 x i32> %x) {
  %v0 = add <4 x i32> %x, <i32 3, i32 undef, i32 5, i32 7>
  ret <4 x i32> %v0
}

define <4 x i32> @binop_replace_undef_lanes.and(<4 x i32> %x) {
  %v0 = and <4 x i32> %x, <i32 3, i32 undef, i32 5, i32 7>
  ret <4 x i32> %v0
}

define <4 x i32> @binop_replace_undef_lanes.shl(<4 x i32> %x) {
  %v0 = shl <4 x i32> %x, <i32 3, i32 undef, i32 5, i32 7>
  ret <4 x i32> %v0
}

define <4 x i32> @binop_replace_undef_lanes.lshr(<4 x i32> %x) {
  %v0 = lshr <4 x i32> %x, <i32 3, i32 undef, i32 5, i32 7>
  ret <4 x i32> %v0
}

define <4 x i32> @binop_replace_undef_lanes.ashr(<4 x i32> %x) {
  %v0 = ashr <4 x i32> %x, <i32 3, i32 undef, i32 5, i32 7>
  ret <4 x i32> %v0
}
