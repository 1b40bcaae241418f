// mlird compile - -p codegen-set-target,codegen-mark-entry-points,codegen-wrap-entry-points,convert-to-llvm,codegen-export-entry-points < codegen-export-entry-points.mlir
func.func @main(%x: f32) -> f32 {
  return %x : f32
}
