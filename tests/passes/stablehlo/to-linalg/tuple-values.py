# RUN: %python %s
"""Tuples and tokens, as values, through control flow and calls, and at entry points."""

import subprocess

import numpy as np

from value_suite import Suite, lower

ALIASES = """
!f = tensor<?xf32>
!i = tensor<i32>
!token = !stablehlo.token
!inner = tuple<!token, !f, tuple<>>
!state = tuple<!i, !inner>
"""
suite = Suite(shared=ALIASES + """
func.func private @step(%s: !state) -> !state {
  %one = stablehlo.constant dense<1> : !i
  %n = stablehlo.get_tuple_element %s[0] : (!state) -> !i
  %inner = stablehlo.get_tuple_element %s[1] : (!state) -> !inner
  %token = stablehlo.get_tuple_element %inner[0] : (!inner) -> !token
  %x = stablehlo.get_tuple_element %inner[1] : (!inner) -> !f
  %fresh = stablehlo.create_token : !token
  %both = stablehlo.after_all %token, %fresh : !token
  %y = stablehlo.add %x, %x : !f
  %m = stablehlo.add %n, %one : !i
  %none = stablehlo.tuple : tuple<>
  %next = stablehlo.tuple %both, %y, %none : !inner
  %t = stablehlo.tuple %m, %next : !state
  return %t : !state
}
""")
x, n = np.float32([1, -2, 3]), np.int32

suite.function("""(%token: !token, %s: !state, %last: !i) -> (!i, !state, !token) {
  %0:2 = stablehlo.while(%t = %s, %k = %token) : !state, !token cond {
    %n = stablehlo.get_tuple_element %t[0] : (!state) -> !i
    %more = stablehlo.compare LT, %n, %last : (!i, !i) -> tensor<i1>
    stablehlo.return %more : tensor<i1>
  } do {
    %next = func.call @step(%t) : (!state) -> !state
    stablehlo.return %next, %k : !state, !token
  }
  return %last, %0#0, %0#1 : !i, !state, !token
}""").gives([n(1), x, n(4)], [n(4), n(4), 8 * x]).gives([n(7), x, n(4)], [n(4), n(7), x])

suite.function("""(%arm: !i, %s: !state) -> !state {
  %kept = stablehlo.optimization_barrier %s : !state
  %0 = "stablehlo.case"(%arm) ({
    stablehlo.return %kept : !state
  }, {
    %t = stablehlo.composite "my.step" %kept {decomposition = @step} : (!state) -> !state
    stablehlo.return %t : !state
  }) : (!i) -> !state
  return %0 : !state
}""").gives([n(0), n(5), x], [n(5), x]).gives([n(1), n(5), x], [n(6), 2 * x])

# Older exporters pack the results of a custom call.
suite.function("""(%x: !f, %k: !i) -> tensor<?xi32> {
  %0 = stablehlo.custom_call @stablehlo.dynamic_top_k(%x, %k) : (!f, !i) -> tuple<!f, tensor<?xi32>>
  %1 = stablehlo.get_tuple_element %0[1] : (tuple<!f, tensor<?xi32>>) -> tensor<?xi32>
  return %1 : tensor<?xi32>
}""").gives([x, n(2)], n([2, 0]))
suite.run()

# The ports that follow a tuple keep their own attributes.
assert '(%arg0: tensor<?xf32>, %arg1: tensor<i32> {mlird.name = "n"})' in lower(ALIASES + """
func.func @main(%t: !token, %s: !inner, %n: !i {jax.arg_info = "n"}) {
  %0 = stablehlo.after_all %t : !token
  return
}""")


def refuses(text, message):
    done = subprocess.run(["mlird", "compile", "-", "-p", "stablehlo-to-linalg"], input=text,
                          capture_output=True, encoding="utf-8")
    assert done.returncode == 1 and message in done.stderr, done.stderr


refuses("""func.func @main(%t: tuple<tensor<f32>>) {
  cf.br ^next(%t : tuple<tensor<f32>>)
^next(%u: tuple<tensor<f32>>):
  return
}""", "'cf.br' cannot pass a tuple or a token on")
doubling = "".join(f"!t{i + 1} = tuple<!t{i}, !t{i}>\n" for i in range(17))
refuses(f"!t0 = tensor<f32>\n{doubling}func.func private @f(!t17)", "more than 65536 tensors")
