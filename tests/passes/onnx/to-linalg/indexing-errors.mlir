// RUN: mlird-opt %s --onnx-to-linalg --verify-diagnostics

!T = tensor<*x!onnx.unknown>
!M = tensor<2x3xf32>

func.func @constant_index(%x: !M) {
  %i = "onnx.Constant"() <{value = dense<[0, -3]> : tensor<2xi64>}> : () -> tensor<2xi64>
  // expected-error @below {{index -3 is out of range for size 2}}
  %0 = "onnx.Gather"(%x, %i) : (!M, tensor<2xi64>) -> !T
  return
}

func.func @float_indices(%x: !M) {
  // expected-error @below {{indices must be integers, but are f32}}
  %0 = "onnx.GatherElements"(%x, %x) : (!M, !M) -> !T
  return
}

func.func @long_tuples(%x: !M, %i: tensor<3xi64>) {
  // expected-error @below {{the last size of the indices [3] must be static and at most 2}}
  %0 = "onnx.GatherND"(%x, %i) : (!M, tensor<3xi64>) -> !T
  return
}

func.func @reduction(%x: !M, %i: tensor<2x3xi64>) {
  // expected-error @below {{the reduction 'mean' is not supported}}
  %0 = "onnx.ScatterElements"(%x, %i, %x) {reduction = "mean"} : (!M, tensor<2x3xi64>, !M) -> !T
  return
}

func.func @pads(%x: !M, %pads: tensor<2xi64>) {
  // expected-error @below {{expected 4 pads, but got 2}}
  %0 = "onnx.Pad"(%x, %pads) : (!M, tensor<2xi64>) -> !T
  return
}

func.func @interpolated_bools(%x: tensor<2xi1>, %scales: tensor<1xf32>) attributes {onnx.opset = 10} {
  // expected-error @below {{cannot interpolate i1}}
  %0 = "onnx.Resize"(%x, %scales) {mode = "linear"} : (tensor<2xi1>, tensor<1xf32>) -> !T
  return
}

func.func @scaled_crop(%x: !M, %roi: tensor<4xf32>, %scales: tensor<2xf32>) {
  // expected-error @below {{tf_crop_and_resize needs 'roi' and 'sizes'}}
  %0 = "onnx.Resize"(%x, %roi, %scales) {coordinate_transformation_mode = "tf_crop_and_resize"}
      : (!M, tensor<4xf32>, tensor<2xf32>) -> !T
  return
}

func.func @heads(%q: tensor<1x3x2x2xf32>, %k: tensor<1x2x2x2xf32>) {
  // expected-error @below {{3 query heads do not divide into 2 groups}}
  %0 = "onnx.Attention"(%q, %k, %k) : (tensor<1x3x2x2xf32>, tensor<1x2x2x2xf32>, tensor<1x2x2x2xf32>) -> !T
  return
}
