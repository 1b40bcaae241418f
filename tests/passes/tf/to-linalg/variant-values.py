# RUN: %python %s
"""Optionals and nested lists, in the forms that gradients give them."""

import numpy as np

from value_suite import Suite

V, F, I, B = "tensor<?xf32>", "tensor<f32>", "tensor<i32>", "tensor<i1>"
ANY, BOX = "tensor<*xf32>", "tensor<!tf_type.variant>"
CONSTANTS = f"""
  %zero = "tf.Const"() <{{value = dense<0> : {I}}}> : () -> {I}
  %one = "tf.Const"() <{{value = dense<1> : {I}}}> : () -> {I}
  %unknown = "tf.Const"() <{{value = dense<-1> : {I}}}> : () -> {I}
"""
# As in tf.cond, the branches put values of different ranks into one result.
suite = Suite(shared=f"""
func.func private @keep(%x: {V}) -> ({BOX}, {BOX}) {{
  %box = "tf.OptionalFromValue"(%x) : ({V}) -> {BOX}
  %outer = "tf.OptionalFromValue"(%box) : ({BOX}) -> {BOX}
  return %box, %outer : {BOX}, {BOX}
}}
func.func private @sum(%x: {V}) -> ({BOX}, {BOX}) {{ {CONSTANTS}
  %sum = "tf.Sum"(%x, %zero) : ({V}, {I}) -> {F}
  %box = "tf.OptionalFromValue"(%sum) : ({F}) -> {BOX}
  %none = "tf.OptionalNone"() : () -> {BOX}
  return %box, %none : {BOX}, {BOX}
}}
func.func private @use_kept(%box: {BOX}, %outer: {BOX}) -> {V} {{
  %inner = "tf.OptionalGetValue"(%outer) : ({BOX}) -> {BOX}
  %zeros = "tf.ZerosLike"(%inner) : ({BOX}) -> {BOX}
  %twice = "tf.AddN"(%box, %zeros, %inner) : ({BOX}, {BOX}, {BOX}) -> {BOX}
  %x = "tf.OptionalGetValue"(%twice) : ({BOX}) -> {V}
  return %x : {V}
}}
func.func private @use_sum(%box: {BOX}, %outer: {BOX}) -> {V} {{
  %sum = "tf.OptionalGetValue"(%box) {{output_shapes = [#tf_type.shape<>]}} : ({BOX}) -> {ANY}
  %x = "tf.Pack"(%sum) : ({ANY}) -> {V}
  return %x : {V}
}}
""")
x = np.float32([1, 2, 4])


def forward(condition, x):
    return f"""%saved:2 = "tf.If"({condition}, {x})
      <{{then_branch = @keep, else_branch = @sum, is_stateless = true}}>
      : ({B}, {V}) -> ({BOX}, {BOX})"""


def backward(condition, box, outer):
    return f"""%y = "tf.If"({condition}, {box}, {outer})
      <{{then_branch = @use_kept, else_branch = @use_sum, is_stateless = true}}>
      : ({B}, {BOX}, {BOX}) -> {V}"""


def loop(name, count, types, start, body):
    """The body makes %NAME_next0, ... from the trip %NAME_i and %NAME_0, ..."""
    state = "".join(f", %{name}_{i}: {each}" for i, each in enumerate(types))
    results = "".join(f", %{name}_next{i}" for i in range(len(types)))
    listed = ", ".join([I, *types])
    return f"""%{name}:{len(types) + 1} = "tf.WhileRegion"(%zero, {start}) ({{
    ^bb0(%{name}_i: {I}{state}):
      %{name}_more = "tf.Less"(%{name}_i, {count}) : ({I}, {I}) -> {B}
      "tf.Yield"(%{name}_more) : ({B}) -> ()
    }}, {{
    ^bb0(%{name}_i: {I}{state}):
      {body}
      %{name}_j = "tf.AddV2"(%{name}_i, %one) : ({I}, {I}) -> {I}
      "tf.Yield"(%{name}_j{results}) : ({listed}) -> ()
    }}) : ({listed}) -> ({listed})"""


def push(result, stack, item, item_type=BOX):
    return f'{result} = "tf.TensorListPushBack"({stack}, {item}) : ({BOX}, {item_type}) -> {BOX}\n'


