// RUN: %exits 1 mlird compile %s 2>&1 | FileCheck %s --strict-whitespace --match-full-lines
// RUN: %exits 1 mlird compile %s --json | FileCheck %s --check-prefix=JSON

func.func @"é"(%a: i32) -> i64 { return %a : i64 }

//      CHECK:{{.*}}diagnostics.mlir:4:42: error: use of value '%a' expects different type than prior uses: 'i64' vs 'i32'
// CHECK-NEXT:func.func @"é"(%a: i32) -> i64 { return %a : i64 }
// CHECK-NEXT:                                        ^
// CHECK-NEXT:{{.*}}diagnostics.mlir:4:17: note: prior use here
// CHECK-NEXT:func.func @"é"(%a: i32) -> i64 { return %a : i64 }
// CHECK-NEXT:               ^

// JSON: "outcome":"error"
// JSON-SAME: {"severity":"error","message":"use of value {{.*}}","file":"{{.*}}diagnostics.mlir","line":4,"column":42,
// JSON-SAME: "pass":""
// JSON-SAME: "notes":[{"severity":"note","message":"prior use here"
