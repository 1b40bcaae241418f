// mlird compile codegen-normalize-control-flow.mlir -p codegen-normalize-control-flow
func.func @main(%c: i1, %x: tensor<8xf32>, %y: tensor<8xf32>) -> tensor<8xf32> {
  %0 = arith.select %c, %x, %y : tensor<8xf32>
  return %0 : tensor<8xf32>
}
