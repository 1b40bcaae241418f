// mlird compile codegen-lower-deallocations.mlir -p codegen-lower-deallocations
func.func @main(%buffer: memref<8xf32>, %owned: i1) {
  bufferization.dealloc (%buffer : memref<8xf32>) if (%owned)
  return
}
