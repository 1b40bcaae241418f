// Rewrites that would change a result, or stop the model from loading.
// RUN: mlird compile %s -p 'tfl-optimize{fast-math=true}' | FileCheck %s

// CHECK-LABEL: @biases_of_two_scales
// CHECK-COUNT-2: "tfl.pseudo_const"
func.func @biases_of_two_scales() -> (tensor<2xi64>, tensor<2xi64>) {
  %a = "tfl.pseudo_const"() <{value = dense<0> : tensor<2xi64>}> {mlird.tensors = [{scales = array<f32: 0.25>}]} : () -> tensor<2xi64>
  %b = "tfl.pseudo_const"() <{value = dense<0> : tensor<2xi64>}> {mlird.tensors = [{scales = array<f32: 0.5>}]} : () -> tensor<2xi64>
  %0 = "tfl.zeros_like"(%a) : (tensor<2xi64>) -> tensor<2xi64>
  %1 = "tfl.zeros_like"(%b) : (tensor<2xi64>) -> tensor<2xi64>
  return %0, %1 : tensor<2xi64>, tensor<2xi64>
}

// CHECK-LABEL: @no_transpose_of_f64
// CHECK-NOT: "tfl.transpose"{{.*}}f64
func.func @no_transpose_of_f64(%x: tensor<2x2xf32>, %y: tensor<2x2xf64>) -> tensor<2x2xf32> {
  %p = "tfl.pseudo_const"() <{value = dense<[1, 0]> : tensor<2xi32>}> : () -> tensor<2xi32>
  %0 = "tfl.transpose"(%x, %p) : (tensor<2x2xf32>, tensor<2xi32>) -> tensor<2x2xf32>
  %1 = "tfl.cast"(%y) : (tensor<2x2xf64>) -> tensor<2x2xf32>
  %2 = tfl.add %0, %1 {fused_activation_function = "NONE"} : tensor<2x2xf32>
  %3 = "tfl.transpose"(%2, %p) : (tensor<2x2xf32>, tensor<2xi32>) -> tensor<2x2xf32>
  return %3 : tensor<2x2xf32>
}

// CHECK-LABEL: @rounding_by_offset
// CHECK: tfl.sub
func.func @rounding_by_offset(%x: tensor<2x2xf32>, %w: tensor<2x2xf32>) -> tensor<2x2xf32> {
  %big = "tfl.pseudo_const"() <{value = dense<12582912.0> : tensor<2xf32>}> : () -> tensor<2xf32>
  %0 = "tfl.fully_connected"(%x, %w, %big) <{fused_activation_function = "NONE", keep_num_dims = false, weights_format = "DEFAULT"}> : (tensor<2x2xf32>, tensor<2x2xf32>, tensor<2xf32>) -> tensor<2x2xf32>
  %1 = tfl.sub(%0, %big) <{fused_activation_function = "NONE"}> : (tensor<2x2xf32>, tensor<2xf32>) -> tensor<2x2xf32>
  return %1 : tensor<2x2xf32>
}

// CHECK-LABEL: @exact_division
// CHECK: tfl.div
func.func @exact_division(%x: tensor<2xf32>) -> tensor<2xf32> {
  %a = "tfl.pseudo_const"() <{value = dense<2.0> : tensor<2xf32>}> : () -> tensor<2xf32>
  %b = "tfl.pseudo_const"() <{value = dense<82.0> : tensor<2xf32>}> : () -> tensor<2xf32>
  %0 = tfl.mul %x, %a {fused_activation_function = "NONE"} : tensor<2xf32>
  %1 = tfl.div %0, %b {fused_activation_function = "NONE"} : tensor<2xf32>
  %2 = "tfl.floor"(%1) : (tensor<2xf32>) -> tensor<2xf32>
  return %2 : tensor<2xf32>
}

// CHECK-LABEL: @root_of_zero
// CHECK: "tfl.sqrt"(%arg0)
// CHECK: "tfl.rsqrt"
func.func @root_of_zero(%x: tensor<2xf32>) -> (tensor<2xf32>, tensor<2xf32>) {
  %one = "tfl.pseudo_const"() <{value = dense<1.0> : tensor<2xf32>}> : () -> tensor<2xf32>
  %0 = "tfl.sqrt"(%x) : (tensor<2xf32>) -> tensor<2xf32>
  %1 = tfl.div %one, %0 {fused_activation_function = "NONE"} : tensor<2xf32>
  %2 = tfl.add %x, %one {fused_activation_function = "NONE"} : tensor<2xf32>
  %3 = "tfl.sqrt"(%2) : (tensor<2xf32>) -> tensor<2xf32>
  %4 = tfl.div %one, %3 {fused_activation_function = "NONE"} : tensor<2xf32>
  return %1, %4 : tensor<2xf32>, tensor<2xf32>
}
