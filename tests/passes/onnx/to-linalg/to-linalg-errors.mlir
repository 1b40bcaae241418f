// RUN: mlird-opt %s --split-input-file --onnx-to-linalg --verify-diagnostics

func.func @main(%x: tensor<2xf32>) {
  // expected-error @below {{unsupported operators: Blur (2), com.example.Relu (1)}}
  // expected-note @below {{first use of Blur}}
  %0 = "onnx.Blur"(%x) : (tensor<2xf32>) -> tensor<2xf32>
  // expected-note @below {{first use of com.example.Relu}}
  %1 = "onnx.Custom"(%x) {domain_name = "com.example", function_name = "Relu"} : (tensor<2xf32>) -> tensor<2xf32>
  %2 = "onnx.Blur"(%x) : (tensor<2xf32>) -> tensor<2xf32>
  return
}

// -----

// Each entry point reports its first error.
!T = tensor<*x!onnx.unknown>

func.func @axis(%x: tensor<2x3x4xf32>) attributes {onnx.opset = 11} {
  // expected-error @below {{node 'sum' (ReduceSum): axis -4 is out of range for rank 3}}
  %0 = "onnx.ReduceSum"(%x) {axes = [-4], onnx_node_name = "sum"} : (tensor<2x3x4xf32>) -> !T
  return
}

func.func @axis_of_scalar(%x: tensor<f32>) {
  // expected-error @below {{axis 0 is out of range for rank 0}}
  %0 = "onnx.ArgMax"(%x) : (tensor<f32>) -> !T
  return
}

func.func @empty_axis(%x: tensor<0x2xf32>) {
  // expected-error @below {{the axis has no elements}}
  %0 = "onnx.ArgMin"(%x) : (tensor<0x2xf32>) -> !T
  return
}

func.func @attribute_of_older_opset(%x: tensor<2xf32>) attributes {onnx.opset = 13} {
  // expected-error @below {{attribute 'axes' is not supported}}
  %0 = "onnx.ReduceSum"(%x) {axes = [0]} : (tensor<2xf32>) -> !T
  return
}

func.func @input_of_newer_opset(%x: tensor<2xf32>, %axes: tensor<1xi64>) attributes {onnx.opset = 17} {
  // expected-error @below {{input 1 is not supported}}
  %0 = "onnx.ReduceMax"(%x, %axes) : (tensor<2xf32>, tensor<1xi64>) -> !T
  return
}

func.func @attribute_kind(%x: tensor<2xf32>) {
  // expected-error @below {{attribute 'keepdims' has an invalid value: "yes"}}
  %0 = "onnx.ReduceMax"(%x) {keepdims = "yes"} : (tensor<2xf32>) -> !T
  return
}

func.func @missing_attribute(%x: tensor<2xf32>) {
  // expected-error @below {{attribute 'axis' is missing}}
  %0 = "onnx.Concat"(%x) : (tensor<2xf32>) -> !T
  return
}

func.func @missing_input(%x: tensor<2xf32>) {
  // expected-error @below {{input 1 is missing}}
  %0 = "onnx.Add"(%x) : (tensor<2xf32>) -> !T
  return
}

func.func @extra_result(%x: tensor<2xf32>) -> !T {
  // expected-error @below {{result 1 is not supported}}
  %0:2 = "onnx.Abs"(%x) : (tensor<2xf32>) -> (!T, !T)
  return %0#1 : !T
}

func.func @float_axes(%x: tensor<2xf32>) {
  // expected-error @below {{axes must be a list of integers}}
  %0 = "onnx.ReduceSum"(%x, %x) : (tensor<2xf32>, tensor<2xf32>) -> !T
  return
}

func.func @any_number_of_axes(%x: tensor<2x3xf32>, %axes: tensor<?xi64>) {
  // expected-error @below {{the result stays unranked, because the number of axes is not known}}
  %0 = "onnx.ReduceSum"(%x, %axes) {keepdims = 0 : si64} : (tensor<2x3xf32>, tensor<?xi64>) -> !T
  return
}

// expected-error @below {{input 'image' of 'unranked_input' stays unranked}}
func.func @unranked_input(%x: tensor<*xf32> {onnx.name = "image"}) {
  return
}

