// mlird compile workaround-lower-expm1.mlir -p workaround-lower-expm1
func.func @main(%x: f32) -> f32 {
  %0 = math.expm1 %x : f32
  return %0 : f32
}
