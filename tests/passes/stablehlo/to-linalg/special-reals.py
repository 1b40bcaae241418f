# RUN: %python %s
"""Functions of floats agree on special values, whichever of their inputs are constants."""

import numpy as np

from mlir_text import BFLOAT16
from special_values import SpecialValueSuite, special

suite = SpecialValueSuite("stablehlo.constant")
REALS = (np.float16, BFLOAT16, np.float32, np.float64)

for dtype in REALS:
    for name in """abs cbrt ceil cosine exponential exponential_minus_one floor log log_plus_one
            logistic negate round_nearest_afz round_nearest_even rsqrt sign sine sqrt tan
            tanh""".split():
        suite.unary(f"stablehlo.{name}", dtype)
    for name in "acos acosh asin asinh atan atanh cosh erf erfc sinh square".split():
        suite.unary(f"chlo.{name}", dtype)
    for name in "stablehlo.is_finite", "chlo.is_inf", "chlo.is_neg_inf", "chlo.is_pos_inf":
        suite.unary(name, dtype, bool)
    suite.unary("stablehlo.reduce_precision", dtype,
                attributes="exponent_bits = 4 : i32, mantissa_bits = 3 : i32")
    for result in (*REALS, bool, np.int8, np.uint8, np.int32, np.uint32, np.int64, np.uint64):
        suite.unary("stablehlo.convert", dtype, result)

    x = special(dtype, few=True)
    for name in """add atan2 divide maximum minimum multiply next_after power remainder
            subtract""".split():
        suite.binary(f"chlo.broadcast_{name}", x, x)

# These compute in f64, and the comparisons in f32 or more, whatever they are given.
for name in "bessel_i1e", "digamma", "erf_inv", "lgamma":
    suite.unary(f"chlo.{name}", np.float64)
x = special(np.float32, few=True)
for name in "polygamma", "zeta":
    suite.binary(f"chlo.broadcast_{name}", np.float32([0, 3, np.nan]), x)
for direction, type in ("EQ", "FLOAT"), ("NE", "FLOAT"), ("LE", "FLOAT"), ("LT", "TOTALORDER"):
    suite.binary("chlo.broadcast_compare", x, x, bool,
                 f"comparison_direction = #chlo<comparison_direction {direction}>, "
                 f"compare_type = #chlo<comparison_type {type}>")
suite.run()
