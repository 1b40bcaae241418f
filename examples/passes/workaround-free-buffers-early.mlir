// mlird compile workaround-free-buffers-early.mlir -p workaround-free-buffers-early
func.func @main(%x: f32) -> f32 {
  %buffer = memref.alloc() : memref<f32>
  memref.store %x, %buffer[] : memref<f32>
  %0 = math.exp %x : f32
  memref.dealloc %buffer : memref<f32>
  return %0 : f32
}
