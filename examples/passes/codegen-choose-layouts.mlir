// mlird compile codegen-choose-layouts.mlir -p codegen-choose-layouts
func.func @main(%x: tensor<1x8x9xf32>, %w: tensor<16x8x3xf32>) -> tensor<1x16x7xf32> {
  %zeros = arith.constant dense<0.0> : tensor<1x16x7xf32>
  %y = linalg.conv_1d_ncw_fcw ins(%x, %w : tensor<1x8x9xf32>, tensor<16x8x3xf32>)
      outs(%zeros : tensor<1x16x7xf32>) -> tensor<1x16x7xf32>
  return %y : tensor<1x16x7xf32>
}
