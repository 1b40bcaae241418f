// mlird compile codegen-mark-entry-points.mlir -p codegen-mark-entry-points
func.func @exp(%x: f32) -> f32 {
  return %x : f32
}
