// RUN: mlird-opt %s --split-input-file --lower-to-linalg --allow-unregistered-dialect --verify-diagnostics | FileCheck %s

// A graph with no operators still gets a signless signature.
// CHECK-LABEL: func.func @identity(%arg0: tensor<2xi8>) -> tensor<2xi8> {
func.func @identity(%x: tensor<2xui8>) -> tensor<2xui8> attributes {onnx.opset = 18} {
  return %x : tensor<2xui8>
}

// -----

// A module of no front end is left alone.
// CHECK-LABEL: func.func private @upstream
// CHECK-NEXT: memref.alloc
func.func private @upstream() {
  %0 = memref.alloc() : memref<f32>
  return
}

// -----

// expected-error @below {{lowering TFLite to linalg is not supported}}
module {
  func.func @main(%x: tensor<2xf32>) {
    %0 = "tfl.abs"(%x) : (tensor<2xf32>) -> tensor<2xf32>
    return
  }
}
