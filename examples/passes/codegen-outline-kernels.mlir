// mlird compile codegen-outline-kernels.mlir -p scf-unroll-loops,codegen-outline-kernels
// Unrolling supplies the 12 ops that the pass needs.
func.func @main(%x: memref<64xf32>) {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %count = arith.constant 12 : index
  scf.for %i = %zero to %count step %one {
    linalg.exp ins(%x : memref<64xf32>) outs(%x : memref<64xf32>)
  }
  return
}
