// Shows only if the size is no multiple of 4.
func.func @sum(%x: tensor<?xf32>) -> f32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0.0 : f32
  %n = tensor.dim %x, %c0 : tensor<?xf32>
  %sum = scf.for %i = %c0 to %n step %c1 iter_args(%total = %zero) -> f32 {
    %term = tensor.extract %x[%i] : tensor<?xf32>
    %next = arith.addf %total, %term : f32
    scf.yield %next : f32
  }
  return %sum : f32
}
