// RUN: mlird-opt %s --onnx-to-linalg --verify-diagnostics

!X = tensor<1x4x5xf32>
!W = tensor<2x4x3xf32>
!V = tensor<4xf32>
!T = tensor<*x!onnx.unknown>

func.func @groups(%x: !X, %w: !W) {
  // expected-error @below {{the filter [2, 4, 3] does not suit the features of the input [1, 4, 5]}}
  %0 = "onnx.Conv"(%x, %w) {group = 2} : (!X, !W) -> !T
  return
}

func.func @kernel_shape(%x: !X, %w: !W) {
  // expected-error @below {{'kernel_shape' differs from the filter [2, 4, 3]}}
  %0 = "onnx.Conv"(%x, %w) {kernel_shape = [2]} : (!X, !W) -> !T
  return
}

func.func @two_paddings(%x: !X, %w: !W) {
  // expected-error @below {{'pads' and 'auto_pad' exclude each other}}
  %0 = "onnx.Conv"(%x, %w) {auto_pad = "VALID", pads = [1, 1]} : (!X, !W) -> !T
  return
}

func.func @pad_count(%x: !X) {
  // expected-error @below {{'pads' must be 2 integers, none of them negative}}
  %0 = "onnx.MaxPool"(%x) {kernel_shape = [2], pads = [1]} : (!X) -> !T
  return
}

func.func @large_window(%x: !X) {
  // expected-error @below {{the window is larger than the padded input}}
  %0 = "onnx.AveragePool"(%x) {kernel_shape = [7]} : (!X) -> !T
  return
}

func.func @subscripts(%x: !V) {
  // expected-error @below {{'i.' is not a list of subscripts}}
  %0 = "onnx.Einsum"(%x) {equation = "i."} : (!V) -> !T
  return
}

func.func @fraction(%x: tensor<2x2xi32>) {
  // expected-error @below {{is not a value of i32}}
  %0 = "onnx.Gemm"(%x, %x) {alpha = 0.5 : f32} : (tensor<2x2xi32>, tensor<2x2xi32>) -> !T
  return
}

func.func @old_training(%x: !X, %v: !V) attributes {onnx.opset = 9} {
  // expected-error @below {{further results need the 'training_mode' of opset 14}}
  %0:3 = "onnx.BatchNormalization"(%x, %v, %v, %v, %v) : (!X, !V, !V, !V, !V) -> (!T, !T, !T)
  return
}

func.func @activation(%x: !X) {
  // expected-error @below {{the activation 'Gelu' is not supported}}
  %0 = "onnx.RNN"(%x, %x, %x) {activations = ["Gelu"]} : (!X, !X, !X) -> !T
  return
}

func.func @recurrence(%x: !X) {
  // expected-error @below {{expected the shape [1, 20, 5], but got [1, 4, 5]}}
  %0 = "onnx.LSTM"(%x, %x, %x) : (!X, !X, !X) -> !T
  return
}
