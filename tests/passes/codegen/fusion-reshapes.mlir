// RUN: mlird compile %s -p codegen-fuse-elementwise | FileCheck %s

// Neither product can be fused. Moving the reshape from one of them puts it behind the other, and
// that must not go on for ever.

// CHECK: func.func @main
// CHECK-COUNT-2: "reduction"
// CHECK: arith.subf
func.func @main(%a: tensor<6x4xf32>, %b: tensor<2x4xf32>, %c: tensor<4x3xf32>, %v: tensor<4xf32>,
                %flat: tensor<6xf32>, %rows: tensor<2x3xf32>) -> tensor<2x3xf32> {
  %0 = linalg.matvec ins(%a, %v : tensor<6x4xf32>, tensor<4xf32>) outs(%flat : tensor<6xf32>) -> tensor<6xf32>
  %1 = linalg.matmul ins(%b, %c : tensor<2x4xf32>, tensor<4x3xf32>) outs(%rows : tensor<2x3xf32>) -> tensor<2x3xf32>
  %2 = tensor.expand_shape %0 [[0, 1]] output_shape [2, 3] : tensor<6xf32> into tensor<2x3xf32>
  %empty = tensor.empty() : tensor<2x3xf32>
  %3 = linalg.sub ins(%2, %1 : tensor<2x3xf32>, tensor<2x3xf32>) outs(%empty : tensor<2x3xf32>) -> tensor<2x3xf32>
  return %3 : tensor<2x3xf32>
}
