// mlird compile plain-lower-scalars.mlir -p plain-lower-scalars
func.func @erf(%x: f16) -> f16 {
  %0 = math.erf %x : f16
  return %0 : f16
}
