// mlird compile codegen-fuse-elementwise.mlir -p codegen-fuse-elementwise
!t = tensor<8xf32>
func.func @main(%x: !t, %out: !t) -> !t {
  %0 = linalg.exp ins(%x : !t) outs(%out : !t) -> !t
  %1 = linalg.negf ins(%0 : !t) outs(%out : !t) -> !t
  return %1 : !t
}
