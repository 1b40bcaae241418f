// RUN: mlird-opt %s --split-input-file --onnx-to-linalg | mlir-opt --split-input-file | FileCheck %s

// Static axes give one plain reduction, with signless types.
// CHECK-DAG: #[[IN:.+]] = affine_map<(d0, d1) -> (d0, d1)>
// CHECK-DAG: #[[OUT:.+]] = affine_map<(d0, d1) -> (d0)>
// CHECK-LABEL: func.func @main(%arg0: tensor<?x3xi8> {mlird.name = "x", mlird.unsigned}) -> (tensor<?xi8> {mlird.unsigned}) {
// CHECK: linalg.fill
// CHECK: linalg.generic {indexing_maps = [#[[IN]], #[[OUT]]], iterator_types = ["parallel", "reduction"]}
// CHECK: arith.maxui
// CHECK-NOT: linalg.generic
func.func @main(%x: tensor<?x3xui8> {onnx.name = "x"}) -> tensor<*x!onnx.unknown> attributes {onnx.opset = 13} {
  %0 = "onnx.ReduceMax"(%x) {axes = [-1], keepdims = 0 : si64} : (tensor<?x3xui8>) -> tensor<*x!onnx.unknown>
  return %0 : tensor<*x!onnx.unknown>
}

// -----

// A partly dynamic shape computation folds away, and the dynamic size is still
// known to be that of %x, so the addition needs no run-time broadcast.
!T = tensor<*x!onnx.unknown>
// CHECK-LABEL: func.func @folded_shape(%arg0: tensor<?x4x6xf32>) -> tensor<?x4x6xf32>
// CHECK-NOT: {{cf.assert|tensor.from_elements|linalg.generic}}
// CHECK: tensor.collapse_shape %arg0 {{.*}} into tensor<?x24xf32>
// CHECK-NOT: {{cf.assert|tensor.from_elements|linalg.generic}}
// CHECK: %[[BACK:.+]] = tensor.expand_shape
// CHECK-NOT: cf.assert
// CHECK: linalg.generic {{.*}} ins(%arg0, %[[BACK]] :
func.func @folded_shape(%x: tensor<?x4x6xf32>) -> !T {
  %shape = "onnx.Shape"(%x) : (tensor<?x4x6xf32>) -> !T
  %batch = "onnx.Shape"(%x) {end = 1 : si64} : (tensor<?x4x6xf32>) -> !T
  %rest = "onnx.Shape"(%x) {start = 1 : si64} : (tensor<?x4x6xf32>) -> !T
  %count = "onnx.ReduceProd"(%rest) : (!T) -> !T
  %target = "onnx.Concat"(%batch, %count) {axis = 0 : si64} : (!T, !T) -> !T
  %flat = "onnx.Reshape"(%x, %target) : (tensor<?x4x6xf32>, !T) -> !T
  %back = "onnx.Reshape"(%flat, %shape) : (!T, !T) -> !T
  %sum = "onnx.Add"(%x, %back) : (tensor<?x4x6xf32>, !T) -> !T
  return %sum : !T
}

// -----

// A weight keeps its blob, and is not folded.
// CHECK-LABEL: func.func @weights
// CHECK: %[[W:.+]] = arith.constant dense_resource<w> : tensor<4x10xi8>
// CHECK: linalg.transpose ins(%[[W]]
func.func @weights() -> tensor<*x!onnx.unknown> {
  %w = "onnx.Constant"() <{value = dense_resource<w> : tensor<4x10xui8>}> : () -> tensor<4x10xui8>
  %0 = "onnx.Transpose"(%w) : (tensor<4x10xui8>) -> tensor<*x!onnx.unknown>
  return %0 : tensor<*x!onnx.unknown>
}
{-# dialect_resources: { builtin: {
  w: "0x0100000000010203040506070809000102030405060708090001020304050607080900010203040506070809"
} } #-}

// -----

// Only the size that changes becomes dynamic. The axes are handed on unchanged,
// so they are not carried and stay constant.
!T = tensor<*x!onnx.unknown>
// CHECK-LABEL: func.func @loop({{.*}}) -> tensor<?x3xf32>
// CHECK: scf.while {{.*}} : (tensor<i64>, tensor<?x3xf32>) -> (tensor<i64>, tensor<?x3xf32>)
// CHECK: iterator_types = ["reduction", "parallel"]
func.func @loop(%n: tensor<i64>, %x: tensor<2x3xf32>) -> !T {
  %none = "onnx.NoValue"() <{value}> : () -> none
  %zero = "onnx.Constant"() <{value = dense<0> : tensor<1xi64>}> : () -> tensor<1xi64>
  %0:2 = "onnx.Loop"(%n, %none, %x, %zero) ({
  ^bb0(%i: !T, %c: !T, %rows: !T, %axes: !T):
    %sum = "onnx.ReduceSum"(%rows, %axes) : (!T, !T) -> !T
    %more = "onnx.Concat"(%rows, %sum) {axis = 0 : si64} : (!T, !T) -> !T
    "onnx.Yield"(%c, %more, %axes) : (!T, !T, !T) -> ()
  }) : (tensor<i64>, none, tensor<2x3xf32>, tensor<1xi64>) -> (!T, !T)
  return %0#0 : !T
}
