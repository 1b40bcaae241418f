// RUN: %exits 1 mlird compile %s -p lower-to-linalg 2>&1 | FileCheck %s

// An importer gives this location to an op whose result has no name.
func.func @main(%a: tensor<2xf32>) -> tensor<2xf32> {
  %r = "onnx.Nothing"(%a) : (tensor<2xf32>) -> tensor<2xf32> loc("")
  return %r : tensor<2xf32>
}

// CHECK-NOT: in ''
// CHECK: error: unsupported operators
// CHECK-NOT: in ''
