// mlird compile plain-lower-globals.mlir -p plain-lower-globals
ml_program.global private mutable @last : tensor<4xf32>
func.func @keep(%x: tensor<4xf32>) {
  ml_program.global_store @last = %x : tensor<4xf32>
  return
}
