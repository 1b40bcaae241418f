// Kernels with ways of their own around NaN and infinities.
// RUN: mlird compile %s -p tfl-optimize | FileCheck %s
// RUN: mlird compile %s -p 'tfl-optimize{fast-math=true}' | FileCheck %s --check-prefix FAST --implicit-check-not tfl.add --implicit-check-not tfl.mul --implicit-check-not tfl.pad --implicit-check-not tfl.broadcast_to --implicit-check-not tfl.relu

!image = tensor<1x1x1x2xf32>
!bias = tensor<2xf32>

// Huge terms that cancel would wipe out the bias, which this kernel starts with.
// CHECK-LABEL: @depthwise_offset
// CHECK: tfl.add
// FAST-LABEL: @depthwise_offset
func.func @depthwise_offset(%x: !image) -> !image {
  %w = arith.constant dense<[[[[1.0, 2.0]]]]> : !image
  %b = arith.constant dense<[3.0, 4.0]> : !bias
  %0 = "tfl.depthwise_conv_2d"(%x, %w, %b) <{padding = "SAME"}> : (!image, !image, !bias) -> !image
  %1 = "tfl.add"(%0, %b) : (!image, !bias) -> !image
  return %1 : !image
}

// It also makes the largest float of a NaN, which a scale would then shrink.
// CHECK-LABEL: @depthwise_scale
// CHECK: tfl.mul
func.func @depthwise_scale(%x: !image) -> !image {
  %w = arith.constant dense<[[[[1.0, 2.0]]]]> : !image
  %b = arith.constant dense<[0.5, 0.25]> : !bias
  %0 = "tfl.tanh"(%x) : (!image) -> !image
  %1 = "tfl.depthwise_conv_2d"(%0, %w, %b) <{padding = "SAME"}> : (!image, !image, !bias) -> !image
  %2 = "tfl.mul"(%1, %b) : (!image, !bias) -> !image
  return %2 : !image
}

// CHECK-LABEL: @padding_times_unknown_weights
// CHECK: tfl.pad
func.func @padding_times_unknown_weights(%x: !image, %w: tensor<1x2x1x2xf32>, %b: !bias) -> !image {
  %margins = arith.constant dense<[[0, 0], [0, 1], [0, 0], [0, 0]]> : tensor<4x2xi32>
  %0 = "tfl.pad"(%x, %margins) : (!image, tensor<4x2xi32>) -> tensor<1x2x1x2xf32>
  %1 = "tfl.depthwise_conv_2d"(%0, %w, %b) <{padding = "VALID", stride_h = 1, stride_w = 1, dilation_h_factor = 1, dilation_w_factor = 1}>
      : (tensor<1x2x1x2xf32>, tensor<1x2x1x2xf32>, !bias) -> !image
  return %1 : !image
}

// With one exponent, pow clamps infinities.
// CHECK-LABEL: @single_exponent
// CHECK: tfl.broadcast_to
func.func @single_exponent(%x: !bias, %y: tensor<f32>) -> !bias {
  %shape = arith.constant dense<2> : tensor<1xi32>
  %0 = "tfl.broadcast_to"(%y, %shape) : (tensor<f32>, tensor<1xi32>) -> !bias
  %1 = "tfl.pow"(%x, %0) : (!bias, !bias) -> !bias
  return %1 : !bias
}

// A max_pool_2d never gives NaN.
// CHECK-LABEL: @pool
// CHECK-NEXT: tfl.max_pool_2d{{.*}}RELU6
func.func @pool(%x: !image) -> !image {
  %0 = "tfl.max_pool_2d"(%x) : (!image) -> !image
  %1 = "tfl.relu6"(%0) : (!image) -> !image
  return %1 : !image
}

// relu6 makes 0 of -0, and a fused one does not.
// CHECK-LABEL: @sign_of_zero
// CHECK: tfl.relu6
func.func @sign_of_zero(%x: !image) -> !image {
  %0 = "tfl.max_pool_2d"(%x) : (!image) -> !image
  %1 = "tfl.relu6"(%0) : (!image) -> !image
  %2 = "tfl.div"(%x, %1) : (!image, !image) -> !image
  return %2 : !image
}

// The kernels take a subnormal number for 0.
// CHECK-LABEL: @subnormal
// CHECK: tfl.mul
func.func @subnormal() -> !bias {
  %a = arith.constant dense<1.0e-40> : !bias
  %b = arith.constant dense<1.0e38> : !bias
  %0 = "tfl.mul"(%a, %b) : (!bias, !bias) -> !bias
  return %0 : !bias
}
