// Shows only on inputs that f16 cannot hold, and by at most one part in 2000.
func.func @scale(%x: tensor<16xf32>, %factor: f32) -> tensor<16xf32> {
  %empty = tensor.empty() : tensor<16xf32>
  %y = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      ins(%x : tensor<16xf32>) outs(%empty : tensor<16xf32>) {
  ^bb0(%element: f32, %unused: f32):
    %scaled = arith.mulf %element, %factor : f32
    linalg.yield %scaled : f32
  } -> tensor<16xf32>
  return %y : tensor<16xf32>
}
