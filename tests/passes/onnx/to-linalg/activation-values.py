# RUN: %python %s
import math

import numpy as np

from onnx_suite import OnnxSuite, runtime

suite = OnnxSuite()
DYNAMIC = ["dynamic"]
x = np.float32([[-7, -1.5, -0.25], [0, 0.75, 4]])
sigmoid = 1 / (1 + np.exp(-x))
erf = np.vectorize(math.erf)

for operator, attributes, y in [
    ("Celu", {"alpha": 2.0}, np.where(x < 0, 2 * np.expm1(x / 2), x)),
    ("Clip", {"opset": 10, "max": 0.5}, np.minimum(x, 0.5)),
    ("Elu", {"alpha": 2.0}, np.where(x < 0, 2 * np.expm1(x), x)),
    ("Gelu", {}, x / 2 * (1 + erf(x / 2**0.5))),
    ("Gelu", {"approximate": "tanh"}, x / 2 * (1 + np.tanh(0.79788456 * (x + 0.044715 * x**3)))),
    ("HardSigmoid", {"beta": 0.6}, np.clip(0.2 * x + 0.6, 0, 1)),
    ("HardSwish", {}, x * np.clip(x / 6 + 0.5, 0, 1)),
    ("LeakyRelu", {}, np.maximum(x, 0.01 * x)),
    ("Mish", {}, x * np.tanh(np.logaddexp(x, 0))),
    ("Selu", {}, 1.050701 * np.where(x < 0, 1.6732632 * np.expm1(x), x)),
    ("Shrink", {"lambd": 1.0, "bias": 0.5}, [[-6.5, -1, 0], [0, 0, 3.5]]),
    ("Sigmoid", {}, sigmoid),
    ("Softplus", {}, np.logaddexp(x, 0)),
    ("Softsign", {}, x / (1 + abs(x))),
    ("Swish", {}, x * sigmoid),
    ("ThresholdedRelu", {"alpha": 0.75}, x * (x > 0.75)),
]:
    suite.check(operator, [x], np.float32(y), DYNAMIC, **attributes)
suite.check("Shrink", [np.int64([2**60 + 1, 0])], np.int64([2**60 + 1, 0]))
suite.check("Shrink", [np.int32([-3, 0, 3])], np.int32([-2, 0, 2]), bias=1.0)
suite.check("SwiGLU", [x, -x], -x * x * sigmoid, DYNAMIC)
suite.check("PRelu", [x, x[1]], np.where(x < 0, x * x[1], x))
suite.check("Clip", [x, None, np.float32(1)], np.minimum(x, 1))
suite.check("Clip", [np.int8([-9, 9]), np.int8(3), np.int8(1)], np.int8([1, 1]))

suite.check("Dropout", [x], [x, x == x])
suite.check("Dropout", [x], [x, np.ones_like(x)], DYNAMIC, opset=7, ratio=0.5)
half, none = np.float32([0.5, 0])
inputs = [runtime(x, np.float32), runtime(0, np.float32), runtime(0, bool)]
dropout = suite.node("Dropout", inputs, [x]).gives([x, half, False], x).gives([x, none, True], x)
dropout.aborts([x, np.float32(1), True], "the ratio must be in")
suite.run()
