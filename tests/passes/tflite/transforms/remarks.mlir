// RUN: mlird-opt %s --tfl-optimize=remarks=true --verify-diagnostics | FileCheck %s

// expected-remark @below {{2 ops before, 1 after}}
module {
  // CHECK: tfl.add %arg0, %arg0 {fused_activation_function = "RELU"}
  func.func private @body(%x: tensor<2xf32>) -> tensor<2xf32> {
    %0 = tfl.add %x, %x {fused_activation_function = "NONE"} : tensor<2xf32>
    // expected-remark @below {{tfl.relu: fused as an activation}}
    %1 = "tfl.relu"(%0) {mlird.note = 2} : (tensor<2xf32>) -> tensor<2xf32>
    return %1 : tensor<2xf32>
  }
}
