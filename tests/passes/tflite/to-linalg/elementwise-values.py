# RUN: %python %s
"""Arithmetic, activations, comparisons and casts."""

import math

import numpy as np

from tflite_suite import TFLiteSuite

suite = TFLiteSuite()
ONE = ["dynamic"]
x = np.float32([[-7.5, -2.5, -0.5], [0, 1.5, 6.25]])
y = np.float32([2, -2.5, 0.25])
positive = np.abs(x) + 1
i, j = np.int32([[-7, 7, 9], [0, -8, 3]]), np.int32([2, -2, 3])
p, q = np.array([[True], [False]]), np.array([True, False])

for name, result in {
    "abs": np.abs(x),
    "ceil": np.ceil(x),
    "cos": np.cos(x),
    "elu": np.where(x < 0, np.expm1(x), x),
    "exp": np.exp(x),
    "floor": np.floor(x),
    "hard_swish": x * np.clip(x + 3, 0, 6) / 6,
    "logistic": 1 / (1 + np.exp(-x)),
    "neg": -x,
    "relu": np.maximum(x, 0),
    "relu6": np.clip(x, 0, 6),
    "relu_0_to_1": np.clip(x, 0, 1),
    "relu_n1_to_1": np.clip(x, -1, 1),
    "round": np.rint(x),
    "sign": np.sign(x),
    "sin": np.sin(x),
    "square": x * x,
    "tanh": np.tanh(x),
}.items():
    suite.check(name, [x], result, ONE)
for name, result in ("log", np.log(positive)), ("rsqrt", positive**-0.5), ("sqrt", positive**0.5):
    suite.check(name, [positive], result, ONE)
suite.check("leaky_relu", [x], np.where(x > 0, x, 1.5 * x), ONE, alpha=1.5)
suite.check("gelu", [x], np.float32(x / 2 * (1 + np.vectorize(math.erf)(x / 2**0.5))), ONE)
inner = (2 / math.pi) ** 0.5 * (x + 0.044715 * x**3)
suite.check("gelu", [x], x / 2 * (1 + np.tanh(inner)), ONE, approximate=True)

for name, function in {
    "add": np.add,
    "equal": np.equal,
    "floor_div": np.floor_divide,
    "floor_mod": np.mod,
    "greater": np.greater,
    "greater_equal": np.greater_equal,
    "less": np.less,
    "less_equal": np.less_equal,
    "maximum": np.maximum,
    "minimum": np.minimum,
    "mul": np.multiply,
    "not_equal": np.not_equal,
    "squared_difference": lambda a, b: (a - b) ** 2,
    "sub": np.subtract,
}.items():
    suite.check(name, [x, y], function(x, y), ONE)
    suite.check(name, [i, j], function(i, j), ["constant"])
suite.check("atan2", [x, y], np.arctan2(x, y), ONE)
suite.check("prelu", [x, y], np.where(x >= 0, x, x * y), ONE)
suite.check("pow", [positive, y], positive**y, ONE)
suite.check("pow", [i, abs(j)], i ** abs(j), ONE)
suite.check("div", [i, j], np.int32(i / j), ONE)
suite.check("add_n", [x, positive, x], x + positive + x, ONE)
suite.check("bitwise_xor", [i, j], i ^ j, ONE)
suite.check("right_shift", [i, np.int32([1, 40, 0])], i >> np.int32([1, 31, 0]), ONE)
suite.check("less", [np.uint8([200, 3]), np.uint8(100)], np.array([False, True]), ONE)

CLAMPS = {"NONE": (-99, 99), "RELU": (0, 99), "RELU6": (0, 6), "RELU_N1_TO_1": (-1, 1)}
for fused, bounds in CLAMPS.items():
    suite.check("div", [x, y], np.clip(x / y, *bounds), ONE, fused_activation_function=fused)
    suite.check("sub", [i, j], np.clip(i - j, *bounds), ONE, fused_activation_function=fused)
suite.check("relu_n1_to_1", [np.uint8([0, 1, 200])], np.uint8([0, 1, 1]), ONE)

# If either operand is NaN, the second wins. Of the activations, only relu6 removes NaN.
nan = np.nan
left, right = np.float32([nan, 1, nan, -np.inf]), np.float32([2, nan, nan, 3])
suite.check("maximum", [left, right], np.float32([2, nan, nan, 3]))
suite.check("minimum", [left, right], np.float32([2, nan, nan, -np.inf]))
suite.check("relu6", [left], np.float32([0, 1, 0, 0]))
suite.check("sign", [left], np.float32([0, 1, 0, -1]))
for name, low in ("relu", 0), ("relu_0_to_1", 0), ("relu_n1_to_1", -1):
    suite.check(name, [left], np.float32([nan, 1, nan, low]))
suite.check("add", [left, left], np.float32([nan, 2, nan, 0]), fused_activation_function="RELU6")

suite.check("logical_and", [p, q], p & q, ONE)
suite.check("logical_or", [p, q], p | q, ONE)
suite.check("logical_not", [p], ~p, ONE)
suite.check("select", [q, x, positive], np.where(q[:, None], x, positive))
suite.check("select_v2", [p, x, y], np.where(p, x, y))

for source, to in [(x, np.int32), (x, bool), (i, np.float32), (i, np.uint8), (p, np.int64)]:
    suite.check("cast", [source], source.astype(to), ONE)
suite.check("bitcast", [x], x.view(np.int32), ONE)
suite.check("dequantize", [np.float16(x)], x)
suite.run()
