// mlird compile plain-mark-entry-points.mlir -p plain-mark-entry-points
llvm.func @exp(%x: f64) -> f64 {
  llvm.return %x : f64
}
