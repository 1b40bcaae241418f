// mlird compile fix-inputs.mlir --input-shape x=2x4 --input-value scale=0.5
func.func @main(%x: tensor<?x4xf32> {onnx.name = "x"},
                %scale: tensor<f32> {onnx.name = "scale"}) -> tensor<?x4xf32> {
  %0 = "onnx.Mul"(%x, %scale) : (tensor<?x4xf32>, tensor<f32>) -> tensor<?x4xf32>
  return %0 : tensor<?x4xf32>
}
