// mlird compile stablehlo-to-linalg.mlir -p stablehlo-to-linalg
func.func @main(%x: tensor<4xf32>) -> tensor<4xf32> {
  %0 = stablehlo.exponential %x : tensor<4xf32>
  return %0 : tensor<4xf32>
}
