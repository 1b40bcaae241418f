// mlird compile codegen-split-long-functions.mlir -p 'scf-unroll-loops{force=true},codegen-split-long-functions' | grep -v arith.mulf
// Unrolling makes a block of 3,000 multiplications, which `grep` leaves out of the output.
func.func @main(%start: f32) -> f32 {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %count = arith.constant 3000 : index
  %0 = scf.for %i = %zero to %count step %one iter_args(%x = %start) -> f32 {
    %square = arith.mulf %x, %x : f32
    scf.yield %square : f32
  }
  return %0 : f32
}
