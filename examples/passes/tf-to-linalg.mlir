// mlird compile tf-to-linalg.mlir -p tf-to-linalg
func.func @main(%x: tensor<4xf32>) -> tensor<*xf32> {
  %0 = "tf.Square"(%x) : (tensor<4xf32>) -> tensor<*xf32>
  return %0 : tensor<*xf32>
}
