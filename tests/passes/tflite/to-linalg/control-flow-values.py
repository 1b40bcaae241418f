# RUN: %python %s
"""Loops and branches, with regions and with calls."""

import numpy as np

from tflite_suite import TFLiteSuite

suite = TFLiteSuite(shared="""
func.func private @negate(%x: tensor<?xf32>) -> tensor<?xf32> {
  %0 = "tfl.neg"(%x) : (tensor<?xf32>) -> tensor<?xf32>
  return %0 : tensor<?xf32>
}
func.func private @twice(%x: tensor<?xf32>) -> tensor<?xf32> {
  %0 = "tfl.concatenation"(%x, %x) <{axis = 0 : i32, fused_activation_function = "NONE"}>
      : (tensor<?xf32>, tensor<?xf32>) -> tensor<?xf32>
  return %0 : tensor<?xf32>
}
""")
x = np.float32([1, -2])

suite.function("""(%n: tensor<i32>, %x: tensor<?xf32>) -> tensor<?xf32> {
  %zero = "tfl.pseudo_const"() <{value = dense<0> : tensor<i32>}> : () -> tensor<i32>
  %0:2 = "tfl.while"(%zero, %x) <{is_stateless = true}> ({
  ^bb0(%i: tensor<i32>, %y: tensor<?xf32>):
    %more = tfl.less(%i, %n) : (tensor<i32>, tensor<i32>) -> tensor<i1>
    "tfl.yield"(%more) : (tensor<i1>) -> ()
  }, {
  ^bb0(%i: tensor<i32>, %y: tensor<?xf32>):
    %one = arith.constant dense<1> : tensor<i32>
    %next = tfl.add %i, %one {fused_activation_function = "NONE"} : tensor<i32>
    %longer = func.call @twice(%y) : (tensor<?xf32>) -> tensor<?xf32>
    "tfl.yield"(%next, %longer) : (tensor<i32>, tensor<?xf32>) -> ()
  }) : (tensor<i32>, tensor<?xf32>) -> (tensor<i32>, tensor<?xf32>)
  return %0#1 : tensor<?xf32>
}""").gives([np.int32(0), x], x).gives([np.int32(3), x], np.tile(x, 8))

for branch in (
    """"tfl.if"(%c) ({
      %1 = func.call @negate(%x) : (tensor<?xf32>) -> tensor<?xf32>
      "tfl.yield"(%1) : (tensor<?xf32>) -> ()
    }, {
      %1 = func.call @twice(%x) : (tensor<?xf32>) -> tensor<?xf32>
      "tfl.yield"(%1) : (tensor<?xf32>) -> ()
    }) : (tensor<1xi1>)""",
    """"tf.If"(%c, %x) <{then_branch = @negate, else_branch = @twice, is_stateless = false}>
      : (tensor<1xi1>, tensor<?xf32>)""",
):
    suite.function(f"""(%c: tensor<1xi1>, %x: tensor<?xf32>) -> tensor<?xf32> {{
      %0 = {branch} -> tensor<?xf32>
      return %0 : tensor<?xf32>
    }}""").gives([np.array([True]), x], -x).gives([np.array([False]), x], np.tile(x, 2))
# The rank depends on the condition, and then on a size.
ranks = suite.function("""(%c: tensor<i1>, %x: tensor<1x?xf32>) -> tensor<?xi32> {
  %0 = "tfl.if"(%c) ({
    %1 = "tfl.squeeze"(%x) : (tensor<1x?xf32>) -> tensor<*xf32>
    "tfl.yield"(%1) : (tensor<*xf32>) -> ()
  }, {
    "tfl.yield"(%x) : (tensor<1x?xf32>) -> ()
  }) : (tensor<i1>) -> tensor<*xf32>
  %2 = "tfl.shape"(%0) : (tensor<*xf32>) -> tensor<?xi32>
  return %2 : tensor<?xi32>
}""")
for row in x[None], x[None, :1]:
    ranks.gives([np.bool_(True), row], np.int32(row.squeeze().shape))
    ranks.gives([np.bool_(False), row], np.int32(row.shape))

suite.run()
