// mlird compile workaround-lower-alloca-scopes.mlir -p workaround-lower-alloca-scopes
func.func @main(%x: f32) {
  memref.alloca_scope {
    %slot = memref.alloca() : memref<f32>
    memref.store %x, %slot[] : memref<f32>
  }
  return
}
