// Ops of the dialects above llvm, in the ways that people write them.
#map = affine_map<(d0) -> (d0 + 1)>
#set = affine_set<(d0) : (d0 - 1 >= 0)>
!row = vector<4xf32>

module @outer attributes {demo.note = "a } in a string, café"} {
  func.func private @sink(f32 {demo.arg}) -> ()

  func.func @arithmetic(%a: i32, %b: i32 {demo.arg}, %f: f32, %v: !row, %t: tensor<?x2xi8>) -> (i32, i1) {
    %c-1 = arith.constant -1 : i32 // a comment with a {
    %0 = arith.addi %a, %c-1 overflow<nsw, nuw> {demo.note = 1 : i8} : i32 loc(#here)
    %1 = arith.divsi %0, %b exact : i32
    %2 = arith.cmpi sle, %1, %a : i32
    %3 = arith.select %2, %0, %1 : i32
    %4 = arith.cmpf une, %v, %v fastmath<nnan,nsz> : !row
    %5 = arith.select %4, %v, %v : vector<4xi1>, !row
    %6 = arith.trunci %3 overflow<nuw> : i32 to i8
    %7 = arith.truncf %f downward : f32 to bf16
    %8 = math.fma %f, %f, %f fastmath<fast> : f32
    %9 = math.powf %8, %f : f32
    %10 = arith.muli %t, %t : tensor<?x2xi8>
    %wide:2 = arith.mulsi_extended %a, %b : i32
    %sum, %carry = arith.addui_extended %wide#1, %wide : i32, i1
    %11 = vector.insert %9, %5[2] : f32 into !row
    %12 = vector.extract %11[1] : f32 from !row
    call @sink(%12) : (f32) -> ()
    %13 = vector.broadcast %12 : f32 to vector<2x3x4xf32>
    %14 = vector.extract %13[1, 0, 3] : f32 from vector<2x3x4xf32>
    %15 = vector.extract %13[1] : vector<3x4xf32> from vector<2x3x4xf32>
    return %sum, %carry : i32, i1
  }

  func.func @loops(%m: memref<?xf32, #map>, %n: index, %t: tensor<8xf32>, %mask: vector<4xi1>) -> f32 {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %zero = arith.constant 0.0 : f32
    %r = scf.for %i = %c0 to %n step %c1 iter_args(%acc = %zero) -> (f32) {
      %x = memref.load %m[%i] : memref<?xf32, #map>
      %big = arith.cmpf ogt, %x, %acc : f32
      %y = scf.if %big -> f32 {
        scf.yield %x : f32
      } else {
        scf.yield %acc : f32
      }
      scf.yield %y : f32
    }
    %w = scf.while (%k = %n) : (index) -> index {
      %more = arith.cmpi ne, %k, %c0 : index
      scf.condition(%more) %k : index
    } do {
    ^bb0(%k: index):
      %less = arith.subi %k, %c1 : index
      scf.yield %less : index
    }
    %s = scf.parallel (%i) = (%c0) to (%w) step (%c1) init (%r) -> f32 {
      scf.reduce(%r : f32) {
      ^bb0(%p: f32, %q: f32):
        %both = arith.addf %p, %q : f32
        scf.reduce.return %both : f32
      }
    }
    %all = scf.forall (%i) in (8) shared_outs(%o = %t) -> tensor<8xf32> {
      %one = tensor.extract_slice %t[%i] [1] [1] : tensor<8xf32> to tensor<1xf32>
      scf.forall.in_parallel {
        tensor.parallel_insert_slice %one into %o[%c0] [1] [1] : tensor<1xf32> into tensor<8xf32>
      }
    }
    %read = vector.mask %mask { vector.transfer_read %all[%c0], %s : tensor<8xf32>, vector<4xf32> } : vector<4xi1> -> vector<4xf32>
    %top = vector.reduction <maxnumf>, %read : vector<4xf32> into f32
    return %top : f32
  }

  func.func @branches(%c: i1, %x: i32) -> i32 {
    cf.cond_br %c weights([1, 2]), ^late, ^out(%x : i32)
  ^early:
    cf.switch %y : i32, [
      default: ^out(%y : i32),
      4: ^late
    ]
  ^late:
    %y = arith.muli %x, %x : i32
    cf.br ^early
  ^out(%r: i32 loc(#here)):
    return %r : i32
  }
}
#here = loc("file.c":1:2)
