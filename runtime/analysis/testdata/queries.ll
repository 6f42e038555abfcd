; Expected results of the analyses. A comment that starts with ? has a query, its operands and its result. The next
; instruction is the context op.
target datalayout = "e-i64:64"

@g = global [8 x i32] zeroinitializer, align 16
@h = global i32 0
@weak = extern_weak global i32

define void @bits(i8 %x, i8 %y, i8 range(i8 -3, 4) %small, i8 noundef %n) {
  %high = shl i8 %x, 4
  %odd = add i8 %high, 3
  %times = mul i8 %odd, 6
  %rest = urem i8 %x, 10
  %sum = add i8 %rest, %small
  %third = sdiv i8 %x, 3
  %wide = sext i8 %small to i32
  %count = call i8 @llvm.ctpop.i8(i8 %rest)
  %floor = call i8 @llvm.smax.i8(i8 %x, i8 -5)
  %clamp = call i8 @llvm.smin.i8(i8 %floor, i8 9)
  %bit = shl i8 1, %y
  %some = and i8 %bit, %x
  %minus = sub i8 0, %n
  %lowest = and i8 %minus, %n
  %square = mul nsw i8 %n, %n
  %unsure = mul nsw i8 %x, %x
  %frozen = freeze i8 %rest
  ; ? KnownZero %odd = 12
  ; ? KnownOne %times = 18
  ; ? SignedMin %sum = -3
  ; ? SignedMax %sum = 12
  ; ? SignedMax %third = 42
  ; ? NumSignBits %wide = 30
  ; ? UnsignedMax %count = 4
  ; ? SignedMin %clamp = -5
  ; ? IsKnownPowerOfTwo %bit = true
  ; ? IsKnownPowerOfTwoOrZero %some = true
  ; ? IsKnownPowerOfTwo %some = false
  ; ? IsKnownPowerOfTwoOrZero %lowest = true
  ; ? SignedMin %square = 0
  ; ? SignedMin %unsure = -128
  ; ? UnsignedMax %frozen = -1
  ret void
}

define void @wide(i64 %x, i32 %y, i128 %z) {
  %a = zext i64 %x to i128
  %b = zext i32 %y to i128
  %product = mul i128 %a, %b
  %top = lshr i128 %product, 64
  %high = trunc i128 %top to i64
  %up = shl i128 %z, 64
  %signed = sext i32 %y to i128
  ; ? UnsignedMax %high = 4294967295
  ; ? HaveNoCommonBits %a %up = true
  ; ? NumSignBits %signed = 97
  ; ? IsKnownPredicate sge %product 0 = true
  ret void
}

define void @masks(i8 %x, i8 %y, i8 noundef %m, i8 %u) {
  %notm = xor i8 %m, -1
  %a = and i8 %x, %notm
  %b = and i8 %m, %y
  %notu = xor i8 %u, -1
  %c = and i8 %x, %notu
  %d = and i8 %u, %y
  ; ? HaveNoCommonBits %a %b = true
  ; ? HaveNoCommonBits %m %a = true
  ; ? HaveNoCommonBits %c %d = false
  ret void
}

define void @orders(i8 noundef %x, i8 %y, i1 %c) {
  %or = or i8 %x, %y
  %and = and i8 %x, %y
  %next = add nsw i8 %x, 1
  %later = add nsw i8 %x, 3
  %rest = urem i8 %y, %x
  %either = select i1 %c, i8 1, i8 7
  ; ? IsKnownPredicate ule %and %or = true
  ; ? IsKnownPredicate ule %y %or = false
  ; ? CanAssumePredicate ule %y %or = true
  ; ? IsKnownPredicate sgt %next %x = true
  ; ? IsKnownPredicate ugt %next %x = false
  ; ? IsKnownPredicate slt %next %later = true
  ; ? IsKnownPredicate ult %rest %x = true
  ; ? IsKnownPredicate ne %either 3 = true
  ret void
}

define void @branches(i8 %x, i8 %y, i8 %z, i1 %flag) {
entry:
  %offset = add i8 %x, -10
  %inside = icmp ult i8 %offset, 5
  %low = and i8 %y, 3
  %aligned = icmp eq i8 %low, 0
  %below = icmp slt i8 %y, %z
  %two = select i1 %inside, i1 %aligned, i1 false
  %all = and i1 %two, %below
  %distance = sub nsw i8 %z, %y
  ; ? UnsignedMax %x = -1
  br i1 %all, label %yes, label %no
yes:
  ; ? UnsignedMin %x = 10
  ; ? UnsignedMax %x = 14
  ; ? KnownZero %y = 3
  ; ? IsKnownPredicate sge %z %y = true
  ; ? SignedMin %distance = 1
  ; ? IsKnownTrue %below = true
  ; ? IsNotPoison %x = true
  ; ? IsNotUndef %x = false
  br label %end
no:
  ; ? IsKnownFalse %all = true
  ; ? IsKnownFalse %inside = false
  br i1 %inside, label %end, label %outside
outside:
  ; ? IsKnownPredicate ne %x 12 = true
  ; ? IsKnownPredicate ne %x 15 = false
  br i1 %flag, label %same, label %same
same:
  ; ? IsKnownTrue %flag = false
  br label %end
end:
  ; ? UnsignedMin %x = 0
  ret void
}

