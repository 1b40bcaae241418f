// mlird compile tile-to-forall.mlir -p 'tile-to-forall{tile-sizes=8,16}'
!t = tensor<64x64xf32>
func.func @main(%x: !t, %out: !t) -> !t {
  %0 = linalg.exp ins(%x : !t) outs(%out : !t) -> !t
  return %0 : !t
}
