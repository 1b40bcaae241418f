// RUN: mlird-opt %s --onnx-to-linalg --verify-diagnostics

!T = tensor<*x!onnx.unknown>
!V = tensor<2xf32>
!I = tensor<i64>

// expected-error @below {{result 0 is a sequence or an optional, but must be a tensor}}
func.func @returned(%x: !V) -> !T {
  %0 = "onnx.SequenceConstruct"(%x) : (!V) -> !T
  return %0 : !T
}

func.func @for_a_tensor(%x: !V) {
  %0 = "onnx.SequenceConstruct"(%x) : (!V) -> !T
  // expected-error @below {{input 0 must be a tensor, not a sequence or an optional}}
  %1 = "onnx.Shape"(%0) : (!T) -> !T
  return
}

func.func @for_a_sequence(%x: !V) {
  // expected-error @below {{expected a sequence, but got a tensor}}
  %0 = "onnx.SequenceLength"(%x) : (!V) -> !T
  return
}

func.func @outside(%x: !V) {
  %i = "onnx.Constant"() <{value = dense<-2> : !I}> : () -> !I
  %0 = "onnx.SequenceConstruct"(%x) : (!V) -> !T
  // expected-error @below {{index -2 is outside the list of 1 items}}
  %1 = "onnx.SequenceAt"(%0, %i) : (!T, !I) -> !T
  return
}

func.func @two_types(%x: !V, %i: !I) {
  // expected-error @below {{a sequence cannot hold both f32 and i64}}
  %0 = "onnx.SequenceConstruct"(%x, %i) : (!V, !I) -> !T
  return
}

func.func @two_ranks(%x: !V, %y: tensor<f32>, %i: !I) {
  %0 = "onnx.SequenceConstruct"(%x, %y) : (!V, tensor<f32>) -> !T
  // expected-error @below {{ranks 1 and 0, so its length and positions must be known at compile time}}
  %1 = "onnx.SequenceAt"(%0, %i) : (!T, !I) -> !T
  return
}

func.func @nothing_to_join() {
  %0 = "onnx.SequenceEmpty"() : () -> !T
  // expected-error @below {{the sequence is empty}}
  %1 = "onnx.ConcatFromSequence"(%0) {axis = 0 : si64} : (!T) -> !T
  return
}

func.func @scanned(%x: !V, %n: !I, %go: tensor<i1>) {
  // expected-error @below {{the condition and the scan outputs must be tensors}}
  %0 = "onnx.Loop"(%n, %go) ({
  ^bb0(%i: !T, %c: !T):
    %1 = "onnx.SequenceConstruct"(%x) : (!V) -> !T
    "onnx.Yield"(%c, %1) : (!T, !T) -> ()
  }) : (!I, tensor<i1>) -> !T
  return
}
