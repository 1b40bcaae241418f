// RUN: mlird-opt %s --codegen-vectorize-reductions='remarks reassociate=false' --verify-diagnostics
// RUN: mlird-opt %s --codegen-kernels='remarks reassociate=false' --verify-diagnostics
// RUN: mlird compile %s -p 'lower-to-llvm{remarks=true}' --emit obj -o %t.o 2>&1 | FileCheck %s
// CHECK: remark: 'linalg.reduce' is not vectorized: 'math.sin'

// Remarks are off by default, and do not change the code.
// RUN: mlird compile %s --emit obj -o %t.quiet.o 2>&1 | not grep remark
// RUN: cmp %t.o %t.quiet.o

!m = memref<64x64xf32>
!v = memref<64xf32>

func.func @vectorized(%x: !m, %y: !m, %z: !m) {
  linalg.matmul ins(%x, %y : !m, !m) outs(%z : !m)
  return
}

func.func @elementwise(%x: !m, %y: !m, %pairs: memref<64x2xf32>) {
  linalg.abs ins(%x : !m) outs(%y : !m)
  %0 = memref.subview %x[0, 0] [64, 2] [1, 1] : !m to memref<64x2xf32, strided<[64, 1]>>
  // expected-remark @+1 {{'linalg.abs' is not vectorized: it has fewer than 4 results in a row}}
  linalg.abs ins(%0 : memref<64x2xf32, strided<[64, 1]>>) outs(%pairs : memref<64x2xf32>)
  return
}

func.func @calls(%x: !m, %y: !v) {
  // expected-remark @+1 {{'math.sin' in its body has no form on vectors}}
  linalg.reduce ins(%x : !m) outs(%y : !v) dimensions = [1] (%term: f32, %sum: f32) {
    %0 = math.sin %term : f32
    %1 = arith.addf %0, %sum : f32
    linalg.yield %1 : f32
  }
  return
}

func.func @bools(%x: memref<64x64xi1>, %y: memref<64xi1>) {
  // expected-remark @+1 {{an operand's elements are not floats}}
  linalg.reduce { arith.ori } ins(%x : memref<64x64xi1>) outs(%y : memref<64xi1>) dimensions = [1]
  return
}

func.func @small(%x: !v, %y: memref<f32>) {
  // expected-remark @+1 {{its loops make fewer than 512 trips in all}}
  linalg.reduce { arith.addf } ins(%x : !v) outs(%y : memref<f32>) dimensions = [0]
  return
}

func.func @ordered(%x: !m, %y: memref<f32>) {
  // expected-remark @+1 {{fewer than 4 results in a row, and reassociate=false keeps the order}}
  linalg.reduce { arith.addf } ins(%x : !m) outs(%y : memref<f32>) dimensions = [0, 1]
  return
}
