// mlird compile tile-and-fuse.mlir -p 'tile-and-fuse{tile-sizes=8}'
!t = tensor<64xf32>
func.func @main(%x: !t, %out: !t) -> !t {
  %0 = linalg.exp ins(%x : !t) outs(%out : !t) -> !t
  %1 = linalg.negf ins(%0 : !t) outs(%out : !t) -> !t
  return %1 : !t
}
