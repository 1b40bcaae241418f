// RUN: mlird-opt %s --cse | FileCheck %s

// Equal constants merge, and others do not. An op we do not know is kept.
// CHECK:      %[[ONE:.*]] = "tf.Const"() <{value = dense<1>
// CHECK-NEXT: %[[TWO:.*]] = "tf.Const"() <{value = dense<2>
// CHECK-NEXT: "tf.Unknown"(%[[ONE]], %[[ONE]], %[[TWO]])
func.func @f() {
  %0 = "tf.Const"() <{value = dense<1> : tensor<i32>}> : () -> tensor<i32>
  %1 = "tf.Const"() <{value = dense<1> : tensor<i32>}> : () -> tensor<i32>
  %2 = "tf.Const"() <{value = dense<2> : tensor<i32>}> : () -> tensor<i32>
  %3 = "tf.Unknown"(%0, %1, %2) : (tensor<i32>, tensor<i32>, tensor<i32>) -> tensor<i32>
  return
}
