// A failure in making an object is laid to its step, and keeps its code.
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: not mlird compile %s --emit obj -o x.o --json > reply.json
// RUN: grep '"pass": *"codegen-wrap-entry-points"' reply.json
// RUN: grep '"code": *"cannot-make-native"' reply.json

// RUN: not mlird compile %s --emit obj -o x.o --target-cpu haswell --trace trace --reproducer failure.mlir
// RUN: ls trace/*-codegen-wrap-entry-points.failed
// RUN: FileCheck %s --check-prefix=CUT < failure.mlir
// CUT: mlird.target_cpu = "haswell"
// CUT: memref<4xf32>
// CUT: pipeline: "builtin.module(codegen-wrap-entry-points,convert-bufferization-to-memref,
// RUN: not mlird compile failure.mlir 2>&1 | FileCheck %s
// RUN: not mlird-opt --run-reproducer failure.mlir 2>&1 | FileCheck %s

// RUN: mlird reduce %s --emit obj -o small.mlir 2>&1 | FileCheck %s --check-prefix=REDUCE
// RUN: not grep math.exp small.mlir
// RUN: not mlird compile small.mlir 2>&1 | FileCheck %s
// RUN: mlird reduce failure.mlir -o smaller.mlir 2>&1 | FileCheck %s --check-prefix=REDUCE
// RUN: not mlird compile smaller.mlir 2>&1 | FileCheck %s
// REDUCE: keeping: {{.*}} [in codegen-wrap-entry-points]

// So does IR that a step leaves invalid.
// RUN: echo 'func.func @f(%%m: memref<f32>) { memref.generic_atomic_rmw %%m[] : memref<f32> { ^bb0(%%x: f32): memref.atomic_yield %%x : f32 } return }' > atomic.mlir
// RUN: not mlird compile atomic.mlir --emit obj -o x.o --json | grep '"code": *"cannot-make-native"' | grep llvm.cmpxchg

// CHECK: error: entry point 'main' passes 'i24'
func.func @main(%x: tensor<4xf32>, %odd: i24) -> tensor<4xf32> {
  %0 = math.exp %x : tensor<4xf32>
  return %0 : tensor<4xf32>
}
