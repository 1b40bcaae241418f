// RUN: acme-translate --acme-list-ops %S/../twice.mlir | FileCheck %s

// CHECK: arith.constant
// CHECK-NEXT: acme.twice
// CHECK-NEXT: func.return
