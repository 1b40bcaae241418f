# RUN: %python %s
"""Complex functions agree on special values, whichever of their inputs are constants."""

import numpy as np

from special_values import SpecialValueSuite, special

suite = SpecialValueSuite("stablehlo.constant")

for dtype, real in (np.complex64, np.float32), (np.complex128, np.float64):
    for name in """cosine exponential exponential_minus_one log negate rsqrt sign sine sqrt tan
            tanh""".split():
        suite.unary(f"stablehlo.{name}", dtype)
    suite.unary("stablehlo.abs", dtype, real)
    z = special(dtype, few=True)
    for name in "add", "divide", "multiply", "subtract":
        suite.binary(f"chlo.broadcast_{name}", z, z)

# These are long, and made of the functions above.
for name in "cbrt", "log_plus_one", "logistic":
    suite.unary(f"stablehlo.{name}", np.complex64)
for name in "acos acosh asin asinh atan atanh conj cosh sinh square".split():
    suite.unary(f"chlo.{name}", np.complex64)
z = special(np.complex64, few=True)
for name in "atan2", "maximum", "power":
    suite.binary(f"chlo.broadcast_{name}", z, z)
suite.run()
