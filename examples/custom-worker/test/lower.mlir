// RUN: acme-opt %s --acme-lower | FileCheck %s

// CHECK-LABEL: func.func @twice
// CHECK-SAME: (%[[HALF:.*]]: i32)
// CHECK: %[[WHOLE:.*]] = arith.addi %[[HALF]],
// CHECK-NEXT: return %[[WHOLE]]
func.func @twice(%half: i32) -> i32 {
  %whole = "acme.twice"(%half) : (i32) -> i32
  return %whole : i32
}
