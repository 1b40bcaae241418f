# RUN: %python %s
"""If and Loop, with shapes that differ between branches and between trips."""

import numpy as np

from onnx_suite import UNKNOWN, OnnxSuite

suite = OnnxSuite()
x = np.float32([1, 2])
yes, no = np.bool_(True), np.bool_(False)


def function(text):
    return suite.function(text.replace("!T", UNKNOWN))


function("""(%c: tensor<i1>, %x: tensor<2xf32>) -> !T {
  %0 = "onnx.If"(%c) ({
    %1 = "onnx.Concat"(%x, %x) {axis = 0 : si64} : (tensor<2xf32>, tensor<2xf32>) -> !T
    "onnx.Yield"(%1) : (!T) -> ()
  }, {
    "onnx.Yield"(%x) : (tensor<2xf32>) -> ()
  }) : (tensor<i1>) -> !T
  return %0 : !T
}""").gives([yes, x], np.tile(x, 2)).gives([no, x], x)

# %a doubles in length, and %b takes on that length one trip later.
growing = function("""(%n: tensor<i64>, %x: tensor<2xf32>) -> (!T, !T, !T) {
  %none = "onnx.NoValue"() <{value}> : () -> none
  %0:3 = "onnx.Loop"(%n, %none, %x, %x) ({
  ^bb0(%i: !T, %c: !T, %a: !T, %b: !T):
    %1 = "onnx.Concat"(%a, %a) {axis = 0 : si64} : (!T, !T) -> !T
    "onnx.Yield"(%c, %1, %a, %i) : (!T, !T, !T, !T) -> ()
  }) : (tensor<i64>, none, tensor<2xf32>, tensor<2xf32>) -> (!T, !T, !T)
  return %0#0, %0#1, %0#2 : !T, !T, !T
}""")
growing.gives([np.int64(0), x], [x, x, np.arange(0)])
growing.gives([np.int64(3), x], [np.tile(x, 8), np.tile(x, 4), np.arange(3)])

# The condition ends the loop, and the scan output has a dynamic size.
doubling = function("""(%go: tensor<i1>, %x: tensor<?xf32>) -> (!T, !T) {
  %none = "onnx.NoValue"() <{value}> : () -> none
  %limit = "onnx.Constant"() <{value = dense<10.0> : tensor<f32>}> : () -> tensor<f32>
  %0:2 = "onnx.Loop"(%none, %go, %x) ({
  ^bb0(%i: !T, %c: !T, %a: !T):
    %1 = "onnx.Add"(%a, %a) : (!T, !T) -> !T
    %2 = "onnx.ReduceMax"(%1) : (!T) -> !T
    %3 = "onnx.Less"(%2, %limit) : (!T, tensor<f32>) -> !T
    "onnx.Yield"(%3, %1, %a) : (!T, !T, !T) -> ()
  }) : (none, tensor<i1>, tensor<?xf32>) -> (!T, !T)
  return %0#0, %0#1 : !T, !T
}""")
doubling.gives([yes, x], [8 * x, np.stack([x, 2 * x, 4 * x])])
doubling.gives([no, x], [x, np.zeros((0, 0), np.float32)])

# Only a loop with a condition input heeds the body's condition.
for condition, trips in (("none", 3), ("tensor<i1>", 1)):
    function("""(%n: tensor<i64>, %go: tensor<i1>) -> !T {
  %none = "onnx.NoValue"() <{value}> : () -> none
  %stop = "onnx.Constant"() <{value = dense<false> : tensor<i1>}> : () -> tensor<i1>
  %0 = "onnx.Loop"(%n, VALUE) ({
  ^bb0(%i: !T, %c: !T):
    "onnx.Yield"(%stop, %i) : (tensor<i1>, !T) -> ()
  }) : (tensor<i64>, TYPE) -> !T
  return %0 : !T
}""".replace("VALUE", "%none" if condition == "none" else "%go").replace("TYPE", condition)
             ).gives([np.int64(3), yes], np.arange(trips))

# A constant that changes in the inner loop must not be folded in either.
nested = function("""(%n: tensor<i64>) -> !T {
  %none = "onnx.NoValue"() <{value}> : () -> none
  %one = "onnx.Constant"() <{value = dense<1> : tensor<i64>}> : () -> tensor<i64>
  %0 = "onnx.Loop"(%n, %none, %one) ({
  ^bb0(%i: !T, %c: !T, %a: !T):
    %1 = "onnx.Loop"(%i, %none, %a) ({
    ^bb0(%j: !T, %d: !T, %b: !T):
      %2 = "onnx.Add"(%b, %j) : (!T, !T) -> !T
      "onnx.Yield"(%d, %2) : (!T, !T) -> ()
    }) : (!T, none, !T) -> !T
    "onnx.Yield"(%c, %1) : (!T, !T) -> ()
  }) : (tensor<i64>, none, tensor<i64>) -> !T
  return %0 : !T
}""")
for n in (0, 1, 5):
    nested.gives(np.int64(n), np.int64(1 + sum(j for i in range(n) for j in range(i))))

suite.run()
