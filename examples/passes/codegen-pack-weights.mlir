// mlird compile codegen-pack-weights.mlir -p codegen-pack-weights
func.func @main(%x: tensor<60x2xf32>, %out: tensor<60x5xf32>) -> tensor<60x5xf32> {
  %w = arith.constant dense<[[1., 2., 3., 4., 5.], [6., 7., 8., 9., 10.]]> : tensor<2x5xf32>
  %0 = linalg.matmul ins(%x, %w : tensor<60x2xf32>, tensor<2x5xf32>)
      outs(%out : tensor<60x5xf32>) -> tensor<60x5xf32>
  return %0 : tensor<60x5xf32>
}
