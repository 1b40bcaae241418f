// mlird compile - -p codegen-guard-allocations < codegen-guard-allocations.mlir
func.func @main(%n: index) -> memref<?x4xf32> {
  %0 = memref.alloc(%n) : memref<?x4xf32>
  return %0 : memref<?x4xf32>
}
