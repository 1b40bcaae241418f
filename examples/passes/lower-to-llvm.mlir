// mlird compile - -p lower-to-llvm < lower-to-llvm.mlir
func.func @square(%x: vector<4xf32>) -> vector<4xf32> {
  %0 = arith.mulf %x, %x : vector<4xf32>
  return %0 : vector<4xf32>
}
