// mlird compile codegen-prepare-constants.mlir -p codegen-prepare-constants
func.func @main() -> tensor<64x64xf32> {
  %0 = arith.constant dense<1.0> : tensor<64x64xf32>
  return %0 : tensor<64x64xf32>
}
