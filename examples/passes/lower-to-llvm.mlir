// mlird compile - -p lower-to-llvm < lower-to-llvm.mlir
func.func @square(%x: f32) -> f32 {
  %0 = arith.mulf %x, %x : f32
  return %0 : f32
}
