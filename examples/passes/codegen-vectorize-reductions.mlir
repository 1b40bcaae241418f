// mlird compile codegen-vectorize-reductions.mlir -p codegen-vectorize-reductions
func.func @main(%x: memref<512xi32>, %sum: memref<i32>) {
  linalg.reduce { arith.addi } ins(%x : memref<512xi32>) outs(%sum : memref<i32>) dimensions = [0]
  return
}
