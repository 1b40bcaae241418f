// mlird compile workaround-check-dim-ops.mlir -p workaround-check-dim-ops  # fails
func.func @main(%x: tensor<?xf32>) -> index {
  %two = arith.constant 2 : index
  %0 = tensor.dim %x, %two : tensor<?xf32>
  return %0 : index
}
