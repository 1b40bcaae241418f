// mlird compile onnx-to-linalg.mlir -p onnx-to-linalg
// The pass infers the size of the result.
func.func @main(%x: tensor<4xf32>) -> tensor<?xf32> {
  %0 = "onnx.Relu"(%x) : (tensor<4xf32>) -> tensor<?xf32>
  return %0 : tensor<?xf32>
}
