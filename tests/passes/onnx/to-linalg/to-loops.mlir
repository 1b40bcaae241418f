// The pipelines in docs/reference/onnx-operators.md.
// DEFINE: %{bufferize} = lower-to-linalg,one-shot-bufferize{bufferize-function-boundaries allow-return-allocs-from-loops}
// RUN: mlird compile %s -p '%{bufferize},convert-linalg-to-loops' \
// RUN:   | FileCheck %s -DFOR=scf.for --implicit-check-not=linalg. --implicit-check-not='tensor<'
// RUN: mlird compile %s -p '%{bufferize},convert-linalg-to-affine-loops' \
// RUN:   | FileCheck %s -DFOR=affine.for --implicit-check-not=linalg. --implicit-check-not='tensor<'

// CHECK: func.func @main(%arg0: memref<?x3xf32
// CHECK: [[FOR]]
// CHECK: arith.addf
// CHECK: [[FOR]]
// CHECK: arith.maximumf
func.func @main(%x: tensor<?x3xf32>, %axes: tensor<1xi64>) -> (tensor<f32>, tensor<?xf32>) {
  %0 = "onnx.ReduceSum"(%x) {keepdims = 0 : si64} : (tensor<?x3xf32>) -> tensor<f32>
  %1 = "onnx.ReduceMax"(%x, %axes) {keepdims = 0 : si64} : (tensor<?x3xf32>, tensor<1xi64>) -> tensor<?xf32>
  return %0, %1 : tensor<f32>, tensor<?xf32>
}
