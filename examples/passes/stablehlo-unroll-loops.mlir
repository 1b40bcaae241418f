// mlird compile stablehlo-unroll-loops.mlir -p stablehlo-unroll-loops
func.func @main(%start: tensor<f32>) -> tensor<f32> {
  %zero = stablehlo.constant dense<0> : tensor<i32>
  %one = stablehlo.constant dense<1> : tensor<i32>
  %three = stablehlo.constant dense<3> : tensor<i32>
  %0:2 = stablehlo.while(%i = %zero, %x = %start) : tensor<i32>, tensor<f32> cond {
    %more = stablehlo.compare LT, %i, %three : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.return %more : tensor<i1>
  } do {
    %next = stablehlo.add %i, %one : tensor<i32>
    %square = stablehlo.multiply %x, %x : tensor<f32>
    stablehlo.return %next, %square : tensor<i32>, tensor<f32>
  }
  return %0#1 : tensor<f32>
}
