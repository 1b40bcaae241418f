// mlird compile workaround-expand-scalar-ops.mlir -p workaround-expand-scalar-ops
func.func @main(%x: f32, %min: f32, %max: f32) -> f32 {
  %0 = math.clampf %x to [%min, %max] : f32
  return %0 : f32
}
