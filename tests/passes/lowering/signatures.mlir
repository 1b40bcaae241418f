// RUN: mlird-opt %s --split-input-file --lower-to-linalg | mlir-opt --split-input-file | FileCheck %s

// ONNX. A result's elements are inferred, and a size that turns out static loses its name.
// CHECK-LABEL: func.func @onnx(
// CHECK-SAME: tensor<?x2x?xi8> {mlird.dims = ["N", "", "Max(1,w)"], mlird.name = "in/x:0", mlird.unsigned})
// CHECK-SAME: -> (tensor<?x2x?xi8> {mlird.dims = ["N", "", ""], mlird.name = "y", mlird.unsigned})
func.func @onnx(%x: tensor<?x2x?xui8> {onnx.name = "in/x:0", onnx.dim_params = "0:N,2:Max(1,w),7:far"})
    -> (tensor<*x!onnx.unknown> {onnx.name = "y", onnx.dim_params = "0:N,1:stale"}) {
  %0 = "onnx.Identity"(%x) : (tensor<?x2x?xui8>) -> tensor<*x!onnx.unknown>
  return %0 : tensor<*x!onnx.unknown>
}

// -----

!u8 = tensor<2x!quant.uniform<u8:f32, 0.5:128>>
!axis = tensor<1x2x!quant.uniform<i8:f32:1, {0.25:1, 2.0:-3}>>
module attributes {tfl.schema_version = 3 : i32} {
  // CHECK-LABEL: func.func @serve(
  // CHECK-SAME: {mlird.name = "x", mlird.quantization = {scales = array<f64: 5.000000e-01>, zero_points = array<i64: 128>}, mlird.unsigned}
  // CHECK-SAME: {mlird.name = "w", mlird.quantization = {axis = 1 : i64, scales = array<f64: 2.500000e-01, 2.000000e+00>, zero_points = array<i64: 1, -3>}}
  // CHECK-SAME: -> (tensor<2xi8> {mlird.name = "y", mlird.quantization = {scales = array<f64: 5.000000e-01>, zero_points = array<i64: 128>}, mlird.unsigned})
  func.func @main(%x: !u8 {tf_saved_model.index_path = ["x"]}, %w: !axis {tf_saved_model.index_path = ["w"]})
      -> (!u8 {tf_saved_model.index_path = ["y"]})
      attributes {tf.entry_function = {inputs = "serve_x:0,serve_w:0", outputs = "Call:0"},
                  tf_saved_model.exported_names = ["serve"]} {
    return %x : !u8
  }

  // CHECK-LABEL: func.func @no_signature(
  // CHECK-SAME: {mlird.name = "a,b"}, %arg1: tensor<f32> {mlird.name = "c"}) -> (tensor<f32> {mlird.name = "out"})
  func.func @no_signature(%a: tensor<f32> {mlird.tensor_name = "a,b"}, %c: tensor<f32>) -> tensor<f32>
      attributes {tf.entry_function = {inputs = "a_b,c", outputs = "out"}} {
    return %a : tensor<f32>
  }
}

// -----

// CHECK-LABEL: func.func @observe(
// CHECK-SAME: %arg0: tensor<f32> {mlird.name = "x"}
// CHECK-SAME: %arg1: tensor<f32> {mlird.name = "sample.count"}
// CHECK-SAME: %arg2: tensor<f32> {mlird.name = "sample.value"}, %arg3: tensor<f32>)
// CHECK-SAME: -> (tensor<f32>, tensor<f32> {mlird.name = "result1.mean"})
// CHECK-LABEL: func.func @keyed(
// CHECK-SAME: {mlird.name = "key"}) -> (tensor<f32> {mlird.name = "scores"})
!t = tensor<f32>
module attributes {tf_saved_model.semantics} {
  "tf_saved_model.global_tensor"() {is_mutable, sym_name = "v", type = !t, value = dense<1.0> : !t} : () -> ()
  func.func @f(%x: !t {tf._user_specified_name = "x", tf_saved_model.index_path = [0]},
               %n: !t {tf._user_specified_name = "sample", tf_saved_model.index_path = [1, "count"]},
               %s: !t {tf._user_specified_name = "sample", tf_saved_model.index_path = [1, "value"]},
               %nameless: !t {tf_saved_model.index_path = [2]},
               %v: tensor<!tf_type.resource<!t>> {tf._user_specified_name = "x", tf_saved_model.bound_input = @v})
      -> (!t {tf_saved_model.index_path = [0]}, !t {tf_saved_model.index_path = [1, "mean"]})
      attributes {tf_saved_model.exported_names = ["observe"]} {
    return %x, %s : !t, !t
  }
  func.func @g(%x: !t {tf._user_specified_name = "x", tf_saved_model.index_path = ["key"]})
      -> (!t {tf_saved_model.index_path = ["scores"]})
      attributes {tf_saved_model.exported_names = ["keyed"]} {
    return %x : !t
  }
}

// -----

// CHECK-LABEL: func.func @jax(
// CHECK-SAME: {mlird.name = "key", mlird.unsigned}, %arg1: tensor<f32> {mlird.name = "p['w']"}, %arg2: tensor<f32>)
// CHECK-SAME: -> (tensor<f32> {mlird.name = "result[0]"}, tensor<f32> {mlird.name = "result[1]"})
func.func @jax(%key: tensor<2xui32> loc("key"), %w: tensor<f32> {jax.arg_info = "p['w']"},
               %other: tensor<f32> loc("add"("model.py":1:2)))
    -> (tensor<f32> {jax.result_info = "result[0]"}, tensor<f32> {jax.result_info = "[1]"}) {
  %0 = stablehlo.add %w, %other : tensor<f32>
  return %0, %w : tensor<f32>, tensor<f32>
}

// -----

// jax.export. Only an assertion of equality shares a name, and only entry points have names.
// CHECK-LABEL: func.func @main(
// CHECK-SAME: {mlird.dims = ["b"], mlird.name = "x"}
// CHECK-SAME: {mlird.dims = ["b"], mlird.name = "y"}
// CHECK-SAME: tensor<?xf32> {mlird.name = "z"})
// CHECK-NOT: mlird.{{name|dims|unsigned|quantization}}
!t = tensor<?xf32>
func.func @main(%x: !t, %y: !t, %z: !t) -> !t {
  %b = stablehlo.get_dimension_size %x, dim = 0 : (!t) -> tensor<i32>
  %m = stablehlo.get_dimension_size %y, dim = 0 : (!t) -> tensor<i32>
  %n = stablehlo.get_dimension_size %z, dim = 0 : (!t) -> tensor<i32>
  %same = stablehlo.compare EQ, %m, %b, SIGNED : (tensor<i32>, tensor<i32>) -> tensor<i1>
  stablehlo.custom_call @shape_assertion(%same) {error_message = "y", has_side_effect = true} : (tensor<i1>) -> ()
  %more = stablehlo.compare GE, %n, %b, SIGNED : (tensor<i32>, tensor<i32>) -> tensor<i1>
  stablehlo.custom_call @shape_assertion(%more) {error_message = "z", has_side_effect = true} : (tensor<i1>) -> ()
  %0 = call @_wrapped_jax_export_main(%b, %x, %y, %z) : (tensor<i32>, !t, !t, !t) -> !t
  return %0 : !t
}
func.func private @_wrapped_jax_export_main(%b: tensor<i32> {jax.global_constant = "b"},
                                            %x: !t loc("x"), %y: !t loc("y"), %z: !t loc("z")) -> !t {
  %0 = stablehlo.add %x, %y : !t
  return %0 : !t
}
