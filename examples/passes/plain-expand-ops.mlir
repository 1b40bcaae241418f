// mlird compile plain-expand-ops.mlir -p plain-expand-ops
func.func @copy(%x: memref<4xf32>) -> memref<4xf32> {
  %0 = bufferization.clone %x : memref<4xf32> to memref<4xf32>
  return %0 : memref<4xf32>
}
