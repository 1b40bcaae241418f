// mlird compile - -p codegen-share-loops < codegen-share-loops.mlir
func.func private @mlird.invoke.f(%frame: !llvm.ptr) attributes {mlird.frame_bytes = 0}
func.func @kernel(%x: memref<?xindex>, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.for %i = %c0 to %n step %c1 {
    memref.store %i, %x[%i] : memref<?xindex>
  } {mlird.parallel = 1}
  return
}
