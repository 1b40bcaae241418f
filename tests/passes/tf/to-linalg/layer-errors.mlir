// RUN: mlird-opt %s --tf-to-linalg --verify-diagnostics

!Image = tensor<1x4x4x2xf32>
!Filter = tensor<2x2x2x3xf32>
!T = tensor<*xf32>

func.func @inner_sizes(%x: tensor<2x3xf32>) {
  // expected-error @below {{cannot multiply the shapes [2, 3] and [2, 3]}}
  %0 = "tf.MatMul"(%x, %x) : (tensor<2x3xf32>, tensor<2x3xf32>) -> !T
  return
}

func.func @unknown_subscript(%x: tensor<2xf32>) {
  // expected-error @below {{a subscript of the result repeats, or is in no operand}}
  %0 = "tf.Einsum"(%x) <{equation = "i->ij"}> : (tensor<2xf32>) -> !T
  return
}

func.func @zero_stride(%x: !Image, %w: !Filter) {
  // expected-error @below {{strides must be from 1 to 2147483647, but one is 0}}
  %0 = "tf.Conv2D"(%x, %w) <{padding = "SAME", strides = [1, 0, 1, 1]}> : (!Image, !Filter) -> !T
  return
}

func.func @batch_stride(%x: !Image, %w: !Filter) {
  // expected-error @below {{only spatial dimensions take strides, dilations and padding}}
  %0 = "tf.Conv2D"(%x, %w) <{padding = "SAME", strides = [2, 1, 1, 1]}> : (!Image, !Filter) -> !T
  return
}

func.func @filter_rank(%x: !Image, %w: tensor<2xf32>) {
  // expected-error @below {{expected rank 4, but got rank 1}}
  %0 = "tf.DepthwiseConv2dNative"(%x, %w) <{padding = "SAME", strides = [1, 1, 1, 1]}> : (!Image, tensor<2xf32>) -> !T
  return
}

func.func @gradient_shape(%x: !Image, %w: !Filter) {
  // expected-error @below {{expected the shape [1, 3, 3, 3], but got [1, 4, 4, 2]}}
  %0 = "tf.Conv2DBackpropInputV2"(%x, %w, %x) <{padding = "VALID", strides = [1, 1, 1, 1]}> : (!Image, !Filter, !Image) -> !T
  return
}

func.func @window_rank(%x: !Image) {
  // expected-error @below {{expected rank 2, but got rank 4}}
  %0 = "tf.MaxPoolGrad"(%x, %x, %x) <{ksize = [2, 2], padding = "VALID", strides = [1, 1]}> : (!Image, !Image, !Image) -> !T
  return
}

func.func @channels(%x: !Image, %v: tensor<3xf32>) {
  // expected-error @below {{expected the shape [2], but got [3]}}
  %0:5 = "tf.FusedBatchNorm"(%x, %v, %v, %v, %v) : (!Image, tensor<3xf32>, tensor<3xf32>, tensor<3xf32>, tensor<3xf32>) -> (!T, !T, !T, !T, !T)
  return
}
