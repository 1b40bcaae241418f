// mlird compile codegen-tile-rows.mlir -p codegen-tile-rows
#all = affine_map<(i, j) -> (i, j)>
#row = affine_map<(i, j) -> (i)>
!matrix = tensor<512x1024xf32>
func.func @main(%x: !matrix, %start: tensor<512xf32>) -> !matrix {
  %sums = linalg.reduce { arith.addf } ins(%x : !matrix) outs(%start : tensor<512xf32>) dimensions = [1]
  %empty = tensor.empty() : !matrix
  %shares = linalg.generic {indexing_maps = [#all, #row, #all], iterator_types = ["parallel", "parallel"]}
      ins(%x, %sums : !matrix, tensor<512xf32>) outs(%empty : !matrix) {
  ^bb0(%element: f32, %sum: f32, %unused: f32):
    %share = arith.divf %element, %sum : f32
    linalg.yield %share : f32
  } -> !matrix
  return %shares : !matrix
}
