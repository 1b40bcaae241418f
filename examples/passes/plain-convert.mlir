// mlird compile plain-convert.mlir -p plain-convert
func.func @sum(%t: tensor<4xf32>) -> (tensor<4xf32>, i32) {
  %one = arith.constant 1 : i32
  %two = arith.addi %one, %one : i32
  return %t, %two : tensor<4xf32>, i32
}
