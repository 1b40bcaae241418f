# RUN: %python %s
"""Tiled pads give the same values, however their amounts, value and types are written."""

import itertools

import numpy as np

from native_build import run_tool
from native_object import NativeObject

AMOUNTS = ["low[2, 0] high[1, 3]", "low[%two, 0] high[1, %three]", "low[%n, 0] high[1, %three]"]
KINDS = list(itertools.product(AMOUNTS, ["tensor<3x4xi32>", "tensor<?x4xi32>"]))


def function(number, amounts, source):
    sizes = ["?" if "?" in source or "%" in amounts else "6", "?" if "%" in amounts else "7"]
    result = f"tensor<{'x'.join(sizes)}xi32>"
    seven = "%seven = arith.constant 7 : i32"
    outside, inside = (seven, "") if number % 3 else ("", seven)
    return f"""func.func @pad{number}(%x: {source}, %low: tensor<i32>) -> {result} {{
      {outside}
      %two = arith.constant 2 : index
      %three = arith.constant 3 : index
      %given = tensor.extract %low[] : tensor<i32>
      %n = arith.index_cast %given : i32 to index
      %y = tensor.pad %x {amounts} {{
      ^bb0(%i: index, %j: index):
        {inside}
        tensor.yield %seven : i32
      }} : {source} to {result}
      return %y : {result}
    }}\n"""


text = "".join(function(number, *kind) for number, kind in enumerate(KINDS))
x = np.arange(12, dtype=np.int32).reshape(3, 4)
for flag in "--tile-and-fuse=tile-sizes=2,3", "--tile-to-forall=tile-sizes=0,2":
    tiled = run_tool("mlird-opt", flag, text=text)
    assert tiled.count("scf.for") >= len(KINDS)
    module = NativeObject(tiled)
    for number, (_, source) in enumerate(KINDS):
        for rows in [x, x[:0]] if "?" in source else [x]:
            (actual,) = module.call(f"pad{number}", rows, np.array(2, np.int32))
            np.testing.assert_array_equal(actual, np.pad(rows, [(2, 1), (0, 3)], constant_values=7))
