// mlird compile codegen-lower-gathers.mlir -p codegen-lower-gathers
func.func @main(%table: memref<100x64xf32>, %rows: memref<8xindex>, %out: memref<8x64xf32>) {
  linalg.generic {indexing_maps = [affine_map<(i, j) -> (i)>, affine_map<(i, j) -> (i, j)>],
                  iterator_types = ["parallel", "parallel"]}
      ins(%rows : memref<8xindex>) outs(%out : memref<8x64xf32>) {
  ^bb0(%row: index, %unused: f32):
    %column = linalg.index 1 : index
    %element = memref.load %table[%row, %column] : memref<100x64xf32>
    linalg.yield %element : f32
  }
  return
}
