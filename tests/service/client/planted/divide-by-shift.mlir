// Shows only for a negative sum that is no multiple of 4.
#same = affine_map<(i, j) -> (i, j)>
#column = affine_map<(i, j) -> (j)>
func.func private @square(%x: tensor<2x3xi32>) -> tensor<2x3xi32> {
  %y = arith.muli %x, %x : tensor<2x3xi32>
  return %y : tensor<2x3xi32>
}
func.func @energy(%x: tensor<2x3xi32>) -> tensor<2x3xi32> {
  %y = func.call @square(%x) : (tensor<2x3xi32>) -> tensor<2x3xi32>
  %z = arith.addi %y, %x : tensor<2x3xi32>
  return %z : tensor<2x3xi32>
}
func.func @layer(%x: tensor<2x4xi32>, %w: tensor<4x3xi32>, %bias: tensor<3xi32>, %offset: i32)
    -> (tensor<2x3xi32>, i32) {
  %zero = arith.constant 0 : i32
  %four = arith.constant 4 : i32
  %c0 = arith.constant 0 : index
  %first = tensor.extract %bias[%c0] : tensor<3xi32>
  %shifted = arith.addi %first, %offset : i32
  %mean = arith.divsi %shifted, %four : i32
  %empty = tensor.empty() : tensor<2x3xi32>
  %zeros = linalg.fill ins(%zero : i32) outs(%empty : tensor<2x3xi32>) -> tensor<2x3xi32>
  %sums = linalg.matmul ins(%x, %w : tensor<2x4xi32>, tensor<4x3xi32>)
      outs(%zeros : tensor<2x3xi32>) -> tensor<2x3xi32>
  %y = linalg.generic {indexing_maps = [#same, #column, #same], iterator_types = ["parallel", "parallel"]}
      ins(%sums, %bias : tensor<2x3xi32>, tensor<3xi32>) outs(%empty : tensor<2x3xi32>) {
  ^bb0(%sum: i32, %b: i32, %unused: i32):
    %biased = arith.addi %sum, %b : i32
    %centered = arith.subi %biased, %mean : i32
    %positive = arith.maxsi %centered, %zero : i32
    linalg.yield %positive : i32
  } -> tensor<2x3xi32>
  return %y, %mean : tensor<2x3xi32>, i32
}
