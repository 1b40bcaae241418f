# RUN: %python %s
"""Ranks that depend on a size or a condition, across calls."""

import numpy as np

from value_suite import Suite

F, I, S = "tensor<*xf32>", "tensor<i32>", "tensor<*xi32>"

suite = Suite(shared=f"""
ml_program.global private mutable @count(dense<0> : {I}) : {I}
func.func private @count_and_squeeze(%x: {F}) -> {F} {{
  %one = arith.constant dense<1> : {I}
  %old = ml_program.global_load @count : {I}
  %new = "tf.AddV2"(%old, %one) : ({I}, {I}) -> {I}
  ml_program.global_store @count = %new : {I}
  %0 = "tf.Squeeze"(%x) : ({F}) -> {F}
  return %0 : {F}
}}
func.func private @keep(%x: {F}) -> {F} {{
  return %x : {F}
}}
func.func private @expand(%x: {F}) -> {F} {{
  %axis = arith.constant dense<0> : {I}
  %0 = "tf.ExpandDims"(%x, %axis) : ({F}, {I}) -> {F}
  return %0 : {F}
}}
""")

# What a callee does before its cases part happens once.
function = suite.function(f"""(%arm: {I}, %x: tensor<?x?xf32>) -> ({S}, {I}) {{
  %0 = "tf.Case"(%arm, %x) <{{branches = [@keep, @count_and_squeeze, @expand],
                             is_stateless = false}}> : ({I}, tensor<?x?xf32>) -> {F}
  %1 = "tf.Shape"(%0) : ({F}) -> {S}
  %2 = ml_program.global_load @count : {I}
  return %1, %2 : {S}, {I}
}}""")
for count, shape in enumerate([(1, 1), (1, 3), (2, 1), (2, 3)], 1):
    x = np.zeros(shape, np.float32)
    for arm, y in (1, x.squeeze()), (0, x), (2, x[None]):
        function.gives([np.int32(arm), x], [np.int32(y.shape), np.int32(count)])

suite.run()
