// mlird compile plain-free-memory.mlir -p plain-free-memory
func.func @swap(%a: tensor<4xf32>, %i: index, %x: f32) -> (tensor<4xf32>, f32) {
  %b = tensor.insert %x into %a[%i] : tensor<4xf32>
  %y = tensor.extract %a[%i] : tensor<4xf32>
  return %b, %y : tensor<4xf32>, f32
}