define void @assumes(i8 %x) {
  %c = icmp ugt i8 %x, 7
  ; ? IsKnownTrue %c = false
  call void @llvm.assume(i1 %c)
  ; ? UnsignedMin %x = 8
  ret void
}

define void @cases(i8 %x) {
entry:
  switch i8 %x, label %other [ i8 4, label %some  i8 6, label %some  i8 0, label %end ]
some:
  ; ? KnownOne %x = 4
  ; ? UnsignedMax %x = 6
  br label %end
other:
  ; ? IsKnownNonZero %x = true
  ; ? IsKnownPredicate ne %x 6 = true
  br label %end
end:
  ret void
}

define void @loops(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %loop ]
  %j = phi i32 [ 0, %entry ], [ %j.next, %loop ]
  %bit = phi i32 [ 1, %entry ], [ %bit.next, %loop ]
  %i.next = add nsw i32 %i, 4
  %j.next = add i32 %j, 1
  %bit.next = shl nuw i32 %bit, 1
  %more = icmp ult i32 %j.next, 100
  ; ? SignedMin %i = 0
  ; ? KnownZero %i = -2147483645
  ; ? UnsignedMax %j = 99
  ; ? IsKnownPowerOfTwo %bit = true
  br i1 %more, label %loop, label %end
end:
  ; ? UnsignedMin %j.next = 100
  ret void
}

define void @cycle(i8 %x) {
entry:
  ret void
dead:
  %a = add i8 %b, %a
  %b = select i1 %c, i8 %a, i8 %b
  %c = xor i1 %c, true
  %f = fadd float %f, %f
  %v = insertelement <2 x i8> %v, i8 %a, i32 0
  ; ? IsKnownNonZero %a = false
  ; ? IsKnownNonZero %v = false
  ; ? IsNotPoison %b = false
  ; ? IsNotUndef %b = false
  ; ? IsKnownTrue %c = false
  ; ? IsKnownPredicate ult %a %b = false
  ; ? ImpliesPoison %x %a = false
  ; ? IsSignBitClear %f = false
  br label %dead
}

define void @implications(i8 %x, i8 %y, float %f, i1 %other) {
  %lt5 = icmp ult i8 %x, 5
  %lt9 = icmp slt i8 %x, 9
  %both = select i1 %other, i1 %lt5, i1 false
  %same = icmp samesign ult i8 %x, %y
  %signed = icmp sgt i8 %y, %x
  %plain = icmp ult i8 %x, %y
  %f1 = fcmp olt float %f, 1.0
  %f2 = fcmp ugt float %f, 2.0
  ; ? ImpliesCondition %both true %lt9 true = true
  ; ? ImpliesCondition %lt9 false %both false = true
  ; ? ImpliesCondition %lt9 true %lt5 true = false
  ; ? ImpliesCondition %same true %signed true = true
  ; ? ImpliesCondition %signed true %same true = true
  ; ? ImpliesCondition %plain true %signed true = false
  ; ? ImpliesCondition %f1 true %f2 false = true
  ; ? ImpliesCondition %f1 false %f2 true = false
  ; ? ImpliesPoison %lt5 %signed = true
  ; ? ImpliesPoison %same %signed = false
  ; ? ImpliesPoison %lt5 %both = false
  ret void
}

define void @poison(i8 noundef %x, i8 %y) {
  %frozen = freeze i8 %y
  %sum = add i8 %x, %frozen
  %promised = add nsw i8 %x, %frozen
  %amount = and i8 %x, 7
  %fits = shl i8 %x, %amount
  %far = shl i8 %x, %x
  %chosen = select i1 true, i8 %x, i8 %sum
  ; ? IsNotPoison %sum = true
  ; ? IsNotPoison %promised = false
  ; ? IsNotUndef %promised = true
  ; ? IsNotPoison %fits = true
  ; ? IsNotPoison %far = false
  ; ? IsNotPoison %chosen = true
  ; ? IsNotUndef %y = false
  ret void
}

