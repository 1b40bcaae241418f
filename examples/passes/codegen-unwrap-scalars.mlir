// mlird compile codegen-unwrap-scalars.mlir -p codegen-unwrap-scalars
func.func @main(%x: tensor<f32>, %first: index, %last: index, %step: index) -> tensor<f32> {
  %0 = scf.for %i = %first to %last step %step iter_args(%state = %x) -> tensor<f32> {
    %next = linalg.exp ins(%state : tensor<f32>) outs(%state : tensor<f32>) -> tensor<f32>
    scf.yield %next : tensor<f32>
  }
  return %0 : tensor<f32>
}
