// mlird compile plain-make-library.mlir -p codegen-set-target,plain-mark-entry-points,plain-make-library | grep -o 'llvm.* @mlird_[a-z_]*('
llvm.func @same(%x: f32) -> f32 {
  llvm.return %x : f32
}
