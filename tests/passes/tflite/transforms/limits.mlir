// RUN: mlird-opt %s --tfl-optimize=fast-math=true --split-input-file --verify-diagnostics | FileCheck %s

// CHECK-LABEL: @malformed
// CHECK-COUNT-4: "tfl.transpose"
// CHECK: "tfl.reshape"
// CHECK: "tfl.fully_connected"
func.func @malformed(%x: tensor<2x2xf32>, %p: tensor<2xi32>) -> tensor<2x2xf32> {
  %bad = arith.constant dense<[0, 7]> : tensor<2xi32>
  %0 = "tfl.transpose"(%x, %bad) : (tensor<2x2xf32>, tensor<2xi32>) -> tensor<2x2xf32>
  %1 = "tfl.transpose"(%0, %bad) : (tensor<2x2xf32>, tensor<2xi32>) -> tensor<2x2xf32>
  %2 = "tfl.transpose"(%1, %p) : (tensor<2x2xf32>, tensor<2xi32>) -> tensor<2x2xf32>
  %3 = "tfl.transpose"(%2) : (tensor<2x2xf32>) -> tensor<2x2xf32>
  %4 = "tfl.reshape"(%3, %bad) : (tensor<2x2xf32>, tensor<2xi32>) -> tensor<2x2xf32>
  %5 = "tfl.fully_connected"(%4) : (tensor<2x2xf32>) -> tensor<2x2xf32>
  return %5 : tensor<2x2xf32>
}

// CHECK-LABEL: @dynamic
// CHECK: dense<[-1, 1, 4]>
// CHECK: "tfl.reshape"
// CHECK: "tfl.expand_dims"
func.func @dynamic(%x: tensor<?x4xf32>, %y: tensor<?x?xf32>) -> (tensor<?x1x4xf32>, tensor<?x1x?xf32>) {
  %axis = arith.constant dense<1> : tensor<i32>
  %0 = "tfl.expand_dims"(%x, %axis) : (tensor<?x4xf32>, tensor<i32>) -> tensor<?x1x4xf32>
  %1 = "tfl.expand_dims"(%y, %axis) : (tensor<?x?xf32>, tensor<i32>) -> tensor<?x1x?xf32>
  return %0, %1 : tensor<?x1x4xf32>, tensor<?x1x?xf32>
}

// Elided constants look alike, but are not the same.
// CHECK-LABEL: @elided
// CHECK-COUNT-2: __elided__
// CHECK: "tfl.batch_matmul"
func.func @elided(%x: tensor<2x2xf32>) -> tensor<2x2xf32> {
  %v = "tfl.pseudo_const"() <{value = dense_resource<__elided__> : tensor<2x2xf32>}> : () -> tensor<2x2xf32>
  // expected-warning @below {{send the .tflite file instead}}
  %w = "tfl.pseudo_const"() <{value = dense_resource<__elided__> : tensor<2x2xf32>}> : () -> tensor<2x2xf32>
  %0 = "tfl.maximum"(%x, %v) : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32>
  %1 = "tfl.batch_matmul"(%0, %w) : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32>
  return %1 : tensor<2x2xf32>
}

// CHECK-LABEL: @half_weights
// CHECK: "tfl.dequantize"({{.*}}) : (tensor<1x2xf16>)
// CHECK: "tfl.fully_connected"
func.func @half_weights(%x: tensor<3x2xf32>) -> tensor<3x1xf32> {
  %half = arith.constant dense<[[1.0], [2.0]]> : tensor<2x1xf16>
  %w = "tfl.dequantize"(%half) : (tensor<2x1xf16>) -> tensor<2x1xf32>
  %0 = "tfl.batch_matmul"(%x, %w) : (tensor<3x2xf32>, tensor<2x1xf32>) -> tensor<3x1xf32>
  return %0 : tensor<3x1xf32>
}

// CHECK-LABEL: @exact_gelu
// CHECK-NEXT: "tfl.gelu"(%arg0) <{approximate = false}>
// CHECK-NEXT: return
func.func @exact_gelu(%x: tensor<f32>) -> tensor<f32> {
  %half = arith.constant dense<0.5> : tensor<f32>
  %root = arith.constant dense<0.707106769> : tensor<f32>
  %0 = "tfl.neg"(%x) : (tensor<f32>) -> tensor<f32>
  %1 = tfl.mul %0, %root {fused_activation_function = "NONE"} : tensor<f32>
  %2 = "tf.Erfc"(%1) : (tensor<f32>) -> tensor<f32>
  %3 = tfl.mul %x, %half {fused_activation_function = "NONE"} : tensor<f32>
  %4 = tfl.mul %3, %2 {fused_activation_function = "NONE"} : tensor<f32>
  return %4 : tensor<f32>
}

// -----

!q = tensor<2x!quant.uniform<i8:f32, 0.5:3>>

// A stored 1 does not stand for the number 1.
// CHECK-LABEL: @quantized
// CHECK: tfl.mul
func.func @quantized(%x: !q) -> !q {
  %c = "tfl.pseudo_qconst"() <{qtype = !q, value = dense<1> : tensor<2xi8>}> : () -> !q
  %0 = tfl.mul %x, %c {fused_activation_function = "NONE"} : !q
  return %0 : !q
}
