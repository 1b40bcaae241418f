// RUN: mlird-opt %s --onnx-to-linalg --verify-diagnostics

!X = tensor<1x2x16xf32>
!W = tensor<16x48xf32>
!B = tensor<1x1x8xui8>
!S = tensor<1xf32>
!G = tensor<16xi32>
!T = tensor<*x!onnx.unknown>

func.func @activation(%x: !X) {
  // expected-error @below {{the activation 'Mish' is not supported}}
  %0 = "onnx.Custom"(%x, %x) {domain_name = "com.microsoft", function_name = "FusedConv", activation = "Mish"} : (!X, !X) -> !T
  return
}

func.func @rotary(%x: !X, %w: !W) {
  // expected-error @below {{attribute 'do_rotary' is only supported with the value 0}}
  %0 = "onnx.Custom"(%x, %w) {domain_name = "com.microsoft", function_name = "Attention", num_heads = 2, do_rotary = 1} : (!X, !W) -> !T
  return
}

func.func @packed(%x: !X) {
  // expected-error @below {{packed queries, keys and values are not supported}}
  %0 = "onnx.Custom"(%x) {domain_name = "com.microsoft", function_name = "MultiHeadAttention", num_heads = 2} : (!X) -> !T
  return
}

func.func @bits(%x: !X, %w: !B, %s: !S) {
  // expected-error @below {{'bits' must be 2, 4 or 8}}
  %0 = "onnx.Custom"(%x, %w, %s) {domain_name = "com.microsoft", function_name = "MatMulNBits", K = 16, N = 1, block_size = 16, bits = 3} : (!X, !B, !S) -> !T
  return
}

func.func @group_indices(%x: !X, %w: !B, %s: !S, %groups: !G) {
  %none = "onnx.NoValue"() <{value}> : () -> none
  // expected-error @below {{input 4 is not supported}}
  %0 = "onnx.Custom"(%x, %w, %s, %none, %groups) {domain_name = "com.microsoft", function_name = "MatMulNBits", K = 16, N = 1, block_size = 16} : (!X, !B, !S, none, !G) -> !T
  return
}
