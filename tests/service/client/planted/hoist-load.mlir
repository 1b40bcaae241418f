// Shows only with two trips or more.
ml_program.global private mutable @total(dense<0> : tensor<2xi32>) : tensor<2xi32>
func.func @add_rows(%x: tensor<?x2xi32>) -> tensor<2xi32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = tensor.dim %x, %c0 : tensor<?x2xi32>
  scf.for %i = %c0 to %n step %c1 {
    %old = ml_program.global_load @total : tensor<2xi32>
    %row = tensor.extract_slice %x[%i, 0] [1, 2] [1, 1] : tensor<?x2xi32> to tensor<2xi32>
    %new = arith.addi %old, %row : tensor<2xi32>
    ml_program.global_store @total = %new : tensor<2xi32>
  }
  %sum = ml_program.global_load @total : tensor<2xi32>
  return %sum : tensor<2xi32>
}
