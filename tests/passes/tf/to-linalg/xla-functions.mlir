// RUN: mlird-opt %s --lower-to-linalg --verify-diagnostics
// RUN: sed 's/MustCompile = true/MustCompile = false/' %s | mlird-opt --lower-to-linalg | FileCheck %s

// CHECK: func.func @entry
// CHECK-NOT: "tf.
func.func @entry(%seed: tensor<2xi32>) -> tensor<4xf32> {
  %0 = "tf.PartitionedCall"(%seed) <{f = @compiled}> {_XlaMustCompile = true} : (tensor<2xi32>) -> tensor<4xf32>
  return %0 : tensor<4xf32>
}

func.func private @compiled(%seed: tensor<2xi32>) -> tensor<4xf32> {
  %0 = "tf.PartitionedCall"(%seed) <{f = @inner}> : (tensor<2xi32>) -> tensor<4xf32>
  return %0 : tensor<4xf32>
}

func.func private @inner(%seed: tensor<2xi32>) -> tensor<4xf32> {
  %shape = "tf.Const"() <{value = dense<4> : tensor<1xi32>}> : () -> tensor<1xi32>
  // expected-error @below {{'tf.StatelessRandomUniform' is in a function with jit_compile=True}}
  %0 = "tf.StatelessRandomUniform"(%shape, %seed) : (tensor<1xi32>, tensor<2xi32>) -> tensor<4xf32>
  return %0 : tensor<4xf32>
}
