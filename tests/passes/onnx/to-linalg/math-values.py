# RUN: %python %s
import numpy as np

from onnx_suite import OnnxSuite, runtime

suite = OnnxSuite()
DYNAMIC = ["dynamic"]
x = np.float32([-0.9, -0.25, 0.6])

for name in "sin", "cos", "tan", "sinh", "cosh", "tanh":
    value = x + 2 if name == "cosh" else x
    suite.check(name.title(), [value], getattr(np, name)(value), DYNAMIC)
    suite.check("A" + name, [value], getattr(np, "arc" + name)(value), DYNAMIC)
suite.check("Sign", [x], np.sign(x), DYNAMIC)
suite.check("Reciprocal", [x], 1 / x, DYNAMIC)
suite.check("Mean", [x, x[:1], -x], np.repeat(x[:1] / 3, 3))

special = np.float32([np.inf, -np.inf, np.nan, 1])
suite.check("IsInf", [special], np.isinf(special), DYNAMIC)
suite.check("IsInf", [special], special == np.inf, DYNAMIC, detect_negative=0)

suite.check("Pow", [x, np.int64(3)], x**3)
suite.check(
    "Pow", [np.int64([3, -2]), np.uint64([2**64 - 1, 3])], np.int64([-6148914691236517205, -8])
)
suite.check("Pow", [np.int32([4, 9]), np.float32(0.5)], np.int32([2, 3]))
suite.check("Pow", [np.int64([3, 2, -1]), np.int32([39, -1, -3])], np.int64([3**39, 0, -1]))

i, j = np.int32([7, -7, 7, -7]), np.int32([3, 3, -3, -3])
suite.check("Mod", [i, j], i % j)
suite.check("Mod", [i, j], np.fmod(i, j), fmod=1)
suite.check("Mod", [x, np.float32(0.4)], np.fmod(x, np.float32(0.4)), DYNAMIC, fmod=1)
for operator in "Div", "Mod":
    node = suite.node(operator, [runtime(i, np.int32)] * 2, [i])
    node.aborts([i, 0 * j], "divided by zero")

suite.check("BitwiseAnd", [i, j], i & j, DYNAMIC)
suite.check("BitwiseOr", [i, j], i | j, DYNAMIC)
suite.check("BitwiseXor", [i, j], i ^ j, DYNAMIC)
suite.check("BitwiseNot", [i], ~i, DYNAMIC)
bits = [np.uint8(129), np.uint8([1, 7, 8])]
suite.check("BitShift", bits, np.uint8([2, 128, 0]), direction="LEFT")
suite.check("BitShift", bits, np.uint8([64, 1, 0]), direction="RIGHT")
suite.run()
