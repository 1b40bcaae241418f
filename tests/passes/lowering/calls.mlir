// RUN: mlird-opt %s --split-input-file --onnx-to-linalg --verify-diagnostics | FileCheck %s

// Calls with the same shapes share a callee, equal dynamic sizes stay equal
// inside it and after it, and a function that nothing calls is dropped.
!T = tensor<*xf32>
// CHECK-LABEL: func.func @main({{.*}}) -> (tensor<?xf32>, tensor<2x3xf32>)
// CHECK-COUNT-2: call @add({{.*}}) -> tensor<?xf32>
// CHECK: call @[[OTHER:add_[0-9]+]]({{.*}}) -> tensor<2x3xf32>
// CHECK: func.func private @add(%arg0: tensor<?xf32>, %arg1: tensor<?xf32>)
// CHECK-NOT: cf.assert
// CHECK: func.func private @[[OTHER]](%arg0: tensor<2x3xf32>, %arg1: tensor<2x3xf32>)
// CHECK-NOT: @unused
func.func @main(%x: tensor<?xf32>, %y: tensor<2x3xf32>) -> (!T, !T) {
  %a = tensor.cast %x : tensor<?xf32> to !T
  %b = tensor.cast %y : tensor<2x3xf32> to !T
  %0 = call @add(%a, %a) : (!T, !T) -> !T
  %1 = call @add(%0, %a) : (!T, !T) -> !T
  %2 = call @add(%b, %b) : (!T, !T) -> !T
  return %1, %2 : !T, !T
}
func.func private @add(%x: !T, %y: !T) -> !T {
  %0 = "onnx.Add"(%x, %y) : (!T, !T) -> !T
  return %0 : !T
}
func.func private @unused() {
  return
}

// -----

func.func @main(%x: tensor<f32>) {
  %0 = call @forever(%x) : (tensor<f32>) -> tensor<*xf32>
  return
}
// expected-error @below {{function 'forever': result 0 stays unranked}}
func.func private @forever(%x: tensor<f32>) -> tensor<*xf32> {
  %0 = call @forever(%x) : (tensor<f32>) -> tensor<*xf32>
  return %0 : tensor<*xf32>
}

// -----

// expected-error @below {{global 'g' stays unranked}}
ml_program.global private mutable @g : tensor<*xf32>

// -----

func.func @main() {
  // expected-error @below {{unsupported operators: memref.alloc (1)}}
  // expected-note @below {{first use}}
  %0 = memref.alloc() : memref<f32>
  return
}
