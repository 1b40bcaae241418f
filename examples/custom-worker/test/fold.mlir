// RUN: acme-opt %S/../twice.mlir --acme-lower --canonicalize | FileCheck %s

// CHECK: %[[ANSWER:.*]] = arith.constant 42 : i32
// CHECK-NEXT: return %[[ANSWER]]
