// RUN: mlird-opt %s --split-input-file --verify-diagnostics --tfl-to-linalg

!q = tensor<2x!quant.uniform<i8:f32, 0.5:1>>
func.func @no_kernel(%x: !q) -> !q {
  // expected-error @+1 {{'tfl.floor': quantized tensors are not supported}}
  %0 = "tfl.floor"(%x) : (!q) -> !q
  return %0 : !q
}

// -----

!q = tensor<2x!quant.uniform<i8:f32, 0.5:1>>
!r = tensor<2x!quant.uniform<i8:f32, 0.25:1>>
func.func @scales_differ(%x: !q) -> !r {
  // expected-error @+1 {{'tfl.maximum': the inputs and results must have the same scale and zero point}}
  %0 = "tfl.maximum"(%x, %x) : (!q, !q) -> !r
  return %0 : !r
}

// -----

!q = tensor<2x!quant.uniform<i8:f32, 0.5:1>>
func.func @raw_integers(%x: !q, %y: tensor<2xi8>) -> !q {
  // expected-error @+1 {{'tfl.minimum': expected a uniformly quantized type, but got i8}}
  %0 = "tfl.minimum"(%x, %y) : (!q, tensor<2xi8>) -> !q
  return %0 : !q
}

// -----

!q = tensor<2x!quant.uniform<i8:f32, 0.5:1>>
func.func @error_of_the_plain_op(%x: !q) -> !q {
  // expected-error @+1 {{'tfl.tanh': attribute 'steepness' is not supported}}
  %0 = "tfl.tanh"(%x) <{steepness = 2}> : (!q) -> !q
  return %0 : !q
}

// -----

!q = tensor<2x!quant.uniform<i8:f32:0, {0.5, 0.25}>>
func.func @per_axis_activations(%x: !q) -> !q {
  // expected-error @+1 {{expected one scale for the whole tensor, but got 2}}
  %0 = "tfl.add"(%x, %x) : (!q, !q) -> !q
  return %0 : !q
}

// -----

!q = tensor<3x!quant.uniform<i8:f32:0, {0.5, 0.5}>>
func.func @too_few_scales(%x: !q) -> tensor<3xf32> {
  // expected-error @+1 {{2 scales do not fit dimension 0 of the shape [3]}}
  %0 = "tfl.dequantize"(%x) : (!q) -> tensor<3xf32>
  return %0 : tensor<3xf32>
}

// -----

!q = tensor<3x!quant.uniform<i8:f32, 0.5:300>>
func.func @zero_point(%x: !q) -> tensor<3xf32> {
  // expected-error @+1 {{is out of range}}
  %0 = "tfl.dequantize"(%x) : (!q) -> tensor<3xf32>
  return %0 : tensor<3xf32>
}

// -----

!q = tensor<2x2x!quant.uniform<i8:f32, 0.5>>
!w = tensor<2x2x!quant.uniform<i8:f32:1, {0.5, 0.25}>>
func.func @scales_along_the_sum(%x: !q, %w: !w) -> !q {
  // expected-error @+1 {{the weights have scales along dimension 1}}
  %0 = "tfl.fully_connected"(%x, %w) : (!q, !w) -> !q
  return %0 : !q
}

// -----

!q = tensor<2x2x!quant.uniform<i8:f32, 0.5>>
!bias = tensor<2x!quant.uniform<i32:f32, 0.5>>
func.func @bias_scale(%x: !q, %bias: !bias) -> !q {
  // expected-error @+1 {{the scale of the bias is not the input's times the weights'}}
  %0 = "tfl.fully_connected"(%x, %x, %bias) : (!q, !q, !bias) -> !q
  return %0 : !q
}

// -----

!w = tensor<2x2x!quant.uniform<u8:f32, 0.5>>
func.func @unsigned_hybrid(%x: tensor<2x2xf32>, %w: !w) -> tensor<2x2xf32> {
  // expected-error @+1 {{an input of f32 does not go with weights of}}
  %0 = "tfl.fully_connected"(%x, %w) : (tensor<2x2xf32>, !w) -> tensor<2x2xf32>
  return %0 : tensor<2x2xf32>
}
