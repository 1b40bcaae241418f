// mlird compile scf-unroll-loops.mlir -p scf-unroll-loops
func.func @main(%start: f32) -> f32 {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %three = arith.constant 3 : index
  %0 = scf.for %i = %zero to %three step %one iter_args(%x = %start) -> f32 {
    %square = arith.mulf %x, %x : f32
    scf.yield %square : f32
  }
  return %0 : f32
}
