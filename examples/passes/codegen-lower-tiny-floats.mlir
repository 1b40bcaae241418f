// mlird compile codegen-lower-tiny-floats.mlir -p codegen-lower-tiny-floats
func.func @main(%x: f8E5M2) -> f32 {
  %0 = arith.extf %x : f8E5M2 to f32
  return %0 : f32
}
