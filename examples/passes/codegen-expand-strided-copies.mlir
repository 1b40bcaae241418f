// mlird compile codegen-expand-strided-copies.mlir -p codegen-expand-strided-copies
func.func @main(%from: memref<4xf32, strided<[2]>>, %to: memref<4xf32>) {
  memref.copy %from, %to : memref<4xf32, strided<[2]>> to memref<4xf32>
  return
}
