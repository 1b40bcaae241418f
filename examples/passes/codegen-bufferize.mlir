// mlird compile codegen-bufferize.mlir -p codegen-bufferize
// The second op writes over the result of the first.
!t = tensor<8xf32>
func.func @main(%x: !t, %i: index) -> f32 {
  %empty = tensor.empty() : !t
  %0 = linalg.exp ins(%x : !t) outs(%empty : !t) -> !t
  %1 = linalg.negf ins(%0 : !t) outs(%0 : !t) -> !t
  %2 = tensor.extract %1[%i] : !t
  return %2 : f32
}
