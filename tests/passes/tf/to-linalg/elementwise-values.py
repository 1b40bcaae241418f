# RUN: %python %s
import math

import numpy as np

from tf_suite import TFSuite, runtime

suite = TFSuite()
DYNAMIC = ["dynamic"]
x = np.float32([[-2.5, -0.75, 0], [0.5, 1.5, 7]])
y = np.float32([2, -0.5, 3])
small = np.float32([-0.9, -0.25, 0, 0.6])
positive = np.float32([1, 1.5, 9])
special = np.float32([np.nan, np.inf, -np.inf, 0, -3])

for operator, function, value in [
    ("Abs", np.abs, x),
    ("Acos", np.arccos, small),
    ("Acosh", np.arccosh, positive),
    ("Asin", np.arcsin, small),
    ("Asinh", np.arcsinh, x),
    ("Atan", np.arctan, x),
    ("Atanh", np.arctanh, small),
    ("Ceil", np.ceil, x),
    ("ComplexAbs", np.abs, np.complex64([3 + 4j])),
    ("Cos", np.cos, x),
    ("Cosh", np.cosh, x),
    ("Erf", np.vectorize(math.erf, [np.float32]), x),
    ("Erfc", np.vectorize(math.erfc, [np.float32]), x),
    ("Exp", np.exp, x),
    ("Expm1", np.expm1, x),
    ("Floor", np.floor, x),
    ("Inv", np.reciprocal, y),
    ("Invert", np.invert, np.uint8([0, 5, 255])),
    ("Invert", np.invert, np.int32([0, -7])),
    ("IsFinite", np.isfinite, special),
    ("IsInf", np.isinf, special),
    ("IsNan", np.isnan, special),
    ("Log", np.log, positive),
    ("Log1p", np.log1p, small),
    ("LogicalNot", np.logical_not, x > 0),
    ("Neg", np.negative, x),
    ("Reciprocal", np.reciprocal, y),
    ("Rint", np.rint, x),
    ("Round", np.rint, x),
    ("Rsqrt", lambda v: 1 / np.sqrt(v), positive),
    ("Sign", np.sign, special),
    ("Sign", np.sign, np.int32([-4, 0, 9])),
    ("Sin", np.sin, x),
    ("Sinh", np.sinh, x),
    ("Sqrt", np.sqrt, positive),
    ("Square", np.square, x.astype(np.float16)),
    ("Tan", np.tan, x),
]:
    suite.check(operator, [value], function(value), DYNAMIC)

for operator, function in {
    "Add": np.add,
    "AddV2": np.add,
    "Atan2": np.arctan2,
    "Div": np.divide,
    "Equal": np.equal,
    "FloorDiv": np.floor_divide,
    "FloorMod": np.mod,
    "Greater": np.greater,
    "GreaterEqual": np.greater_equal,
    "Less": np.less,
    "LessEqual": np.less_equal,
    "Maximum": np.maximum,
    "Minimum": np.minimum,
    "Mod": np.fmod,
    "Mul": np.multiply,
    "NotEqual": np.not_equal,
    "RealDiv": np.divide,
    "SquaredDifference": lambda p, q: (p - q) ** 2,
    "Sub": np.subtract,
    "TruncateDiv": lambda p, q: np.trunc(p / q),
}.items():
    suite.check(operator, [x, y], function(x, y), DYNAMIC)
suite.check("Pow", [positive, y], positive**y)
suite.check("LogicalAnd", [x > 0, y > 0], (x > 0) & (y > 0), DYNAMIC)
suite.check("LogicalOr", [x > 0, y > 0], (x > 0) | (y > 0), DYNAMIC)

# Integers: every mix of signs, and the one quotient that overflows.
i, j = np.int32([7, -7, 7, -7, 6, -(2**31)]), np.int32([2, 2, -2, -2, -3, -1])
suite.check("FloorDiv", [i, j], np.int32([3, -4, -4, 3, -2, -(2**31)]))
suite.check("FloorMod", [i, j], np.int32([1, 1, -1, -1, 0, 0]))
suite.check("TruncateDiv", [i, j], np.int32([3, -3, -3, 3, -2, -(2**31)]), DYNAMIC)
suite.check("TruncateMod", [i, j], np.int32([1, -1, 1, -1, 0, 0]), DYNAMIC)
suite.check("FloorDiv", [np.uint8([250]), np.uint8([7])], np.uint8([35]), DYNAMIC)
suite.node("Div", [runtime(i), runtime(j)], [i]).aborts([i, 0 * j], "divided by zero")
suite.check("Pow", [np.int32([2, -3, 0, 3]), np.int32([10, 3, 0, 0])], np.int32([1024, -27, 1, 1]))
suite.node("Pow", [runtime(i), runtime(j)], [i]).aborts([i, j], "negative exponent")
for operator, result in {"And": i & j, "Or": i | j, "Xor": i ^ j}.items():
    suite.check("Bitwise" + operator, [i, j], result, DYNAMIC)
suite.check("LeftShift", [np.int8([3, 1, 1]), np.int8([2, 20, -1])], np.int8([12, -128, 1]))
suite.check("RightShift", [np.int8([-8, -8]), np.int8([1, 20])], np.int8([-4, -1]))
suite.check("RightShift", [np.uint8([200]), np.uint8([1])], np.uint8([100]))

zeros = np.float32([0, 0, 2]), np.float32([0, np.inf, 4])
suite.check("DivNoNan", zeros[::-1], np.float32([0, 0, 2]), DYNAMIC)
suite.check("MulNoNan", zeros[::-1], np.float32([0, 0, 8]), DYNAMIC)
suite.check("Xdivy", zeros, np.float32([0, 0, 0.5]), DYNAMIC)
suite.check("Xlogy", zeros, np.float32([0, 0, 2 * np.log(4)]), DYNAMIC)
suite.check("Xlog1py", zeros, np.float32([0, 0, 2 * np.log(5)]), DYNAMIC)

suite.check("AddN", [x, x, 2 * x], 4 * x)
suite.check("ClipByValue", [x, np.float32(-1), np.float32(1)], np.clip(x, -1, 1))
suite.check("SelectV2", [y > 0, x, np.float32(9)], np.where(y > 0, x, np.float32(9)))
suite.check("Select", [np.array([True, False]), x, -x], np.stack([x[0], -x[1]]))
suite.check("Select", [np.array(False), x, -x], -x)
suite.check("Select", [x > 0, x, -x], np.abs(x))
for dtype in np.int32, np.float16, np.float64, bool:
    suite.check("Cast", [x], x.astype(dtype), DYNAMIC, Truncate=False)
suite.check("Bitcast", [x], x.view(np.int32))

parts = np.float32([[3, -1, 0], [4, 0, -2]])
z = np.complex64(parts[0] + 1j * parts[1])
suite.check("Complex", list(parts), z)
for op, function in dict(Real=np.real, Imag=np.imag, Angle=np.angle, Conj=np.conj).items():
    suite.check(op, [z], function(z))
suite.check("ApproximateEqual", list(parts), np.bool_([1, 1, 0]), tolerance=1.5)
suite.check("AccumulateNV2", list(parts), parts.sum(0))
suite.run()
