// mlird compile workaround-canonicalize.mlir -p workaround-canonicalize
// The addition is folded. The casts drop bits, so they stay; upstream would remove them.
func.func @main(%i: index) -> index {
  %zero = arith.constant 0 : index
  %0 = arith.addi %i, %zero : index
  %1 = arith.index_cast %0 : index to i8
  %2 = arith.index_cast %1 : i8 to index
  return %2 : index
}
