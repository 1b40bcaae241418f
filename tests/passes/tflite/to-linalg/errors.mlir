// RUN: mlird-opt %s --split-input-file --tfl-to-linalg --verify-diagnostics

func.func @unknown(%x0: tensor<2xf32>) {
  // expected-error @below {{unsupported operators: tfl.skip_gram (1)}}
  // expected-note @below {{first use of tfl.skip_gram}}
  %0 = "tfl.skip_gram"(%x0) : (tensor<2xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @elided() {
  // expected-error @below {{send the .tflite file instead}}
  %0 = "tfl.pseudo_const"() <{value = dense_resource<__elided__> : tensor<2xf32>}> : () -> tensor<2xf32>
  return
}

// -----

func.func @missing_input(%x0: tensor<2xf32>) {
  // expected-error @below {{input 1 is missing}}
  %0 = "tfl.maximum"(%x0) : (tensor<2xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @unknown_option(%x0: tensor<2xf32>) {
  // expected-error @below {{attribute 'fast' is not supported}}
  %0 = "tfl.abs"(%x0) <{fast = true}> : (tensor<2xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @activation(%x0: tensor<2xf32>, %x1: tensor<2xf32>) {
  // expected-error @below {{the fused activation 'TANH' is not supported}}
  %0 = "tfl.add"(%x0, %x1) <{fused_activation_function = "TANH"}> : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @dequantize_integers(%x0: tensor<2xi8>) {
  // expected-error @below {{cannot dequantize i8 to f32}}
  %0 = "tfl.dequantize"(%x0) : (tensor<2xi8>) -> tensor<2xf32>
  return
}

// -----

func.func @count(%x0: tensor<2xf32>, %x1: tensor<2xf32>) {
  // expected-error @below {{attribute 'values_count' must be 2}}
  %0 = "tfl.pack"(%x0, %x1) <{axis = 0 : i32, values_count = 3 : i32}> : (tensor<2xf32>, tensor<2xf32>) -> tensor<2x2xf32>
  return
}

// -----

func.func @channels(%x0: tensor<1x4x4x3xf32>, %x1: tensor<2x1x1x2xf32>) {
  // expected-error @below {{does not suit the features of the input}}
  %0 = "tfl.conv_2d"(%x0, %x1) <{padding = "SAME", stride_h = 1 : i32, stride_w = 1 : i32}> : (tensor<1x4x4x3xf32>, tensor<2x1x1x2xf32>) -> tensor<*xf32>
  return
}

// -----

func.func @padding(%x0: tensor<1x4x4x3xf32>, %x1: tensor<1x4x4x3xf32>) {
  // expected-error @below {{the padding 'FULL' is not supported}}
  %0 = "tfl.conv_2d"(%x0, %x1) <{padding = "FULL", stride_h = 1 : i32, stride_w = 1 : i32}> : (tensor<1x4x4x3xf32>, tensor<1x4x4x3xf32>) -> tensor<*xf32>
  return
}

// -----

func.func @bias(%x0: tensor<2xf32>, %x1: tensor<3x2xf32>, %x2: tensor<1xf32>) {
  // expected-error @below {{the bias [1] does not suit the result [1, 3]}}
  %0 = "tfl.fully_connected"(%x0, %x1, %x2) : (tensor<2xf32>, tensor<3x2xf32>, tensor<1xf32>) -> tensor<1x3xf32>
  return
}

// -----

func.func @shuffled(%x0: tensor<2xf32>, %x1: tensor<3x2xf32>) {
  // expected-error @below {{the weights format 'SHUFFLED4x16INT8' is not supported}}
  %0 = "tfl.fully_connected"(%x0, %x1) <{weights_format = "SHUFFLED4x16INT8"}> : (tensor<2xf32>, tensor<3x2xf32>) -> tensor<1x3xf32>
  return
}

// -----

func.func @large_update(%x0: tensor<2xf32>, %x1: tensor<3xf32>, %x2: tensor<1xi32>) {
  // expected-error @below {{the update [3] does not fit into [2]}}
  %0 = "tfl.dynamic_update_slice"(%x0, %x1, %x2) : (tensor<2xf32>, tensor<3xf32>, tensor<1xi32>) -> tensor<2xf32>
  return
}
