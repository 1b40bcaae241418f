# RUN: %python %s
"""TensorFlow's own functions agree on special values, whichever of their inputs are constants."""

import numpy as np

from special_values import SpecialValueSuite, special

suite = SpecialValueSuite("tf.Const")

for dtype in np.float16, np.float32, np.float64:
    for name in "Elu LeakyRelu Reciprocal Relu Relu6 Rsqrt Selu Softplus Softsign".split():
        suite.unary(f"tf.{name}", dtype)
x = special(np.float32, few=True)
for name in "DivNoNan FloorDiv FloorMod MulNoNan TruncateDiv Xdivy Xlog1py Xlogy".split():
    suite.binary(f"tf.{name}", x, x)

# These compute in f64, whatever they are given.
for name in "BesselI0", "BesselI0e", "BesselI1", "Ndtri":
    suite.unary(f"tf.{name}", np.float64)
for name in "Igamma", "Igammac":
    suite.binary(f"tf.{name}", x[[0, 2, 4, 6]], x[[0, 2, 4, 7]])

# A divisor of zero and a negative exponent stop the program.
for dtype in np.int8, np.uint32, np.int64:
    x = special(dtype, few=True)
    for name in "Div", "FloorDiv", "FloorMod", "Mod":
        suite.binary(f"tf.{name}", x, x[x != 0])
    for name in "LeftShift", "RightShift":
        suite.binary(f"tf.{name}", x, x)
x = special(np.int8, few=True)
suite.binary("tf.Pow", x, x[x >= 0])
suite.run()
