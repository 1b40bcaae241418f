# RUN: %python %s
"""Unrolled StableHLO loops compute what a plain simulation does."""

import operator

import numpy as np

from value_suite import Suite

X = np.int32([3, 1, 4, 1, 5, 9, 2, 6])
TYPES = {"!v": "tensor<8xi32>", "!i": "tensor<i32>", "!b": "tensor<i1>"}

# Mixes in the element at a clamped index, in a way that a branch on the index picks.
VISIT = """
func.func private @visit(%x: !v, %i: !i, %total: !i) -> !i {
  %three = stablehlo.constant dense<3> : !i
  %slice = stablehlo.dynamic_slice %x, %i, sizes = [1] : (!v, !i) -> tensor<1xi32>
  %element = stablehlo.reshape %slice : (tensor<1xi32>) -> !i
  %choice = stablehlo.remainder %i, %three : !i
  %term = "stablehlo.case"(%choice) ({
    stablehlo.return %element : !i
  }, {
    %sum = stablehlo.add %element, %i : !i
    stablehlo.return %sum : !i
  }) : (!i) -> !i
  %scaled = stablehlo.multiply %total, %three : !i
  %next = stablehlo.add %scaled, %term : !i
  return %next : !i
}
"""


def expand(text):
    for alias, type in TYPES.items():
        text = text.replace(alias, type)
    return text


def visit(indices):
    total = 0
    for i in indices:
        total = (total * 3 + int(X[min(max(i, 0), 7)]) + (i if i % 3 else 0)) % 2**32
    return np.uint32(total)


def counted(dtype, start, direction, bound, step):
    type = f"tensor<{'ui8' if dtype == np.uint8 else 'i8'}>"
    text = f"""(%x: !v) -> (!i, !i) {{
      %zero = stablehlo.constant dense<0> : !i
      %start = stablehlo.constant dense<{start}> : {type}
      %bound = stablehlo.constant dense<{bound}> : {type}
      %step = stablehlo.constant dense<{step}> : {type}
      %0:3 = stablehlo.while(%y = %x, %total = %zero, %i = %start) : !v, !i, {type} cond {{
        %more = stablehlo.compare {direction}, %i, %bound : ({type}, {type}) -> !b
        stablehlo.return %more : !b
      }} do {{
        %index = stablehlo.convert %i : ({type}) -> !i
        %mixed = func.call @visit(%y, %index, %total) : (!v, !i, !i) -> !i
        %next = stablehlo.add %i, %step : {type}
        stablehlo.return %y, %mixed, %next : !v, !i, {type}
      }}
      %last = stablehlo.convert %0#2 : ({type}) -> !i
      return %0#1, %last : !i, !i
    }}"""
    values = [start]
    while getattr(operator, direction.lower())(values[-1], bound):
        values.append(int(np.int64(values[-1] + step).astype(dtype)))
    return text, [visit(values[:-1]), np.int32(values[-1])]


def triangle(size):
    text = f"""(%x: !v) -> !i {{
      %zero = stablehlo.constant dense<0> : !i
      %one = stablehlo.constant dense<1> : !i
      %size = stablehlo.constant dense<{size}> : !i
      %0:2 = stablehlo.while(%i = %zero, %total = %zero) : !i, !i cond {{
        %more = stablehlo.compare LT, %i, %size : (!i, !i) -> !b
        stablehlo.return %more : !b
      }} do {{
        %1:3 = stablehlo.while(%j = %zero, %n = %i, %row = %total) : !i, !i, !i cond {{
          %more = stablehlo.compare LT, %j, %n : (!i, !i) -> !b
          stablehlo.return %more : !b
        }} do {{
          %mixed = func.call @visit(%x, %j, %row) : (!v, !i, !i) -> !i
          %next = stablehlo.add %j, %one : !i
          stablehlo.return %next, %n, %mixed : !i, !i, !i
        }}
        %next = stablehlo.add %1#1, %one : !i
        stablehlo.return %next, %1#2 : !i, !i
      }}
      return %0#1 : !i
    }}"""
    return text, visit(j for i in range(size) for j in range(i))


CASES = [
    counted(np.int8, 0, "LT", 8, 1),
    counted(np.int8, 1, "LT", 120, 50),
    counted(np.int8, 9, "GE", -4, -2),
    counted(np.int8, 5, "GT", 5, 1),
    counted(np.uint8, 250, "NE", 4, 1),
    counted(np.uint8, 0, "LE", 199, 40),
    triangle(6),
]

for options in ("", "factor=2", "factor=3 prepare=false", "wrap-in-trivial-loop=true"):
    suite = Suite(f"stablehlo-unroll-loops{{{options}}},lower-to-linalg", expand(VISIT))
    for text, results in CASES:
        suite.function(expand(text)).gives(X, results)
    suite.run()
