// mlird compile plain-lower-control-flow.mlir -p plain-lower-control-flow
func.func @choose(%c: i1, %x: f32, %y: f32) -> f32 {
  %0 = scf.if %c -> f32 {
    scf.yield %x : f32
  } else {
    scf.yield %y : f32
  }
  return %0 : f32
}
