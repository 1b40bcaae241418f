// mlird compile workaround-defuse-scalar-folders.mlir -p workaround-defuse-scalar-folders
func.func @main(%x: i32) -> bf16 {
  %0 = arith.sitofp %x : i32 to bf16
  return %0 : bf16
}
