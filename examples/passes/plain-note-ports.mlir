// mlird compile plain-note-ports.mlir -p plain-note-ports,convert-func-to-llvm
func.func @clear(%x: memref<f32>) {
  return
}
