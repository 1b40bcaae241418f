// mlird compile tfl-to-linalg.mlir -p tfl-to-linalg
func.func @main(%x: tensor<4xf32>, %y: tensor<4xf32>) -> tensor<4xf32> {
  %0 = tfl.add %x, %y {fused_activation_function = "NONE"} : tensor<4xf32>
  return %0 : tensor<4xf32>
}
