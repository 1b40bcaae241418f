// mlird compile codegen-widen-factors.mlir -p linalg-generalize-named-ops,codegen-widen-factors
!half = tensor<8x8xf16>
!full = tensor<8x8xf32>
func.func @main(%x: !half, %w: !half, %out: !full) -> !full {
  %0 = linalg.matmul ins(%x, %w : !half, !half) outs(%out : !full) -> !full
  return %0 : !full
}
