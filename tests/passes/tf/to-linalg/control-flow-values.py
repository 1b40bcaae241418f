# RUN: %python %s
import numpy as np

from value_suite import USES_OBJECTS, Suite

F, I, B, V = "tensor<*xf32>", "tensor<i32>", "tensor<i1>", "tensor<?xf32>"
ints = np.int32
END = ")" if USES_OBJECTS else ""  # What follows an op's name in a message.

suite = Suite(
    shared=f"""
func.func private @negate(%x: {F}) -> {F} {{
  %0 = "tf.Neg"(%x) : ({F}) -> {F}
  return %0 : {F}
}}
func.func private @square(%x: {F}) -> {F} {{
  %0 = "tf.Square"(%x) : ({F}) -> {F}
  return %0 : {F}
}}
func.func private @repeat(%x: {F}) -> {F} {{
  %axis = "tf.Const"() <{{value = dense<0> : {I}}}> : () -> {I}
  %0 = "tf.ConcatV2"(%x, %x, %axis) : ({F}, {F}, {I}) -> {F}
  return %0 : {F}
}}
func.func private @any_left(%n: {I}, %x: {F}) -> {I} {{
  return %n : {I}
}}
func.func private @step(%n: {I}, %x: {F}) -> ({I}, {F}) {{
  %one = "tf.Const"() <{{value = dense<1> : {I}}}> : () -> {I}
  %m = "tf.Sub"(%n, %one) : ({I}, {I}) -> {I}
  %y = "tf.PartitionedCall"(%x) <{{config = "", f = @repeat}}> : ({F}) -> {F}
  return %m, %y : {I}, {F}
}}
"""
)
x = np.float32([2, -3])

# A condition that is not a scalar holds if it has elements.
IF = """(%c: {0}, %x: tensor<2xf32>) -> {1} {{
  %0 = "tf.If"(%c, %x) <{{then_branch = @negate, else_branch = @repeat, is_stateless = true}}>
      : ({0}, tensor<2xf32>) -> {1}
  return %0 : {1}
}}"""
suite.function(IF.format(B, F)).gives([True, x], -x).gives([False, x], np.tile(x, 2))
suite.function(IF.format(V, F)).gives([0 * x, x], -x).gives([x[:0], x], np.tile(x, 2))

case = suite.function(f"""(%i: {I}, %x: {V}) -> {F} {{
  %0 = "tf.Case"(%i, %x) <{{branches = [@negate, @repeat, @square]}}> : ({I}, {V}) -> {F}
  return %0 : {F}
}}""")
for index, y in {0: -x, 1: np.tile(x, 2), 2: x * x, 3: x * x, -1: x * x}.items():
    case.gives([ints(index), x], y)

suite.function(f"""(%n: {I}, %x: tensor<2xf32>) -> {F} {{
  %0:2 = "tf.While"(%n, %x) <{{cond = @any_left, body = @step, shape_invariant}}>
      : ({I}, tensor<2xf32>) -> ({I}, {F})
  return %0#1 : {F}
}}""").gives([ints(3), x], np.tile(x, 8)).gives([ints(0), x], x)

# Negates for 0, and otherwise squares so many times.
suite.function(f"""(%n: {I}, %x: {V}) -> {V} {{
  %one = "tf.Const"() <{{value = dense<1> : {I}}}> : () -> {I}
  %0 = "tf.CaseRegion"(%n) ({{
    %y = "tf.LegacyCall"(%x) <{{f = @negate}}> : ({V}) -> {V}
    "tf.Yield"(%y) : ({V}) -> ()
  }}, {{
    %r:2 = "tf.WhileRegion"(%n, %x) ({{
    ^bb0(%m: {I}, %y: {V}):
      "tf.Yield"(%m, %m, %y) : ({I}, {I}, {V}) -> ()
    }}, {{
    ^bb0(%m: {I}, %y: {V}):
      %k = "tf.Sub"(%m, %one) : ({I}, {I}) -> {I}
      %z = "tf.Square"(%y) : ({V}) -> {V}
      "tf.Yield"(%k, %z) : ({I}, {V}) -> ()
    }}) : ({I}, {V}) -> ({I}, {V})
    "tf.Yield"(%r#1) : ({V}) -> ()
  }}) : ({I}) -> {V}
  return %0 : {V}
}}""").gives([ints(0), x], -x).gives([ints(2), x], x**4)

# As tf.debugging.assert_* writes it.
S = "tensor<!tf_type.string>"
suite.function(f"""(%c: {B}, %x: {V}) -> {F} {{
  "tf.IfRegion"(%c) ({{
    "tf.Yield"() : () -> ()
  }}, {{
    %no = "tf.Const"() <{{value = dense<false> : {B}}}> : () -> {B}
    %text = "tf.Const"() <{{value = dense<"not so"> : {S}}}> : () -> {S}
    "tf.Assert"(%no, %text, %x) <{{summarize = 3 : i64}}> : ({B}, {S}, {V}) -> ()
    "tf.Yield"() : () -> ()
  }}) : ({B}) -> ()
  %0 = "tf.CheckNumerics"(%x) <{{message = "loss"}}> : ({V}) -> {V}
  %1 = "tf.EnsureShape"(%0) <{{shape = #tf_type.shape<2>}}> : ({V}) -> {F}
  return %1 : {F}
}}""").gives([True, x], x).aborts([False, x], f"tf.Assert{END}: not so").aborts(
    [True, x * np.inf], f"tf.CheckNumerics{END}: loss"
).aborts([True, x[:1]], "expected the shape [2]")
suite.run()
