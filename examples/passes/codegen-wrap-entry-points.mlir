// mlird compile - -p codegen-set-target,codegen-mark-entry-points,codegen-wrap-entry-points < codegen-wrap-entry-points.mlir
func.func @first(%x: memref<4xf32>) -> f32 {
  %zero = arith.constant 0 : index
  %0 = memref.load %x[%zero] : memref<4xf32>
  return %0 : f32
}
