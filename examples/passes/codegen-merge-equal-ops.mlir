// mlird compile codegen-merge-equal-ops.mlir -p codegen-merge-equal-ops
func.func @main(%x: f32) -> (f32, f32) {
  %0 = math.exp %x : f32
  %1 = math.exp %x : f32
  return %0, %1 : f32, f32
}
