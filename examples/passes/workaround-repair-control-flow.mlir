// mlird compile workaround-repair-control-flow.mlir -p workaround-repair-control-flow
func.func @main(%i: index, %x: f32, %y: f32) -> f32 {
  %0 = scf.index_switch %i -> f32
  case 4294967296 { scf.yield %x : f32 }
  default { scf.yield %y : f32 }
  return %0 : f32
}
