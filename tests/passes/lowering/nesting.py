# RUN: %python %s
"""Inputs that would take forever, or overflow the stack, if the driver were naive."""

import unittest

from onnx_suite import UNKNOWN
from value_suite import lower

X = "tensor<?xf32>"


def nested_loops(depth, innermost):
    text = f'%r{depth} = "onnx.{innermost}"(%a{depth}, %a{depth}) {{axis = 0}} : (!T, !T) -> !T'
    for i in reversed(range(depth)):
        text = f"""%r{i} = "onnx.Loop"(%n, %go, %a{i}) ({{
          ^bb0(%i{i}: !T, %c{i}: !T, %a{i + 1}: !T):
            {text}
            "onnx.Yield"(%c{i}, %r{i + 1}) : (!T, !T) -> ()
          }}) : (tensor<i64>, tensor<i1>, !T) -> !T"""
    return f"""func.func @main(%n: tensor<i64>, %go: tensor<i1>, %x: tensor<2xf32>) -> !T {{
      %a0 = "onnx.Identity"(%x) : (tensor<2xf32>) -> !T
      {text}
      return %r0 : !T
    }}""".replace("!T", UNKNOWN)


def call_tree(depth):
    """Each function calls the next twice, with sizes that no other call has."""
    text = f"func.func private @f{depth}(%x: {X}) -> {X} {{ return %x : {X} }}"
    for i in range(depth):
        text += f"""
          func.func private @f{i}(%x: {X}) -> {X} {{
            %one = arith.constant dense<1.0> : tensor<1xf32>
            %even = "onnx.Concat"(%x, %x) {{axis = 0}} : ({X}, {X}) -> {X}
            %odd = "onnx.Concat"(%even, %one) {{axis = 0}} : ({X}, tensor<1xf32>) -> {X}
            %0 = call @f{i + 1}(%even) : ({X}) -> {X}
            %1 = call @f{i + 1}(%odd) : ({X}) -> {X}
            return %1 : {X}
          }}"""
    return text + f"""
      func.func @main(%x: tensor<{1 if depth < 60 else "?"}xf32>) -> {X} {{
        %0 = "onnx.Identity"(%x) : (tensor<{1 if depth < 60 else "?"}xf32>) -> {X}
        %1 = call @f0(%0) : ({X}) -> {X}
        return %1 : {X}
      }}"""


class NestingTest(unittest.TestCase):
    def test_nested_loops(self):
        self.assertEqual(lower(nested_loops(40, "Concat")).count("scf.while"), 40)

    def test_error_in_nested_loops(self):
        self.assertRaisesRegex(RuntimeError, "'axis' is not supp", lower, nested_loops(40, "Add"))

    def test_copies_of_a_callee_are_bounded(self):
        self.assertLess(lower(call_tree(30)).count("func.func"), 30 * 70)

    def test_depth_is_limited(self):
        self.assertRaisesRegex(RuntimeError, "deeper than the limit of 200", lower, call_tree(300))


unittest.main()
