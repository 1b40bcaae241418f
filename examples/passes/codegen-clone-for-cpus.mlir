// mlird compile codegen-clone-for-cpus.mlir -p codegen-clone-for-cpus
func.func @main(%x: memref<1024xf32>) {
  linalg.exp ins(%x : memref<1024xf32>) outs(%x : memref<1024xf32>)
  return
}
