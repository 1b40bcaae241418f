// RUN: mlird-opt %s --split-input-file --onnx-to-linalg --verify-diagnostics -o /dev/null

!T = tensor<*x!onnx.unknown>

func.func @one_case_fails(%x: tensor<?x4xf32>, %w: tensor<4x3xf32>) -> !T {
  // expected-note @below {{this Squeeze decides the case}}
  %0 = "onnx.Squeeze"(%x) : (tensor<?x4xf32>) -> !T
  // expected-warning @below {{Gemm: one case will fail at run time: expected two matrices}}
  %1 = "onnx.Gemm"(%w, %0) : (tensor<4x3xf32>, !T) -> !T
  return %1 : !T
}

// -----

!T = tensor<*x!onnx.unknown>

func.func @all_cases_fail(%x: tensor<?xf32>, %w: tensor<4x3xf32>) -> !T {
  %0 = "onnx.Squeeze"(%x) : (tensor<?xf32>) -> !T
  // expected-error @below {{expected two matrices}}
  %1 = "onnx.Gemm"(%w, %0) : (tensor<4x3xf32>, !T) -> !T
  return %1 : !T
}

func.func @no_declared_rank(%x: tensor<?x?xf32>) -> !T {
  // expected-error @below {{the result stays unranked, because no axes are given}}
  %0 = "onnx.Squeeze"(%x) : (tensor<?x?xf32>) -> !T
  return %0 : !T
}

func.func @differs_after_a_trip(%n: tensor<i64>, %c: tensor<i1>, %x: tensor<?xf32>) {
  %0 = "onnx.Loop"(%n, %c, %x) ({
  ^bb0(%i: !T, %go: !T, %a: !T):
    // expected-error @below {{the result stays unranked}}
    %1 = "onnx.Squeeze"(%a) : (!T) -> !T
    "onnx.Yield"(%go, %1) : (!T, !T) -> ()
  }) : (tensor<i64>, tensor<i1>, tensor<?xf32>) -> !T
  return
}

// -----

!T = tensor<*x!onnx.unknown>

func.func @no_branch_is_supported(%c: tensor<i1>) -> !T {
  %0 = "onnx.If"(%c) ({
    // expected-error @below {{unsupported operators: Blur (1), Sharpen (1)}}
    // expected-note @below {{first use of Blur}}
    %1 = "onnx.Blur"() : () -> !T
    "onnx.Yield"(%1) : (!T) -> ()
  }, {
    // expected-note @below {{first use of Sharpen}}
    %1 = "onnx.Sharpen"() : () -> !T
    "onnx.Yield"(%1) : (!T) -> ()
  }) : (tensor<i1>) -> !T
  return %0 : !T
}

// -----

!T = tensor<*x!onnx.unknown>

func.func @too_many_cases(%x: tensor<?x?x?x?x?x?x?x?x?xf32>) -> !T {
  // expected-error @below {{the ranks depend on sizes or conditions in too many ways}}
  %0 = "onnx.Squeeze"(%x) : (tensor<?x?x?x?x?x?x?x?x?xf32>) -> !T
  %1 = "onnx.Size"(%0) : (!T) -> !T
  return %1 : !T
}
