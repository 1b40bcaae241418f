// mlird compile codegen-lower-special-math.mlir -p codegen-lower-special-math
func.func @main(%x: f32) -> i1 {
  %0 = math.isinf %x : f32
  return %0 : i1
}
