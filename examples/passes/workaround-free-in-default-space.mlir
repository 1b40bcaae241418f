// mlird compile workaround-free-in-default-space.mlir -p workaround-free-in-default-space
func.func @main(%buffer: memref<8xf32, 1>) {
  memref.dealloc %buffer : memref<8xf32, 1>
  return
}
