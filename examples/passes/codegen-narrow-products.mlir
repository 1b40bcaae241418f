// mlird compile codegen-narrow-products.mlir -p codegen-narrow-products
func.func @main(%x: tensor<4x8xi8>, %w: tensor<8x16xi8>, %out: tensor<4x16xi32>) -> tensor<4x16xi32> {
  %0 = linalg.matmul ins(%x, %w : tensor<4x8xi8>, tensor<8x16xi8>) outs(%out : tensor<4x16xi32>) -> tensor<4x16xi32>
  return %0 : tensor<4x16xi32>
}
