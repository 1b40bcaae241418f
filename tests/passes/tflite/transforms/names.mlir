// Outputs keep their names when they become one tensor.
// RUN: mlird compile %s -p tfl-optimize --emit tflite | mlird compile - | FileCheck %s

// CHECK: inputs = "x", outputs = "same,first,second"
func.func @main(%x: tensor<2xf32>) -> (tensor<2xf32>, tensor<2xf32>, tensor<2xf32>)
    attributes {tf.entry_function = {inputs = "x", outputs = "same,first,second"}} {
  %one = "tfl.pseudo_const"() <{value = dense<1.0> : tensor<2xf32>}> : () -> tensor<2xf32>
  %0 = tfl.mul %x, %one {fused_activation_function = "NONE"} : tensor<2xf32>
  %1 = "tfl.tanh"(%x) : (tensor<2xf32>) -> tensor<2xf32>
  %2 = "tfl.tanh"(%x) : (tensor<2xf32>) -> tensor<2xf32>
  return %0, %1, %2 : tensor<2xf32>, tensor<2xf32>, tensor<2xf32>
}