def pop(rest, item, stack):
    return (f'{rest}, {item} = "tf.TensorListPopBack"({stack}, %unknown)'
            f" : ({BOX}, {I}) -> ({BOX}, {BOX})\n")


def append(result, first, second):
    return f'{result} = "tf.ConcatV2"({first}, {second}, %zero) : ({V}, {V}, {I}) -> {V}'


suite.function(f"""(%p: {B}, %q: {B}, %x: {V}) -> ({V}, {B}) {{
  {forward("%p", "%x")}
  %has = "tf.OptionalHasValue"(%saved#1) : ({BOX}) -> {B}
  {backward("%q", "%saved#0", "%saved#1")}
  return %y, %has : {V}, {B}
}}""").gives([True, True, x], [2 * x, True]).gives(
    [False, False, x], [x.sum()[None], False]
).aborts([False, True, x], "has no value")

# Without a declared rank, each rank that the optional may hold is a case.
suite.function(f"""(%p: {B}, %x: {V}) -> {I} {{
  {forward("%p", "%x")}
  %y = "tf.OptionalGetValue"(%saved#0) : ({BOX}) -> {ANY}
  %size = "tf.Size"(%y) : ({ANY}) -> {I}
  return %size : {I}
}}""").gives([True, x], np.int32(3)).gives([False, x], np.int32(1))

EMPTY = f'%empty = "tf.EmptyTensorList"(%unknown, %unknown) : ({I}, {I}) -> {BOX}'
# A branch in a loop: only the second trip keeps its vector, and a second loop goes back.
saving = loop("a", "%n", [BOX, BOX], "%empty, %empty", f"""
  %p = "tf.Equal"(%a_i, %one) : ({I}, {I}) -> {B}
  {forward("%p", "%x")}
  {push("%a_next0", "%a_0", "%saved#0")} {push("%a_next1", "%a_1", "%saved#1")}""")
reading = loop("b", "%n", [BOX, BOX, V], "%a#1, %a#2, %x", f"""
  {pop("%b_next0", "%box", "%b_0")} {pop("%b_next1", "%outer", "%b_1")}
  %p = "tf.OptionalHasValue"(%outer) : ({BOX}) -> {B}
  {backward("%p", "%box", "%outer")}
  {append("%b_next2", "%b_2", "%y")}""")
suite.function(f"""(%x: {V}, %n: {I}) -> {V} {{ {CONSTANTS} {EMPTY} {saving} {reading}
  return %b#3 : {V}
}}""").gives([x, np.int32(4)], np.float32([*x, 7, 7, *2 * x, 7])).gives([x, np.int32(0)], x)

# A loop in a loop: trip i saves the list 0, ..., i.
inner = loop("c", "%count", [BOX], "%empty", f"""
  %number = "tf.Cast"(%c_i) : ({I}) -> {F}
  {push("%c_next0", "%c_0", "%number", F)}""")
saving = loop("a", "%n", [BOX], "%empty", f"""
  %count = "tf.AddV2"(%a_i, %one) : ({I}, {I}) -> {I}
  {inner} {push("%a_next0", "%a_0", "%c#1")}""")
reading = loop("b", "%n", [BOX, V], "%a#1, %x", f"""
  {pop("%b_next0", "%list", "%b_0")}
  %y = "tf.TensorListStack"(%list, %unknown) : ({BOX}, {I}) -> {V}
  {append("%b_next1", "%b_1", "%y")}""")
suite.function(f"""(%x: {V}, %n: {I}) -> {V} {{ {CONSTANTS} {EMPTY} {saving} {reading}
  return %b#2 : {V}
}}""").gives([x, np.int32(5)], np.float32([*x, *(j for i in range(5, 0, -1) for j in range(i))]))

suite.function(f"""(%p: {B}, %x: {V}) -> {V} {{
  %y = "tf.IfRegion"(%p) ({{
    "tf.Yield"(%x) : ({V}) -> ()
  }}, {{
    %fake = "tf.FakeParam"() <{{shape = #tf_type.shape<2>}}> : () -> {V}
    "tf.Yield"(%fake) : ({V}) -> ()
  }}) : ({B}) -> {V}
  return %y : {V}
}}""").gives([True, x], x).gives([False, x], np.float32([0, 0]))
suite.run()