define void @pointers(ptr %p, ptr noundef nonnull align 8 %q, i64 noundef %i, ptr addrspace(1) %far) {
  %slot = alloca i64, align 8
  %field = getelementptr inbounds { i32, i32 }, ptr %q, i64 %i, i32 1
  %anywhere = getelementptr i8, ptr %q, i64 %i
  %address = ptrtoint ptr %field to i64
  %constant = ptrtoint ptr getelementptr inbounds (i8, ptr @g, i64 8) to i64
  %nested = add i64 ptrtoint (ptr @g to i64), 0
  %x = load i8, ptr addrspace(1) %far
  ; ? IsKnownNonZero %p = false
  %y = load i8, ptr %p
  ; ? IsKnownNonZero %p = true
  ; ? IsKnownNonZero %far = false
  ; ? IsKnownNonZero %field = true
  ; ? IsKnownNonZero %anywhere = false
  ; ? IsNotPoison %anywhere = true
  ; ? KnownZero %address = 3
  ; ? KnownZero %constant = 7
  ; ? KnownZero %nested = 15
  ; ? IsKnownPredicate ne @g @h = true
  ; ? IsKnownPredicate ne @g @g = false
  ; ? IsKnownPredicate ne %slot @h = true
  ; ? IsKnownNonZero @weak = false
  ret void
}

define void @valid_null(ptr %p) null_pointer_is_valid {
  %slot = alloca i8
  %x = load i8, ptr %p
  ; ? IsKnownNonZero %p = false
  ; ? IsKnownNonZero %slot = false
  ret void
}

define void @lanes(i8 noundef %x, <vscale x 2 x i8> %v) {
  %small = and i8 %x, 15
  %first = insertelement <4 x i8> undef, i8 %small, i32 0
  %splat = shufflevector <4 x i8> %first, <4 x i8> undef, <4 x i32> zeroinitializer
  %holes = shufflevector <4 x i8> %first, <4 x i8> undef, <4 x i32> <i32 0, i32 poison, i32 0, i32 0>
  %masked = and <vscale x 2 x i8> %v, splat (i8 3)
  %one = extractelement <vscale x 2 x i8> %masked, i32 0
  ; ? UnsignedMax %splat = 15
  ; ? UnsignedMax %first = -1
  ; ? UnsignedMax %one = 3
  ; ? IsNotPoison %splat = true
  ; ? IsNotPoison %holes = false
  ; ? DemandedLanes %splat 0 14 = 1
  ; ? DemandedLanes %splat 1 15 = 0
  ; ? DemandedLanes %first 0 3 = 2
  ; ? DemandedLanes %first 1 2 = 0
  ret void
}

define void @demands(<4 x i8> %v, i8 %x, i8 %y) {
  %chosen = select <4 x i1> <i1 true, i1 false, i1 undef, i1 true>, <4 x i8> %v, <4 x i8> %v
  %pairs = bitcast <4 x i8> %v to <2 x i16>
  %quotient = udiv <4 x i8> %v, %v
  %frozen = freeze <4 x i8> %v
  %sign = icmp sgt i8 %x, -1
  %sum = add i8 %x, %y
  %high = ashr i8 %x, 6
  ; ? DemandedLanes %chosen 2 15 = 6
  ; ? DemandedLanes %pairs 0 2 = 12
  ; ? DemandedLanes %quotient 1 1 = 15
  ; ? DemandedLanes %frozen 0 5 = 5
  ; ? DemandedBits %sign 0 1 = -128
  ; ? DemandedBits %sum 1 4 = 7
  ; ? DemandedBits %high 0 12 = -128
  ret void
}

define void @floats(float noundef %x, i8 %n) {
entry:
  %size = call float @llvm.fabs.f32(float %x)
  %square = fmul float %x, %x
  %plus = fadd float %x, 0.0
  %whole = uitofp i8 %n to float
  %root = call float @llvm.sqrt.f32(float %whole)
  %finite = fcmp olt float %size, 0x7FF0000000000000
  ; ? IsSignBitClear %size = true
  ; ? IsSignBitClear %square = false
  ; ? PossibleClasses %square = 0b1111000011
  ; ? PossibleClasses %plus = 0b1111011111
  ; ? PossibleClasses %root = 0b0101000000
  br i1 %finite, label %yes, label %end
yes:
  ; ? PossibleClasses %x = 0b0111111000
  br label %end
end:
  ret void
}

define void @flushed(float %x) "denormal-fp-math"="preserve-sign" {
  %plus = fadd float %x, 0.0
  %size = call float @llvm.fabs.f32(float %x)
  %zero = fcmp oeq float %x, 0.0
  call void @llvm.assume(i1 %zero)
  ; ? PossibleClasses %plus = 0b1111111111
  ; ? PossibleClasses %x = 0b1111111111
  ; ? IsSignBitClear %size = true
  ret void
}
