// RUN: ruleopt -canonicalize %s | FileCheck %s

// `func` and `constant` without their dialects, in the legacy MLIR syntax.
// CHECK-LABEL: @bare_names
// CHECK-NEXT: %[[R:.*]] = arith.constant 40 : i32
// CHECK-NEXT: return %[[R]]
func @bare_names() -> i32 {
  %five = constant 5 : i32
  %three = arith.constant 3 : i32
  %r = arith.shli %five, %three : i32
  return %r : i32
}
