// RUN: mlird-opt %s --split-input-file --lower-to-linalg --allow-unregistered-dialect --verify-diagnostics | FileCheck %s

// A graph with no operators still gets a signless signature.
// CHECK-LABEL: func.func @identity(%arg0: tensor<2xi8> {mlird.unsigned}) -> (tensor<2xi8> {mlird.unsigned}) {
func.func @identity(%x: tensor<2xui8>) -> tensor<2xui8> attributes {onnx.opset = 18} {
  return %x : tensor<2xui8>
}

// -----

// CHECK-LABEL: func.func @bounded(%arg0: tensor<?xf32>) -> tensor<?xf32> {
func.func @bounded(%x: tensor<?xf32, #stablehlo.bounds<5>>) -> tensor<?xf32, #stablehlo.bounds<5>> {
  return %x : tensor<?xf32, #stablehlo.bounds<5>>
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

// TFLite's modules carry TensorFlow's attributes too.
// CHECK-LABEL: module {
// CHECK-NEXT: func.func @serving_default(%arg0: tensor<2xi8> {mlird.name = "x", mlird.unsigned})
// CHECK-SAME: -> (tensor<2xi8> {mlird.name = "y", mlird.unsigned}) {
module attributes {tf_saved_model.semantics, tfl.schema_version = 3 : i32} {
  func.func @main(%x: tensor<2xui8> {tf_saved_model.index_path = ["x"]})
      -> (tensor<2xui8> {tf_saved_model.index_path = ["y"]})
      attributes {tf_saved_model.exported_names = ["serving_default"]} {
    return %x : tensor<2xui8>
  }
}
