// Shows only in the second call.
ml_program.global private mutable @total(dense<0.0> : tensor<3xf32>) : tensor<3xf32>
func.func @accumulate(%x: tensor<3xf32>) -> tensor<3xf32> {
  %old = ml_program.global_load @total : tensor<3xf32>
  %new = arith.addf %old, %x : tensor<3xf32>
  ml_program.global_store @total = %new : tensor<3xf32>
  return %new : tensor<3xf32>
}
