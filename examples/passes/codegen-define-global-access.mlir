// mlird compile codegen-define-global-access.mlir -p codegen-declare-global-access,codegen-bufferize,codegen-define-global-access
ml_program.global private mutable @state(dense<0.0> : tensor<4xf32>) : tensor<4xf32>
func.func @set(%x: tensor<4xf32>) {
  ml_program.global_store @state = %x : tensor<4xf32>
  return
}
