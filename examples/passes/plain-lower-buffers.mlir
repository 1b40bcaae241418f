// mlird compile plain-lower-buffers.mlir -p plain-free-memory,plain-lower-buffers
func.func @set(%a: tensor<4xf32>, %i: index, %x: f32) -> tensor<4xf32> {
  %b = tensor.insert %x into %a[%i] : tensor<4xf32>
  return %b : tensor<4xf32>
}
