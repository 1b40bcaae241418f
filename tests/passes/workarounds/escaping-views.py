# RUN: %python %s
"""A slice that leaves its function is contiguous, whichever way it takes."""

import numpy as np

from value_suite import Suite

x = np.arange(12, dtype=np.float32).reshape(3, 4)
suite = Suite()


def function(body):
    """In `body`, %view is x[:, :n]."""
    return suite.function("""(%x: tensor<3x4xf32>, %n: tensor<1xi64>, %c: tensor<i1>) -> !T {
  %zero = "onnx.Constant"() <{value = dense<0> : tensor<1xi64>}> : () -> !L
  %one = "onnx.Constant"() <{value = dense<1> : tensor<1xi64>}> : () -> !L
  %view = "onnx.Slice"(%x, %zero, %n, %one) : (tensor<3x4xf32>, !L, !L, !L) -> !T
  BODY
}""".replace("BODY", body).replace("!L", "tensor<1xi64>").replace("!T", "tensor<*xf32>"))


inputs = [x, np.int64([3]), np.bool_(False)]
function("return %view : !T").gives(inputs, x[:, :3])
function("""%0 = "onnx.Unsqueeze"(%view, %zero) : (!T, !L) -> !T
  return %0 : !T""").gives(inputs, x[None, :, :3])
function("""%0 = "onnx.If"(%c) ({
    "onnx.Yield"(%view) : (!T) -> ()
  }, {
    %1 = "onnx.Slice"(%x, %zero, %n, %one) : (tensor<3x4xf32>, !L, !L, !L) -> !T
    "onnx.Yield"(%1) : (!T) -> ()
  }) : (tensor<i1>) -> !T
  return %0 : !T""").gives(inputs, x[:, :3])

suite.run()
