// mlird compile codegen-place-results.mlir -p codegen-place-results
func.func @main(%x: tensor<8xf32>) -> tensor<10xf32> {
  %empty = tensor.empty() : tensor<8xf32>
  %part = linalg.exp ins(%x : tensor<8xf32>) outs(%empty : tensor<8xf32>) -> tensor<8xf32>
  %zeros = arith.constant dense<0.0> : tensor<10xf32>
  %padded = tensor.insert_slice %part into %zeros[1] [8] [1] : tensor<8xf32> into tensor<10xf32>
  return %padded : tensor<10xf32>
}
