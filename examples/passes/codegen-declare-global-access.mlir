// mlird compile codegen-declare-global-access.mlir -p codegen-declare-global-access
ml_program.global private mutable @state(dense<0.0> : tensor<4xf32>) : tensor<4xf32>
func.func @set(%x: tensor<4xf32>) {
  ml_program.global_store @state = %x : tensor<4xf32>
  return
}
