// mlird compile codegen-group-kernels.mlir -p codegen-group-kernels
!m = memref<8x8xf32>
func.func @main(%x: !m, %w: !m, %zero: f32) -> !m {
  %sums = memref.alloc() : !m
  linalg.fill ins(%zero : f32) outs(%sums : !m)
  linalg.matmul ins(%x, %w : !m, !m) outs(%sums : !m)
  %out = memref.alloc() : !m
  linalg.add ins(%sums, %x : !m, !m) outs(%out : !m)
  memref.dealloc %sums : !m
  return %out : !m
}
