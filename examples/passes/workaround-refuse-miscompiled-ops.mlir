// mlird compile workaround-refuse-miscompiled-ops.mlir -p workaround-refuse-miscompiled-ops  # fails
func.func @main(%x: f32) -> f16 {
  %0 = arith.truncf %x upward : f32 to f16
  return %0 : f16
}
