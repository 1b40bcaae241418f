# RUN: %python %s
"""Unrolled scf loops compute what a plain simulation does."""

import numpy as np

from value_suite import Suite

SEED = 7


def mix(values):
    """Depends on the number and the order of the values."""
    total = SEED
    for value in values:
        total = (total * 3 + value) % 2**32
    return np.uint32(total)


def mixing(result, total, value, type):
    cast = "index_castui" if type == "index" else "extui"
    return f"""
      {result}_wide = arith.{cast} {value} : {type} to i32
      {result}_scaled = arith.muli {total}, %three : i32
      {result} = arith.addi {result}_scaled, {result}_wide : i32"""


def function(type, constants, loop):
    lines = "\n".join(f"%{name} = arith.constant {n} : {type}" for name, n in constants.items())
    return f"""(%x: tensor<i32>) -> tensor<i32> {{
      %seed = tensor.extract %x[] : tensor<i32>
      %three = arith.constant 3 : i32
      {lines}
      {loop}
      %out = tensor.from_elements %last : tensor<i32>
      return %out : tensor<i32>
    }}"""


def for_loop(type, start, stop, step, sign=""):
    loop = f"""
      %last = scf.for {sign} %i = %start to %stop step %step
          iter_args(%t = %seed) -> i32 : {type} {{
        {mixing("%next", "%t", "%i", type)}
        scf.yield %next : i32
      }}"""
    values = [i % 256 if type == "i8" else i for i in range(start, stop, step)]
    return function(type, dict(start=start, stop=stop, step=step), loop), values


def while_loop(start, stop, step):
    """The work is in the first region, which runs once more, and reorders the state."""
    loop = f"""
      %end, %total = scf.while (%t = %seed, %i = %start) : (i32, i8) -> (i8, i32) {{
        {mixing("%next", "%t", "%i", "i8")}
        %more = arith.cmpi ne, %stop, %i : i8
        %j = arith.addi %i, %step : i8
        scf.condition(%more) %j, %next : i8, i32
      }} do {{
      ^bb0(%j: i8, %t: i32):
        scf.yield %t, %j : i32, i8
      }}
      {mixing("%last", "%total", "%end", "i8")}"""
    values = [start]
    while values[-1] != stop:
        values.append((values[-1] + step) % 256)
    text = function("i8", dict(start=start, stop=stop, step=step), loop)
    return text, [*values, (stop + step) % 256]


def triangle(size):
    loop = f"""
      %last = scf.for %i = %zero to %size step %one iter_args(%t = %seed) -> i32 {{
        %row = scf.for %j = %i to %size step %one iter_args(%u = %t) -> i32 {{
          {mixing("%next", "%u", "%j", "index")}
          scf.yield %next : i32
        }}
        scf.yield %row : i32
      }}"""
    values = [j for i in range(size) for j in range(i, size)]
    return function("index", dict(zero=0, one=1, size=size), loop), values


CASES = [
    for_loop("i8", 0, 200, 40, "unsigned"),
    for_loop("i8", -128, 100, 25),
    for_loop("i8", 5, 5, 1),
    for_loop("index", 3, 40, 4),
    for_loop("index", 0, 6, 1),
    while_loop(250, 4, 1),
    while_loop(1, 45, 50),
    while_loop(9, 9, 2),
    triangle(7),
]

for options in ("", "factor=2", "factor=3 prepare=false", "wrap-in-trivial-loop=true"):
    suite = Suite(f"scf-unroll-loops{{{options}}}")
    for text, values in CASES:
        suite.function(text).gives(np.int32(SEED), mix(values))
    suite.run()
