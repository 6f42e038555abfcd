module attributes {llvm.data_layout = "e-i64:64-n8:16:32:64"} {
  llvm.mlir.global internal constant @text("a \22quoted\22 {\00") {addr_space = 0 : i32}
  llvm.func @personality(...) -> i32
  llvm.func @may_throw(i32) -> i32

  llvm.func internal @memory(%p: !llvm.ptr {llvm.noundef}, %n: i64) -> i32 attributes {dso_local} {
    %0 = llvm.mlir.constant(1 : i32) : i32
    %1 = llvm.alloca %0 x !llvm.struct<"pair", (i32, array<2 x ptr<1>>)> {alignment = 8 : i64} : (i32) -> !llvm.ptr
    llvm.intr.lifetime.start %1 : !llvm.ptr
    %2 = llvm.getelementptr inbounds|nuw %1[%n, 1, 0] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.struct<"pair", (i32, array<2 x ptr<1>>)>
    "llvm.intr.memcpy"(%2, %p, %n) <{arg_attrs = [{llvm.align = 8 : i64}, {llvm.align = 2 : i64}, {}], isVolatile = false}> : (!llvm.ptr, !llvm.ptr, i64) -> ()
    %3 = llvm.load volatile %2 {alignment = 4 : i64, nontemporal} : !llvm.ptr -> i32
    %4 = llvm.load %p atomic syncscope("x") acquire {alignment = 4 : i64} : !llvm.ptr -> i32
    llvm.store %3, %p {alignment = 4 : i64} : i32, !llvm.ptr
    %5 = llvm.or disjoint %3, %4 : i32
    %6 = "llvm.intr.ctlz"(%5) <{is_zero_poison = true}> : (i32) -> i32
    %7 = llvm.intr.smax(%6, %5) : (i32, i32) -> i32
    llvm.return %7 : i32
  }

  llvm.func @values(%v: vector<2xf32>, %s: !llvm.struct<packed (i1, f32)>, %i: i32) -> f32 attributes {personality = @personality} {
    %0 = llvm.shufflevector %v, %v[3, -1, 0] : vector<2xf32>
    %1 = llvm.extractelement %0[%i : i32] : vector<3xf32>
    %2 = llvm.fadd %1, %1 {fastmathFlags = #llvm.fastmath<nnan, nsz>} : f32
    %3 = llvm.fcmp "_true" %1, %2 : f32
    %4 = llvm.insertvalue %3, %s[0] : !llvm.struct<packed (i1, f32)>
    %5 = llvm.extractvalue %4[1] : !llvm.struct<packed (i1, f32)>
    %6 = llvm.invoke @may_throw(%i) to ^bb1 unwind ^bb2 : (i32) -> i32
  ^bb1:  // pred: ^bb0
    llvm.switch %6 : i32, ^bb3(%5 : f32) [
      1: ^bb3(%2 : f32)
    ]
  ^bb2:  // pred: ^bb0
    %7 = llvm.landingpad cleanup : !llvm.struct<(ptr, i32)>
    llvm.resume %7 : !llvm.struct<(ptr, i32)>
  ^bb3(%8: f32):  // 2 preds: ^bb1, ^bb1
    llvm.return %8 : f32
  }
}
