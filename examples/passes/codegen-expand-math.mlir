// mlird compile codegen-expand-math.mlir -p codegen-expand-math
func.func @main(%x: vector<8xf32>) -> vector<8xf32> {
  %0 = math.exp %x : vector<8xf32>
  return %0 : vector<8xf32>
}
