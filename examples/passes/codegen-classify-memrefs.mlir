// mlird compile codegen-classify-memrefs.mlir -p codegen-classify-memrefs
func.func @main() {
  %0 = memref.alloc() : memref<8xf32>
  return
}