func.func @broadcast(%x: tensor<2x3xf32>, %y: tensor<?x4xf32>) {
  // expected-error @below {{the shapes [2, 3] and [?, 4] do not broadcast}}
  %0 = "onnx.Add"(%x, %y) : (tensor<2x3xf32>, tensor<?x4xf32>) -> !T
  return
}

func.func @mixed_signs(%x: tensor<2xi8>, %y: tensor<2xui8>) {
  // expected-error @below {{expected i8, but got ui8}}
  %0 = "onnx.Less"(%x, %y) : (tensor<2xi8>, tensor<2xui8>) -> !T
  return
}

func.func @element_kind(%x: tensor<2xi32>) {
  // expected-error @below {{'exp' is not supported for i32}}
  %0 = "onnx.Exp"(%x) : (tensor<2xi32>) -> !T
  return
}

func.func @declared_element(%x: tensor<2xf32>) {
  // expected-error @below {{a value is declared with elements of f64, but they are f32}}
  %0 = "onnx.Abs"(%x) : (tensor<2xf32>) -> tensor<2xf64>
  return
}

func.func @tiny_float(%x: tensor<2xf32>) {
  // expected-error @below {{a cast to f8E8M0FNU is not supported}}
  %0 = "onnx.Cast"(%x) {to = f8E8M0FNU} : (tensor<2xf32>) -> !T
  return
}

func.func @permutation(%x: tensor<2x3xf32>) {
  // expected-error @below {{[1, 1] is not a permutation of 2 dimensions}}
  %0 = "onnx.Transpose"(%x) {perm = [1, 1]} : (tensor<2x3xf32>) -> !T
  return
}

func.func @element_count(%x: tensor<2x3xf32>) {
  %shape = arith.constant dense<[4, -1]> : tensor<2xi64>
  // expected-error @below {{cannot reshape [2, 3] to [4, 1]}}
  %0 = "onnx.Reshape"(%x, %shape) : (tensor<2x3xf32>, tensor<2xi64>) -> !T
  return
}

func.func @huge_shape() {
  %shape = arith.constant dense<4294967296> : tensor<2xi64>
  // expected-error @below {{a size overflows}}
  %0 = "onnx.ConstantOfShape"(%shape) : (tensor<2xi64>) -> !T
  return
}

func.func @elided() {
  // expected-error @below {{its data is elided}}
  %0 = "onnx.Constant"() <{value = dense_resource<__elided__> : tensor<99xf32>}> : () -> tensor<99xf32>
  return
}

func.func @branch_ranks(%c: tensor<i1>, %x: tensor<2xf32>, %y: tensor<f32>) -> !T {
  // expected-error @below {{result 0 stays unranked: it has the ranks 1 and 0 in the two branches}}
  %0 = "onnx.If"(%c) ({
    "onnx.Yield"(%x) : (tensor<2xf32>) -> ()
  }, {
    "onnx.Yield"(%y) : (tensor<f32>) -> ()
  }) : (tensor<i1>) -> !T
  return %0 : !T
}

func.func @old_operator(%x: tensor<2xf32>) attributes {onnx.opset = 1} {
  // expected-error @below {{Pad: is supported from opset 2 on}}
  %0 = "onnx.Pad"(%x) {paddings = [1, 1]} : (tensor<2xf32>) -> !T
  return
}

func.func @old_dropout(%x: tensor<2xf32>) attributes {onnx.opset = 6} {
  // expected-error @below {{only 'is_test' = 1 is supported}}
  %0 = "onnx.Dropout"(%x) : (tensor<2xf32>) -> !T
  return
}

func.func @loop_ranks(%n: tensor<i64>, %c: tensor<i1>, %x: tensor<2xf32>) attributes {onnx.opset = 11} {
  // expected-error @below {{stays unranked: it has the ranks 1 and 2 before and after a trip}}
  %0 = "onnx.Loop"(%n, %c, %x) ({
  ^bb0(%i: !T, %go: !T, %a: !T):
    %1 = "onnx.Unsqueeze"(%a) {axes = [0]} : (!T) -> !T
    "onnx.Yield"(%go, %1) : (!T, !T) -> ()
  }) : (tensor<i64>, tensor<i1>, tensor<2xf32>) -> !T
  return
}
