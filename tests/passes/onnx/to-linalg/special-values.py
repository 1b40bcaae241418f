# RUN: %python %s
"""ONNX's own functions agree on special values, whichever of their inputs are constants."""

import numpy as np

from special_values import SpecialValueSuite, special

suite = SpecialValueSuite("onnx.Constant")

for dtype in np.float16, np.float32, np.float64:
    for name in """Celu Elu Gelu HardSigmoid HardSwish Mish Selu Shrink Swish
            ThresholdedRelu""".split():
        suite.unary(f"onnx.{name}", dtype)
reals, whole = special(np.float32, few=True), special(np.int32, few=True)
suite.binary("onnx.Pow", reals, whole)
suite.binary("onnx.Pow", whole, reals)
x = special(np.uint16, few=True)
for direction in "LEFT", "RIGHT":
    suite.binary("onnx.BitShift", x, x, attributes=f'direction = "{direction}"')
suite.run()
