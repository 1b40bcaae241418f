# RUN: %python %s
"""Session initializers, and variables with no initial value."""

import numpy as np

from value_suite import Suite

F = "tensor<f32>"
H = f"tensor<!tf_type.resource<{F}>>"


def handle(name):
    return f'%{name} = "tf.VarHandleOp"() <{{container = "", shared_name = "{name}"}}> : () -> {H}'


suite = Suite(
    shared=f"""
"tf_saved_model.session_initializer"() <{{initializers = [@start]}}> : () -> ()
func.func @start() attributes {{tf_saved_model.exported_names = ["start"]}} {{
  {handle("total")}
  %three = "tf.Const"() <{{value = dense<3.0> : {F}}}> : () -> {F}
  %nine = "tf.Square"(%three) : ({F}) -> {F}
  "tf.AssignVariableOp"(%total, %nine) : ({H}, {F}) -> ()
  return
}}
"""
)
one, two = np.float32([1, 2])

# The initializer runs once, before the first call.
suite.function(f"""(%x: {F}) -> {F} {{
  {handle("total")}
  "tf.AssignAddVariableOp"(%total, %x) : ({H}, {F}) -> ()
  %0 = "tf.ReadVariableOp"(%total) : ({H}) -> {F}
  return %0 : {F}
}}""").gives(one, np.float32(10)).gives(two, np.float32(12))

suite.function(f"""(%assigns: tensor<i1>, %x: {F}) -> {F} {{
  {handle("late")}
  "tf.IfRegion"(%assigns) ({{
    "tf.AssignVariableOp"(%late, %x) : ({H}, {F}) -> ()
    "tf.Yield"() : () -> ()
  }}, {{
    "tf.Yield"() : () -> ()
  }}) : (tensor<i1>) -> ()
  %0 = "tf.ReadVariableOp"(%late) : ({H}) -> {F}
  return %0 : {F}
}}""").aborts([False, one], "variable 'late' is read before it has a value").gives(
    [True, one], one
).gives([False, two], one)
suite.run()

# An initializer that is also called resets its variable each time.
suite = Suite(
    shared=f"""
"tf_saved_model.session_initializer"() <{{initializers = [@reset]}}> : () -> ()
func.func @reset() {{
  {handle("v")}
  %one = "tf.Const"() <{{value = dense<1.0> : {F}}}> : () -> {F}
  "tf.AssignVariableOp"(%v, %one) : ({H}, {F}) -> ()
  return
}}
"""
)
suite.function(f"""(%x: {F}) -> {F} {{
  {handle("v")}
  "tf.AssignAddVariableOp"(%v, %x) : ({H}, {F}) -> ()
  func.call @reset() : () -> ()
  %0 = "tf.ReadVariableOp"(%v) : ({H}) -> {F}
  return %0 : {F}
}}""").gives(two, one)
suite.run()
