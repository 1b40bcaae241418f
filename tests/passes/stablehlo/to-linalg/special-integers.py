# RUN: %python %s
"""Functions of integers agree on special values, whichever of their inputs are constants."""

import numpy as np

from mlir_text import BFLOAT16
from special_values import SpecialValueSuite, special

suite = SpecialValueSuite("stablehlo.constant")
INTEGERS = (np.int8, np.uint8, np.int32, np.int64, np.uint64)

for dtype in INTEGERS:
    for name in "count_leading_zeros", "negate", "not", "popcnt":
        suite.unary(f"stablehlo.{name}", dtype)
    for result in (*INTEGERS, bool, np.float16, BFLOAT16, np.float32, np.float64):
        suite.unary("stablehlo.convert", dtype, result)
    x = special(dtype, few=True)
    for name in "divide remainder shift_left shift_right_arithmetic shift_right_logical".split():
        suite.binary(f"chlo.broadcast_{name}", x, x)
for dtype in np.int8, np.int64:
    suite.unary("stablehlo.abs", dtype)
    suite.unary("stablehlo.sign", dtype)
for dtype in np.int8, np.uint16:
    x = special(dtype, few=True)
    for name in "add and maximum minimum multiply or power subtract xor".split():
        suite.binary(f"chlo.broadcast_{name}", x, x)
suite.run()
